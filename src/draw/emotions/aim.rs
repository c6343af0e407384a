//! The emotion map with its target lit, and the way that a take went over it.

use crate::draw::{Font, MapArt, Pen, Point, Shading, TRAIL_S, TrailPoint, dot, trail};

/// A take on the map. Places are on the grid.
pub struct Aim<'a> {
    pub art: &'a MapArt,
    pub target: Option<usize>,
    /// Oldest first. The dot is at its end.
    pub trail: &'a [Point],
    pub verdict: Option<usize>,
    pub best: Option<Point>,
}

impl Aim<'_> {
    pub fn draw(&self, pen: &mut Pen) {
        let (plot, shading) = (pen.whole(), Shading::Regions { lit: self.target });
        let (place, radius) = (self.art.place(plot), pen.dot_radius(plot));
        self.art.draw_units(&mut pen.drawing, place, shading, pen.palette);
        // The target becomes one solid field, and the other regions step back.
        let (map, palette) = (&self.art.map, pen.palette);
        for unit in 0..map.grid().units() {
            let veil = match map.unit_label(unit) {
                Some(label) if Some(label) == self.target => self.art.styles[label].color.faded(0.8),
                _ => palette.card.faded(0.3),
            };
            place.cell(&mut pen.drawing, place.centre(unit), 1.0, veil);
        }
        self.art.draw_names(&mut pen.drawing, place, shading, pen.palette);
        if let Some(best) = self.best {
            for (size, color) in [(25.0, pen.palette.card), (18.0, pen.palette.text)] {
                pen.centre(place.point(best), Font { color, ..pen.quiet(size) }, "★");
            }
        }
        // The whole way stays in sight, and does not fade, so that a still screen needs no repainting.
        let age_s = |index: usize| 0.6 * TRAIL_S * (1.0 - (index + 1) as f32 / self.trail.len() as f32);
        let points = self.trail.iter().enumerate().map(|(n, &at)| TrailPoint { at: place.point(at), age_s: age_s(n) });
        let points: Vec<TrailPoint> = points.collect();
        trail(&mut pen.drawing, &points, f32::MAX, radius, pen.palette);
        if let Some(head) = points.last() {
            let color = self.verdict.map_or(pen.palette.muted, |label| self.art.styles[label].color);
            dot(&mut pen.drawing, head.at, radius, color, 1.0, pen.palette);
        }
    }
}
