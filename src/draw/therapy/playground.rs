//! The practice game as a child sees it: a little creature to steer into a ring, and a star for each hit. It has no
//! word to read, and nothing in it scolds.

use std::f32::consts::{PI, TAU};

use crate::draw::{Color, Font, MapArt, Pen, Point, Rect, Shading, Shape};
use crate::practice::therapy::game::{Game, Goal, Place};

const GOLD: Color = Color::hex(0xffc93c);
const CORAL: Color = Color::hex(0xff7d6b);
const CONFETTI: [Color; 5] = [GOLD, CORAL, Color::hex(0x4ed19a), Color::hex(0x5aa9ff), Color::hex(0xc58bff)];
/// The sky shows this far above and below the target.
const SKY_SEMITONES: f32 = 7.0;
/// The bubble has doubled after this many decibels.
const DOUBLING_DB: f32 = 18.0;

pub struct Playground<'a> {
    pub game: &'a Game,
    pub art: &'a MapArt,
    /// From 0 to 1, while a hit is being celebrated.
    pub reward: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mood {
    Waiting,
    Singing,
    Glad,
    Asleep,
}

impl Playground<'_> {
    pub fn draw(&self, pen: &mut Pen) {
        let mut field = pen.whole();
        let stars = field.cut_bottom(58.0 * pen.scale);
        let target = match &self.game.goal {
            Goal::Vowels(labels) => self.map(pen, field, labels),
            Goal::Pitch => self.sky(pen, field),
            Goal::Loudness => self.bubble(pen, field),
        };
        // A large ring reaches beyond the map, and goes behind the stars.
        self.stars(pen, stars);
        if let Some(age) = self.reward {
            confetti(pen, target, field.height() * 0.42, age);
        }
    }

    fn mood(&self) -> Mood {
        match self.game.voice() {
            _ if self.game.paused => Mood::Asleep,
            _ if self.reward.is_some() => Mood::Glad,
            Some(_) => Mood::Singing,
            None => Mood::Waiting,
        }
    }

    /// The target that is being aimed at, or was just hit.
    fn shown_target(&self) -> usize {
        let count = self.game.targets.len();
        (self.game.turn() + if self.reward.is_some() { count - 1 } else { 0 }) % count
    }

    /// Where the creature is: with the voice, in the ring after a hit, or else nowhere in particular.
    fn creature_place(&self) -> Option<Place> {
        self.reward.map(|_| self.game.targets[self.shown_target()].centre).or(self.game.voice())
    }

    fn map(&self, pen: &mut Pen, mut field: Rect, labels: &[usize]) -> Point {
        let (game, turn) = (self.game, self.shown_target());
        let side = field.cut_right(field.width() * 0.2);
        let place = self.art.place(field.shrink(12.0 * pen.scale, 4.0));
        self.art.draw_units(&mut pen.drawing, place, Shading::Regions { lit: Some(labels[turn]) }, pen.palette);
        for (number, target) in game.targets.iter().enumerate() {
            let (centre, radius) = (place.point(target.centre), game.radius(number) * place.spacing);
            if number == turn {
                self.ring(pen, centre, radius, true);
            } else {
                arc(pen, centre, radius, [0.0, TAU], 3.0 * pen.scale, pen.palette.text.faded(0.4));
            }
        }
        // Beside the map, where the creature cannot sit on it.
        let (style, size) = (&self.art.styles[labels[turn]], side.width().min(side.height() / 3.0) * 0.5);
        pen.drawing.hexagon(side.centre(), size, style.color);
        let font = Font::bold((size * 1.1).round(), Color::INK).fitting(&style.text, size * 1.6);
        pen.centre([side.centre()[0], side.centre()[1] - font.size * 0.1], font, &style.text);
        // At rest it waits on the side away from the target.
        let target = place.point(game.targets[turn].centre);
        let home = place.bounds.at(0.5, if target[1] < place.bounds.centre()[1] { 0.62 } else { 0.38 });
        let at = self.creature_place().map_or(home, |own| place.point(own));
        creature(pen, at, place.bounds.height() * 0.062, Color::WHITE, self.mood());
        target
    }

    fn sky(&self, pen: &mut Pen, field: Rect) -> Point {
        let (blue, grass) = if pen.palette.dark { (0x23446e, 0x2c7a56) } else { (0xcfe8ff, 0x8fd9a8) };
        let scale = pen.scale;
        pen.drawing.rect(field, 12.0 * scale, Color::hex(blue));
        for (across, down, size) in [(0.16, 0.2, 1.0), (0.82, 0.34, 0.8), (0.25, 0.62, 0.6), (0.72, 0.1, 0.5)] {
            let ([x, y], puff) = (field.at(across, down), field.height() * 0.06 * size);
            for (side, lift, share) in [(-1.1, 0.0, 0.75), (0.0, 0.35, 1.1), (1.2, 0.0, 0.75)] {
                pen.drawing.disc(
                    [x + side * puff, y - lift * puff],
                    puff * share,
                    Color::hex(blue).towards(Color::WHITE, if pen.palette.dark { 0.22 } else { 0.85 }),
                );
            }
        }
        pen.drawing.rect(Rect { top: field.bottom - 26.0 * scale, ..field }, 12.0 * scale, Color::hex(grass));
        let (size, per_semitone) = (field.height() * 0.06, field.height() / 2.0 / SKY_SEMITONES);
        let (centre, target) = (field.at(0.5, 0.42), self.game.targets[0].centre[1]);
        self.ring(pen, centre, self.game.radius(0) * per_semitone, true);
        let ground = field.bottom - 20.0 * scale - 2.2 * size;
        let y = self.creature_place().map_or(ground, |[_, pitch]| centre[1] - (pitch - target) * per_semitone);
        let [x, y] = [centre[0], y.min(ground).max(field.top + size * 1.2)];
        let string = (0..=10)
            .map(|step| step as f32 / 10.0)
            .map(|share| [x + (share * TAU).sin() * size * 0.14, y + size * (1.0 + 1.2 * share)]);
        pen.drawing.line(string.collect::<Vec<_>>(), 2.0 * scale, pen.palette.text);
        creature(pen, [x, y], size, CORAL, self.mood());
        centre
    }

    fn bubble(&self, pen: &mut Pen, field: Rect) -> Point {
        let (centre, full, target_db) = (field.centre(), field.height() * 0.3, self.game.targets[0].centre[1]);
        let radius = |over_db: f32| (full * (over_db / DOUBLING_DB).exp2()).clamp(full * 0.25, field.height() * 0.49);
        let [inner, outer] = [-1.0, 1.0].map(|side| radius(side * self.game.radius(0)));
        pen.drawing.disc(centre, outer, pen.palette.card.towards(GOLD, 0.35));
        pen.drawing.disc(centre, inner, pen.palette.card);
        self.ring(pen, centre, outer, false);
        let size = self.creature_place().map_or(radius(f32::MIN), |[_, level_db]| radius(level_db - target_db));
        creature(pen, centre, size, Color::hex(0x6cc8f5), self.mood());
        arc(pen, centre, inner, [0.0, TAU], 2.0 * pen.scale, pen.palette.text.faded(0.5));
        centre
    }

    /// It fills with gold, clockwise, while the voice stays in it.
    fn ring(&self, pen: &mut Pen, centre: Point, radius: f32, glow: bool) {
        let (width, held) = (9.0 * pen.scale, self.reward.map_or(self.game.held(), |_| 1.0));
        if glow {
            pen.drawing.disc(centre, radius, Color::WHITE.faded(0.25 + 0.3 * held));
        }
        arc(pen, centre, radius, [0.0, TAU], width + 3.0, Color::INK.faded(0.55));
        arc(pen, centre, radius, [0.0, TAU], width, Color::WHITE);
        if held > 0.0 {
            arc(pen, centre, radius, [-PI / 2.0, TAU * held - PI / 2.0], width * 1.3, GOLD);
        }
    }

    /// Ten places that fill up, and then fill again, beside the count.
    fn stars(&self, pen: &mut Pen, row: Rect) {
        let (hits, pitch) = (self.game.hits(), (42.0 * pen.scale).min(row.width() / 12.5));
        let lit = if hits == 0 { 0 } else { (hits - 1) % 10 + 1 };
        let [left, y] = [row.centre()[0] - 5.3 * pitch, row.at(0.0, 0.6)[1]];
        for place in 0..10 {
            let swell = self.reward.filter(|_| place + 1 == lit).map_or(0.0, |age| (PI * age).sin() * 0.5);
            let color = if place < lit { GOLD } else { pen.palette.well };
            star(pen, [left + pitch * place as f32, y], pitch * 0.44 * (1.0 + swell), 0.0, color);
        }
        pen.left([left + pitch * 9.9, y], pen.strong(30.0), hits.to_string());
    }
}

