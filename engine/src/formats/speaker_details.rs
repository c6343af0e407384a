//! The columns of a manifest that only therapy reads: who each speaker is, and what they were asked to say.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::delimited::{Row, Sheet};
use super::manifest::{self, Entry};
use super::{Cause, Error};

/// An empty cell, like a missing column, is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub age_years: Option<f32>,
    pub female: Option<bool>,
    pub language: Option<String>,
    /// With commas between.
    pub tags: Option<String>,
    pub kind: Option<String>,
    pub prompt: Option<String>,
}

const OLDEST_YEARS: f64 = 120.0;

/// A manifest's rows, in order.
pub fn read(path: &Path) -> Result<Vec<(Entry, Details)>, Error> {
    let (sheet, entries) = manifest::read_with_sheet(path)?;
    let rows = sheet.rows.iter().map(|row| details(&sheet, row));
    let details: Vec<Details> = rows.collect::<Result<_, _>>().map_err(|cause| Error::new(path, cause))?;
    Ok(entries.into_iter().zip(details).collect())
}

pub(super) fn is_female(sex: &str) -> Option<bool> {
    match sex.to_lowercase().as_str() {
        "f" | "female" | "girl" | "w" | "woman" => Some(true),
        "m" | "male" | "boy" | "man" => Some(false),
        _ => None,
    }
}

fn details(sheet: &Sheet, row: &Row) -> Result<Details, Cause> {
    let text = |name| {
        Ok::<_, Cause>(
            sheet
                .column(name)?
                .map(|column| row.cells[column].nfc().collect())
                .filter(|cell: &String| !cell.is_empty()),
        )
    };
    let age = sheet.column("age")?.map_or(Ok(None), |column| sheet.number(row, column))?;
    if age.is_some_and(|age| !(0.0..=OLDEST_YEARS).contains(&age)) {
        return Err(row.problem("the age should be in years"));
    }
    let female = text("sex")?.map(|sex| {
        is_female(&sex).ok_or_else(|| row.problem(format!("the sex is \"{sex}\"; write f or m, or leave it empty")))
    });
    Ok(Details {
        age_years: age.map(|age| age as f32),
        female: female.transpose()?,
        language: text("language")?,
        tags: text("tags")?.or(text("group")?),
        kind: text("kind")?,
        prompt: text("prompt")?.or(text("text")?),
    })
}
