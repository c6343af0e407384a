//! Measures a speaking voice and places it on self-organizing maps.
//!
//! Start with [`analyzer::Analyzer`], which turns samples into frames and utterances, and [`catalog::map`], which
//! gives the shipped maps. [`training`] makes new ones.

#[cfg(feature = "app")]
pub mod app;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "draw")]
pub mod draw;
#[cfg(feature = "ui")]
pub mod live;
#[cfg(feature = "ui")]
mod plugins;
#[cfg(feature = "records")]
pub mod practice;
#[cfg(feature = "records")]
pub mod records;
#[cfg(feature = "ui")]
pub mod ui;
#[cfg(feature = "records")]
mod words;

#[cfg(any(feature = "draw", feature = "records"))]
use voicemap_engine::simd;
#[doc(inline)]
pub use voicemap_engine::{analyzer, catalog, features, formats, maps, signal, som, statistics, training};
