//! The one pipeline: features → scaling → supervised projection → supervised SOM → labels of the units.

use std::collections::HashSet;

use super::{Error, Examples, Recipe, examples::Example, rows::Rows};
use crate::features::{FeatureSet, vowel};
use crate::maps::{Card, Map, MapKind, Parts, VowelTarget, affect};
use crate::signal::synthesis::normal;
use crate::som::{Som, Start, Training};
use crate::statistics::{mean, quantile, standard_deviation};

/// With fewer rows than this for each unit, rows are repeated with a little noise so that no unit is left empty.
const ROWS_PER_UNIT: usize = 8;
/// A unit takes some of its labels from its neighbours.
const LABEL_RADIUS: f32 = 0.6;
/// The F0 range leaves out this share of the training rows at either end, and is then widened by this ratio.
const F0_RANGE: (f32, f32) = (0.005, 1.05);

/// Fits a map to the rows that `keep` accepts. Its card is blank but for its errors, and its sharpness is 1.
pub(super) fn fit(all: &Examples, keep: impl Fn(&Example) -> bool, recipe: &Recipe) -> Result<Parts, Error> {
    let (set, kept) = (recipe.features, || all.rows.iter().filter(|example| keep(example)));
    let rows = Rows::new(all, kept().map(|example| (example, example.features.values.clone())))?;
    let mut projection = rows.scaling(recipe.projected);
    let mut calibrated = None;
    if recipe.projected && rows.names.len() > 1 {
        let plain = rows.discriminant(&projection, shrinkage(all, &rows, set))?;
        projection = plain.after(projection);
        let compared = kept().filter_map(|row| Some((row, row.baseline.as_ref()?.compare(&row.features)?)));
        // It fails where too few speakers have neutral recordings. The map then goes without.
        calibrated = Rows::new(all, compared).ok().filter(|own| own.names == rows.names).and_then(|rows| {
            let scaling = rows.scaling(true);
            let own = rows.discriminant(&scaling, shrinkage(all, &rows, set)).ok()?;
            Some((own.into_space_of(&plain).ok()?.after(scaling), rows))
        });
    }

    let projected = rows.projected(&projection);
    let points = &projected.points;
    let (som, label_shares) = organise(&rows, points, recipe);
    let (quality, mut hits, mut closeness) = (som.quality(points), vec![0; recipe.grid.units()], Vec::new());
    for (point, example) in points.chunks(som.dimensions()).zip(&rows.examples) {
        hits[som.winner(point, &mut closeness)] += u32::from(!example.altered && !example.opening);
    }
    projected.set_familiar_range(&mut projection, &som);
    let calibrated = calibrated.map(|(mut projection, rows)| {
        rows.projected(&projection).set_familiar_range(&mut projection, &som);
        projection
    });
    let spacing = crate::statistics::median(&mut som.u_matrix().units).unwrap_or(0.0);
    let mut pitches: Vec<f32> = rows.examples.iter().map(|example| example.features.f0_hz).collect();
    let [lowest_hz, highest_hz] =
        [F0_RANGE.0, 1.0 - F0_RANGE.0].map(|share| quantile(&mut pitches, share).unwrap_or(0.0));
    Ok(Parts {
        f0_range_hz: [lowest_hz / F0_RANGE.1, highest_hz * F0_RANGE.1],
        card: Card { quality: Some(quality), ..Card::default() },
        feature_set: set,
        labels: rows.names.clone(),
        projection,
        calibrated,
        label_shares,
        hits,
        unit_variance: (quality.quantization_error.powi(2) / som.dimensions() as f32 + spacing * spacing).max(1e-9),
        som,
        targets: if MapKind::of(set) == MapKind::Vowel { targets(&rows) } else { Vec::new() },
        norms: Vec::new(),
    })
}

