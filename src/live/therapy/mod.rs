//! The state of the Therapy view, and what follows from each thing that the user does there. It needs no window.

mod files;
mod jobs;
mod practice;
mod sitting;

pub use files::{Choices, ClientFile, Media, ProgressFile, ScorerChoice, VisitFile, keep_model};
pub use jobs::{Job, Output};
pub use practice::Practice;
pub use sitting::Sitting;
