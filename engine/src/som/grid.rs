//! Where the units lie: rows of hexagons, with odd rows shifted right by half a unit.

use super::Lattice;

/// √0.75, which puts each unit at a distance of 1 from all six neighbours.
const ROW_SPACING: f32 = 0.866_025_4;

/// Units are numbered along the rows, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub fn units(self) -> usize {
        self.columns * self.rows
    }

    /// A unit's centre, in unit spacings, with y down.
    pub fn position(self, unit: usize) -> [f32; 2] {
        let (row, column) = (unit / self.columns, unit % self.columns);
        [column as f32 + 0.5 * (row % 2) as f32, row as f32 * ROW_SPACING]
    }

    /// The largest x and y of any centre.
    pub fn extent(self) -> [f32; 2] {
        [self.columns as f32 - if self.rows > 1 { 0.5 } else { 1.0 }, (self.rows - 1) as f32 * ROW_SPACING]
    }

    /// The unit whose hexagon holds `point`, or the nearest one at the edge.
    pub fn nearest(self, point: [f32; 2]) -> usize {
        let in_row = |row: usize| {
            let row = row.min(self.rows - 1);
            row * self.columns + ((point[0] + 0.5 - 0.5 * (row % 2) as f32) as usize).min(self.columns - 1)
        };
        let above = (point[1] / ROW_SPACING) as usize;
        let (a, b) = (in_row(above), in_row(above.saturating_add(1)));
        if squared_distance(point, self.position(a)) <= squared_distance(point, self.position(b)) { a } else { b }
    }

    pub fn are_neighbours(self, a: usize, b: usize) -> bool {
        Lattice::from(self).are_neighbours(a, b)
    }

    pub fn neighbours(self, unit: usize) -> impl Iterator<Item = usize> {
        Lattice::from(self).neighbours(unit)
    }

    /// See [`Lattice::smooth`].
    pub fn smooth(self, values: &[f32], radius: f32) -> Vec<f32> {
        Lattice::from(self).smooth(values, radius)
    }
}

#[inline(always)]
pub(super) fn squared_distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)
}
