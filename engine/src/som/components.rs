//! The two directions in which rows spread most, by subspace iteration, which stays quick on thousands of columns.

use crate::simd::{dot, weighted_sum};

/// Enough rows to show the spread, and enough rounds to tell the two directions from the rest.
const SAMPLE_ROWS: usize = 2_000;
const ROUNDS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Components {
    pub mean: Vec<f32>,
    /// Of length 1, with their largest entry positive. Zero where the rows do not spread in so many directions.
    pub axes: [Vec<f32>; 2],
    /// The standard deviation along each.
    pub spreads: [f32; 2],
}

impl Components {
    /// `rows` holds one row after another, and at least one.
    pub fn of(rows: &[f32], dimensions: usize) -> Self {
        let mut rows = super::sample(rows, dimensions, SAMPLE_ROWS);
        let (count, mut mean) = (rows.len() / dimensions, vec![0.0; dimensions]);
        weighted_sum(&vec![1.0 / count as f32; count], &rows, dimensions, &mut mean);
        rows.chunks_mut(dimensions).for_each(|row| row.iter_mut().zip(&mean).for_each(|(value, mean)| *value -= mean));

        let mut random = fastrand::Rng::with_seed(0);
        let mut axes: [Vec<f32>; 2] = [(); 2].map(|()| (0..dimensions).map(|_| random.f32() - 0.5).collect());
        let mut variances = [0.0f32; 2];
        for rank in (0..2 * ROUNDS).map(|step| step % 2) {
            let places: Vec<f32> = rows.chunks(dimensions).map(|row| dot(row, &axes[rank]) / count as f32).collect();
            weighted_sum(&places, &rows, dimensions, &mut axes[rank]);
            if rank == 1 {
                let [first, second] = &mut axes;
                let shared = dot(first, second);
                second.iter_mut().zip(first).for_each(|(value, first)| *value -= shared * *first);
            }
            let axis = &mut axes[rank];
            variances[rank] = dot(axis, axis).sqrt();
            let largest = axis.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
            let gain = if variances[rank] > 1e-5 * variances[0] { largest.signum() / variances[rank] } else { 0.0 };
            axis.iter_mut().for_each(|value| *value *= gain);
        }
        Self { mean, axes, spreads: variances.map(f32::sqrt) }
    }

    /// Where a row lies along the two.
    pub fn place(&self, row: &[f32]) -> [f32; 2] {
        self.axes.each_ref().map(|axis| dot(row, axis) - dot(&self.mean, axis))
    }
}
