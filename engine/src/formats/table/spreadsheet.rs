//! A sheet of an Excel or OpenDocument file, as delimited text with a line for each of its rows.

use std::{io::Cursor, path::Path};

use calamine::{Data, Reader};

use crate::features::table::find_name;
use crate::formats::Cause;

pub fn is_named_as_one(path: &Path) -> bool {
    let is = |ending: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    ["xlsx", "xlsm", "xlsb", "xls", "ods"].iter().any(is)
}

pub fn as_text(path: &Path, sheet: Option<&str>) -> Result<String, Cause> {
    let unreadable = |error: calamine::Error| Cause::Malformed(format!("the spreadsheet cannot be read: {error}"));
    let bytes = std::fs::read(path)?;
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(unreadable)?;
    let mut names = book.sheet_names();
    if let Some(sheet) = sheet {
        let missing = || format!("there is no sheet called \"{sheet}\"; the sheets are {}", names.join(", "));
        let found = find_name(names.iter().map(String::as_str), sheet).ok_or_else(|| Cause::Malformed(missing()))?;
        names = vec![names.swap_remove(found)];
    }
    for name in names {
        let range = book.worksheet_range(&name).map_err(unreadable)?;
        if let Some((first_row, _)) = range.start() {
            let line = |row: &[Data]| row.iter().map(quoted).collect::<Vec<_>>().join("\t") + "\n";
            return Ok("\n".repeat(first_row as usize) + &range.rows().map(line).collect::<String>());
        }
    }
    Ok(String::new())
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
