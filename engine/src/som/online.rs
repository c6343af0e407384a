//! Online training, as Kohonen first gave it: rows come one at a time, and each pulls its winner and the units near.

use super::{Metric, Som, lattice::Neighbourhood};
use crate::simd::{position_of_maximum, vectorized};

impl Som {
    /// Shows the rows in `order`, each with its learning rate and radius.
    pub(super) fn pulled(&self, rows: &[f32], order: impl Iterator<Item = (usize, f32, f32)>) -> Som {
        let (units, mut planes) = (self.lattice.units(), self.planes.clone());
        let (mut neighbourhood, mut closeness) = (Neighbourhood::new(self.lattice), vec![0.0; units]);
        for (row, rate, radius) in order {
            let row = &rows[row * self.dimensions..][..self.dimensions];
            self.metric.negated_separations(row, &planes, &mut closeness);
            let pulls = neighbourhood.around(position_of_maximum(&closeness), radius);
            vectorized(
                #[inline(always)]
                || {
                    for (plane, value) in planes.chunks_mut(units).zip(row) {
                        plane.iter_mut().zip(pulls).for_each(|(own, pull)| *own += rate * pull * (value - *own));
                    }
                },
            );
        }
        self.with_codebook((0..units).flat_map(|unit| planes[unit..].iter().step_by(units).copied()).collect())
    }
}

impl Metric {
    /// Minus each unit's [separation](Metric::separation) from `row`. `planes` holds dimension after dimension.
    pub(super) fn negated_separations(self, row: &[f32], planes: &[f32], out: &mut [f32]) {
        out.fill(0.0);
        vectorized(
            #[inline(always)]
            || {
                for (plane, value) in planes.chunks(out.len()).zip(row) {
                    out.iter_mut().zip(plane).for_each(|(sum, own)| *sum -= self.term(value - own));
                }
            },
        );
    }
}
