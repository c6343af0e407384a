//! Finds what the analyzer needs: embedded, in a folder, or downloaded.

pub mod encoder;
mod folders;

pub use folders::home;
