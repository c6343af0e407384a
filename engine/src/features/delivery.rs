//! How something was said, in measures that a speaker can hear and change. Hints are given in these terms.

use super::{
    Observation, WORD_S,
    observation::{brightness_db, loud_level_db, melody, range_semitones, syllables},
};
use crate::signal::FRAME_S;
use crate::statistics::{mean, median};

/// The share of the melody that is its ending.
const ENDING_SHARE: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delivery {
    /// The median, above 100 Hz.
    pub pitch_semitones: f32,
    pub range_semitones: f32,
    /// The typical range within a word's length.
    pub word_range_semitones: f32,
    /// The end of the melody, above its median.
    pub ending_semitones: f32,
    pub syllables: f32,
    pub duration_s: f32,
    /// Of the loud parts, relative to full scale.
    pub level_db: f32,
    /// The level above 1 kHz, against that below.
    pub brightness_db: f32,
}

impl Delivery {
    /// Absent if no strong frame is voiced.
    pub(crate) fn new(frames: &[Observation]) -> Option<Self> {
        let (pitches, level_db) = (melody(frames), loud_level_db(frames));
        let pitch_semitones = median(&mut pitches.clone())?;
        let ending = &pitches[((1.0 - ENDING_SHARE) * pitches.len() as f32) as usize..];
        let words = (frames.len() as f32 * FRAME_S as f32 / WORD_S).round().max(1.0) as usize;
        let word_ranges = frames.chunks(frames.len().div_ceil(words)).filter_map(|word| range_semitones(melody(word)));
        Some(Self {
            pitch_semitones,
            word_range_semitones: mean(word_ranges)?,
            ending_semitones: median(&mut ending.to_vec())? - pitch_semitones,
            range_semitones: range_semitones(pitches)?,
            syllables: syllables(frames).max(1) as f32,
            duration_s: frames.len() as f32 * FRAME_S as f32,
            level_db,
            brightness_db: brightness_db(frames, level_db)?,
        })
    }

    /// Of several stretches said one after another. Each counts by its length, and the last has the ending.
    pub fn joined(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        let parts: Vec<Self> = parts.into_iter().collect();
        let duration_s: f32 = parts.iter().map(|part| part.duration_s).sum();
        let pool = |value: fn(&Self) -> f32| parts.iter().map(|part| value(part) * part.duration_s / duration_s).sum();
        Some(Self {
            ending_semitones: parts.last()?.ending_semitones,
            pitch_semitones: pool(|part| part.pitch_semitones),
            range_semitones: pool(|part| part.range_semitones),
            word_range_semitones: pool(|part| part.word_range_semitones),
            syllables: parts.iter().map(|part| part.syllables).sum(),
            duration_s,
            level_db: pool(|part| part.level_db),
            brightness_db: pool(|part| part.brightness_db),
        })
    }

    pub fn value(&self, aspect: Aspect) -> f32 {
        match aspect {
            Aspect::Pitch => self.pitch_semitones,
            Aspect::Range => self.range_semitones,
            Aspect::WordRange => self.word_range_semitones,
            Aspect::Ending => self.ending_semitones,
            Aspect::Pace => (self.syllables / self.duration_s).ln(),
            Aspect::Loudness => self.level_db,
            Aspect::Brightness => self.brightness_db,
        }
    }
}

/// One measure of a [`Delivery`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Pitch,
    Range,
    WordRange,
    Ending,
    /// The natural logarithm of syllables per second.
    Pace,
    Loudness,
    Brightness,
}

impl Aspect {
    pub const ALL: [Self; 7] =
        [Self::Pitch, Self::Range, Self::WordRange, Self::Ending, Self::Pace, Self::Loudness, Self::Brightness];

    /// Map files store this name, so what a name stands for never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pitch => "pitch_semitones",
            Self::Range => "range_semitones",
            Self::WordRange => "word_range_semitones",
            Self::Ending => "ending_semitones",
            Self::Pace => "ln_syllables_per_s",
            Self::Loudness => "level_db",
            Self::Brightness => "brightness_db",
        }
    }
}
