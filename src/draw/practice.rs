//! The pictures of emotion practice: the map with its target, two melodies one over the other, and tries over time.

use super::scene::median;
use super::trail::{TrailPoint, dot, trail};
use super::{Color, Font, MapArt, Pen, Point, Rect, Shading, TRAIL_S};
use crate::analyzer::Frame;
use crate::signal::music::{Interval, Note};
use crate::statistics::mean;

/// The intervals that get a line, in semitones from the speaker's usual pitch.
const RULED_SEMITONES: [f32; 8] = [-12.0, -7.0, -4.0, 0.0, 4.0, 7.0, 12.0, 19.0];
/// The chart reaches at least this far either way, so that a level voice looks level.
const LEAST_REACH_SEMITONES: f32 = 7.5;
/// Less voice than this has no note to name.
const SYLLABLE_FRAMES: usize = 7;

/// A take on the map. Places are on the grid.
pub struct Aim<'a> {
    pub art: &'a MapArt,
    pub target: Option<usize>,
    /// Oldest first. The dot is at its end.
    pub trail: &'a [Point],
    pub verdict: Option<usize>,
    pub best: Option<Point>,
}

impl Aim<'_> {
    pub fn draw(&self, pen: &mut Pen) {
        let (plot, shading) = (pen.whole(), Shading::Regions { lit: self.target });
        let (place, radius) = (self.art.place(plot), pen.dot_radius(plot));
        self.art.draw_units(&mut pen.drawing, place, shading, pen.palette);
        // The target becomes one solid field, and the other regions step back.
        let (map, palette) = (&self.art.map, pen.palette);
        for unit in 0..map.grid().units() {
            let veil = match map.unit_label(unit) {
                Some(label) if Some(label) == self.target => self.art.styles[label].color.faded(0.8),
                _ => palette.card.faded(0.3),
            };
            pen.drawing.hexagon(place.point(map.grid().position(unit)), place.spacing / 3f32.sqrt(), veil);
        }
        self.art.draw_names(&mut pen.drawing, place, shading, pen.palette);
        if let Some(best) = self.best {
            for (size, color) in [(25.0, pen.palette.card), (18.0, pen.palette.text)] {
                pen.centre(place.point(best), Font { color, ..pen.quiet(size) }, "★");
            }
        }
        // The whole way stays in sight, and does not fade, so that a still screen needs no repainting.
        let age_s = |index: usize| 0.6 * TRAIL_S * (1.0 - (index + 1) as f32 / self.trail.len() as f32);
        let points = self.trail.iter().enumerate().map(|(n, &at)| TrailPoint { at: place.point(at), age_s: age_s(n) });
        let points: Vec<TrailPoint> = points.collect();
        trail(&mut pen.drawing, &points, f32::MAX, radius, pen.palette);
        if let Some(head) = points.last() {
            let color = self.verdict.map_or(pen.palette.muted, |label| self.art.styles[label].color);
            dot(&mut pen.drawing, head.at, radius, color, 1.0, pen.palette);
        }
    }
}

/// A model's melody, and the learner's over it. Both are counted from their own speaker's median.
pub struct Duet<'a> {
    /// Each has that median as its reference.
    pub model: &'a [Frame],
    pub color: Color,
    /// In semitones, at each of the model's frames.
    pub own: &'a [Option<f32>],
    /// The learner's pitch, if it is known. The lines are then named as their notes.
    pub own_hz: Option<f32>,
}

