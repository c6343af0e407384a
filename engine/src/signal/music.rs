//! Notes and musical intervals, in equal temperament with A4 at 440 Hz.

use std::fmt;

const A4_MIDI: i32 = 69;
const A4_HZ: f32 = 440.0;
const NOTE_NAMES: [&str; 12] = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"];
const INTERVAL_NAMES: [(&str, &str); 13] = [
    ("unison", "the same note"),
    ("m2", "a minor second"),
    ("M2", "a major second"),
    ("m3", "a minor third"),
    ("M3", "a major third"),
    ("4th", "a fourth"),
    ("tritone", "a tritone"),
    ("5th", "a fifth"),
    ("m6", "a minor sixth"),
    ("M6", "a major sixth"),
    ("m7", "a minor seventh"),
    ("M7", "a major seventh"),
    ("octave", "an octave"),
];

/// Above 100 Hz.
pub fn semitones(f0_hz: f32) -> f32 {
    Interval::between(100.0, f0_hz).semitones
}

pub fn hertz(semitones: f32) -> f32 {
    100.0 * (semitones / 12.0).exp2()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    /// Middle C is 60.
    pub midi: i32,
    /// How far the sound was from the note, from -50 to 50.
    pub cents: f32,
}

impl Note {
    pub fn nearest(f0_hz: f32) -> Self {
        let semitones = Interval::between(A4_HZ, f0_hz).semitones;
        Self { midi: A4_MIDI + semitones.round() as i32, cents: 100.0 * (semitones - semitones.round()) }
    }

    pub fn from_midi(midi: i32) -> Self {
        Self { midi, cents: 0.0 }
    }

    /// The note's own frequency, without the cents.
    pub fn hz(self) -> f32 {
        A4_HZ * ((self.midi - A4_MIDI) as f32 / 12.0).exp2()
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", NOTE_NAMES[self.midi.rem_euclid(12) as usize], self.midi.div_euclid(12) - 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// Positive is up.
    pub semitones: f32,
}

impl Interval {
    pub fn between(reference_hz: f32, f0_hz: f32) -> Self {
        Self { semitones: 12.0 * (f0_hz / reference_hz).log2() }
    }

    /// The nearest whole number of semitones, as full octaves and a rest of at most one more.
    fn octaves_and_rest(self) -> (usize, usize) {
        let size = self.semitones.abs().round() as usize;
        let octaves = size.saturating_sub(1) / 12;
        (octaves, size - 12 * octaves)
    }

    /// Such as "+5th" or "-m3".
    pub fn short_name(self) -> String {
        let sign = if self.semitones < 0.0 { '-' } else { '+' };
        match self.octaves_and_rest() {
            (0, 0) => INTERVAL_NAMES[0].0.into(),
            (0, rest) => format!("{sign}{}", INTERVAL_NAMES[rest].0),
            (octaves, 12) => format!("{sign}{} oct", octaves + 1),
            (octaves, rest) => format!("{sign}{octaves} oct {}", INTERVAL_NAMES[rest].0),
        }
    }

    /// Such as "a fifth up".
    pub fn name(self) -> String {
        let direction = if self.semitones < 0.0 { "down" } else { "up" };
        self.size_name().map_or_else(|| INTERVAL_NAMES[0].1.into(), |size| format!("{size} {direction}"))
    }

    /// Such as "a fifth". Absent for the same note.
    pub fn size_name(self) -> Option<String> {
        Some(match self.octaves_and_rest() {
            (0, 0) => return None,
            (0, rest) => INTERVAL_NAMES[rest].1.into(),
            (octaves, 12) => format!("{} octaves", octaves + 1),
            (1, rest) => format!("an octave and {}", INTERVAL_NAMES[rest].1),
            (octaves, rest) => format!("{octaves} octaves and {}", INTERVAL_NAMES[rest].1),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_have_their_usual_names_and_frequencies() {
        assert_eq!([261.63, 233.08, 55.0].map(|hz| Note::nearest(hz).to_string()), ["C4", "A♯3", "A1"]);
        assert!((Note::nearest(445.0).cents - 19.56).abs() < 0.01);
        assert!((Note::from_midi(60).hz() - 261.63).abs() < 0.01);
    }

    #[test]
    fn ratios_are_named_as_musicians_name_them() {
        let intervals = [1.498, 0.841, 1.01, 2.0, 3.0, 0.25].map(|ratio| Interval::between(100.0, 100.0 * ratio));
        assert_eq!(intervals.map(Interval::short_name), ["+5th", "-m3", "unison", "+octave", "+1 oct 5th", "-2 oct"]);
        assert_eq!(intervals[4].name(), "an octave and a fifth up");
    }
}
