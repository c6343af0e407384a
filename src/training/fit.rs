//! The one pipeline: features → scaling → supervised projection → supervised SOM → labels of the units.

use nalgebra::DMatrix;

use super::{
    Error, Examples, Recipe,
    discriminant::{Discriminant, Labelled},
    examples::Example,
};
use crate::features::{FeatureSet, vowel};
use crate::maps::{Card, Map, MapKind, Parts, Projection, VowelTarget, affect};
use crate::signal::synthesis::normal;
use crate::som::{Som, Start, Training};
use crate::statistics::{mean, quantile, standard_deviation};

/// With fewer rows than this for each unit, rows are repeated with a little noise so that no unit is left empty.
const ROWS_PER_UNIT: usize = 8;
/// A unit takes some of its labels from its neighbours.
const LABEL_RADIUS: f32 = 0.6;
/// New speakers lie further from the units than the training speakers do, and are still speech.
const FAMILIAR_MARGIN: f32 = 1.5;

/// Rows on their way through the pipeline.
struct Rows<'a> {
    values: Vec<Vec<f32>>,
    examples: Vec<&'a Example>,
    names: Vec<String>,
    labels: Vec<usize>,
    corpora: Vec<usize>,
    /// Every label's add up to the same, and all to 1.
    weights: Vec<f32>,
}