impl Duet<'_> {
    pub fn draw(&self, pen: &mut Pen) {
        let model: Vec<Option<f32>> = self.model.iter().map(|frame| Some(frame.interval()?.semitones)).collect();
        let (model, own) = (smoothed(&model), smoothed(self.own));
        let pitches = || model.iter().chain(&own).flatten().copied();
        let low = pitches().fold(-LEAST_REACH_SEMITONES, |low, pitch| low.min(pitch - 2.0));
        let high = pitches().fold(LEAST_REACH_SEMITONES, |high, pitch| high.max(pitch + 2.0));
        let (mut plot, scale) = (pen.whole(), pen.scale);
        plot.cut_left(54.0 * scale);
        plot.cut_right(if self.own_hz.is_some() { 34.0 } else { 6.0 } * scale);
        let at =
            |frame: f32, pitch: f32| plot.at((frame + 1.0) / (model.len() + 1) as f32, (high - pitch) / (high - low));

        for semitones in RULED_SEMITONES.into_iter().filter(|semitones| (low + 0.3..high - 0.3).contains(semitones)) {
            let (y, is_usual) = (at(0.0, semitones)[1].round() + 0.5, semitones == 0.0);
            let rule = pen.palette.line.faded(if is_usual { 1.0 } else { 0.45 });
            pen.drawing.line([[plot.left, y], [plot.right, y]], if is_usual { 1.6 } else { 1.0 }, rule);
            let name = if is_usual { "usual".to_owned() } else { interval_name(semitones) };
            let font = pen.quiet(11.0).fitting(&name, 48.0 * scale);
            pen.right([plot.left - 7.0 * scale, y], font, name);
            if let Some(hz) = self.own_hz {
                let note = Note::nearest(hz * (semitones / 12.0).exp2());
                pen.left([plot.right + 7.0 * scale, y], pen.quiet(11.0), note.to_string());
            }
        }
        for (melody, width, color) in [(&model[..], 8.0, self.color), (&own[..], 2.6, pen.palette.text)] {
            let points: Vec<_> = melody.iter().enumerate().map(|(n, pitch)| Some(at(n as f32, (*pitch)?))).collect();
            for run in points.split(Option::is_none).filter(|run| run.len() > 2) {
                let run: Vec<Point> = run.iter().flatten().copied().collect();
                [run[0], run[run.len() - 1]]
                    .into_iter()
                    .for_each(|end| pen.drawing.disc(end, width * scale / 2.0, color));
                pen.drawing.line(run, width * scale, color);
            }
        }

        // Each stretch of voice has its furthest turn named, the widest first, where that crowds no other.
        let frames: Vec<(usize, Option<f32>)> = model.iter().copied().enumerate().collect();
        let runs = frames.split(|(_, pitch)| pitch.is_none()).filter(|run| run.len() >= SYLLABLE_FRAMES);
        let mut turns: Vec<(usize, f32)> = Vec::new();
        for part in runs.flat_map(|run| run.chunks(4 * SYLLABLE_FRAMES)) {
            let voiced = part.iter().filter_map(|&(frame, pitch)| Some((frame, pitch?)));
            turns.extend(voiced.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).filter(|turn| turn.1.abs() >= 1.5));
        }
        turns.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let (font, mut named) = (pen.strong(12.0), Vec::<f32>::new());
        for (frame, pitch) in turns {
            let ([x, y], name) = (at(frame as f32, pitch), interval_name(pitch));
            if named.iter().all(|other| (x - other).abs() > font.width_of("+tritone")) {
                let place = [x, y - pitch.signum() * 16.0 * scale];
                let plate = Rect::around(place, [font.measure(&name) + 8.0 * scale, 1.4 * font.size]);
                pen.drawing.rect(plate, 6.0 * scale, pen.palette.card.faded(0.85));
                pen.centre(place, font, name);
                named.push(x);
            }
        }
    }
}

fn interval_name(semitones: f32) -> String {
    Interval { semitones }.short_name().replace('-', "−")
}

/// Without stray frames, and without the tremble that a thick line would show as notches.
fn smoothed(pitches: &[Option<f32>]) -> Vec<Option<f32>> {
    let near = |all: &[Option<f32>], n: usize| {
        all[n.saturating_sub(2)..all.len().min(n + 3)].iter().flatten().copied().collect::<Vec<_>>()
    };
    let steady: Vec<_> = (0..pitches.len()).map(|n| pitches[n].and(median(near(pitches, n).into_iter()))).collect();
    (0..steady.len()).map(|n| steady[n].and(mean(near(&steady, n)))).collect()
}

/// A bar for each of the latest tries that there is room for, as high as its probability, with a sign over it.
pub fn tries_chart(pen: &mut Pen, tries: &[(f32, &str)], color: Color) {
    let (mut plot, scale) = (pen.whole(), pen.scale);
    plot.cut_left(42.0 * scale);
    plot.cut_top(20.0 * scale);
    plot.cut_bottom(8.0 * scale);
    for share in [0.0, 0.5, 1.0] {
        let y = plot.at(0.0, 1.0 - share)[1].round() + 0.5;
        pen.drawing.line([[plot.left, y], [plot.right, y]], 1.0, pen.palette.line.faded(0.6));
        pen.right([plot.left - 7.0 * scale, y], pen.quiet(11.0), format!("{:.0} %", 100.0 * share));
    }
    let shown = &tries[tries.len().saturating_sub((plot.width() / (14.0 * scale)) as usize)..];
    let step = (plot.width() / shown.len() as f32).min(38.0 * scale);
    for (index, &(probability, sign)) in shown.iter().enumerate() {
        let (middle, top) = (plot.left + (index as f32 + 0.5) * step, plot.at(0.0, 1.0 - probability.max(0.02))[1]);
        let bar = Rect { left: middle - 0.34 * step, right: middle + 0.34 * step, top, bottom: plot.bottom };
        pen.drawing.rect(bar, 3.0 * scale, color);
        pen.centre([middle, top - 10.0 * scale], Font { color: pen.palette.text, ..pen.quiet(12.0) }, sign);
    }
}
