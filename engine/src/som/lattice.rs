//! A grid with the shape of its cells: hexagons, or squares.

use super::{Grid, grid::squared_distance};
use crate::simd::{exp, vectorized, weighted_sum};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    /// Six neighbours to a unit.
    #[default]
    Hexagonal,
    /// Four.
    Rectangular,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lattice {
    pub grid: Grid,
    pub topology: Topology,
}

impl From<Grid> for Lattice {
    fn from(grid: Grid) -> Self {
        Self { grid, topology: Topology::Hexagonal }
    }
}

impl Lattice {
    pub fn units(self) -> usize {
        self.grid.units()
    }

    /// A unit's centre, in unit spacings, with y down.
    pub fn position(self, unit: usize) -> [f32; 2] {
        match self.topology {
            Topology::Hexagonal => self.grid.position(unit),
            Topology::Rectangular => [(unit % self.grid.columns) as f32, (unit / self.grid.columns) as f32],
        }
    }

    /// The largest x and y of any centre.
    pub fn extent(self) -> [f32; 2] {
        match self.topology {
            Topology::Hexagonal => self.grid.extent(),
            Topology::Rectangular => self.position(self.units() - 1),
        }
    }

    /// The unit whose cell holds `point`, or the nearest one at the edge.
    pub fn nearest(self, point: [f32; 2]) -> usize {
        let Grid { columns, rows } = self.grid;
        match self.topology {
            Topology::Hexagonal => self.grid.nearest(point),
            Topology::Rectangular => {
                (point[1].round() as usize).min(rows - 1) * columns + (point[0].round() as usize).min(columns - 1)
            }
        }
    }

    pub fn are_neighbours(self, a: usize, b: usize) -> bool {
        a != b && squared_distance(self.position(a), self.position(b)) < 1.1
    }

    pub fn neighbours(self, unit: usize) -> impl Iterator<Item = usize> {
        let reach = self.grid.columns + 1;
        (unit.saturating_sub(reach)..(unit + reach + 1).min(self.units()))
            .filter(move |&other| self.are_neighbours(unit, other))
    }

    /// Replaces each unit's values by the sum of all units', weighed by a Gaussian of their distance on the grid.
    pub fn smooth(self, values: &[f32], radius: f32) -> Vec<f32> {
        let (width, mut neighbourhood) = (values.len() / self.units(), Neighbourhood::new(self));
        let mut smoothed = vec![0.0; values.len()];
        for (unit, sums) in smoothed.chunks_mut(width).enumerate() {
            weighted_sum(neighbourhood.around(unit, radius), values, width, sums);
        }
        smoothed
    }
}

/// How hard one unit pulls on each of the others.
pub(super) struct Neighbourhood {
    positions: Vec<[f32; 2]>,
    pulls: Vec<f32>,
}

impl Neighbourhood {
    pub fn new(lattice: Lattice) -> Self {
        let positions = (0..lattice.units()).map(|unit| lattice.position(unit)).collect();
        Self { positions, pulls: vec![0.0; lattice.units()] }
    }

    pub fn around(&mut self, unit: usize, radius: f32) -> &[f32] {
        let centre = self.positions[unit];
        vectorized(
            #[inline(always)]
            || {
                for (pull, &position) in self.pulls.iter_mut().zip(&self.positions) {
                    // The floor keeps products clear of denormal numbers.
                    *pull = exp((-squared_distance(centre, position) / (2.0 * radius * radius)).max(-50.0));
                }
            },
        );
        &self.pulls
    }
}
