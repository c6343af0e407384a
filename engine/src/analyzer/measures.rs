//! The voice measures of an utterance.

use crate::features::{
    Observation,
    observation::{melody, range_semitones, semitones, syllables},
};
use crate::signal::{
    FRAME_S,
    music::hertz,
    voice_quality::{VoiceQuality, VoiceQualityMeter},
};
use crate::simd::{decibels, dot};
use crate::statistics::median;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct VoiceMeasures {
    pub f0_median_hz: Option<f32>,
    /// From the 5th percentile to the 95th, without creak.
    pub f0_range_semitones: Option<f32>,
    /// The mean square relative to full scale.
    pub level_db: Option<f32>,
    pub duration_s: f32,
    /// Absent for a single syllable, which has no rate.
    pub syllables_per_s: Option<f32>,
    #[serde(flatten)]
    pub quality: VoiceQuality,
}

impl VoiceMeasures {
    pub(super) fn new(frames: &[Observation], samples: &[f32], meter: &mut VoiceQualityMeter) -> Self {
        let f0_hz: Vec<Option<f32>> = frames.iter().map(|frame| frame.pitch.f0_hz).collect();
        let (middle, duration_s) = (median(&mut semitones(frames)), (frames.len() as f64 * FRAME_S) as f32);
        Self {
            f0_median_hz: middle.map(hertz),
            f0_range_semitones: range_semitones(melody(frames)),
            level_db: Some(decibels(dot(samples, samples) / samples.len() as f32)),
            duration_s,
            syllables_per_s: Some(syllables(frames)).filter(|&count| count > 1).map(|count| count as f32 / duration_s),
            quality: meter.measure(samples, &f0_hz),
        }
    }
}
