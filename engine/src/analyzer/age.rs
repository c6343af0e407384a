//! Whether a voice sounds like a child's.
//!
//! An excited woman has a child's pitch, and raises her formants too. So several cues are weighed, by a logistic
//! regression fitted on children against women acting emotions, and the last few utterances of a voice are pooled.

use std::collections::VecDeque;

use crate::features::{
    Observation,
    observation::{brightness_db, loud_level_db},
};
use crate::statistics::median;

/// A lower voice is no child's, and is not weighed at all.
const LOWEST_F0_HZ: f32 = 175.0;
/// The tract scale, F0, F3 and F4 of a voice between a woman's and a child's.
const MIDDLING: [f32; 4] = [1.22, 250.0, 3_100.0, 4_200.0];
/// For the logarithms of those four against `MIDDLING`, the square of F0's, the brightness in dB, and 1.
const WEIGHTS: [f32; 7] = [26.1, 0.19, 3.45, -4.57, -37.8, -0.105, -0.51];
/// Of that square. No child in the data spoke above 350 Hz, and the youngest children do.
const LARGEST_SQUARE: f32 = 0.11;
/// For one utterance. Several need less, by the root of their number.
const LEAST_LOG_ODDS: f32 = 0.6;
const POOLED_UTTERANCES: usize = 5;
/// An utterance whose vocal tract differs by more than this is someone else's.
const SAME_VOICE_RATIO: f32 = 1.12;

/// The log odds and tract scales of the latest high voices.
#[derive(Default)]
pub struct Age(VecDeque<(f32, f32)>);

impl Age {
    /// Takes each utterance in turn.
    pub fn sounds_like_child(&mut self, frames: &[Observation]) -> bool {
        let Some((log_odds, scale)) = weigh(frames) else { return false };
        self.0.truncate(POOLED_UTTERANCES - 1);
        self.0.push_front((log_odds, scale));
        let same_voice = self.0.iter().filter(|(_, other)| other.max(scale) < SAME_VOICE_RATIO * other.min(scale));
        let evidence: Vec<f32> = same_voice.map(|(log_odds, _)| *log_odds).collect();
        evidence.iter().sum::<f32>() > LEAST_LOG_ODDS * (evidence.len() as f32).sqrt()
    }
}

fn weigh(frames: &[Observation]) -> Option<(f32, f32)> {
    let typical = |value: fn(&Observation) -> Option<f32>| {
        median(&mut frames.iter().filter(|frame| frame.is_vowel()).filter_map(value).collect::<Vec<_>>())
    };
    let scale = typical(|frame| frame.formants.tract_scale)?;
    let f0_hz = typical(|frame| frame.pitch.f0_hz).filter(|&hz| hz > LOWEST_F0_HZ)?;
    let cues = [Some(scale), Some(f0_hz), typical(|own| own.formants.hz[2]), typical(|own| own.formants.hz[3])];
    let [size, pitch, f3, f4] = std::array::from_fn(|n| cues[n].map_or(0.0, |cue| (cue / MIDDLING[n]).ln()));
    let terms =
        [size, pitch, f3, f4, (pitch * pitch).min(LARGEST_SQUARE), brightness_db(frames, loud_level_db(frames))?, 1.0];
    Some((terms.iter().zip(WEIGHTS).map(|(term, weight)| term * weight).sum(), scale))
}
