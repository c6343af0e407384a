//! Many small maps side by side: the component planes, and each label's hits.

use super::{Atlas, Figure, short_number, shortened, surface};
use crate::draw::{Color, Font, MapPlace, Pen, Rect};

/// From low to high. It brightens all the way, so it reads in grey too, and is not taken for the U-matrix's.
const VALUE_RAMP: [Color; 5] =
    [Color::hex(0x3b1f6e), Color::hex(0x375f9c), Color::hex(0x22989a), Color::hex(0x74cb62), Color::hex(0xf7e544)];
const TITLE_HEIGHT: f32 = 22.0;
const FOOT_HEIGHT: f32 = 26.0;

/// Parts `area` into as many cells as make the largest pictures of this aspect. Draws their titles, and returns
/// each one's body and foot.
fn cells(pen: &mut Pen, area: Rect, aspect: f32, titles: Vec<&str>) -> Vec<[Rect; 2]> {
    let (count, scale) = (titles.len(), pen.scale);
    let size = |columns: usize| [area.width() / columns as f32, area.height() / count.div_ceil(columns) as f32];
    let width = |columns| {
        (size(columns)[0] - 16.0 * scale).min((size(columns)[1] - (TITLE_HEIGHT + FOOT_HEIGHT) * scale) * aspect)
    };
    let columns = (1..=count).max_by(|&a, &b| width(a).total_cmp(&width(b))).unwrap_or(1);
    let cell = |(n, title): (usize, &str)| {
        let [across, down] = size(columns);
        let centre =
            [area.left + across * ((n % columns) as f32 + 0.5), area.top + down * ((n / columns) as f32 + 0.5)];
        let mut cell =
            Rect::around(centre, [width(columns), width(columns) / aspect + (TITLE_HEIGHT + FOOT_HEIGHT) * scale]);
        let title = shortened(title, (across / (6.4 * scale)) as usize);
        pen.centre(cell.cut_top(TITLE_HEIGHT * scale).centre(), pen.strong(13.0).fitting(&title, across - 6.0), title);
        let foot = cell.cut_bottom(FOOT_HEIGHT * scale);
        [cell, Rect { bottom: foot.bottom - 6.0 * scale, ..foot }]
    };
    titles.into_iter().enumerate().map(cell).collect()
}

fn map_cells(pen: &mut Pen, area: Rect, atlas: &Atlas, figure: Figure, panels: &[usize]) -> Vec<[Rect; 2]> {
    let ([across, down], names) = (atlas.lattice.extent(), atlas.panel_names(figure));
    let aspect = if figure == Figure::Surfaces { 1.4 } else { (across + 1.0) / (down + 1.15) };
    cells(pen, area, aspect, panels.iter().map(|&panel| names[panel]).collect())
}

pub fn planes(pen: &mut Pen, area: Rect, atlas: &Atlas, panels: &[usize]) -> Vec<MapPlace> {
    let cells = map_cells(pen, area, atlas, Figure::Planes, panels);
    let plane = |(&panel, [body, foot]): (&usize, [Rect; 2])| {
        let (values, place) = (&atlas.planes[panel].1, MapPlace::new(atlas.lattice, body));
        let (least, most) =
            values.iter().fold((f64::MAX, f64::MIN), |own, &value| (value.min(own.0), value.max(own.1)));
        let share = |unit: usize| ((values[unit] - least) / (most - least).max(f64::MIN_POSITIVE)) as f32;
        place.tiles(&mut pen.drawing, |unit| Color::along(&VALUE_RAMP, share(unit)));
        let bar = Rect::around(foot.centre(), [(0.26 * foot.width()).min(140.0), 7.0 * pen.scale]);
        for step in (0..12).map(|step| step as f32) {
            let piece = Rect { left: bar.at(step / 12.0, 0.0)[0], ..bar };
            pen.drawing.rect(piece, 0.0, Color::along(&VALUE_RAMP, step / 11.0));
        }
        let ends = bar.shrink(-5.0 * pen.scale, 0.0);
        pen.right(ends.at(0.0, 0.5), pen.quiet(11.0), short_number(least));
        pen.left(ends.at(1.0, 0.5), pen.quiet(11.0), short_number(most));
        place
    };
    panels.iter().zip(cells).map(plane).collect()
}

/// Says under a panel how many hits it has, and returns the most on one unit.
fn tally(pen: &mut Pen, foot: Rect, atlas: &Atlas, hits: &[f32]) -> f32 {
    let most = hits.iter().copied().fold(0.0, f32::max);
    let words = format!("{:.0} {}, up to {most:.0} a unit", hits.iter().sum::<f32>(), atlas.items);
    pen.centre(foot.centre(), pen.quiet(11.0).fitting(&words, foot.width() + 12.0), words);
    most
}

pub fn hits(pen: &mut Pen, area: Rect, atlas: &Atlas, panels: &[usize]) -> Vec<MapPlace> {
    let cells = map_cells(pen, area, atlas, Figure::Hits, panels);
    let panel = |(&panel, [body, foot]): (&usize, [Rect; 2])| {
        let ((color, hits), place) = (atlas.panel_hits(panel, pen.palette), MapPlace::new(atlas.lattice, body));
        let (most, well) = (tally(pen, foot, atlas, &hits), pen.palette.well);
        place.tiles(&mut pen.drawing, |_| well);
        let hit = || hits.iter().enumerate().filter(|(_, count)| **count >= 0.5);
        // A cell's area is its count.
        let share = |count: f32| 0.92 * (count / most).sqrt();
        hit().for_each(|(unit, &count)| place.cell(&mut pen.drawing, place.centre(unit), share(count).max(0.2), color));
        for (unit, &count) in hit().filter(|(_, count)| share(**count) * place.spacing >= 13.0 && place.spacing >= 24.0)
        {
            let (text, font) =
                (format!("{count:.0}"), Font::regular((0.34 * place.spacing).round().min(15.0), Color::INK));
            pen.centre(place.centre(unit), font.fitting(&text, share(count) * place.spacing), text);
        }
        place
    };
    panels.iter().zip(cells).map(panel).collect()
}

pub fn surfaces(pen: &mut Pen, area: Rect, atlas: &Atlas, panels: &[usize]) {
    for (&panel, [body, foot]) in panels.iter().zip(map_cells(pen, area, atlas, Figure::Surfaces, panels)) {
        let (color, hits) = atlas.panel_hits(panel, pen.palette);
        tally(pen, foot, atlas, &hits);
        surface::draw(pen, body, atlas.lattice, &hits, color);
    }
}
