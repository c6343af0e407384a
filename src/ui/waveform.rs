//! A recording's outline with two bounds that can be dragged.

use egui::{CursorIcon, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::canvas::paint;
use super::theme::Look;
use crate::draw::Outline;

const SHORTEST_S: f64 = 0.04;

/// Fills the width. Gives the new bounds when a handle is let go.
pub fn show(ui: &mut Ui, look: Look, outline: &Outline, bounds_s: [f64; 2], height: f32) -> Option<[f64; 2]> {
    let (rect, whole) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    // What was dragged stays on show until the caller's bounds have caught up with it.
    let dragged = ui.data(|data| data.get_temp::<[[f64; 2]; 2]>(whole.id));
    let mut shown = dragged.filter(|[from, _]| *from == bounds_s).map_or(bounds_s, |[_, to]| to);
    let mut moved = None;
    for (edge, name) in ["Start", "End"].into_iter().enumerate() {
        let x = rect.left() + rect.width() * (shown[edge] / outline.duration_s).clamp(0.0, 1.0) as f32;
        let grip = Rect::from_center_size(pos2(x, rect.center().y), vec2(18.0 * look.scale, height));
        let handle = ui.interact(grip, whole.id.with(edge), Sense::DRAG).on_hover_cursor(CursorIcon::ResizeHorizontal);
        handle.widget_info(|| WidgetInfo::labeled(Role::Slider, true, format!("{name} at {:.2} s", shown[edge])));
        if let Some(pointer) = handle.interact_pointer_pos() {
            let time_s = f64::from(((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0)) * outline.duration_s;
            shown[edge] =
                if edge == 0 { time_s.min(shown[1] - SHORTEST_S).max(0.0) } else { time_s.max(shown[0] + SHORTEST_S) };
        }
        moved = moved.or(handle.drag_stopped().then_some(shown));
    }
    ui.data_mut(|data| data.insert_temp(whole.id, [bounds_s, shown]));
    let mut pen = look.pen(rect.size());
    let area = pen.whole();
    outline.draw(&mut pen, area, shown);
    paint(ui, "waveform", rect.min, &pen.drawing);
    moved
}
