//! The `acoustic` set.

use super::{Observation, observation::*};
use crate::statistics::{mean, quantile};

pub const SIZE: usize = 1 + 5 + 32;

pub fn of(frames: &[Observation]) -> Vec<f32> {
    let mut pitches = semitones(frames);
    let mut values = vec![loud_level_db(frames)];
    values.extend([0.05, 0.25, 0.5, 0.75, 0.95].map(|share| quantile(&mut pitches, share).unwrap_or(f32::NAN)));
    values.extend(
        (0..32).map(|b| {
            mean(frames.iter().filter(|f| f.is_voiced()).map(|f| f.mel_db[b] - f.level_db)).unwrap_or(f32::NAN)
        }),
    );
    values
}
