//! The vowel card: the map or the F1/F2 chart with its trail, and the vowel's letter written large.

use super::formant_chart::FormantChart;
use super::scene::median;
use super::trail::{TrailPoint, dot, trail};
use super::{Color, Font, Heard, LabelStyle, MapView, Pen, Point, Rect, Scene, TRAIL_S, or_dash};
use crate::analyzer::Frame;

/// The line bridges a frame or two without a vowel, but not a consonant.
const JOIN_S: f32 = 0.035;
/// The figures are a median over this many frames, or they would change too fast to read.
const STEADY_FRAMES: usize = 12;

/// The frame that the dot stands for, for as long as it is visible.
fn latest<'a>(heard: &Heard<'a>) -> Option<&'a Frame> {
    heard.recent(TRAIL_S).iter().rfind(|frame| frame.vowel.is_some())
}

/// The vowel that the card shows.
pub fn shown_vowel<'a>(scene: &Scene<'a>) -> Option<&'a LabelStyle> {
    Some(&scene.vowels.styles[latest(&scene.heard)?.vowel?.label?])
}

pub(super) fn draw(pen: &mut Pen, body: Rect, scene: &Scene) {
    let parts = pen.map_parts(body);
    let heard = &scene.heard;
    let lit = latest(heard).and_then(|frame| frame.vowel?.label);
    let trail_of = |place: &dyn Fn(&Frame) -> Option<Point>| -> Vec<TrailPoint> {
        let point = |frame: &Frame| Some(TrailPoint { at: place(frame)?, age_s: heard.age_s(frame.time_s) });
        heard.recent(TRAIL_S).iter().filter_map(point).collect()
    };
    let points = if scene.vowel_view == MapView::Formants {
        let chart = FormantChart::new(Rect { bottom: parts.caption.bottom, ..parts.plot }, heard, pen.scale);
        chart.draw(pen, scene.vowels, lit);
        trail_of(&|frame| frame.vowel.and(Some(chart.point(frame.formants_hz[0]?, frame.formants_hz[1]?))))
    } else {
        let place = pen.map(&parts, scene.vowels, scene.vowel_view, lit, heard.vowel_visits);
        trail_of(&|frame| Some(place.point(frame.vowel?.point)))
    };

    let radius = pen.dot_radius(parts.plot);
    trail(&mut pen.drawing, &points, JOIN_S, radius, pen.palette);
    if let Some(head) = points.last() {
        let color = shown_vowel(scene).map_or(pen.palette.accent, |style| style.color);
        dot(&mut pen.drawing, head.at, radius, color, 2.0 * (1.0 - head.age_s / TRAIL_S), pen.palette);
    }
    readout(pen, parts.readout, scene);
}

fn readout(pen: &mut Pen, area: Rect, scene: &Scene) {
    let scale = pen.scale;
    let side = area.width().min(150.0 * scale);
    let mut column = Rect::around(area.centre(), [side, side + 96.0 * scale]);
    let badge = column.cut_top(side);
    let vowel = shown_vowel(scene);
    pen.drawing.hexagon(badge.centre(), side * 0.54, vowel.map_or(pen.palette.well, |style| style.color));
    if let Some(style) = vowel {
        let font = Font::bold((side * 0.56).round(), Color::INK).fitting(&style.text, side * 0.8);
        pen.centre(badge.at(0.5, 0.45), font, &style.text);
    } else if latest(&scene.heard).is_none() {
        pen.centre(badge.centre(), pen.quiet(14.0), "Say a vowel");
    }
    let key_word_line = column.cut_top(40.0 * scale);
    if let Some(word) = vowel.and_then(|style| style.key_word) {
        pen.centre(key_word_line.centre(), pen.quiet(14.0), format!("as in “{word}”"));
    }

    // Only of this vowel, so that the figures agree with the letter.
    let label = |frame: &Frame| frame.vowel.map(|vowel| vowel.label);
    let shown = latest(&scene.heard).and_then(label);
    let newest_first = scene.heard.recent(TRAIL_S).iter().rev().skip_while(|frame| frame.vowel.is_none());
    let vowel_frames = newest_first.take_while(|frame| label(frame) == shown);
    for (formant, name) in ["F1", "F2"].into_iter().enumerate() {
        let hz = median(vowel_frames.clone().take(STEADY_FRAMES).filter_map(|frame| frame.formants_hz[formant]));
        let line = Rect::around(column.cut_top(26.0 * scale).centre(), [98.0 * scale, 0.0]);
        pen.left(line.at(0.0, 0.0), pen.quiet(14.0), name);
        pen.right(line.at(1.0, 0.0), pen.strong(16.0), or_dash(hz.map(|hz| (hz / 10.0).round() * 10.0), 0, " Hz"));
    }
}
