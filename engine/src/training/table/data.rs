//! What each of a table's columns is to training: an input, the label, a group, or nothing.

use std::{collections::HashMap, path::Path};

use unicode_normalization::UnicodeNormalization;

use super::{Error, identifiers};
use crate::features::table::{Cells, Column, Table, same_name};
use crate::formats::{self, table::Kind};

const USUAL_LABEL: &str = "label";
const USUAL_GROUP: &str = "speaker";
const TOTALS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];
const MOST_LABELS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Label {
    /// The column called `label`, if there is one.
    #[default]
    Usual,
    Column(String),
    None,
}

/// What the user says of the columns, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roles {
    pub label: Label,
    /// Rows that share a value in it stay on one side of every split. By default it is `speaker`, if there is one.
    pub group: Option<String>,
    pub ignored: Vec<String>,
    /// Inputs, even though they look like identifiers.
    pub used: Vec<String>,
    /// Numbers that stand for categories.
    pub categories: Vec<String>,
}

fn is_among(name: &str, names: &[String]) -> bool {
    names.iter().any(|own| same_name(own, name))
}

impl Roles {
    /// Reads a table, keeping labels, groups and identifiers as they are written.
    pub fn read(&self, path: impl AsRef<Path>, sheet: Option<&str>) -> Result<Table, formats::Error> {
        let kind = |name: &String| {
            let special =
                [self.label_name(), Some(self.group_name())].into_iter().flatten().any(|own| same_name(own, name));
            let named = identifiers::is_named_as_one(name) && !is_among(name, &self.used);
            let text = special || named || is_among(name, &self.categories) || is_among(name, &self.ignored);
            if text { Kind::Text } else { Kind::Either }
        };
        formats::table::read(path.as_ref(), sheet, |names| names.iter().map(kind).collect())
    }

    pub fn label_column<'a>(&self, table: &'a Table) -> Option<&'a Column> {
        table.column(self.label_name()?)
    }

    fn label_name(&self) -> Option<&str> {
        match &self.label {
            Label::Usual => Some(USUAL_LABEL),
            Label::Column(name) => Some(name),
            Label::None => None,
        }
    }

    fn group_name(&self) -> &str {
        self.group.as_deref().unwrap_or(USUAL_GROUP)
    }
}

/// A table made ready for training.
pub struct Data<'a> {
    pub(super) table: &'a Table,
    pub inputs: Vec<&'a Column>,
    /// Those with a value in some input.
    pub rows: Vec<usize>,
    /// In order. Empty if there are fewer than two.
    pub labels: Vec<String>,
    pub(super) label_of: Vec<Option<usize>>,
    pub(super) of_clips: bool,
    pub label_column: Option<&'a Column>,
    pub group_column: Option<&'a Column>,
    pub name_column: Option<&'a Column>,
    /// What was left out or is odd, in words.
    pub notes: Vec<String>,
}

impl<'a> Data<'a> {
    pub fn new(table: &'a Table, roles: &Roles) -> Result<Self, Error> {
        let label = if let Label::Column(name) = &roles.label { Some(name) } else { None };
        let mut named =
            label.into_iter().chain(&roles.group).chain(&roles.ignored).chain(&roles.used).chain(&roles.categories);
        if let Some(name) = named.find(|name| table.column(name).is_none()) {
            return Err(Error::NoSuchColumn(name.clone()));
        }
        let label_column = roles.label_column(table);
        let is = |own: Option<&Column>, column: &Column| own.is_some_and(|own| std::ptr::eq(own, column));
        let group_column = table.column(roles.group_name()).filter(|own| !is(label_column, own));
        let (mut inputs, mut notes, mut name_column) = (Vec::new(), Vec::new(), None);
        for column in table.columns() {
            let (name, used) = (&column.name, is_among(&column.name, &roles.used));
            let unwanted_label = roles.label == Label::None && same_name(name, USUAL_LABEL) && !used;
            if is(label_column, column) || is_among(name, &roles.ignored) || unwanted_label {
            } else if is(group_column, column) && !used {
                notes.push(format!("\"{name}\" is no input: it keeps related rows together when the map is scored."));
            } else if !(0..table.rows()).any(|row| column.has(row)) {
                notes.push(format!("\"{name}\" is left out: it is empty."));
            } else if let Some(sign) = identifiers::sign_of_one(column, table.rows()).filter(|_| !used) {
                notes.push(format!("\"{name}\" is left out: {sign}."));
                name_column.get_or_insert(column);
            } else {
                notes.extend(stray_text(column).filter(|_| !is_among(name, &roles.categories)));
                inputs.push(column);
            }
        }
        let mut data = Self { group_column, name_column, notes, ..Self::of_inputs(table, inputs) };
        if let Some(word) = last_row_total(table) {
            data.rows.retain(|row| row + 1 < table.rows());
            data.notes.push(format!("The last row is left out: it is called \"{word}\"."));
        }
        data.labelled_by(label_column)
    }

