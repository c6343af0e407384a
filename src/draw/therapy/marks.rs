//! The therapy paper's picture: a child's vowels on the reference map, white where they landed as intended, and
//! black, with the vowel heard, where not.

use super::ScorerArt;
use crate::draw::{Color, Font, Pen, Point, Rect, Shading, Shape, distance};
use crate::practice::therapy::Outcome;
use crate::records::visits::Item;

/// In units of the grid: a mark's radius on a 24 × 24 map, and how far it may give way to another.
const RADIUS: f32 = 0.92;
const GIVES_WAY: f32 = 4.0;

/// One take's mark.
pub fn mark(pen: &mut Pen, at: Point, radius: f32, right: bool, letter: &str) {
    let (fill, ink) = if right { (Color::WHITE, Color::INK) } else { (Color::INK, Color::WHITE) };
    pen.drawing.disc(at, radius, ink);
    pen.drawing.disc(at, radius - (radius * 0.11).max(0.7), fill);
    if !letter.is_empty() {
        let font = Font::bold((radius * 1.25).round().max(5.0), ink).fitting(letter, radius * 1.9);
        pen.centre([at[0], at[1] - font.size * 0.1], font, letter);
    }
}

impl ScorerArt {
    /// The first of the maps that most of these items are scored on.
    pub fn main_map(&self, items: &[Item]) -> usize {
        let first_maps: Vec<usize> =
            items.iter().filter_map(|item| self.scorer.maps_for(item.prompt.kind).first().copied()).collect();
        (0..self.arts.len()).max_by_key(|map| first_maps.iter().filter(|own| *own == map).count()).unwrap_or(0)
    }

    /// Draws map number `map` with the items that it scored: as they count, or with `alone` as this map alone heard
    /// them. Returns each mark's item and place.
    pub fn draw_marks(&self, pen: &mut Pen, area: Rect, map: usize, items: &[Item], alone: bool) -> Vec<(usize, Rect)> {
        let (art, shading) = (&self.arts[map], Shading::Regions { lit: None });
        let (place, grid) = (art.place(area), art.map.grid());
        art.draw_units(&mut pen.drawing, place, shading, pen.palette);
        let first_name = pen.drawing.shapes.len();
        art.draw_names(&mut pen.drawing, place, shading, pen.palette);
        let radius = place.bounds.width() / 24.5 * RADIUS;
        let name = |shape: &Shape| match shape {
            Shape::Text { at, font, text, .. } => Some((*at, font.measure(text).max(font.size * 0.7) / 2.0)),
            _ => None,
        };
        let mut taken: Vec<(Point, f32)> = pen.drawing.shapes[first_name..].iter().filter_map(name).collect();

        let mut marks = Vec::new();
        for (number, item) in items.iter().enumerate() {
            let own = self.scorer.maps_for(item.prompt.kind).iter().position(|own| *own == map);
            let Some((verdict, landing)) =
                item.verdict().and_then(|verdict| Some((verdict, verdict.landings.get(own?)?)))
            else {
                continue;
            };
            // It stays in the region of the vowel that was heard, so that the picture and the count agree.
            let region = if alone { &landing.heard } else { &verdict.heard };
            let in_region =
                |unit: &usize| art.map.unit_label(*unit).is_some_and(|label| art.map.labels()[label] == *region);
            let (wanted, inside) = (place.point(landing.point), place.bounds.shrink(radius, radius));
            let spots = (0..grid.units()).filter(in_region).map(|unit| place.point(grid.position(unit)));
            let spots =
                spots.map(|[x, y]| [x.max(inside.left).min(inside.right), y.max(inside.top).min(inside.bottom)]);
            let cost = |at: &Point| {
                let overlap: f32 =
                    taken.iter().map(|(other, reach)| (reach + radius - distance(*at, *other)).max(0.0)).sum();
                distance(*at, wanted) + GIVES_WAY * overlap
            };
            let at = spots.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(wanted);
            let heard = match item.outcome() {
                _ if alone => Some(landing.heard.clone()),
                Outcome::Wrong(heard) => heard,
                _ => Some(item.prompt.vowel.clone()),
            };
            let letter = heard.as_ref().map_or("?".to_owned(), |vowel| self.style(vowel).text);
            mark(pen, at, radius, heard.as_ref() == Some(&item.prompt.vowel), &letter);
            taken.push((at, radius));
            marks.push((number, Rect::around(at, [2.0 * radius; 2])));
        }
        marks
    }

    /// What white and black mean, on one line.
    pub fn draw_key(pen: &mut Pen, line: Rect) {
        let (font, radius) = (pen.quiet(12.0), 6.0 * pen.scale);
        let entries = [(true, "as intended"), (false, "not as intended, with the vowel heard")];
        let step = |words: &str| font.measure(words) + 6.0 * radius;
        let mut x = line.centre()[0] - entries.iter().map(|(_, words)| step(words)).sum::<f32>() / 2.0 + 2.5 * radius;
        for (right, words) in entries {
            mark(pen, [x, line.centre()[1]], radius, right, "");
            pen.left([x + 1.9 * radius, line.centre()[1]], font, words);
            x += step(words);
        }
    }
}
