//! Asks about takes that are in danger: one that the disk refused, and those that a program left unfinished.

use egui::Ui;

use super::Stage;
use super::dialogs::{button_row, dialog};
use super::widgets::primary_button;
use crate::live::Action;
use crate::records::local_date;

/// Neither dialog closes without an answer, and neither names a person, since another may be looking.
pub(super) fn show(ui: &Ui, stage: &mut Stage) {
    let look = stage.look;
    if let Some(cause) = stage.session.unsaved_take() {
        dialog(ui, look, "The take is not saved yet", 480.0, |ui| {
            ui.label("It is safe while voicemap stays open. If the disk is full, make some room. Then try again.");
            ui.label(look.muted(cause).small());
            button_row(ui, look, |ui| {
                if ui.add(primary_button(look, "Try again")).clicked() {
                    stage.act(Action::SettleUnsaved { keep: true });
                }
                if ui.button("Discard the take").clicked() {
                    stage.act(Action::SettleUnsaved { keep: false });
                }
            });
        });
    } else if let Some(found) = stage.session.interrupted_takes().first().cloned() {
        let take = found.take.id;
        dialog(ui, look, "A take was interrupted", 480.0, |ui| {
            let day = local_date(found.take.made_at).strftime("%-d %B");
            ui.label(format!("voicemap ended while it was recording, on {day}. It saved {:.1} s.", found.length_s));
            if !found.take.prompt.is_empty() {
                ui.add(egui::Label::new(look.muted(format!("“{}”", found.take.prompt))).truncate());
            }
            button_row(ui, look, |ui| {
                if ui.add(primary_button(look, "Keep it")).clicked() {
                    stage.act(Action::SettleInterrupted { take, keep: true });
                }
                if ui.button("Listen").clicked() {
                    stage.session.play_take(take);
                }
                if ui.button("Discard it").clicked() {
                    stage.act(Action::SettleInterrupted { take, keep: false });
                }
            });
        });
    }
}
