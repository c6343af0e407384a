//! From features to the space of a map's units: scaling, then a linear map.

use crate::simd::{dot, weighted_sum};

/// No one feature can pull a row further than this many standard deviations.
const FURTHEST: f32 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Projection {
    pub centres: Vec<f32>,
    /// What a feature is multiplied by after centring. 0 ignores it.
    pub gains: Vec<f32>,
    /// Feature after feature, its pull on each dimension.
    pub weights: Vec<f32>,
    pub offset: Vec<f32>,
    /// How fast a unit's say falls with distance, for a word and for a sentence. It is fitted on speakers left out
    /// of training, so that probabilities mean what they say.
    pub sharpness: [f32; 2],
    /// A row is unlike the training speech if it lies further than this from its winner,
    pub furthest_distance: f32,
    /// or if the root mean square of its scaled features is above this.
    pub strangest: f32,
}

impl Projection {
    /// A feature that could not be measured counts as average.
    pub fn scale(&self, values: &[f32]) -> Vec<f32> {
        let scaled =
            values.iter().zip(&self.centres).zip(&self.gains).map(|((value, centre), gain)| (value - centre) * gain);
        scaled.map(|value| if value.is_nan() { 0.0 } else { value.clamp(-FURTHEST, FURTHEST) }).collect()
    }

    /// The row in the units' space, and the root mean square of its scaled features.
    pub fn apply(&self, values: &[f32]) -> (Vec<f32>, f32) {
        let (scaled, mut row) = (self.scale(values), vec![0.0; self.offset.len()]);
        weighted_sum(&scaled, &self.weights, row.len(), &mut row);
        row.iter_mut().zip(&self.offset).for_each(|(value, offset)| *value += offset);
        (row, (dot(&scaled, &scaled) / scaled.len() as f32).sqrt())
    }

    pub(super) fn check(&self, features: usize, dimensions: usize) -> Result<(), &'static str> {
        let sizes = [self.centres.len(), self.gains.len(), self.weights.len(), self.offset.len()];
        if sizes != [features, features, features * dimensions, dimensions] {
            return Err("its projection does not fit its features and units");
        }
        let numbers = [&self.centres[..], &self.gains, &self.weights, &self.offset, &self.sharpness].concat();
        if !numbers.iter().all(|number| number.is_finite()) || self.sharpness.iter().any(|&value| value <= 0.0) {
            return Err("its projection holds impossible numbers");
        }
        Ok(())
    }
}
