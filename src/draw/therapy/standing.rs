//! A client among a group's speakers, on a line from like the group to less like it.

use crate::draw::{Pen, Rect};
use crate::practice::therapy::Standing;

pub fn draw_standing(pen: &mut Pen, area: Rect, name: &str, standing: &Standing) {
    let scale = pen.scale;
    let axis = Rect::around(area.at(0.5, 0.58), [area.width() - 24.0 * scale, 0.0]);
    let furthest = standing.spread.iter().fold(standing.distance, |most, own| own.max(most)).max(0.1) * 1.15;
    pen.drawing.line([axis.at(0.0, 0.0), axis.at(1.0, 0.0)], 2.0, pen.palette.line);
    pen.left(area.at(0.0, 0.9), pen.quiet(12.0), "like the group");
    pen.right(area.at(1.0, 0.9), pen.quiet(12.0), "less like it");
    for member in &standing.spread {
        pen.drawing.disc(axis.at(member / furthest, 0.0), 6.0 * scale, pen.palette.muted.faded(0.55));
    }
    let [x, y] = axis.at(standing.distance / furthest, 0.0);
    pen.drawing.hexagon([x, y], 11.0 * scale, pen.palette.accent);
    let font = pen.strong(13.0).fitting(name, area.width() / 2.0);
    pen.centre(
        [x.clamp(font.measure(name) / 2.0, area.right - font.measure(name) / 2.0), y - 25.0 * scale],
        font,
        name,
    );
}
