//! The U-matrix, with each unit's label and hits.

use super::{Atlas, short_number, shortened};
use crate::draw::place::{DISTANCE_RAMP, heart_of_region};
use crate::draw::{Color, Font, LabelStyle, MapPlace, Pen, Rect};

/// From this spacing on, a unit has room for its count, and from that for a short label too.
const ROOM_FOR_COUNT: f32 = 34.0;
const ROOM_FOR_LABEL: f32 = 46.0;
/// With more labels than colours, a legend would mislead.
const MOST_IN_LEGEND: usize = 12;

pub fn draw(pen: &mut Pen, mut area: Rect, atlas: &Atlas) -> MapPlace {
    let [least, most] = atlas.distances.1.map(|distance| short_number(distance.into()));
    let ends = [&*format!("neighbours alike, {least}"), &*format!("{most} or more, far apart")];
    let hint = "Discs give each unit’s hits, and the label that most of them have";
    let hint = if atlas.styles.is_empty() { "Discs give each unit’s hits" } else { hint };
    pen.centre(area.cut_bottom(16.0 * pen.scale).centre(), pen.quiet(11.0), hint);
    pen.key(area.cut_bottom(26.0 * pen.scale), ends, &DISTANCE_RAMP);
    legend(pen, &mut area, &atlas.styles);
    let place = MapPlace::new(atlas.lattice, area.shrink(0.0, 4.0));
    place.distances(&mut pen.drawing, &atlas.distances.0);

    let (spacing, busiest) = (place.spacing, atlas.hits.iter().copied().max().unwrap_or(1) as f32);
    let radius = (spacing * 0.27).clamp(9.0, 24.0 * pen.scale);
    let letters = (radius / 2.6) as usize;
    let names_fit = atlas.styles.iter().all(|style| style.text.chars().count() <= letters);
    let named = spacing >= ROOM_FOR_LABEL * if names_fit { 1.0 } else { 1.5 };
    for (unit, &hits) in atlas.hits.iter().enumerate().filter(|(_, hits)| **hits > 0) {
        let (centre, style) = (place.centre(unit), atlas.unit_label(unit).map(|label| &atlas.styles[label]));
        let (color, count) = (style.map_or(Color::WHITE, |style| style.color), hits.to_string());
        let radius =
            if spacing < ROOM_FOR_COUNT { spacing * (0.1 + 0.2 * (hits as f32 / busiest).sqrt()) } else { radius };
        pen.drawing.disc(centre, radius + (radius * 0.12).max(0.6), Color::WHITE);
        pen.drawing.disc(
            centre,
            radius,
            color.towards(Color::WHITE, if spacing < ROOM_FOR_COUNT { 0.0 } else { 0.35 }),
        );
        let size = |share: f32| (radius * share).round().max(8.0);
        if let Some(style) = style.filter(|_| named) {
            let name = shortened(&style.text, letters);
            let font = Font::bold(size(0.68), Color::INK).fitting(&name, 1.8 * radius);
            pen.centre([centre[0], centre[1] - 0.3 * radius], font, name);
            pen.centre(
                [centre[0], centre[1] + 0.42 * radius],
                Font::regular(size(0.56), Color::INK),
                format!("({count})"),
            );
        } else if spacing >= ROOM_FOR_COUNT {
            pen.centre(centre, Font::regular(size(0.95), Color::INK).fitting(&count, 1.8 * radius), count);
        }
    }
    if !named {
        region_names(pen, place, atlas);
    }
    place
}

/// Each label's name on a plate in the middle of its region, the largest regions first and none over another.
pub fn region_names(pen: &mut Pen, place: MapPlace, atlas: &Atlas) {
    let units: Vec<_> = (0..atlas.lattice.units()).map(|unit| atlas.unit_label(unit)).collect();
    let mut labels: Vec<usize> = (0..atlas.styles.len()).collect();
    labels.sort_by_cached_key(|&label| units.iter().filter(|own| **own != Some(label)).count());
    let (font, mut plates) = (pen.strong(13.0), Vec::<Rect>::new());
    for label in labels {
        let Some(heart) = heart_of_region(atlas.lattice, |unit| units[unit] == Some(label)) else { continue };
        // Between two rows, where it covers no unit's count.
        let row = atlas.lattice.position(atlas.lattice.grid.columns)[1];
        let heart = [heart[0], ((heart[1] / row).floor() + 0.5) * row];
        let name = shortened(&atlas.styles[label].text, 16);
        let size = [font.width_of(&name) + font.size, 1.5 * font.size];
        let ([x, y], inside) = (place.point(heart), place.bounds.shrink(size[0] / 2.0, size[1] / 2.0));
        let plate = Rect::around([x.max(inside.left).min(inside.right), y.max(inside.top).min(inside.bottom)], size);
        let apart = |own: &Rect| {
            own.right < plate.left || plate.right < own.left || own.bottom < plate.top || plate.bottom < own.top
        };
        if plates.iter().all(apart) {
            pen.drawing.rect(plate, size[1] / 2.0, pen.palette.card.faded(0.88));
            pen.centre(plate.centre(), font, name);
            plates.push(plate);
        }
    }
}

/// Takes a strip off the bottom of `area` for the labels' colours.
pub fn legend(pen: &mut Pen, area: &mut Rect, styles: &[LabelStyle]) {
    if styles.is_empty() || styles.len() > MOST_IN_LEGEND {
        return;
    }
    let (strip, font, gap) = (area.cut_bottom(24.0 * pen.scale), pen.quiet(12.0), 28.0 * pen.scale);
    let letters = ((strip.width() / styles.len() as f32 - gap) / font.width_of("n")) as usize;
    let names: Vec<String> = styles.iter().map(|style| shortened(&style.text, letters)).collect();
    let [mut x, y] = strip.centre();
    x -= names.iter().map(|name| font.measure(name) + gap).sum::<f32>() / 2.0 - 0.4 * gap;
    for (style, name) in styles.iter().zip(names) {
        pen.drawing.disc([x, y], 5.0 * pen.scale, style.color);
        pen.left([x + 10.0 * pen.scale, y], font, name.as_str());
        x += font.measure(&name) + gap;
    }
}
