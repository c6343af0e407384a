//! How training went: its curves, and the units as a net among the rows.

use super::{chart::Chart, distances::legend, short_number};
use crate::draw::place::DISTANCE_RAMP;
use crate::draw::{Color, LabelStyle, MapPlace, Pen, Point, Rect};
use crate::som::{Epoch, History, Lattice};

/// The epochs of which a picture was kept.
pub fn pictured_epochs(history: &History) -> Vec<usize> {
    (0..history.epochs.len()).filter(|&epoch| !history.epochs[epoch].units.is_empty()).collect()
}

type Curve = (&'static str, fn(&Epoch) -> Option<f32>);

const CURVES: [Curve; 5] = [
    ("Learning rate", |epoch| epoch.learning_rate),
    ("Radius, in units", |epoch| Some(epoch.radius)),
    ("Weight change", |epoch| epoch.change),
    ("Quantization error", |epoch| Some(epoch.quality.quantization_error)),
    ("Topographic error", |epoch| Some(epoch.quality.topographic_error)),
];

/// Batch training has no learning rate, and so no curve of one.
pub fn curves(pen: &mut Pen, area: Rect, history: &History) {
    let curves: Vec<&Curve> =
        CURVES.iter().filter(|(_, of)| history.epochs.iter().any(|epoch| of(epoch).is_some())).collect();
    let columns = curves.len().div_ceil(2);
    for (n, (title, of)) in curves.into_iter().enumerate() {
        let corner = area.at((n % columns) as f32 / columns as f32, (n / columns) as f32 / 2.0);
        let cell = Rect::new(corner, [area.width() / columns as f32, area.height() / 2.0]).shrink(6.0, 4.0);
        let values: Vec<_> = history.epochs.iter().map(of).enumerate().collect();
        let most = values.iter().filter_map(|(_, value)| *value).fold(0.0, f32::max);
        Chart::new(pen, cell, [title, "epoch"], values.len() - 1, most).curve(pen, &values, 2.0, pen.palette.accent);
    }
}

/// Training as far as it has come.
pub struct Course<'a> {
    pub lattice: Lattice,
    pub history: &'a History,
    pub styles: &'a [LabelStyle],
}

impl Course<'_> {
    /// Draws one of the [`pictured_epochs`], and returns where the map lies.
    pub fn draw(&self, pen: &mut Pen, mut area: Rect, number: usize) -> Option<MapPlace> {
        let (epoch, scale) = (self.history.epochs.get(number).filter(|epoch| !epoch.units.is_empty())?, pen.scale);
        let rate = epoch.learning_rate.map(|rate| format!(", learning rate {}", short_number(rate.into())));
        let [radius, error] = [epoch.radius, epoch.quality.quantization_error].map(|value| short_number(value.into()));
        let words = format!("Epoch {number}: radius {radius}{}, quantization error {error}", rate.unwrap_or_default());
        pen.left(area.cut_top(26.0 * scale).at(0.0, 0.4), pen.strong(13.0), words);

        let mut right = area.cut_right(0.4 * area.width());
        area.cut_right(16.0 * scale);
        for (side, words) in
            [(&mut area, "Units and rows, on two principal components"), (&mut right, "Distance to neighbours")]
        {
            pen.centre(side.cut_bottom(22.0 * scale).centre(), pen.quiet(12.0), words);
        }
        legend(pen, &mut area, self.styles);
        self.net(pen, area, epoch);

        pen.key(right.cut_bottom(24.0 * scale), ["alike", "far apart"], &DISTANCE_RAMP);
        let (place, apart) = (MapPlace::new(self.lattice, right), || epoch.units.iter().map(|unit| unit.apart));
        let (least, most) = (apart().fold(f32::MAX, f32::min), apart().fold(0.0, f32::max));
        // A map that is still even is not to look patterned by its rounding.
        let share =
            |unit: usize| (epoch.units[unit].apart - least) / (most - least).max(0.2 * most).max(f32::MIN_POSITIVE);
        place.tiles(&mut pen.drawing, |unit| Color::along(&DISTANCE_RAMP, share(unit)));
        Some(place)
    }

    fn net(&self, pen: &mut Pen, area: Rect, epoch: &Epoch) {
        let first_units = self.history.epochs.iter().take(1).flat_map(|epoch| &epoch.units).map(|unit| unit.place);
        let places: Vec<Point> = self.history.rows.iter().map(|(place, _)| *place).chain(first_units).collect();
        let ranges = [0, 1].map(|axis| {
            places.iter().fold([f32::MAX, f32::MIN], |own, at| [at[axis].min(own[0]), at[axis].max(own[1])])
        });
        let inside = area.shrink(14.0 * pen.scale, 14.0 * pen.scale);
        let point = |at: Point| {
            let share =
                |axis: usize| ((at[axis] - ranges[axis][0]) / (ranges[axis][1] - ranges[axis][0])).clamp(0.0, 1.0);
            let [across, down] = [0, 1].map(share).map(|share| if share.is_nan() { 0.5 } else { share });
            inside.at(across, down)
        };
        pen.drawing.rect(area, 8.0 * pen.scale, pen.palette.card.towards(pen.palette.well, 0.45));
        for &(place, label) in &self.history.rows {
            let color = label.and_then(|label| self.styles.get(label)).map_or(pen.palette.accent, |style| style.color);
            pen.drawing.disc(point(place), 3.0 * pen.scale, color.faded(0.7));
        }
        let (centre, fine) =
            (|unit: usize| point(epoch.units[unit].place), (8.0 / (epoch.units.len() as f32).sqrt()).clamp(0.4, 1.0));
        for unit in 0..epoch.units.len() {
            for other in self.lattice.neighbours(unit).filter(|&other| other > unit) {
                pen.drawing.line([centre(unit), centre(other)], fine * pen.scale, pen.palette.text.faded(0.45));
            }
        }
        (0..epoch.units.len())
            .for_each(|unit| pen.drawing.disc(centre(unit), 2.6 * fine * pen.scale, pen.palette.text));
    }
}
