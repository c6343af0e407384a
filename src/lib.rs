//! Measures a speaking voice and places it on self-organizing maps.

pub mod catalog;
pub mod features;
pub mod formats;
pub mod signal;
mod simd;
