//! F1 to F4 of voiced frames, by Burg's method under the guidance of a small recurrent network.
//!
//! Linear prediction is exact on low voices, but must be told the speaker's ceiling, mistakes one formant for
//! another, and is drawn to the harmonics of high voices. The network, trained on synthesized voices whose formants
//! are known, has none of these faults and is less exact. So the network gives the ceiling and says which pole is
//! which formant, and the poles count for less as the voice gets higher.

mod burg;
mod evidence;

use std::sync::LazyLock;

use burg::Burg;
pub use evidence::{Voicing, formant_evidence};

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
/// Five formants fit under this in a vocal tract of scale 1.
const CEILING_HZ: f32 = 5_000.0;

static NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::embedded(include_bytes!("../../../assets/networks/formants.safetensors")));

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Formants {
    pub hz: [Option<f32>; 4],
    /// As against a nasal, a voiced consonant or a tone.
    pub vowel_probability: f32,
    /// How much higher than an average man's this speaker's formants are.
    pub tract_scale: Option<f32>,
    pub debug: [f32; 16],
}

pub struct FormantTracker {
    memory: Memory,
    burg: Burg,
    told_scale: Option<f32>,
    top_hz: f32,
    frames_since_voiced: u32,
}

impl FormantTracker {
    /// `rate_hz` is the rate that the sound came at, which bounds what it can hold.
    pub fn new(told_scale: Option<f32>, rate_hz: u32) -> Self {
        let top_hz = 0.47 * rate_hz as f32;
        Self { memory: Memory::default(), burg: Burg::default(), told_scale, top_hz, frames_since_voiced: u32::MAX }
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
        let poles = self.burg.fit(spectrum, CEILING_HZ * tract_scale).poles_near(read.map(|(hz, _)| hz));
        let mut debug = [f32::NAN; 16];
        for n in 0..4 {
            (debug[n], debug[4 + n]) = read[n];
            if let Some(pole) = poles[n] {
                (debug[8 + n], debug[12 + n]) = (pole.hz, pole.bandwidth_hz);
            }
        }
        let hz = std::array::from_fn(|n| {
            let (hz, confidence) = read[n];
            (confidence > 0.3 && hz < self.top_hz).then_some(hz)
        });
        Formants { hz, vowel_probability: sigmoid(outputs[VOWEL_OUTPUT]), tract_scale: Some(tract_scale), debug }
    }
}
