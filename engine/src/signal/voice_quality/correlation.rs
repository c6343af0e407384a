//! Finds the lag, to a small fraction of a sample, at which a stretch of sound best repeats itself.

use std::f32::consts::PI;
use std::ops::{Range, RangeInclusive};

use super::parabolic_peak;
use crate::simd::{position_of_maximum, weighted_sum};

/// Lags on either side that a windowed sinc needs. A ratio of 40 dB asks for a peak that is right to 1 in 10,000.
const SINC_REACH: usize = 12;
const SINC_TAPS: usize = 2 * SINC_REACH + 1;
/// The correlation is interpolated in steps of an eighth of a sample, up to a sample either side of a peak.
const STEPS_PER_SAMPLE: usize = 8;
const STEPS: usize = 2 * STEPS_PER_SAMPLE;
/// How far a peak that lies between two lags can be above both, in a voice whose energy is mostly under 1.5 kHz.
const HIDDEN_HEIGHT: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Match {
    pub lag: f32,
    /// Normalised cross-correlation: 1 for an exact repeat at any level.
    pub strength: f32,
}

pub(super) struct Correlator {
    /// For each tap, its weight in each step.
    sinc: Vec<f32>,
    stretch: Vec<f32>,
    strengths: Vec<f32>,
}

impl Default for Correlator {
    fn default() -> Self {
        let weight = |index: usize| {
            let (tap, step) = ((index / STEPS) as f32, (index % STEPS) as f32);
            let angle = PI * (tap - SINC_REACH as f32 - (step / STEPS_PER_SAMPLE as f32 - 1.0));
            let taper = (angle / SINC_REACH as f32).clamp(-PI, PI);
            let blackman = 0.42 + 0.5 * taper.cos() + 0.08 * (2.0 * taper).cos();
            if angle == 0.0 { 1.0 } else { blackman * angle.sin() / angle }
        };
        Self { sinc: (0..SINC_TAPS * STEPS).map(weight).collect(), stretch: Vec::new(), strengths: Vec::new() }
    }
}

impl Correlator {
    /// The highest peak among `lags`, which may be negative. `None` if there is none, or the samples run out.
    pub fn best_match(&mut self, samples: &[f32], window: Range<usize>, lags: RangeInclusive<isize>) -> Option<Match> {
        let first = lags.start() - SINC_REACH as isize;
        // Whole vectors of lags are much quicker than a remainder.
        let count = (lags.clone().count() + 2 * SINC_REACH).next_multiple_of(16);
        self.correlate(samples, window, first..first + count as isize)?;
        let peaks = || {
            let around = self.strengths.array_windows::<SINC_TAPS>().zip(lags.clone());
            around
                .filter(|(near, _)| near[SINC_REACH] > near[SINC_REACH - 1] && near[SINC_REACH] >= near[SINC_REACH + 1])
        };
        let highest = peaks().map(|(near, _)| near[SINC_REACH]).reduce(f32::max)?;
        let contenders = peaks().filter(|(near, _)| near[SINC_REACH] > highest - HIDDEN_HEIGHT);
        contenders.map(|(near, lag)| self.interpolate(near, lag)).max_by(|a, b| a.strength.total_cmp(&b.strength))
    }

    fn correlate(&mut self, samples: &[f32], window: Range<usize>, lags: Range<isize>) -> Option<()> {
        let start = window.start.checked_add_signed(lags.start.min(0))?;
        let stretch = samples.get(start..window.end + lags.end.max(0) as usize)?;
        // Rumble would raise the correlation at every lag.
        let offset = stretch.iter().sum::<f32>() / stretch.len() as f32;
        self.stretch.clear();
        self.stretch.extend(stretch.iter().map(|sample| sample - offset));
        let own = &self.stretch[window.start - start..][..window.len()];
        let shifted = &self.stretch[lags.start.max(0) as usize..];
        self.strengths.resize(lags.len(), 0.0);
        weighted_sum(own, shifted, 1, &mut self.strengths);

        let square = |sample: &f32| f64::from(*sample).powi(2);
        let own_energy = own.iter().map(square).sum::<f64>() as f32;
        let mut energy: f64 = shifted[..own.len()].iter().map(square).sum();
        for (strength, (leaving, entering)) in self.strengths.iter_mut().zip(shifted.iter().zip(&shifted[own.len()..]))
        {
            *strength /= (own_energy * energy as f32).max(1e-20).sqrt();
            energy += square(entering) - square(leaving);
        }
        Some(())
    }

    fn interpolate(&self, near: &[f32; SINC_TAPS], lag: isize) -> Match {
        let mut fine = [0.0; STEPS];
        weighted_sum(near, &self.sinc, STEPS, &mut fine);
        let top = 1 + position_of_maximum(&fine[1..STEPS - 1]);
        let (offset, strength) = parabolic_peak([fine[top - 1], fine[top], fine[top + 1]]);
        Match { lag: (lag - 1) as f32 + (top as f32 + offset) / STEPS_PER_SAMPLE as f32, strength }
    }
}
