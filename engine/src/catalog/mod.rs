//! Finds what the analyzer needs: embedded, in a folder, or downloaded.

pub mod encoder;
mod folders;
mod maps;

pub use folders::home;
pub use maps::{AnyMap, Error, SHIPPED_MAPS, ShippedMap, any_map, map};
