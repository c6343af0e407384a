//! A streaming polyphase resampler: a Kaiser-windowed sinc, with output aligned to input in time.
//!
//! Each output sample depends only on its position, so blocks of any size give the same bits. Output lags input by
//! [`HALF_WIDTH`] samples of the lower rate, 1.25 ms at 16 kHz, whatever the ratio.

use std::sync::{Arc, Mutex, PoisonError};

use pulp::{Arch, Simd, WithSimd};

use crate::simd::dot_with;

/// Zero crossings on either side. With the window below, the transition band is a tenth of the lower rate.
const HALF_WIDTH: usize = 20;
/// About 65 dB of stop-band attenuation.
const KAISER_BETA: f64 = 6.2;
/// Of the lower rate. What aliases lands above 7.5 kHz at 16 kHz, where nothing is measured.
const CUTOFF: f64 = 0.48;
/// Ratios that need more phases use the nearest of these, which mistimes a sample by a thousandth at most.
const MOST_PHASES: u64 = 640;
/// Training uses six ratios at once.
const KEPT_RATIOS: usize = 8;

pub struct Resampler {
    from_hz: u64,
    to_hz: u64,
    taps: usize,
    phases: u64,
    kernels: Arc<[f32]>,
    /// Input, from the first tap of the next output on.
    pending: Vec<f32>,
    /// How far the next output lies past an input sample, in steps of `1 / to_hz` of a sample.
    remainder: u64,
    samples_in: u64,
    samples_out: u64,
}

impl Resampler {
    /// # Panics
    /// If either rate is zero.
    pub fn new(from_hz: u32, to_hz: u32) -> Self {
        assert!(from_hz > 0 && to_hz > 0, "sample rates are positive");
        let (from_hz, to_hz) = (u64::from(from_hz), u64::from(to_hz));
        let stretch = (from_hz as f64 / to_hz as f64).max(1.0);
        let taps = ((2.0 * HALF_WIDTH as f64 * stretch) as usize).next_multiple_of(16);
        let phases = (1..MOST_PHASES).find(|n| n * from_hz % to_hz == 0).unwrap_or(MOST_PHASES);
        let kernel = |phase| low_pass(taps, (taps / 2 - 1) as f64 + phase as f64 / phases as f64, CUTOFF / stretch);
        let kernels = remembered([from_hz, to_hz], || (0..phases).flat_map(kernel).collect());
        Self { from_hz, to_hz, taps, phases, kernels, pending: Vec::new(), remainder: 0, samples_in: 0, samples_out: 0 }
    }

    /// Resamples a sound that is all there.
    pub fn whole(samples: &[f32], from_hz: u32, to_hz: u32) -> Vec<f32> {
        let (mut resampler, mut out) = (Self::new(from_hz, to_hz), Vec::new());
        resampler.push(samples, &mut out);
        resampler.finish(&mut out);
        out
    }

    /// Appends to `out` every output sample that `samples` completes.
    pub fn push(&mut self, samples: &[f32], out: &mut Vec<f32>) {
        if self.from_hz == self.to_hz {
            return out.extend_from_slice(samples);
        }
        // Holding the first and last samples, where zeros are usual, keeps a DC offset from ringing.
        if let (0, Some(&first)) = (self.samples_in, samples.first()) {
            self.pending.resize(self.taps / 2 - 1, first);
        }
        self.samples_in += samples.len() as u64;
        self.pending.extend_from_slice(samples);
        Arch::new().dispatch(Convolve(self, out));
    }

    /// Appends the output that is still owed at the end of the stream.
    pub fn finish(&mut self, out: &mut Vec<f32>) {
        if let Some(&last) = self.pending.last() {
            self.pending.resize(self.pending.len() + self.taps, last);
            Arch::new().dispatch(Convolve(self, out));
        }
    }
}

