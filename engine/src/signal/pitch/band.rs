//! One band of the sound at 8 kHz, and how well the 20 ms around a frame match the sound a lag earlier and later.

use crate::signal::{
    ANALYSIS_RATE_HZ, HOP_SAMPLES,
    framer::{DcBlocker, LOOK_AHEAD_SAMPLES, Window},
    resampler::low_pass,
};
use crate::simd::{cosine, dot, vectorized, weighted_sum};

pub const RATE_HZ: f32 = ANALYSIS_RATE_HZ as f32 / 2.0;
const HOP: usize = HOP_SAMPLES / 2;
const TAPS: usize = 33;
/// A little beyond the period of 50 Hz, and such that the lags on both sides fill whole vectors.
const REACH: usize = 168;
const CENTRE: usize = REACH + HOP;
const LEN: usize = CENTRE + (LOOK_AHEAD_SAMPLES - TAPS / 2) / 2;
/// A pulse rings on in the vocal tract, so the sound tells of the glottis about 2 ms earlier.
const RINGING: usize = 16;
/// Lags up to 32 one by one, then up to 160 in pairs.
pub const CORRELATIONS: usize = 96;
/// Blocks of 5 ms, from 10 ms before the centre to 30 ms after.
pub const ENERGIES: usize = 8;

/// Which of the correlations holds a lag of 1 or more.
pub fn slot_of(lag: usize) -> usize {
    if lag <= 32 { lag - 1 } else { (32 + (lag - 33) / 2).min(CORRELATIONS - 1) }
}

pub struct Band {
    filter: Vec<f32>,
    high_pass: DcBlocker,
    high_pass_pole: f32,
    samples: [f32; LEN],
    /// The root of the energy of the 20 ms that start at each sample.
    norms: [f32; 2 * REACH],
    /// The 10 ms after the last frame's centre, times the sound at each lag. They are the 10 ms before this one's.
    earlier_products: [f32; 2 * REACH],
}

impl Band {
    pub fn new(high_pass_hz: f32, low_pass_hz: f64) -> Self {
        Self {
            filter: low_pass(TAPS, (TAPS / 2) as f64, low_pass_hz / f64::from(ANALYSIS_RATE_HZ)),
            high_pass: DcBlocker::default(),
            high_pass_pole: (-std::f32::consts::TAU * high_pass_hz / RATE_HZ).exp(),
            samples: [0.0; LEN],
            norms: [0.0; 2 * REACH],
            earlier_products: [0.0; 2 * REACH],
        }
    }

    /// Moves on by a frame and writes its normalised correlations.
    pub fn advance(&mut self, window: Window, correlations: &mut [f32]) {
        let mut filtered = [0.0; HOP_SAMPLES];
        weighted_sum(&self.filter, window.newest(HOP_SAMPLES + TAPS - 1), 1, &mut filtered);
        self.samples.copy_within(HOP.., 0);
        self.samples[LEN - HOP..].iter_mut().zip(filtered.as_chunks::<2>().0).for_each(|(kept, pair)| *kept = pair[0]);
        self.high_pass.filter(self.high_pass_pole, &mut self.samples[LEN - HOP..]);
        self.advance_norms();

        let mut products = [0.0; 2 * REACH];
        weighted_sum(&self.samples[CENTRE..][..HOP], &self.samples[HOP..], 1, &mut products);
        let mut by_lag = [0.0; 160];
        vectorized(
            #[inline(always)]
            || {
                // Pooling both directions lets the louder side decide at the start and end of voicing.
                for (i, correlation) in by_lag.iter_mut().enumerate() {
                    let (ahead, behind) = (REACH + 1 + i, REACH - 1 - i);
                    let sum = products[ahead] + products[behind] + self.earlier_products[ahead];
                    let scale = self.norms[REACH] * (self.norms[ahead] + self.norms[behind]);
                    *correlation = (sum + self.earlier_products[behind]) / (scale + 1e-16);
                }
            },
        );
        self.earlier_products = products;
        correlations[..32].copy_from_slice(&by_lag[..32]);
        for (pooled, [a, b]) in correlations[32..CORRELATIONS].iter_mut().zip(by_lag[32..].as_chunks().0) {
            *pooled = if a > b { *a } else { *b };
        }
    }

    fn advance_norms(&mut self) {
        self.norms.copy_within(HOP.., 0);
        let first = 2 * REACH - HOP;
        let stretch = &self.samples[first..][..3 * HOP];
        let mut energy = dot(&stretch[..2 * HOP], stretch);
        // Rounding in the running sum must not make a sudden silence look perfectly periodic.
        let floor = 1e-6 * energy;
        for (i, norm) in self.norms[first..].iter_mut().enumerate() {
            *norm = energy;
            energy += stretch[i + 2 * HOP].powi(2) - stretch[i].powi(2);
        }
        self.norms[first..].iter_mut().for_each(|norm| *norm = norm.max(floor).sqrt());
    }

    /// Mean squares.
    pub fn energies(&self) -> [f32; ENERGIES] {
        std::array::from_fn(|block| {
            let samples = &self.samples[CENTRE - HOP + block * HOP / 2..][..HOP / 2];
            dot(samples, samples) / samples.len() as f32
        })
    }

    /// The normalised correlation between two stretches `lag` apart, `2 · half` long, around the frame's centre.
    pub fn correlation(&self, lag: usize, half: usize) -> f32 {
        let early = &self.samples[CENTRE + RINGING - half - lag / 2..][..2 * half];
        let late = &self.samples[CENTRE + RINGING - half + lag.div_ceil(2)..][..2 * half];
        cosine(early, late)
    }
}
