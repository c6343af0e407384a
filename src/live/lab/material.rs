//! A file that is open for training: a table, or a manifest of clips.

use std::{path::PathBuf, sync::Arc};

use crate::features::table::{Cells, Column, Table};
use crate::formats::{audio::AudioFile, manifest, manifest::Entry};
use crate::training::table::{Data, Roles};

/// A table that has a column called `path` is a manifest if one of so many of its first rows names a recording.
const ROWS_TO_TRY: usize = 5;

pub struct Material {
    pub path: PathBuf,
    pub roles: Roles,
    /// Its size, in words.
    pub summary: String,
    /// Why it cannot be trained on as its roles are.
    pub obstacle: Option<String>,
    pub notes: Vec<String>,
    pub label: Option<String>,
    /// Empty for a manifest.
    pub columns: Vec<ColumnUse>,
    pub(super) contents: Contents,
}

pub(super) enum Contents {
    Table(Arc<Table>),
    Clips(Vec<Entry>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnUse {
    pub name: String,
    pub is_input: bool,
    /// How many it has, if it is read as categories.
    pub categories: Option<usize>,
}

impl Material {
    pub(super) fn read(path: PathBuf, roles: Roles) -> Result<Self, String> {
        if AudioFile::open(&path).is_ok() {
            return Err("This is one recording. For a map of sounds, open a CSV file that lists clips under “path” and “label”.".into());
        }
        let table = roles.read(&path, None).map_err(|error| error.to_string())?;
        let entries = table.column("path").and_then(|_| manifest::read(&path).ok());
        let only_names = table.columns().iter().all(|column| matches!(column.cells, Cells::Categories(_)))
            && table.columns().len() <= 3;
        let are_clips = |entries: &Vec<Entry>| {
            only_names || entries.iter().take(ROWS_TO_TRY).any(|entry| AudioFile::open(&entry.path).is_ok())
        };
        if let Some(entries) = entries.filter(are_clips) {
            let labelled = entries.iter().any(|entry| entry.label.is_some());
            let summary = format!("{} clips, {} labels", entries.len(), if labelled { "with" } else { "without" });
            let (notes, columns, contents) = (Vec::new(), Vec::new(), Contents::Clips(entries));
            return Ok(Self { path, roles, summary, obstacle: None, notes, label: None, columns, contents });
        }
        let data = Data::new(&table, &roles);
        // The inputs are still to be shown when it is the label that is wrong.
        let unlabelled = data
            .is_err()
            .then(|| Data::new(&table, &Roles { label: crate::training::table::Label::None, ..roles.clone() }));
        let usable = data.as_ref().ok().or(unlabelled.as_ref().and_then(|data| data.as_ref().ok()));
        let column_use = |column: &Column| ColumnUse {
            is_input: usable.is_some_and(|data| data.inputs.iter().any(|input| std::ptr::eq(*input, column))),
            name: column.name.clone(),
            categories: if let Cells::Categories(own) = &column.cells { Some(own.names().len()) } else { None },
        };
        Ok(Self {
            summary: format!("{} rows, {} columns", table.rows(), table.columns().len()),
            obstacle: data.as_ref().err().map(|error| format!("It cannot be trained on: {error}.")),
            notes: usable.map(|data| data.notes.clone()).unwrap_or_default(),
            label: roles.label_column(&table).map(|column| column.name.clone()),
            columns: table.columns().iter().map(column_use).collect(),
            path,
            roles,
            contents: Contents::Table(table.into()),
        })
    }

    pub fn is_of_sounds(&self) -> bool {
        matches!(self.contents, Contents::Clips(_))
    }
}
