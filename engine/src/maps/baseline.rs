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

    /// Whether it is of this set, and whole.
    pub fn is_for(&self, set: FeatureSet) -> bool {
        self.feature_set == set && self.means.len() == set.size()
    }

    /// How many values [`Baseline::compare`] gives for each feature.
    pub const VALUES_PER_FEATURE: usize = 3;

    /// If `features` are of its set: their differences from the baseline, the sizes of those, and the features
    /// themselves. The sizes let a linear projection see that neutral speech is near the baseline. The features
    /// keep a baseline that was not quite neutral from deciding everything.
    pub fn compare(&self, features: &Features) -> Option<Vec<f32>> {
        let differences = features.values.iter().zip(&self.means).map(|(value, mean)| value - mean.unwrap_or(f32::NAN));
        let values = differences.clone().chain(differences.map(f32::abs)).chain(features.values.iter().copied());
        self.is_for(features.set).then(|| values.collect())
    }
}
