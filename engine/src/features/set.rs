//! The named sets of features that a map can be trained on.

use std::{fmt, str::FromStr};

use super::{Observation, acoustic, articulation::is_articulated, encoded, intervals, vowel};
use crate::signal::FRAME_S;
use crate::statistics::median;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum FeatureSet {
    /// A vowel's formants and pitch, and the speaker's size.
    Formants,
    /// Those, with the vowel's movement, length and spectrum.
    Contours,
    /// The therapy paper's 29 inputs.
    Intervals,
    /// The 20 of those that are musical intervals.
    Intervals20,
    /// Melody, rhythm, formants and spectrum.
    Acoustic,
    /// What the speech encoder hears, with melody and rhythm.
    Neural,
    /// A vowel's mel cepstra, their movement, and its length.
    Mfcc,
    /// The same from perceptual linear prediction.
    Plp,
    /// The same from 8 autoregressive coefficients.
    Lpc,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no feature set called \"{0}\"; the sets are {sets}", sets = FeatureSet::ALL.map(FeatureSet::name).join(", "))]
pub struct UnknownFeatureSet(String);

impl FeatureSet {
    pub const ALL: [Self; 9] = [
        Self::Formants,
        Self::Contours,
        Self::Intervals,
        Self::Intervals20,
        Self::Acoustic,
        Self::Neural,
        Self::Mfcc,
        Self::Plp,
        Self::Lpc,
    ];

    /// Map files store this name, so what a name stands for never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Formants => "formants",
            Self::Contours => "contours",
            Self::Intervals => "intervals",
            Self::Intervals20 => "intervals-20",
            Self::Acoustic => "acoustic",
            Self::Neural => "neural",
            Self::Mfcc => "mfcc",
            Self::Plp => "plp",
            Self::Lpc => "lpc",
        }
    }

    /// How many features the set has.
    pub fn size(self) -> usize {
        match self {
            Self::Formants => vowel::POSITION,
            Self::Contours => vowel::CONTOURS,
            Self::Intervals => intervals::SIZE,
            Self::Intervals20 => intervals::INTERVALS,
            Self::Acoustic => acoustic::SIZE,
            Self::Neural => encoded::SIZE,
            Self::Mfcc | Self::Plp | Self::Lpc => vowel::CODED,
        }
    }

    pub fn is_for_vowels(self) -> bool {
        matches!(self, Self::Formants | Self::Contours) || self.is_coding()
    }

    pub(super) fn is_coding(self) -> bool {
        matches!(self, Self::Mfcc | Self::Plp | Self::Lpc)
    }

    /// A coding's row begins with the formants too, but only so that its map can be laid out as a vowel chart.
    pub fn is_input(self, feature: usize) -> bool {
        !self.is_coding() || feature >= vowel::POSITION
    }

    /// How much more than usual a projection should hold back from a feature. Beside the encoder, melody and rhythm
    /// help a little; given a free hand they are learnt too well, and fail on actors who use them otherwise.
    pub fn caution(self, feature: usize) -> f64 {
        if self == Self::Neural && feature < acoustic::PROSODY { 10.0 } else { 1.0 }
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
    /// The median.
    pub f0_hz: f32,
    /// The share of that speech which is spoken words, as against a held vowel, a cry or a snore. 0 for a vowel set.
    pub articulated: f32,
}

impl PartialEq for Features {
    fn eq(&self, other: &Self) -> bool {
        let bits = |own: &Self| -> Vec<u32> {
            own.values.iter().chain(&[own.speech_s, own.f0_hz, own.articulated]).map(|v| v.to_bits()).collect()
        };
        self.set == other.set && bits(self) == bits(other)
    }
}

impl Features {
    /// `values` were measured on `frames`. Absent if none of them is voiced.
    pub(crate) fn new(set: FeatureSet, values: Vec<f32>, frames: &[Observation]) -> Option<Self> {
        let spoken = || frames.iter().filter(|frame| frame.speech);
        Some(Self {
            set,
            values,
            speech_s: spoken().count() as f32 * FRAME_S as f32,
            f0_hz: median(&mut spoken().filter_map(|frame| frame.pitch.f0_hz).collect::<Vec<_>>())?,
            articulated: (!set.is_for_vowels() && is_articulated(frames)).into(),
        })
    }

    /// The mean of several stretches of one set, each counting by its length.
    pub fn pooled<'a>(parts: impl IntoIterator<Item = &'a Features>) -> Option<Self> {
        let parts: Vec<&Features> = parts.into_iter().collect();
        let pool = |value: &dyn Fn(&Features) -> f32| {
            let known = || parts.iter().filter(|part| !value(part).is_nan());
            known().map(|part| value(part) * part.speech_s).sum::<f32>()
                / known().map(|part| part.speech_s).sum::<f32>()
        };
        let set = parts.first()?.set;
        Some(Self {
            set,
            values: (0..set.size()).map(|feature| pool(&|part| part.values[feature])).collect(),
            speech_s: parts.iter().map(|part| part.speech_s).sum(),
            f0_hz: pool(&|part| part.f0_hz),
            articulated: pool(&|part| part.articulated),
        })
    }
}
