//! How well a map fits its data, and where its clusters part.

use super::Som;
use crate::simd::position_of_maximum;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Quality {
    /// The mean distance from a row to its winner.
    pub quantization_error: f32,
    /// The share of rows whose first and second winners are not neighbours.
    pub topographic_error: f32,
}

/// Distances between the vectors of neighbouring units.
#[derive(Clone, Debug, PartialEq)]
pub struct UMatrix {
    /// For each unit, the median of its edges.
    pub units: Vec<f32>,
    /// Each pair of neighbours once.
    pub edges: Vec<(usize, usize, f32)>,
}

impl Som {
    /// `rows` holds one row after another, and at least one.
    pub fn quality(&self, rows: &[f32]) -> Quality {
        let (mut distances, mut torn, mut closeness) = (0.0, 0, Vec::new());
        for row in rows.chunks(self.dimensions) {
            let winner = self.winner(row, &mut closeness);
            closeness[winner] = f32::NEG_INFINITY;
            distances += f64::from(self.distance(row, winner));
            torn += usize::from(!self.lattice.are_neighbours(winner, position_of_maximum(&closeness)));
        }
        let count = (rows.len() / self.dimensions) as f32;
        Quality { quantization_error: distances as f32 / count, topographic_error: torn as f32 / count }
    }

    pub fn u_matrix(&self) -> UMatrix {
        let mut u_matrix = UMatrix { units: Vec::new(), edges: Vec::new() };
        for unit in 0..self.lattice.units() {
            let mut distances = Vec::new();
            for other in self.lattice.neighbours(unit) {
                let distance = self.distance(self.vector(unit), other);
                distances.push(distance);
                u_matrix.edges.extend((unit < other).then_some((unit, other, distance)));
            }
            u_matrix.units.push(crate::statistics::median(&mut distances).unwrap_or(0.0));
        }
        u_matrix
    }
}
