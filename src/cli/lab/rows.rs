//! Gets a map's rows from a table or from a manifest's clips, and reads them on the map.

use std::{ops::ControlFlow, path::Path};

use anyhow::{Context, Result};

use crate::cli::options::InputOptions;
use crate::cli::output::{Outputs, deliver};
use crate::cli::progress::{Progress, STEPS_PER_FILE};
use crate::features::{clip::SoundSet, table::Table};
use crate::formats::{self, table_results::ReadingsCsv};
use crate::maps::table::{RowReading, TableMap};
use crate::training::table::{ClipMeter, Clips};

/// Measures a manifest's clips. The progress knows whether any failed.
pub fn clips(path: &Path, set: SoundSet, outputs: &Outputs, reader: &InputOptions) -> Result<(Clips, Progress)> {
    let entries = reader.manifest(path, outputs)?;
    let encoder = if let SoundSet::Voice(set) = set { reader.resources.encoder_for(set)? } else { None };
    let (meter, progress) = (ClipMeter::new(set, encoder)?, Progress::new("Listening", entries.len()));
    let clips = meter.measure_all(&entries, |entry, outcome| {
        match outcome {
            Ok(warning) => warning.iter().for_each(|warning| progress.warn(&entry.path, warning)),
            Err(error) => progress.fail(error),
        }
        progress.bar.inc(STEPS_PER_FILE);
        ControlFlow::Continue(())
    })?;
    progress.bar.finish_and_clear();
    Ok((clips, progress))
}

/// A file's rows, and what a map makes of them.
pub struct Rows {
    pub table: Table,
    pub readings: Vec<Option<RowReading>>,
    /// Finish it once the results are safe.
    pub progress: Progress,
}

impl Rows {
    pub fn read(path: &Path, map: &TableMap, outputs: &Outputs, reader: &InputOptions) -> Result<Self> {
        outputs.spare([path])?;
        reader.resources.on_all_jobs(|| {
            let (table, progress) = match map.card().sound_set {
                Some(set) => clips(path, set, outputs, reader).map(|(clips, progress)| (clips.table, progress))?,
                None => (formats::table::read_for(path, reader.sheet.as_deref(), map)?, Progress::new("Reading", 0)),
            };
            let readings = map.read(&table).context(path.display().to_string())?;
            Ok(Self { table, readings, progress })
        })
    }

    pub fn write_csv(&self, map: &TableMap, with_states: bool, out: Option<&Path>) -> Result<()> {
        deliver(out, &self.progress, |to| {
            ReadingsCsv::new(to, map, &self.table, with_states)?.write(&self.table, &self.readings)
        })
    }
}
