//! The snore paper's selection. ReliefF drops the features of negative weight, neighbourhood component analysis ranks
//! the rest, and cross-validation of the nearest neighbours says how many of them to keep.

mod nca;
mod relief;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::folds::{FOLDS, split};
use super::{Data, Error, Progress, Watch, scoring, tell};
use crate::features::table::Column;
use crate::maps::table::{Neighbours, Scaling, TableScore};
use crate::simd::{position_of_maximum, vectorized};
use crate::som::sample;

/// The paper's range for the number of features.
const FEWEST: usize = 40;
const MOST: usize = 540;
const NEIGHBOURS: [usize; 4] = [1, 3, 5, 7];
/// Selection takes the square of this.
const MOST_ROWS: usize = 1_500;

type GoOn<'a> = &'a (dyn Fn() -> Result<(), Error> + Sync);

/// Scaled rows to select features on.
struct Rows {
    /// Row after row.
    values: Vec<f32>,
    width: usize,
    labels: Vec<usize>,
    /// A row is never compared with those in its own fold, which may share its source.
    folds: Vec<usize>,
}

impl Rows {
    fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    fn only(&self, features: &[usize]) -> Self {
        let values = self.values.chunks(self.width).flat_map(|row| features.iter().map(|&n| row[n])).collect();
        Self { values, width: features.len(), labels: self.labels.clone(), folds: self.folds.clone() }
    }

    /// Adds `gain` times the absolute difference of two rows to each feature's total.
    fn add_difference(&self, [a, b]: [usize; 2], gain: f32, totals: &mut [f32]) {
        let pairs = self.row(a).iter().zip(self.row(b));
        vectorized(
            #[inline(always)]
            || totals.iter_mut().zip(pairs).for_each(|(total, (a, b))| *total += gain * (a - b).abs()),
        );
    }
}

/// The features with the largest weights first.
fn ranking(weights: &[f32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    order
}

/// The features to keep, best first, and the number of neighbours to ask.
fn choose(rows: &Rows, seed: u64, go_on: GoOn) -> Result<(Vec<usize>, usize), Error> {
    let relief = relief::weights(rows);
    let mut kept = ranking(&relief);
    kept.truncate(relief.iter().filter(|&&weight| weight > 0.0).count().max(1));
    let ranked = ranking(&nca::weights(&rows.only(&kept), seed, go_on)?);
    let mut ranked: Vec<usize> = ranked.into_iter().take(MOST).map(|n| kept[n]).collect();
    let (count, neighbours) = best_count(&rows.only(&ranked));
    ranked.truncate(count);
    Ok((ranked, neighbours))
}

/// How many of the first features, and how many neighbours, give the best mean recall. A tie goes to fewer.
fn best_count(rows: &Rows) -> (usize, usize) {
    let (classes, fewest) = (rows.labels.iter().max().map_or(0, |last| last + 1), FEWEST.min(rows.width));
    let of_row = |row: usize| {
        let others: Vec<usize> = (0..rows.labels.len()).filter(|&other| rows.folds[other] != rows.folds[row]).collect();
        let (mut distances, mut right) = (vec![0.0; others.len()], Vec::new());
        for (feature, own) in rows.row(row).iter().enumerate() {
            distances.iter_mut().zip(&others).for_each(|(sum, &other)| *sum += (rows.row(other)[feature] - own).abs());
            if feature + 1 >= fewest {
                let nearest = nearest(&distances, NEIGHBOURS[NEIGHBOURS.len() - 1]);
                let shares =
                    |count| Neighbours::shares(nearest.iter().take(count).map(|&n| rows.labels[others[n]]), classes);
                right.extend(NEIGHBOURS.map(|count| position_of_maximum(&shares(count)) == rows.labels[row]));
            }
        }
        right
    };
    let right: Vec<Vec<bool>> = (0..rows.labels.len()).into_par_iter().map(of_row).collect();
    let mut recalls = vec![0.0; right[0].len()];
    for (right, label) in right.iter().zip(&rows.labels) {
        let share = 1.0 / rows.labels.iter().filter(|own| *own == label).count() as f32;
        recalls.iter_mut().zip(right).for_each(|(recall, &right)| *recall += share * f32::from(right));
    }
    let best = position_of_maximum(&recalls);
    (fewest + best / NEIGHBOURS.len(), NEIGHBOURS[best % NEIGHBOURS.len()])
}

/// Where the `count` least distances are, nearest first.
fn nearest(distances: &[f32], count: usize) -> Vec<usize> {
    let (mut nearest, mut furthest) = (Vec::<usize>::with_capacity(count + 1), f32::INFINITY);
    for (n, &distance) in distances.iter().enumerate() {
        if distance < furthest {
            nearest.insert(nearest.partition_point(|&own| distances[own] <= distance), n);
            nearest.truncate(count);
            furthest = nearest.get(count - 1).map_or(furthest, |&last| distances[last]);
        }
    }
    nearest
}

pub struct Selected<'a> {
    pub inputs: Vec<&'a Column>,
    pub neighbours: usize,
}

