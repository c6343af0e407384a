//! A map that the Lab shows, and rows that have been placed on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::catalog::{self, AnyMap};
use crate::draw::lab::{Atlas, Visit};
use crate::features::table::Table;
use crate::maps::table::{RowReading, TableMap};

pub struct Shown {
    pub atlas: Atlas,
    /// A voice map has only its pictures.
    pub map: Option<Arc<TableMap>>,
    /// The training rows, which a map from a file does not have.
    pub rows: Option<Arc<Placed>>,
}

impl Shown {
    pub(super) fn of_file(path: &Path) -> Result<Self, String> {
        Ok(match catalog::any_map(&path.to_string_lossy()).map_err(|error| error.to_string())? {
            AnyMap::Voice(map) => Self { atlas: Atlas::of_voice(&map), map: None, rows: None },
            AnyMap::Table(map) => Self { atlas: Atlas::of_table(&map), map: Some(map), rows: None },
        })
    }
}

pub struct Placed {
    pub path: PathBuf,
    pub table: Arc<Table>,
    pub readings: Vec<Option<RowReading>>,
    pub visits: Vec<Option<Visit>>,
    /// Each row's recording, for a sound map.
    pub sounds: Vec<PathBuf>,
    /// Each unit's rows, the most typical first.
    pub by_unit: Vec<Vec<usize>>,
    /// What was wrong with clips.
    pub(super) troubles: Vec<String>,
}

impl Placed {
    pub(super) fn new(map: &TableMap, path: &Path, table: Arc<Table>) -> Result<Self, String> {
        let readings = map.read(&table).map_err(|error| format!("{}: {error}", path.display()))?;
        let visits: Vec<_> = readings.iter().map(|reading| Some(Visit::new(map, reading.as_ref()?))).collect();
        let mut in_order: Vec<(usize, &Visit)> =
            visits.iter().enumerate().filter_map(|(row, own)| Some((row, own.as_ref()?))).collect();
        in_order.sort_by(|a, b| a.1.error.total_cmp(&b.1.error));
        let mut by_unit = vec![Vec::new(); map.lattice().units()];
        in_order.into_iter().for_each(|(row, visit)| by_unit[visit.unit].push(row));
        Ok(Self { path: path.to_owned(), table, readings, visits, sounds: Vec::new(), by_unit, troubles: Vec::new() })
    }

    /// What a row is called, and its label: its own, or else the one predicted.
    pub fn describe(&self, map: &TableMap, row: usize) -> [String; 2] {
        let cell = |column: &Option<String>| self.table.column(column.as_ref()?)?.text(row);
        let clip = self.sounds.get(row).and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let name = clip.or_else(|| cell(&map.card().name_column)).unwrap_or_else(|| format!("Row {}", row + 1));
        let predicted = || Some(format!("{}?", map.labels()[self.readings[row].as_ref()?.predicted?]));
        [name, cell(&map.card().label_column).or_else(predicted).unwrap_or_default()]
    }
}
