//! The practice game: steer the voice into a target, and hold it there.

use crate::analyzer::Frame;
use crate::maps::Map;
use crate::signal::{FRAME_S, music::semitones};
use crate::statistics::median;

const STEP_S: f32 = FRAME_S as f32;
/// The usual target reaches this far to either side.
const PITCH_REACH_SEMITONES: f32 = 2.0;
const LOUDNESS_REACH_DB: f32 = 4.0;
/// A target for a vowel reaches this many times the scatter of the map's own speakers, but not into another vowel's
/// region, which would reward that vowel.
const VOWEL_REACH: f32 = 1.35;
/// In units of the grid.
const LEAST_REACH: f32 = 1.5;
/// A wobble or a crack in the voice of this length costs nothing. After it, the hold drains as fast as it filled.
const GRACE_S: f32 = 0.2;
/// After a hit the voice must stop or leave for this long, so that one endless vowel is one hit.
const LETTING_GO_S: f32 = 0.15;
/// Of the last frame's place. Level and pitch tremble more than the dot on a map does.
const KEPT: f32 = 0.8;

/// A place in the space of a goal: on the map's grid, or with x = 0 and y in semitones or decibels.
pub type Place = [f32; 2];

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// The labels of one vowel, or of a pair that are aimed at in turn.
    Vowels(Vec<usize>),
    Pitch,
    Loudness,
}

impl Goal {
    /// Where a frame lies. Only a voice has a place, so a clap or a hiss scores nothing.
    pub fn place(&self, frame: &Frame) -> Option<Place> {
        let f0_hz = frame.f0_hz.filter(|_| frame.speech);
        match self {
            Self::Vowels(_) => frame.vowel.map(|vowel| vowel.point),
            Self::Pitch => Some([0.0, semitones(f0_hz?)]),
            Self::Loudness => Some([0.0, f0_hz.and(frame.level_db)?]),
        }
    }

    /// Where most of a sound lay.
    pub fn typical_place(&self, frames: &[Frame]) -> Option<Place> {
        let along = |axis: usize| {
            median(&mut frames.iter().filter_map(|frame| Some(self.place(frame)?[axis])).collect::<Vec<_>>())
        };
        Some([along(0)?, along(1)?])
    }

