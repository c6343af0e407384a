//! Reads a map: where speech lands on it, and what the units around that point say.
//!
//! Each unit has a say that falls off with its distance from the speech, as a Gaussian. The point is the mean of the
//! units' places, which glides where the winner alone would hop, and a label's probability is its share of the say.

use super::{Baseline, Map, MapKind, Projection, SURE_PROBABILITY, affect};
use crate::features::{Features, WORD_S};
use crate::simd::{dot, exp, position_of_maximum, vectorized};

/// More speech than this makes a reading no surer.
const SENTENCE_S: f32 = 1.8;

/// Where one frame of a vowel lands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// In the space of [`Grid::position`](crate::som::Grid::position).
    pub point: [f32; 2],
    /// The winner.
    pub unit: usize,
    /// That of the hexagon under the point.
    pub label: Option<usize>,
    /// Of that label.
    pub probability: f32,
}

/// What a map makes of a stretch of speech.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// In the space of [`Grid::position`](crate::som::Grid::position).
    pub point: [f32; 2],
    /// The winner.
    pub unit: usize,
    /// Whether the speech is like the training speech. If not, the probabilities say only which label is least far off.
    pub familiar: bool,
    /// For each label.
    pub probabilities: Vec<f32>,
    /// The likeliest label.
    pub predicted: Option<usize>,
    /// The same, if it is likely enough, the point lies in its region, and the speech is familiar.
    pub verdict: Option<usize>,
    /// From 0 to 1, on an emotion map whose labels have a known [`affect`].
    pub arousal: Option<f32>,
}

pub(super) fn normalise(values: &mut [f32]) {
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}

impl Features {
    /// Between a word's and a sentence's, by how much speech there is.
    pub(crate) fn sharpness(&self, [for_word, for_sentence]: [f32; 2]) -> f32 {
        for_word + ((self.speech_s - WORD_S) / (SENTENCE_S - WORD_S)).clamp(0.0, 1.0) * (for_sentence - for_word)
    }
}

/// Speech's place among the units, before it is read.
pub struct Located<'a> {
    map: &'a Map,
    /// For each unit, how much less close it is than the winner: 0 or under.
    shortfalls: Vec<f32>,
    winner: usize,
    familiar: bool,
}

impl Map {
    /// The features must be of the map's set. A baseline is used if it is of that set too, and the map can use one.
    pub fn read(&self, features: &Features, baseline: Option<&Baseline>) -> Reading {
        let (located, sharpness) = self.locate(features, baseline);
        located.read(features.sharpness(sharpness))
    }

    /// Also gives the sharpness to read it with.
    pub fn locate(&self, features: &Features, baseline: Option<&Baseline>) -> (Located<'_>, [f32; 2]) {
        assert_eq!(features.set, self.feature_set(), "the features are those that the map was trained on");
        let calibrated = self.parts.calibrated.as_ref().zip(baseline.and_then(|own| own.compare(features)));
        let (projection, values) =
            calibrated.as_ref().map_or((&self.parts.projection, &features.values), |c| (c.0, &c.1));
        let mut located = self.locate_by(projection, values);
        if self.kind() == MapKind::Emotion {
            let [lowest_hz, highest_hz] = self.parts.f0_range_hz;
            located.familiar &= (lowest_hz..=highest_hz).contains(&features.f0_hz) && features.articulated >= 0.5;
        }
        (located, projection.sharpness)
    }

    /// Places one frame on a vowel map.
    pub fn place(&self, values: &[f32]) -> Placement {
        let located = self.locate_by(&self.parts.projection, values);
        let point = located.point();
        let label = self.unit_label(self.grid().nearest(point));
        let probability = label.map_or(0.0, |label| located.probabilities(self.parts.projection.sharpness[0])[label]);
        Placement { point, unit: located.winner, label, probability }
    }

    fn locate_by(&self, projection: &Projection, values: &[f32]) -> Located<'_> {
        let ((row, strangeness), mut shortfalls) = (projection.apply(values), Vec::new());
        let winner = self.parts.som.winner(&row, &mut shortfalls);
        let best = shortfalls[winner];
        shortfalls.iter_mut().for_each(|closeness| *closeness -= best);
        let near = self.parts.som.distance(&row, winner) <= projection.furthest_distance;
        Located { map: self, shortfalls, winner, familiar: near && strangeness <= projection.strangest }
    }
}

impl Located<'_> {
    /// The sum of each of the map's `planes` over the units' say.
    fn weigh(&self, sharpness: f32, planes: std::ops::Range<usize>) -> Vec<f32> {
        let mut say = self.shortfalls.clone();
        vectorized(
            #[inline(always)]
            // The floor keeps products clear of denormal numbers.
            || say.iter_mut().for_each(|value| *value = exp((*value * sharpness).max(-40.0))),
        );
        planes.map(|plane| dot(&say, &self.map.planes[plane * say.len()..])).collect()
    }

    fn point(&self) -> [f32; 2] {
        let labels = self.map.labels().len();
        let sums = self.weigh(1.0 / self.map.parts.unit_variance, labels..labels + 3);
        [sums[0] / sums[2], sums[1] / sums[2]]
    }

    pub fn probabilities(&self, sharpness: f32) -> Vec<f32> {
        let mut probabilities = self.weigh(sharpness, 0..self.map.labels().len());
        normalise(&mut probabilities);
        probabilities
    }

    pub fn read(&self, sharpness: f32) -> Reading {
        let (map, point, probabilities) = (self.map, self.point(), self.probabilities(sharpness));
        let predicted = (!probabilities.is_empty()).then(|| position_of_maximum(&probabilities));
        let in_its_region = predicted == map.unit_label(map.grid().nearest(point));
        let verdict =
            predicted.filter(|&label| self.familiar && in_its_region && probabilities[label] >= SURE_PROBABILITY);
        let arousals = map.labels().iter().zip(&probabilities).map(|(label, p)| Some(p * affect(label)?.arousal));
        let arousal = arousals.sum::<Option<f32>>().filter(|_| predicted.is_some() && map.kind() == MapKind::Emotion);
        Reading { point, unit: self.winner, familiar: self.familiar, probabilities, predicted, verdict, arousal }
    }
}
