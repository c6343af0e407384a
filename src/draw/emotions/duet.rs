//! Two melodies, one over the other.

use crate::analyzer::Frame;
use crate::draw::scene::median;
use crate::draw::wording::interval_name;
use crate::draw::{Color, Pen, Point, Rect};
use crate::signal::music::{Interval, Note};
use crate::statistics::mean;

/// The intervals that get a line, in semitones from the speaker's usual pitch.
const RULED_SEMITONES: [f32; 8] = [-12.0, -7.0, -4.0, 0.0, 4.0, 7.0, 12.0, 19.0];
/// The chart reaches at least this far either way, so that a level voice looks level.
const LEAST_REACH_SEMITONES: f32 = 7.5;
/// Less voice than this has no note to name.
const SYLLABLE_FRAMES: usize = 7;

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
            let name = if is_usual { "usual".to_owned() } else { interval_name(Interval { semitones }) };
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
            let ([x, y], name) = (at(frame as f32, pitch), interval_name(Interval { semitones: pitch }));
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

/// Without stray frames, and without the tremble that a thick line would show as notches.
fn smoothed(pitches: &[Option<f32>]) -> Vec<Option<f32>> {
    let near = |all: &[Option<f32>], n: usize| {
        all[n.saturating_sub(2)..all.len().min(n + 3)].iter().flatten().copied().collect::<Vec<_>>()
    };
    let steady: Vec<_> = (0..pitches.len()).map(|n| pitches[n].and(median(near(pitches, n).into_iter()))).collect();
    (0..steady.len()).map(|n| steady[n].and(mean(near(&steady, n)))).collect()
}
