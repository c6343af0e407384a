//! Samples in; frames and utterances out. A file and a live stream give the same results at any block size.
//!
//! ```
//! # use voicemap_engine as voicemap;
//! use voicemap::analyzer::{Analyzer, Event, Settings};
//!
//! let samples = voicemap::signal::synthesis::vowel(48_000, 0.5, 220.0, [700.0, 1_500.0, 2_900.0]);
//! let mut notes = Vec::new();
//! let mut on_event = |event| {
//!     if let Event::Frame(frame) = event {
//!         notes.extend(frame.note());
//!     }
//! };
//! let mut analyzer = Analyzer::new(48_000, Settings::default())?;
//! analyzer.push(&samples, &mut on_event);
//! analyzer.finish(&mut on_event);
//! assert_eq!(notes[20].to_string(), "A3");
//! # Ok::<(), voicemap::analyzer::Error>(())
//! ```

mod age;
mod dot;
mod events;
mod measures;
mod reference;
mod segmenter;
mod settings;
mod utterances;

use dot::Dot;
pub use events::{EmotionPoint, Event, Frame, Spectrum, Utterance};
pub use measures::VoiceMeasures;
use reference::Reference;
pub use settings::{Error, RATES_HZ, Settings, VoiceType};
use utterances::Utterances;

use crate::features::Observation;
use crate::signal::{
    ANALYSIS_RATE_HZ, FRAME_S, HOP_SAMPLES, Resampler,
    formants::{FormantTracker, Formants},
    framer::{Framer, Window},
    pitch::{PitchTracker, RANGE_HZ},
    spectrum::ShortSpectrum,
};

/// Long inputs are taken in pieces of this many samples, which stay in the cache.
const PIECE_SAMPLES: usize = 4_096;
/// Far beyond any real sample, even in a float file scaled like integers, and small enough to square twice.
const LARGEST_SAMPLE: f32 = 1e6;
/// Speech starts above the first probability and stops under the second, so that it does not flicker.
const SPEECH_PROBABILITIES: (f32, f32) = (0.55, 0.35);
/// Once begun, speech goes on above this vowel probability, so that a doubtful held vowel is not cut in two.
const STILL_A_VOWEL: f32 = 0.2;
/// Under the quietest sound of 24-bit audio.
const DIGITAL_SILENCE_DB: f32 = -150.0;

/// Silence in place of what is no sound: a NaN, an infinity, or another plugin's stray bits.
#[inline]
pub fn sound_or_silence(sample: f32) -> f32 {
    if sample.abs() <= LARGEST_SAMPLE { sample } else { 0.0 }
}

pub struct Analyzer {
    resampler: Resampler,
    cleaned: Vec<f32>,
    resampled: Vec<f32>,
    framer: Framer,
    frames: Box<Frames>,
}

impl Analyzer {
    pub fn new(rate_hz: u32, settings: Settings) -> Result<Self, Error> {
        if !RATES_HZ.contains(&rate_hz) {
            return Err(Error::Rate(rate_hz));
        }
        settings.check()?;
        let frames = Frames {
            spectrum: ShortSpectrum::default(),
            pitch: PitchTracker::new(settings.pitch_range_hz.unwrap_or(RANGE_HZ)),
            formants: (!settings.pitch_only).then(|| FormantTracker::new(settings.voice.tract_scale(), rate_hz)),
            reference: Reference::default(),
            speech: false,
            dot: settings.vowel_map.clone().map(Dot::new),
            spectrogram: settings.spectrogram,
            kept: None,
            utterances: Utterances::new(settings),
        };
        Ok(Self {
            resampler: Resampler::new(rate_hz, ANALYSIS_RATE_HZ),
            cleaned: Vec::new(),
            resampled: Vec::new(),
            framer: Framer::default(),
            frames: Box::new(frames),
        })
    }

    /// Takes mono samples. A frame is reported about 37 ms after its centre went in. A sample that is not a number
    /// counts as 0.
    pub fn push(&mut self, samples: &[f32], on_event: &mut impl FnMut(Event)) {
        self.push_dyn(samples, on_event);
    }

