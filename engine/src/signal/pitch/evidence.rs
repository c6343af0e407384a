//! What the pitch network is shown: correlations, a spectrum and an envelope, all independent of the input gain.

use super::band::{Band, CORRELATIONS, ENERGIES, slot_of};
use crate::signal::{
    framer::Window,
    spectrum::{MEL_BANDS, ShortSpectrum},
};
use crate::simd::{decibels, maximum};

/// Up to 2 kHz, where harmonics stand apart.
const FINE_BINS: usize = 64;
pub const INPUTS: usize = 2 * CORRELATIONS + 2 * ENERGIES + FINE_BINS + MEL_BANDS;
/// 4 dB a second: a pause keeps the voice's level in mind, and a quieter speaker soon sets a new one.
const PEAK_FALL_DB: f32 = 0.04;
const RANGE_DB: f32 = 80.0;

pub struct PitchEvidence {
    /// The first few harmonics, which survive hiss.
    low: Band,
    /// The formants' region, which survives rumble and telephones.
    wide: Band,
    peak_db: f32,
    pub inputs: [f32; INPUTS],
}

impl Default for PitchEvidence {
    fn default() -> Self {
        Self { low: Band::new(60.0, 1_000.0), wide: Band::new(900.0, 3_000.0), peak_db: -200.0, inputs: [0.0; INPUTS] }
    }
}

impl PitchEvidence {
    pub fn gather(&mut self, window: Window, spectrum: &ShortSpectrum) {
        let (correlations, levels) = self.inputs.split_at_mut(2 * CORRELATIONS);
        self.low.advance(window, correlations);
        self.wide.advance(window, &mut correlations[CORRELATIONS..]);

        let (envelope, spectral) = levels.split_at_mut(2 * ENERGIES);
        envelope.copy_from_slice([self.low.energies(), self.wide.energies()].as_flattened());
        envelope.iter_mut().for_each(|energy| *energy = decibels(*energy));
        spectral[..FINE_BINS].copy_from_slice(&spectrum.power_db[1..=FINE_BINS]);
        spectral[FINE_BINS..].copy_from_slice(&spectrum.mel_db);

        self.peak_db = (self.peak_db - PEAK_FALL_DB).max(maximum(envelope)).max(spectrum.level_db);
        for level in levels {
            *level = (*level - self.peak_db).clamp(-RANGE_DB, 0.0) * (4.0 / RANGE_DB) + 2.0;
        }
    }

    /// Both bands' correlation at a lag in samples of 8 kHz, over `2 · half` samples.
    pub(super) fn correlation(&self, lag: usize, half: usize) -> f32 {
        (self.low.correlation(lag, half) + self.wide.correlation(lag, half)) / 2.0
    }

    /// The lag within `share` of `near` whose correlation is highest. The ringing of F1 makes lesser peaks beside it.
    pub(super) fn best_lag(&self, near: f32, share: f32) -> usize {
        let height = |lag: &usize| self.inputs[slot_of(*lag)] + self.inputs[CORRELATIONS + slot_of(*lag)];
        let lags = (near * (1.0 - share)).round() as usize..=(near * (1.0 + share)).round() as usize;
        lags.max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(near as usize)
    }

    /// The recent peak level.
    pub fn peak_db(&self) -> f32 {
        self.peak_db
    }
}
