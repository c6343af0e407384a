//! Gathers frames into utterances.

use crate::features::Observation;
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

/// The frames since the utterance began, with their samples. Between utterances, the last few.
#[derive(Default)]
pub struct Segmenter {
    frames: Vec<Observation>,
    samples: Vec<f32>,
    first_index: usize,
    /// Up to and including the last frame of speech.
    spoken_frames: usize,
    voiced_frames: usize,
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
        }
        let pause = self.frames.len() - self.spoken_frames;
        let overlong = self.frames.len() >= if frame.speech { LONGEST_FRAMES } else { LONG_FRAMES };
        self.spoken_frames > 0 && (pause >= ENDING_PAUSE_FRAMES || overlong)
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
        (self.spoken_frames, self.voiced_frames) = (0, 0);
    }

    fn forget(&mut self, frames: usize) {
        self.frames.drain(..frames);
        self.samples.drain(..frames * HOP_SAMPLES);
        self.first_index += frames;
    }
}
