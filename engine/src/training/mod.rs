//! Manifests in; maps and their scores out. Work is spread over the caller's rayon pool.

mod adaptation;
mod augment;
mod discriminant;
mod evaluation;
mod examples;
mod fit;
mod hearing;
mod norms;
mod rows;
pub mod table;
mod validation;
mod watched;

pub use adaptation::adapt;
pub use evaluation::{Answer, Evaluation, SpeakerResult};
pub use examples::Examples;
pub use hearing::{Heard, Listener, ListeningError, spoken};
pub use validation::{cross_validate, train};
pub use watched::{Trained, on_own_threads, train_watched};

use crate::features::FeatureSet;
use crate::formats::limits;
use crate::maps::MapKind;
use crate::som::Grid;

/// How a map is to be trained.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub features: FeatureSet,
    pub grid: Grid,
    pub epochs: usize,
    /// Whether labelled features pass through a discriminant projection. Without it they are only scaled to 0..1.
    pub projected: bool,
    /// How many more times each recording is heard, in a synthesized room with noise and another voice size.
    pub altered_copies: usize,
}

impl Recipe {
    /// The defaults for a feature set.
    pub fn new(features: FeatureSet) -> Self {
        let side = match MapKind::of(features) {
            MapKind::Vowel => 24,
            MapKind::Emotion => 15,
        };
        // Altered copies gain a map a few points even on its own corpus.
        Self { features, grid: Grid { columns: side, rows: side }, epochs: 20, projected: true, altered_copies: 3 }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("line {0} has no label, and other lines have; label every recording or none")]
    PartlyLabelled(usize),
    #[error("line {0} has no speaker, and other lines have; name every speaker or none")]
    PartlyNamed(usize),
    #[error("every recording is labelled \"{0}\"; a map needs at least two labels, or none")]
    OneLabel(String),
    #[error("there are {0} different labels, and a map takes at most {most}", most = limits::with_commas(limits::LABELS))]
    TooManyLabels(usize),
    #[error("no recording labelled \"{0}\" has both measurable speech and a weight above 0")]
    EmptyLabel(String),
    #[error("fewer than two recordings have measurable speech")]
    TooFewRecordings,
    #[error("the recordings do not differ in anything that is measured")]
    NoVariation,
    #[error("scoring needs labels and at least two named speakers, so that some can be left out of training")]
    CannotLeaveOut,
}
