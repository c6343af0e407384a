//! The part of voicemap that computes: from sound and tables to measures and maps. Programs use it through the
//! `voicemap` crate, which has all its modules under the same names.

pub mod analyzer;
pub mod catalog;
pub mod features;
pub mod formats;
pub mod maps;
pub mod signal;
pub mod simd;
pub mod som;
pub mod statistics;
pub mod training;