    fn push_dyn(&mut self, samples: &[f32], on_event: &mut dyn FnMut(Event)) {
        for piece in samples.chunks(PIECE_SAMPLES) {
            self.cleaned.clear();
            self.cleaned.extend(piece.iter().copied().map(sound_or_silence));
            self.resampled.clear();
            self.resampler.push(&self.cleaned, &mut self.resampled);
            self.framer.push(&self.resampled, &mut |window| self.frames.measure(window, on_event));
        }
        self.frames.utterances.flush(on_event);
    }

    /// Reports the last frames and the last utterance. After a gap in the sound, finish and make a new analyzer.
    pub fn finish(self, on_event: &mut impl FnMut(Event)) {
        self.end(on_event);
    }

    /// Analyses a whole recording, and also returns all that was seen of each of its frames.
    pub fn observe(mut self, samples: &[f32], on_event: &mut impl FnMut(Event)) -> Vec<Observation> {
        self.frames.kept = Some(Vec::new());
        self.push(samples, on_event);
        self.end(on_event).unwrap_or_default()
    }

    /// Returns the frames that were kept.
    fn end(mut self, on_event: &mut dyn FnMut(Event)) -> Option<Vec<Observation>> {
        self.resampled.clear();
        self.resampler.finish(&mut self.resampled);
        let mut measure = |window: Window| self.frames.measure(window, on_event);
        self.framer.push(&self.resampled, &mut measure);
        self.framer.finish(&mut measure);
        self.frames.utterances.end(on_event);
        self.frames.kept
    }
}

/// Everything that follows the framer.
struct Frames {
    spectrum: ShortSpectrum,
    pitch: PitchTracker,
    formants: Option<FormantTracker>,
    reference: Reference,
    speech: bool,
    dot: Option<Dot>,
    spectrogram: bool,
    kept: Option<Vec<Observation>>,
    utterances: Utterances,
}

impl Frames {
    fn measure(&mut self, window: Window, on_event: &mut dyn FnMut(Event)) {
        self.spectrum.measure(window);
        let pitch = self.pitch.step(window, &self.spectrum);
        if window.index < 0 {
            return;
        }
        let formants = self.formants.as_mut().map_or_else(Formants::default, |own| own.step(&self.spectrum, pitch));
        let least = if self.speech { SPEECH_PROBABILITIES.1 } else { SPEECH_PROBABILITIES.0 };
        let still_a_vowel = self.speech && formants.vowel_probability > STILL_A_VOWEL;
        // A very steady vowel can pass for an instrument until its formants are looked at.
        self.speech = pitch.speech_probability > least || formants.is_vowel() || still_a_vowel;
        let seen = Observation::new(self.speech, &self.spectrum, pitch, formants);
        self.kept.iter_mut().for_each(|kept| kept.push(seen));
        if !self.speech {
            self.reference.pause();
        } else if let Some(f0_hz) = pitch.f0_hz {
            self.reference.hear(f0_hz, formants.tract_scale);
        }
        let frame = Frame {
            time_s: window.index as f64 * FRAME_S,
            level_db: Some(seen.level_db).filter(|&level_db| level_db > DIGITAL_SILENCE_DB),
            speech: self.speech,
            f0_hz: pitch.f0_hz,
            reference_f0_hz: self.reference.hz(),
            formants_hz: formants.hz,
            tract_scale: formants.tract_scale.filter(|_| formants.is_vowel()),
            vowel: self.dot.as_mut().and_then(|dot| dot.follow(&seen)),
        };
        self.utterances.report(Event::Frame(frame), on_event);
        if self.spectrogram {
            self.utterances.report(Event::Spectrum(Box::new(Spectrum::new(frame.time_s, &self.spectrum))), on_event);
        }
        self.utterances.hear(seen, &window.centred(2 * HOP_SAMPLES)[HOP_SAMPLES..], on_event);
    }
}
