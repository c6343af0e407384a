//! Tables of numbers and categories, from delimited text or a spreadsheet.

mod layout;

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    path::Path,
};

use unicode_normalization::UnicodeNormalization;

use super::delimited::{Records, as_text, tidy, too_many_cells};
use super::numbers::{Notation, not_a_number};
use super::{Cause, Error, limits, text};
use crate::features::table::{Categories, Cells, Column, Table, find_name};
use crate::maps::table::{Domain, TableMap};
use layout::Layout;

/// What stands for a missing number. Among categories, where "NA" may be a name, only the first two do.
const NO_NUMBER: [&str; 11] = ["", "?", "NA", "N/A", "#N/A", "NaN", "null", "None", "-", "–", "."];
/// A column is one of numbers with mistakes in it, and not of categories, if this share of it are numbers,
const MOSTLY: f32 = 0.8;
/// and more than this many different ones.
const FEW_NUMBERS: usize = 10;

/// How a column is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Numbers,
    Text,
    /// Numbers if all its cells are.
    Either,
    Skipped,
}

/// Reads a CSV or TSV file, or a spreadsheet's `sheet` (by default the first with anything in it). `kinds` is given
/// the columns' names.
pub fn read(path: &Path, sheet: Option<&str>, kinds: impl Fn(&[String]) -> Vec<Kind>) -> Result<Table, Error> {
    let read = || {
        let bytes = text::read_bytes(path, limits::TABLE_MEGABYTES)?;
        let text = as_text(&bytes, sheet)?;
        parse(&text, &Layout::of(&text)?, kinds)
    };
    read().map_err(|cause| Error::new(path, cause))
}

/// Reads the columns that a map needs, with those that hold the rows' names and labels if they are there.
pub fn read_for(path: impl AsRef<Path>, sheet: Option<&str>, map: &TableMap) -> Result<Table, Error> {
    read(path.as_ref(), sheet, |names| kinds_for(map, names))
}

fn kinds_for(map: &TableMap, names: &[String]) -> Vec<Kind> {
    let (card, mut kinds) = (map.card(), vec![Kind::Skipped; names.len()]);
    let texts = [&card.label_column, &card.name_column, &card.group_column].into_iter().flatten();
    let inputs = map.inputs().iter().map(|input| match input.domain {
        Domain::Number { .. } => (&input.name, Kind::Numbers),
        Domain::Category { .. } => (&input.name, Kind::Text),
    });
    let places: HashMap<&String, usize> = names.iter().zip(0..).collect();
    for (name, kind) in texts.map(|name| (name, Kind::Text)).chain(inputs) {
        let column = places.get(name).copied().or_else(|| find_name(names.iter().map(String::as_str), name));
        column.into_iter().for_each(|column| kinds[column] = kind);
    }
    kinds
}

/// Reads rows for a map a few lines at a time, as they come.
pub struct Stream {
    header: String,
    layout: Layout,
    kinds: Vec<Kind>,
}

impl Stream {
    pub fn new(header: &[u8], map: &TableMap) -> Result<Self, Cause> {
        let header = as_text(header, None)?.trim_matches('\n').to_owned();
        let layout = Layout { goes_on: true, ..Layout::of(&header)? };
        Ok(Self { kinds: kinds_for(map, &layout.names), header, layout })
    }

    /// `lines` are whole lines, of which the first is the stream's line `first_line`.
    pub fn rows(&self, lines: &[u8], first_line: usize) -> Result<Table, Cause> {
        let bytes = [self.header.as_bytes(), b"\n", lines].concat();
        as_text(&bytes, None).and_then(|text| parse(&text, &self.layout, |_| self.kinds.clone())).map_err(|cause| {
            match cause {
                Cause::Line { line, problem } => Cause::Line { line: line + first_line - 2, problem },
                other => other,
            }
        })
    }
}

/// A column as it is being read.
struct Filling {
    kind: Kind,
    numbers: Vec<f64>,
    notation: Notation,
    texts: Categories,
    /// The first cell that is no number, and how many there are.
    stray: Option<(Cause, usize)>,
}

