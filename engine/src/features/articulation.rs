//! Tells spoken words from other voiced sounds, such as a snore, a creaking door or a held vowel.
//!
//! Words have vowels, and the mouth moves from one shape to the next. The limits let through over nine in ten of the
//! emotion maps' training sentences, and nearly all single words.

use super::{
    Observation,
    coding::mfcc,
    observation::{is_strong, loud_level_db},
};
use crate::signal::curves::ramp;
use crate::statistics::{mean, standard_deviation};

const LEAST_SPEECH_PROBABILITY: f32 = 0.9;
const LEAST_VOWEL_FRAMES: usize = 5;
/// Averaged over this many frames, the noise in a spectrum no longer passes for movement.
const SHAPE_FRAMES: usize = 5;
const SHAPE_CEPSTRA: usize = 8;
/// How far the shape must range, in dB: less for a syllable's worth of strong frames than for a phrase's.
const LEAST_MOVEMENT_DB: (f32, f32) = (4.0, 16.0);
const STRONG_FRAMES: (f32, f32) = (25.0, 85.0);
/// It must range this much further for each tenfold of the pitch network's doubt that it is speech, between these.
const DOUBT_DB: f32 = 3.0;
const DOUBTS: (f32, f32) = (0.001, 0.1);

pub fn is_articulated(frames: &[Observation]) -> bool {
    let loud_db = loud_level_db(frames);
    let strong: Vec<_> = frames.iter().filter(|frame| is_strong(frame, loud_db)).map(mfcc).collect();
    let variance = |n: usize| {
        let shapes = strong.chunks_exact(SHAPE_FRAMES).filter_map(|run| mean(run.iter().map(|shape| shape[n])));
        standard_deviation(&shapes.collect::<Vec<_>>()).unwrap_or(0.0).powi(2)
    };
    let (least, most) = LEAST_MOVEMENT_DB;
    let sureness = frames.iter().filter(|frame| is_strong(frame, loud_db)).map(|frame| frame.pitch.speech_probability);
    let doubt = (1.0 - mean(sureness).unwrap_or(0.0)).clamp(DOUBTS.0, DOUBTS.1) / DOUBTS.0;
    let needed_db = least + (most - least) * ramp(strong.len() as f32, STRONG_FRAMES) + DOUBT_DB * doubt.log10();
    let voiced = frames.iter().filter(|frame| frame.is_voiced());
    (0..SHAPE_CEPSTRA).map(variance).sum::<f32>().sqrt() > needed_db
        && mean(voiced.map(|frame| frame.pitch.speech_probability)) >= Some(LEAST_SPEECH_PROBABILITY)
        && frames.iter().filter(|frame| frame.is_vowel()).count() >= LEAST_VOWEL_FRAMES
}
