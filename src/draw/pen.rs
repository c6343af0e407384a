//! Draws in the colours and type sizes that every card and figure shares.

use super::map::visit_ramp;
use super::place::DISTANCE_RAMP;
use super::{Align, Color, Drawing, Font, MapArt, MapPlace, MapView, Palette, Point, Rect, Shading};

/// A drawing in progress, with the board's colours and type sizes.
pub struct Pen<'a> {
    pub drawing: Drawing,
    pub palette: &'a Palette,
    pub scale: f32,
}

/// The body of a map's card.
pub struct MapParts {
    pub plot: Rect,
    pub caption: Rect,
    pub readout: Rect,
}

impl<'a> Pen<'a> {
    /// For a drawing that lies on a card.
    pub fn new(size: [f32; 2], palette: &'a Palette, scale: f32) -> Self {
        Self { drawing: Drawing::new(size, palette.card), palette, scale }
    }

    pub fn whole(&self) -> Rect {
        Rect::new([0.0; 2], self.drawing.size)
    }

    pub fn strong(&self, size: f32) -> Font {
        Font::bold((size * self.scale).round(), self.palette.text)
    }

    pub fn quiet(&self, size: f32) -> Font {
        Font::regular((size * self.scale).round(), self.palette.muted)
    }

    pub fn left(&mut self, at: Point, font: Font, text: impl Into<String>) {
        self.drawing.text(at, Align::Left, font, text);
    }

    pub fn centre(&mut self, at: Point, font: Font, text: impl Into<String>) {
        self.drawing.text(at, Align::Centre, font, text);
    }

    pub fn right(&mut self, at: Point, font: Font, text: impl Into<String>) {
        self.drawing.text(at, Align::Right, font, text);
    }

    pub fn map_parts(&self, mut body: Rect) -> MapParts {
        body.cut_top(6.0 * self.scale);
        let caption = body.cut_bottom(26.0 * self.scale);
        let readout = body.cut_right((body.width() * 0.24).max(112.0 * self.scale));
        body.cut_right(14.0 * self.scale);
        MapParts { plot: body, caption: Rect { right: body.right, ..caption }, readout }
    }

    /// Draws a map as `view` asks, with a key to its colours where they are not the labels'.
    pub fn map(
        &mut self,
        parts: &MapParts,
        art: &MapArt,
        view: MapView,
        lit: Option<usize>,
        visits: &[u32],
    ) -> MapPlace {
        let place = art.place(parts.plot);
        let shading = match view {
            MapView::Distances => {
                self.key(parts.caption, ["alike", "far apart"], &DISTANCE_RAMP);
                Shading::Distances
            }
            MapView::Visits => {
                self.key(parts.caption, ["seldom", "often"], &visit_ramp(self.palette));
                Shading::Visits(visits)
            }
            MapView::Regions | MapView::Formants => Shading::Regions { lit },
        };
        art.draw_units(&mut self.drawing, place, shading, self.palette);
        art.draw_names(&mut self.drawing, place, shading, self.palette);
        place
    }

    /// The size of the moving dot in a plot.
    pub fn dot_radius(&self, plot: Rect) -> f32 {
        plot.width().min(plot.height()) * 0.016 + 4.5
    }

    pub(super) fn key(&mut self, area: Rect, [low, high]: [&str; 2], ramp: &[Color]) {
        const STEPS: u8 = 9;
        let strip = Rect::around(area.centre(), [108.0 * self.scale, 0.0]);
        for step in 0..STEPS {
            let share = f32::from(step) / f32::from(STEPS - 1);
            self.drawing.hexagon(strip.at(share, 0.0), 7.0 * self.scale, Color::along(ramp, share));
        }
        let ends = strip.shrink(-14.0 * self.scale, 0.0);
        self.right(ends.at(0.0, 0.0), self.quiet(12.0), low);
        self.left(ends.at(1.0, 0.0), self.quiet(12.0), high);
    }
}
