//! `voicemap classify`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{
    calibration::Calibration,
    lab,
    options::{InputOptions, Resources},
    output::deliver,
    progress::Progress,
};
use crate::catalog::{self, AnyMap};
use crate::formats::{self, manifest::Entry, results::write_classifications};
use crate::maps::{Map, Reading};

/// Say which vowel or emotion each recording holds, or apply a table or a sound map
#[derive(clap::Args)]
#[command(after_help = "Examples:
  voicemap classify takes.csv --map five-vowels --out vowels.csv
  voicemap classify takes.csv --map emotion-neural --calibration neutral.csv --out emotions.csv
  voicemap classify new-wines.csv --map wine.vmap")]
pub struct Arguments {
    /// A CSV file with a column called path; or for a table map, a table with its columns
    #[arg(value_name = "INPUT")]
    manifest: PathBuf,
    /// A .vmap file, or emotion, emotion-neural, five-vowels or english-vowels
    #[arg(long)]
    map: String,
    /// A manifest of about three neutral sentences by each speaker, at the same microphone
    #[arg(long, value_name = "MANIFEST")]
    calibration: Option<PathBuf>,
    /// The table to write [default: standard output]
    #[arg(long, value_name = "CSV")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reader: InputOptions,
}

/// Reads the map for each entry: whole, or with `words` for its first word's length.
pub fn readings(
    entries: &[Entry],
    map: &Map,
    calibration: Option<&Calibration>,
    words: bool,
    resources: &Resources,
) -> Result<(Vec<Option<Reading>>, Progress)> {
    resources.on_all_jobs(|| {
        let (listener, speakers) = (resources.listener(map.feature_set())?, entries.iter().map(|entry| &entry.speaker));
        let baselines = calibration.map(|own| own.baselines(speakers, &listener)).transpose()?;
        let progress = Progress::new("Listening", entries.len());
        let read = |(row, entry): (usize, &Entry)| {
            let heard = progress.hear(&listener, &entry.path)?;
            let features = if words { heard.opening.or(heard.whole) } else { heard.whole }?;
            Some(map.read(&features, baselines.as_ref().map(|baselines| &baselines[row])))
        };
        let readings = entries.par_iter().enumerate().map(read).collect();
        progress.bar.finish_and_clear();
        Ok((readings, progress))
    })
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { manifest, calibration, out, reader: InputOptions { resources, .. }, .. } = arguments;
    let outputs = resources.outputs(out)?;
    outputs.spare([&arguments.map])?;
    let map = match catalog::any_map(&arguments.map)? {
        AnyMap::Voice(map) => map,
        AnyMap::Table(map) => {
            ensure!(
                calibration.is_none(),
                "{}: this is a {} map, and only emotion maps are calibrated",
                arguments.map,
                map.kind()
            );
            let rows = lab::Rows::read(manifest, &map, &outputs, &arguments.reader)?;
            rows.write_csv(&map, false, out.as_deref())?;
            return rows.progress.finish();
        }
    };
    let entries = arguments.reader.manifest(manifest, &outputs).map_err(|error| match error.downcast_ref() {
        Some(formats::Error { cause: formats::Cause::Malformed(_), .. }) => {
            error.context(format!("\"{}\" is a voice map, for recordings", arguments.map))
        }
        _ => error,
    })?;
    let calibration = calibration.as_ref().map(|path| Calibration::read(path, &map, &outputs)).transpose()?;
    let (readings, progress) = readings(&entries, &map, calibration.as_ref(), false, resources)?;
    let rows: Vec<_> = entries.iter().zip(readings).collect();
    deliver(out.as_deref(), &progress, |to| write_classifications(to, &map, &rows))?;
    progress.finish()
}
