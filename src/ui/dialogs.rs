//! The frame of every dialog, and the few dialogs that the screens share.

use egui::{Align, Button, Color32, Id, Layout, Modal, Ui, vec2};

use super::theme::{Look, color32};
use super::widgets::{bar, primary_button};
use crate::live::Task;

/// A dialog over the dimmed screen. Returns whether the user dismissed it, by a click beside it or with Escape.
pub fn dialog(ui: &Ui, look: Look, title: &str, width: f32, content: impl FnOnce(&mut Ui)) -> bool {
    let backdrop = Color32::from_black_alpha(if look.palette.dark { 150 } else { 80 });
    let modal = Modal::new(Id::unique(("dialog", title))).frame(look.plate(22.0)).backdrop_color(backdrop);
    let response = modal.show(ui.ctx(), |ui| {
        ui.set_width(width * look.scale);
        ui.heading(title);
        ui.add_space(2.0 * look.scale);
        content(ui);
    });
    response.should_close()
}

/// A dialog's last row, which is filled from the right.
pub fn button_row(ui: &mut Ui, look: Look, buttons: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0 * look.scale);
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 32.0 * look.scale),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.spacing_mut().button_padding = vec2(16.0, 7.0) * look.scale;
            buttons(ui);
        },
    );
}

/// Asks before something that cannot be undone. Once it is closed, says whether to go ahead.
pub fn confirm(ui: &Ui, look: Look, title: &str, verb: &str, content: impl FnOnce(&mut Ui)) -> Option<bool> {
    let mut answer = None;
    let dismissed = dialog(ui, look, title, 460.0, |ui| {
        content(ui);
        button_row(ui, look, |ui| {
            if ui.add(primary_button(look, verb).fill(color32(look.palette.danger))).clicked() {
                answer = Some(true);
            }
            if ui.button("Cancel").clicked() {
                answer = Some(false);
            }
        });
    });
    answer.or(dismissed.then_some(false))
}

/// The same before a deletion, with `words` on what goes.
pub fn confirm_deletion(ui: &Ui, look: Look, title: &str, words: &str) -> Option<bool> {
    confirm(ui, look, title, "Delete for good", |ui| drop(ui.label(words)))
}

/// A dialog for a task that is under way, with its progress and a way to cancel it.
pub fn progress_dialog<T>(ui: &Ui, look: Look, title: &str, task: &Task<T>) {
    dialog(ui, look, title, 400.0, |ui| {
        ui.add(bar(look, f32::from(task.percent()) / 100.0)).accessible_name(format!("{} %", task.percent()));
        button_row(ui, look, |ui| {
            if ui.add_enabled(!task.is_cancelled(), Button::new("Cancel")).clicked() {
                task.cancel();
            }
        });
    });
}
