//! Gets a map's rows from a table or from a manifest's clips, and classifies them.

use std::{io::Write, ops::ControlFlow, path::Path};

use anyhow::{Context, Result};

use crate::cli::options::{InputOptions, check_output};
use crate::cli::progress::{Progress, STEPS_PER_FILE};
use crate::features::{clip::SoundSet, table::Table};
use crate::formats::{self, manifest, table_results::ReadingsCsv, write_atomically};
use crate::maps::table::{RowReading, TableMap};
use crate::training::table::{ClipMeter, Clips};

/// Measures a manifest's clips, unless `out` is one of them. The progress knows whether any failed.
pub fn clips(path: &Path, set: SoundSet, out: Option<&Path>, reader: &InputOptions) -> Result<(Clips, Progress)> {
    let entries = manifest::read(path)?;
    out.iter().try_for_each(|out| check_output(out, entries.iter().map(|entry| entry.path.as_path())))?;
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
    /// `out` is checked against the inputs first.
    pub fn read(path: &Path, map: &TableMap, out: Option<&Path>, reader: &InputOptions) -> Result<Self> {
        out.iter().try_for_each(|out| check_output(out, [path]))?;
        reader.resources.on_all_jobs(|| {
            let (table, progress) = match map.card().sound_set {
                Some(set) => clips(path, set, out, reader).map(|(clips, progress)| (clips.table, progress))?,
                None => (formats::table::read_for(path, reader.sheet.as_deref(), map)?, Progress::new("Reading", 0)),
            };
            let readings = map.read(&table).context(path.display().to_string())?;
            Ok(Self { table, readings, progress })
        })
    }

    pub fn write_csv(&self, map: &TableMap, with_states: bool, out: Option<&Path>) -> Result<()> {
        let write = |to: &mut dyn Write| {
            ReadingsCsv::new(to, map, &self.table, with_states)?.write(&self.table, &self.readings)
        };
        match out {
            Some(out) => write_atomically(out, write)?,
            None => write(&mut std::io::stdout().lock())?,
        }
        Ok(())
    }
}

pub fn classify(path: &Path, map: &TableMap, out: Option<&Path>, reader: &InputOptions) -> Result<()> {
    let rows = Rows::read(path, map, out, reader)?;
    rows.write_csv(map, false, out)?;
    rows.progress.finish()
}
