//! Linear prediction by Burg's method, on the band under a ceiling, and the poles of the result.

use std::{
    f32::consts::{PI, TAU},
    sync::{Arc, LazyLock},
};

use pulp::{Arch, Simd, WithSimd};
use realfft::{ComplexToReal, RealFftPlanner, num_complex::Complex32};

use crate::signal::spectrum::{BIN_HZ, BINS, ShortSpectrum, WINDOW_SAMPLES};
use crate::simd::dot_with;

/// Two poles for each of five formants.
const ORDER: usize = 10;
/// The ceilings on offer, in bins: from 4.5 to 8 kHz, at sizes that transform quickly.
const CEILING_BINS: [usize; 8] = [144, 160, 180, 192, 200, 216, 240, 256];
/// Lifts the spectrum by 6 dB an octave from here, to undo the slope of the glottal source.
const PRE_EMPHASIS_HZ: f32 = 50.0;
/// Room for each stage to shift its errors by a sample and still work on whole vectors.
const PADDED: usize = WINDOW_SAMPLES + 32;

struct Ceiling {
    bins: usize,
    inverse_fft: Arc<dyn ComplexToReal<f32>>,
    emphasis: Vec<f32>,
}

static CEILINGS: LazyLock<[Ceiling; CEILING_BINS.len()]> = LazyLock::new(|| {
    let mut planner = RealFftPlanner::new();
    CEILING_BINS.map(|bins| {
        let zero = (-PI * PRE_EMPHASIS_HZ / (bins as f32 * BIN_HZ)).exp();
        let gain = |bin: usize| (1.0 - Complex32::from_polar(zero, PI * bin as f32 / bins as f32)).norm();
        Ceiling { bins, inverse_fft: planner.plan_fft_inverse(2 * bins), emphasis: (0..bins).map(gain).collect() }
    })
});

/// An all-pole model of a frame.
pub struct Predictor {
    /// From the highest power of z, whose coefficient is 1, down.
    polynomial: [f32; ORDER + 1],
    rate_hz: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Pole {
    pub hz: f32,
    pub bandwidth_hz: f32,
}

pub struct Burg {
    scratch: Vec<Complex32>,
}

impl Default for Burg {
    fn default() -> Self {
        let longest = CEILINGS.iter().map(|ceiling| ceiling.inverse_fft.get_scratch_len()).max();
        Self { scratch: vec![Complex32::ZERO; longest.unwrap_or(0)] }
    }
}

impl Burg {
    /// Cutting the spectrum at the ceiling and transforming it back resamples the windowed frame in one step.
    pub fn fit(&mut self, spectrum: &ShortSpectrum, ceiling_hz: f32) -> Predictor {
        let distance = |ceiling: &&Ceiling| (ceiling.bins as f32 * BIN_HZ - ceiling_hz).abs() as u32;
        let ceiling = CEILINGS.iter().min_by_key(distance).expect("there are ceilings");
        let mut band = [Complex32::ZERO; BINS + 1];
        for bin in 1..ceiling.bins {
            band[bin] = spectrum.bins[bin] * ceiling.emphasis[bin];
        }
        let (mut samples, len) = ([0.0; PADDED], 2 * ceiling.bins);
        ceiling
            .inverse_fft
            .process_with_scratch(&mut band[..=ceiling.bins], &mut samples[..len], &mut self.scratch)
            .expect("the sizes are fixed");
        Predictor {
            polynomial: Arch::new().dispatch(Recursion { samples: &samples, len }),
            rate_hz: len as f32 * BIN_HZ,
        }
    }
}

/// The window has already taken the frame to zero at both ends, so the zeros beyond it count as samples.
struct Recursion<'a> {
    samples: &'a [f32; PADDED],
    len: usize,
}

impl WithSimd for Recursion<'_> {
    type Output = [f32; ORDER + 1];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let len = (self.len + ORDER).next_multiple_of(16);
        let mut forward = *self.samples;
        // Each stage delays the backward errors by starting to read them one place earlier.
        let mut backward = [0.0; ORDER + PADDED];
        backward[ORDER..].copy_from_slice(self.samples);
        let mut polynomial = [0.0; ORDER + 1];
        polynomial[0] = 1.0;
        let mut energy = dot_with(simd, &forward[..len], &forward) + 1e-30;
        for stage in 1..=ORDER {
            let (forward, backward) = (&mut forward[..len], &mut backward[ORDER - stage..][..len]);
            let reflection = (-dot_with(simd, forward, backward) / energy).clamp(-0.99999, 0.99999);
            let factor = simd.splat_f32s(reflection);
            for (f, b) in S::as_mut_simd_f32s(forward).0.iter_mut().zip(S::as_mut_simd_f32s(backward).0) {
                (*f, *b) = (simd.mul_add_e_f32s(factor, *b, *f), simd.mul_add_e_f32s(factor, *f, *b));
            }
            energy *= 1.0 - reflection * reflection;
            let before = polynomial;
            for i in 1..=stage {
                polynomial[i] += reflection * before[stage - i];
            }
        }
        polynomial
    }
}

