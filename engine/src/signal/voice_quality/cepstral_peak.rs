//! Smoothed cepstral peak prominence (Hillenbrand and Houde 1996): how far the cepstrum's peak at the pitch period
//! stands above its trend line.
//!
//! Praat also averages each cepstrum over 10 ms. Under a 100 ms window that changes little, so it is left out.

use std::f32::consts::TAU;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use super::parabolic_peak;
use crate::simd::{decibels, position_of_maximum, vectorized, weighted_sum};
use crate::statistics::{mean, upper_median};

/// 100 ms, so that the spectrum's bins are 10 Hz apart.
const WINDOW_SAMPLES: usize = 1600;
/// The spectrum is cut off at 5 kHz, which makes this the rate of the quefrency axis.
const CEPSTRUM_RATE_HZ: f32 = 10_000.0;
const CEPSTRUM_BINS: usize = 1000;
/// The cepstrum is symmetric about this bin.
const LAST_BIN: usize = CEPSTRUM_BINS / 2;
const PRE_EMPHASIS_HZ: f32 = 50.0;
/// A mean over 1 ms, centred on a bin.
const SMOOTHING: [f32; 11] = [0.05, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.05];
/// 1 ms. Below it lies the vocal tract.
const FIRST_BIN: usize = 10;
/// After smoothing, neighbouring bins say the same about the trend.
const TREND_STEP: usize = 4;
const LOWEST_F0_HZ: f32 = 60.0;
const HIGHEST_F0_HZ: f32 = 330.0;
/// A child's F0 can be above the usual range, which then reaches this far above the median.
const HIGH_VOICE_MARGIN: f32 = 1.25;
/// 100 dB under the utterance's peak: digital silence, which has no cepstrum.
const SILENCE: f32 = 1e-5;

pub(super) struct CepstralPeak {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    window: Vec<f32>,
    /// The power gain of the pre-emphasis in each bin.
    emphasis: Vec<f32>,
    frame: Vec<f32>,
    spectrum: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Default for CepstralPeak {
    fn default() -> Self {
        let mut planner = RealFftPlanner::new();
        let (forward, inverse) = (planner.plan_fft_forward(WINDOW_SAMPLES), planner.plan_fft_inverse(CEPSTRUM_BINS));
        let gaussian = |index: usize| (-48.0 * ((index as f32 + 0.5) / WINDOW_SAMPLES as f32 - 0.5).powi(2)).exp();
        let pole = (-TAU * PRE_EMPHASIS_HZ / CEPSTRUM_RATE_HZ).exp();
        let emphasis = |bin: usize| 1.0 + pole * pole - 2.0 * pole * (TAU * bin as f32 / CEPSTRUM_BINS as f32).cos();
        Self {
            window: (0..WINDOW_SAMPLES).map(|index| gaussian(index) - gaussian(0)).collect(),
            emphasis: (0..=LAST_BIN).map(emphasis).collect(),
            frame: forward.make_input_vec(),
            spectrum: forward.make_output_vec(),
            scratch: vec![Complex32::ZERO; forward.get_scratch_len().max(inverse.get_scratch_len())],
            forward,
            inverse,
        }
    }
}

impl CepstralPeak {
    /// The mean over all frames, voiced or not: a voice with no period to find is just what a low value shows.
    pub fn mean_prominence_db(&mut self, samples: &[f32], hop_samples: usize, f0_hz: Option<f32>) -> Option<f32> {
        let highest_f0_hz = f0_hz.map_or(HIGHEST_F0_HZ, |f0_hz| HIGHEST_F0_HZ.max(HIGH_VOICE_MARGIN * f0_hz));
        let frames = samples.windows(WINDOW_SAMPLES).step_by(hop_samples);
        let sounding = frames.filter(|frame| frame.iter().any(|sample| (sample - frame[0]).abs() > SILENCE));
        mean(sounding.filter_map(|frame| prominence_db(&self.cepstrum_db(frame), highest_f0_hz)))
    }

    /// The smoothed power cepstrum from `FIRST_BIN` on.
    fn cepstrum_db(&mut self, samples: &[f32]) -> [f32; LAST_BIN - FIRST_BIN] {
        for ((windowed, sample), weight) in self.frame.iter_mut().zip(samples).zip(&self.window) {
            *windowed = sample * weight;
        }
        self.forward
            .process_with_scratch(&mut self.frame, &mut self.spectrum, &mut self.scratch)
            .expect("the transform made these buffers");
        let (spectrum, cepstrum) = (&mut self.spectrum[..=LAST_BIN], &mut self.frame[..CEPSTRUM_BINS]);
        vectorized(
            #[inline(always)]
            || {
                for (bin, emphasis) in spectrum.iter_mut().zip(&self.emphasis) {
                    *bin = decibels(bin.norm_sqr() * emphasis).into();
                }
            },
        );
        self.inverse.process_with_scratch(spectrum, cepstrum, &mut self.scratch).expect("the log spectrum is real");
        cepstrum.iter_mut().for_each(|value| *value *= *value);
        let mut smoothed = [0.0; _];
        weighted_sum(&SMOOTHING, &cepstrum[FIRST_BIN - SMOOTHING.len() / 2..], 1, &mut smoothed);
        vectorized(
            #[inline(always)]
            || smoothed.iter_mut().for_each(|value| *value = decibels(*value)),
        );
        smoothed
    }
}

fn prominence_db(cepstrum_db: &[f32], highest_f0_hz: f32) -> Option<f32> {
    let [first, last] = [highest_f0_hz, LOWEST_F0_HZ]
        .map(|f0_hz| ((CEPSTRUM_RATE_HZ / f0_hz).round() as usize).saturating_sub(FIRST_BIN).max(1));
    let top = first + position_of_maximum(&cepstrum_db[first..=last]);
    let (offset, peak_db) = parabolic_peak([top - 1, top, top + 1].map(|bin| cepstrum_db[bin]));
    Some(peak_db - trend_db(cepstrum_db, top as f32 + offset)?)
}

/// The height at `bin` of Theil's robust line, whose slope is the median over pairs of points half the length apart.
fn trend_db(cepstrum_db: &[f32], bin: f32) -> Option<f32> {
    let half = cepstrum_db.len() / 2;
    let bins = |end| (0..end).step_by(TREND_STEP);
    let mut values: Vec<f32> = bins(half).map(|low| cepstrum_db[low + half] - cepstrum_db[low]).collect();
    let slope = upper_median(&mut values)? / half as f32;
    values.clear();
    values.extend(bins(cepstrum_db.len()).map(|other| cepstrum_db[other] + slope * (bin - other as f32)));
    upper_median(&mut values)
}
