//! The measures of voice quality that therapists know from Praat, by its published definitions and usual settings.
//!
//! | Measure | Praat's counterpart |
//! |---|---|
//! | CPPS | `To PowerCepstrogram: 60, 0.002, 5000, 50`, then `Get CPPS: "no", 0.01, 0.001, 60, 330, 0.05, "parabolic", 0.001, 0, "Straight", "Robust"` |
//! | HNR | `To Harmonicity (cc): 0.01, 75, 0.1, 1`, then `Get mean` |
//! | Jitter | `To PointProcess (periodic, cc)`, then `Get jitter (local): 0, 0, 0.0001, 0.02, 1.3` |
//! | Shimmer | The same pulses, then `Get shimmer (local): 0, 0, 0.0001, 0.02, 1.3, 1.6` |
//!
//! They differ from Praat's in that they work at 16 kHz, take fewer frames, follow the analyzer's F0 track, and widen
//! the pitch range for a voice that lies outside it. None depends on gain or DC offset.

mod cepstral_peak;
mod correlation;
mod harmonicity;
mod perturbation;
mod pulses;
mod sustained;
#[cfg(test)]
mod tests;

use serde::Serialize;

use super::{ANALYSIS_RATE_HZ, HOP_SAMPLES, curves::parabola_top};
use crate::statistics::upper_median;
use cepstral_peak::CepstralPeak;
use correlation::Correlator;

const RATE_HZ: f32 = ANALYSIS_RATE_HZ as f32;
/// In running speech the words move both means by more than sparse frames do, so time is saved there.
const SPEECH_CPPS_HOP_SAMPLES: usize = 5 * HOP_SAMPLES;
const SPEECH_HNR_HOP_SAMPLES: usize = 3 * HOP_SAMPLES;

/// An utterance's voice quality. What could not be measured is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct VoiceQuality {
    /// Smoothed cepstral peak prominence: lower for a breathy or rough voice.
    pub cpps_db: Option<f32>,
    /// Harmonics-to-noise ratio.
    pub hnr_db: Option<f32>,
    /// The mean change of length from one period to the next. Sustained vowels only.
    pub jitter_percent: Option<f32>,
    /// The mean change of amplitude from one period to the next. Sustained vowels only.
    pub shimmer_percent: Option<f32>,
}

/// Measures utterances one after another, keeping its tables and buffers.
#[derive(Default)]
pub struct VoiceQualityMeter {
    samples: Vec<f32>,
    cepstral_peak: CepstralPeak,
    correlator: Correlator,
}

impl VoiceQualityMeter {
    pub fn new() -> Self {
        Self::default()
    }

    /// Measures one utterance. `f0_hz[i]` is the F0 of the frame centred on sample `160 i`.
    pub fn measure(&mut self, samples_16k: &[f32], f0_hz: &[Option<f32>]) -> VoiceQuality {
        if !self.normalise(samples_16k) {
            return VoiceQuality::default();
        }
        let samples = &self.samples;
        let f0_hz = &f0_hz[..f0_hz.len().min(samples.len().div_ceil(HOP_SAMPLES))];
        let median_f0_hz = upper_median(&mut f0_hz.iter().flatten().copied().collect::<Vec<_>>());
        let sustained = median_f0_hz.is_some_and(|median_hz| sustained::is_sustained(samples, f0_hz, median_hz));
        let [cpps_hop, hnr_hop] =
            if sustained { [HOP_SAMPLES; 2] } else { [SPEECH_CPPS_HOP_SAMPLES, SPEECH_HNR_HOP_SAMPLES] };
        let pulses = if sustained { pulses::find(samples, f0_hz, &mut self.correlator) } else { Vec::new() };
        VoiceQuality {
            cpps_db: self.cepstral_peak.mean_prominence_db(samples, cpps_hop, median_f0_hz),
            hnr_db: harmonicity::mean_db(samples, hnr_hop, median_f0_hz, &mut self.correlator),
            jitter_percent: perturbation::jitter_percent(&pulses),
            shimmer_percent: perturbation::shimmer_percent(samples, &pulses),
        }
    }

    /// Keeps the samples with a mean of 0 and a peak of 1. Returns `false` if they are constant or not finite.
    fn normalise(&mut self, samples: &[f32]) -> bool {
        let offset = (samples.iter().map(|&sample| f64::from(sample)).sum::<f64>() / samples.len() as f64) as f32;
        self.samples.clear();
        self.samples.extend(samples.iter().map(|sample| sample - offset));
        let gain = peak(&self.samples).recip();
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
        offset.is_finite() && gain.is_finite()
    }
}

/// The positions of the voice's pulses, in samples and in order. `f0_hz` is as for [`VoiceQualityMeter::measure`].
pub(super) fn pulses(samples_16k: &[f32], f0_hz: &[Option<f32>]) -> Vec<f64> {
    let mut meter = VoiceQualityMeter::new();
    if meter.normalise(samples_16k) { pulses::find(&meter.samples, f0_hz, &mut meter.correlator) } else { Vec::new() }
}

/// The largest magnitude.
fn peak(samples: &[f32]) -> f32 {
    // Magnitudes are in the order of their bits, and a maximum of integers vectorises.
    f32::from_bits(samples.iter().map(|sample| sample.abs().to_bits()).fold(0, u32::max))
}

/// The offset from the middle value and the height of the top of a parabola, if the middle value is a peak.
fn parabolic_peak([before, middle, after]: [f32; 3]) -> (f32, f32) {
    if middle >= before.max(after) { parabola_top(before, middle, after) } else { (0.0, middle) }
}