impl Filling {
    fn push(&mut self, cell: &str, name: &str, line: usize) -> Result<(), Cause> {
        match self.kind {
            Kind::Skipped => {}
            // An accent can be typed in two ways, which must not make two categories of one.
            Kind::Text if !cell.is_ascii() => self.texts.push(Some(&cell.nfc().collect::<String>())),
            Kind::Text => self.texts.push(Some(cell).filter(|cell| !NO_NUMBER[..2].contains(cell))),
            Kind::Numbers | Kind::Either => {
                let number = self.notation.read(cell, line);
                self.numbers.push(number.unwrap_or(f64::NAN));
                if number.is_none() && !NO_NUMBER.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
                    let problem = || not_a_number(cell, name, line);
                    if self.kind == Kind::Numbers {
                        return Err(problem());
                    }
                    self.stray.get_or_insert_with(|| (problem(), 0)).1 += 1;
                }
            }
        }
        Ok(())
    }

    /// Whether the column has to be read again as text.
    fn turns_out_text(&mut self) -> Result<bool, Cause> {
        let Some((cause, strays)) = self.stray.take() else { return Ok(false) };
        let known: Vec<u64> =
            self.numbers.iter().filter(|value| !value.is_nan()).map(|value| value.to_bits()).collect();
        let mostly_numbers = known.len() as f32 >= MOSTLY * (known.len() + strays) as f32;
        if mostly_numbers && HashSet::<u64>::from_iter(known).len() > FEW_NUMBERS {
            return Err(Cause::Malformed(format!(
                "{cause}, and most of that column are; correct it or empty it, or name the column with --categories"
            )));
        }
        Ok(true)
    }
}

fn parse(text: &str, layout: &Layout, kinds: impl Fn(&[String]) -> Vec<Kind>) -> Result<Table, Cause> {
    let filling = |kind| Filling {
        kind,
        numbers: Vec::new(),
        notation: Notation::default(),
        texts: Categories::default(),
        stray: None,
    };
    let mut columns: Vec<Filling> = kinds(&layout.names).into_iter().map(filling).collect();
    fill(text, layout, &mut columns)?;
    let again = |column: &mut Filling| Ok(filling(if column.turns_out_text()? { Kind::Text } else { Kind::Skipped }));
    let mut texts = columns.iter_mut().map(again).collect::<Result<Vec<_>, Cause>>()?;
    let numeric = || columns.iter().zip(&layout.names).zip(&texts).filter(|(_, again)| again.kind == Kind::Skipped);
    let all = Notation::of_all(numeric().map(|((column, _), _)| &column.notation));
    numeric().try_for_each(|((column, name), _)| column.notation.check(name, &all, layout.separator))?;
    if texts.iter().any(|column| column.kind == Kind::Text) {
        fill(text, layout, &mut texts)?;
    }
    let column = |((first, again), name): ((Filling, Filling), &String)| {
        let cells = match (first.kind, again.kind) {
            (Kind::Skipped, _) => return None,
            (Kind::Text, _) => Cells::Categories(first.texts),
            (_, Kind::Text) => Cells::Categories(again.texts),
            _ => Cells::Numbers(first.numbers),
        };
        Some(Column { name: name.clone(), cells })
    };
    Ok(Table::new(columns.into_iter().zip(texts).zip(&layout.names).filter_map(column).collect()))
}

/// A row of empty cells between others is kept, so that results line up with the rows. Blank lines are no rows.
fn fill(text: &str, layout: &Layout, columns: &mut [Filling]) -> Result<(), Cause> {
    let (mut records, mut empty_rows) = (Records::new(text, layout.separator), 0);
    while let Some((line, record)) = records.advance()? {
        let cells = || record.iter().map(tidy);
        // The header comes again where files were joined end to end.
        if line <= layout.header.line || cells().eq(layout.header.cells.iter().map(String::as_str)) {
            continue;
        }
        if cells().all(|cell| cell.is_empty()) && (record.len() == 1 || !layout.goes_on) {
            empty_rows += usize::from(record.len() > 1);
            continue;
        }
        if record.len() > columns.len() && cells().skip(columns.len()).any(|cell| !cell.is_empty()) {
            return Err(Cause::Line { line, problem: too_many_cells(record.len(), columns.len(), layout.separator) });
        }
        for (n, (column, name)) in columns.iter_mut().zip(&layout.names).enumerate() {
            (0..empty_rows).try_for_each(|_| column.push("", name, line))?;
            column.push(&record.get(n).map_or(Cow::Borrowed(""), tidy), name, line)?;
        }
        empty_rows = 0;
    }
    Ok(())
}
