//! What maps are fed.

pub(crate) mod acoustic;
mod articulation;
mod cepstra;
pub mod clip;
mod coding;
mod delivery;
pub(crate) mod encoded;
pub(crate) mod intervals;
pub mod neural;
pub(crate) mod observation;
mod set;
pub mod table;
pub mod vowel;

pub use delivery::{Aspect, Delivery};
pub use observation::Observation;
pub use set::{FeatureSet, Features, UnknownFeatureSet};

/// About as long as one word. Maps are also trained and scored on this much of the start of each recording.
pub const WORD_S: f32 = 0.6;
