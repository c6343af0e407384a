//! What is known of one frame, from which every feature set is computed.

use super::coding::{Autocorrelation, autocorrelation};
use crate::signal::{
    curves::valleys_before_peaks,
    formants::Formants,
    music,
    pitch::Pitch,
    spectrum::{MEL_BANDS, ShortSpectrum},
};
use crate::simd::decibels;
use crate::statistics::{mean, median, quantile};

/// This far under the median is creak or a doubled period, and not melody.
const CREAK_SEMITONES: f32 = 11.0;
/// Sound this far under the loudest speech near it is no part of that speech. It is Praat's threshold of silence.
pub const FAINT_DB: f32 = 30.0;

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub speech: bool,
    pub level_db: f32,
    pub pitch: Pitch,
    pub formants: Formants,
    pub mel_db: [f32; MEL_BANDS],
    /// Only of a frame that may be a vowel.
    pub autocorrelation: Autocorrelation,
}

impl Observation {
    pub fn new(speech: bool, spectrum: &ShortSpectrum, pitch: Pitch, formants: Formants) -> Self {
        let autocorrelation =
            if formants.may_be_vowel() { autocorrelation(&spectrum.power) } else { Default::default() };
        Self { speech, level_db: spectrum.level_db, pitch, formants, mel_db: spectrum.mel_db, autocorrelation }
    }

    /// Takes back that the frame was speech.
    pub fn silence(&mut self) {
        (self.speech, self.formants) = (false, Formants::default());
    }

    pub fn is_voiced(&self) -> bool {
        self.speech && self.pitch.f0_hz.is_some()
    }

    pub fn is_vowel(&self) -> bool {
        self.formants.is_vowel()
    }
}

/// F0 of the voiced frames, in semitones above 100 Hz.
pub fn semitones(frames: &[Observation]) -> Vec<f32> {
    frames.iter().filter(|frame| frame.speech).filter_map(|frame| frame.pitch.f0_hz.map(music::semitones)).collect()
}

/// The same without creak.
pub fn melody(frames: &[Observation]) -> Vec<f32> {
    let mut pitches = semitones(frames);
    let middle = median(&mut pitches.clone());
    pitches.retain(|&pitch| Some(pitch + CREAK_SEMITONES) > middle);
    pitches
}

/// From the 5th percentile to the 95th.
pub fn range_semitones(mut pitches: Vec<f32>) -> Option<f32> {
    Some(quantile(&mut pitches, 0.95)? - quantile(&mut pitches, 0.05)?)
}

/// The level of the loud parts of the speech.
pub fn loud_level_db(frames: &[Observation]) -> f32 {
    let mut levels: Vec<f32> = frames.iter().filter(|frame| frame.speech).map(|frame| frame.level_db).collect();
    quantile(&mut levels, 0.9).unwrap_or(f32::NAN)
}

/// A voiced frame is strong down to this far under the loud parts.
pub const STRONG_DB: f32 = -14.0;

pub fn is_strong(frame: &Observation, loud_db: f32) -> bool {
    frame.is_voiced() && frame.level_db > loud_db + STRONG_DB
}

/// The mel bands under 1 kHz, and those from there to 5 kHz. Effort in the voice lifts the second against the first.
const LOW_BANDS: std::ops::Range<usize> = 0..11;
const HIGH_BANDS: std::ops::Range<usize> = 11..28;

/// The mean of that difference in level over the strong frames.
pub fn brightness_db(frames: &[Observation], loud_db: f32) -> Option<f32> {
    let power = |bands_db: &[f32]| bands_db.iter().map(|band_db| 10f32.powf(band_db / 10.0)).sum::<f32>();
    let tilt = |frame: &Observation| decibels(power(&frame.mel_db[HIGH_BANDS]) / power(&frame.mel_db[LOW_BANDS]));
    mean(frames.iter().filter(|frame| is_strong(frame, loud_db)).map(tilt))
}

/// Counts syllables as de Jong and Wempe (2009) do: as voiced peaks of level with a dip between them.
pub fn syllables(frames: &[Observation]) -> usize {
    const DIP_DB: f32 = 3.0;
    const RANGE_DB: f32 = 22.0;
    let floor_db = loud_level_db(frames) - RANGE_DB;
    let level_db = |frame: &Observation| if frame.is_voiced() { frame.level_db.max(floor_db) } else { floor_db };
    valleys_before_peaks(frames.iter().map(level_db), floor_db, DIP_DB).len()
}
