//! Vowel therapy: the practice game, assessments, progress, and reference groups.

mod assessment;
mod finding;
pub mod game;
mod group;
mod histogram;
pub mod import;
pub mod lists;
mod progress;
pub mod reference;
mod scorer;
pub mod tables;
mod tokens;

pub use assessment::{Assessment, Outcome, Summary, Tally, VowelResult};
pub use group::{Group, compare_with_group};
pub use histogram::{Hits, Standing};
pub use progress::{Change, Comparison, Trend};
pub use scorer::{Scorer, Scorers};
