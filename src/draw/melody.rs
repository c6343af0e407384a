//! The melody card: the last seconds of pitch on note lines, over a spectrogram, with intervals named.

use super::scene::median;
use super::wording::interval_name;
use super::{Card, Font, Heard, Pen, Point, Rect, Scene, Shape};
use crate::analyzer::{Frame, Spectrum};
use crate::signal::FRAME_S;
use crate::signal::music::{Interval, Note};

/// How much time the chart shows.
pub const MELODY_S: f32 = 8.0;

/// Two octaves that hold most speaking voices, as MIDI note numbers.
const USUAL_SPAN: [f32; 2] = [42.0, 66.0];
/// The chart's edges move in steps of this many semitones, so that it rests while someone speaks.
const SPAN_STEP: f32 = 6.0;
const SPECTROGRAM_ROWS: usize = 96;
/// The spectrogram shows this much below its loudest band, so that it looks the same at any gain.
const SPECTROGRAM_RANGE_DB: f32 = 42.0;
/// A pitch is a note, and gets its interval named, when it stays near where it began for this many frames.
const NOTE_FRAMES: usize = 7;
/// A semitone and a half, as a ratio.
const NOTE_WIDTH: f32 = 1.09;
/// The note's name stays in the card's head for this long after the voice stops.
const NOTE_HOLD_S: f32 = 0.6;

fn midi(hz: f32) -> f32 {
    let note = Note::nearest(hz);
    note.midi as f32 + note.cents / 100.0
}

/// The lowest and highest note that the chart needs for what it shows, or else for the last that it showed.
pub fn pitch_span(heard: &Heard) -> [f32; 2] {
    let Some(last) = heard.frames.iter().rposition(|frame| frame.f0_hz.is_some()) else { return USUAL_SPAN };
    let shown = &heard.frames[last.saturating_sub((f64::from(MELODY_S) / FRAME_S) as usize)..=last];
    let mut notes: Vec<f32> = shown.iter().filter_map(|frame| frame.f0_hz.map(midi)).collect();
    notes.sort_by(f32::total_cmp);
    // A few stray frames should not squeeze the rest.
    let strays = notes.len().min(4 * NOTE_FRAMES) / NOTE_FRAMES;
    let mut low = ((notes[strays] - 1.0) / SPAN_STEP).floor() * SPAN_STEP;
    let mut high = ((notes[notes.len() - 1 - strays] + 4.0) / SPAN_STEP).ceil() * SPAN_STEP;
    let missing = ((USUAL_SPAN[1] - USUAL_SPAN[0]) - (high - low)).max(0.0);
    low -= missing / 2.0;
    high += missing / 2.0;
    [low, high]
}

/// The note that is sounding, its frequency and its interval to the speaker's usual pitch.
pub fn shown_note(heard: &Heard) -> Option<String> {
    let voiced = heard.recent(NOTE_HOLD_S).iter().rev().filter(|frame| frame.f0_hz.is_some());
    let f0_hz = median(voiced.clone().take(NOTE_FRAMES).filter_map(|frame| frame.f0_hz))?;
    let reference_hz = voiced.clone().find_map(|frame| frame.reference_f0_hz);
    let interval = reference_hz.map(|hz| format!("  ·  {}", Interval::between(hz, f0_hz).name())).unwrap_or_default();
    Some(format!("{}  ·  {f0_hz:.0} Hz{interval}", Note::nearest(f0_hz)))
}

struct Chart<'a> {
    plot: Rect,
    heard: &'a Heard<'a>,
    span: [f32; 2],
}

pub(super) fn draw(pen: &mut Pen, card: Card, scene: &Scene) {
    let heard = &scene.heard;
    let mut plot = card.body;
    plot.cut_left(26.0 * pen.scale);
    let chart = Chart { plot, heard, span: scene.pitch_span };
    chart.spectrogram(pen);
    chart.note_lines(pen);
    chart.gaps(pen);
    let has_melody = heard.recent(MELODY_S).iter().any(|frame| frame.f0_hz.is_some());
    if has_melody {
        chart.usual_pitch(pen);
        chart.curve(pen);
        chart.intervals(pen);
    } else if heard.spectra.last().is_none_or(|spectrum| heard.age_s(spectrum.time_s) >= MELODY_S) {
        let (font, text) = (pen.quiet(15.0), "Speak or hum, and the tune of your voice appears here");
        pen.drawing.rect(
            Rect::around(plot.centre(), [font.width_of(text), font.size * 2.2]),
            font.size * 1.1,
            pen.palette.well,
        );
        pen.centre(plot.centre(), font, text);
    }
    let (at, font) = ([card.head.left + 76.0 * pen.scale, card.head.centre()[1] + pen.scale], pen.quiet(14.0));
    if let Some(note) = shown_note(heard) {
        pen.left(at, font, note);
    } else if has_melody {
        pen.left(at, pen.quiet(12.0), "The dashed line is the usual pitch");
    }
}

