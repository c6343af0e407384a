//! Whisper's input: every 10 ms, the log power of a 25 ms Hann window in 80 bands on Slaney's mel scale.

use std::f32::consts::PI;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

pub(super) const BANDS: usize = 80;
const WINDOW_SAMPLES: usize = 400;
const HOP_SAMPLES: usize = 160;
const BIN_HZ: f64 = 40.0;
const TOP_HZ: f64 = 8000.0;
/// Whisper cuts off 80 dB under a recording's peak, which is about here for speech at a usual level.
const FLOOR_POWER: f32 = 1e-7;

pub(super) struct MelStream {
    fft: Arc<dyn RealToComplex<f32>>,
    window: Vec<f32>,
    filters: Vec<Filter>,
    /// From the start of the next window on.
    pending: Vec<f32>,
    windowed: Vec<f32>,
    spectrum: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

struct Filter {
    first_bin: usize,
    weights: Vec<f32>,
}

impl MelStream {
    pub fn new() -> Self {
        let fft = RealFftPlanner::new().plan_fft_forward(WINDOW_SAMPLES);
        Self {
            window: (0..WINDOW_SAMPLES).map(|n| (PI * n as f32 / WINDOW_SAMPLES as f32).sin().powi(2)).collect(),
            filters: (0..BANDS).map(Filter::new).collect(),
            pending: vec![0.0; WINDOW_SAMPLES / 2],
            windowed: fft.make_input_vec(),
            spectrum: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
            fft,
        }
    }

    /// Appends the frames that `samples` complete. Frame `t` is centred on sample `160 t`.
    pub fn push(&mut self, samples: &[f32], frames: &mut Vec<[f32; BANDS]>) {
        self.pending.extend_from_slice(samples);
        let mut used = 0;
        for samples in self.pending.windows(WINDOW_SAMPLES).step_by(HOP_SAMPLES) {
            for ((windowed, sample), weight) in self.windowed.iter_mut().zip(samples).zip(&self.window) {
                *windowed = sample * weight;
            }
            self.fft
                .process_with_scratch(&mut self.windowed, &mut self.spectrum, &mut self.scratch)
                .expect("the transform made these buffers");
            frames.push(std::array::from_fn(|band| self.filters[band].level(&self.spectrum)));
            used += HOP_SAMPLES;
        }
        self.pending.drain(..used);
    }

    /// Appends what is left, so that there has been a frame for each whole 10 ms, and starts afresh.
    pub fn finish(&mut self, frames: &mut Vec<[f32; BANDS]>) {
        self.push(&[0.0; WINDOW_SAMPLES / 2 - HOP_SAMPLES], frames);
        self.pending.clear();
        self.pending.resize(WINDOW_SAMPLES / 2, 0.0);
    }
}

impl Filter {
    /// A triangle of unit area.
    fn new(band: usize) -> Self {
        let [low_hz, centre_hz, high_hz] = [band, band + 1, band + 2].map(edge_hz);
        let first_bin = (low_hz / BIN_HZ).ceil() as usize;
        let weights = (first_bin..=(high_hz / BIN_HZ) as usize).map(|bin| {
            let hz = bin as f64 * BIN_HZ;
            let height = f64::min((hz - low_hz) / (centre_hz - low_hz), (high_hz - hz) / (high_hz - centre_hz));
            (height * 2.0 / (high_hz - low_hz)) as f32
        });
        Self { first_bin, weights: weights.collect() }
    }

    fn level(&self, spectrum: &[Complex32]) -> f32 {
        let bins = spectrum[self.first_bin..].iter().zip(&self.weights);
        let power: f32 = bins.map(|(bin, weight)| bin.norm_sqr() * weight).sum();
        // Samples that are not finite count as silence, so that they cannot spread through the attention.
        let power = if power.is_finite() { power.max(FLOOR_POWER) } else { FLOOR_POWER };
        (power.log10() + 4.0) / 4.0
    }
}

/// Slaney's scale is linear up to 15 mel at 1 kHz, and above that takes 27 mel to each factor of 6.4.
fn edge_hz(edge: usize) -> f64 {
    let top_mel = 15.0 + 27.0 * (TOP_HZ / 1000.0).log(6.4);
    let mel = top_mel * edge as f64 / (BANDS + 1) as f64;
    if mel < 15.0 { 1000.0 * mel / 15.0 } else { 1000.0 * 6.4_f64.powf((mel - 15.0) / 27.0) }
}
