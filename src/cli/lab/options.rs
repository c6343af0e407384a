//! The options for training on a table or on sounds.

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::features::clip::SoundSet;
use crate::maps::table::Scaling;
use crate::som::{Algorithm, Metric, Topology};
use crate::training::table::{Classifying, Label, Roles, TableRecipe};

/// An option's words, each with the value that it stands for.
macro_rules! words {
    ($name:ident, $value:ident, $($word:ident),+) => {
        #[derive(Clone, Copy, PartialEq, ValueEnum)]
        enum $name { $($word),+ }
        impl From<$name> for $value {
            fn from(word: $name) -> Self {
                match word { $($name::$word => Self::$word),+ }
            }
        }
    };
}
words!(AlgorithmWord, Algorithm, Batch, Online);
words!(TopologyWord, Topology, Hexagonal, Rectangular);
words!(MetricWord, Metric, Euclidean, CityBlock);
words!(ScalingWord, Scaling, ZScore, MinMax);
words!(ClassifyingWord, Classifying, Votes, Neighbours);

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For tables")]
#[group(id = "columns")]
struct Columns {
    /// The column that holds the class [default: label, if there is one]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// Train without labels, even if there is a column called label
    #[arg(long, conflicts_with = "label")]
    no_label: bool,
    /// A column whose rows are related, and so stay on one side when the map is scored [default: speaker]
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// Columns to leave out
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Columns to train on even though they look like identifiers
    #[arg(long = "use", value_name = "COLUMNS", value_delimiter = ',')]
    used: Vec<String>,
    /// Columns whose numbers stand for categories
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    categories: Vec<String>,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For tables and sounds")]
#[group(id = "method")]
struct Method {
    /// All rows at once, or one at a time [default: batch]
    #[arg(long)]
    algorithm: Option<AlgorithmWord>,
    /// Lay the units out without regard to the labels, which then only name them
    #[arg(long)]
    unsupervised: bool,
    /// [default: hexagonal]
    #[arg(long)]
    topology: Option<TopologyWord>,
    /// [default: euclidean]
    #[arg(long)]
    distance: Option<MetricWord>,
    /// [default: with labels, whichever cross-validates better; otherwise z-score]
    #[arg(long)]
    scaling: Option<ScalingWord>,
    /// The units' votes, or the nearest rows on selected columns [default: neighbours for wavelets, otherwise votes]
    #[arg(long)]
    classifier: Option<ClassifyingWord>,
    /// For the order of the rows in online training and in selection [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(clap::Args, Default, PartialEq)]
pub struct TableOptions {
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    method: Method,
}

impl TableOptions {
    pub fn roles(&self) -> Roles {
        let Columns { label, no_label, group, ignore, used, categories } = &self.columns;
        let [ignored, used, categories] =
            [ignore, used, categories].map(|names| names.iter().map(|name| name.trim().into()).collect());
        let label = if *no_label { Label::None } else { label.clone().map_or(Label::Usual, Label::Column) };
        Roles { label, group: group.clone(), ignored, used, categories }
    }

    /// For sounds with these features, or for a table.
    pub fn recipe(&self, set: Option<SoundSet>) -> Result<TableRecipe> {
        ensure!(
            set.is_none() || self.columns == Columns::default(),
            "options that name columns are for tables; a manifest's are called path, speaker and label"
        );
        let (method, usual) = (&self.method, set.map_or_else(TableRecipe::default, TableRecipe::for_sounds));
        Ok(TableRecipe {
            algorithm: method.algorithm.map_or(usual.algorithm, Into::into),
            topology: method.topology.map_or(usual.topology, Into::into),
            metric: method.distance.map_or(usual.metric, Into::into),
            scaling: method.scaling.map(Into::into),
            supervised: !method.unsupervised,
            classifying: method.classifier.map_or(usual.classifying, Into::into),
            seed: method.seed.unwrap_or(usual.seed),
            ..usual
        })
    }
}
