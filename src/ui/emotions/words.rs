//! How emotions, verdicts and tallies are put into words.

use crate::draw::{Color, Palette, capitalised, percent};
use crate::practice::emotions::turns::Outcome;
use crate::practice::emotions::{Tally, Try, feeling};

/// Such as "in a happy voice".
pub fn manner(emotion: &str) -> String {
    match feeling(emotion) {
        Some(word) if word.starts_with('a') => format!("in an {word} voice"),
        Some(word) => format!("in a {word} voice"),
        None => format!("with {emotion}"),
    }
}

/// Such as "sounded happy".
pub fn sounded(emotion: &str) -> String {
    feeling(emotion).map_or_else(|| format!("sounded like {emotion}"), |word| format!("sounded {word}"))
}

pub fn sign(outcome: Option<Outcome>, palette: &Palette) -> (&'static str, Color) {
    match outcome {
        Some(Outcome::Right) => ("✓", palette.good),
        Some(Outcome::Missed) => ("↻", palette.warning),
        Some(Outcome::Unsure) => ("?", palette.accent),
        None => ("–", palette.muted),
    }
}

/// What the map made of a take, in a word or two.
pub fn heard(own: &Try, labels: &[String]) -> String {
    match &own.reading {
        None if own.entry.measured => "No words".to_owned(),
        None => "Not scored".to_owned(),
        Some(reading) => reading.verdict.map_or("Unsure".to_owned(), |label| capitalised(&labels[label])),
    }
}

/// A headline, and a line under it.
pub fn verdict(own: &Try, labels: &[String]) -> (String, String) {
    let (meant, reading) = (&own.entry.emotion, own.reading.as_ref());
    let likely =
        own.probability().map_or(String::new(), |own| format!("{} is {} likely.", capitalised(meant), percent(own)));
    let by_map = || format!("Ruled by a listener. The map’s verdict: {}.", heard(own, labels).to_lowercase());
    match (own.entry.approved, reading.and_then(|own| own.verdict), reading.and_then(|own| own.predicted)) {
        (Some(true), ..) => (format!("That {}", sounded(meant)), by_map()),
        (Some(false), ..) => ("Not there yet".to_owned(), by_map()),
        (None, Some(label), _) if Some(label) == own.target => (format!("Yes, that {}", sounded(meant)), likely),
        (None, Some(label), _) => (format!("That {}", sounded(&labels[label])), likely),
        (None, None, Some(_)) if reading.is_some_and(|own| !own.familiar) => (
            "The map is unsure".to_owned(),
            "It has not learnt from speech like this. Unsure is not a miss.".to_owned(),
        ),
        (None, None, Some(_)) if own.is_on_track() => {
            ("Unsure, but on the right track".to_owned(), format!("{likely} Unsure is not a miss."))
        }
        (None, None, Some(label)) => {
            ("The map is unsure".to_owned(), format!("It leans towards {}. Unsure is not a miss.", labels[label]))
        }
        (None, None, None) => (heard(own, labels), String::new()),
    }
}

/// The unsure are counted apart, since they are no failures.
pub fn tally(Tally { right, missed, unsure, .. }: Tally) -> String {
    match (right + missed, unsure) {
        (0, 0) => "not tried".to_owned(),
        (0, _) => format!("{unsure} unsure"),
        (judged, 0) => format!("{right} of {judged} right"),
        (judged, _) => format!("{right} of {judged} right, {unsure} unsure"),
    }
}
