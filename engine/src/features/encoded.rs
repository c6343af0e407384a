//! The `neural` set: melody and rhythm, then the speech encoder's output averaged over speech.
//!
//! The encoder hears the utterance at a standard level, so that the input gain changes nothing.

use std::{ops::Range, sync::Arc};

use super::{
    Observation,
    acoustic::{PROSODY, prosody},
    neural::{Encoder, EncoderStream, WIDTH},
};
use crate::signal::HOP_SAMPLES;
use crate::simd::{amplitude, weighted_sum};

pub const SIZE: usize = PROSODY + WIDTH;
/// The encoder answers every 200 ms, once it has heard a little beyond them.
pub const CHUNK_FRAMES: usize = 20;
pub const CHUNK_LAG_FRAMES: usize = 2;
const FRAMES_PER_ROW: usize = 2;
/// The loudest frame so far is brought to this, which is typical of recorded speech.
const STANDARD_PEAK_DB: f32 = -16.0;

/// The encoder's rows for the utterance so far.
pub struct Encoded {
    stream: EncoderStream,
    rows: Vec<f32>,
    heard_frames: usize,
    peak_db: f32,
}

impl Encoded {
    pub fn new(encoder: Arc<Encoder>) -> Self {
        Self { stream: EncoderStream::new(encoder), rows: Vec::new(), heard_frames: 0, peak_db: f32::MIN }
    }

    /// Takes the whole utterance so far, and encodes what is new. Until it has `ended`, `frames` must stop where a
    /// chunk is complete, so that the gain changes at the same places whatever the block size.
    pub fn hear(&mut self, frames: &[Observation], samples: &[f32], ended: bool) {
        let mut levelled = Vec::new();
        while self.heard_frames < frames.len() {
            let chunks = self.heard_frames / CHUNK_FRAMES + 1;
            let piece = self.heard_frames..(chunks * CHUNK_FRAMES + CHUNK_LAG_FRAMES).min(frames.len());
            self.peak_db = frames[piece.clone()].iter().map(|frame| frame.level_db).fold(self.peak_db, f32::max);
            let gain = amplitude(STANDARD_PEAK_DB - self.peak_db);
            levelled.extend(samples[piece.start * HOP_SAMPLES..piece.end * HOP_SAMPLES].iter().map(|x| x * gain));
            self.heard_frames = piece.end;
        }
        let mut keep = |row: &[f32]| self.rows.extend(row);
        self.stream.push(&levelled, &mut keep);
        if ended {
            self.stream.finish(&mut keep);
        }
    }

    /// The features of a stretch that has been heard.
    pub fn of(&self, frames: &[Observation], stretch: Range<usize>) -> Vec<f32> {
        let rows = stretch.start / FRAMES_PER_ROW..(stretch.end / FRAMES_PER_ROW).min(self.rows.len() / WIDTH);
        let mut weights: Vec<f32> = rows.clone().map(|row| f32::from(frames[row * FRAMES_PER_ROW].speech)).collect();
        let total: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        let mut values = prosody(&frames[stretch]);
        values.resize(SIZE, 0.0);
        weighted_sum(&weights, &self.rows[rows.start * WIDTH..], WIDTH, &mut values[PROSODY..]);
        values
    }

    /// Gets ready for the next utterance.
    pub fn clear(&mut self) {
        self.stream.restart();
        self.rows.clear();
        (self.heard_frames, self.peak_db) = (0, f32::MIN);
    }
}
