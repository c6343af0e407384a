//! F0 and voicing, from 50 to 1,200 Hz.
//!
//! A small recurrent network weighs correlations, spectrum and envelope against what it has just heard, and says
//! whether the frame is voiced, whether it is speech, and roughly at what pitch. The correlation peak next to that
//! pitch then gives the exact period.

mod band;
mod evidence;

use std::{ops::Range, sync::LazyLock};

pub use evidence::PitchEvidence;

use super::{
    curves::{parabola_top, ramp},
    framer::Window,
    network::{FrequencyBins, Memory, Network},
    spectrum::ShortSpectrum,
};
use crate::simd::sigmoid;

pub const RANGE_HZ: (f32, f32) = (50.0, 1_200.0);
const BINS: FrequencyBins = FrequencyBins { lowest_hz: RANGE_HZ.0, highest_hz: RANGE_HZ.1, count: 96 };
const VOICED_OUTPUT: usize = 96;
const SPEECH_OUTPUT: usize = 97;
/// Under the last bit of 16-bit audio. The network sees only relative levels, so it cannot know that.
const INAUDIBLE_DB: f32 = -110.0;
/// A pitch that the network gives less than this is a guess, or lies outside the range set by hand.
const LEAST_CONFIDENCE: f32 = 0.1;

/// How far from the network's period a correlation peak is looked for.
const SEARCH_SHARE: f32 = 0.1;
/// A peak counts for nothing at the first height, and for everything at the second.
const TRUSTED_CORRELATION: (f32, f32) = (0.3, 0.95);

static NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::embedded(include_bytes!("../../../../assets/networks/pitch.safetensors")));

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pitch {
    pub f0_hz: Option<f32>,
    /// That the frame belongs to speech, voiced or not, as against silence, noise, tones or music.
    pub speech_probability: f32,
    pub under_peak_db: f32,
}

pub struct PitchTracker {
    evidence: PitchEvidence,
    memory: Memory,
    range_hz: (f32, f32),
    allowed_bins: Range<usize>,
}

impl PitchTracker {
    /// `range_hz` must overlap [`RANGE_HZ`].
    pub fn new(range_hz: (f32, f32)) -> Self {
        let last = (BINS.position(range_hz.1).ceil() as usize).min(BINS.count - 1);
        let allowed_bins = (BINS.position(range_hz.0) as usize).min(last)..last + 1;
        Self { evidence: PitchEvidence::default(), memory: Memory::default(), range_hz, allowed_bins }
    }

    /// Takes every window of a stream, in order.
    pub fn step(&mut self, window: Window, spectrum: &ShortSpectrum) -> Pitch {
        self.evidence.gather(window, spectrum);
        if window.index < 0 {
            return Pitch::default();
        }
        let outputs = NETWORK.step(&self.evidence.inputs, &mut self.memory);
        // Half of the first frame lies before the stream, and the step into it can look like a pulse.
        if window.index == 0 || spectrum.level_db < INAUDIBLE_DB {
            return Pitch::default();
        }
        let mut pitch = Pitch {
            speech_probability: sigmoid(outputs[SPEECH_OUTPUT]),
            under_peak_db: self.evidence.peak_db() - spectrum.level_db,
            ..Pitch::default()
        };
        if outputs[VOICED_OUTPUT] > 0.0 {
            let (rough_hz, confidence) = BINS.read(&outputs[..BINS.count], self.allowed_bins.clone(), 3);
            pitch.f0_hz = Some(self.refine(rough_hz))
                .filter(|f0_hz| confidence >= LEAST_CONFIDENCE && (self.range_hz.0..=self.range_hz.1).contains(f0_hz));
        }
        pitch
    }

    /// Moves to the correlation peak next to `rough_hz`, if there is one, and the further the clearer that peak is.
    fn refine(&self, rough_hz: f32) -> f32 {
        let rough_lag = band::RATE_HZ / rough_hz;
        // A whole period or 12 ms, and no more, so that a quick glide is not smeared.
        let correlation = |lag: usize| self.evidence.correlation(lag, (rough_lag as usize / 2).max(48));
        let mut lag = self.evidence.best_lag(rough_lag, SEARCH_SHARE);
        let mut around = [lag - 1, lag, lag + 1].map(correlation);
        while around[0] > around[1] || around[2] > around[1] {
            if (lag as f32 - rough_lag).abs() > SEARCH_SHARE * rough_lag + 0.5 {
                return rough_hz;
            }
            (lag, around) = if around[2] > around[0] {
                (lag + 1, [around[1], around[2], correlation(lag + 2)])
            } else {
                (lag - 1, [correlation(lag - 2), around[0], around[1]])
            };
        }
        let (offset, height) = parabola_top(around[0], around[1], around[2]);
        rough_hz + ramp(height, TRUSTED_CORRELATION) * (band::RATE_HZ / (lag as f32 + offset) - rough_hz)
    }
}
