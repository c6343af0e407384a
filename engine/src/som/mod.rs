//! Self-organizing maps: training, winner search and quality. Knows nothing of audio or of tables.

mod components;
mod grid;
mod history;
mod lattice;
mod online;
mod quality;
mod search;
#[cfg(test)]
mod tests;
mod training;

pub use components::Components;
pub use grid::Grid;
pub use history::{Chronicler, Epoch, History, UnitSeen};
pub use lattice::{Lattice, Topology};
pub use quality::{Quality, UMatrix};
pub use training::{Algorithm, Method, Start, Step, Training};

use crate::simd::{dot, position_of_maximum, weighted_sum};

/// How the distance between a row and a unit is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Metric {
    #[default]
    Euclidean,
    /// The sum of absolute differences.
    CityBlock,
}

impl Metric {
    /// What a difference in one dimension adds to the separation.
    #[inline(always)]
    pub fn term(self, difference: f32) -> f32 {
        match self {
            Self::Euclidean => difference * difference,
            Self::CityBlock => difference.abs(),
        }
    }

    /// The sum of the terms: the square of the Euclidean distance, or the city-block distance itself.
    pub fn separation(self, a: &[f32], b: &[f32]) -> f32 {
        a.iter().zip(b).map(|(a, b)| self.term(a - b)).sum()
    }

    pub fn distance(self, separation: f32) -> f32 {
        if self == Self::Euclidean { separation.sqrt() } else { separation }
    }
}

/// At most `most` of the rows, evenly spaced. `rows` holds one row after another.
pub(crate) fn sample<T: Copy>(rows: &[T], width: usize, most: usize) -> Vec<T> {
    let (count, mut kept) = (rows.len() / width, Vec::new());
    let most = most.min(count);
    (0..most).for_each(|n| kept.extend_from_slice(&rows[n * count / most * width..][..width]));
    kept
}

/// A grid of units, each with a vector.
#[derive(Clone, Debug, PartialEq)]
pub struct Som {
    lattice: Lattice,
    metric: Metric,
    dimensions: usize,
    /// Unit after unit.
    codebook: Vec<f32>,
    /// The codebook dimension after dimension, so that a row is compared with many units at once.
    planes: Vec<f32>,
    half_norms: Vec<f32>,
}

impl Som {
    /// A hexagonal map with Euclidean distances. `codebook` holds one unit's vector after another.
    ///
    /// # Panics
    /// If it is empty or does not divide among the units.
    pub fn new(grid: Grid, codebook: Vec<f32>) -> Self {
        Self::on(grid.into(), Metric::Euclidean, codebook)
    }

    /// As [`Som::new`], with any cells and distance.
    pub fn on(lattice: Lattice, metric: Metric, codebook: Vec<f32>) -> Self {
        let grid = lattice.grid;
        assert!(!codebook.is_empty() && codebook.len().is_multiple_of(grid.units()), "every unit has a vector");
        let dimensions = codebook.len() / grid.units();
        let mut planes = Vec::with_capacity(codebook.len());
        (0..dimensions).for_each(|d| planes.extend(codebook.chunks_exact(dimensions).map(|unit| unit[d])));
        let half_norms = codebook.chunks(dimensions).map(|unit| dot(unit, unit) / 2.0).collect();
        Self { lattice, metric, dimensions, codebook, planes, half_norms }
    }

    fn with_codebook(&self, codebook: Vec<f32>) -> Self {
        Self::on(self.lattice, self.metric, codebook)
    }

    /// The same units with only their first `dimensions`.
    fn cut_to(&self, dimensions: usize) -> Self {
        let units: Vec<&[f32]> = self.codebook.chunks(self.dimensions).map(|unit| &unit[..dimensions]).collect();
        self.with_codebook(units.concat())
    }

    pub fn grid(&self) -> Grid {
        self.lattice.grid
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    pub fn metric(&self) -> Metric {
        self.metric
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub fn vector(&self, unit: usize) -> &[f32] {
        &self.codebook[unit * self.dimensions..][..self.dimensions]
    }

    /// For each unit, minus half its squared distance from `row`, plus a constant; or minus its city-block distance.
    /// The winner has the most.
    pub fn closeness(&self, row: &[f32], closeness: &mut Vec<f32>) {
        closeness.resize(self.lattice.units(), 0.0);
        if self.metric == Metric::CityBlock {
            return self.metric.negated_separations(row, &self.planes, closeness);
        }
        weighted_sum(row, &self.planes, self.lattice.units(), closeness);
        closeness.iter_mut().zip(&self.half_norms).for_each(|(closeness, half_norm)| *closeness -= half_norm);
    }

    /// The unit nearest to `row`. `closeness` is left as [`Som::closeness`] leaves it.
    pub fn winner(&self, row: &[f32], closeness: &mut Vec<f32>) -> usize {
        self.closeness(row, closeness);
        position_of_maximum(closeness)
    }

    /// Each unit's [separation](Metric::separation) from `row`.
    pub fn separations(&self, row: &[f32]) -> Vec<f32> {
        let mut values = Vec::new();
        self.closeness(row, &mut values);
        let (base, gain) = if self.metric == Metric::Euclidean { (dot(row, row), 2.0) } else { (0.0, 1.0) };
        values.iter_mut().for_each(|value| *value = (base - gain * *value).max(0.0));
        values
    }

    pub fn distance(&self, row: &[f32], unit: usize) -> f32 {
        self.metric.distance(self.metric.separation(row, self.vector(unit)))
    }
}
