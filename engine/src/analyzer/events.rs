//! What the analyzer reports. What could not be measured is `None`, never 0.

use super::VoiceMeasures;
use crate::features::{Delivery, Features};
use crate::maps::{Placement, Reading};
use crate::signal::{
    curves::interpolate,
    music::{Interval, Note},
    spectrum::{BIN_HZ, ShortSpectrum},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Frame(Frame),
    Spectrum(Box<Spectrum>),
    Emotion(EmotionPoint),
    Utterance(Box<Utterance>),
}

/// One every 10 ms. It is never revised.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// The frame's centre.
    pub time_s: f64,
    /// The mean square relative to full scale. Absent in digital silence.
    pub level_db: Option<f32>,
    pub speech: bool,
    pub f0_hz: Option<f32>,
    /// The running median of the present speaker's F0.
    pub reference_f0_hz: Option<f32>,
    pub formants_hz: [Option<f32>; 4],
    /// In vowels only: how much higher than an average man's the speaker's formants are.
    pub tract_scale: Option<f32>,
    pub vowel: Option<Placement>,
}

impl Frame {
    pub fn note(&self) -> Option<Note> {
        self.f0_hz.map(Note::nearest)
    }

    /// From the speaker's reference F0.
    pub fn interval(&self) -> Option<Interval> {
        Some(Interval::between(self.reference_f0_hz?, self.f0_hz?))
    }
}

/// A column of a spectrogram over the range of the melody.
#[derive(Clone, Debug, PartialEq)]
pub struct Spectrum {
    pub time_s: f64,
    pub bands_db: [f32; Self::BANDS],
}

impl Spectrum {
    /// Five octaves, in steps of half a semitone.
    pub const BANDS: usize = 121;

    pub fn band_hz(band: usize) -> f32 {
        50.0 * (band as f32 / 24.0).exp2()
    }

    pub(super) fn new(time_s: f64, spectrum: &ShortSpectrum) -> Self {
        static BINS: std::sync::LazyLock<[f32; Spectrum::BANDS]> =
            std::sync::LazyLock::new(|| std::array::from_fn(|band| Spectrum::band_hz(band) / BIN_HZ));
        Self { time_s, bands_db: BINS.map(|bin| interpolate(&spectrum.power_db, bin)) }
    }
}

/// The emotion of the last few seconds of the utterance. At least five come in a second of speech.
#[derive(Clone, Debug, PartialEq)]
pub struct EmotionPoint {
    pub time_s: f64,
    pub reading: Reading,
}

/// A word or more, between pauses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Utterance {
    pub start_s: f64,
    pub end_s: f64,
    /// Absent without an emotion map.
    pub emotion: Option<Reading>,
    /// Of its most prominent vowel.
    pub vowel: Option<Reading>,
    /// Of the set that the settings ask for, or else of the emotion map's.
    pub features: Option<Features>,
    /// The same for its first [`WORD_S`](crate::features::WORD_S) seconds, if the settings ask for a set.
    pub opening_features: Option<Features>,
    /// If the settings ask for a set.
    pub delivery: Option<Delivery>,
    pub sounds_like_child: bool,
    pub measures: Option<VoiceMeasures>,
}
