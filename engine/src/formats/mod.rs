//! Reads and writes files. No other module knows a file's bytes.

mod atomic;
pub mod audio;
pub mod corpus;
pub mod delimited;
mod error;
pub mod listening;
pub mod manifest;
#[cfg(feature = "photo")]
pub mod photo;
pub mod prompts;
pub mod results;
pub mod speaker_details;
pub mod table;
pub mod table_map;
pub mod table_results;
pub mod textgrid;
pub mod vmap;

pub use atomic::{write_atomically, write_private_atomically};
pub use error::{Cause, Error};