/// More features and fewer recordings call for more caution, and so does a map meant to serve many corpora.
fn shrinkage(all: &Examples, rows: &Rows, set: FeatureSet) -> Vec<f64> {
    let plain = rows.examples.iter().filter(|row| !row.altered);
    let recordings = plain.map(|row| row.recording).collect::<HashSet<_>>().len().max(1);
    let (floor, caution) = match MapKind::of(set) {
        MapKind::Vowel => (0.001, 0.3),
        MapKind::Emotion if all.corpora > 1 => (0.25, 0.05),
        MapKind::Emotion => (0.02, 0.05),
    };
    let size = rows.values[0].len();
    let usual = floor + caution * size as f64 / recordings as f64;
    (0..size).map(|feature| usual * set.caution(feature % set.size())).collect()
}

pub(super) fn into_map(parts: Parts) -> Result<Map, Error> {
    Map::new(parts).map_err(|_| Error::NoVariation)
}

/// Trains the SOM, and returns it with its units' shares of each label.
fn organise(rows: &Rows, points: &[f32], recipe: &Recipe) -> (Som, Vec<f32>) {
    let repeats = (ROWS_PER_UNIT * recipe.grid.units()).div_ceil(rows.weights.len());
    let (mut random, mut points) = (fastrand::Rng::with_seed(0), points.to_vec());
    let noise = if recipe.projected { 0.5 } else { 0.0 };
    let originals = points.len();
    points = points.repeat(repeats);
    points[originals..].iter_mut().for_each(|value| *value += noise * normal(&mut random));
    let (weights, labels) = (rows.weights.repeat(repeats), rows.labels.repeat(repeats));
    let places = chart(rows, recipe.features).map(|places| places.repeat(repeats));
    let training = Training {
        grid: recipe.grid,
        epochs: recipe.epochs,
        rows: &points,
        weights: &weights,
        labels: (!rows.names.is_empty()).then_some(&labels),
        start: places.as_deref().map_or(Start::PrincipalComponents, Start::Chart),
    };
    let (som, winners) = training.run();
    let classes = rows.names.len();
    if classes == 0 {
        return (som, Vec::new());
    }
    let mut shares = vec![0.0; recipe.grid.units() * classes];
    (0..winners.len()).for_each(|row| shares[winners[row] * classes + labels[row]] += weights[row]);
    let mut shares = recipe.grid.smooth(&shares, LABEL_RADIUS);
    for label in 0..classes {
        let total: f32 = shares.iter().skip(label).step_by(classes).sum();
        let total = total / rows.attested[label].powi(2);
        // The floor keeps any label from being called impossible.
        shares.iter_mut().skip(label).step_by(classes).for_each(|share| *share = (*share / total).max(1e-7));
    }
    (som, shares)
}

/// Each row's place on a vowel chart, or on the plane of pleasantness and arousal, if all have one.
fn chart(rows: &Rows, set: FeatureSet) -> Option<Vec<[f32; 2]>> {
    match MapKind::of(set) {
        MapKind::Vowel => {
            Some(rows.values.iter().map(|row| vowel::chart_logs(row)).map(|[f1, f2]| [-f2, f1]).collect())
        }
        MapKind::Emotion => {
            let place = |&label: &usize| affect(rows.names.get(label)?).map(|own| [own.pleasantness, -own.arousal]);
            rows.labels.iter().map(place).collect()
        }
    }
}

fn targets(rows: &Rows) -> Vec<VowelTarget> {
    let target = |label: usize| {
        let own = || rows.values.iter().zip(&rows.labels).filter(move |(_, own)| **own == label);
        let [f1, f2]: [Vec<f32>; 2] = [0, 1].map(|n| own().map(|(row, _)| vowel::chart_logs(row)[n]).collect());
        let spread = [standard_deviation(&f1)?, standard_deviation(&f2)?];
        Some(VowelTarget { label, f1_hz: mean(f1)?.exp(), f2_hz: mean(f2)?.exp(), spread })
    };
    (0..rows.names.len()).filter_map(target).collect()
}
