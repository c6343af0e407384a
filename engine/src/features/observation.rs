//! What is known of one frame, from which every feature set is computed.

use super::coding::{Autocorrelation, autocorrelation};
use crate::signal::{
    formants::Formants,
    pitch::Pitch,
    spectrum::{MEL_BANDS, ShortSpectrum},
};
use crate::statistics::quantile;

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

    pub fn is_voiced(&self) -> bool {
        self.speech && self.pitch.f0_hz.is_some()
    }

    pub fn is_vowel(&self) -> bool {
        self.formants.is_vowel()
    }
}

/// F0 of the voiced frames, in semitones above 100 Hz.
pub fn semitones(frames: &[Observation]) -> Vec<f32> {
    frames
        .iter()
        .filter(|frame| frame.speech)
        .filter_map(|frame| Some(12.0 * (frame.pitch.f0_hz? / 100.0).log2()))
        .collect()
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

/// Counts syllables as de Jong and Wempe (2009) do: as voiced peaks of level with a dip between them.
pub fn syllables(frames: &[Observation]) -> usize {
    const DIP_DB: f32 = 3.0;
    const RANGE_DB: f32 = 22.0;
    let floor_db = loud_level_db(frames) - RANGE_DB;
    let (mut count, mut rising, mut turn_db) = (0, true, floor_db);
    for frame in frames {
        let level_db = if frame.is_voiced() { frame.level_db.max(floor_db) } else { floor_db };
        let onwards_db = if rising { level_db - turn_db } else { turn_db - level_db };
        if onwards_db > 0.0 {
            turn_db = level_db;
        } else if onwards_db < -DIP_DB {
            count += usize::from(rising);
            (rising, turn_db) = (!rising, level_db);
        }
    }
    count + usize::from(rising && turn_db > floor_db + DIP_DB)
}
