//! Finds a table's separator and header, when nothing is known of its columns.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use crate::formats::Cause;
use crate::formats::delimited::{MAX_TITLE_ROWS, Row, SEPARATORS, count_lines, rows};
use crate::formats::{limits, numbers::Notation};

pub struct Layout {
    pub separator: u8,
    pub header: Row,
    /// The header's cells, with a number for each column that has no name.
    pub names: Vec<String>,
    /// Whether more rows may follow, so that empty ones at the end are not just padding.
    pub goes_on: bool,
}

impl Layout {
    /// The header is the first row that fills more than half the usual width, which titles do not. The separator is
    /// the one under which that row comes soonest, since decimal commas split the rows and leave the header whole.
    pub fn of(text: &str) -> Result<Self, Cause> {
        let lines = count_lines(text)?;
        let header_with = |separator| {
            let rows: Vec<Row> = rows(text, separator).take(2 * MAX_TITLE_ROWS).flatten().collect();
            let used = |row: &Row| row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            let mut widths: Vec<usize> = rows.iter().map(used).collect();
            widths.sort_unstable();
            let width = *widths.get(widths.len() / 2)?;
            let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
            // A table of two columns may have no name for the first.
            let is_header = |(_, row): &(_, Row)| 2 * filled(row) > width || row.cells[0].is_empty() && width == 2;
            let (titles, header) = rows.into_iter().enumerate().find(is_header)?;
            // A single column with decimal commas, under its name.
            let is_one_number = width == 2 && header.cells.iter().all(|cell| cell.parse::<i64>().is_ok());
            (titles == 0 || separator != b',' || !is_one_number).then_some((separator, width, header))
        };
        let found = SEPARATORS.into_iter().filter_map(header_with);
        let best = found.min_by_key(|(_, width, header)| (*width == 1, header.line, usize::MAX - width));
        let (separator, _, header) = best.ok_or_else(|| Cause::Malformed("there is no table in it".into()))?;
        limits::check(lines * header.cells.len(), limits::TABLE_CELLS, "cells")?;

        // Numbers in order, such as wavelengths or years, are names too.
        let numbers: Vec<f64> = header.cells.iter().filter_map(|cell| Notation::default().read(cell, 0)).collect();
        let rising = numbers.is_sorted_by(|a, b| a < b);
        let in_order = match numbers.len() {
            ..8 => rising && numbers.iter().all(|number| number.fract() == 0.0),
            _ => rising || numbers.is_sorted_by(|a, b| a > b),
        };
        if 2 * numbers.len() >= header.cells.len() && !in_order {
            return Err(header.problem("this row holds numbers; a table starts with a row that names its columns"));
        }
        let name = |(n, cell): (usize, &String)| match cell.as_str() {
            "" => format!("column {}", n + 1),
            cell => cell.nfc().collect(),
        };
        let (names, mut seen): (Vec<String>, _) = (header.cells.iter().enumerate().map(name).collect(), HashSet::new());
        if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
            return Err(header.problem(format!("two columns are called \"{name}\"; rename one")));
        }
        Ok(Self { separator, header, names, goes_on: false })
    }
}
