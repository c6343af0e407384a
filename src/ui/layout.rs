//! How a screen is put together: a heading, cards side by side, forms and lists.

use egui::emath::GuiRounding;
use egui::{Align, Button, Layout, Rect, Response, ScrollArea, Ui, UiBuilder, vec2};

use super::theme::{Look, color32};

/// Between cards, and around them.
pub const GAP: f32 = 10.0;

/// A screen's first row: a way back if it has one, its title, and controls that are laid out from the right.
/// Returns whether the way back was clicked.
pub fn heading(ui: &mut Ui, look: Look, back: Option<&str>, title: &str, controls: impl FnOnce(&mut Ui)) -> bool {
    let mut leave = false;
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 36.0 * look.scale),
        Layout::right_to_left(Align::Center),
        |ui| {
            on_window(ui, look);
            controls(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                match back {
                    Some(back) => leave = ui.button(format!("‹ {back}")).clicked(),
                    None => ui.add_space(14.0 * look.scale),
                }
                ui.add(egui::Label::new(look.bold(title, 20.0)).truncate());
            });
        },
    );
    leave
}

/// Styles buttons that lie on the window itself, and not on a card.
pub fn on_window(ui: &mut Ui, look: Look) {
    ui.spacing_mut().interact_size.y = 32.0 * look.scale;
    ui.spacing_mut().button_padding = vec2(14.0, 6.0) * look.scale;
    if !look.palette.dark {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = color32(look.palette.card);
    }
}

/// Parts a rectangle into one of this width on the left and the rest, with a gap. A negative width is the right one's.
pub fn beside(area: Rect, look: Look, width: f32) -> (Rect, Rect) {
    let gap = GAP * look.scale;
    let edge = if width < 0.0 { area.right() + width - gap } else { area.left() + width };
    (area.with_max_x(edge), area.with_min_x(edge + gap))
}

/// The same for a top and a bottom.
pub fn above(area: Rect, look: Look, height: f32) -> (Rect, Rect) {
    let gap = GAP * look.scale;
    let edge = if height < 0.0 { area.bottom() + height - gap } else { area.top() + height };
    (area.with_max_y(edge), area.with_min_y(edge + gap))
}

/// A card that fills `rect`.
pub fn card<R>(ui: &mut Ui, look: Look, name: &str, rect: Rect, content: impl FnOnce(&mut Ui) -> R) -> R {
    ui.painter().rect_filled(rect, 12.0 * look.scale, color32(look.palette.card));
    let inside = rect.shrink(14.0 * look.scale);
    let mut ui = ui.new_child(UiBuilder::new().id_salt(name).max_rect(inside).layout(Layout::top_down(Align::Min)));
    ui.shrink_clip_rect(rect.shrink(2.0));
    content(&mut ui)
}

/// The small title of a card, or of a part of one.
pub fn caption(ui: &mut Ui, look: Look, text: &str) {
    ui.label(look.bold(text, 15.0));
}

/// One row, of which `right` is laid out from the right and `left` gets what remains.
pub fn split_row(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: impl FnOnce(&mut Ui)) {
    egui::Sides::new().shrink_left().truncate().show(ui, left, right);
}

/// A row of a form, with its name in a column of its own.
pub fn form_row<R>(ui: &mut Ui, look: Look, name: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(112.0, 28.0) * look.scale, egui::Sense::hover());
        let font = egui::TextStyle::Body.resolve(ui.style());
        ui.painter().text(rect.left_center(), egui::Align2::LEFT_CENTER, name, font, color32(look.palette.muted));
        control(ui)
    });
    row.inner
}

/// Scrolls what does not fit in the rest of the card.
pub fn scrolling<R>(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, content).inner
}

/// The same for many rows of one height, of which only those in sight are built.
pub fn rows(ui: &mut Ui, name: &str, height: f32, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ScrollArea::vertical().id_salt(name).auto_shrink(false).show_rows(ui, height, count, |ui, visible| {
            for index in visible {
                ui.push_id(index, |ui| row(ui, index));
            }
        });
    });
}

/// A line of a list that can be chosen, with a note at its right.
pub fn list_item(ui: &mut Ui, look: Look, chosen: bool, text: &str, note: &str) -> Response {
    let button = Button::selectable(chosen, egui::RichText::new(text).size((14.0 * look.scale).round()));
    let size = vec2(ui.available_width(), LIST_ITEM_HEIGHT * look.scale);
    ui.add(button.right_text(look.muted(note)).truncate().min_size(size)).accessible_name(text)
}

pub const LIST_ITEM_HEIGHT: f32 = 32.0;

/// Says, in the middle of an empty card, how to begin. `buttons` are laid out one under another.
pub fn invitation(ui: &mut Ui, look: Look, title: &str, words: &str, buttons: impl FnOnce(&mut Ui)) {
    let area = ui.available_rect_before_wrap();
    let column = Rect::from_center_size(area.center(), vec2(area.width().min(420.0 * look.scale), area.height()));
    let top = (area.center().y - 90.0 * look.scale).max(area.top());
    ui.scope_builder(
        UiBuilder::new().max_rect(column.with_min_y(top).round_ui()).layout(Layout::top_down(Align::Center)),
        |ui| {
            ui.heading(title);
            ui.label(look.muted(words));
            ui.add_space(6.0 * look.scale);
            ui.spacing_mut().button_padding = vec2(18.0, 8.0) * look.scale;
            buttons(ui);
        },
    );
}

/// A quiet line in the middle of a card that has nothing to show yet.
pub fn waiting(ui: &mut Ui, look: Look, words: &str) {
    ui.centered_and_justified(|ui| ui.label(look.muted(words)));
}
