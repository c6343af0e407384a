//! Jitter and shimmer in their "local" form: the mean change from one period to the next, as a share of the mean.

use std::f32::consts::PI;

use super::RATE_HZ;
use crate::statistics::mean;

/// Pulses further apart than 20 ms have a break in the voice between them.
const LONGEST_PERIOD_SAMPLES: f32 = 0.02 * RATE_HZ;
/// Neighbours that differ by more than these ratios are taken for a missed pulse, and left out.
const LARGEST_PERIOD_RATIO: f32 = 1.3;
const LARGEST_AMPLITUDE_RATIO: f32 = 1.6;
/// A pulse's amplitude is its RMS under a Hann window that reaches this share of the period to either side.
const AMPLITUDE_REACH: f32 = 0.2;
/// A mean over fewer changes than this would be mostly chance.
const FEWEST_CHANGES: usize = 20;

pub(super) fn jitter_percent(pulses: &[f64]) -> Option<f32> {
    local_percent(pulses.array_windows().filter_map(periods_around).collect())
}

pub(super) fn shimmer_percent(samples: &[f32], pulses: &[f64]) -> Option<f32> {
    let amplitude_of = |three: &[f64; 3]| amplitude(samples, three[1], periods_around(three)?);
    let amplitudes: Vec<_> = pulses.array_windows().map(amplitude_of).collect();
    let neighbours = amplitudes.array_windows().filter_map(|&[first, second]| Some([first?, second?]));
    local_percent(neighbours.filter(|&pair| ratio(pair) <= LARGEST_AMPLITUDE_RATIO).collect())
}

fn local_percent(neighbours: Vec<[f32; 2]>) -> Option<f32> {
    let change = mean(neighbours.iter().map(|[first, second]| (first - second).abs()))?;
    let size = mean(neighbours.as_flattened().iter().copied())?;
    (neighbours.len() >= FEWEST_CHANGES).then_some(100.0 * change / size)
}

/// The periods before and after the middle pulse, if both are sound.
fn periods_around(&[before, pulse, after]: &[f64; 3]) -> Option<[f32; 2]> {
    let periods = [(pulse - before) as f32, (after - pulse) as f32];
    let plausible = periods.iter().all(|&period| period > 0.0 && period <= LONGEST_PERIOD_SAMPLES);
    (plausible && ratio(periods) <= LARGEST_PERIOD_RATIO).then_some(periods)
}

fn ratio([first, second]: [f32; 2]) -> f32 {
    first.max(second) / first.min(second)
}

fn amplitude(samples: &[f32], pulse: f64, periods: [f32; 2]) -> Option<f32> {
    let [left, right] = periods.map(|period| AMPLITUDE_REACH * period);
    let (mut energy, mut weights) = (0.0, 0.0);
    for index in (pulse - f64::from(left)).ceil() as usize..=(pulse + f64::from(right)) as usize {
        let distance = (index as f64 - pulse) as f32;
        let weight = 0.5 + 0.5 * (PI * distance / if distance < 0.0 { left } else { right }).cos();
        energy += (samples.get(index)? * weight).powi(2);
        weights += weight * weight;
    }
    (energy > 0.0).then(|| (energy / weights).sqrt())
}
