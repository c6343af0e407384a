//! A map of any table: how its columns are scaled, a self-organizing map of its rows, and what its units say of labels.
//!
//! A sound map is the same, over a table with a row of features for each clip.

mod classifier;
mod encoding;
mod reading;
mod space;

pub use classifier::{Classifier, Neighbours, Votes};
pub use encoding::{Domain, EncodedRows, Encoding, Input, MissingColumns, Scaling};
pub use reading::RowReading;
pub use space::{Emphasis, Space};

use super::{Source, check_total};
use crate::features::clip::SoundSet;
use crate::simd::position_of_maximum;
use crate::som::{History, Lattice, Quality};

/// What a map says about itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableCard {
    pub name: String,
    pub sources: Vec<Source>,
    /// The features of a sound map. A table map has none.
    pub sound_set: Option<SoundSet>,
    pub label_column: Option<String>,
    /// The column that told the rows apart, such as an identifier.
    pub name_column: Option<String>,
    /// The column that kept related rows on one side of each split.
    pub group_column: Option<String>,
    /// Of the groups' names, by which scoring leaves them out.
    pub group_fingerprints: Vec<u32>,
    /// Whether the labels had a hand in where the units lie.
    pub supervised: bool,
    /// What training left out or found odd, in words.
    pub notes: Vec<String>,
    pub score: Option<TableScore>,
}

/// On rows that were left out of training, in per cent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableScore {
    pub accuracy: f32,
    pub mean_recall: f32,
    pub rows: usize,
}

/// Everything that training finds and a map file stores.
#[derive(Clone, Debug, PartialEq)]
pub struct TableParts {
    pub card: TableCard,
    pub space: Space,
    /// Empty for a map trained without labels.
    pub labels: Vec<String>,
    pub classifier: Option<Classifier>,
    /// How many training rows each unit won.
    pub hits: Vec<u32>,
    /// Unit after unit, how many of them had each label.
    pub label_hits: Vec<u32>,
    pub quality: Quality,
    /// A row with a larger quantization error is a new state.
    pub error_limit: f32,
    pub history: History,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableMap {
    parts: TableParts,
}

impl TableMap {
    /// # Errors
    /// Says which part does not fit the others.
    pub fn new(parts: TableParts) -> Result<Self, &'static str> {
        let (units, labels) = (parts.space.som().lattice().units(), parts.labels.len());
        if parts.hits.len() != units || parts.label_hits.len() != units * labels {
            return Err("its hits do not fit its units");
        }
        check_total(&parts.hits).and(check_total(&parts.label_hits))?;
        if !parts.classifier.as_ref().map_or(labels == 0, |own| labels > 0 && own.fits(&parts.space, labels)) {
            return Err("its labels do not fit its units");
        }
        let History { epochs, rows } = &parts.history;
        let pictures_fit = epochs.iter().all(|epoch| [0, units].contains(&epoch.units.len()));
        if !pictures_fit || rows.iter().any(|(_, label)| label.is_some_and(|label| label >= labels)) {
            return Err("its history does not fit its units");
        }
        Ok(Self { parts })
    }

    pub fn parts(&self) -> &TableParts {
        &self.parts
    }

    pub fn card(&self) -> &TableCard {
        &self.parts.card
    }

    /// "table" or "sound".
    pub fn kind(&self) -> &'static str {
        if self.card().sound_set.is_some() { "sound" } else { "table" }
    }

    /// What it reads: "rows" or "clips".
    pub fn items(&self) -> &'static str {
        if self.card().sound_set.is_some() { "clips" } else { "rows" }
    }

    pub fn lattice(&self) -> Lattice {
        self.parts.space.som().lattice()
    }

    pub fn labels(&self) -> &[String] {
        &self.parts.labels
    }

    /// The columns that the map reads.
    pub fn inputs(&self) -> &[Input] {
        &self.parts.space.encoding().inputs
    }

    /// The label that most of a unit's training rows had.
    pub fn unit_label(&self, unit: usize) -> Option<usize> {
        let hits = &self.parts.label_hits[unit * self.labels().len()..][..self.labels().len()];
        let counts: Vec<f32> = hits.iter().map(|&count| count as f32).collect();
        hits.iter().any(|&count| count > 0).then(|| position_of_maximum(&counts))
    }

    /// A unit's vector in the columns' own units: each number, and the share of each category.
    pub fn unit_values(&self, unit: usize) -> Vec<f64> {
        self.parts.space.encoding().decode(self.parts.space.scaled().vector(unit))
    }
}
