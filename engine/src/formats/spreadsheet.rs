//! A sheet of an Excel or OpenDocument file, as delimited text with a line for each of its rows.

use std::io::Cursor;

use calamine::{Data, DataRef, Range, Reader, Sheets};

use super::{Cause, limits};
use crate::features::table::find_name;

/// By its contents, since instruments call their text files `.xls`: a ZIP archive, or Microsoft's older container.
pub(super) fn is_one(bytes: &[u8]) -> bool {
    [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"].iter().any(|mark| bytes.starts_with(*mark))
}

pub(super) fn as_text(bytes: &[u8], sheet: Option<&str>) -> Result<String, Cause> {
    limits::check_size(bytes.len() as u64, limits::LIST_MEGABYTES)?;
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let mut names = book.sheet_names();
    if let Some(sheet) = sheet {
        let missing = || format!("there is no sheet called \"{sheet}\"; the sheets are {}", names.join(", "));
        let found = find_name(names.iter().map(String::as_str), sheet).ok_or_else(|| Cause::Malformed(missing()))?;
        names = vec![names.swap_remove(found)];
    }
    for name in names {
        let range = cells(&mut book, &name)?;
        if let Some((first_row, _)) = range.start() {
            let line = |row: &[Data]| row.iter().map(quoted).collect::<Vec<_>>().join("\t") + "\n";
            return Ok("\n".repeat(first_row as usize) + &range.rows().map(line).collect::<String>());
        }
    }
    Ok(String::new())
}

fn cells(book: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Result<Range<Data>, Cause> {
    // A range has room for every cell within its corners, so one stray cell far from the rest would take gigabytes.
    if let Sheets::Xlsx(book) = book
        && let Ok(mut reader) = book.worksheet_cells_reader(sheet)
    {
        let (mut cells, mut rows, mut columns) = (Vec::new(), 0, 0);
        while let Some(cell) = reader.next_cell().map_err(unreadable)? {
            let (place @ (row, column), value) = (cell.get_position(), cell.get_value());
            if *value != DataRef::Empty {
                (rows, columns) = (rows.max(row as usize + 1), columns.max(column as usize + 1));
                limits::check(rows.saturating_mul(columns), limits::LIST_CELLS, "cells up to its furthest one")?;
                cells.push(calamine::Cell::new(place, value.clone().into()));
            }
        }
        return Range::from_sparse(cells).map_err(unreadable);
    }
    book.worksheet_range(sheet).map_err(unreadable)
}

fn unreadable(error: impl std::fmt::Display) -> Cause {
    Cause::Malformed(format!("the spreadsheet cannot be read: {error}"))
}

fn quoted(cell: &Data) -> String {
    let text = match cell {
        Data::DateTime(moment) if moment.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string(),
    };
    format!("\"{}\"", text.replace('"', "\"\"").replace(['\n', '\r'], " "))
}
