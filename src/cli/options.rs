//! Options that several commands share.

use std::{
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};

use super::{lab::TableOptions, output::Outputs, progress::bar};
use crate::catalog::encoder;
use crate::features::{FeatureSet, clip::SoundSet, neural::Encoder};
use crate::formats::manifest::Entry;
use crate::maps::MapKind;
use crate::som::Grid;
use crate::training::{Listener, Recipe, table::TableRecipe};

const LARGEST_SIDE: usize = 100;

#[derive(clap::Args)]
pub struct Resources {
    /// How many threads to work on [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// A folder with whisper-tiny's model.safetensors, to use in place of a download
    #[arg(long, value_name = "FOLDER")]
    encoder: Option<PathBuf>,
}

impl Resources {
    pub fn on_all_jobs<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, usize::from)).build();
        pool.context("threads could not be started")?.install(work)
    }

    /// Downloads the speech encoder the first time that the neural features are named.
    pub fn encoder_for(&self, set: FeatureSet) -> Result<Option<Arc<Encoder>>> {
        if set != FeatureSet::Neural {
            return Ok(None);
        }
        if let Some(folder) = &self.encoder {
            return Ok(Some(encoder::from_folder(folder)?));
        }
        if let Some(cached) = encoder::cached()? {
            return Ok(Some(cached));
        }
        eprintln!("voicemap: downloading the speech encoder from Hugging Face; this is needed only once");
        let bar = bar("Downloading", encoder::DOWNLOAD_BYTES, "{decimal_bytes} of {decimal_total_bytes}");
        let mut on_progress = |done, total| {
            bar.set_length(total);
            bar.set_position(done);
            ControlFlow::Continue(())
        };
        Ok(Some(encoder::download(&mut on_progress)?))
    }

    /// The guard for `files`, which knows of the encoder.
    pub fn outputs<'a>(&self, files: impl IntoIterator<Item = &'a PathBuf>) -> Result<Outputs> {
        let outputs = Outputs::new(files)?;
        outputs.spare([encoder::file(self.encoder.as_deref())])?;
        Ok(outputs)
    }

    pub fn listener(&self, set: FeatureSet) -> Result<Listener> {
        Ok(Listener::new(set, self.encoder_for(set)?)?)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    Emotion,
    Vowel,
    Sound,
    Table,
}

impl Kind {
    /// What a map of this kind reads, where that is not speech.
    pub fn items(self) -> Option<&'static str> {
        match self {
            Self::Emotion | Self::Vowel => None,
            Self::Sound => Some("Clips"),
            Self::Table => Some("Rows"),
        }
    }
}

/// How the rows of a table, or the clips of a manifest, are to be read.
#[derive(clap::Args)]
pub struct InputOptions {
    /// The sheet to read, of a spreadsheet [default: the first that is not empty]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    #[command(flatten)]
    pub resources: Resources,
}

impl InputOptions {
    pub fn manifest(&self, path: &Path, outputs: &Outputs) -> Result<Vec<Entry>> {
        ensure!(self.sheet.is_none(), "--sheet is for tables; a manifest is read from its first sheet");
        outputs.manifest(path)
    }
}

#[derive(clap::Args, Default, PartialEq)]
pub struct RecipeOptions {
    /// For emotions: acoustic (the default), neural, intervals or intervals-20. For vowels: contours (the default),
    /// formants, mfcc, plp or lpc. For sounds: texture (the default), wavelets, or any of those
    #[arg(long, value_name = "SET")]
    features: Option<String>,
    /// Columns and rows of units [default: 15x15 for emotions, 24x24 for vowels, otherwise to suit the data]
    #[arg(long, value_name = "CxR", value_parser = grid)]
    grid: Option<Grid>,
    /// Rounds of training [default: 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    epochs: Option<u16>,
    /// Also hear each recording N times in synthesized rooms and noise, for a map that travels better [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=20))]
    augment: Option<u8>,
    /// Train on the features scaled to 0..1, without the projection that sets the labels apart
    #[arg(long)]
    no_projection: bool,
    #[command(flatten)]
    pub table: TableOptions,
}

fn grid(text: &str) -> Result<Grid> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (2..=LARGEST_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(columns, rows)| side(columns).zip(side(rows)));
    let (columns, rows) = sides.with_context(|| format!("write it like 24x24, with sides from 2 to {LARGEST_SIDE}"))?;
    Ok(Grid { columns, rows })
}

impl RecipeOptions {
    pub fn recipe(&self, kind: Kind) -> Result<Recipe> {
        ensure!(self.table == TableOptions::default(), "the options for tables and sounds do not apply to a voice map");
        let usual = if matches!(kind, Kind::Vowel) { FeatureSet::Contours } else { FeatureSet::Acoustic };
        let (features, kind) = (self.features.as_deref().map_or(Ok(usual), str::parse)?, MapKind::of(usual));
        ensure!(MapKind::of(features) == kind, "the features \"{features}\" are not for {}s", kind.name());
        let defaults = Recipe::new(features);
        Ok(Recipe {
            features,
            grid: self.grid.unwrap_or(defaults.grid),
            epochs: self.epochs.map_or(defaults.epochs, usize::from),
            projected: !self.no_projection,
            altered_copies: self.augment.map_or(defaults.altered_copies, usize::from),
        })
    }

    /// For a table, or for sounds with their features.
    pub fn table_recipe(&self, kind: Kind) -> Result<(TableRecipe, Option<SoundSet>)> {
        ensure!(self.augment.is_none() && !self.no_projection, "--augment and --no-projection are for voice maps");
        let set = self.features.as_deref().map_or(Ok(SoundSet::default()), str::parse);
        let set = if matches!(kind, Kind::Sound) { Some(set?) } else { None };
        ensure!(
            set.is_some() || self.features.is_none(),
            "a table's features are its columns; leave some out with --ignore"
        );
        let usual = self.table.recipe(set)?;
        Ok((TableRecipe { grid: self.grid, epochs: self.epochs.map_or(usual.epochs, usize::from), ..usual }, set))
    }

    /// Whether any of them was given.
    pub fn are_given(&self) -> bool {
        *self != Self::default()
    }
}
