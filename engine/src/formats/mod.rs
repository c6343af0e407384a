//! Reads and writes files. No other module knows a file's bytes.

mod atomic;
pub mod audio;
pub mod corpus;
pub mod delimited;
mod error;
pub mod limits;
pub mod listening;
pub mod manifest;
mod names;
mod numbers;
#[cfg(feature = "photo")]
pub mod photo;
pub mod prompts;
pub mod results;
pub mod speaker_details;
mod spreadsheet;
pub mod table;
pub mod table_map;
pub mod table_results;
mod text;
pub mod textgrid;
pub mod vmap;
mod writer;

pub use atomic::{write_atomically, write_private_atomically};
pub use error::{Cause, Error};
pub use names::{has_extension, stem};
