//! The named sets of features that a map can be trained on.

use std::{fmt, ops::Range, str::FromStr};

use super::{acoustic, encoded, intervals, vowel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum FeatureSet {
    /// A vowel's formants, their movement, its pitch and its length.
    Formants,
    /// The therapy paper's 29 inputs.
    Intervals,
    /// The 20 of those that are musical intervals.
    Intervals20,
    /// Melody, rhythm, voice quality and spectrum.
    Acoustic,
    /// What the speech encoder hears.
    Neural,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no feature set called \"{0}\"; the sets are {sets}", sets = FeatureSet::ALL.map(FeatureSet::name).join(", "))]
pub struct UnknownFeatureSet(String);

impl FeatureSet {
    pub const ALL: [Self; 5] = [Self::Formants, Self::Intervals, Self::Intervals20, Self::Acoustic, Self::Neural];

    /// Map files store this name, so what a name stands for never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Formants => "formants",
            Self::Intervals => "intervals",
            Self::Intervals20 => "intervals-20",
            Self::Acoustic => "acoustic",
            Self::Neural => "neural",
        }
    }

    /// How many features the set has.
    pub fn size(self) -> usize {
        match self {
            Self::Formants => vowel::SIZE,
            Self::Intervals => intervals::SIZE,
            Self::Intervals20 => intervals::INTERVALS,
            Self::Acoustic => acoustic::SIZE,
            Self::Neural => encoded::SIZE,
        }
    }

    /// The features that move with the input gain, and so mean something only against the speaker's baseline.
    pub fn gain_dependent(self) -> Range<usize> {
        match self {
            Self::Acoustic | Self::Neural => 0..1,
            Self::Formants | Self::Intervals | Self::Intervals20 => 0..0,
        }
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl From<FeatureSet> for &str {
    fn from(set: FeatureSet) -> Self {
        set.name()
    }
}

impl FromStr for FeatureSet {
    type Err = UnknownFeatureSet;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|set| set.name() == name).ok_or_else(|| UnknownFeatureSet(name.into()))
    }
}

impl TryFrom<String> for FeatureSet {
    type Error = UnknownFeatureSet;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

/// The features of a stretch of speech.
#[derive(Clone, Debug)]
pub struct Features {
    pub set: FeatureSet,
    /// NaN where a feature could not be measured.
    pub values: Vec<f32>,
    /// How much speech they rest on.
    pub speech_s: f32,
}

impl PartialEq for Features {
    fn eq(&self, other: &Self) -> bool {
        let same_values = self.values.iter().map(|v| v.to_bits()).eq(other.values.iter().map(|v| v.to_bits()));
        self.set == other.set && self.speech_s == other.speech_s && same_values
    }
}

impl Features {
    /// The mean of several stretches of one set, each counting by its length.
    pub fn pooled<'a>(parts: impl IntoIterator<Item = &'a Features> + Clone) -> Option<Self> {
        let set = parts.clone().into_iter().next()?.set;
        let mean = |feature: usize| {
            let known = parts.clone().into_iter().filter(|part| !part.values[feature].is_nan());
            let (sum, seconds) = known
                .fold((0.0, 0.0), |(sum, s), part| (sum + part.values[feature] * part.speech_s, s + part.speech_s));
            sum / seconds
        };
        let values = (0..set.size()).map(mean).collect();
        Some(Self { set, values, speech_s: parts.into_iter().map(|part| part.speech_s).sum() })
    }
}
