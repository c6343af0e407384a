//! GELU, softmax and layer normalisation. The loops have no branches or library calls, so that they vectorise.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::simd::{exp, maximum, vectorized};

const LANES: usize = 16;

/// The exact GELU, `x Φ(x)`, through Abramowitz and Stegun's formula 7.1.26 for the error function.
pub(super) fn gelu(values: &mut [f32]) {
    vectorized(
        #[inline(always)]
        || {
            for value in values {
                let z = value.abs() * FRAC_1_SQRT_2;
                let t = 1.0 / (1.0 + 0.327_591_1 * z);
                let series =
                    t * (0.254_829_6 + t * (-0.284_496_72 + t * (1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4))));
                let tail = 0.5 * series * decay(-z * z);
                *value *= if *value < 0.0 { tail } else { 1.0 - tail };
            }
        },
    );
}

/// Replaces each row by the softmax of `scale` times the row.
pub(super) fn softmax(rows: &mut [f32], width: usize, scale: f32) {
    vectorized(
        #[inline(always)]
        || {
            for row in rows.chunks_exact_mut(width) {
                let peak = maximum(row);
                for value in row.iter_mut() {
                    *value = decay((*value - peak) * scale);
                }
                let share = 1.0 / sum(row, |value| value);
                for value in row {
                    *value *= share;
                }
            }
        },
    );
}

pub(super) struct LayerNorm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
}

impl LayerNorm {
    pub fn apply(&self, input: &[f32], output: &mut Vec<f32>) {
        const EPSILON: f32 = 1e-5;
        let width = self.gain.len();
        output.resize(input.len(), 0.0);
        vectorized(
            #[inline(always)]
            || {
                for (row, normalised) in input.chunks_exact(width).zip(output.chunks_exact_mut(width)) {
                    let mean = sum(row, |value| value) / width as f32;
                    let variance = sum(row, |value| (value - mean) * (value - mean)) / width as f32;
                    let scale = 1.0 / (variance + EPSILON).sqrt();
                    for (((out, value), gain), bias) in normalised.iter_mut().zip(row).zip(&self.gain).zip(&self.bias) {
                        *out = (value - mean) * scale * gain + bias;
                    }
                }
            },
        );
    }
}

/// `exp(x)` for `x` up to 0. It stops falling at `exp(-40)`, so that products with it are never denormal.
#[inline(always)]
fn decay(x: f32) -> f32 {
    exp(x.max(-40.0))
}

/// Sums in lanes, since the compiler may not reorder a plain sum.
#[inline(always)]
fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let (groups, rest) = values.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for group in groups {
        for (lane, &value) in lanes.iter_mut().zip(group) {
            *lane += term(value);
        }
    }
    lanes.into_iter().chain(rest.iter().map(|&value| term(value))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gelu_follows_the_table_of_the_normal_distribution() {
        let table = [(-100.0, 0.0), (-3.0, 0.001_349_9), (-1.0, 0.158_655_3), (0.5, 0.691_462_5), (2.0, 0.977_249_9)];
        let mut values = table.map(|(x, _)| x).repeat(7);
        gelu(&mut values);
        for (value, (x, probability)) in values.iter().zip(table.iter().cycle()) {
            assert!((value - x * probability).abs() < 1e-6, "GELU({x}) = {value}");
        }
    }

    #[test]
    fn softmax_matches_the_plain_formula_at_every_width() {
        let mut random = fastrand::Rng::with_seed(1);
        for width in 1..=110 {
            let scores: Vec<f32> = (0..width).map(|_| 400.0 * random.f32()).collect();
            let mut fast = scores.clone();
            softmax(&mut fast, width, 0.125);
            let plain: Vec<f64> = scores.iter().map(|&score| (f64::from(score) / 8.0).exp()).collect();
            let total: f64 = plain.iter().sum();
            assert!(fast.iter().zip(plain).all(|(&fast, plain)| (f64::from(fast) - plain / total).abs() < 1e-6));
        }
    }

    #[test]
    fn layer_norm_standardises_each_row_and_then_scales_it() {
        let mut output = Vec::new();
        let rows = [[1.0, 5.0].repeat(20), [30.0, 10.0].repeat(20)].concat();
        LayerNorm { gain: vec![2.0; 40], bias: vec![1.0; 40] }.apply(&rows, &mut output);
        let expected = [[-1.0, 3.0].repeat(20), [3.0, -1.0].repeat(20)].concat();
        assert!(output.iter().zip(expected).all(|(value, expected)| (value - expected).abs() < 1e-5));
    }
}
