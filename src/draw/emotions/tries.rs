//! A learner's tries at one emotion, over time.

use crate::draw::{Color, Font, Pen, Rect, percent};

/// A bar for each of the latest tries that there is room for, as high as its probability, with a sign over it.
pub fn tries_chart(pen: &mut Pen, tries: &[(f32, &str)], color: Color) {
    let (mut plot, scale) = (pen.whole(), pen.scale);
    plot.cut_left(42.0 * scale);
    plot.cut_top(20.0 * scale);
    plot.cut_bottom(8.0 * scale);
    for share in [0.0, 0.5, 1.0] {
        let y = plot.at(0.0, 1.0 - share)[1].round() + 0.5;
        pen.drawing.line([[plot.left, y], [plot.right, y]], 1.0, pen.palette.line.faded(0.6));
        pen.right([plot.left - 7.0 * scale, y], pen.quiet(11.0), percent(share));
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