fn select_on<'a>(data: &Data<'a>, rows: &[usize], seed: u64, go_on: GoOn) -> Result<Selected<'a>, Error> {
    let (rows, labels) = data.labelled(&sample(rows, 1, MOST_ROWS));
    let encoding = data.encoding(&data.inputs, &rows, Scaling::MinMax);
    let (values, folds) = (data.encode(&encoding, &rows).values, data.folds(&rows, FOLDS, 0));
    let (features, neighbours) = choose(&Rows { values, width: encoding.dimensions(), labels, folds }, seed, go_on)?;
    let (spans, mut inputs) = (encoding.spans(), Vec::new());
    for input in features.into_iter().map(|feature| spans.partition_point(|span| span.end <= feature)) {
        inputs.extend(Some(input).filter(|input| !inputs.contains(input)));
    }
    Ok(Selected { inputs: inputs.into_iter().map(|input| data.inputs[input]).collect(), neighbours })
}

/// Selects on all the rows. If `scored`, it also selects again without each fold, to score that fold.
pub fn select<'a>(
    data: &Data<'a>,
    rows: &[usize],
    scaling: Scaling,
    seed: u64,
    scored: bool,
    watch: Watch,
) -> Result<(Selected<'a>, Option<TableScore>), Error> {
    let (rows, done, folds) = (data.labelled(rows).0, AtomicUsize::new(0), if scored { FOLDS } else { 0 });
    let share = || done.fetch_add(1, Ordering::Relaxed) as f32 / ((folds + 1) * nca::STEPS) as f32;
    let (go_on, fold_of) = (|| tell(watch, Progress::Choosing { share: share() }), data.folds(&rows, FOLDS, 0));
    let of_fold = |fold: usize| {
        let [kept, left_out] = split(&rows, &fold_of, fold);
        if kept.len() < 2 || left_out.is_empty() {
            return Ok(Vec::new());
        }
        let selected = select_on(data, &kept, seed, &go_on)?;
        let encoding = data.encoding(&selected.inputs, &kept, scaling);
        let (rows, labels) = (data.encode(&encoding, &kept).values, data.labelled(&kept).1);
        let neighbours = Neighbours { count: selected.neighbours, rows, labels };
        let predict = |row: &[f32]| position_of_maximum(&neighbours.probabilities(row, data.labels.len()));
        let (unknown, truth) = (data.encode(&encoding, &left_out).values, data.labelled(&left_out).1);
        Ok(truth.into_iter().zip(unknown.chunks(encoding.dimensions()).map(predict)).collect())
    };
    let pairs: Vec<Vec<(usize, usize)>> = (0..folds).into_par_iter().map(of_fold).collect::<Result<_, Error>>()?;
    Ok((select_on(data, &rows, seed, &go_on)?, scoring::score(&pairs.concat(), data.labels.len())))
}
