//! How tries turned out, and which emotion comes next.

use fastrand::Rng;

/// Only this many of an emotion's latest tries count, so that an early miss is forgiven.
const RECENT_TRIES: usize = 6;
/// An emotion that is always missed comes about this many times as often as one that never is.
const HARDEST_WEIGHT: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Right,
    /// It came across as something else.
    Missed,
    /// The map could not tell, which is not the learner's failure.
    Unsure,
}

/// The share of the latest tries that were missed, from oldest to newest. With nothing to go by it is a half.
pub fn hardness(tries: &[Outcome]) -> f32 {
    let recent = &tries[tries.len().saturating_sub(RECENT_TRIES)..];
    let count = |wanted| recent.iter().filter(|&&outcome| outcome == wanted).count() as f32;
    (count(Outcome::Missed) + 0.5) / (count(Outcome::Missed) + count(Outcome::Right) + 1.0)
}

/// Draws the next emotion's number, the harder ones more often. The last one is drawn again only half as readily.
pub fn next_turn(hardnesses: &[f32], last: Option<usize>, random: &mut Rng) -> usize {
    let weight = |(emotion, hardness): (usize, &f32)| {
        (1.0 + HARDEST_WEIGHT * hardness) * if Some(emotion) == last { 0.5 } else { 1.0 }
    };
    let weights: Vec<f32> = hardnesses.iter().enumerate().map(weight).collect();
    let mut left = random.f32() * weights.iter().sum::<f32>();
    let drawn = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    drawn.unwrap_or(0)
}