impl<'a> Rows<'a> {
    /// Labels are numbered among those that the chosen rows have.
    fn new(all: &Examples, chosen: impl Iterator<Item = (&'a Example, Vec<f32>)>) -> Result<Self, Error> {
        let (examples, values): (Vec<_>, Vec<_>) = chosen.filter(|(example, _)| example.weight > 0.0).unzip();
        let (present, labels) = renumbered(examples.iter().map(|example| all.of(example).label));
        let names: Vec<String> = present.iter().filter_map(|&label| all.labels.get(label).cloned()).collect();
        let mut totals = vec![0.0; present.len()];
        examples.iter().zip(&labels).for_each(|(example, &label)| totals[label] += example.weight);
        if examples.iter().all(|example| example.recording == examples[0].recording) {
            return Err(Error::TooFewRecordings);
        }
        let share = |(example, &label): (&&Example, &usize)| example.weight / totals[label] / totals.len() as f32;
        let weights = examples.iter().zip(&labels).map(share).collect();
        let (_, corpora) = renumbered(examples.iter().map(|example| all.of(example).corpus));
        Ok(Self { values, examples, names, labels, corpora, weights })
    }

    /// Scales to unit variance, or else to a range of 1, and projects nothing.
    fn scaling(&self, by_variance: bool, ignored: std::ops::Range<usize>) -> Projection {
        let size = self.values[0].len();
        let scale = |feature: usize| {
            let known: Vec<f32> = self.values.iter().map(|row| row[feature]).filter(|v| v.is_finite()).collect();
            let range = known.iter().fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
            let spread = if by_variance { standard_deviation(&known).unwrap_or(0.0) } else { range.1 - range.0 };
            let counts = spread > 1e-6 && !ignored.contains(&feature);
            (mean(known).unwrap_or(0.0), if counts { 1.0 / spread } else { 0.0 })
        };
        let (centres, gains) = (0..size).map(scale).unzip();
        let (weights, offset) = (DMatrix::identity(size, size).data.into(), vec![0.0; size]);
        Projection { centres, gains, weights, offset, sharpness: [1.0; 2], furthest_distance: 0.0, strangest: 0.0 }
    }

    fn discriminant(&self, scaling: &Projection, set: FeatureSet) -> Result<Discriminant, Error> {
        let scaled = self.values.iter().flat_map(|row| scaling.scale(row));
        let data = DMatrix::from_iterator(set.size(), self.values.len(), scaled);
        let labelled = Labelled { data, labels: &self.labels, corpora: &self.corpora, weights: &self.weights };
        labelled.discriminant(shrinkage(set, self.examples.iter().filter(|row| !row.altered && !row.opening).count()))
    }

    /// One row after another.
    fn projected(&self, projection: &Projection) -> Vec<f32> {
        self.values.iter().flat_map(|row| projection.apply(row).0).collect()
    }

    fn set_familiar_range(&self, projection: &mut Projection, som: &Som) {
        let mut closeness = Vec::new();
        let mut measure = |values: &Vec<f32>| {
            let (row, strangeness) = projection.apply(values);
            (som.distance(&row, som.winner(&row, &mut closeness)), strangeness)
        };
        let (distances, strangenesses): (Vec<f32>, Vec<f32>) = self.values.iter().map(&mut measure).unzip();
        [projection.furthest_distance, projection.strangest] =
            [distances, strangenesses].map(|mut values| FAMILIAR_MARGIN * quantile(&mut values, 0.99).unwrap_or(0.0));
    }
}

/// The distinct numbers, and each one's place among them.
fn renumbered(numbers: impl Iterator<Item = usize> + Clone) -> (Vec<usize>, Vec<usize>) {
    let distinct: Vec<usize> = numbers.clone().collect::<std::collections::BTreeSet<_>>().into_iter().collect();
    let places = numbers.map(|number| distinct.partition_point(|&other| other < number)).collect();
    (distinct, places)
}

/// More features and fewer recordings call for more caution.
fn shrinkage(set: FeatureSet, recordings: usize) -> f64 {
    let floor = if set == FeatureSet::Formants { 0.001 } else { 0.05 };
    floor + 0.1 * set.size() as f64 / recordings as f64
}

fn with_discriminant(scaling: Projection, discriminant: &Discriminant) -> Projection {
    let [weights, offset] = [discriminant.weights.as_slice(), discriminant.offset.as_slice()];
    let narrow = |values: &[f64]| values.iter().map(|&value| value as f32).collect();
    Projection { weights: narrow(weights), offset: narrow(offset), ..scaling }
}

/// Fits a map to the rows that `keep` accepts. Its card is blank but for its errors, and its sharpness is 1.
pub(super) fn fit(all: &Examples, keep: impl Fn(&Example) -> bool, recipe: &Recipe) -> Result<Parts, Error> {
    let (set, kept) = (recipe.features, || all.rows.iter().filter(|example| keep(example)));
    let rows = Rows::new(all, kept().map(|example| (example, example.features.values.clone())))?;
    let projected = recipe.projected && rows.names.len() > 1;
    let mut projection = rows.scaling(recipe.projected, set.gain_dependent());
    let mut calibrated = None;
    if projected {
        let plain = rows.discriminant(&projection, set)?;
        projection = with_discriminant(projection, &plain);
        let against_baseline =
            kept().filter_map(|row| Some((row, row.baseline.as_ref()?.subtract_from(&row.features)?)));
        // It fails where too few speakers have neutral recordings. The map then goes without.
        calibrated = Rows::new(all, against_baseline).ok().filter(|own| own.names == rows.names).and_then(|rows| {
            let scaling = rows.scaling(true, 0..0);
            let discriminant = rows.discriminant(&scaling, set).and_then(|own| own.into_space_of(&plain)).ok()?;
            Some((with_discriminant(scaling, &discriminant), rows))
        });
    }

    let points = rows.projected(&projection);
    let (som, label_shares) = organise(&rows, &points, recipe);
    let (quality, mut hits, mut closeness) = (som.quality(&points), vec![0; recipe.grid.units()], Vec::new());
    for (point, example) in points.chunks(som.dimensions()).zip(&rows.examples) {
        hits[som.winner(point, &mut closeness)] += u32::from(!example.altered && !example.opening);
    }
    rows.set_familiar_range(&mut projection, &som);
    let calibrated = calibrated.map(|(mut projection, rows)| {
        rows.set_familiar_range(&mut projection, &som);
        projection
    });
    let spacing = crate::statistics::median(&mut som.u_matrix().units).unwrap_or(0.0);
    Ok(Parts {
        card: Card { quality: Some(quality), ..Card::default() },
        feature_set: set,
        labels: rows.names.clone(),
        projection,
        calibrated,
        label_shares,
        hits,
        unit_variance: (quality.quantization_error.powi(2) / som.dimensions() as f32 + spacing * spacing).max(1e-9),
        som,
        targets: if set == FeatureSet::Formants { targets(&rows) } else { Vec::new() },
    })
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
