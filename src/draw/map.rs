//! A voice map as a field of hexagons, with its regions named.

use std::sync::Arc;

use super::place::{heart_of_region, stretch};
use super::{Align, Color, Drawing, Font, LabelStyle, MapPlace, Palette, Point, Rect, label_styles};
use crate::maps::Map;
use crate::som::UMatrix;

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
        match shading {
            Shading::Regions { lit } => {
                let unlit = if palette.dark { 0.62 } else { 0.46 };
                let strength = |unit| if self.map.unit_label(unit) == lit { 0.96 } else { unlit };
                place.tiles(drawing, |unit| self.tint(unit, strength(unit), palette));
            }
            Shading::Distances => place.distances(drawing, &self.distances),
            Shading::Visits(counts) => {
                let most = counts.iter().copied().max().unwrap_or(0).max(1) as f32;
                // The root keeps a place that was passed once visible beside one that was held for seconds.
                place.tiles(drawing, |unit| match counts.get(unit) {
                    None | Some(0) => self.tint(unit, 0.1, palette),
                    Some(&count) => Color::along(&visit_ramp(palette), (count as f32 / most).sqrt()),
                });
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
