//! The commands for table and sound maps, and the part that `train`, `classify` and `evaluate` have for them.

pub mod inspect;
pub mod monitor;
mod options;
pub mod plot;
mod rows;
mod score;
mod train;

pub use options::TableOptions;
pub use rows::Rows;
pub use score::{of_map, of_recipe};
pub use train::train;