    pub(super) fn of_inputs(table: &'a Table, inputs: Vec<&'a Column>) -> Self {
        let rows = (0..table.rows()).filter(|&row| inputs.iter().any(|column| column.has(row))).collect();
        let (labels, notes, label_of) = (Vec::new(), Vec::new(), vec![None; table.rows()]);
        Self {
            table,
            inputs,
            rows,
            labels,
            label_of,
            of_clips: false,
            label_column: None,
            group_column: None,
            name_column: None,
            notes,
        }
    }

    pub(super) fn labelled_by(mut self, column: Option<&'a Column>) -> Result<Self, Error> {
        if self.inputs.is_empty() && self.table.rows() > 0 {
            return Err(Error::NoVariation(self.notes));
        }
        if self.rows.len() < 4 {
            return Err(Error::TooFewRows(self.rows.len()));
        }
        let texts = self.inputs.iter().copied().chain(column).filter_map(|column| match &column.cells {
            Cells::Categories(categories) => nearly_alike(&column.name, categories.names()),
            Cells::Numbers(_) => None,
        });
        self.notes.extend(texts);
        let Some(column) = column else { return Ok(self) };
        let (texts, name) = (column.to_categories(), &column.name);
        // R writes NA for a missing label.
        let label = |row: usize| texts.code(row).map(|code| &texts.names()[code]).filter(|text| *text != "NA");
        let mut labels: Vec<&String> = self.rows.iter().filter_map(|&row| label(row)).collect();
        let labelled = labels.len();
        labels.sort_unstable();
        labels.dedup();
        if labels.len() > MOST_LABELS || labels.len() > (labelled / 2).max(10) {
            return Err(Error::TooManyLabels { column: name.clone(), labels: labels.len(), rows: labelled });
        }
        if labels.len() < 2 {
            self.notes.push(format!("\"{name}\" does not hold two labels to tell apart, so the map has none."));
            return Ok(self);
        }
        if labelled < self.rows.len() {
            let count = self.rows.len() - labelled;
            self.notes.push(format!("Rows with no label: {count}. They shape the map, but not its labels."));
        }
        self.label_of = (0..self.table.rows()).map(|row| labels.binary_search(&label(row)?).ok()).collect();
        Ok(Self { labels: labels.into_iter().cloned().collect(), label_column: Some(column), ..self })
    }

    /// Those of `rows` that have a label, and their labels.
    pub(super) fn labelled(&self, rows: &[usize]) -> (Vec<usize>, Vec<usize>) {
        rows.iter().filter_map(|&row| Some((row, self.label_of[row]?))).unzip()
    }
}

/// A scale from 1 to 5 with one slip in it would otherwise turn into categories unnoticed.
fn stray_text(column: &Column) -> Option<String> {
    let Cells::Categories(categories) = &column.cells else { return None };
    let (numbers, texts): (Vec<_>, Vec<_>) =
        categories.names().iter().partition(|text| text.replace(',', ".").parse::<f64>().is_ok());
    let text = texts.first().filter(|_| numbers.len() > texts.len())?;
    Some(format!("\"{}\" is read as categories, since \"{text}\" is not a number.", column.name))
}

/// Letter case can matter, as between phonemes, so texts that are nearly alike are kept apart, and pointed out.
fn nearly_alike(column: &str, texts: &[String]) -> Option<String> {
    let plain = |text: &str| text.nfkc().collect::<String>().to_lowercase().trim_end_matches('.').to_owned();
    let mut seen = HashMap::new();
    let (first, second) = texts.iter().find_map(|text| Some((seen.insert(plain(text), text)?, text)))?;
    Some(format!("\"{first}\" and \"{second}\" under \"{column}\" look alike, but count as different."))
}

/// The word by which a table's last row says that it sums up the others.
fn last_row_total(table: &Table) -> Option<String> {
    let last = table.rows().checked_sub(1)?;
    let column = table.columns().iter().find(|column| column.has(last))?;
    let is_total = |text: &String| TOTALS.iter().any(|word| same_name(text.trim_end_matches(':'), word));
    column.text(last).filter(is_total).filter(|word| (0..last).all(|row| column.text(row).as_ref() != Some(word)))
}
