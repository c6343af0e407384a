//! The vowel sets. `formants` says where a vowel is. `contours` adds how it moves, how long it lasts, and the shape
//! of its spectrum, which survives a formant that was misread. `mfcc`, `plp` and `lpc` go by the spectrum alone.
//!
//! F0, F3 and the tract scale tell a map the speaker's size. Nothing is normalised by the speaker's other vowels,
//! which would stretch a collapsed vowel space back to normal and hide what therapy is treating.

use super::{FeatureSet, Features, Observation, coding};
use crate::signal::FRAME_S;
use crate::simd::amplitude;
use crate::statistics::{mean, median};

/// Logarithms of F1, F2, F3, F0 and the tract scale, against these values of a middling vowel and speaker.
const TYPICAL: [f32; POSITION] = [550.0, 1_600.0, 2_800.0, 190.0, 1.17];
pub const POSITION: usize = 5;
const TYPICAL_S: f32 = 0.27;
/// A frame's position, then ten cepstra.
const STATE: usize = POSITION + coding::COEFFICIENTS;
/// The parts of the state whose movement counts: F1 to F3 and the first four cepstra.
const MOVING: [usize; 7] = [0, 1, 2, POSITION, POSITION + 1, POSITION + 2, POSITION + 3];
const LENGTH: usize = STATE + 2 * MOVING.len();
/// Products let a linear projection draw curved borders: what a movement or a length means depends on the vowel's
/// place and the speaker's size.
const FACTORS: ([usize; 3], [usize; 9]) =
    ([0, 1, 4], [0, 1, 2, 3, STATE, STATE + 1, STATE + MOVING.len(), STATE + MOVING.len() + 1, LENGTH]);
pub const CONTOURS: usize = LENGTH + 1 + FACTORS.0.len() * FACTORS.1.len();
/// The state, how each coefficient moves, and the length.
pub const CODED: usize = STATE + 2 * coding::COEFFICIENTS + 1;

/// A vowel survives a break this long, such as a creak.
const LONGEST_BREAK_FRAMES: usize = 4;
const SHORTEST_FRAMES: usize = 3;
/// What lies further under the vowel's peak is its fading edge, a neighbouring consonant, or the room.
const RANGE_DB: f32 = 15.0;

fn state(set: FeatureSet, frame: &Observation) -> [f32; STATE] {
    // The mean of the two estimates is steadier than the exact one, which matters more to a map.
    let formant = |n: usize| Some((frame.formants.hz[n]? * frame.formants.rough_hz[n]?).sqrt());
    let position = [formant(0), formant(1), formant(2), frame.pitch.f0_hz, frame.formants.tract_scale];
    let mut state = [f32::NAN; STATE];
    (0..POSITION).for_each(|n| state[n] = position[n].map_or(f32::NAN, |value| (value / TYPICAL[n]).ln()));
    let spectrum = &mut state[POSITION..];
    match set {
        FeatureSet::Formants => {}
        FeatureSet::Plp => spectrum.copy_from_slice(&coding::plp(frame)),
        FeatureSet::Lpc => spectrum.copy_from_slice(&coding::lpc(frame)),
        _ => spectrum.copy_from_slice(&coding::mfcc(frame)[..coding::COEFFICIENTS]),
    }
    state
}

fn row(set: FeatureSet, [early, middle, late]: [[f32; STATE]; 3], seconds: f32) -> Vec<f32> {
    if set == FeatureSet::Formants {
        return middle[..POSITION].to_vec();
    }
    let mut values = middle.to_vec();
    let moving = (0..STATE).filter(|n| if set.is_coding() { *n >= POSITION } else { MOVING.contains(n) });
    values.extend([early, late].iter().flat_map(|edge| moving.clone().map(|n| edge[n] - middle[n])));
    values.push((seconds / TYPICAL_S).ln());
    if set.is_coding() {
        return values;
    }
    let products = FACTORS.0.map(|a| FACTORS.1.map(|b| values[a] * values[b]));
    values.extend(products.as_flattened());
    values
}

/// One frame, as a vowel whose movement and length are not known.
pub fn of_frame(set: FeatureSet, frame: &Observation) -> Vec<f32> {
    row(set, [[f32::NAN; STATE], state(set, frame), [f32::NAN; STATE]], f32::NAN)
}

/// The most prominent vowel among `frames`.
pub fn of_utterance(set: FeatureSet, frames: &[Observation]) -> Option<Features> {
    measure(set, frames, true)
}

/// The same. A vowel that is held for as long as the speaker likes is not `timed`: its length says nothing.
pub fn measure(set: FeatureSet, frames: &[Observation], timed: bool) -> Option<Features> {
    let vowel: Vec<Observation> = most_prominent(frames)?.into_iter().map(|index| frames[index]).collect();
    let states: Vec<[f32; STATE]> = vowel.iter().map(|frame| state(set, frame)).collect();
    let between = |(from, to): (f32, f32)| {
        let part = &states[(from * states.len() as f32) as usize..(to * states.len() as f32).ceil() as usize];
        std::array::from_fn(|n| {
            let mut known: Vec<f32> = part.iter().map(|state| state[n]).filter(|value| !value.is_nan()).collect();
            median(&mut known).unwrap_or(f32::NAN)
        })
    };
    let seconds = if timed { vowel.len() as f32 * FRAME_S as f32 } else { f32::NAN };
    let values = row(set, [(0.1, 0.3), (0.3, 0.7), (0.7, 0.9)].map(between), seconds);
    Features::new(set, values, &vowel)
}

/// From a row of any vowel set, the logarithms of F1 and F2 in Hz for a tract scale of 1.
pub fn chart_logs(values: &[f32]) -> [f32; 2] {
    [0, 1].map(|n| values[n] - values[4] + (TYPICAL[n] / TYPICAL[4]).ln())
}

/// The numbers of its frames. With its doubtful edges, which get no dot but belong to its length and movement.
pub fn most_prominent(frames: &[Observation]) -> Option<Vec<usize>> {
    let vowel_frames: Vec<usize> = (0..frames.len()).filter(|&i| frames[i].formants.may_be_vowel()).collect();
    let prominence =
        |run: &[usize]| run.len() as f32 * mean(run.iter().map(|&i| amplitude(frames[i].level_db))).unwrap_or(0.0);
    let run = vowel_frames
        .chunk_by(|a, b| b - a <= LONGEST_BREAK_FRAMES + 1)
        .max_by(|a, b| prominence(a).total_cmp(&prominence(b)))?;
    let peak_db = run.iter().map(|&i| frames[i].level_db).fold(f32::MIN, f32::max);
    let vowel: Vec<_> = run.iter().copied().filter(|&i| frames[i].level_db > peak_db - RANGE_DB).collect();
    (vowel.len() >= SHORTEST_FRAMES).then_some(vowel)
}
