//! Measures a speaking voice and places it on self-organizing maps.
//!
//! Start with [`analyzer::Analyzer`], which turns samples into frames and utterances, and [`catalog::map`], which
//! gives the shipped maps. [`training`] makes new ones.

pub mod analyzer;
pub mod catalog;
#[cfg(feature = "cli")]
pub mod cli;
pub mod features;
pub mod formats;
pub mod maps;
pub mod signal;
mod simd;
pub mod som;
mod statistics;
pub mod training;
