//! Weighted linear prediction, which listens to the part of each period when the glottis is shut.
//!
//! Then the vocal tract rings freely, and its poles are not drawn to the harmonics. No closures are searched for:
//! a sample counts for little when the prediction error is large in the half period after it, which is so while the
//! glottis is open and closing. A better fit gives better weights, so it is done twice.

use pulp::{Arch, Simd, WithSimd};

use super::{
    band::{Band, PADDED},
    predictor::{ORDER, Predictor},
};
use crate::signal::spectrum::{WINDOW_SAMPLES, hann};
use crate::simd::{dot_with, weighted_sum};

const ROUNDS: usize = 2;
/// How far ahead the error is looked at, in periods.
const REACH_PERIODS: f32 = 0.5;
const LONGEST_REACH: usize = 64;
/// Of the mean error. It keeps a few samples from taking all the weight.
const ERROR_FLOOR: f32 = 0.02;
/// Errors are read as if there were no window, except near its ends.
const WINDOW_FLOOR: f32 = 0.05;
const TAPS: usize = ORDER + 1;

type Covariance = [[f32; TAPS]; TAPS];

/// Refines `plain`. Also gives the weighted error that is left, as a share of `plain`'s: little is left when the
/// voice has a closed phase that the room and the microphone have kept. Gives up if more is left than `most_left`.
pub fn fit(band: &Band, plain: &Predictor, f0_hz: f32, most_left: f32) -> Option<(Predictor, f32)> {
    // Sample n is at ORDER + n, so that every sample has a full past.
    let mut samples = [0.0; ORDER + PADDED];
    samples[ORDER..].copy_from_slice(&band.samples);
    let reach = ((REACH_PERIODS * band.rate_hz() / f0_hz).round() as usize).clamp(1, LONGEST_REACH);
    let (window, stride) = (hann(), WINDOW_SAMPLES as f32 / band.len as f32);
    let mut unwindow = [0.0; WINDOW_SAMPLES];
    for (n, gain) in unwindow[..band.len].iter_mut().enumerate() {
        *gain = window[(n as f32 * stride) as usize % WINDOW_SAMPLES] + WINDOW_FLOOR;
    }
    let (mut polynomial, mut left) = (plain.polynomial, 1.0);
    for _ in 0..ROUNDS {
        let round = Round { samples: &samples, window: &unwindow[..band.len], polynomial, reach };
        let covariance = Arch::new().dispatch(round);
        polynomial = least_squares(&covariance)?;
        left = error_of(&polynomial, &covariance) / error_of(&plain.polynomial, &covariance);
        if left.is_nan() || left > most_left.into() {
            return None;
        }
    }
    Some((Predictor { polynomial, rate_hz: plain.rate_hz }, left as f32))
}

/// Weighs the samples by a predictor's errors, and gives their covariance.
struct Round<'a> {
    samples: &'a [f32; ORDER + PADDED],
    window: &'a [f32],
    polynomial: [f32; TAPS],
    reach: usize,
}

impl WithSimd for Round<'_> {
    type Output = Covariance;

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) -> Covariance {
        let (len, whole) = (self.window.len(), self.window.len().next_multiple_of(16));
        // The errors start one place in: the sample just after a closure is not yet free of it.
        let mut errors = [0.0; 2 + WINDOW_SAMPLES + LONGEST_REACH];
        self.polynomial.reverse();
        weighted_sum(&self.polynomial, self.samples, 1, &mut errors[1..=whole]);
        errors[1..].iter_mut().zip(self.window).for_each(|(error, window)| *error = (*error / window).powi(2));
        let mut weights = [0.0; WINDOW_SAMPLES];
        weighted_sum(&[1.0; LONGEST_REACH + 2][..self.reach + 2], &errors, 1, &mut weights[..whole]);
        let middle = &weights[len / 6..len - len / 6];
        let per_mean = middle.len() as f32 / (dot_with(simd, middle, &[1.0; WINDOW_SAMPLES]) + 1e-20);
        weights[..len].iter_mut().for_each(|weight| *weight = (*weight * per_mean + ERROR_FLOOR).powi(-2));
        weights[len..whole].fill(0.0);
        weighted_covariance(simd, self.samples, &weights[..whole])
    }
}

/// `[i][j] = Σ weights[n] · x[n - i] · x[n - j]`, for `j ≤ i`.
#[inline(always)]
fn weighted_covariance<S: Simd>(simd: S, samples: &[f32], weights: &[f32]) -> Covariance {
    let mut covariance = [[0.0; TAPS]; TAPS];
    let (weights, _) = S::as_simd_f32s(weights);
    let delayed: [&[S::f32s]; TAPS] =
        std::array::from_fn(|lag| &S::as_simd_f32s(&samples[ORDER - lag..]).0[..weights.len()]);
    // One row at a time, whose sums all fit in registers.
    macro_rules! rows {
        ($($row:literal)+) => {$(
            let mut sums = [simd.splat_f32s(0.0); $row + 1];
            for (n, &weight) in weights.iter().enumerate() {
                let weighted = simd.mul_f32s(weight, delayed[$row][n]);
                for (sum, other) in sums.iter_mut().zip(delayed) {
                    *sum = simd.mul_add_e_f32s(weighted, other[n], *sum);
                }
            }
            for (total, sum) in covariance[$row].iter_mut().zip(sums) {
                *total = simd.reduce_sum_f32s(sum);
            }
        )+};
    }
    rows!(0 1 2 3 4 5 6 7 8 9 10);
    covariance
}

fn least_squares(covariance: &Covariance) -> Option<[f32; TAPS]> {
    let past = nalgebra::SMatrix::<f64, ORDER, ORDER>::from_fn(|i, j| covariance[i.max(j) + 1][i.min(j) + 1].into());
    let present = nalgebra::SVector::<f64, ORDER>::from_fn(|i, _| covariance[i + 1][0].into());
    let coefficients = past.cholesky()?.solve(&present);
    Some(std::array::from_fn(|tap| if tap == 0 { 1.0 } else { -coefficients[tap - 1] as f32 }))
}

fn error_of(polynomial: &[f32; TAPS], covariance: &Covariance) -> f64 {
    let tap = polynomial.map(f64::from);
    let row = |i: usize| (0..i).map(|j| 2.0 * tap[j] * f64::from(covariance[i][j])).sum::<f64>();
    (0..TAPS).map(|i| tap[i] * (row(i) + tap[i] * f64::from(covariance[i][i]))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vectorised_covariance_matches_plain_sums() {
        struct Fast<'a>(&'a [f32], &'a [f32]);
        impl WithSimd for Fast<'_> {
            type Output = Covariance;
            fn with_simd<S: Simd>(self, simd: S) -> Covariance {
                weighted_covariance(simd, self.0, self.1)
            }
        }
        let mut random = fastrand::Rng::with_seed(1);
        let [samples, weights] = [ORDER + 320, 320].map(|len| (0..len).map(|_| random.f32()).collect::<Vec<_>>());
        let fast = Arch::new().dispatch(Fast(&samples, &weights));
        for (i, j) in (0..TAPS).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let plain: f32 = (0..320).map(|n| weights[n] * samples[ORDER + n - i] * samples[ORDER + n - j]).sum();
            assert!((fast[i][j] / plain - 1.0).abs() < 1e-5, "row {i}, column {j}");
        }
    }
}