impl Predictor {
    /// The pole that Newton's method reaches from each frequency. The four searches run side by side.
    pub fn poles_near(&self, starts_hz: [f32; 4]) -> [Option<Pole>; 4] {
        const STEPS: usize = 6;
        let starts = starts_hz.map(|hz| Complex32::from_polar(0.97, TAU * hz / self.rate_hz));
        let (mut re, mut im, mut moved) = (starts.map(|z| z.re), starts.map(|z| z.im), [0.0; 4]);
        for _ in 0..STEPS {
            let (mut value, mut slope) = ([[1.0; 4], [0.0; 4]], [[0.0f32; 4]; 2]);
            for &coefficient in &self.polynomial[1..] {
                let times_z = |[a, b]: [[f32; 4]; 2], [c, d]: [[f32; 4]; 2]| -> [[f32; 4]; 2] {
                    [
                        std::array::from_fn(|n| a[n] * re[n] - b[n] * im[n] + c[n]),
                        std::array::from_fn(|n| a[n] * im[n] + b[n] * re[n] + d[n]),
                    ]
                };
                slope = times_z(slope, value);
                value = times_z(value, [[coefficient; 4], [0.0; 4]]);
            }
            for n in 0..4 {
                let step = Complex32::new(value[0][n], value[1][n]) / Complex32::new(slope[0][n], slope[1][n]);
                (re[n], im[n], moved[n]) = (re[n] - step.re, im[n] - step.im, step.norm_sqr());
            }
        }
        std::array::from_fn(|n| {
            (moved[n] < 1e-5).then(|| Pole {
                hz: im[n].abs().atan2(re[n]) * self.rate_hz / TAU,
                bandwidth_hz: -(re[n] * re[n] + im[n] * im[n]).ln() * self.rate_hz / TAU,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Burg's method as textbooks give it.
    fn plain_burg(samples: &[f32]) -> Vec<f64> {
        let mut forward: Vec<f64> = samples.iter().map(|&sample| f64::from(sample)).collect();
        let (mut backward, mut polynomial) = (forward.clone(), vec![1.0]);
        for _ in 0..ORDER {
            forward.remove(0);
            backward.pop();
            let pairs = || forward.iter().zip(&backward);
            let k = -2.0 * pairs().map(|(f, b)| f * b).sum::<f64>() / pairs().map(|(f, b)| f * f + b * b).sum::<f64>();
            (forward, backward) = pairs().map(|(f, b)| (f + k * b, b + k * f)).unzip();
            polynomial.push(0.0);
            polynomial = polynomial.iter().zip(polynomial.iter().rev()).map(|(a, b)| a + k * b).collect();
        }
        polynomial
    }

    #[test]
    fn the_vectorised_recursion_matches_the_plain_one_at_every_ceiling() {
        for len in CEILING_BINS.map(|bins| 2 * bins) {
            let (mut random, mut samples) = (fastrand::Rng::with_seed(len as u64), [0.0; PADDED]);
            for (n, sample) in samples[..len].iter_mut().enumerate() {
                let sound = (0.4 * n as f32).sin() + random.f32() - 0.5;
                *sample = sound * (PI * n as f32 / len as f32).sin().powi(2);
            }
            let fast = Arch::new().dispatch(Recursion { samples: &samples, len });
            for (fast, plain) in fast.iter().zip(plain_burg(&samples[..len])) {
                assert!((f64::from(*fast) - plain).abs() < 1e-3, "length {len}: {fast} against {plain}");
            }
        }
    }

    #[test]
    fn poles_are_found_from_rough_starts() {
        let (rate_hz, mut polynomial) = (10_000.0, [0.0; ORDER + 1]);
        polynomial[0] = 1.0;
        for hz in [500.0, 1_500.0, 2_500.0, 3_500.0, 4_500.0] {
            let pole = Complex32::from_polar((-PI * 100.0 / rate_hz).exp(), TAU * hz / rate_hz);
            for i in (1..=ORDER).rev() {
                polynomial[i] += pole.norm_sqr() * if i > 1 { polynomial[i - 2] } else { 0.0 };
                polynomial[i] -= 2.0 * pole.re * polynomial[i - 1];
            }
        }
        let poles = Predictor { polynomial, rate_hz }.poles_near([540.0, 1_420.0, 2_600.0, 3_400.0]);
        for (pole, hz) in poles.map(Option::unwrap).iter().zip([500.0, 1_500.0, 2_500.0, 3_500.0]) {
            assert!((pole.hz - hz).abs() < 1.0 && (pole.bandwidth_hz - 100.0).abs() < 1.0, "{pole:?}");
        }
    }
}
