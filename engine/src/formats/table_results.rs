//! What a table or a sound map gives, as CSV: its readings of rows, and its codebook.

use std::io::{self, Write};

use super::results::{self, answer_columns};
use crate::features::table::Table;
use crate::maps::table::{Input, RowReading, TableMap};

const STATE_COLUMNS: [&str; 5] = ["x", "y", "quantization_error", "new_state", "blamed"];

/// A row for each row that was read. The cells of one with no reading are empty.
pub struct ReadingsCsv<'a, W: Write> {
    csv: results::Table<W>,
    map: &'a TableMap,
    name_column: Option<&'a str>,
    with_states: bool,
}

impl<'a, W: Write> ReadingsCsv<'a, W> {
    /// The rows' names come first, if `table` has the column that told the training rows apart.
    /// `with_states` adds each row's place, its quantization error and whether it is a new state.
    pub fn new(out: W, map: &'a TableMap, table: &Table, with_states: bool) -> io::Result<Self> {
        let mut columns = answer_columns(map.labels());
        columns.extend(STATE_COLUMNS.into_iter().filter(|_| with_states).map(String::from));
        let name_column = map.card().name_column.as_deref();
        let name_column =
            name_column.filter(|name| table.column(name).is_some() && !columns.iter().any(|own| own == name));
        columns.splice(..0, name_column.map(String::from));
        Ok(Self { csv: results::Table::new(out, &columns)?, map, name_column, with_states })
    }

    /// The rows are sent on their way before this returns.
    pub fn write(&mut self, table: &Table, readings: &[Option<RowReading>]) -> io::Result<()> {
        let (csv, map) = (&mut self.csv, self.map);
        let names = self.name_column.map(|name| table.column(name));
        for (row, reading) in readings.iter().map(Option::as_ref).enumerate() {
            names.iter().for_each(|names| {
                csv.text(names.filter(|_| row < table.rows()).and_then(|names| names.text(row)).as_deref())
            });
            csv.answer(
                map.labels(),
                reading.map(|own| ([own.predicted, own.verdict], &own.probabilities[..], own.unit)),
            );
            if self.with_states {
                csv.point(reading.map(|reading| map.lattice().position(reading.unit)));
                csv.number(reading.map(|reading| reading.error), 4);
                csv.number(reading.map(|reading| u8::from(reading.is_new_state())), 0);
                csv.text(reading.map(|reading| map.blamed_names(reading).join("; ")).as_deref());
            }
            csv.end_row()?;
        }
        csv.flush()
    }
}

/// A row for each unit: where it is, what it won, and its vector in the columns' own units.
pub fn write_codebook(out: impl Write, map: &TableMap) -> io::Result<()> {
    let names: Vec<String> = map.inputs().iter().flat_map(Input::dimension_names).collect();
    let own = ["unit", "x", "y", "hits"].into_iter().chain((!map.labels().is_empty()).then_some("label"));
    // The table's columns keep their names, and ours give way.
    let own = own.map(|name| if names.iter().any(|own| own == name) { format!("map_{name}") } else { name.into() });
    let mut csv = results::Table::new(out, &own.chain(names.iter().cloned()).collect::<Vec<_>>())?;
    for unit in 0..map.lattice().units() {
        csv.number(Some(unit as f64), 0);
        csv.point(Some(map.lattice().position(unit)));
        csv.number(Some(map.parts().hits[unit]), 0);
        if !map.labels().is_empty() {
            csv.text(map.unit_label(unit).map(|label| map.labels()[label].as_str()));
        }
        map.unit_values(unit).into_iter().for_each(|value| csv.text(Some(&value.to_string())));
        csv.end_row()?;
    }
    csv.finish()
}
