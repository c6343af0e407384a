//! Batch training: every unit moves to the mean of the rows won near it, under a Gaussian that shrinks to radius 1.

use nalgebra::DMatrix;

use super::{Grid, Som, grid::squared_distance};
use crate::simd::{exp, weighted_sum};

/// How the units are laid out before training: on a plane through the rows' mean.
#[derive(Clone, Copy, Debug)]
pub enum Start<'a> {
    /// Along the first two principal components, with their signs fixed.
    PrincipalComponents,
    /// So that each row lies near its given place, with x to the right and y down. The places also guide the
    /// training, as labels do, which keeps the map oriented.
    Chart(&'a [[f32; 2]]),
}

#[derive(Clone, Copy, Debug)]
pub struct Training<'a> {
    pub grid: Grid,
    pub epochs: usize,
    /// One row after another.
    pub rows: &'a [f32],
    /// One for each row.
    pub weights: &'a [f32],
    /// Each row's class, for supervised training. One-hot labels are appended to the rows while training.
    pub labels: Option<&'a [usize]>,
    pub start: Start<'a>,
}

/// What is appended to the rows, against their own total spread. More makes purer regions of less faithful units.
const LABEL_WEIGHT: f32 = 0.5;
const CHART_WEIGHT: f32 = 1.0;

impl Training<'_> {
    /// Returns the map, and the unit that each row had when the labels still counted.
    ///
    /// # Panics
    /// If there are no rows.
    pub fn run(&self) -> (Som, Vec<usize>) {
        let dimensions = self.rows.len() / self.weights.len();
        let data = DMatrix::from_column_slice(dimensions, self.weights.len(), self.rows);
        let guided = self.with_guides(&data);
        let mut som = self.plane(&guided, dimensions);
        let first_radius = (self.grid.columns.max(self.grid.rows) as f32 / 4.0).max(1.0);
        for epoch in 0..self.epochs {
            // The last quarter of the epochs settle at radius 1.
            let progress = ((epoch + 1) as f32 / (0.75 * self.epochs as f32)).min(1.0);
            som = self.epoch(&som, guided.as_slice(), first_radius.powf(1.0 - progress));
        }
        let codebook = som.codebook.chunks(som.dimensions).flat_map(|unit| &unit[..dimensions]).copied().collect();
        (Som::new(self.grid, codebook), winners(&som, guided.as_slice()))
    }

    /// A column for each row: its data, then its place on the chart, then its label.
    fn with_guides(&self, data: &DMatrix<f32>) -> DMatrix<f32> {
        let spread = data.column_variance().sum().sqrt().max(1e-6);
        let mut guided = data.clone();
        let mut append = |guide: DMatrix<f32>| {
            let at = guided.nrows();
            guided.resize_vertically_mut(at + guide.nrows(), 0.0);
            guided.rows_mut(at, guide.nrows()).copy_from(&guide);
        };
        if let Start::Chart(places) = self.start {
            let places = DMatrix::from_column_slice(2, places.len(), places.as_flattened());
            for axis in places.row_iter() {
                let gain = CHART_WEIGHT * spread / (2.0 * axis.variance()).sqrt().max(1e-6);
                append(DMatrix::from_fn(1, axis.len(), |_, row| gain * axis[row]));
            }
        }
        if let Some(labels) = self.labels {
            let classes = labels.iter().max().map_or(0, |last| last + 1);
            append(DMatrix::from_fn(classes, labels.len(), |c, row| {
                LABEL_WEIGHT * spread * f32::from(labels[row] == c)
            }));
        }
        guided
    }

    fn plane(&self, guided: &DMatrix<f32>, dimensions: usize) -> Som {
        let mean = guided.column_mean();
        let centred = DMatrix::from_fn(guided.nrows(), guided.ncols(), |d, row| guided[(d, row)] - mean[d]);
        let covariance = &centred * centred.transpose() / guided.ncols() as f32;
        let axes = match self.start {
            Start::Chart(_) => {
                [dimensions, dimensions + 1].map(|d| covariance.column(d) / covariance[(d, d)].sqrt().max(1e-6))
            }
            Start::PrincipalComponents => {
                let eigen = covariance.symmetric_eigen();
                let mut order: Vec<usize> = (0..mean.len()).collect();
                order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
                let ranks = if self.grid.columns >= self.grid.rows { [0, 1] } else { [1, 0] };
                ranks.map(|rank| match order.get(rank) {
                    Some(&component) => {
                        let axis = eigen.eigenvectors.column(component);
                        axis * axis[axis.iamax()].signum() * eigen.eigenvalues[component].max(0.0).sqrt()
                    }
                    None => &mean * 0.0,
                })
            }
        };
        let mut codebook = Vec::new();
        for unit in 0..self.grid.units() {
            let [x, y] = [0, 1].map(|d| 3.0 * (self.grid.position(unit)[d] / self.grid.extent()[d].max(1.0) - 0.5));
            codebook.extend(&(&mean + &axes[0] * x + &axes[1] * y));
        }
        Som::new(self.grid, codebook)
    }

    fn epoch(&self, som: &Som, rows: &[f32], radius: f32) -> Som {
        let dimensions = som.dimensions;
        // Each unit's sum of rows, followed by its sum of weights.
        let mut sums = vec![0.0; self.grid.units() * (dimensions + 1)];
        for ((row, winner), weight) in rows.chunks(dimensions).zip(winners(som, rows)).zip(self.weights) {
            let sum = &mut sums[winner * (dimensions + 1)..][..dimensions + 1];
            sum.iter_mut().zip(row.iter().chain(&[1.0])).for_each(|(sum, value)| *sum += weight * value);
        }
        let mut codebook = som.codebook.clone();
        let smoothed = self.grid.smooth(&sums, radius);
        for (vector, sum) in codebook.chunks_mut(dimensions).zip(smoothed.chunks(dimensions + 1)) {
            // A unit with no rows in reach stays where it is.
            if sum[dimensions] > 1e-12 {
                vector.iter_mut().zip(sum).for_each(|(value, total)| *value = total / sum[dimensions]);
            }
        }
        Som::new(self.grid, codebook)
    }
}

fn winners(som: &Som, rows: &[f32]) -> Vec<usize> {
    let mut closeness = Vec::new();
    rows.chunks(som.dimensions).map(|row| som.winner(row, &mut closeness)).collect()
}

impl Grid {
    /// Replaces each unit's values by the sum of all units', weighed by a Gaussian of their distance on the grid.
    pub fn smooth(self, values: &[f32], radius: f32) -> Vec<f32> {
        let width = values.len() / self.units();
        let positions: Vec<[f32; 2]> = (0..self.units()).map(|unit| self.position(unit)).collect();
        let (mut smoothed, mut pulls) = (vec![0.0; values.len()], vec![0.0; self.units()]);
        for (sums, &centre) in smoothed.chunks_mut(width).zip(&positions) {
            for (pull, &position) in pulls.iter_mut().zip(&positions) {
                // The floor keeps products clear of denormal numbers.
                *pull = exp((-squared_distance(centre, position) / (2.0 * radius * radius)).max(-50.0));
            }
            weighted_sum(&pulls, values, width, sums);
        }
        smoothed
    }
}
