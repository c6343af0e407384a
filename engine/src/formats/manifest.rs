//! A manifest: a CSV file that lists recordings, with what is known about each.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::delimited::Sheet;
use super::{Cause, Error};

/// One row of a manifest. An empty cell, like a missing column, is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// The recording, resolved against the manifest's folder.
    pub path: PathBuf,
    /// The path as the manifest has it.
    pub written_path: String,
    pub speaker: Option<String>,
    pub label: Option<String>,
    /// How much the recording counts in training; never negative.
    pub weight: Option<f32>,
    pub corpus: Option<String>,
    /// The row's line in the manifest, counted from 1.
    pub line: usize,
    /// The part of the recording that counts, where it is a take from the records. A manifest gives none.
    pub bounds_s: Option<[f64; 2]>,
}

/// Reads a manifest's rows, in order. Only the `path` column is required, and unknown columns are ignored.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Entry>, Error> {
    Ok(read_with_sheet(path.as_ref())?.1)
}

/// The same with the sheet, which has a row for each entry.
pub(super) fn read_with_sheet(path: &Path) -> Result<(Sheet, Vec<Entry>), Error> {
    let sheet = Sheet::read(path, |cells| cells.iter().any(|cell| cell.eq_ignore_ascii_case("path")))?;
    sheet
        .ok_or_else(|| Cause::Malformed("a manifest needs a header with a column called \"path\"".into()))
        .and_then(|sheet| entries(&sheet, path.parent().unwrap_or(path)).map(|entries| (sheet, entries)))
        .map_err(|cause| Error::new(path, cause))
}

fn entries(sheet: &Sheet, folder: &Path) -> Result<Vec<Entry>, Cause> {
    if sheet.rows.is_empty() {
        return Err(Cause::Malformed("the manifest lists no recordings".into()));
    }
    let [path, speaker, label, weight, corpus] =
        ["path", "speaker", "label", "weight", "corpus"].map(|name| sheet.column(name));
    let (path, speaker, label, weight, corpus) = (path?, speaker?, label?, weight?, corpus?);
    let entries = sheet.rows.iter().map(|row| {
        let text =
            |column: Option<usize>| column.map(|column| row.cells[column].clone()).filter(|cell| !cell.is_empty());
        // An accent can be typed in two ways, which must not make two speakers of one.
        let name = |column| text(column).map(|cell| cell.nfc().collect());
        let written_path = text(path).ok_or_else(|| row.problem("the path is empty"))?;
        let weight = weight.map_or(Ok(None), |column| sheet.number(row, column))?.map(|weight| weight as f32);
        if weight.is_some_and(|weight| weight < 0.0 || weight.is_infinite()) {
            return Err(row.problem("the weight is negative or too large"));
        }
        Ok(Entry {
            path: resolve(folder, &written_path),
            written_path,
            speaker: name(speaker),
            label: name(label),
            weight,
            corpus: name(corpus),
            line: row.line,
            bounds_s: None,
        })
    });
    entries.collect()
}

/// Unless a file really has the name as it is written, a backslash separates folders as on Windows, and an accent may
/// be stored in either of Unicode's two ways, as it is in files from a Mac.
fn resolve(folder: &Path, written: &str) -> PathBuf {
    if written.is_ascii() && !written.contains('\\') {
        return folder.join(written);
    }
    let slashed = written.replace('\\', "/");
    let spellings: [String; 3] = [written.to_owned(), slashed.nfc().collect(), slashed.nfd().collect()];
    spellings.iter().map(|name| folder.join(name)).find(|path| path.exists()).unwrap_or_else(|| folder.join(slashed))
}
