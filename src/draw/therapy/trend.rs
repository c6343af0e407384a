//! Each measure over a client's visits, as a row of small charts.

use jiff::civil::Date;

use crate::draw::{Pen, Point, Rect, or_dash};
use crate::practice::therapy::{Summary, Trend};

struct Measure {
    title: &'static str,
    value: fn(&Summary) -> Option<f32>,
    decimals: usize,
    unit: &'static str,
    /// The least that the axis spans, so that a trifle does not look like a leap.
    span: f32,
}

const MEASURES: [Measure; 5] = [
    Measure { title: "As intended", value: |own| own.overall.percent(), decimals: 0, unit: " %", span: 100.0 },
    Measure { title: "Vowel space, kHz²", value: |own| own.area_khz2, decimals: 2, unit: "", span: 0.5 },
    Measure { title: "Centralization", value: |own| own.centralization, decimals: 2, unit: "", span: 0.5 },
    Measure { title: "Pitch, Hz", value: |own| own.f0_hz, decimals: 0, unit: "", span: 100.0 },
    Measure { title: "Voice clarity, dB", value: |own| own.cpps_db, decimals: 1, unit: "", span: 10.0 },
];

/// The first `count` measures: three are of the vowels, and two more of the voice.
pub fn trends(pen: &mut Pen, mut area: Rect, trend: &Trend, count: usize) {
    let gap = 12.0 * pen.scale;
    let width = (area.width() + gap) / count as f32 - gap;
    for (number, measure) in MEASURES.iter().take(count).enumerate() {
        chart(pen, area.cut_left(width), trend, measure, number == 0);
        area.cut_left(gap);
    }
}

fn chart(pen: &mut Pen, mut area: Rect, trend: &Trend, measure: &Measure, is_rate: bool) {
    let scale = pen.scale;
    pen.left(area.cut_top(20.0 * scale).at(0.0, 0.4), pen.strong(12.0), measure.title);
    let dates = area.cut_bottom(18.0 * scale);
    pen.drawing.rect(area, 6.0 * scale, pen.palette.card.towards(pen.palette.well, 0.55));
    let mut plot = area.shrink(22.0 * scale, 8.0 * scale);
    plot.cut_top(12.0 * scale);
    let (Some((first, _)), Some((last, _))) = (trend.points.first(), trend.points.last()) else { return };
    let month = |date: &Date| date.strftime("%b %Y").to_string();
    pen.left(dates.at(0.0, 0.65), pen.quiet(11.0), month(first));
    pen.right(dates.at(1.0, 0.65), pen.quiet(11.0), month(last));

    let values = || trend.points.iter().filter_map(|(_, summary)| (measure.value)(summary));
    let (low, high) = (values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max));
    let (middle, span) = if is_rate { (50.0, 100.0) } else { ((low + high) / 2.0, (high - low).max(measure.span)) };
    let days = |date: Date| date.duration_since(*first).as_secs_f32();
    let point = |visit: usize, value: f32| -> Point {
        let across = match trend.points.len() {
            1 => 0.5,
            count if first == last => visit as f32 / (count - 1) as f32,
            _ => days(trend.points[visit].0) / days(*last),
        };
        plot.at(across, 0.5 - (value - middle) / span)
    };
    let mut points = Vec::new();
    for (visit, (_, summary)) in trend.points.iter().enumerate() {
        if let Some(ends) = summary.overall.interval().filter(|_| is_rate) {
            pen.drawing.line(ends.map(|end| point(visit, end)), 7.0 * scale, pen.palette.accent.faded(0.25));
        }
        points.extend((measure.value)(summary).map(|value| (point(visit, value), value)));
    }
    if points.is_empty() {
        return pen.centre(area.centre(), pen.quiet(11.0), "needs a, i and u");
    }
    pen.drawing.line(points.iter().map(|own| own.0).collect::<Vec<_>>(), 2.0 * scale, pen.palette.accent);
    for (number, &([x, y], value)) in points.iter().enumerate() {
        pen.drawing.disc([x, y], 3.5 * scale, pen.palette.accent);
        if number == 0 || number + 1 == points.len() {
            pen.centre([x, y - 11.0 * scale], pen.strong(11.0), or_dash(Some(value), measure.decimals, measure.unit));
        }
    }
}
