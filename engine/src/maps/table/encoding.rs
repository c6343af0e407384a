//! From a table's cells to vectors. A number is centred and scaled, and a category has a dimension for each name.
//! A missing cell, like a category that training never saw, counts as average.

use std::ops::Range;

use crate::features::table::{Cells, Column, Table, find_name};

/// A wild number is held to this many spreads, which keeps its square finite.
const FURTHEST: f64 = 1e6;
/// Rows are filled in blocks that stay in the cache while one column after another is written.
const BLOCK_ROWS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scaling {
    /// By the standard deviation.
    ZScore,
    /// By the range.
    MinMax,
}

/// A column that a map reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub name: String,
    pub domain: Domain,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    /// The spread is 0 for a column that never changed.
    Number {
        mean: f64,
        spread: f64,
    },
    Category {
        names: Vec<String>,
        shares: Vec<f32>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Encoding {
    pub scaling: Scaling,
    pub inputs: Vec<Input>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the map needs {}", list(.0))]
pub struct MissingColumns(pub Vec<String>);

fn list(names: &[String]) -> String {
    let shown: Vec<String> = names.iter().take(8).map(|name| format!("\"{name}\"")).collect();
    match (shown.join(", "), names.len() - shown.len()) {
        (name, _) if names.len() == 1 => format!("a column called {name}"),
        (names, 0) => format!("columns called {names}"),
        (names, more) => format!("columns called {names} and {more} more"),
    }
}

/// A cell that gave no value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub input: usize,
    /// It holds what training never saw: another category, or a change in a column that never changed.
    pub unseen: bool,
}

pub struct EncodedRows {
    /// Row after row.
    pub values: Vec<f32>,
    pub(super) gaps: Vec<Vec<Gap>>,
}

impl Input {
    /// Learns a column's scale, or its categories, from some of its rows.
    pub fn of(column: &Column, rows: &[usize], scaling: Scaling) -> Self {
        let domain = match &column.cells {
            Cells::Numbers(numbers) => {
                let known = || rows.iter().map(|&row| numbers[row]).filter(|value| !value.is_nan());
                let (count, sum, least, most) = known().fold((0.0, 0.0, f64::MAX, f64::MIN), |own, value| {
                    (own.0 + 1.0, own.1 + value, value.min(own.2), value.max(own.3))
                });
                let (mean, range) = (sum / count, most - least);
                let spread = match scaling {
                    Scaling::MinMax => range,
                    Scaling::ZScore => {
                        range * (known().map(|x| ((x - mean) / range).powi(2)).sum::<f64>() / count).sqrt()
                    }
                };
                match most > least && mean.is_finite() && spread.is_finite() {
                    true => Domain::Number { mean, spread },
                    false => Domain::Number { mean: known().next().unwrap_or(0.0), spread: 0.0 },
                }
            }
            Cells::Categories(categories) => {
                let mut counts: Vec<(&String, usize)> = categories.names().iter().map(|name| (name, 0)).collect();
                rows.iter().filter_map(|&row| categories.code(row)).for_each(|code| counts[code].1 += 1);
                counts.retain(|&(_, count)| count > 0);
                counts.sort_unstable();
                let total = counts.iter().map(|(_, count)| count).sum::<usize>() as f32;
                let (names, shares) =
                    counts.into_iter().map(|(name, count)| (name.clone(), count as f32 / total)).unzip();
                Domain::Category { names, shares }
            }
        };
        Self { name: column.name.clone(), domain }
    }

    /// A name for each of its dimensions.
    pub fn dimension_names(&self) -> Vec<String> {
        match &self.domain {
            Domain::Number { .. } => vec![self.name.clone()],
            Domain::Category { names, .. } => names.iter().map(|name| format!("{}={name}", self.name)).collect(),
        }
    }

    fn dimensions(&self) -> usize {
        if let Domain::Category { shares, .. } = &self.domain { shares.len() } else { 1 }
    }
}

/// The category that `text` is, also in another letter case or as another spelling of a number.
fn category(names: &[String], text: &str) -> Option<usize> {
    find_name(names.iter().map(String::as_str), text).or_else(|| {
        let number: f64 = text.parse().ok()?;
        names.iter().position(|name| name.parse() == Ok(number))
    })
}

/// A table's column in the form that an input reads.
enum Bound<'a> {
    Numbers {
        cells: std::borrow::Cow<'a, [f64]>,
        mean: f64,
        spread: f64,
    },
    /// For each row: `None` if it is missing, and `Some(None)` if its category is unseen.
    Categories {
        cells: Vec<Option<Option<usize>>>,
        shares: &'a [f32],
    },
}

