//! From a row's place to the probability of each label.

use super::Space;
use crate::simd::{city_block, dot, exp, maximum, vectorized};

#[derive(Clone, Debug, PartialEq)]
pub enum Classifier {
    Votes(Votes),
    Neighbours(Neighbours),
}

/// Each unit votes for and against each label, with a say that falls off with its distance from the row.
#[derive(Clone, Debug, PartialEq)]
pub struct Votes {
    /// The say is `exp(-falloff · separation)`.
    pub falloff: f32,
    /// Label after label, every unit's vote.
    pub weights: Vec<f32>,
    /// For each label, what it has before any vote.
    pub offsets: Vec<f32>,
}

/// The labels of the nearest training rows, by city-block distance.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbours {
    pub count: usize,
    /// One scaled row after another.
    pub rows: Vec<f32>,
    pub labels: Vec<usize>,
}

impl Votes {
    /// Turns separations into says.
    pub fn says(separations: &mut [f32], falloff: f32) {
        vectorized(
            #[inline(always)]
            // The floor keeps products clear of denormal numbers.
            || separations.iter_mut().for_each(|value| *value = exp((-falloff * *value).max(-30.0))),
        );
    }

    /// Turns the labels' totals into probabilities.
    #[inline(always)]
    pub fn softmax(totals: &mut [f32]) {
        let most = maximum(totals);
        totals.iter_mut().for_each(|total| *total = exp((*total - most).max(-30.0)));
        let sum: f32 = totals.iter().sum();
        totals.iter_mut().for_each(|total| *total /= sum);
    }
}

impl Neighbours {
    /// The labels' probabilities from those of the nearest rows, nearest first. Each label starts with half a vote,
    /// since a few neighbours cannot make one certain, and a tie goes to the nearer rows.
    pub fn shares(nearest: impl Iterator<Item = usize>, labels: usize) -> Vec<f32> {
        let mut shares = vec![0.5 / labels as f32; labels];
        nearest.enumerate().for_each(|(rank, label)| shares[label] += 1.0 + 1e-3 * 0.5f32.powi(rank as i32));
        let sum: f32 = shares.iter().sum();
        shares.into_iter().map(|share| share / sum).collect()
    }

    pub fn probabilities(&self, row: &[f32], labels: usize) -> Vec<f32> {
        let distances = self.rows.chunks(row.len()).map(|own| city_block(own, row));
        let mut near: Vec<(f32, usize)> = distances.zip(self.labels.iter().copied()).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self::shares(near.into_iter().take(self.count).map(|(_, label)| label), labels)
    }
}

impl Classifier {
    /// `row` is scaled, and `point` is the same with its emphasis.
    pub(super) fn probabilities(&self, space: &Space, row: &[f32], point: &[f32], labels: usize) -> Vec<f32> {
        match self {
            Self::Neighbours(neighbours) => neighbours.probabilities(row, labels),
            Self::Votes(Votes { falloff, weights, offsets }) => {
                let mut says = space.som().separations(point);
                Votes::says(&mut says, *falloff);
                let total = |(votes, offset): (&[f32], &f32)| offset + dot(votes, &says);
                let mut totals: Vec<f32> = weights.chunks(says.len()).zip(offsets).map(total).collect();
                Votes::softmax(&mut totals);
                totals
            }
        }
    }

    pub(super) fn fits(&self, space: &Space, labels: usize) -> bool {
        match self {
            Self::Votes(Votes { falloff, weights, offsets }) => {
                let finite = weights.iter().chain(offsets).chain([falloff]).all(|value| value.is_finite());
                finite && offsets.len() == labels && weights.len() == labels * space.som().lattice().units()
            }
            Self::Neighbours(own) => {
                own.rows.len() == own.labels.len() * space.encoding().dimensions()
                    && own.labels.iter().all(|&label| label < labels)
            }
        }
    }
}
