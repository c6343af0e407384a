//! Neighbourhood component analysis for feature selection (Yang, Wang and Zuo 2012). A row picks another at random,
//! the nearer the likelier, by a weighted city-block distance. The weights are those that make it pick its own label.

use rayon::prelude::*;

use super::{Error, GoOn, Rows};
use crate::maps::table::Votes;
use crate::simd::city_block;
use crate::statistics::standard_deviation;

pub const STEPS: usize = 80;
const ROWS_PER_STEP: usize = 48;
/// The weights start equal, and such that the distances from a row spread this much: its choice is then neither blind
/// nor already made, and either would leave no gradient.
const FIRST_SPREAD: f32 = 3.0;
/// Adam's step, against the first weight, and the memories of its two averages.
const RATE: f32 = 0.08;
const MEMORIES: [f32; 2] = [0.9, 0.99];
/// A pair that pulls less than this is not worth a pass over the features.
const LEAST_PULL: f32 = 1e-3;

/// Each feature's weight in the distance.
pub fn weights(rows: &Rows, seed: u64, go_on: GoOn) -> Result<Vec<f32>, Error> {
    let (count, mut random) = (rows.labels.len(), fastrand::Rng::with_seed(seed));
    let distances: Vec<f32> = (1..count).map(|row| city_block(rows.row(0), rows.row(row))).collect();
    let first = (FIRST_SPREAD / standard_deviation(&distances).unwrap_or(0.0).max(1e-3)).sqrt();
    // The paper's penalty on the squared weights.
    let penalty = 1.0 / count as f32;
    let (mut roots, mut averages, mut weighted) =
        (vec![first; rows.width], vec![[0.0; 2]; rows.width], rows.values.clone());
    for step in 1..=STEPS as i32 {
        go_on()?;
        for (weighted, row) in weighted.chunks_mut(rows.width).zip(rows.values.chunks(rows.width)) {
            weighted.iter_mut().zip(row).zip(&roots).for_each(|((own, value), root)| *own = value * root * root);
        }
        let chosen: Vec<usize> = (0..ROWS_PER_STEP).map(|_| random.usize(..count)).collect();
        let slopes: Vec<Vec<f32>> = chosen.par_iter().map(|&row| slopes(rows, &weighted, row)).collect();
        let corrections = MEMORIES.map(|memory| 1.0 - memory.powi(step));
        for (feature, (root, [mean, square])) in roots.iter_mut().zip(&mut averages).enumerate() {
            let gradient =
                *root * (slopes.iter().map(|own| own[feature]).sum::<f32>() / ROWS_PER_STEP as f32 - penalty);
            *mean += (1.0 - MEMORIES[0]) * (gradient - *mean);
            *square += (1.0 - MEMORIES[1]) * (gradient * gradient - *square);
            *root += RATE * first * *mean / corrections[0] / ((*square / corrections[1]).sqrt() + 1e-12);
        }
    }
    Ok(roots.into_iter().map(|root| root * root).collect())
}

/// How fast a row's chance of picking its own label grows with each weight.
fn slopes(rows: &Rows, weighted: &[f32], row: usize) -> Vec<f32> {
    let own = |row: usize| &weighted[row * rows.width..][..rows.width];
    let others: Vec<usize> = (0..rows.labels.len()).filter(|&other| rows.folds[other] != rows.folds[row]).collect();
    let mut chances: Vec<f32> = others.iter().map(|&other| -city_block(own(row), own(other))).collect();
    Votes::softmax(&mut chances);
    let agrees = |other: usize| f32::from(rows.labels[other] == rows.labels[row]);
    let right: f32 = others.iter().zip(&chances).map(|(&other, chance)| chance * agrees(other)).sum();
    let mut slopes = vec![0.0; rows.width];
    for (&other, chance) in others.iter().zip(&chances) {
        let pull = chance * (right - agrees(other));
        if pull.abs() > LEAST_PULL * right * (1.0 - right) {
            rows.add_difference([row, other], pull, &mut slopes);
        }
    }
    slopes
}