impl<'a> Bound<'a> {
    fn new(input: &'a Input, column: &'a Column, rows: usize) -> Self {
        match (&input.domain, &column.cells) {
            (&Domain::Number { mean, spread }, Cells::Numbers(cells)) => {
                Self::Numbers { cells: cells.into(), mean, spread }
            }
            (&Domain::Number { mean, spread }, Cells::Categories(_)) => {
                let number = |row| column.text(row).and_then(|text| text.parse().ok()).unwrap_or(f64::NAN);
                Self::Numbers { cells: (0..rows).map(number).collect(), mean, spread }
            }
            (Domain::Category { names, shares }, _) => {
                let texts = column.to_categories();
                let own: Vec<_> = texts.names().iter().map(|text| category(names, text)).collect();
                Self::Categories { cells: (0..rows).map(|row| Some(own[texts.code(row)?])).collect(), shares }
            }
        }
    }

    /// Writes a cell's dimensions. For a gap it leaves them at 0, and says whether the cell is unseen.
    #[inline]
    fn write(&self, row: usize, out: &mut [f32]) -> Result<(), bool> {
        match self {
            Self::Numbers { cells, .. } if cells[row].is_nan() => return Err(false),
            Self::Numbers { cells, mean, spread } if *spread == 0.0 && cells[row] != *mean => return Err(true),
            Self::Numbers { spread, .. } if *spread == 0.0 => {}
            Self::Numbers { cells, mean, spread } => {
                out[0] = ((cells[row] - mean) / spread).clamp(-FURTHEST, FURTHEST) as f32;
            }
            Self::Categories { cells, shares } => {
                let category = cells[row].ok_or(false)?.ok_or(true)?;
                out.iter_mut().zip(*shares).for_each(|(value, share)| *value = -share);
                out[category] += 1.0;
            }
        }
        Ok(())
    }
}

impl Encoding {
    pub fn dimensions(&self) -> usize {
        self.inputs.iter().map(Input::dimensions).sum()
    }

    /// Each input's dimensions.
    pub fn spans(&self) -> Vec<Range<usize>> {
        let span = |end: &mut usize, input: &Input| {
            *end += input.dimensions();
            Some(*end - input.dimensions()..*end)
        };
        self.inputs.iter().scan(0, span).collect()
    }

    /// Columns are matched by name.
    pub fn encode(&self, table: &Table, rows: &[usize]) -> Result<EncodedRows, MissingColumns> {
        let columns: Vec<_> = self.inputs.iter().map(|input| (input, table.column(&input.name))).collect();
        let missing = columns.iter().filter(|(_, column)| column.is_none()).map(|(input, _)| input.name.clone());
        let missing: Vec<String> = missing.collect();
        if !missing.is_empty() {
            return Err(MissingColumns(missing));
        }
        let bound = columns.into_iter().filter_map(|(input, column)| Some(Bound::new(input, column?, table.rows())));
        let (bound, width): (Vec<_>, _) = (bound.zip(self.spans()).collect(), self.dimensions());
        let (mut values, mut gaps) = (vec![0.0; rows.len() * width], vec![Vec::new(); rows.len()]);
        let blocks = values.chunks_mut(BLOCK_ROWS * width).zip(gaps.chunks_mut(BLOCK_ROWS));
        for ((values, gaps), rows) in blocks.zip(rows.chunks(BLOCK_ROWS)) {
            for (input, (column, span)) in bound.iter().enumerate() {
                for (n, &row) in rows.iter().enumerate() {
                    if let Err(unseen) = column.write(row, &mut values[n * width..][span.clone()]) {
                        gaps[n].push(Gap { input, unseen });
                    }
                }
            }
        }
        Ok(EncodedRows { values, gaps })
    }

    pub(super) fn decode(&self, vector: &[f32]) -> Vec<f64> {
        let mut values = Vec::new();
        for (input, span) in self.inputs.iter().zip(self.spans()) {
            match &input.domain {
                Domain::Number { mean, spread } => {
                    let (value, power) =
                        (mean + spread * f64::from(vector[span.start]), 10f64.powf(5.0 - spread.log10().floor()));
                    // Without the digits that are only rounding.
                    values.push(if (1.0..1e22).contains(&power) { (value * power).round() / power } else { value });
                }
                Domain::Category { shares, .. } => {
                    let share = |(value, share): (&f32, &f32)| (1e5 * f64::from(value + share)).round().abs() / 1e5;
                    values.extend(vector[span].iter().zip(shares).map(share));
                }
            }
        }
        values
    }
}
