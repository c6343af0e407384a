//! How figures and names are written.

use crate::signal::music::Interval;

/// A measure with its unit, or a dash for one that could not be taken.
pub fn or_dash(value: Option<f32>, decimals: usize, unit: &str) -> String {
    value.map_or_else(|| "–".to_owned(), |value| format!("{value:.decimals$}{unit}").replace('-', "−"))
}

pub fn percent(share: f32) -> String {
    format!("{:.0} %", share * 100.0)
}

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Such as "+5th".
pub(super) fn interval_name(interval: Interval) -> String {
    interval.short_name().replace('-', "−")
}
