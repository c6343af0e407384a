//! The emotion card: the map with its trail, the verdict, each emotion's probability, and arousal.

use super::trail::{TrailPoint, dot, trail};
use super::{
    Color, EmotionStep, Font, GLIDE_S, MapPlace, MapView, Pen, Rect, Scene, TRAIL_S, between, capitalised, percent,
};
use crate::maps::{Reading, affect};

const MOST_BARS: usize = 5;

/// What the emotion card says: a word, and a line under it.
pub fn emotion_headline(scene: &Scene) -> (String, String) {
    let Some(step) = scene.heard.emotions.last() else { return ("Ready".into(), "Say a sentence".into()) };
    let Some(reading) = &step.reading else { return ("No verdict".into(), "Not heard as speech".into()) };
    let name = |label: usize| scene.emotions.styles[label].text.clone();
    match (step.last, reading.verdict, reading.predicted) {
        (_, _, None) => ("No labels".into(), "Follow the dot".into()),
        (false, ..) => ("Listening…".into(), String::new()),
        (true, Some(label), _) => {
            (capitalised(&name(label)), format!("{} likely", percent(reading.probabilities[label])))
        }
        (true, None, _) if !reading.familiar => ("Unsure".into(), "New to this map".into()),
        (true, None, Some(label)) => ("Unsure".into(), format!("perhaps {}", name(label))),
    }
}

/// Whether a map that was trained on adults has just heard what sounds like a child.
pub fn child_on_adult_map(scene: &Scene) -> bool {
    let last_speech = scene.heard.utterances.iter().rfind(|utterance| utterance.emotion.is_some());
    scene.emotions.map.card().adults_only && last_speech.is_some_and(|utterance| utterance.sounds_like_child)
}

pub fn emotion_card(pen: &mut Pen, body: Rect, scene: &Scene) {
    let mut parts = pen.map_parts(body);
    let child = child_on_adult_map(scene);
    if child {
        let note = Rect { top: parts.caption.top - 4.0 * pen.scale, right: body.right, ..parts.caption };
        child_note(pen, note);
        parts.plot.cut_bottom(if scene.emotion_view == MapView::Regions { 6.0 * pen.scale } else { note.height() });
        parts.caption = Rect { top: parts.plot.bottom, bottom: note.top, ..parts.caption };
        parts.readout.bottom = note.top;
    }
    let reading = scene.heard.emotions.last().and_then(|step| step.reading.as_ref());
    let verdict = scene.heard.emotions.last().filter(|step| step.last).and(reading).and_then(|reading| reading.verdict);
    let place = pen.map(&parts, scene.emotions, scene.emotion_view, verdict, scene.heard.emotion_visits);
    let labels = scene.emotions.map.labels();
    // Training can give a map a direction only if it knows the emotions.
    let oriented = labels.len() > 2 && labels.iter().all(|label| affect(label).is_some());
    if scene.emotion_view == MapView::Regions && oriented && !child {
        let at = [place.bounds.centre()[0], place.bounds.bottom + parts.caption.height() * 0.6];
        pen.centre(at, pen.quiet(12.0), "↑ arousal      pleasantness →");
    }

    let radius = pen.dot_radius(parts.plot);
    let points = trail_points(scene, place);
    trail(&mut pen.drawing, &points, f32::MAX, radius, pen.palette);
    if let Some(head) = points.last() {
        let label = reading.and_then(|reading| reading.verdict);
        let color = label.map_or(pen.palette.muted, |label| scene.emotions.styles[label].color);
        dot(&mut pen.drawing, head.at, radius, color, 1.0, pen.palette);
    }
    readout(pen, parts.readout, scene, reading);
}

