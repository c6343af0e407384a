//! Rows in time order: their path over the map, and their quantization error against what training saw.

use std::collections::{BTreeMap, HashSet};

use super::distances::{legend, region_names};
use super::{Atlas, chart::Chart, shortened};
use crate::draw::{Color, Font, MapPlace, Pen, Point, Rect, dot};
use crate::maps::table::{RowReading, TableMap};

/// Of the steps between two units, only so many of the latest are drawn.
const MOST_STEPS: usize = 150;
/// A long curve is drawn by the highest error in each of this many stretches, so that no peak is lost.
const MOST_POINTS: usize = 700;

/// Where one row landed.
#[derive(Clone, Debug, PartialEq)]
pub struct Visit {
    pub unit: usize,
    pub error: f32,
    /// For a new state, the column most to blame.
    pub blamed: Option<Box<str>>,
}

impl Visit {
    pub fn new(map: &TableMap, reading: &RowReading) -> Self {
        Self {
            unit: reading.unit,
            error: reading.error,
            blamed: map.blamed_names(reading).first().map(|&name| name.into()),
        }
    }
}

fn diamond(pen: &mut Pen, [x, y]: Point, reach: f32, color: Color) {
    pen.drawing.polygon([[x, y - reach], [x + reach, y], [x, y + reach], [x - reach, y]], color);
}

pub fn draw(pen: &mut Pen, mut area: Rect, atlas: &Atlas, path: &[Option<Visit>]) -> MapPlace {
    let (scale, palette) = (pen.scale, pen.palette);
    errors(pen, area.cut_bottom((0.27 * area.height()).max(124.0 * scale)), atlas, path);
    legend(pen, &mut area, &atlas.styles);
    let place = MapPlace::new(atlas.lattice, area.shrink(0.0, 4.0));
    place.tiles(&mut pen.drawing, |unit| match atlas.unit_label(unit) {
        Some(label) => palette.card.towards(atlas.styles[label].color, 0.3),
        None if atlas.styles.is_empty() => palette.well.towards(palette.accent, 0.5 * atlas.distances.0.units[unit]),
        None => palette.well,
    });
    if atlas.styles.len() > 12 {
        region_names(pen, place, atlas);
    }

    let steps = path.array_windows().rev().filter_map(|[from, to]| Some([from.as_ref()?.unit, to.as_ref()?.unit]));
    let mut drawn = HashSet::new();
    let steps: Vec<_> = steps.filter(|&[a, b]| a != b && drawn.insert([a.min(b), a.max(b)])).take(MOST_STEPS).collect();
    for (age, step) in steps.iter().enumerate().rev() {
        let life = (1.0 - age as f32 / steps.len() as f32).powi(2);
        pen.drawing.line(
            step.map(|unit| place.centre(unit)),
            (1.0 + 1.6 * life) * scale,
            palette.text.faded(0.16 + 0.7 * life),
        );
    }
    let mut new_states = BTreeMap::new();
    path.iter()
        .flatten()
        .filter(|visit| visit.blamed.is_some())
        .for_each(|visit| *new_states.entry(visit.unit).or_insert(0) += 1);
    let reach = (0.4 * place.spacing).clamp(5.0, 15.0 * scale);
    if let Some(last) = path.iter().flatten().next_back() {
        let radius = if new_states.contains_key(&last.unit) { 1.2 * reach } else { 0.6 * reach };
        dot(&mut pen.drawing, place.centre(last.unit), radius, palette.accent, 1.0, palette);
    }
    for (unit, count) in new_states {
        diamond(pen, place.centre(unit), reach + 1.5, palette.card);
        diamond(pen, place.centre(unit), reach, palette.danger);
        let (font, count) = (Font::bold((0.75 * reach).round(), palette.card), format!("{count}"));
        if font.width_of(&count) < 1.4 * reach && reach >= 10.0 {
            pen.centre(place.centre(unit), font, count);
        }
    }
    place
}

fn errors(pen: &mut Pen, area: Rect, atlas: &Atlas, path: &[Option<Visit>]) {
    let (limit, palette, stretch) =
        (atlas.error_limit.unwrap_or(0.0), pen.palette, path.len().div_ceil(MOST_POINTS).max(1));
    let worst = |visits: &[Option<Visit>]| visits.iter().flatten().map(|visit| visit.error).reduce(f32::max);
    let values: Vec<_> = path.chunks(stretch).enumerate().map(|(n, visits)| (n * stretch + 1, worst(visits))).collect();
    // One wild row is not to flatten the rest.
    let most = worst(path).unwrap_or(0.0).max(limit).min(if limit > 0.0 { 6.0 * limit } else { f32::MAX });
    let chart = Chart::new(pen, area, ["Quantization error", "row"], path.len(), most);
    let [from, to] = [0, path.len().max(1)].map(|row| chart.point(row as f32, limit));
    pen.drawing.line([from, to], 1.2, palette.danger);
    chart.curve(pen, &values, 1.4, palette.accent);
    pen.left(
        [from[0] + 4.0, from[1] - 8.0 * pen.scale],
        Font { color: palette.danger, ..pen.quiet(11.0) },
        "limit from training",
    );
    for (visits, &(row, error)) in path.chunks(stretch).zip(&values) {
        if visits.iter().flatten().any(|visit| visit.blamed.is_some()) {
            diamond(pen, chart.point(row as f32, error.unwrap_or(0.0)), 3.0 * pen.scale, palette.danger);
        }
    }

    let mut blamed = BTreeMap::new();
    path.iter().flatten().flat_map(|visit| &visit.blamed).for_each(|name| *blamed.entry(name).or_insert(0) += 1);
    let (count, at) = (blamed.values().sum::<usize>(), [chart.plot.right, area.top + 10.4 * pen.scale]);
    let Some((name, _)) = blamed.into_iter().max_by_key(|(_, count)| *count) else {
        return pen.right(at, pen.quiet(12.0), "No new state");
    };
    let words = format!("◆ New state in {count} of {} rows, most often by {}", path.len(), shortened(name, 24));
    pen.right(at, Font { color: palette.danger, ..pen.quiet(12.0) }, words);
}