impl Chart<'_> {
    fn x(&self, time_s: f64) -> f32 {
        self.plot.right - self.plot.width() * self.heard.age_s(time_s) / MELODY_S
    }

    fn y(&self, midi: f32) -> f32 {
        self.plot.at(0.0, (self.span[1] - midi) / (self.span[1] - self.span[0]))[1]
    }

    fn point(&self, frame: &Frame) -> Option<Point> {
        let y = self.y(midi(frame.f0_hz?));
        (self.plot.top..=self.plot.bottom).contains(&y).then(|| [self.x(frame.time_s), y])
    }

    /// Only speech is drawn, so that a quiet room leaves the picture still.
    fn spectrogram(&self, pen: &mut Pen) {
        let heard = self.heard;
        let spectra =
            &heard.spectra[heard.spectra.partition_point(|spectrum| heard.age_s(spectrum.time_s) >= MELODY_S)..];
        let Some(loudest_db) = spectra.iter().flat_map(|spectrum| spectrum.bands_db).reduce(f32::max) else { return };
        let (lowest, top_band) = (midi(Spectrum::band_hz(0)), Spectrum::BANDS - 1);
        let bands_per_semitone = top_band as f32 / (midi(Spectrum::band_hz(top_band)) - lowest);
        let row_bands: [f32; SPECTROGRAM_ROWS] = std::array::from_fn(|row| {
            let note = self.span[1] - (row as f32 + 0.5) / SPECTROGRAM_ROWS as f32 * (self.span[1] - self.span[0]);
            (note - lowest) * bands_per_semitone
        });
        let columns = (f64::from(MELODY_S) / FRAME_S).round() as usize;
        let mut opacities = vec![0; columns * SPECTROGRAM_ROWS];
        for spectrum in spectra {
            let age_frames = ((heard.now_s - spectrum.time_s) / FRAME_S).round() as usize;
            let column = (columns - 1).saturating_sub(age_frames);
            for (row, &band) in row_bands.iter().enumerate().filter(|(_, band)| (0.0..top_band as f32).contains(*band))
            {
                let below = band as usize;
                let (low_db, high_db) = (spectrum.bands_db[below], spectrum.bands_db[below + 1]);
                let level_db = low_db + (high_db - low_db) * (band - below as f32);
                let strength = (1.0 + (level_db - loudest_db) / SPECTROGRAM_RANGE_DB).max(0.0);
                opacities[row * columns + column] = (strength * strength * 150.0) as u8;
            }
        }
        pen.drawing.shapes.push(Shape::Wash { rect: self.plot, color: pen.palette.accent, columns, opacities });
    }

    /// A line at each C, E and G, or at fewer where they would crowd.
    fn note_lines(&self, pen: &mut Pen) {
        let font = pen.quiet(11.0);
        let semitone = self.plot.height() / (self.span[1] - self.span[0]);
        let steps: &[i32] = match semitone / font.size {
            0.4.. => &[0, 4, 7],
            0.22.. => &[0, 7],
            _ => &[0],
        };
        for note in (self.span[0].ceil() as i32..self.span[1] as i32).filter(|note| steps.contains(&(note % 12))) {
            let y = self.y(note as f32).round() + 0.5;
            let rule = pen.palette.line.faded(if note % 12 == 0 { 1.0 } else { 0.45 });
            pen.drawing.line([[self.plot.left, y], [self.plot.right, y]], 1.0, rule);
            pen.right([self.plot.left - 7.0 * pen.scale, y], font, Note::from_midi(note).to_string());
        }
    }

    fn gaps(&self, pen: &mut Pen) {
        let font = Font { color: pen.palette.warning, ..pen.quiet(11.0) };
        for gap in self.heard.gaps.iter().filter(|gap| self.heard.age_s(gap.end_s) < MELODY_S) {
            let right = self.x(gap.end_s).min(self.plot.right);
            let band = Rect { left: self.x(gap.start_s).min(right - 2.0).max(self.plot.left), right, ..self.plot };
            pen.drawing.rect(band, 0.0, pen.palette.warning.faded(0.2));
            if band.width() > font.width_of("gap") {
                pen.centre(band.centre(), font, "gap");
            }
        }
    }

    /// A dashed line at the pitch that intervals were counted from, which follows the speaker.
    fn usual_pitch(&self, pen: &mut Pen) {
        const DASH_FRAMES: i64 = 6;
        let dash_number = |frame: &Frame| (frame.time_s / FRAME_S).round() as i64 / DASH_FRAMES;
        let shown = self.heard.recent(MELODY_S);
        let dashes = shown[shown.iter().position(|frame| frame.speech).unwrap_or(0)..]
            .chunk_by(|a, b| dash_number(a) == dash_number(b));
        for frames in dashes.filter(|frames| dash_number(&frames[0]) % 2 == 0) {
            let y = frames[0].reference_f0_hz.map(|hz| self.y(midi(hz)));
            if let Some(y) = y.filter(|y| (self.plot.top..self.plot.bottom).contains(y)) {
                let ends = [&frames[0], &frames[frames.len() - 1]].map(|frame| [self.x(frame.time_s), y]);
                pen.drawing.line(ends, 1.2, pen.palette.muted);
            }
        }
    }

    fn curve(&self, pen: &mut Pen) {
        let frames = self.heard.recent(MELODY_S);
        for run in frames.chunk_by(|a, b| follows(a, b) && self.point(a).is_some() && self.point(b).is_some()) {
            if run.len() > 1 {
                let points: Vec<_> = run.iter().filter_map(|frame| self.point(frame)).collect();
                pen.drawing.line(points, 2.4 * pen.scale, pen.palette.text);
            }
        }
        if let Some(point) = frames.last().and_then(|frame| self.point(frame)) {
            pen.drawing.disc(point, 4.5 * pen.scale, pen.palette.text);
        }
    }

    /// Names each note's interval, except where a longer note is too near.
    fn intervals(&self, pen: &mut Pen) {
        let font = Font { color: pen.palette.accent, ..pen.strong(12.0) };
        // Looking back beyond the left edge keeps the names from changing as they near it.
        let notes: Vec<(&[Frame], f32)> = held_notes(self.heard.recent(MELODY_S + 2.0))
            .map(|frames| (frames, self.x(frames[frames.len() / 2].time_s)))
            .collect();
        let width = font.width_of("+tritone");
        for (index, &(frames, x)) in notes.iter().enumerate() {
            let outdone = |(other, (other_frames, other_x)): (usize, &(&[Frame], f32))| {
                (x - other_x).abs() < width && (other_frames.len(), other) > (frames.len(), index)
            };
            if x < self.plot.left + width / 2.0 || notes.iter().enumerate().any(outdone) {
                continue;
            }
            let f0_hz = median(frames.iter().filter_map(|frame| frame.f0_hz));
            let Some((reference_hz, f0_hz)) = frames[frames.len() / 2].reference_f0_hz.zip(f0_hz) else { continue };
            let beneath =
                self.heard.recent(MELODY_S).iter().filter(|frame| (self.x(frame.time_s) - x).abs() < width / 2.0);
            let Some(top) = beneath.filter_map(|frame| Some(self.point(frame)?[1])).reduce(f32::min) else { continue };
            let at = [x.min(self.plot.right - width / 3.0), (top - font.size).max(self.plot.top)];
            pen.centre(at, font, interval_name(Interval::between(reference_hz, f0_hz)));
        }
    }
}

/// Whether no gap lies between two frames.
fn follows(earlier: &Frame, later: &Frame) -> bool {
    later.time_s - earlier.time_s < 1.5 * FRAME_S
}

/// The stretches in which the pitch stays near where it began, for long enough to be heard as a note.
fn held_notes(mut frames: &[Frame]) -> impl Iterator<Item = &[Frame]> {
    std::iter::from_fn(move || {
        let first_hz = frames.first()?.f0_hz;
        let near = |frame: &Frame| first_hz.zip(frame.f0_hz).is_some_and(|(a, b)| a.max(b) < a.min(b) * NOTE_WIDTH);
        let length = 1 + frames.windows(2).take_while(|pair| follows(&pair[0], &pair[1]) && near(&pair[1])).count();
        frames.split_off(..length)
    })
    .filter(|note| note.len() >= NOTE_FRAMES)
}
