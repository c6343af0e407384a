//! Delimited text as people and spreadsheets save it: any usual separator, UTF-8 or UTF-16, any line ends, stray
//! spaces, empty rows and titles above the header.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use super::numbers::{Notation, not_a_number};
use super::{Cause, Error, limits, spreadsheet, text};

/// In order of preference when they give the header equally many columns.
pub(super) const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many rows of titles and notes may stand above the header.
pub(super) const MAX_TITLE_ROWS: usize = 50;

/// A header and the rows below it, all of one width.
#[derive(Debug)]
pub struct Sheet {
    pub header: Row,
    pub rows: Vec<Row>,
    separator: u8,
    /// Of each column, and of all together, once a number has been asked for.
    notations: OnceCell<(Vec<Notation>, Notation)>,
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
        let read = || Self::parse(&as_text(&text::read_bytes(path, limits::LIST_MEGABYTES)?, None)?, is_header);
        read().map_err(|cause| Error::new(path, cause))
    }

    pub(super) fn parse(text: &str, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Self>, Cause> {
        let lines = count_lines(text)?;
        let header_with = |separator| {
            let header = rows(text, separator).take(MAX_TITLE_ROWS + 1).flatten().find(|row| is_header(&row.cells))?;
            Some((separator, header))
        };
        let widest = SEPARATORS.into_iter().rev().filter_map(header_with).max_by_key(|(_, header)| header.cells.len());
        let Some((separator, header)) = widest else { return Ok(None) };

        let width = header.cells.len();
        limits::check(lines * width, limits::LIST_CELLS, "cells")?;
        let mut body = Vec::new();
        for row in rows(text, separator) {
            let mut row = row?;
            // The header comes again where files were joined end to end.
            if row.line <= header.line || row.cells == header.cells {
                continue;
            }
            if row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                return Err(row.problem(too_many_cells(row.cells.len(), width, separator)));
            }
            row.cells.resize(width, String::new());
            body.push(row);
        }
        Ok(Some(Self { header, rows: body, separator, notations: OnceCell::new() }))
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
        let (columns, all) = self.notations.get_or_init(|| {
            let mut columns = vec![Notation::default(); self.header.cells.len()];
            for row in &self.rows {
                for (column, cell) in columns.iter_mut().zip(&row.cells) {
                    column.read(cell, row.line);
                }
            }
            let all = Notation::of_all(columns.iter());
            (columns, all)
        });
        columns[column].check(name, all, self.separator)?;
        Notation::default().read(cell, row.line).map(Some).ok_or_else(|| not_a_number(cell, name, row.line))
    }
}

pub(super) fn too_many_cells(count: usize, width: usize, separator: u8) -> String {
    let separator = char::from(separator);
    format!("there are {count} cells, and the header has {width}; put a cell that contains {separator:?} in quotes")
}

impl Row {
    pub fn problem(&self, problem: impl Into<String>) -> Cause {
        Cause::Line { line: self.line, problem: problem.into() }
    }
}

/// Delimited text as it is, and a spreadsheet's `sheet` as delimited text.
pub(super) fn as_text<'a>(bytes: &'a [u8], sheet: Option<&str>) -> Result<Cow<'a, str>, Cause> {
    match spreadsheet::is_one(bytes) {
        true => spreadsheet::as_text(bytes, sheet).map(Cow::Owned),
        false => text::decode(bytes, "save the file as \"CSV UTF-8\""),
    }
}

/// Refuses a text with too many lines or columns before any of it is taken apart.
pub(super) fn count_lines(text: &str) -> Result<usize, Cause> {
    let mut lines = 0;
    for line in text.lines() {
        if line.len() >= limits::COLUMNS {
            let columns = SEPARATORS.map(|separator| 1 + line.bytes().filter(|&byte| byte == separator).count());
            limits::check(columns.into_iter().max().unwrap_or(0), limits::COLUMNS, "columns")?;
        }
        lines += 1;
    }
    limits::check(lines, limits::LINES, "lines").map(|()| lines)
}

/// Row after row in one buffer, for texts too long to give each cell its own.
pub(super) struct Records<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    record: csv::StringRecord,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Self { text, reader, record: csv::StringRecord::new() }
    }

    /// The next row's line, and its cells before they are [tidied](tidy).
    pub fn advance(&mut self) -> Result<Option<(usize, &csv::StringRecord)>, Cause> {
        let start = self.reader.position().clone();
        if !self.reader.read_record(&mut self.record).map_err(|error| Cause::Malformed(error.to_string()))? {
            return Ok(None);
        }
        let written = &self.text[start.byte() as usize..self.reader.position().byte() as usize];
        let line = start.line() as usize + written.bytes().take_while(|&byte| byte == b'\n').count();
        // The parser lets a stray quotation mark swallow the rows up to the next one.
        let is_closed = |cell: &str| {
            [cell, cell.trim_end()].iter().any(|cell| written.contains(&format!("\"{}\"", cell.replace('"', "\"\""))))
        };
        if self.record.as_slice().contains('\n')
            && !self.record.iter().filter(|cell| cell.contains('\n')).all(is_closed)
        {
            return Err(Cause::Line { line, problem: "a quotation mark is opened and never closed".into() });
        }
        Ok(Some((line, &self.record)))
    }
}

/// The rows that are not empty.
pub(super) fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row, Cause>> {
    let mut records = Records::new(text, separator);
    let row = |(line, record): (usize, &csv::StringRecord)| Row {
        line,
        cells: record.iter().map(|cell| tidy(cell).into_owned()).collect(),
    };
    std::iter::from_fn(move || records.advance().map(|next| next.map(row)).transpose())
        .filter(|row| !matches!(row, Ok(row) if row.cells.iter().all(String::is_empty)))
}

#[inline]
pub(super) fn tidy(cell: &str) -> Cow<'_, str> {
    if matches!(cell.as_bytes(), [first, .., last] if (b'('..=b'~').contains(first) && last.is_ascii_graphic()) {
        return cell.into();
    }
    let trimmed = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    // The parser takes a quote that follows a space as part of the text.
    let quoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| cell.starts_with(' '));
    let text: Cow<str> = quoted.map_or(trimmed.into(), |inner| inner.replace("\"\"", "\"").into());
    if text.starts_with('\'') && is_formula(&text) { text[1..].to_owned().into() } else { text }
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
