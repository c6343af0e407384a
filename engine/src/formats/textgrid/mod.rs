//! Praat's TextGrid annotation files. They are written in their long text form.

mod reading;

use std::io::{self, Write};
use std::path::Path;

pub use reading::read;

/// `(start_s, end_s, text)`.
pub type Interval = (f64, f64, String);

/// A named row of labelled stretches of time.
#[derive(Clone, Debug, PartialEq)]
pub struct Tier {
    pub name: String,
    /// In order of time. Gaps are allowed; an interval that overlaps the one before starts where that one ends.
    pub intervals: Vec<Interval>,
}

/// Times are written to the microsecond, and are rounded first so that no interval comes out with no length.
const TICKS_PER_S: f64 = 1e6;

/// Praat ends the last of these lines with a space.
const HEAD: &str = "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\nxmin = 0\n";

/// Whether [`write`] wrote the file, with tiers of these names, and Praat has not saved it since.
pub fn is_as_written(path: &Path, names: &[&str]) -> bool {
    let has_tiers = read(path).is_ok_and(|tiers| tiers.iter().map(|tier| &tier.name).eq(names));
    has_tiers && std::fs::read(path).is_ok_and(|bytes| bytes.starts_with(HEAD.as_bytes()))
}

/// Writes `tiers` for a recording that lasts `duration_s`, as UTF-8.
pub fn write(out: &mut dyn Write, duration_s: f64, tiers: &[Tier]) -> io::Result<()> {
    // Praat refuses a TextGrid with no length.
    let end_s = rounded(duration_s).max(1.0 / TICKS_PER_S);
    writeln!(out, "{HEAD}xmax = {end_s}\ntiers? <exists>\nsize = {}\nitem []:", tiers.len())?;
    for (number, tier) in (1..).zip(tiers) {
        let intervals = without_gaps(&tier.intervals, end_s);
        writeln!(out, "    item [{number}]:\n        class = \"IntervalTier\"\n        name = {}", quoted(&tier.name))?;
        writeln!(out, "        xmin = 0\n        xmax = {end_s}\n        intervals: size = {}", intervals.len())?;
        for (number, (start_s, end_s, text)) in (1..).zip(intervals) {
            writeln!(out, "        intervals [{number}]:\n            xmin = {start_s}\n            xmax = {end_s}")?;
            writeln!(out, "            text = {}", quoted(text))?;
        }
    }
    Ok(())
}

/// A tier has to cover the whole recording, so empty intervals go between the given ones.
fn without_gaps(intervals: &[Interval], duration_s: f64) -> Vec<(f64, f64, &str)> {
    let mut filled = Vec::new();
    let mut reached_s = 0.0;
    let mut extend_to = |time_s: f64, text| {
        let time_s = rounded(time_s).min(duration_s);
        if time_s > reached_s {
            filled.push((reached_s, time_s, text));
            reached_s = time_s;
        }
    };
    for (start_s, end_s, text) in intervals {
        extend_to(*start_s, "");
        extend_to(*end_s, text);
    }
    extend_to(duration_s, "");
    filled
}

fn rounded(time_s: f64) -> f64 {
    (time_s * TICKS_PER_S).round() / TICKS_PER_S
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_filled_and_overlaps_and_overruns_trimmed() {
        let given = [(0.1, 0.1 + 0.2, "a"), (0.3, 0.5, "e"), (0.4, 0.6, "i"), (0.9, 1.2, "o")];
        let given = given.map(|(start_s, end_s, text)| (start_s, end_s, text.to_owned()));
        let expected =
            [(0.0, 0.1, ""), (0.1, 0.3, "a"), (0.3, 0.5, "e"), (0.5, 0.6, "i"), (0.6, 0.9, ""), (0.9, 1.0, "o")];
        assert_eq!(without_gaps(&given, 1.0), expected);
        assert_eq!(without_gaps(&[], 1.0), [(0.0, 1.0, "")]);
    }

    #[test]
    fn quotes_are_doubled() {
        let tier = Tier { name: "words".into(), intervals: vec![(0.5, 1.0, "say \"ɑː\"".into())] };
        let mut bytes = Vec::new();
        write(&mut bytes, 2.0, &[tier]).unwrap();
        let text = String::from_utf8(bytes).unwrap();
        assert!(text.contains("intervals: size = 3\n"));
        assert!(text.contains("xmin = 0.5\n            xmax = 1\n            text = \"say \"\"ɑː\"\"\"\n"));
    }
}