/// The dot's way through the last utterance. Its end stays, so that a verdict can always be seen on the map.
fn trail_points(scene: &Scene, place: MapPlace) -> Vec<TrailPoint> {
    let heard = &scene.heard;
    let Some((newest @ EmotionStep { reading: Some(_), .. }, earlier)) = heard.emotions.split_last() else {
        return Vec::new();
    };
    let visible = earlier.iter().rev().take_while(|step| !step.last && heard.age_s(step.time_s) < TRAIL_S).count();
    let point = |step: &EmotionStep| {
        Some(TrailPoint { at: place.point(step.reading.as_ref()?.point), age_s: heard.age_s(step.time_s) })
    };
    let mut points: Vec<_> = heard.emotions[earlier.len() - visible..].iter().filter_map(point).collect();
    if let ([.., before, head], false) = (&mut points[..], newest.last) {
        head.at = between(before.at, head.at, (head.age_s / GLIDE_S).clamp(0.0, 1.0));
    }
    points
}

fn readout(pen: &mut Pen, area: Rect, scene: &Scene, reading: Option<&Reading>) {
    let scale = pen.scale;
    let styles = &scene.emotions.styles;
    // Far from all that the map knows, such as on a held vowel, the nearest label would seem certain.
    let probability =
        |label: usize| reading.filter(|reading| reading.familiar).map(|reading| reading.probabilities[label]);
    let mut labels: Vec<usize> = (0..styles.len()).collect();
    labels.sort_by(|&a, &b| probability(b).unwrap_or(0.0).total_cmp(&probability(a).unwrap_or(0.0)));
    labels.truncate(MOST_BARS);
    labels.sort_unstable();

    let (head, rows) = (54.0 * scale, labels.len() as f32 + 1.3);
    let row = ((area.height() - head) / rows).min(36.0 * scale);
    let mut column = Rect::around(area.centre(), [area.width(), head + rows * row]);
    let heading = column.cut_top(head);
    let (word, line) = emotion_headline(scene);
    let settled = scene.heard.emotions.last().is_some_and(|step| step.last && step.reading.is_some());
    let font = Font { color: if settled { pen.palette.text } else { pen.palette.muted }, ..pen.strong(24.0) };
    pen.left(heading.at(0.0, 0.24), font.fitting(&word, area.width() * 1.1), word);
    pen.left(heading.at(0.0, 0.68), pen.quiet(13.0).fitting(&line, area.width() * 1.1), line);

    for label in labels {
        let figure = probability(label).map(percent).unwrap_or_default();
        bar(pen, column.cut_top(row), [&styles[label].text, &figure], probability(label), styles[label].color);
    }
    let arousal = reading.and_then(|reading| reading.arousal);
    if reading.is_none() || arousal.is_some() {
        let level = arousal.map_or("", arousal_level);
        bar(pen, column.cut_bottom(row), ["Arousal", level], arousal, pen.palette.text);
    }
}

fn bar(pen: &mut Pen, row: Rect, [name, figure]: [&str; 2], share: Option<f32>, color: Color) {
    let scale = pen.scale;
    let middle = row.centre()[1];
    let font = Font { color: pen.palette.text, ..pen.quiet(12.0) }.fitting(name, row.width() - 30.0 * scale);
    pen.left([row.left, middle - 5.0 * scale], font, name);
    pen.right([row.right, middle - 5.0 * scale], pen.quiet(12.0), figure);
    let track = Rect::new([row.left, middle + 5.0 * scale], [row.width(), 5.0 * scale]);
    let round = track.height() / 2.0;
    pen.drawing.rect(track, round, pen.palette.well);
    if let Some(share) = share {
        pen.drawing.rect(
            Rect { right: track.left + (track.width() * share).max(track.height()), ..track },
            round,
            color,
        );
    }
}

fn child_note(pen: &mut Pen, area: Rect) {
    let font = Font { color: pen.palette.warning, ..pen.quiet(12.0) };
    pen.left(area.at(0.0, 0.2), font, "This sounds like a child, and the map knows only adults’ voices.");
    pen.left(area.at(0.0, 0.72), font, "Adapt it in Emotions, or train your own in the Studio.");
}

pub fn arousal_level(arousal: f32) -> &'static str {
    ["low", "medium", "high"][((arousal * 3.0) as usize).min(2)]
}
