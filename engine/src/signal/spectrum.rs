//! The short-time spectrum that pitch, formants and emotion features share: 32 ms under a Hann window.

use std::sync::{Arc, LazyLock};

use realfft::{RealFftPlanner, RealToComplex, num_complex::Complex32};

use super::{ANALYSIS_RATE_HZ, framer::Window};
use crate::simd::{decibels, dot, vectorized};

/// As wide in effect as the 25 ms Gaussian window that phoneticians use for formants.
pub const WINDOW_SAMPLES: usize = 512;
/// Without the bin at half the rate, which holds nothing of use.
pub const BINS: usize = WINDOW_SAMPLES / 2;
pub const BIN_HZ: f32 = ANALYSIS_RATE_HZ as f32 / WINDOW_SAMPLES as f32;
pub const MEL_BANDS: usize = 32;
const MEL_RANGE_HZ: (f32, f32) = (40.0, 7_400.0);

/// The window, from 0 to 1.
pub fn hann() -> &'static [f32; WINDOW_SAMPLES] {
    &TABLES.window
}

fn mel(hz: f32) -> f32 {
    (1.0 + hz / 700.0).ln()
}

/// The frequency at `share` of the way through `range_hz` on the mel scale.
pub fn mel_spaced_hz(range_hz: (f32, f32), share: f32) -> f32 {
    700.0 * ((mel(range_hz.0) + share * (mel(range_hz.1) - mel(range_hz.0))).exp() - 1.0)
}

pub fn mel_centre_hz(band: usize) -> f32 {
    mel_spaced_hz(MEL_RANGE_HZ, (band + 1) as f32 / (MEL_BANDS + 1) as f32)
}

struct Tables {
    fft: Arc<dyn RealToComplex<f32>>,
    window: [f32; WINDOW_SAMPLES],
    /// Each triangle's first bin and weights.
    mel_filters: Vec<(usize, Vec<f32>)>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let size = WINDOW_SAMPLES as f32;
    let edge_bin = |edge: usize| mel_spaced_hz(MEL_RANGE_HZ, edge as f32 / (MEL_BANDS + 1) as f32) / BIN_HZ;
    let mel_filters = (0..MEL_BANDS)
        .map(|band| {
            let [low, centre, high] = [band, band + 1, band + 2].map(edge_bin);
            let weight = |bin: f32| ((bin - low) / (centre - low)).min((high - bin) / (high - centre));
            (low as usize + 1, (low as usize + 1..=high as usize).map(|bin| weight(bin as f32)).collect())
        })
        .collect();
    Tables {
        fft: RealFftPlanner::new().plan_fft_forward(WINDOW_SAMPLES),
        window: std::array::from_fn(|n| (std::f32::consts::PI * n as f32 / size).sin().powi(2)),
        mel_filters,
    }
});

/// One frame's spectrum, and the buffers to compute the next.
pub struct ShortSpectrum {
    pub bins: [Complex32; BINS + 1],
    pub power: [f32; BINS],
    pub power_db: [f32; BINS],
    pub mel_db: [f32; MEL_BANDS],
    /// The mean square, relative to full scale.
    pub level_db: f32,
    scratch: Vec<Complex32>,
}

impl Default for ShortSpectrum {
    fn default() -> Self {
        Self {
            bins: [Complex32::ZERO; BINS + 1],
            power: [0.0; BINS],
            power_db: [0.0; BINS],
            mel_db: [0.0; MEL_BANDS],
            level_db: 0.0,
            scratch: TABLES.fft.make_scratch_vec(),
        }
    }
}

impl ShortSpectrum {
    pub fn measure(&mut self, window: Window) {
        let tables = &*TABLES;
        let samples = window.centred(WINDOW_SAMPLES);
        // Such that the power of all bins adds up to the sound's mean square.
        let gain = (16.0f32 / 3.0).sqrt() / WINDOW_SAMPLES as f32;
        let mut tapered: [f32; WINDOW_SAMPLES] = std::array::from_fn(|n| gain * samples[n] * tables.window[n]);
        self.level_db = decibels(dot(&tapered, &tapered) * BINS as f32);
        tables.fft.process_with_scratch(&mut tapered, &mut self.bins, &mut self.scratch).expect("the sizes are fixed");
        vectorized(
            #[inline(always)]
            || {
                for bin in 0..BINS {
                    self.power[bin] = self.bins[bin].norm_sqr();
                    self.power_db[bin] = decibels(self.power[bin]);
                }
            },
        );
        for (band, (first, weights)) in self.mel_db.iter_mut().zip(&tables.mel_filters) {
            *band = dot(weights, &self.power[*first..]);
        }
        vectorized(
            #[inline(always)]
            || self.mel_db.iter_mut().for_each(|band| *band = decibels(*band)),
        );
    }
}
