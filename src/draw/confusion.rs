//! A map's score as a picture: what was meant against what was heard, and each speaker's result.

use super::{Align, Drawing, Font, Palette, Rect};
use crate::training::Evaluation;

const MARGIN: f32 = 32.0;
const NAME_WIDTH: f32 = 110.0;
const LEAST_WIDTH: f32 = 640.0;

pub fn evaluation_picture(evaluation: &Evaluation, palette: &Palette) -> Drawing {
    confusion_picture(evaluation, None, palette)
}

/// `items` is what was scored, such as "Rows", where it was not speech.
pub fn confusion_picture(evaluation: &Evaluation, items: Option<&str>, palette: &Palette) -> Drawing {
    let Evaluation { labels, confusion, score, .. } = evaluation;
    let meant: Vec<usize> =
        (0..labels.len()).filter(|&label| confusion[label].iter().any(|&count| count > 0)).collect();
    let unanswered = confusion.iter().any(|counts| counts[labels.len()] > 0).then_some("nothing");
    let heard: Vec<&str> = labels.iter().map(String::as_str).chain(unanswered).collect();
    let width = LEAST_WIDTH.max(NAME_WIDTH + 56.0 * heard.len() as f32);
    let cell = [(width - NAME_WIDTH) / heard.len() as f32, 48.0];
    let by_speaker = items.is_none() || score.speakers > 1;
    let size =
        [width + 2.0 * MARGIN, if by_speaker { 250.0 } else { 134.0 } + cell[1] * meant.len() as f32 + 2.0 * MARGIN];
    let (mut drawing, mut page) = (Drawing::new(size, palette.card), Rect::new([0.0; 2], size).shrink(MARGIN, MARGIN));
    let (note, name) = (Font::regular(14.0, palette.muted), Font::bold(15.0, palette.text));

    let title = format!("Mean recall {:.1} %", score.mean_recall);
    drawing.text(page.cut_top(36.0).at(0.0, 0.5), Align::Left, Font::bold(26.0, palette.text), title);
    let interval = score.interval.map_or(String::new(), |[low, high]| format!("; 95 % interval {low:.1} to {high:.1}"));
    let sources = if by_speaker { format!("; speakers: {}", score.speakers) } else { String::new() };
    let subtitle = format!("{}: {}{sources}{interval}", items.unwrap_or("Recordings"), score.recordings);
    let [down, across] = if items.is_some() { ["Label", "Predicted"] } else { ["Meant", "Heard as"] };
    drawing.text(page.cut_top(26.0).at(0.0, 0.5), Align::Left, note, subtitle);

    let mut heading = page.cut_top(72.0);
    drawing.text(heading.cut_left(NAME_WIDTH).at(0.0, 0.8), Align::Left, note, down);
    drawing.text(heading.at(0.5, 0.42), Align::Centre, note, format!("{across}, % of the row"));
    for label in &heard {
        drawing.text(heading.cut_left(cell[0]).at(0.5, 0.8), Align::Centre, name.fitting(label, cell[0]), *label);
    }
    for label in meant {
        let (mut row, total) = (page.cut_top(cell[1]), confusion[label].iter().sum::<usize>() as f32);
        let font = name.fitting(&labels[label], NAME_WIDTH - 8.0);
        drawing.text(row.cut_left(NAME_WIDTH).at(0.0, 0.5), Align::Left, font, labels[label].as_str());
        for (other, &count) in confusion[label][..heard.len()].iter().enumerate() {
            let (square, share) = (row.cut_left(cell[0]).shrink(2.0, 2.0), count as f32 / total);
            let full = if other == label { palette.accent } else { palette.danger };
            drawing.rect(square, 6.0, palette.well.towards(full, share));
            let ink = if share > 0.6 { palette.card } else { palette.text };
            let font =
                Font { bold: other == label, ..Font::regular(16.0, if count == 0 { palette.muted } else { ink }) };
            drawing.text(square.centre(), Align::Centre, font, format!("{:.0}", 100.0 * share));
        }
    }
    page.cut_top(24.0);
    if by_speaker {
        speakers(&mut drawing, page, evaluation, palette);
    }
    drawing
}

/// A dot for each speaker, on a scale of mean recall.
fn speakers(drawing: &mut Drawing, mut area: Rect, evaluation: &Evaluation, palette: &Palette) {
    let note = Font::regular(14.0, palette.muted);
    drawing.text(area.cut_top(28.0).at(0.0, 0.5), Align::Left, note, "Each speaker's mean recall, %");
    let (ticks, strip) = (area.cut_bottom(20.0).shrink(12.0, 0.0), area.shrink(12.0, 4.0));
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        drawing.line([strip.at(share, 0.0), strip.at(share, 1.0)], 1.0, palette.line);
        drawing.text(ticks.at(share, 0.5), Align::Centre, note, format!("{}", 100.0 * share));
    }
    for (number, result) in evaluation.per_speaker.iter().enumerate() {
        let down = 0.2 + 0.3 * (number % 3) as f32;
        drawing.disc(strip.at(result.mean_recall / 100.0, down), 5.0, palette.accent.faded(0.6));
    }
}
