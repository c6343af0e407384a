//! A voice map: a feature set, a projection, a self-organizing map and its labels.

mod baseline;
mod card;
mod emotions;
mod norms;
mod projection;
mod reading;
pub mod table;

pub use baseline::Baseline;
pub use card::{Card, Score, Source, speaker_fingerprint};
pub use emotions::{Affect, affect};
pub use norms::{Norm, Norms};
pub use projection::Projection;
pub use reading::{Located, Placement, Reading};

use crate::features::FeatureSet;
use crate::simd::position_of_maximum;
use crate::som::{Grid, Som, UMatrix};

/// A verdict is given when it is more likely right than wrong, with a margin.
const SURE_PROBABILITY: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    Vowel,
    Emotion,
}

impl MapKind {
    pub fn of(set: FeatureSet) -> Self {
        if set.is_for_vowels() { Self::Vowel } else { Self::Emotion }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Vowel => "vowel",
            Self::Emotion => "emotion",
        }
    }

    /// Emotions are the same in any letter case. Vowels are not: `hid` and `hId` are two.
    pub fn label(self, written: &str) -> String {
        if self == Self::Emotion { written.to_lowercase() } else { written.into() }
    }
}

/// Where a vowel lies on an F1/F2 chart, for a tract scale of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VowelTarget {
    pub label: usize,
    pub f1_hz: f32,
    pub f2_hz: f32,
    /// The standard deviations of ln F1 and ln F2.
    pub spread: [f32; 2],
}

/// Everything that training finds and a map file stores.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    pub card: Card,
    pub feature_set: FeatureSet,
    /// Empty for a map trained without labels.
    pub labels: Vec<String>,
    pub projection: Projection,
    /// For features compared with a [`Baseline`]. It leads to the same units.
    pub calibrated: Option<Projection>,
    pub som: Som,
    /// Unit after unit, the share of each label's training weight that lies there, times the label's prior.
    pub label_shares: Vec<f32>,
    /// How many training rows each unit won.
    pub hits: Vec<u32>,
    /// The scatter of training rows around their winners, per dimension.
    pub unit_variance: f32,
    /// The median F0s of the training recordings. Outside them an emotion map gives no verdict.
    pub f0_range_hz: [f32; 2],
    pub targets: Vec<VowelTarget>,
    /// On an emotion map, for each label. Empty if some label had no voiced recording.
    pub norms: Vec<Norms>,
}

/// So that any of the hits can be added up.
fn check_total(hits: &[u32]) -> Result<(), &'static str> {
    hits.iter().try_fold(0u32, |sum, &own| sum.checked_add(own)).map(drop).ok_or("it has more hits than can be counted")
}

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    parts: Parts,
    unit_probabilities: Vec<f32>,
    /// Label after label, its share at every unit. Then every unit's x, y and 1, for weighted means.
    planes: Vec<f32>,
}

impl Map {
    /// # Errors
    /// Says which part does not fit the others.
    pub fn new(parts: Parts) -> Result<Self, &'static str> {
        let (grid, labels) = (parts.som.grid(), parts.labels.len());
        let (features, dimensions) = (parts.feature_set.size(), parts.som.dimensions());
        parts.projection.check(features, dimensions)?;
        parts.calibrated.iter().try_for_each(|own| own.check(Baseline::VALUES_PER_FEATURE * features, dimensions))?;
        if parts.hits.len() != grid.units() || parts.label_shares.len() != grid.units() * labels {
            return Err("its labels do not fit its units");
        }
        check_total(&parts.hits)?;
        let is_positive = |value: &f32| value.is_finite() && *value > 0.0;
        if !parts.label_shares.iter().chain([&parts.unit_variance]).all(is_positive) {
            return Err("its units hold impossible numbers");
        }
        let is_sound =
            |target: &VowelTarget| target.label < labels && [target.f1_hz, target.f2_hz].iter().all(is_positive);
        if !parts.targets.iter().all(is_sound) {
            return Err("its vowel targets do not fit its labels");
        }
        let numbers = parts.norms.as_flattened().iter().flat_map(|n| [n.usual, n.spread, n.change, n.change_spread]);
        if ![0, labels].contains(&parts.norms.len()) || !numbers.into_iter().all(f32::is_finite) {
            return Err("its norms do not fit its labels");
        }
        let mut unit_probabilities = parts.label_shares.clone();
        unit_probabilities.chunks_mut(labels.max(1)).for_each(reading::normalise);
        let shares = (0..labels).flat_map(|label| parts.label_shares.iter().skip(label).step_by(labels).copied());
        let positions = (0..3).flat_map(|d| (0..grid.units()).map(move |u| *grid.position(u).get(d).unwrap_or(&1.0)));
        let planes = shares.chain(positions).collect();
        Ok(Self { parts, unit_probabilities, planes })
    }

    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    pub fn card(&self) -> &Card {
        &self.parts.card
    }

    pub fn kind(&self) -> MapKind {
        MapKind::of(self.parts.feature_set)
    }

    pub fn feature_set(&self) -> FeatureSet {
        self.parts.feature_set
    }

    pub fn needs_encoder(&self) -> bool {
        self.parts.feature_set == FeatureSet::Neural
    }

    /// Whether a [`Baseline`] is of use: only if the training speakers had neutral recordings.
    pub fn can_be_calibrated(&self) -> bool {
        self.parts.calibrated.is_some()
    }

    /// Whether [`Map::read`] would use this baseline.
    pub fn can_use(&self, baseline: &Baseline) -> bool {
        self.can_be_calibrated() && baseline.is_for(self.feature_set())
    }

    pub fn grid(&self) -> Grid {
        self.parts.som.grid()
    }

    pub fn labels(&self) -> &[String] {
        &self.parts.labels
    }

    pub fn unit_probabilities(&self, unit: usize) -> &[f32] {
        &self.unit_probabilities[unit * self.parts.labels.len()..][..self.parts.labels.len()]
    }

    pub fn unit_label(&self, unit: usize) -> Option<usize> {
        (!self.parts.labels.is_empty()).then(|| position_of_maximum(self.unit_probabilities(unit)))
    }

    pub fn hits(&self) -> &[u32] {
        &self.parts.hits
    }

    pub fn u_matrix(&self) -> UMatrix {
        self.parts.som.u_matrix()
    }

    pub fn norms(&self) -> &[Norms] {
        &self.parts.norms
    }

    pub fn targets(&self) -> &[VowelTarget] {
        &self.parts.targets
    }
}
