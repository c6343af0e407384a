//! Lists of things to say: a text file with one on each line, or a table with a column called `prompt` or `text`.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::delimited::{Sheet, as_text};
use super::{Cause, Error, has_extension, limits, spreadsheet, text};

const TEXT_COLUMNS: [&str; 4] = ["prompt", "text", "sentence", "word"];

/// What a table says of a prompt. Its other columns are ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompt {
    pub text: String,
    /// The vowel that it is meant to draw out, as a map's label.
    pub vowel: Option<String>,
    /// `vowel`, `syllable` or `word`, as written.
    pub kind: Option<String>,
    /// The syllable that the vowel is in, counted from 1.
    pub syllable: Option<u8>,
    /// The line that it is on, counted from 1.
    pub line: usize,
}

pub fn read(path: &Path) -> Result<Vec<Prompt>, Error> {
    let read = || {
        let bytes = text::read_bytes(path, limits::LIST_MEGABYTES)?;
        match has_extension(path, &["csv", "tsv"]) || spreadsheet::is_one(&bytes) {
            true => parse(&as_text(&bytes, None)?, true),
            false => parse(&text::decode(&bytes, "save the file with the encoding UTF-8")?, false),
        }
    };
    read().map_err(|cause| Error::new(path, cause))
}

/// `is_table` says that the text is known to be CSV, so that a line with separators in it is not a sentence.
pub fn parse(text: &str, is_table: bool) -> Result<Vec<Prompt>, Cause> {
    let text: String = text.nfc().collect();
    let is_header = |cells: &[String]| {
        let has = |cells: &[String], names: &[&str]| {
            cells.iter().any(|cell| names.iter().any(|name| cell.eq_ignore_ascii_case(name)))
        };
        // Further along, "word" may be a prompt's kind. And in plain text, "Text, please" is something to say.
        (has(cells, &TEXT_COLUMNS[..3])
            || has(&cells[..1], &["word"])
            || has(cells, &["word"]) && has(cells, &["vowel"]))
            && (is_table || has(cells, &["vowel", "kind"]))
    };
    let prompts = match Sheet::parse(&text, is_header)? {
        Some(sheet) => from_table(&sheet)?,
        None if is_table => {
            return Err(Cause::Malformed("a table of prompts needs a header with a column called \"prompt\"".into()));
        }
        None => {
            let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, text)| !text.is_empty());
            lines.map(|(line, text)| Prompt { text: text.to_owned(), line, ..Prompt::default() }).collect()
        }
    };
    if prompts.is_empty() { Err(Cause::Malformed("there are no prompts in it".into())) } else { Ok(prompts) }
}

fn from_table(sheet: &Sheet) -> Result<Vec<Prompt>, Cause> {
    let text = TEXT_COLUMNS.iter().find_map(|name| sheet.column(name).transpose()).transpose()?;
    let (vowel, kind, syllable) = (sheet.column("vowel")?, sheet.column("kind")?, sheet.column("syllable")?);
    let prompts = sheet.rows.iter().map(|row| {
        let cell = |column: Option<usize>| Some(row.cells[column?].clone()).filter(|cell| !cell.is_empty());
        let place = syllable.map_or(Ok(None), |column| sheet.number(row, column))?;
        if place.is_some_and(|place| !(1.0..=99.0).contains(&place) || place.fract() != 0.0) {
            return Err(row.problem("the syllable should be a whole number from 1 up"));
        }
        Ok(Prompt {
            text: cell(text).ok_or_else(|| row.problem("the prompt is empty"))?,
            vowel: cell(vowel),
            kind: cell(kind),
            syllable: place.map(|place| place as u8),
            line: row.line,
        })
    });
    prompts.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str, is_table: bool) -> Result<Vec<String>, String> {
        Ok(parse(text, is_table).map_err(|cause| cause.to_string())?.into_iter().map(|prompt| prompt.text).collect())
    }

    #[test]
    fn no_line_of_plain_text_and_no_row_of_a_table_is_taken_for_a_header() {
        assert_eq!(texts("Hello\n\n Text, please \nword\n", false).unwrap(), ["Hello", "Text, please", "word"]);
        assert_eq!(texts("Our list\nWord;Vowel\npan;a\n", false).unwrap(), ["pan"]);
        assert!(texts("pan,a,word\nsol,o,word\n", true).unwrap_err().contains("needs a header"));
    }
}
