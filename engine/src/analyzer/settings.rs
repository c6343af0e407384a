//! What the analyzer is asked to do. The default measures pitch and formants, and needs to be told nothing.

use std::sync::Arc;

use crate::features::{FeatureSet, neural::Encoder};
use crate::maps::{Baseline, Map, MapKind};
use crate::signal::pitch::RANGE_HZ;

pub const RATES_HZ: std::ops::RangeInclusive<u32> = 8_000..=384_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum VoiceType {
    #[default]
    Automatic,
    Man,
    Woman,
    Child,
}

impl VoiceType {
    /// How much higher than an average man's such a speaker's formants usually are.
    pub fn tract_scale(self) -> Option<f32> {
        match self {
            Self::Automatic => None,
            Self::Man => Some(1.0),
            Self::Woman => Some(1.17),
            Self::Child => Some(1.35),
        }
    }
}

#[derive(Clone, Default)]
pub struct Settings {
    pub voice: VoiceType,
    /// No F0 outside it is reported.
    pub pitch_range_hz: Option<(f32, f32)>,
    /// Skips the formants, and with them the vowels.
    pub pitch_only: bool,
    pub vowel_map: Option<Arc<Map>>,
    pub emotion_map: Option<Arc<Map>>,
    /// Needed for the neural features.
    pub encoder: Option<Arc<Encoder>>,
    pub baseline: Option<Baseline>,
    /// The features that utterances are to carry, for training. With an emotion map, they must be its own.
    pub features: Option<FeatureSet>,
    pub spectrogram: bool,
    pub voice_measures: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the sample rate is {0} Hz, and voicemap needs 8,000 to 384,000")]
    Rate(u32),
    #[error("the pitch range must run upwards and overlap 50 to 1,200 Hz")]
    PitchRange,
    #[error("the map \"{name}\" is not for {}s", wanted.name())]
    MapKind { name: String, wanted: MapKind },
    #[error("the neural features need the speech encoder, which has not been loaded")]
    NoEncoder,
    #[error("the features asked for are not those of the emotion map")]
    OtherFeatures,
}

impl Settings {
    pub(super) fn feature_set(&self) -> Option<FeatureSet> {
        self.features.or(self.emotion_map.as_ref().map(|map| map.feature_set()))
    }

    /// Whether an analyzer can be made with these settings.
    pub fn check(&self) -> Result<(), Error> {
        if self.pitch_range_hz.is_some_and(|(low, high)| !(low < high && low < RANGE_HZ.1 && high > RANGE_HZ.0)) {
            return Err(Error::PitchRange);
        }
        for (map, wanted) in [(&self.vowel_map, MapKind::Vowel), (&self.emotion_map, MapKind::Emotion)] {
            if let Some(map) = map.as_ref().filter(|map| map.kind() != wanted) {
                return Err(Error::MapKind { name: map.card().name.clone(), wanted });
            }
        }
        if self.emotion_map.as_ref().is_some_and(|map| Some(map.feature_set()) != self.feature_set()) {
            return Err(Error::OtherFeatures);
        }
        if self.feature_set() == Some(FeatureSet::Neural) && self.encoder.is_none() {
            return Err(Error::NoEncoder);
        }
        Ok(())
    }
}
