//! Self-organizing maps on a hexagonal grid: training, winner search and quality. Knows nothing of audio.

mod grid;
mod quality;
#[cfg(test)]
mod tests;
mod training;

pub use grid::Grid;
pub use quality::{Quality, UMatrix};
pub use training::{Start, Training};

use crate::simd::{dot, position_of_maximum, weighted_sum};

/// A grid of units, each with a vector.
#[derive(Clone, Debug, PartialEq)]
pub struct Som {
    grid: Grid,
    dimensions: usize,
    /// Unit after unit.
    codebook: Vec<f32>,
    /// The codebook dimension after dimension, so that a row is compared with many units at once.
    planes: Vec<f32>,
    half_norms: Vec<f32>,
}

impl Som {
    /// `codebook` holds one unit's vector after another.
    ///
    /// # Panics
    /// If it is empty or does not divide among the units.
    pub fn new(grid: Grid, codebook: Vec<f32>) -> Self {
        assert!(!codebook.is_empty() && codebook.len().is_multiple_of(grid.units()), "every unit has a vector");
        let dimensions = codebook.len() / grid.units();
        let planes = (0..dimensions).flat_map(|d| codebook.iter().skip(d).step_by(dimensions).copied()).collect();
        let half_norms = codebook.chunks(dimensions).map(|unit| dot(unit, unit) / 2.0).collect();
        Self { grid, dimensions, codebook, planes, half_norms }
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub fn vector(&self, unit: usize) -> &[f32] {
        &self.codebook[unit * self.dimensions..][..self.dimensions]
    }

    /// For each unit, minus half its squared distance from `row`, plus a constant. The winner has the most.
    pub fn closeness(&self, row: &[f32], closeness: &mut Vec<f32>) {
        closeness.resize(self.grid.units(), 0.0);
        weighted_sum(row, &self.planes, self.grid.units(), closeness);
        closeness.iter_mut().zip(&self.half_norms).for_each(|(closeness, half_norm)| *closeness -= half_norm);
    }

    /// The unit nearest to `row`. `closeness` is left as [`Som::closeness`] leaves it.
    pub fn winner(&self, row: &[f32], closeness: &mut Vec<f32>) -> usize {
        self.closeness(row, closeness);
        position_of_maximum(closeness)
    }

    pub fn distance(&self, row: &[f32], unit: usize) -> f32 {
        row.iter().zip(self.vector(unit)).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
    }
}
