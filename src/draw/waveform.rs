//! A recording's outline, with the part that counts lit between two handles.

use super::{Pen, Rect};
use crate::formats::audio::Sound;

const COLUMNS: usize = 1_024;
/// From one bar to the next, in points.
const BAR_PITCH: f32 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// The loudest is 1.
    peaks: Vec<f32>,
    pub duration_s: f64,
}

fn peak(values: &[f32]) -> f32 {
    values.iter().fold(1e-9, |peak, value| value.abs().max(peak))
}

impl Outline {
    pub fn new(sound: &Sound) -> Self {
        let (samples, loudest) = (&sound.samples, peak(&sound.samples));
        let column =
            |n: usize| peak(&samples[n * samples.len() / COLUMNS..(n + 1) * samples.len() / COLUMNS]) / loudest;
        Self { peaks: (0..COLUMNS).map(column).collect(), duration_s: sound.duration_s().max(1e-3) }
    }

    pub fn draw(&self, pen: &mut Pen, area: Rect, bounds_s: [f64; 2]) {
        let (palette, scale) = (pen.palette, pen.scale);
        let [left, right] = bounds_s.map(|time_s| area.at((time_s / self.duration_s).clamp(0.0, 1.0) as f32, 0.0)[0]);
        pen.drawing.rect(area, 6.0 * scale, palette.window);
        pen.drawing.rect(Rect { left, right, ..area }, 0.0, palette.accent.faded(0.14));
        let bars = ((area.width() / BAR_PITCH) as usize).clamp(1, COLUMNS);
        for bar in 0..bars {
            let height = peak(&self.peaks[bar * COLUMNS / bars..(bar + 1) * COLUMNS / bars]) * area.height() * 0.86;
            let at = area.at((bar as f32 + 0.5) / bars as f32, 0.5);
            let color = if (left..=right).contains(&at[0]) { palette.accent } else { palette.muted.faded(0.6) };
            pen.drawing.rect(Rect::around(at, [2.0, height.max(1.0)]), 0.0, color);
        }
        for x in [left, right] {
            pen.drawing.line([[x, area.top], [x, area.bottom]], 2.0, palette.text);
            pen.drawing.rect(
                Rect::around([x, area.centre()[1]], [9.0 * scale, 24.0 * scale]),
                4.0 * scale,
                palette.text,
            );
        }
    }
}
