//! The board: four cards with the vowels, the emotion, the melody and the last utterance's measures.

use super::map::{DISTANCE_RAMP, visit_ramp};
use super::{
    Align, Color, Drawing, Font, MapArt, MapPlace, MapView, Palette, Point, Rect, Scene, Shading, emotion, measures,
    melody, vowels,
};

/// A card's parts. The window puts its controls in the head, beside the title, and in the foot.
#[derive(Clone, Copy)]
pub struct Card {
    pub whole: Rect,
    pub head: Rect,
    pub body: Rect,
    pub foot: Rect,
}

#[derive(Clone, Copy)]
pub struct Board {
    pub size: [f32; 2],
    /// How much larger than in the smallest window everything is.
    pub scale: f32,
    pub vowels: Card,
    pub emotion: Card,
    pub melody: Card,
    pub measures: Card,
}

impl Board {
    /// How much larger type and spacing are in a window of this size. It moves in steps, since each size of type
    /// has to be rendered anew.
    pub fn scale_for(window: [f32; 2]) -> f32 {
        let room = (window[0] / 900.0).min(window[1] / 600.0).max(1.0);
        (room.powf(0.6) * 10.0).floor() / 10.0
    }

    pub fn new(size: [f32; 2], scale: f32) -> Self {
        let gap = 10.0 * scale;
        let card = |whole: Rect, foot: f32| {
            let mut body = whole.shrink(14.0 * scale, 8.0 * scale);
            Card { whole, head: body.cut_top(32.0 * scale), foot: body.cut_bottom(foot * scale), body }
        };
        let mut maps = Rect::new([0.0; 2], size).shrink(gap, gap);
        let mut lower = maps.cut_bottom((size[1] * 0.29).max(164.0 * scale).round());
        maps.cut_bottom(gap);
        let vowels = card(maps.cut_left((maps.width() - gap) / 2.0), 32.0);
        maps.cut_left(gap);
        let measures = card(lower.cut_right(264.0 * scale), 0.0);
        lower.cut_right(gap);
        Self { size, scale, vowels, emotion: card(maps, 32.0), melody: card(lower, 2.0), measures }
    }

    pub fn draw(&self, scene: &Scene) -> Drawing {
        let mut pen =
            Pen { drawing: Drawing::new(self.size, scene.palette.window), palette: scene.palette, scale: self.scale };
        let titles = ["Vowels", "Emotion", "Melody", "Last utterance"];
        for (card, title) in [self.vowels, self.emotion, self.melody, self.measures].iter().zip(titles) {
            pen.drawing.rect(card.whole, 12.0 * self.scale, pen.palette.card);
            pen.left(card.head.at(0.0, 0.5), pen.strong(16.0), title);
        }
        vowels::draw(&mut pen, self.vowels.body, scene);
        emotion::draw(&mut pen, self.emotion.body, scene);
        melody::draw(&mut pen, self.melody, scene);
        measures::draw(&mut pen, self.measures.body, &scene.heard);
        pen.drawing
    }

    /// The board for a saved picture, which names the maps where the window has their pickers.
    pub fn draw_picture(&self, scene: &Scene) -> Drawing {
        let mut pen = Pen { drawing: self.draw(scene), palette: scene.palette, scale: self.scale };
        for (card, art) in [(self.vowels, scene.vowels), (self.emotion, scene.emotions)] {
            pen.left(card.foot.at(0.0, 0.5), pen.quiet(12.0), format!("Map: {}", art.map.card().name));
        }
        pen.drawing
    }
}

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

/// A measure with its unit, or a dash for one that could not be taken.
pub fn or_dash(value: Option<f32>, decimals: usize, unit: &str) -> String {
    value.map_or_else(|| "–".to_owned(), |value| format!("{value:.decimals$}{unit}").replace('-', "−"))
}
