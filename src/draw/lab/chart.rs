//! A line chart's frame and curve, and numbers short enough to stand on a figure.

use crate::draw::{Color, Pen, Point, Rect};

/// With three significant digits, or all those before the point.
pub fn short_number(value: f64) -> String {
    let power = if value == 0.0 { 0.0 } else { value.abs().log10().floor() };
    let text = match power {
        ..-4.0 | 9.0.. => format!("{value:.2e}"),
        2.0.. => format!("{value:.0}"),
        _ => format!("{value:.0$}", (2.0 - power) as usize).trim_end_matches('0').trim_end_matches('.').to_owned(),
    };
    text.replace('-', "−")
}

/// A round step that parts `span` into at most `most`.
fn round_step(span: f32, most: f32) -> f32 {
    let power = 10f32.powf((span / most).log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|step| step * power).find(|step| span / step <= most).unwrap_or(10.0 * power)
}

/// Both axes start at 0, and x counts whole things.
pub struct Chart {
    pub plot: Rect,
    ends: [f32; 2],
}

impl Chart {
    /// Draws the title, the rules and their numbers, for values up to `most`.
    pub fn new(pen: &mut Pen, mut area: Rect, [title, across]: [&str; 2], last_x: usize, most: f32) -> Self {
        let (scale, font) = (pen.scale, pen.quiet(11.0));
        pen.left(area.cut_top(26.0 * scale).at(0.0, 0.4), pen.strong(13.0), title);
        let foot = area.cut_bottom(32.0 * scale);
        area.cut_left(40.0 * scale);
        area.cut_right(10.0 * scale);
        let most = if most > 0.0 { most } else { 1.0 };
        let step = round_step(most, (area.height() / (30.0 * scale)).clamp(2.0, 5.0));
        let rules = (most / step).ceil();
        let chart = Self { plot: area.shrink(0.0, 4.0 * scale), ends: [last_x.max(1) as f32, rules * step] };
        for value in (0..=rules as usize).map(|rule| rule as f32 * step) {
            let [from, to] = [0.0, chart.ends[0]].map(|x| chart.point(x, value));
            pen.drawing.line([from, to], 1.0, if value == 0.0 { pen.palette.line } else { pen.palette.well });
            pen.right([from[0] - 6.0 * scale, from[1]], font, short_number(value.into()));
        }
        for x in (0..=last_x).step_by(round_step(chart.ends[0], 5.0).max(1.0) as usize) {
            pen.centre([chart.point(x as f32, 0.0)[0], foot.top + 6.0 * scale], font, x.to_string());
        }
        pen.centre([chart.plot.centre()[0], foot.top + 21.0 * scale], font, across);
        chart
    }

    pub fn point(&self, x: f32, value: f32) -> Point {
        self.plot.at(x / self.ends[0], 1.0 - (value / self.ends[1]).min(1.0))
    }

    /// A line through values at x, broken where one is absent.
    pub fn curve(&self, pen: &mut Pen, values: &[(usize, Option<f32>)], width: f32, color: Color) {
        for run in values.split(|(_, value)| value.is_none()).filter(|run| !run.is_empty()) {
            let points: Vec<Point> = run.iter().map(|&(x, value)| self.point(x as f32, value.unwrap_or(0.0))).collect();
            match points[..] {
                [only] => pen.drawing.disc(only, width * pen.scale, color),
                _ => pen.drawing.line(points, width * pen.scale, color),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let texts = [0.0, 0.012345, -1.5, 20.0, 99.96, 1680.4, 2.5e-7].map(short_number);
        assert_eq!(texts, ["0", "0.0123", "−1.5", "20", "100", "1680", "2.50e−7"]);
    }
}
