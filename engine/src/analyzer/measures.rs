//! The voice measures of an utterance, and whether it sounds like a child's.

use crate::features::{
    Observation,
    observation::{semitones, syllables},
};
use crate::signal::{
    FRAME_S,
    voice_quality::{VoiceQuality, VoiceQualityMeter},
};
use crate::simd::{decibels, dot};
use crate::statistics::{median, quantile};

/// Halfway between women and ten-year-olds. Some small women lie above it, and some older children under.
const CHILD_TRACT_SCALE: f32 = 1.27;
const CHILD_LOWEST_F0_HZ: f32 = 190.0;
/// This far under the median is creak or a doubled period, and not melody.
const CREAK_SEMITONES: f32 = 11.0;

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
        let (mut pitches, duration_s) = (semitones(frames), (frames.len() as f64 * FRAME_S) as f32);
        let middle = median(&mut pitches);
        pitches.retain(|&pitch| Some(pitch + CREAK_SEMITONES) > middle);
        let range = quantile(&mut pitches, 0.95).zip(quantile(&mut pitches, 0.05));
        Self {
            f0_median_hz: middle.map(|semitones| 100.0 * (semitones / 12.0).exp2()),
            f0_range_semitones: range.map(|(high, low)| high - low),
            level_db: Some(decibels(dot(samples, samples) / samples.len() as f32)),
            duration_s,
            syllables_per_s: Some(syllables(frames)).filter(|&count| count > 1).map(|count| count as f32 / duration_s),
            quality: meter.measure(samples, &f0_hz),
        }
    }
}

pub(super) fn sounds_like_child(frames: &[Observation]) -> bool {
    let typical = |value: fn(&Observation) -> Option<f32>| {
        median(&mut frames.iter().filter(|frame| frame.is_vowel()).filter_map(value).collect::<Vec<_>>())
    };
    typical(|frame| frame.formants.tract_scale) > Some(CHILD_TRACT_SCALE)
        && typical(|frame| frame.pitch.f0_hz) > Some(CHILD_LOWEST_F0_HZ)
}
