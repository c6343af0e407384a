//! Tells a sustained vowel from running speech, in which jitter and shimmer would measure the words.
//!
//! A disordered voice drops out and jumps octaves, and dull speech stays on one note, so pitch alone cannot decide.
//! But speech always rises and falls in level with its syllables.

use super::HOP_SAMPLES;
use crate::simd::{decibels, dot};
use crate::statistics::mean;

/// 0.6 s: longer than a vowel in speech.
const FEWEST_STEADY_FRAMES: usize = 60;
const LEAST_STEADY_SHARE: f32 = 0.5;
/// Room for tremor and drift.
const STEADY_SEMITONES: f32 = 2.0;
/// 50 ms: several periods of any voice, and a fraction of a syllable.
const LEVEL_SAMPLES: usize = 5 * HOP_SAMPLES;
const LARGEST_MEAN_LEVEL_STEP_DB: f32 = 1.5;

pub(super) fn is_sustained(samples: &[f32], f0_hz: &[Option<f32>], median_f0_hz: f32) -> bool {
    let is_steady = |f0_hz: f32| {
        let octaves = (f0_hz / median_f0_hz).log2();
        12.0 * (octaves - octaves.round()).abs() <= STEADY_SEMITONES
    };
    let (Some(first), Some(last)) = (f0_hz.iter().position(Option::is_some), f0_hz.iter().rposition(Option::is_some))
    else {
        return false;
    };
    let steady = f0_hz.iter().filter(|f0_hz| f0_hz.is_some_and(is_steady)).count();
    if steady < FEWEST_STEADY_FRAMES || (steady as f32) < LEAST_STEADY_SHARE * (last - first) as f32 {
        return false;
    }
    let blocks = samples[first * HOP_SAMPLES..last * HOP_SAMPLES].chunks_exact(LEVEL_SAMPLES);
    let levels_db: Vec<f32> = blocks.map(|block| decibels(dot(block, block))).collect();
    let steps_db = levels_db.array_windows().map(|[first, second]| (first - second).abs());
    mean(steps_db).is_some_and(|step_db| step_db <= LARGEST_MEAN_LEVEL_STEP_DB)
}