fn on_circle([x, y]: Point, radius: f32, angle: f32) -> Point {
    [x + radius * angle.cos(), y + radius * angle.sin()]
}

fn arc(pen: &mut Pen, centre: Point, radius: f32, [from, to]: [f32; 2], width: f32, color: Color) {
    let steps = ((to - from).abs() * 14.0).ceil().max(2.0) as usize;
    let points = (0..=steps).map(|step| on_circle(centre, radius, from + (to - from) * step as f32 / steps as f32));
    pen.drawing.line(points.collect::<Vec<_>>(), width, color);
}

/// Five kites that overlap in the middle, since only convex shapes can be filled.
fn star(pen: &mut Pen, centre: Point, radius: f32, turn: f32, fill: Color) {
    for tip in 0..5 {
        let angle = turn - PI / 2.0 + TAU * tip as f32 / 5.0;
        let corners = [(1.0, 0.0), (0.5, 0.1), (0.4, 0.5), (0.5, 0.9)];
        let corners = corners.map(|(reach, share)| on_circle(centre, radius * reach, angle + TAU * share));
        pen.drawing.shapes.push(Shape::Polygon { corners: corners.into(), fill });
    }
}

fn creature(pen: &mut Pen, [x, y]: Point, size: f32, color: Color, mood: Mood) {
    pen.drawing.disc([x, y], size + (size * 0.08).min(4.0), Color::INK);
    pen.drawing.disc([x, y], size, color);
    let stroke = (size * 0.08).max(1.5);
    for side in [-1.0, 1.0] {
        let eye = [x + side * size * 0.36, y - size * 0.2];
        pen.drawing.disc([x + side * size * 0.62, y + size * 0.2], size * 0.17, Color::hex(0xff8fa3).faded(0.7));
        match mood {
            Mood::Glad => arc(pen, [eye[0], eye[1] + size * 0.08], size * 0.17, [PI, TAU], stroke, Color::INK),
            Mood::Asleep => arc(pen, eye, size * 0.17, [0.0, PI], stroke, Color::INK),
            Mood::Waiting | Mood::Singing => {
                pen.drawing.ellipse(eye, [size * 0.12, size * 0.17], Color::INK);
                pen.drawing.disc([eye[0] + size * 0.04, eye[1] - size * 0.06], size * 0.045, Color::WHITE);
            }
        }
    }
    match mood {
        Mood::Singing => pen.drawing.ellipse([x, y + size * 0.4], [size * 0.19, size * 0.24], Color::INK),
        Mood::Glad => {
            let corners =
                (0..=12).map(|step| on_circle([x, y + size * 0.2], size * 0.38, PI * step as f32 / 12.0)).collect();
            pen.drawing.shapes.push(Shape::Polygon { corners, fill: Color::INK });
        }
        Mood::Waiting | Mood::Asleep => {
            arc(pen, [x, y + size * 0.14], size * 0.3, [0.2 * PI, 0.8 * PI], stroke, Color::INK)
        }
    }
}

fn confetti(pen: &mut Pen, centre: Point, reach: f32, age: f32) {
    const PIECES: usize = 20;
    let flown = 1.0 - (1.0 - age).powi(3);
    for piece in 0..PIECES {
        let far = [1.0, 0.7, 0.85, 0.55][piece % 4];
        let at = on_circle(centre, reach * far * (0.3 + 0.7 * flown), TAU * piece as f32 / PIECES as f32 + 0.2);
        star(
            pen,
            at,
            reach * 0.1 * far * (1.0 - age * age),
            3.0 * age + piece as f32,
            CONFETTI[piece % CONFETTI.len()],
        );
    }
}
