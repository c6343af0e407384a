//! Measures a speaking voice and places it on self-organizing maps.
//!
//! Start with [`analyzer::Analyzer`], which turns samples into frames and utterances, and [`catalog::map`], which
//! gives the shipped maps. [`training`] makes new ones.

pub mod analyzer;
#[cfg(feature = "app")]
pub mod app;
pub mod catalog;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "draw")]
pub mod draw;
pub mod features;
pub mod formats;
#[cfg(feature = "ui")]
pub mod live;
pub mod maps;
#[cfg(feature = "records")]
pub mod practice;
#[cfg(feature = "records")]
pub mod records;
pub mod signal;
mod simd;
pub mod som;
pub mod statistics;
pub mod training;
#[cfg(feature = "ui")]
pub mod ui;
