//! What the board shows: a voice up to one moment, and how each map is to be drawn.

use serde::{Deserialize, Serialize};

use super::{MapArt, Palette};
use crate::analyzer::{Frame, Spectrum, Utterance};
use crate::maps::Reading;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MapView {
    #[default]
    Regions,
    Distances,
    Visits,
    /// The F1/F2 chart, for vowels only.
    Formants,
}

/// A step of the emotion dot: a reading during an utterance, or the `last` one, which is its verdict.
#[derive(Clone, Debug, PartialEq)]
pub struct EmotionStep {
    pub time_s: f64,
    /// `None` if the sound turned out not to be speech.
    pub reading: Option<Reading>,
    pub last: bool,
}

/// A stretch of sound that was not analysed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub start_s: f64,
    pub end_s: f64,
}

/// What has been heard up to `now_s`, oldest first.
#[derive(Clone, Copy)]
pub struct Heard<'a> {
    pub now_s: f64,
    pub frames: &'a [Frame],
    pub spectra: &'a [Spectrum],
    pub emotions: &'a [EmotionStep],
    pub utterances: &'a [Utterance],
    pub gaps: &'a [Gap],
    pub vowel_visits: &'a [u32],
    pub emotion_visits: &'a [u32],
}

impl<'a> Heard<'a> {
    pub fn age_s(&self, time_s: f64) -> f32 {
        (self.now_s - time_s) as f32
    }

    /// The frames of the last `seconds`.
    pub fn recent(&self, seconds: f32) -> &'a [Frame] {
        &self.frames[self.frames.partition_point(|frame| self.age_s(frame.time_s) > seconds)..]
    }
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub heard: Heard<'a>,
    pub vowels: &'a MapArt,
    pub vowel_view: MapView,
    pub emotions: &'a MapArt,
    pub emotion_view: MapView,
    /// The lowest and highest pitch of the melody chart, as MIDI note numbers.
    pub pitch_span: [f32; 2],
    pub palette: &'a Palette,
}

pub(super) fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    crate::statistics::upper_median(&mut values.collect::<Vec<_>>())
}
