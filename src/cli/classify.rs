//! `voicemap classify`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::{
    lab,
    options::{InputOptions, Resources, check_output},
    progress::Progress,
};
use crate::catalog::{self, AnyMap};
use crate::formats::{manifest, manifest::Entry, results::write_classifications, write_atomically};
use crate::maps::{Baseline, Map, Reading};
use crate::training::Listener;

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

/// The baseline of each of `speakers`, from a manifest of neutral recordings.
pub fn baselines<'a>(
    calibration: &Path,
    speakers: impl Iterator<Item = &'a Option<String>>,
    map: &Map,
    listener: &Listener,
) -> Result<Vec<Baseline>> {
    let (name, place) = (&map.card().name, calibration.display());
    ensure!(map.can_be_calibrated(), "the map \"{name}\" cannot be calibrated: it was not trained on neutral speech");
    let mut neutral = manifest::read(calibration)?;
    neutral.retain(|entry| entry.label.as_ref().is_none_or(|label| label.eq_ignore_ascii_case("neutral")));
    ensure!(!neutral.is_empty(), "{place}: none of the recordings is labelled neutral");
    let known = listener.baselines(&neutral).context(place.to_string())?;
    let only = known.iter().next().filter(|_| known.len() == 1);
    let own = |speaker: &Option<String>| match (known.get(speaker), only, speaker) {
        (Some(baseline), ..) | (_, Some((None, baseline)), _) | (_, Some((_, baseline)), None) => Ok(baseline.clone()),
        (.., Some(speaker)) => Err(anyhow::anyhow!("{place}: there is no neutral recording of \"{speaker}\"")),
        (.., None) => {
            Err(anyhow::anyhow!("{place}: it has several speakers, and the recordings do not say whose they are"))
        }
    };
    speakers.map(own).collect()
}

/// Reads the map for each entry: whole, or with `words` for its first word's length.
pub fn readings(
    entries: &[Entry],
    map: &Map,
    calibration: Option<&Path>,
    words: bool,
    resources: &Resources,
) -> Result<(Vec<Option<Reading>>, Progress)> {
    resources.on_all_jobs(|| {
        let (listener, speakers) = (resources.listener(map.feature_set())?, entries.iter().map(|entry| &entry.speaker));
        let baselines = calibration.map(|path| baselines(path, speakers, map, &listener)).transpose()?;
        let progress = Progress::new("Listening", entries.len());
        let read = |(row, entry): (usize, &Entry)| {
            let heard =
                listener.hear_file(&entry.path).map_err(|error| progress.heard(&entry.path, Err(error))).ok()?;
            progress.heard(&entry.path, Ok(&heard));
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
    let map = match catalog::any_map(&arguments.map)? {
        AnyMap::Voice(map) => map,
        AnyMap::Table(map) => {
            ensure!(
                calibration.is_none(),
                "{}: this is a {} map, and only emotion maps are calibrated",
                arguments.map,
                map.kind()
            );
            out.iter().try_for_each(|out| check_output(out, [Path::new(&arguments.map)]))?;
            return lab::classify(manifest, &map, out.as_deref(), &arguments.reader);
        }
    };
    let entries =
        manifest::read(manifest).with_context(|| format!("\"{}\" is a voice map, for recordings", arguments.map))?;
    if let Some(out) = out {
        let inputs = entries.iter().map(|entry| &entry.path).chain([manifest]).chain(calibration).map(PathBuf::as_path);
        check_output(out, inputs.chain([Path::new(&arguments.map)]))?;
    }
    let (readings, progress) = readings(&entries, &map, calibration.as_deref(), false, resources)?;
    let rows: Vec<_> = entries.iter().zip(readings).collect();
    match out {
        Some(out) => write_atomically(out, |file| write_classifications(file, &map, &rows))?,
        None => write_classifications(std::io::stdout().lock(), &map, &rows)?,
    }
    progress.finish()
}
