//! Tables, or clips of sound, in; their maps and scores out.

mod clips;
mod data;
mod emphasis;
mod fit;
mod folds;
mod identifiers;
mod scoring;
mod selection;
mod tuning;
mod votes;

use std::ops::ControlFlow;

pub use clips::{ClipMeter, Clips};
pub use data::{Data, Label, Roles};
pub use fit::train;
pub use scoring::{answers, cross_validate};

use crate::features::clip::SoundSet;
use crate::maps::table::Scaling;
use crate::som::{Algorithm, Grid, History, Metric, Topology};

const MOST_DEFAULT_UNITS: f32 = 1_024.0;

/// How labels are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Classifying {
    /// By the votes of the map's units.
    Votes,
    /// As in the snore paper: ReliefF and neighbourhood component analysis select columns, and the nearest training
    /// rows decide. The map is of the selected columns, and is only for the pictures.
    Neighbours,
}

/// How a map is to be trained. What is `None` is chosen to suit the data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableRecipe {
    pub grid: Option<Grid>,
    pub epochs: usize,
    pub algorithm: Algorithm,
    pub topology: Topology,
    pub metric: Metric,
    pub scaling: Option<Scaling>,
    /// Whether labels, if there are any, have a hand in where the units lie.
    pub supervised: bool,
    pub classifying: Classifying,
    /// For the order of the rows in online training and in selection. Nothing else is random.
    pub seed: u64,
}

impl Default for TableRecipe {
    fn default() -> Self {
        let (algorithm, topology, metric) = Default::default();
        let classifying = Classifying::Votes;
        Self {
            grid: None,
            epochs: 20,
            algorithm,
            topology,
            metric,
            scaling: None,
            supervised: true,
            classifying,
            seed: 0,
        }
    }
}

impl TableRecipe {
    pub fn for_sounds(set: SoundSet) -> Self {
        let classifying = if set == SoundSet::Wavelets { Classifying::Neighbours } else { Classifying::Votes };
        Self { classifying, ..Self::default() }
    }
}

/// SOM Toolbox's five times the root of the rows, but no more than a unit to three rows, so that a map summarises them.
pub fn default_grid(rows: usize) -> Grid {
    let units = (5.0 * (rows as f32).sqrt()).min(rows as f32 / 3.0).min(MOST_DEFAULT_UNITS);
    let columns = (units.sqrt().ceil() as usize).max(2);
    Grid { columns, rows: (units as usize / columns).max(2) }
}

/// How far training has come. Shares are of that stage, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// Settings or columns are being chosen, and scored, by cross-validation.
    Choosing {
        share: f32,
    },
    Training {
        share: f32,
        grid: Grid,
        history: &'a History,
    },
}

/// Is told of progress, from any thread, and says whether to go on.
pub type Watch<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// A [`Watch`] that never cancels.
pub fn unwatched(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn tell(watch: Watch, progress: Progress) -> Result<(), Error> {
    watch(progress).continue_value().ok_or(Error::Cancelled)
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("there is no column called \"{0}\"")]
    NoSuchColumn(String),
    #[error("a map needs at least four rows with values, and there are {0}")]
    TooFewRows(usize),
    #[error("no column is left whose values differ from row to row{}", .0.iter().map(|note| format!(". {}", note.trim_end_matches('.'))).collect::<String>())]
    NoVariation(Vec<String>),
    #[error(
        "\"{column}\" has {labels} different values in {rows} rows, too many for labels; choose another column as the label, or none"
    )]
    TooManyLabels { column: String, labels: usize, rows: usize },
    #[error(
        "{count} {things} of {dimensions} values each are too many, and at most {} values fit; {remedy}",
        crate::formats::limits::with_commas(*most)
    )]
    TooLarge { count: usize, things: &'static str, dimensions: usize, most: usize, remedy: &'static str },
    #[error("scoring needs at least two labels, and enough rows to leave some out of training")]
    CannotLeaveOut,
    #[error("it was cancelled")]
    Cancelled,
}
