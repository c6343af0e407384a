//! `voicemap train table` and `voicemap train sound`.

use std::{ops::ControlFlow, path::Path};

use anyhow::{Context, Result};

use super::{inspect, rows::clips};
use crate::cli::options::{InputOptions, Kind, RecipeOptions};
use crate::cli::output::Outputs;
use crate::cli::progress::{Progress, bar};
use crate::features::clip::SoundSet;
use crate::formats::table_map;
use crate::maps::table::TableCard;
use crate::training::table::{self, Data, TableRecipe, Watch};

/// What to train on, and how.
pub struct Job<'a> {
    pub data: Data<'a>,
    pub recipe: TableRecipe,
    pub sound_set: Option<SoundSet>,
    pub watch: Watch<'a>,
}

/// Reads a table or a manifest's clips, says what was left out, and does `work` under a progress bar.
pub fn with_job<T: Send>(
    kind: Kind,
    path: &Path,
    options: &RecipeOptions,
    outputs: &Outputs,
    reader: &InputOptions,
    work: impl FnOnce(Job) -> Result<T, table::Error> + Send,
) -> Result<(T, Progress)> {
    let ((recipe, sound_set), place) = (options.table_recipe(kind)?, path.display().to_string());
    outputs.spare([path])?;
    reader.resources.on_all_jobs(|| {
        let (roles, table, sounds, progress);
        let data = if let Some(set) = sound_set {
            (sounds, progress) = clips(path, set, outputs, reader)?;
            sounds.data()
        } else {
            roles = options.table.roles();
            (table, progress) = (roles.read(path, reader.sheet.as_deref())?, Progress::new("Reading", 0));
            Data::new(&table, &roles)
        };
        let data = data.context(place.clone())?;
        data.notes.iter().for_each(|note| progress.warn(path, note));
        if sound_set.is_none() && data.name_column.is_some() {
            progress.warn(path, "To train on a column that was left out, name it with --use.");
        }
        let bar = bar("{msg}", 100, "{percent} %");
        let watch = |progress: table::Progress| {
            let (action, share) = match progress {
                table::Progress::Choosing { share } => ("Cross-validating", share),
                table::Progress::Training { share, .. } => ("Training", share),
            };
            bar.set_message(action);
            bar.set_position((100.0 * share) as u64);
            ControlFlow::Continue(())
        };
        Ok((work(Job { data, recipe, sound_set, watch: &watch }).context(place)?, progress))
    })
}

pub fn train(
    kind: Kind,
    path: &Path,
    options: &RecipeOptions,
    card: TableCard,
    out: &Path,
    reader: &InputOptions,
) -> Result<()> {
    let outputs = reader.resources.outputs([&out.to_owned()])?;
    let (map, progress) = with_job(kind, path, options, &outputs, reader, |job| {
        table::train(&job.data, &job.recipe, TableCard { sound_set: job.sound_set, ..card }, job.watch)
    })?;
    table_map::write(out, &map)?;
    eprintln!("Wrote {}: {}.", out.display(), inspect::size(&map));
    inspect::score(&map).iter().for_each(|score| eprintln!("{score}."));
    progress.finish().context("the map was trained without some clips")
}
