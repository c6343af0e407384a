//! Reads a TextGrid in either of Praat's text forms. Both are the same series of numbers and quoted texts, and the
//! long one only adds words between them.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::Tier;
use crate::formats::{Cause, Error, limits, text};

/// The interval tiers, with only the intervals that have a label.
pub fn read(path: &Path) -> Result<Vec<Tier>, Error> {
    let parsed = text::read_bytes(path, limits::LIST_MEGABYTES).and_then(|bytes| {
        if bytes.starts_with(b"ooBinaryFile") {
            return Err(Cause::Unsupported("this TextGrid is binary; save it from Praat as a text file".into()));
        }
        parse(&text::decode(&bytes, "save it from Praat as UTF-8")?)
    });
    parsed.map_err(|cause| Error::new(path, cause))
}

fn parse(text: &str) -> Result<Vec<Tier>, Cause> {
    let mut words = Words { whole: text, rest: text };
    if !words.text().is_ok_and(|kind| kind.starts_with("ooTextFile")) || words.text()? != "TextGrid" {
        return Err(Cause::Malformed("this is not a TextGrid".into()));
    }
    words.span()?;
    let mut tiers = Vec::new();
    for _ in 0..if words.rest.trim_end().ends_with("<absent>") { 0 } else { words.count()? } {
        let has_intervals = match words.text()?.to_lowercase().as_str() {
            "intervaltier" => true,
            "texttier" => false,
            _ => return Err(words.problem("a tier should begin here; the one before may be miscounted")),
        };
        let name = words.text()?;
        words.span()?;
        let mut intervals = Vec::new();
        for _ in 0..words.count()? {
            let [start_s, end_s] = if has_intervals { words.span()? } else { [words.number()?; 2] };
            let label = words.text()?;
            intervals.extend((!label.is_empty()).then_some((start_s, end_s, label)));
        }
        tiers.extend(has_intervals.then_some(Tier { name, intervals }));
    }
    match words.next() {
        Some(_) => Err(words.problem("there are more tiers or intervals than the TextGrid says that it has")),
        None => Ok(tiers),
    }
}

struct Words<'a> {
    whole: &'a str,
    rest: &'a str,
}

impl<'a> Words<'a> {
    /// The next number, or quoted text with its quotes.
    fn next(&mut self) -> Option<&'a str> {
        loop {
            self.rest = self.rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '=');
            let length = match self.rest.chars().next()? {
                '"' => {
                    // A quote within a text is doubled, so the text ends after an even number of them.
                    let mut closing = self.rest.match_indices('"').skip(1).step_by(2).map(|(at, _)| at + 1);
                    closing.find(|&end| !self.rest[end..].starts_with('"'))?
                }
                '!' => self.rest.find('\n')?,
                _ => self.rest.find(|letter: char| letter.is_whitespace() || letter == '=').unwrap_or(self.rest.len()),
            };
            let word;
            (word, self.rest) = self.rest.split_at(length);
            if word.starts_with(|letter: char| letter.is_ascii_digit() || "\"-.".contains(letter)) {
                return Some(word);
            }
        }
    }

    fn problem(&self, problem: impl Into<String>) -> Cause {
        Cause::Line { line: self.whole[..self.whole.len() - self.rest.len()].lines().count(), problem: problem.into() }
    }

    fn word(&mut self) -> Result<&'a str, Cause> {
        self.next().ok_or_else(|| self.problem("the TextGrid ends too early"))
    }

    fn text(&mut self) -> Result<String, Cause> {
        let word = self.word()?;
        let inner = word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let inner = inner.ok_or_else(|| self.problem(format!("a text in quotes should stand in place of {word}")))?;
        Ok(inner.trim().replace("\"\"", "\"").nfc().collect())
    }

    fn number(&mut self) -> Result<f64, Cause> {
        let word = self.word()?;
        let number = word.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.problem(format!("a number should stand in place of {word}")))
    }

    fn count(&mut self) -> Result<usize, Cause> {
        Ok(self.number()? as usize)
    }

    fn span(&mut self) -> Result<[f64; 2], Cause> {
        let [start_s, end_s] = [self.number()?, self.number()?];
        if end_s < start_s { Err(self.problem("an interval ends before it starts")) } else { Ok([start_s, end_s]) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHORT: &str = "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n0\n2\n<exists>\n2\n\"TextTier\"\n\
        \"bells\"\n0\n2\n1\n0.9\n\"ding\"\n\"IntervalTier\" ! 3 of them\n\"words\"\n0\n2\n2\n0\n0.5\n\"\"\n0.5\n2\n\"a \"\"b\"\" = 1\"\n";

    #[test]
    fn the_short_form_and_the_long_one_give_the_labelled_intervals() {
        let tiers = [Tier { name: "words".into(), intervals: vec![(0.5, 2.0, "a \"b\" = 1".into())] }];
        assert_eq!(parse(SHORT).unwrap(), tiers);
        let mut long = Vec::new();
        crate::formats::textgrid::write(&mut long, 2.0, &tiers).unwrap();
        assert_eq!(parse(str::from_utf8(&long).unwrap()).unwrap(), tiers);
    }

    #[test]
    fn a_miscounted_or_cut_file_is_refused_with_its_line() {
        let error = |text: &str| parse(text).unwrap_err().to_string();
        assert_eq!(error(&SHORT[..SHORT.len() - 17]), "line 23: the TextGrid ends too early");
        assert!(error(&SHORT.replace("2\n2\n0\n0.5", "2\n1\n0\n0.5")).contains("more tiers or intervals"));
        assert_eq!(error("path,label"), "this is not a TextGrid");
    }
}
