//! The part of a frame under a ceiling, resampled and pre-emphasised for linear prediction.

use std::{
    f32::consts::PI,
    sync::{Arc, LazyLock},
};

use realfft::{ComplexToReal, RealFftPlanner, num_complex::Complex32};

use crate::signal::spectrum::{BIN_HZ, BINS, ShortSpectrum, WINDOW_SAMPLES};
use crate::simd::amplitude;

/// The ceilings on offer, in bins: from 4.5 to 8 kHz, at sizes that transform quickly.
pub const CEILING_BINS: [usize; 9] = [144, 150, 160, 180, 192, 200, 216, 240, 256];
/// Lifts the spectrum by 6 dB an octave from here, to undo the slope of the glottal source.
const PRE_EMPHASIS_HZ: f32 = 50.0;
/// Room to shift the samples by a predictor's order and still work on whole vectors.
pub const PADDED: usize = WINDOW_SAMPLES + 32;

struct Ceiling {
    bins: usize,
    inverse_fft: Arc<dyn ComplexToReal<f32>>,
    emphasis: Vec<Complex32>,
}

static CEILINGS: LazyLock<[Ceiling; CEILING_BINS.len()]> = LazyLock::new(|| {
    let mut planner = RealFftPlanner::new();
    CEILING_BINS.map(|bins| {
        let zero = (-PI * PRE_EMPHASIS_HZ / (bins as f32 * BIN_HZ)).exp();
        let gain = |bin: usize| 1.0 - Complex32::from_polar(zero, -PI * bin as f32 / bins as f32);
        Ceiling { bins, inverse_fft: planner.plan_fft_inverse(2 * bins), emphasis: (0..bins).map(gain).collect() }
    })
});

pub struct Band {
    /// Still under the spectrum's window, at a standard level, and followed by zeros.
    pub samples: [f32; PADDED],
    pub len: usize,
}

impl Band {
    /// Cutting the spectrum at the ceiling and transforming it back resamples the windowed frame in one step.
    pub fn under(ceiling_hz: f32, spectrum: &ShortSpectrum, scratch: &mut Vec<Complex32>) -> Self {
        let distance = |ceiling: &&Ceiling| (ceiling.bins as f32 * BIN_HZ - ceiling_hz).abs() as u32;
        let ceiling = CEILINGS.iter().min_by_key(distance).expect("there are ceilings");
        let (mut bins, gain) = ([Complex32::ZERO; BINS + 1], amplitude(-spectrum.level_db));
        for ((bin, heard), emphasis) in bins.iter_mut().zip(&spectrum.bins).zip(&ceiling.emphasis).skip(1) {
            *bin = heard * emphasis * gain;
        }
        let mut band = Self { samples: [0.0; PADDED], len: 2 * ceiling.bins };
        scratch.resize(scratch.len().max(ceiling.inverse_fft.get_scratch_len()), Complex32::ZERO);
        ceiling
            .inverse_fft
            .process_with_scratch(&mut bins[..=ceiling.bins], &mut band.samples[..band.len], scratch)
            .expect("the sizes are fixed");
        band
    }

    pub fn rate_hz(&self) -> f32 {
        self.len as f32 * BIN_HZ
    }
}
