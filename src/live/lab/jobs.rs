//! The Lab's slow work: training, placing rows and saving.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::material::{Contents, Material};
use super::{Placed, Shown};
use crate::draw::lab::Atlas;
use crate::draw::{Drawing, Palette, PictureFormat, write_gif};
use crate::features::{clip::SoundSet, neural::Encoder};
use crate::formats::table_results::{ReadingsCsv, write_codebook};
use crate::formats::{self, manifest, manifest::Entry, table_map, write_atomically};
use crate::live::{Stop, lock};
use crate::maps::Source;
use crate::maps::table::{TableCard, TableMap};
use crate::som::{History, Lattice};
use crate::training::table::{ClipMeter, Clips, Data, Progress, TableRecipe, train};

/// Rough shares of the whole time: listening, of all training on sounds; and choosing, of the rest.
const LISTENING_SHARE: f32 = 0.3;
const CHOOSING_SHARE: f32 = 0.6;

#[derive(Clone, Default)]
pub struct Status {
    pub action: &'static str,
    pub is_training: bool,
    /// Training as far as it has come, with the labels.
    pub course: Option<Arc<(Lattice, History, Vec<String>)>>,
}

/// What a task has at hand.
pub(super) struct Bench<'a> {
    pub stop: &'a Stop,
    pub status: Arc<Mutex<Status>>,
    pub encoder: Option<Arc<Encoder>>,
}

fn words(error: impl ToString) -> String {
    error.to_string()
}

impl Bench<'_> {
    /// Takes the progress to `share`. Also gives what was wrong with clips.
    fn listen(&self, entries: &[Entry], set: SoundSet, share: f32) -> Result<(Clips, Vec<String>), String> {
        lock(&self.status).action = "Listening";
        let (meter, done, troubles) =
            (ClipMeter::new(set, self.encoder.clone()).map_err(words)?, AtomicUsize::new(0), Mutex::new(Vec::new()));
        let clips = meter.measure_all(entries, |entry, outcome| {
            let warning = |warning: Option<String>| Some(format!("{}: {}", entry.written_path, warning?));
            lock(&troubles).extend(outcome.map_or_else(|error| Some(words(error)), warning));
            self.stop.progress(share * done.fetch_add(1, Ordering::Relaxed) as f32 / entries.len() as f32)
        });
        Ok((clips.map_err(words)?, std::mem::take(&mut *lock(&troubles))))
    }

    pub fn train(&self, material: &Material, recipe: &TableRecipe, set: SoundSet) -> Result<Shown, String> {
        let (name, path) = (formats::stem(&material.path), &material.path);
        let card = TableCard {
            sources: vec![Source { name: name.clone(), licence: "not stated".into() }],
            name,
            ..TableCard::default()
        };
        let (map, rows) = match &material.contents {
            Contents::Table(table) => {
                let map = self.fit(&Data::new(table, &material.roles).map_err(words)?, recipe, card, 0.0)?;
                let rows = Placed::new(&map, path, table.clone())?;
                (map, rows)
            }
            Contents::Clips(entries) => {
                let (clips, troubles) = self.listen(entries, set, LISTENING_SHARE)?;
                let data = clips.data().map_err(|error| troubles.first().cloned().unwrap_or_else(|| words(error)))?;
                let map = self.fit(&data, recipe, TableCard { sound_set: Some(set), ..card }, LISTENING_SHARE)?;
                let rows = placed_clips(&map, path, entries, (clips, troubles))?;
                (map, rows)
            }
        };
        Ok(Shown { atlas: Atlas::of_table(&map), map: Some(map.into()), rows: Some(rows.into()) })
    }

    /// Takes the progress on from `start`.
    fn fit(&self, data: &Data, recipe: &TableRecipe, card: TableCard, start: f32) -> Result<TableMap, String> {
        let choosing = if data.labels.is_empty() { 0.0 } else { CHOOSING_SHARE };
        let watch = |progress: Progress| {
            let (action, course, share) = match progress {
                Progress::Choosing { share } => ("Cross-validating", None, choosing * share),
                Progress::Training { share, grid, history } => {
                    let course = (Lattice { grid, topology: recipe.topology }, history.clone(), data.labels.clone());
                    ("Training", Some(course.into()), choosing + (0.95 - choosing) * share)
                }
            };
            *lock(&self.status) = Status { action, is_training: true, course };
            self.stop.progress(start + (1.0 - start) * share)
        };
        train(data, recipe, card, &watch).map_err(words)
    }

    pub fn place(&self, map: &TableMap, path: &Path) -> Result<Placed, String> {
        let Some(set) = map.card().sound_set else {
            return Placed::new(map, path, formats::table::read_for(path, None, map).map_err(words)?.into());
        };
        let entries = manifest::read(path).map_err(words)?;
        placed_clips(map, path, &entries, self.listen(&entries, set, 1.0)?)
    }
}

fn placed_clips(
    map: &TableMap,
    path: &Path,
    entries: &[Entry],
    (clips, troubles): (Clips, Vec<String>),
) -> Result<Placed, String> {
    let sounds = entries.iter().map(|entry| entry.path.clone()).collect();
    Ok(Placed { sounds, troubles, ..Placed::new(map, path, clips.table.into())? })
}

/// What can be saved of the map that is shown.
pub enum Saving {
    Map,
    Codebook,
    Readings(Arc<Placed>),
    /// As a PNG, unless the name asks for an SVG.
    Picture(Drawing),
    Animation(&'static Palette),
}

impl Saving {
    pub(super) fn write(self, shown: &Shown, path: &Path) -> Result<(), String> {
        let map = || shown.map.as_deref().ok_or("Of a voice map, only pictures can be saved here.");
        let to_file =
            |write: &dyn Fn(&mut dyn Write) -> std::io::Result<()>| write_atomically(path, write).map_err(words);
        match self {
            Self::Map => table_map::write(path, map()?).map_err(words),
            Self::Codebook => map().map_err(words).and_then(|map| to_file(&|file| write_codebook(file, map))),
            Self::Readings(rows) => {
                let map = map()?;
                to_file(&|file| ReadingsCsv::new(file, map, &rows.table, true)?.write(&rows.table, &rows.readings))
            }
            Self::Picture(drawing) => {
                to_file(&|file| drawing.write(PictureFormat::of(path).unwrap_or(PictureFormat::Png), file))
            }
            Self::Animation(palette) => to_file(&|file| write_gif(&shown.atlas.animation(palette), file)),
        }
    }
}
