//! How far listeners agree with what was meant, and with each other.

use std::collections::BTreeMap;

use super::Corpus;
use super::takes::CorpusTake;
use crate::statistics::mean;

/// How many listeners gave each answer: an emotion, or [`NONE_OF_THESE`].
pub type Tally = BTreeMap<String, u32>;

pub const NONE_OF_THESE: &str = "";

#[derive(Clone, Debug, PartialEq)]
pub struct Agreement {
    pub rated_takes: usize,
    pub votes: u32,
    /// The share of all votes that named what was meant.
    pub as_meant: Option<f32>,
    /// Absent until some take has two votes, and if every vote is the same.
    pub kappa: Option<f32>,
    pub emotions: Vec<EmotionAgreement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EmotionAgreement {
    pub emotion: String,
    /// Of the votes on the takes that were meant so.
    pub as_meant: Option<f32>,
    /// The other answer that those takes got most.
    pub mistaken_for: Option<String>,
    /// Over all takes, for this answer against the rest.
    pub kappa: Option<f32>,
}

impl Corpus {
    /// Over the takes that count, whether or not they are kept.
    pub fn agreement(&self) -> Agreement {
        let rated: Vec<&CorpusTake> = self.labelled().filter(|take| !take.tally.is_empty()).collect();
        let tallies: Vec<&Tally> = rated.iter().map(|take| &take.tally).collect();
        let of_emotion = |emotion: String| {
            let meant: Vec<&CorpusTake> = rated.iter().copied().filter(|take| take.slot.emotion == emotion).collect();
            let mut others: BTreeMap<&String, u32> = BTreeMap::new();
            for (answer, votes) in meant.iter().flat_map(|take| &take.tally).filter(|(answer, _)| **answer != emotion) {
                *others.entry(answer).or_default() += votes;
            }
            EmotionAgreement {
                as_meant: as_meant(&meant),
                mistaken_for: others.into_iter().max_by_key(|(_, votes)| *votes).map(|(answer, _)| answer.clone()),
                kappa: fleiss_kappa(&tallies, |answer| answer == emotion),
                emotion,
            }
        };
        Agreement {
            rated_takes: rated.len(),
            votes: tallies.iter().flat_map(|tally| tally.values()).sum(),
            as_meant: as_meant(&rated),
            kappa: fleiss_kappa(&tallies, |answer| answer),
            emotions: self.emotions().into_iter().map(of_emotion).collect(),
        }
    }
}

fn as_meant(takes: &[&CorpusTake]) -> Option<f32> {
    let [agreed, votes] = [0, 1].map(|part| takes.iter().filter_map(|take| Some(take.agreement()?[part])).sum::<u32>());
    (votes > 0).then(|| agreed as f32 / votes as f32)
}

/// Fleiss' kappa over the takes with two votes or more, with the answers put into categories. Takes may have different
/// numbers of votes, and each counts the same.
fn fleiss_kappa<'a, C: Ord>(tallies: &[&'a Tally], category: impl Fn(&'a str) -> C) -> Option<f32> {
    let (mut agreeing_pairs, mut shares) = (Vec::new(), BTreeMap::<C, f64>::new());
    for tally in tallies {
        let votes: u32 = tally.values().sum();
        if votes < 2 {
            continue;
        }
        let (votes, mut counts) = (f64::from(votes), BTreeMap::<C, f64>::new());
        tally.iter().for_each(|(answer, &count)| *counts.entry(category(answer)).or_default() += f64::from(count));
        agreeing_pairs
            .push((counts.values().map(|count| count * (count - 1.0)).sum::<f64>() / votes / (votes - 1.0)) as f32);
        counts.into_iter().for_each(|(category, count)| *shares.entry(category).or_default() += count / votes);
    }
    let by_chance = shares.values().map(|share| (share / agreeing_pairs.len() as f64).powi(2)).sum::<f64>() as f32;
    let observed = mean(agreeing_pairs).filter(|_| shares.len() > 1)?;
    Some((observed - by_chance) / (1.0 - by_chance))
}

/// The customary words, after Landis and Koch.
pub fn kappa_in_words(kappa: f32) -> &'static str {
    let bands = [(0.8, "almost perfect"), (0.6, "substantial"), (0.4, "moderate"), (0.2, "fair"), (0.0, "slight")];
    bands.into_iter().find(|(floor, _)| kappa > *floor).map_or("no better than chance", |(_, words)| words)
}
