//! The `intervals` set: the 29 inputs of Tuckova, Bartu, Zetocha and Grill (2011).
//!
//! The paper does not say how its 20 interval values are formed. Here they are a histogram: the share of voiced
//! frames at each whole number of semitones from the utterance's median F0.

use super::{Observation, observation::semitones};
use crate::statistics::{mean, median, standard_deviation};

pub const INTERVALS: usize = 20;
pub const SIZE: usize = INTERVALS + 9;
/// From a major sixth down to a minor seventh up. Wider intervals count as the widest.
const LOWEST_SEMITONES: f32 = -9.0;

pub fn histogram(frames: &[Observation]) -> Vec<f32> {
    let mut pitches = semitones(frames);
    let reference = median(&mut pitches).unwrap_or(0.0);
    let mut shares = vec![0.0; INTERVALS];
    for pitch in &pitches {
        let bin = ((pitch - reference).round() - LOWEST_SEMITONES) as usize;
        shares[bin.min(INTERVALS - 1)] += 1.0 / pitches.len() as f32;
    }
    shares
}

/// The histogram, then the mean absolute amplitude, its deviation, maximum and minimum, then mean F0 and F1 to F4.
pub fn with_acoustics(frames: &[Observation], samples: &[f32]) -> Vec<f32> {
    let voiced = || frames.iter().filter(|frame| frame.is_voiced());
    let amplitude = [
        mean(samples.iter().map(|sample| sample.abs())),
        standard_deviation(samples),
        samples.iter().copied().reduce(f32::max),
        samples.iter().copied().reduce(f32::min),
        mean(voiced().filter_map(|frame| frame.pitch.f0_hz)),
    ];
    let formants = (0..4).map(|n| mean(voiced().filter_map(|frame| frame.formants.hz[n])));
    let mut values = histogram(frames);
    values.extend(amplitude.into_iter().chain(formants).map(|value| value.unwrap_or(f32::NAN)));
    values
}
