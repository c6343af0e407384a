//! The `formants` set: where a vowel is, how it moves, and how long it lasts.
//!
//! F0, F3 and the tract scale tell a map the speaker's size. Nothing is normalised by the speaker's other vowels,
//! which would stretch a collapsed vowel space back to normal and hide what therapy is treating.

use super::{FeatureSet, Features, Observation};
use crate::signal::FRAME_S;
use crate::statistics::{mean, median};

/// Logarithms of F1, F2, F3, F0 and the tract scale, at the middle.
const POSITION: usize = 5;
/// Then F1 to F3 early and late, against the middle. Then the logarithm of the length.
pub const SIZE: usize = POSITION + 6 + 1;
/// A vowel survives a break this long, such as a creak.
const LONGEST_BREAK_FRAMES: usize = 4;
const SHORTEST_FRAMES: usize = 3;
/// What lies further under the vowel's peak is its fading edge, a neighbouring consonant, or the room.
const RANGE_DB: f32 = 18.0;

fn position(frame: &Observation) -> [Option<f32>; POSITION] {
    let [f1, f2, f3, _] = frame.formants.hz;
    [f1, f2, f3, frame.pitch.f0_hz, frame.formants.tract_scale]
}

/// One frame, as a vowel whose movement and length are not known.
pub fn of_frame(frame: &Observation) -> [f32; SIZE] {
    let known = position(frame);
    std::array::from_fn(|feature| known.get(feature).copied().flatten().map_or(f32::NAN, f32::ln))
}

/// The most prominent vowel among `frames`.
pub fn of_utterance(frames: &[Observation]) -> Option<Features> {
    let vowel = most_prominent(frames)?;
    let between = |from: f32, to: f32| -> [f32; POSITION] {
        let part = &vowel[(from * vowel.len() as f32) as usize..(to * vowel.len() as f32).ceil() as usize];
        std::array::from_fn(|n| {
            let mut values: Vec<f32> = part.iter().filter_map(|frame| position(frame)[n]).collect();
            median(&mut values).map_or(f32::NAN, f32::ln)
        })
    };
    let (middle, speech_s) = (between(0.3, 0.7), vowel.len() as f32 * FRAME_S as f32);
    let mut values = middle.to_vec();
    for edge in [between(0.1, 0.3), between(0.7, 0.9)] {
        values.extend((0..3).map(|n| edge[n] - middle[n]));
    }
    values.push(speech_s.ln());
    Some(Features { set: FeatureSet::Formants, values, speech_s })
}

fn most_prominent(frames: &[Observation]) -> Option<Vec<&Observation>> {
    let vowel_frames: Vec<usize> = (0..frames.len()).filter(|&i| frames[i].is_vowel()).collect();
    let prominence = |run: &[usize]| {
        run.len() as f32 * mean(run.iter().map(|&i| 10f32.powf(frames[i].level_db / 20.0))).unwrap_or(0.0)
    };
    let run = vowel_frames
        .chunk_by(|a, b| b - a <= LONGEST_BREAK_FRAMES + 1)
        .max_by(|a, b| prominence(a).total_cmp(&prominence(b)))?;
    let peak_db = run.iter().map(|&i| frames[i].level_db).fold(f32::MIN, f32::max);
    let vowel: Vec<_> = run.iter().map(|&i| &frames[i]).filter(|frame| frame.level_db > peak_db - RANGE_DB).collect();
    (vowel.len() >= SHORTEST_FRAMES).then_some(vowel)
}

/// From a row of this set, the logarithms of F1 and F2 for a tract scale of 1.
pub fn chart_logs(values: &[f32]) -> [f32; 2] {
    [values[0] - values[4], values[1] - values[4]]
}
