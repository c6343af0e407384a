//! A voice map unit by unit, as the Studio shows one that it has trained.

use super::place::DISTANCE_RAMP;
use super::{Color, Font, MapArt, Pen, Rect, Shading};

/// The U-matrix. Each unit that won any takes has a disc with its label's initial and their number.
pub fn units_with_hits(pen: &mut Pen, art: &MapArt) {
    let (mut area, scale) = (pen.whole(), pen.scale);
    let mut side = area.cut_right(128.0 * scale);
    area.cut_right(12.0 * scale);
    let place = art.place(area);
    art.draw_units(&mut pen.drawing, place, Shading::Distances, pen.palette);
    let names: Vec<&str> = art.styles.iter().map(|style| style.text.as_str()).collect();
    let signs: Vec<String> = names.iter().map(|name| initials(name, &names)).collect();
    let radius = place.spacing * 0.47;
    for (unit, &hits) in art.map.hits().iter().enumerate() {
        let (Some(label), at) = (art.map.unit_label(unit), place.centre(unit)) else {
            continue;
        };
        let text = if hits > 0 { format!("{}{hits}", signs[label]) } else { signs[label].to_lowercase() };
        let mut font = Font::regular((place.spacing * 0.4).round(), Color::WHITE.faded(0.8));
        if hits > 0 {
            pen.drawing.disc(at, radius, Color::INK.faded(0.6));
            pen.drawing.disc(at, radius - 1.0, art.styles[label].color);
            font = Font::bold(font.size, Color::INK);
        }
        pen.centre(at, font.fitting(&text, 1.9 * radius), text);
    }

    side = Rect { top: place.bounds.top, bottom: place.bounds.bottom, ..side };
    let key = side.cut_bottom(44.0 * scale);
    let mut ramp = Rect::new([key.left, key.top + 18.0 * scale], [key.width(), 8.0 * scale]);
    for color in DISTANCE_RAMP {
        pen.drawing.rect(ramp.cut_left(key.width() / DISTANCE_RAMP.len() as f32), 0.0, color);
    }
    pen.left(key.at(0.0, 0.12), pen.quiet(12.0), "Neighbours are");
    pen.left(key.at(0.0, 0.85), pen.quiet(12.0), "alike");
    pen.right(key.at(1.0, 0.85), pen.quiet(12.0), "far apart");
    let row_height = (side.height() / (names.len() + 2) as f32).min(26.0 * scale);
    for (style, sign) in art.styles.iter().zip(&signs) {
        let (row, size) = (side.cut_top(row_height), row_height * 0.4);
        let centre = [row.left + size, row.centre()[1]];
        pen.drawing.disc(centre, size, style.color);
        pen.centre(centre, Font::bold(size * 1.1, Color::INK).fitting(sign, 1.9 * size), sign);
        let font = Font { color: pen.palette.text, ..pen.quiet(13.0) }.fitting(&style.text, row.width() - 2.6 * size);
        pen.left([row.left + 2.6 * size, centre[1]], font, &style.text);
    }
    for line in ["A number counts the", "takes that land there."] {
        pen.left(side.cut_top(17.0 * scale).at(0.0, 1.0), pen.quiet(12.0), line);
    }
}

/// The first letter of a name, or its first two if another begins alike.
fn initials(name: &str, all: &[&str]) -> String {
    let alike = all.iter().filter(|other| other.chars().next() == name.chars().next()).count();
    super::capitalised(&name.chars().take(alike.min(2)).collect::<String>())
}
