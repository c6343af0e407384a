//! The therapy paper's three codings of a frame's spectrum: MFCC, PLP and LPC. Each comes out as cepstra, in which
//! distances mean more than they do between a predictor's own coefficients.

use std::f32::consts::PI;
use std::sync::LazyLock;

use super::{Observation, cepstra::Cepstra};
use crate::signal::spectrum::{BIN_HZ, BINS, mel_centre_hz};
use crate::simd::{dot, weighted_sum};

pub const COEFFICIENTS: usize = 10;
/// The paper's. They make four resonances.
const LPC_ORDER: usize = 8;
const PLP_ORDER: usize = 10;
/// Up to 4 kHz. Higher bands tell of the microphone.
const BANDS: usize = 24;
/// Up to 4.5 kHz, which holds three formants of a small child and four of a man.
const LPC_BINS: usize = 144;
const SPECTRUM_FLOOR_DB: f32 = -50.0;

pub type Autocorrelation = [f32; LPC_ORDER + 1];

/// The broad shape of a frame's spectrum.
pub fn mfcc(frame: &Observation) -> [f32; super::cepstra::CEPSTRA] {
    static CEPSTRA: LazyLock<Cepstra> = LazyLock::new(|| Cepstra::new(BANDS));
    CEPSTRA.of(&frame.mel_db.map(|band_db| (band_db - frame.level_db).max(SPECTRUM_FLOOR_DB)))
}

/// Hermansky's (1990) perceptual linear prediction, on mel bands: weighted for equal loudness, under a cube root.
pub fn plp(frame: &Observation) -> [f32; COEFFICIENTS] {
    static COSINES: LazyLock<Vec<f32>> = LazyLock::new(|| {
        let loudness = |band: usize| {
            let squared = mel_centre_hz(band).powi(2);
            ((squared / (squared + 1.6e5)).powi(2) * (squared + 1.44e6) / (squared + 9.61e6)).cbrt()
        };
        let lags = |band| (0..=PLP_ORDER).map(move |lag| loudness(band) * cosine(lag, band, BANDS));
        (0..BANDS).flat_map(lags).collect()
    });
    let roots: [f32; BANDS] =
        std::array::from_fn(|band| 10f32.powf((frame.mel_db[band] - frame.level_db).max(SPECTRUM_FLOOR_DB) / 30.0));
    let mut lags = [0.0; PLP_ORDER + 1];
    weighted_sum(&roots, &COSINES, lags.len(), &mut lags);
    predictor_cepstra(lags)
}

pub fn lpc(frame: &Observation) -> [f32; COEFFICIENTS] {
    predictor_cepstra(frame.autocorrelation)
}

/// Of the lower part of a power spectrum, raised by 6 dB an octave to undo the tilt of the voice.
pub fn autocorrelation(power: &[f32; BINS]) -> Autocorrelation {
    static COSINES: LazyLock<[[f32; LPC_BINS]; LPC_ORDER + 1]> = LazyLock::new(|| {
        let emphasis = |bin: usize| 1.0 + (bin as f32 * BIN_HZ / 300.0).powi(2);
        std::array::from_fn(|lag| std::array::from_fn(|bin| emphasis(bin) * cosine(lag, bin, LPC_BINS)))
    });
    COSINES.each_ref().map(|cosines| dot(cosines, power))
}

fn cosine(lag: usize, place: usize, places: usize) -> f32 {
    (PI * lag as f32 * (place as f32 + 0.5) / places as f32).cos()
}

/// The cepstra of the all-pole model with these autocorrelations, by Levinson's recursion.
fn predictor_cepstra<const LAGS: usize>(lags: [f32; LAGS]) -> [f32; COEFFICIENTS] {
    // A trace of white noise keeps the model stable.
    let (mut predictor, mut error) = ([0.0; COEFFICIENTS + 1], lags[0] * 1.0001 + 1e-30);
    for order in 1..LAGS {
        let reflection = (lags[order] - (1..order).map(|n| predictor[n] * lags[order - n]).sum::<f32>()) / error;
        let before = predictor;
        (1..order).for_each(|n| predictor[n] -= reflection * before[order - n]);
        predictor[order] = reflection;
        error *= 1.0 - reflection * reflection;
    }
    let mut cepstra = [0.0; COEFFICIENTS];
    for n in 1..=COEFFICIENTS {
        let earlier: f32 = (1..n).map(|k| k as f32 * cepstra[k - 1] * predictor[n - k]).sum();
        cepstra[n - 1] = predictor[n] + earlier / n as f32;
    }
    cepstra
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_pole_gives_the_series_of_the_logarithm() {
        // A pole at p has the autocorrelation p^k, and the cepstra p^n / n.
        let cepstra = predictor_cepstra::<9>(std::array::from_fn(|lag| 0.6f32.powi(lag as i32)));
        for (n, found) in (1..).zip(cepstra) {
            assert!((found - 0.6f32.powi(n) / n as f32).abs() < 1e-3, "{n}: {found}");
        }
    }
}
