//! The features of a whole clip of any sound, for sound maps.

mod texture;
mod wavelets;

use std::{fmt, str::FromStr};

use super::FeatureSet;
use crate::signal::{ANALYSIS_RATE_HZ, Resampler};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SoundSet {
    /// The spectrum's shape and grain, and how they change.
    #[default]
    Texture,
    /// The snore paper's 4,096 counts of local dual octal patterns.
    Wavelets,
    /// Measured only where the analyzer hears speech.
    Voice(FeatureSet),
}

#[derive(Debug, thiserror::Error)]
#[error("there is no feature set called \"{0}\"; the sets are {sets}", sets = SoundSet::all().map(SoundSet::name).collect::<Vec<_>>().join(", "))]
pub struct UnknownSoundSet(String);

impl SoundSet {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Texture, Self::Wavelets].into_iter().chain(FeatureSet::ALL.map(Self::Voice))
    }

    /// Map files store this name, so what a name stands for never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Texture => "texture",
            Self::Wavelets => "wavelets",
            Self::Voice(set) => set.name(),
        }
    }

    /// A name for each feature. Map files store these too.
    pub fn feature_names(self) -> Vec<String> {
        match self {
            Self::Texture => texture::names(),
            Self::Wavelets => wavelets::names(),
            Self::Voice(set) => (1..=set.size()).map(|number| format!("{set}_{number}")).collect(),
        }
    }

    /// The features of a clip, NaN where it is too short for one. `None` for a voice set, which takes the analyzer.
    pub fn measure(self, samples: &[f32], rate_hz: u32) -> Option<Vec<f32>> {
        let resampled = || Resampler::whole(samples, rate_hz, ANALYSIS_RATE_HZ);
        match self {
            Self::Texture => Some(texture::of(&resampled())),
            Self::Wavelets => Some(wavelets::of(&resampled())),
            Self::Voice(_) => None,
        }
    }
}

impl fmt::Display for SoundSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for SoundSet {
    type Err = UnknownSoundSet;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::all().find(|set| set.name() == name).ok_or_else(|| UnknownSoundSet(name.into()))
    }
}
