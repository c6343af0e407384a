//! F1 to F4 of voiced frames, by Burg's method under the guidance of a small recurrent network.
//!
//! Linear prediction is exact on low voices, but must be told the speaker's ceiling, mistakes one formant for
//! another, and is drawn to the harmonics of high voices. The network, trained on synthesized voices whose formants
//! are known, has none of these faults and is less exact. So the network gives the ceiling and says which pole is
//! which formant. On a high voice, weighted linear prediction takes over from Burg's where it fits much better.

mod band;
mod burg;
mod closed_phase;
mod evidence;
mod predictor;
mod refinement;

use std::sync::LazyLock;

pub use evidence::{Voicing, formant_evidence};
use refinement::Refinement;

use super::{
    network::{FrequencyBins, Memory, Network},
    pitch::Pitch,
    spectrum::ShortSpectrum,
};
use crate::simd::sigmoid;

const fn bins(lowest_hz: f32, highest_hz: f32) -> FrequencyBins {
    FrequencyBins { lowest_hz, highest_hz, count: 30 }
}
const BINS: [FrequencyBins; 4] =
    [bins(180.0, 1_500.0), bins(500.0, 4_000.0), bins(1_300.0, 5_200.0), bins(2_400.0, 6_600.0)];
/// Each formant's bins are followed by one for "not there".
const OUTPUTS_PER_FORMANT: usize = 31;
const VOWEL_OUTPUT: usize = 124;
const SCALE_OUTPUT: usize = 125;
/// Any voice has an F1 and an F2, so only a plain tone goes without. F3 and F4 are often lost to noise or a telephone.
const LEAST_CONFIDENCES: [f32; 4] = [1e-5, 1e-5, 0.3, 0.4];
/// Above a half, since a dot on a consonant misleads more than a dot that comes a frame late.
const SURELY_VOWEL: f32 = 0.75;

static NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::embedded(include_bytes!("../../../../assets/networks/formants.safetensors")));

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Formants {
    pub hz: [Option<f32>; 4],
    /// The network's own F1 to F3. They are less exact than `hz`, and steadier.
    pub rough_hz: [Option<f32>; 3],
    /// As against a nasal, a voiced consonant or a tone.
    pub vowel_probability: f32,
    /// How much higher than an average man's this speaker's formants are.
    pub tract_scale: Option<f32>,
}

impl Formants {
    pub fn is_vowel(&self) -> bool {
        self.may_be_vowel() && self.vowel_probability > SURELY_VOWEL
    }

    pub fn may_be_vowel(&self) -> bool {
        self.vowel_probability > 0.5 && self.hz[..2].iter().all(Option::is_some)
    }
}

pub struct FormantTracker {
    memory: Memory,
    refinement: Refinement,
    told_scale: Option<f32>,
    top_hz: f32,
    frames_since_voiced: u32,
}

impl FormantTracker {
    /// `rate_hz` is the rate that the sound came at, which bounds what it can hold.
    pub fn new(told_scale: Option<f32>, rate_hz: u32) -> Self {
        let top_hz = 0.47 * rate_hz as f32;
        Self {
            memory: Memory::default(),
            refinement: Refinement::default(),
            told_scale,
            top_hz,
            frames_since_voiced: u32::MAX,
        }
    }

    /// Takes every frame of a stream, in order.
    pub fn step(&mut self, spectrum: &ShortSpectrum, pitch: Pitch) -> Formants {
        self.frames_since_voiced = self.frames_since_voiced.saturating_add(1);
        let Some(f0_hz) = pitch.f0_hz else { return Formants::default() };
        let voicing = Voicing {
            f0_hz,
            under_peak_db: pitch.under_peak_db,
            frames_since_voiced: std::mem::take(&mut self.frames_since_voiced),
            told_scale: self.told_scale,
        };
        let outputs = NETWORK.step(&formant_evidence(spectrum, voicing), &mut self.memory);
        let tract_scale = self.told_scale.unwrap_or(1.2 * (outputs[SCALE_OUTPUT] / 10.0).exp());
        let read: [_; 4] = std::array::from_fn(|n| {
            BINS[n].read(&outputs[n * OUTPUTS_PER_FORMANT..][..OUTPUTS_PER_FORMANT], 0..BINS[n].count, 2)
        });
        let (rough_hz, continues) = (read.map(|(hz, _)| hz), voicing.frames_since_voiced == 1);
        let refined_hz = self.refinement.refine(spectrum, rough_hz, f0_hz, tract_scale, continues);
        let mut below_hz = 0.0;
        let hz = std::array::from_fn(|n| {
            let hz = refined_hz[n];
            // Two formants that have found the same pole are one.
            let is_measured = read[n].1 > LEAST_CONFIDENCES[n] && hz < self.top_hz && hz > 1.02 * below_hz;
            is_measured.then(|| {
                below_hz = hz;
                hz
            })
        });
        let rough_hz = std::array::from_fn(|n| hz[n].map(|_| rough_hz[n]));
        Formants { hz, rough_hz, vowel_probability: sigmoid(outputs[VOWEL_OUTPUT]), tract_scale: Some(tract_scale) }
    }
}
