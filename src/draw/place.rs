//! A lattice of units laid out in a drawing, whatever kind of map it belongs to.

use super::{Color, Drawing, Point, Rect, between, distance};
use crate::som::{Lattice, Topology, UMatrix};

/// The U-matrix's customary colours, from near to far.
pub(super) const DISTANCE_RAMP: [Color; 5] =
    [Color::hex(0x24489f), Color::hex(0x2f8fd6), Color::hex(0x63cbb6), Color::hex(0xf3d457), Color::hex(0xe2503c)];

/// From a hexagon's centre to a corner, when neighbours are 1 apart.
const HEXAGON_RADIUS: f32 = 0.577;
/// Leaves a thin joint between hexagons.
const TILE_SHARE: f32 = 0.92;

/// Where a map's grid lies in a drawing.
#[derive(Clone, Copy)]
pub struct MapPlace {
    lattice: Lattice,
    origin: Point,
    /// From one unit to the next.
    pub spacing: f32,
    pub bounds: Rect,
}

impl MapPlace {
    /// The largest place for a map in the middle of `area`.
    pub fn new(lattice: Lattice, area: Rect) -> Self {
        let (extent, hexagonal) = (lattice.extent(), lattice.topology == Topology::Hexagonal);
        let [across, down] = [extent[0] + 1.0, extent[1] + if hexagonal { 2.0 * HEXAGON_RADIUS } else { 1.0 }];
        let spacing = (area.width() / across).min(area.height() / down);
        let origin = [0, 1].map(|axis| area.centre()[axis] - extent[axis] * spacing / 2.0);
        Self { lattice, origin, spacing, bounds: Rect::around(area.centre(), [across * spacing, down * spacing]) }
    }

    pub fn point(self, on_grid: Point) -> Point {
        [0, 1].map(|axis| self.origin[axis] + on_grid[axis] * self.spacing)
    }

    pub fn centre(self, unit: usize) -> Point {
        self.point(self.lattice.position(unit))
    }

    /// The unit under a point of the drawing.
    pub fn unit_at(self, point: Point) -> Option<usize> {
        let unit = self.lattice.nearest([0, 1].map(|axis| (point[axis] - self.origin[axis]) / self.spacing));
        (distance(self.centre(unit), point) < 0.72 * self.spacing).then_some(unit)
    }

    /// A cell of the map's shape, at `share` of the full size.
    pub(super) fn cell(self, drawing: &mut Drawing, centre: Point, share: f32, fill: Color) {
        match self.lattice.topology {
            Topology::Hexagonal => drawing.hexagon(centre, self.spacing * HEXAGON_RADIUS * share, fill),
            Topology::Rectangular => drawing.rect(Rect::around(centre, [self.spacing * share; 2]), 0.0, fill),
        }
    }

    /// Every unit's cell, in its own colour.
    pub(super) fn tiles(self, drawing: &mut Drawing, fill: impl Fn(usize) -> Color) {
        (0..self.lattice.units()).for_each(|unit| self.cell(drawing, self.centre(unit), TILE_SHARE, fill(unit)));
    }

    /// A U-matrix that has been [stretched](stretch).
    pub(super) fn distances(self, drawing: &mut Drawing, distances: &UMatrix) {
        // Squares have no cell between diagonal neighbours, so a unit's own fills the corners.
        let own_share = if self.lattice.topology == Topology::Hexagonal { 0.5 } else { 1.0 };
        let units = distances.units.iter().enumerate().map(|(unit, &length)| (self.centre(unit), own_share, length));
        let edge = |&(a, b, length): &(_, _, f32)| (between(self.centre(a), self.centre(b), 0.5), 0.5, length);
        for (centre, share, length) in units.chain(distances.edges.iter().map(edge)) {
            self.cell(drawing, centre, share, Color::along(&DISTANCE_RAMP, length));
        }
    }
}

/// Scales a U-matrix so that its shortest edge is 0, and `share` of them are under 1. Gives those two lengths.
pub(super) fn stretch(distances: &mut UMatrix, share: f32) -> [f32; 2] {
    let mut lengths: Vec<f32> = distances.edges.iter().map(|edge| edge.2).collect();
    let [least, most] = [0.0, share].map(|share| crate::statistics::quantile(&mut lengths, share).unwrap_or(0.0));
    for length in distances.units.iter_mut().chain(distances.edges.iter_mut().map(|edge| &mut edge.2)) {
        *length = (*length - least) / (most - least).max(f32::MIN_POSITIVE);
    }
    [least, most]
}

/// The middle of a label's region, or its nearest unit to that if the region is bent or in pieces.
pub(super) fn heart_of_region(lattice: Lattice, belongs: impl Fn(usize) -> bool) -> Option<Point> {
    let region: Vec<Point> =
        (0..lattice.units()).filter(|&unit| belongs(unit)).map(|unit| lattice.position(unit)).collect();
    let middle = [0, 1].map(|axis| region.iter().map(|point| point[axis]).sum::<f32>() / region.len() as f32);
    let nearest = *region.iter().min_by(|a, b| distance(**a, middle).total_cmp(&distance(**b, middle)))?;
    Some(if distance(nearest, middle) < HEXAGON_RADIUS { middle } else { nearest })
}