/// Making the kernels for 44.1 kHz takes as long as analysing a word, so the latest are kept for the next file.
fn remembered(rates_hz: [u64; 2], make: impl FnOnce() -> Arc<[f32]>) -> Arc<[f32]> {
    type Kept = Vec<([u64; 2], Arc<[f32]>)>;
    static KEPT: Mutex<Kept> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let place = kept.iter().position(|(own, _)| *own == rates_hz);
    let kernels = place.map_or_else(make, |place| kept.remove(place).1);
    kept.insert(0, (rates_hz, kernels.clone()));
    kept.truncate(KEPT_RATIOS);
    kernels
}

struct Convolve<'a>(&'a mut Resampler, &'a mut Vec<f32>);

impl WithSimd for Convolve<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(resampler, out) = self;
        let Resampler { from_hz, to_hz, taps, phases, mut remainder, .. } = *resampler;
        let (whole_step, part_step) = ((from_hz / to_hz) as usize, from_hz % to_hz);
        let phase_per_remainder = ((phases << 32) / to_hz) + 1;
        let owed = (resampler.samples_in * to_hz).div_ceil(from_hz) - resampler.samples_out;
        let (mut start, written) = (0, out.len());
        for _ in 0..owed {
            let Some(input) = resampler.pending.get(start..start + taps) else { break };
            let phase = ((remainder * phase_per_remainder) >> 32).min(phases - 1) as usize;
            out.push(dot_with(simd, &resampler.kernels[phase * taps..][..taps], input));
            (start, remainder) = (start + whole_step, remainder + part_step);
            if remainder >= to_hz {
                (start, remainder) = (start + 1, remainder - to_hz);
            }
        }
        resampler.remainder = remainder;
        resampler.samples_out += (out.len() - written) as u64;
        resampler.pending.drain(..start);
    }
}

/// A low-pass filter of unit gain around tap `centre`, with its `cutoff` as a share of the sample rate.
pub(crate) fn low_pass(taps: usize, centre: f64, cutoff: f64) -> Vec<f32> {
    let kernel: Vec<f64> = (0..taps)
        .map(|tap| {
            let offset = tap as f64 - centre;
            let angle = std::f64::consts::TAU * cutoff * offset;
            let sinc = if offset == 0.0 { 1.0 } else { angle.sin() / angle };
            sinc * bessel_i0(KAISER_BETA * (1.0 - (2.0 * offset / taps as f64).powi(2)).max(0.0).sqrt())
        })
        .collect();
    let gain: f64 = kernel.iter().sum();
    kernel.iter().map(|tap| (tap / gain) as f32).collect()
}

fn bessel_i0(x: f64) -> f64 {
    (1..14).rev().fold(1.0, |rest, k| 1.0 + rest * (x * x * (0.25 / f64::from(k * k))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(hz: f64, rate_hz: u32) -> Vec<f32> {
        (0..rate_hz / 4)
            .map(|n| (std::f64::consts::TAU * hz * f64::from(n) / f64::from(rate_hz)).sin() as f32)
            .collect()
    }

    fn resampled(samples: &[f32], from_hz: u32, block: usize) -> Vec<f32> {
        let (mut resampler, mut out) = (Resampler::new(from_hz, 16_000), Vec::new());
        samples.chunks(block).for_each(|block| resampler.push(block, &mut out));
        resampler.finish(&mut out);
        out
    }

    #[test]
    fn a_tone_keeps_its_phase_and_length_at_any_rate_and_block_size() {
        for rate_hz in [8_000, 11_025, 16_000, 22_051, 44_100, 48_000, 96_000, 384_000] {
            let input = tone(1_000.0, rate_hz);
            let (output, expected) = (resampled(&input, rate_hz, 4096), tone(1_000.0, 16_000));
            assert!(output.len().abs_diff(expected.len()) <= 1, "{rate_hz} Hz gave {}", output.len());
            assert!((100..3_900).all(|n| (output[n] - expected[n]).abs() < 2e-3), "{rate_hz} Hz");
            assert_eq!(output, resampled(&input, rate_hz, 1), "{rate_hz} Hz");
        }
    }

    #[test]
    fn what_lies_above_the_new_band_is_removed() {
        let output = resampled(&tone(9_000.0, 48_000), 48_000, 512);
        assert!(output[100..3_900].iter().all(|sample| sample.abs() < 1e-3));
    }
}
