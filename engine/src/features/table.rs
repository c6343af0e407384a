//! A table in memory: named columns of numbers or of categories, with gaps.

use std::collections::HashMap;

#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<Column>,
    /// Each name's first column, since a map may ask for thousands.
    places: HashMap<String, usize>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub cells: Cells,
}

#[derive(Clone, Debug)]
pub enum Cells {
    /// NaN where a cell is missing.
    Numbers(Vec<f64>),
    Categories(Categories),
}

/// Text cells, each kept as the number of its text.
#[derive(Clone, Debug, Default)]
pub struct Categories {
    names: Vec<String>,
    numbers: HashMap<String, u32>,
    codes: Vec<Option<u32>>,
}

impl Categories {
    pub fn push(&mut self, text: Option<&str>) {
        let code = text.map(|text| {
            self.numbers.get(text).copied().unwrap_or_else(|| {
                self.numbers.insert(text.to_owned(), self.names.len() as u32);
                self.names.push(text.to_owned());
                self.names.len() as u32 - 1
            })
        });
        self.codes.push(code);
    }

    /// Each text once, in the order that they first came.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The place of a row's text among the names.
    pub fn code(&self, row: usize) -> Option<usize> {
        self.codes[row].map(|code| code as usize)
    }
}

impl<T: AsRef<str>> FromIterator<Option<T>> for Categories {
    fn from_iter<I: IntoIterator<Item = Option<T>>>(cells: I) -> Self {
        let mut categories = Self::default();
        cells.into_iter().for_each(|cell| categories.push(cell.as_ref().map(T::as_ref)));
        categories
    }
}

impl Column {
    /// Anything but a finite number is a missing cell.
    pub fn numbers(name: impl Into<String>, cells: impl IntoIterator<Item = f64>) -> Self {
        let cells = cells.into_iter().map(|value| if value.is_finite() { value } else { f64::NAN });
        Self { name: name.into(), cells: Cells::Numbers(cells.collect()) }
    }

    pub fn categories<T: AsRef<str>>(name: impl Into<String>, cells: impl IntoIterator<Item = Option<T>>) -> Self {
        Self { name: name.into(), cells: Cells::Categories(cells.into_iter().collect()) }
    }

    fn rows(&self) -> usize {
        match &self.cells {
            Cells::Numbers(numbers) => numbers.len(),
            Cells::Categories(categories) => categories.codes.len(),
        }
    }

    pub fn has(&self, row: usize) -> bool {
        match &self.cells {
            Cells::Numbers(numbers) => !numbers[row].is_nan(),
            Cells::Categories(categories) => categories.codes[row].is_some(),
        }
    }

    pub fn text(&self, row: usize) -> Option<String> {
        match &self.cells {
            Cells::Numbers(numbers) => self.has(row).then(|| numbers[row].to_string()),
            Cells::Categories(categories) => categories.code(row).map(|code| categories.names[code].clone()),
        }
    }

    /// The cells as categories, whatever they are.
    pub fn to_categories(&self) -> Categories {
        match &self.cells {
            Cells::Numbers(_) => (0..self.rows()).map(|row| self.text(row)).collect(),
            Cells::Categories(categories) => categories.clone(),
        }
    }
}

impl Table {
    /// # Panics
    /// If the columns differ in length.
    pub fn new(columns: Vec<Column>) -> Self {
        assert!(columns.iter().all(|column| column.rows() == columns[0].rows()), "the columns are of one length");
        let places = columns.iter().enumerate().rev().map(|(place, column)| (column.name.clone(), place)).collect();
        Self { columns, places }
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Column::rows)
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column called `name`, or else the only one with that name in another letter case.
    pub fn column(&self, name: &str) -> Option<&Column> {
        let alike = || find_name(self.columns.iter().map(|column| column.name.as_str()), name);
        self.places.get(name).copied().or_else(alike).map(|found| &self.columns[found])
    }
}

pub fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// Where `wanted` is among `names`, or else the only one that differs from it in letter case alone.
pub fn find_name<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    names.clone().position(|name| name == wanted).or_else(|| {
        let mut alike = names.enumerate().filter(|(_, name)| same_name(name, wanted));
        alike.next().filter(|_| alike.next().is_none()).map(|(found, _)| found)
    })
}
