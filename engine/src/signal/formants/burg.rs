//! Linear prediction by Burg's method.

use pulp::{Arch, Simd, WithSimd};

use super::{
    band::{Band, PADDED},
    predictor::{ORDER, Predictor},
};
use crate::simd::dot_with;

pub fn fit(band: &Band) -> Predictor {
    Predictor { polynomial: Arch::new().dispatch(Recursion(band)), rate_hz: band.rate_hz() }
}

/// The window has already taken the frame to zero at both ends, so the zeros beyond it count as samples.
struct Recursion<'a>(&'a Band);

impl WithSimd for Recursion<'_> {
    type Output = [f32; ORDER + 1];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let len = (self.0.len + ORDER).next_multiple_of(16);
        let mut forward = self.0.samples;
        // Each stage delays the backward errors by starting to read them one place earlier.
        let mut backward = [0.0; ORDER + PADDED];
        backward[ORDER..].copy_from_slice(&self.0.samples);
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

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::{super::band::CEILING_BINS, *};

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
            let fast = fit(&Band { samples, len }).polynomial;
            for (fast, plain) in fast.iter().zip(plain_burg(&samples[..len])) {
                assert!((f64::from(*fast) - plain).abs() < 1e-3, "length {len}: {fast} against {plain}");
            }
        }
    }
}
