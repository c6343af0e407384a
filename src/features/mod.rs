//! What maps are fed.

pub mod neural;
