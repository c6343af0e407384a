//! The F1/F2 chart, laid out like a vowel chart, with the map's vowels as targets sized for the speaker.

use super::scene::median;
use super::{Heard, MapArt, Pen, Point, Rect};

/// The axes for an average man. They move with the speaker's vocal tract, so the targets stay in place.
const F1_SPAN_HZ: [f32; 2] = [220.0, 980.0];
const F2_SPAN_HZ: [f32; 2] = [2_900.0, 620.0];
const F1_TICKS_HZ: [f32; 6] = [300.0, 400.0, 600.0, 800.0, 1_000.0, 1_300.0];
const F2_TICKS_HZ: [f32; 5] = [700.0, 1_000.0, 1_500.0, 2_000.0, 3_000.0];
/// Enough vowel frames for a steady chart, and few enough to follow a change of speaker within a word or two.
const SCALE_FRAMES: usize = 60;
/// The size of a target, in standard deviations.
const TARGET_SPREADS: f32 = 1.5;

pub(super) struct FormantChart {
    plot: Rect,
    tract_scale: f32,
}

impl FormantChart {
    pub fn new(mut area: Rect, heard: &Heard, scale: f32) -> Self {
        area.cut_left(32.0 * scale);
        area.cut_bottom(24.0 * scale);
        let scales = heard.frames.iter().rev().filter_map(|frame| frame.tract_scale).take(SCALE_FRAMES);
        Self { plot: area, tract_scale: median(scales).unwrap_or(1.0) }
    }

    /// What lies off the chart is put on its edge.
    pub fn point(&self, f1_hz: f32, f2_hz: f32) -> Point {
        self.plot.at(self.share(f2_hz, F2_SPAN_HZ).clamp(0.0, 1.0), self.share(f1_hz, F1_SPAN_HZ).clamp(0.0, 1.0))
    }

    fn share(&self, hz: f32, [from_hz, to_hz]: [f32; 2]) -> f32 {
        (hz / self.tract_scale / from_hz).ln() / (to_hz / from_hz).ln()
    }

    pub fn draw(&self, pen: &mut Pen, art: &MapArt, lit: Option<usize>) {
        let (plot, scale, font) = (self.plot, pen.scale, pen.quiet(11.0));
        let rule = pen.palette.line.faded(0.6);
        pen.drawing.rect(plot, 6.0 * scale, pen.palette.well.faded(0.45));
        let ticks = |ticks: &'static [f32], span| {
            ticks.iter().map(move |&hz| (hz, self.share(hz, span))).filter(|(_, share)| (0.03..0.97).contains(share))
        };
        for (hz, down) in ticks(&F1_TICKS_HZ, F1_SPAN_HZ) {
            pen.drawing.line([plot.at(0.0, down), plot.at(1.0, down)], 1.0, rule);
            pen.right([plot.left - 5.0 * scale, plot.at(0.0, down)[1]], font, hz.to_string());
        }
        for (hz, across) in ticks(&F2_TICKS_HZ, F2_SPAN_HZ) {
            pen.drawing.line([plot.at(across, 0.0), plot.at(across, 1.0)], 1.0, rule);
            pen.centre([plot.at(across, 0.0)[0], plot.bottom + 10.0 * scale], font, hz.to_string());
        }
        let corners = plot.shrink(6.0 * scale, 10.0 * scale);
        pen.left(corners.at(0.0, 0.0), font, "F1, Hz");
        pen.right(corners.at(1.0, 1.0), font, "F2, Hz");

        let targets = art.map.targets();
        let centres: Vec<_> = targets
            .iter()
            .map(|target| self.point(target.f1_hz * self.tract_scale, target.f2_hz * self.tract_scale))
            .collect();
        let radius = |spread: f32, span: [f32; 2], length: f32| {
            TARGET_SPREADS * spread / (span[1] / span[0]).ln().abs() * length
        };
        for (target, &centre) in targets.iter().zip(&centres) {
            let radii = [
                radius(target.spread[1], F2_SPAN_HZ, plot.width()),
                radius(target.spread[0], F1_SPAN_HZ, plot.height()),
            ];
            let strength = if lit == Some(target.label) { 0.8 } else { 0.4 };
            pen.drawing.ellipse(centre, radii, art.styles[target.label].color.faded(strength));
        }
        let letter = pen.strong(if targets.len() > 7 { 14.0 } else { 22.0 });
        for (target, [x, y]) in targets.iter().zip(centres) {
            pen.centre([x, y - letter.size * 0.08], letter, &art.styles[target.label].text);
        }
    }
}
