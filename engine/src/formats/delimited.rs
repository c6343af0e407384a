//! Delimited text as people and spreadsheets save it: any usual separator, UTF-8 or UTF-16, any line ends, stray
//! spaces, empty rows and titles above the header.

use std::borrow::Cow;
use std::path::Path;

use super::{Cause, Error};

/// In order of preference when they give the header equally many columns.
const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many rows of titles and notes may stand above the header.
const MAX_TITLE_ROWS: usize = 50;

/// A header and the rows below it, all of one width.
#[derive(Debug)]
pub struct Sheet {
    pub header: Row,
    pub rows: Vec<Row>,
    separator: u8,
}

#[derive(Debug)]
pub struct Row {
    /// Where the row starts, counted from 1 as in an editor.
    pub line: usize,
    /// Without surrounding spaces.
    pub cells: Vec<String>,
}

impl Sheet {
    /// Reads the rows below the first one that `is_header` accepts, or gives `None` if it accepts none.
    pub fn read(path: &Path, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Self>, Error> {
        let bytes = std::fs::read(path).map_err(|error| Error::new(path, error))?;
        decode(&bytes).and_then(|text| Self::parse(&text, is_header)).map_err(|cause| Error::new(path, cause))
    }

    pub(super) fn parse(text: &str, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Self>, Cause> {
        let header_with = |separator| {
            let header = rows(text, separator).take(MAX_TITLE_ROWS + 1).flatten().find(|row| is_header(&row.cells))?;
            Some((separator, header))
        };
        let widest = SEPARATORS.into_iter().rev().filter_map(header_with).max_by_key(|(_, header)| header.cells.len());
        let Some((separator, header)) = widest else { return Ok(None) };

        let width = header.cells.len();
        let mut body = Vec::new();
        for row in rows(text, separator) {
            let mut row = row?;
            // The header comes again where files were joined end to end.
            if row.line <= header.line || row.cells == header.cells {
                continue;
            }
            if row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                let (count, separator) = (row.cells.len(), char::from(separator));
                return Err(row.problem(format!(
                    "there are {count} cells, and the header has {width}; put a cell that contains {separator:?} in quotes"
                )));
            }
            row.cells.resize(width, String::new());
            body.push(row);
        }
        Ok(Some(Self { header, rows: body, separator }))
    }

    /// The column called `name`, in any letter case.
    pub fn column(&self, name: &str) -> Result<Option<usize>, Cause> {
        let mut matching = self.header.cells.iter().enumerate().filter(|(_, cell)| cell.eq_ignore_ascii_case(name));
        match (matching.next(), matching.next()) {
            (_, Some(_)) => Err(self.header.problem(format!("two columns are called \"{name}\"; rename one"))),
            (first, None) => Ok(first.map(|(column, _)| column)),
        }
    }

    /// The finite number in a cell, written with a decimal point or comma, or `None` if the cell is empty.
    pub fn number(&self, row: &Row, column: usize) -> Result<Option<f64>, Cause> {
        let (cell, name) = (&row.cells[column], &self.header.cells[column]);
        if cell.is_empty() {
            return Ok(None);
        }
        let number = cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
        let number = number.ok_or_else(|| row.problem(format!("\"{cell}\" under \"{name}\" is not a number")))?;
        // Where commas are the decimal mark, spreadsheets separate cells with semicolons.
        let may_be_thousands = self.separator != b';'
            && cell.split_once(',').is_some_and(|(_, digits)| digits.len() == 3 && number.abs() >= 1.0);
        if may_be_thousands {
            let (large, small) = (cell.replace(',', ""), cell.replace(',', "."));
            return Err(row.problem(format!("\"{cell}\" under \"{name}\" is ambiguous; write {large} or {small}")));
        }
        Ok(Some(number))
    }
}

impl Row {
    pub fn problem(&self, problem: impl Into<String>) -> Cause {
        Cause::Line { line: self.line, problem: problem.into() }
    }
}

/// The text, with `\n` for every kind of line end.
pub(super) fn decode(bytes: &[u8]) -> Result<String, Cause> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.lines().position(|line| line.contains('\0') || malformed && line.contains('\u{fffd}')) {
        Some(index) => Err(Cause::Line {
            line: index + 1,
            problem: "this is not UTF-8 text; save the file as \"CSV UTF-8\"".into(),
        }),
        None => Ok(text),
    }
}

/// The rows that are not empty.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row, Cause>> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let next_row = move || {
        let start = reader.position().clone();
        match reader.read_record(&mut record) {
            Ok(true) => {}
            Ok(false) => return None,
            Err(error) => return Some(Err(Cause::Malformed(error.to_string()))),
        }
        let written = &text[start.byte() as usize..reader.position().byte() as usize];
        let blank_lines = written.bytes().take_while(|&byte| byte == b'\n').count();
        let row = Row { line: start.line() as usize + blank_lines, cells: record.iter().map(tidy).collect() };
        if record.as_slice().contains('\n') && written.matches('"').count() % 2 == 1 {
            return Some(Err(row.problem("a quotation mark is opened and never closed")));
        }
        Some(Ok(row))
    };
    std::iter::from_fn(next_row).filter(|row| !matches!(row, Ok(row) if row.cells.iter().all(String::is_empty)))
}

fn tidy(cell: &str) -> String {
    let trimmed = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    // The parser takes a quote that follows a space as part of the text.
    let quoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| cell.starts_with(' '));
    let text = quoted.map_or_else(|| trimmed.to_owned(), |inner| inner.replace("\"\"", "\""));
    if text.starts_with('\'') && is_formula(&text) { text[1..].to_owned() } else { text }
}

/// A cell as it is to be written: text that a spreadsheet would run as a formula gets an apostrophe before it,
/// which reading takes off again.
pub fn guarded(cell: &str) -> Cow<'_, str> {
    if is_formula(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// Numbers are not, nor lone signs, which can be phonemes.
fn is_formula(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'').trim_start();
    bare.starts_with(['=', '+', '-', '@']) && bare.len() > 1 && !bare.parse::<f64>().is_ok_and(f64::is_finite)
}