    /// The targets to begin with: where the map's speakers land, a child's pitch, or an ordinary level.
    fn targets(&self, map: &Map) -> Vec<Target> {
        match self {
            Self::Vowels(labels) => labels.iter().map(|&label| Target::of_vowel(map, label)).collect(),
            Self::Pitch => vec![Target { centre: [0.0, semitones(262.0)], reach: PITCH_REACH_SEMITONES }],
            Self::Loudness => vec![Target { centre: [0.0, -24.0], reach: LOUDNESS_REACH_DB }],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub centre: Place,
    /// At a size of 1.
    reach: f32,
}

fn gap(a: Place, b: Place) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

impl Target {
    fn of_vowel(map: &Map, label: usize) -> Self {
        let (grid, labels) = (map.grid(), map.labels().len());
        let mean = |value: &dyn Fn(Place) -> f32| {
            let shares =
                (0..grid.units()).map(|unit| (grid.position(unit), map.parts().label_shares[unit * labels + label]));
            shares.clone().map(|(place, share)| share * value(place)).sum::<f32>()
                / shares.map(|own| own.1).sum::<f32>()
        };
        let centre = [mean(&|place| place[0]), mean(&|place| place[1])];
        let foreign = (0..grid.units()).filter(|&unit| map.unit_label(unit) != Some(label));
        let border = foreign.map(|unit| gap(grid.position(unit), centre)).fold(f32::MAX, f32::min);
        Self { centre, reach: (VOWEL_REACH * mean(&|place| gap(place, centre))).min(border).max(LEAST_REACH) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub goal: Goal,
    pub targets: Vec<Target>,
    /// Of the targets, where 1 is the usual.
    pub size: f32,
    pub hold_s: f32,
    /// While the therapist talks.
    pub paused: bool,
    hits: u32,
    voice: Option<Place>,
    held_s: f32,
    outside_s: f32,
    must_let_go: bool,
    heard_until_s: f64,
}

impl Game {
    /// Only what is heard after `now_s` counts.
    pub fn new(goal: Goal, map: &Map, now_s: f64) -> Self {
        Self {
            targets: goal.targets(map),
            goal,
            size: 1.0,
            hold_s: 1.0,
            paused: false,
            hits: 0,
            voice: None,
            held_s: 0.0,
            outside_s: 0.0,
            must_let_go: false,
            heard_until_s: now_s,
        }
    }

    pub fn hits(&self) -> u32 {
        self.hits
    }

    /// The number of the target that is being aimed at.
    pub fn turn(&self) -> usize {
        self.hits as usize % self.targets.len()
    }

    pub fn radius(&self, target: usize) -> f32 {
        self.size * self.targets[target].reach
    }

    /// Where the voice is, or was a moment ago.
    pub fn voice(&self) -> Option<Place> {
        self.voice
    }

    /// From 0 to 1.
    pub fn held(&self) -> f32 {
        (self.held_s / self.hold_s).min(1.0)
    }

    /// Lets what has been heard so far go by unscored.
    pub fn skip_to(&mut self, now_s: f64) {
        (self.heard_until_s, self.held_s, self.voice) = (now_s, 0.0, None);
    }

    /// Takes the latest frames, of which it may have seen some. Returns whether they made a hit.
    pub fn hear(&mut self, frames: &[Frame]) -> bool {
        let (hits, new) = (self.hits, frames.partition_point(|frame| frame.time_s <= self.heard_until_s));
        for frame in &frames[new..] {
            if self.paused {
                self.skip_to(frame.time_s);
            } else {
                self.step(frame);
            }
        }
        self.hits > hits
    }

    fn step(&mut self, frame: &Frame) {
        self.heard_until_s = frame.time_s;
        let kept = if matches!(self.goal, Goal::Vowels(_)) { 0.5 } else { KEPT };
        let place = self.goal.place(frame);
        let place = place
            .map(|new| self.voice.map_or(new, |old| [0, 1].map(|axis| new[axis] + kept * (old[axis] - new[axis]))));
        let within =
            |target: usize| place.is_some_and(|place| gap(place, self.targets[target].centre) <= self.radius(target));
        let (turn, count) = (self.turn(), self.targets.len());
        // Where the targets of a pair overlap, only the nearer counts: the point is to tell them apart.
        let nearest = place.and_then(|at| {
            (0..count).min_by(|&a, &b| gap(at, self.targets[a].centre).total_cmp(&gap(at, self.targets[b].centre)))
        });
        let inside = within(turn) && nearest == Some(turn);
        self.outside_s = if inside { 0.0 } else { self.outside_s + STEP_S };
        self.voice = place.or(self.voice.filter(|_| self.outside_s <= GRACE_S));
        self.must_let_go &= self.outside_s < LETTING_GO_S;
        if inside && !self.must_let_go {
            self.held_s += STEP_S;
        } else if self.outside_s > GRACE_S {
            self.held_s = (self.held_s - STEP_S).max(0.0);
        }
        if self.held_s >= self.hold_s {
            (self.hits, self.held_s, self.must_let_go) = (self.hits + 1, 0.0, true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stretches of a pitch or of silence, each with its length in seconds.
    fn hits(game: &mut Game, stretches: &[(Option<f32>, f32)]) -> u32 {
        for &(f0_hz, seconds) in stretches {
            let start_s = game.heard_until_s;
            let frame = |n: usize| Frame {
                time_s: start_s + n as f64 * FRAME_S,
                speech: f0_hz.is_some(),
                f0_hz,
                ..Frame::default()
            };
            game.hear(&(1..=(seconds / STEP_S) as usize).map(frame).collect::<Vec<_>>());
        }
        game.hits()
    }

    fn pitch_game() -> Game {
        Game::new(Goal::Pitch, &crate::catalog::map("five-vowels").unwrap(), 0.0)
    }

    #[test]
    fn a_held_target_is_one_hit_however_long_it_lasts() {
        let (on, off) = (Some(262.0), Some(350.0));
        assert_eq!(hits(&mut pitch_game(), &[(on, 0.9)]), 0);
        assert_eq!(hits(&mut pitch_game(), &[(off, 5.0)]), 0);
        assert_eq!(hits(&mut pitch_game(), &[(on, 5.0)]), 1);
        assert_eq!(hits(&mut pitch_game(), &[(on, 1.2), (None, 0.3), (on, 1.2)]), 2);
    }

    #[test]
    fn a_crack_in_the_voice_is_forgiven_and_a_rest_is_not() {
        let on = Some(262.0);
        assert_eq!(hits(&mut pitch_game(), &[(on, 0.6), (None, 0.15), (on, 0.5)]), 1);
        assert_eq!(hits(&mut pitch_game(), &[(on, 0.6), (None, 1.0), (on, 0.5)]), 0);
    }

    #[test]
    fn size_hold_time_and_pause_are_obeyed() {
        let five_semitones_up = [(Some(350.0), 0.6)];
        assert_eq!(hits(&mut Game { size: 3.0, hold_s: 0.5, ..pitch_game() }, &five_semitones_up), 1);
        assert_eq!(hits(&mut Game { size: 3.0, hold_s: 0.5, paused: true, ..pitch_game() }, &five_semitones_up), 0);
    }
}
