//! The rows chosen for one fit: their weights, their scaling, and the range of what is familiar.

use nalgebra::DMatrix;

use super::{
    Error, Examples,
    discriminant::{Discriminant, Labelled},
    examples::Example,
};
use crate::maps::Projection;
use crate::som::Som;
use crate::statistics::{mean, quantile, standard_deviation};

/// New speakers lie further from the units than the training speakers do, and are still speech.
pub(super) const FAMILIAR_MARGIN: f32 = 1.5;

pub(super) struct Rows<'a> {
    pub values: Vec<Vec<f32>>,
    pub examples: Vec<&'a Example>,
    pub names: Vec<String>,
    pub labels: Vec<usize>,
    pub corpora: Vec<usize>,
    /// For each label, the share of the corpora that have it. One that few have may still mean their way of recording
    /// or acting, and no other corpus can show that it does not, so the map asks for more evidence of it. Corpora that
    /// are left out count too, so that a fold asks as the whole map does.
    pub attested: Vec<f32>,
    /// Every label's add up to the same, and all to 1.
    pub weights: Vec<f32>,
}

impl<'a> Rows<'a> {
    /// Labels are numbered among those that the chosen rows have.
    pub fn new(all: &Examples, chosen: impl Iterator<Item = (&'a Example, Vec<f32>)>) -> Result<Self, Error> {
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
        let attested = present.iter().map(|&label| {
            let having = all.recordings.iter().filter(|own| own.label == label).map(|own| own.corpus);
            renumbered(having).0.len() as f32 / all.corpora as f32
        });
        Ok(Self { values, examples, names, labels, corpora, attested: attested.collect(), weights })
    }

    /// Scales to unit variance, or else to a range of 1, and projects nothing.
    pub fn scaling(&self, by_variance: bool) -> Projection {
        let (size, set) = (self.values[0].len(), self.examples[0].features.set);
        let scale = |feature: usize| {
            let known: Vec<f32> = self.values.iter().map(|row| row[feature]).filter(|v| v.is_finite()).collect();
            let range = known.iter().fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
            let spread = if by_variance { standard_deviation(&known).unwrap_or(0.0) } else { range.1 - range.0 };
            (mean(known).unwrap_or(0.0), if spread > 1e-6 && set.is_input(feature) { 1.0 / spread } else { 0.0 })
        };
        let (centres, gains) = (0..size).map(scale).unzip();
        let (weights, offset) = (DMatrix::identity(size, size).data.into(), vec![0.0; size]);
        Projection { centres, gains, weights, offset, sharpness: [1.0; 2], furthest_distance: 0.0, strangest: 0.0 }
    }

    pub fn discriminant(&self, scaling: &Projection, shrinkage: Vec<f64>) -> Result<Discriminant, Error> {
        let scaled = self.values.iter().flat_map(|row| scaling.scale(row));
        let data = DMatrix::from_iterator(scaling.gains.len(), self.values.len(), scaled);
        Labelled { data, labels: &self.labels, corpora: &self.corpora, weights: &self.weights }.discriminant(shrinkage)
    }

    pub fn projected(&self, projection: &Projection) -> Projected {
        let (points, strangenesses): (Vec<_>, _) = self.values.iter().map(|row| projection.apply(row)).unzip();
        Projected { points: points.concat(), strangenesses }
    }
}

pub(super) struct Projected {
    /// One row after another.
    pub points: Vec<f32>,
    strangenesses: Vec<f32>,
}

impl Projected {
    pub fn set_familiar_range(self, projection: &mut Projection, som: &Som) {
        let mut closeness = Vec::new();
        let distance = |point: &[f32]| som.distance(point, som.winner(point, &mut closeness));
        let distances = self.points.chunks(som.dimensions()).map(distance).collect();
        [projection.furthest_distance, projection.strangest] = [distances, self.strangenesses]
            .map(|mut values| FAMILIAR_MARGIN * quantile(&mut values, 0.99).unwrap_or(0.0));
    }
}

/// The distinct numbers, and each one's place among them.
fn renumbered(numbers: impl Iterator<Item = usize> + Clone) -> (Vec<usize>, Vec<usize>) {
    let distinct: Vec<usize> = numbers.clone().collect::<std::collections::BTreeSet<_>>().into_iter().collect();
    let places = numbers.map(|number| distinct.partition_point(|&other| other < number)).collect();
    (distinct, places)
}
