//! A map as a field of hexagons, with its regions named.

use std::sync::Arc;

use super::{Align, Color, Drawing, Font, LabelStyle, Palette, Point, Rect, between, distance, label_styles};
use crate::maps::Map;
use crate::som::{Lattice, Topology, UMatrix};

/// The U-matrix's customary colours, from near to far.
pub(super) const DISTANCE_RAMP: [Color; 5] =
    [Color::hex(0x24489f), Color::hex(0x2f8fd6), Color::hex(0x63cbb6), Color::hex(0xf3d457), Color::hex(0xe2503c)];

/// From a hexagon's centre to a corner, when neighbours are 1 apart.
const HEXAGON_RADIUS: f32 = 0.577;
/// Leaves a thin joint between hexagons.
const TILE_SHARE: f32 = 0.92;

/// What a unit's colour shows.
#[derive(Clone, Copy)]
pub enum Shading<'a> {
    /// Its label. The region of the one that is `lit` stands out.
    Regions { lit: Option<usize> },
    /// How far it is from its neighbours: the U-matrix.
    Distances,
    /// How often the voice has been there, a count per unit.
    Visits(&'a [u32]),
}

/// A map, and what need be worked out only once to draw it.
pub struct MapArt {
    pub map: Arc<Map>,
    pub styles: Vec<LabelStyle>,
    /// Where each label's name goes, if the label has a region.
    name_points: Vec<Option<Point>>,
    /// Scaled to 0..1.
    distances: UMatrix,
}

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

impl MapArt {
    pub fn new(map: Arc<Map>) -> Self {
        let heart = |label| heart_of_region(map.grid().into(), |unit| map.unit_label(unit) == Some(label));
        let (name_points, mut distances) = ((0..map.labels().len()).map(heart).collect(), map.u_matrix());
        stretch(&mut distances, 1.0);
        Self { styles: label_styles(&map), map, name_points, distances }
    }

    /// The largest place for the map in the middle of `area`.
    pub fn place(&self, area: Rect) -> MapPlace {
        MapPlace::new(self.map.grid().into(), area)
    }

    pub fn draw_units(&self, drawing: &mut Drawing, place: MapPlace, shading: Shading, palette: &Palette) {
        let grid = self.map.grid();
        let radius = place.spacing * HEXAGON_RADIUS;
        let centre = |unit| place.point(grid.position(unit));
        match shading {
            Shading::Regions { lit } => {
                for unit in 0..grid.units() {
                    let label = self.map.unit_label(unit);
                    let strength = if label == lit {
                        0.96
                    } else if palette.dark {
                        0.62
                    } else {
                        0.46
                    };
                    drawing.hexagon(centre(unit), radius * TILE_SHARE, self.tint(unit, strength, palette));
                }
            }
            Shading::Distances => place.distances(drawing, &self.distances),
            Shading::Visits(counts) => {
                let most = counts.iter().copied().max().unwrap_or(0).max(1) as f32;
                for (unit, &count) in counts.iter().enumerate() {
                    // The root keeps a place that was passed once visible beside one that was held for seconds.
                    let fill = match count {
                        0 => self.tint(unit, 0.1, palette),
                        _ => Color::along(&visit_ramp(palette), (count as f32 / most).sqrt()),
                    };
                    drawing.hexagon(centre(unit), radius * TILE_SHARE, fill);
                }
            }
        }
    }

    pub fn draw_names(&self, drawing: &mut Drawing, place: MapPlace, shading: Shading, palette: &Palette) {
        // On colours that are not the region's own, a name needs a plate behind it to be read.
        let (backed, lit) = if let Shading::Regions { lit } = shading { (false, lit) } else { (true, None) };
        let room = place.bounds.width() / (self.styles.len() as f32).sqrt();
        let letters = self.styles.iter().all(|style| style.text.chars().count() <= 2);
        let size =
            (room * if letters { 0.24 } else { 0.115 } * if backed { 0.8 } else { 1.0 }).round().clamp(10.0, 60.0);
        for (label, (style, point)) in self.styles.iter().zip(&self.name_points).enumerate() {
            let Some(point) = point else { continue };
            let color = if lit == Some(label) { Color::INK } else { palette.text };
            let font = Font::bold(size, color).fitting(&style.text, room);
            let plate = [(font.width_of(&style.text) + font.size * 0.9).max(font.size * 1.4), font.size * 1.4];
            let inside = place.bounds.shrink(plate[0] / 2.0, plate[1] / 2.0);
            let [x, y] = place.point(*point);
            let at = [x.max(inside.left).min(inside.right), y.max(inside.top).min(inside.bottom)];
            if backed {
                drawing.rect(Rect::around(at, plate), plate[1] / 2.0, palette.card.faded(0.8));
            }
            drawing.text([at[0], at[1] - font.size * 0.05], Align::Centre, font, &style.text);
        }
    }

    /// A unit's label's colour, weaker where the unit is less sure of it.
    fn tint(&self, unit: usize, strength: f32, palette: &Palette) -> Color {
        self.map.unit_label(unit).map_or(palette.well, |label| {
            let sureness = self.map.unit_probabilities(unit)[label];
            palette.card.towards(self.styles[label].color, strength * (0.3 + 0.7 * sureness))
        })
    }
}

/// From seldom to often.
pub(super) fn visit_ramp(palette: &Palette) -> [Color; 3] {
    let stops = if palette.dark { [0x5b3f96, 0xe8617a, 0xffe9a8] } else { [0xffd9a0, 0xe8617a, 0x4a2585] };
    stops.map(Color::hex)
}

/// The middle of a label's region, or its nearest unit to that if the region is bent or in pieces.
pub(super) fn heart_of_region(lattice: Lattice, belongs: impl Fn(usize) -> bool) -> Option<Point> {
    let region: Vec<Point> =
        (0..lattice.units()).filter(|&unit| belongs(unit)).map(|unit| lattice.position(unit)).collect();
    let middle = [0, 1].map(|axis| region.iter().map(|point| point[axis]).sum::<f32>() / region.len() as f32);
    let nearest = *region.iter().min_by(|a, b| distance(**a, middle).total_cmp(&distance(**b, middle)))?;
    Some(if distance(nearest, middle) < HEXAGON_RADIUS { middle } else { nearest })
}
