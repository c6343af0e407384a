//! The dot on the vowel map.

use std::sync::Arc;

use crate::features::{Observation, vowel};
use crate::maps::{Map, Placement};

/// Of the last frame's features. It halves the tremble of a held vowel, and trails a glide by 15 ms.
const KEPT: f32 = 0.6;

pub struct Dot {
    map: Arc<Map>,
    /// Empty between vowels.
    features: Vec<f32>,
}

impl Dot {
    pub fn new(map: Arc<Map>) -> Self {
        Self { map, features: Vec::new() }
    }

    /// Takes every frame, and places those that are vowels.
    pub fn follow(&mut self, frame: &Observation) -> Option<Placement> {
        let last = std::mem::take(&mut self.features);
        if !frame.is_vowel() {
            return None;
        }
        self.features = vowel::of_frame(self.map.feature_set(), frame);
        for (feature, last) in self.features.iter_mut().zip(last).filter(|(_, last)| !last.is_nan()) {
            *feature += KEPT * (last - *feature);
        }
        Some(self.map.place(&self.features))
    }
}
