//! Gathers frames into utterances.

use crate::features::{Observation, observation::FAINT_DB};
use crate::signal::{FRAME_S, HOP_SAMPLES};

/// Kept from before the first frame of speech, whose weak start is recognised late.
const LEAD_FRAMES: usize = 3;
/// Longer than a stop consonant or a hesitation, and short enough for a verdict within half a second.
const ENDING_PAUSE_FRAMES: usize = 28;
/// A longer utterance ends at its next frame without speech,
const LONG_FRAMES: usize = 1_500;
/// and here at the latest.
const LONGEST_FRAMES: usize = 2_000;
/// Less voice than this is a click or a cough.
const LEAST_VOICED_FRAMES: usize = 5;
/// A weak consonant may be faint, but it is unvoiced and no longer than this.
const LONGEST_CONSONANT_FRAMES: usize = 20;

/// The frames since the utterance began, with their samples. Between utterances, the last few.
#[derive(Default)]
pub struct Segmenter {
    frames: Vec<Observation>,
    samples: Vec<f32>,
    first_index: usize,
    /// Up to and including the last frame of speech.
    spoken_frames: usize,
    voiced_frames: usize,
    /// Of the frames of speech.
    peak_db: Option<f32>,
}

impl Segmenter {
    /// Takes a frame and the 10 ms from its centre on. Returns whether the utterance has ended.
    pub fn push(&mut self, frame: Observation, samples: &[f32]) -> bool {
        if self.spoken_frames == 0 {
            self.forget(self.frames.len().saturating_sub(LEAD_FRAMES));
        }
        self.frames.push(frame);
        self.samples.extend(samples);
        self.voiced_frames += usize::from(frame.is_voiced());
        if frame.speech {
            self.spoken_frames = self.frames.len();
            self.peak_db = Some(self.peak_db.map_or(frame.level_db, |peak_db| peak_db.max(frame.level_db)));
        }
        let pause = self.frames.len() - self.spoken_frames;
        let overlong = self.frames.len() >= if frame.speech { LONGEST_FRAMES } else { LONG_FRAMES };
        self.spoken_frames > 0 && (pause >= ENDING_PAUSE_FRAMES || overlong)
    }

    /// How many frames the next one shows to have been a false start. Until someone speaks, the pitch network has no
    /// level to judge by, and takes a breath or a faint hum for speech.
    pub fn false_start(&self, next: &Observation) -> Option<usize> {
        self.peak_db.filter(|&peak_db| next.speech && next.level_db > peak_db)?;
        let is_faint = |frame: &&Observation| !frame.speech || frame.level_db < next.level_db - FAINT_DB;
        let faint = || self.frames.iter().take_while(is_faint);
        let voiced = faint().filter(|frame| frame.is_voiced()).count();
        Some(faint().count()).filter(|&count| count > LONGEST_CONSONANT_FRAMES || voiced > LEAD_FRAMES)
    }

    /// Starts the utterance after its first `faint` frames.
    pub fn start_after(&mut self, faint: usize) {
        self.frames[..faint].iter_mut().for_each(|frame| frame.silence());
        self.forget(faint.saturating_sub(LEAD_FRAMES));
        self.spoken_frames = self.frames.iter().rposition(|frame| frame.speech).map_or(0, |last| last + 1);
        self.voiced_frames = self.frames.iter().filter(|frame| frame.is_voiced()).count();
    }

    /// Whether there has been enough voice to call it an utterance.
    pub fn has_utterance(&self) -> bool {
        self.voiced_frames >= LEAST_VOICED_FRAMES
    }

    /// Up to the last frame of speech.
    pub fn frames(&self) -> &[Observation] {
        &self.frames[..self.spoken_frames]
    }

    pub fn samples(&self) -> &[f32] {
        &self.samples[..self.spoken_frames * HOP_SAMPLES]
    }

    pub fn time_s(&self, frame: usize) -> f64 {
        (self.first_index + frame) as f64 * FRAME_S
    }

    pub fn end_utterance(&mut self) {
        self.forget(self.spoken_frames);
        (self.spoken_frames, self.voiced_frames, self.peak_db) = (0, 0, None);
    }

    fn forget(&mut self, frames: usize) {
        self.frames.drain(..frames);
        self.samples.drain(..frames * HOP_SAMPLES);
        self.first_index += frames;
    }
}
