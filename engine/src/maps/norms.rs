//! How each emotion was delivered in a map's training recordings. Hints are measured against this.

use crate::features::Aspect;

/// What is typical of one aspect of one emotion. A spread is a standard deviation, taken from the quartiles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Norm {
    /// The median.
    pub usual: f32,
    pub spread: f32,
    /// The median difference from the speaker's own neutral recordings, or from all of theirs if none is neutral.
    pub change: f32,
    pub change_spread: f32,
}

/// One emotion's norms, in the order of [`Aspect::ALL`].
pub type Norms = [Norm; Aspect::ALL.len()];
