//! A speaker's neutral voice at one microphone. Nothing changes it once it is made.

use crate::features::{FeatureSet, Features};

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Baseline {
    pub feature_set: FeatureSet,
    means: Vec<Option<f32>>,
}

impl Baseline {
    /// From the features of a few neutral utterances. Those of another set are ignored.
    pub fn new(feature_set: FeatureSet, utterances: &[Features]) -> Option<Self> {
        let pooled = Features::pooled(utterances.iter().filter(|features| features.set == feature_set))?;
        Some(Self { feature_set, means: pooled.values.iter().map(|&mean| mean.is_finite().then_some(mean)).collect() })
    }

    /// The values of `features` against this baseline, if they are of its set.
    pub fn subtract_from(&self, features: &Features) -> Option<Vec<f32>> {
        let difference = |(value, mean): (&f32, &Option<f32>)| value - mean.unwrap_or(f32::NAN);
        (features.set == self.feature_set && features.values.len() == self.means.len())
            .then(|| features.values.iter().zip(&self.means).map(difference).collect())
    }
}
