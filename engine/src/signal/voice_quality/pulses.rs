//! Marks each period of the voice by matching its waveform with the period before.

use std::ops::Range;

use super::correlation::Correlator;
use super::{HOP_SAMPLES, RATE_HZ, peak};

/// The next pulse is looked for between these multiples of the period that the F0 track gives.
const SEARCH_PERIODS: [f32; 2] = [0.8, 1.25];
/// A period that is less like the one before is stepped over.
const LEAST_STRENGTH: f32 = 0.3;
/// As a share of the utterance's peak.
const SILENCE: f32 = 0.01;
/// In samples. Far above any voice, and long enough that every step moves on.
const SHORTEST_PERIOD: f32 = 4.0;

/// The positions of the pulses in samples, in order, for samples with a peak of 1.
pub(super) fn find(samples: &[f32], f0_hz: &[Option<f32>], correlator: &mut Correlator) -> Vec<f64> {
    let mut pulses = Vec::new();
    let mut first_frame = 0;
    for run in f0_hz.chunk_by(|a, b| a.is_some() == b.is_some()) {
        let stretch = VoicedStretch { samples, f0_hz, frames: first_frame..first_frame + run.len() };
        first_frame += run.len();
        if let Some(anchor) = stretch.anchor() {
            let earlier = pulses.len();
            stretch.follow(anchor, -1.0, correlator, &mut pulses);
            pulses[earlier..].reverse();
            pulses.push(anchor);
            stretch.follow(anchor, 1.0, correlator, &mut pulses);
        }
    }
    pulses
}

struct VoicedStretch<'a> {
    samples: &'a [f32],
    f0_hz: &'a [Option<f32>],
    frames: Range<usize>,
}

impl VoicedStretch<'_> {
    /// The tracked period in samples at `position`, and the samples of one such period around it.
    fn period_at(&self, position: f64) -> Option<(f32, Range<usize>)> {
        let frame = (position / HOP_SAMPLES as f64).round() as usize;
        let f0_hz = self.frames.contains(&frame).then(|| self.f0_hz[frame])??;
        let period = RATE_HZ / f0_hz;
        let [start, end] = [-0.5, 0.5].map(|side| (position + side * f64::from(period)).round());
        (start >= 0.0 && period > SHORTEST_PERIOD && end < self.samples.len() as f64)
            .then(|| (period, start as usize..end as usize + 1))
    }

    /// The largest swing of the middle period, which fixes the point of the waveform that is followed.
    fn anchor(&self) -> Option<f64> {
        let (_, window) = self.period_at(((self.frames.start + self.frames.end - 1) * HOP_SAMPLES) as f64 / 2.0)?;
        window.max_by(|&a, &b| self.samples[a].abs().total_cmp(&self.samples[b].abs())).map(|sample| sample as f64)
    }

    /// Appends the pulses from `anchor` to one end of the stretch: the start if `direction` is -1, the end if 1.
    fn follow(&self, anchor: f64, direction: f32, correlator: &mut Correlator, pulses: &mut Vec<f64>) {
        let mut position = anchor;
        while let Some((period, window)) = self.period_at(position) {
            let [near, far] = SEARCH_PERIODS.map(|periods| (direction * periods * period).round() as isize);
            let found = correlator.best_match(self.samples, window, near.min(far)..=near.max(far));
            position += f64::from(found.map_or(direction * period, |found| found.lag));
            let audible = self.period_at(position).is_some_and(|(_, window)| peak(&self.samples[window]) > SILENCE);
            if audible && found.is_some_and(|found| found.strength > LEAST_STRENGTH) {
                pulses.push(position);
            }
        }
    }
}
