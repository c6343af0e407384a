//! The board: four cards with the vowels, the emotion, the melody and the last utterance's measures.

use super::{Drawing, Pen, Rect, Scene, emotion, measures, melody, vowels};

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
        emotion::emotion_card(&mut pen, self.emotion.body, scene);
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
