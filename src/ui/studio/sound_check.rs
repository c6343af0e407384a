//! The dialog of the sound check.

use egui::Ui;

use crate::live::studio::{Finding, SoundCheck};
use crate::maps::affect;
use crate::records::corpora::Plan;
use crate::ui::Stage;
use crate::ui::dialogs::{button_row, dialog};
use crate::ui::widgets::{badge, meter, primary_button};

/// Returns whether it is closed.
pub(super) fn show(ui: &Ui, stage: &mut Stage, check: &mut SoundCheck, plan: &Plan) -> bool {
    let (look, session, mut closed) = (stage.look, &mut *stage.session, false);
    check.update(session);
    let dismissed = dialog(ui, look, "Sound check", 500.0, |ui| {
        match &*check {
            SoundCheck::Ready => {
                ui.label("Take your place at the microphone. First keep quiet for three seconds, then say one line as loudly as you will act it.");
                ui.label(look.muted("Nothing of this is stored."));
            }
            SoundCheck::Room(_) => drop(ui.label(look.bold("Keep quiet…", 24.0))),
            SoundCheck::Loudest { .. } => {
                let arousal = |emotion: &&String| affect(emotion).map_or(0.0, |affect| affect.arousal);
                let loudest = plan
                    .emotions
                    .iter()
                    .max_by(|a, b| arousal(a).total_cmp(&arousal(b)))
                    .filter(|own| arousal(own) > 0.7);
                ui.label(format!(
                    "Now say this at your loudest, with {}:",
                    loudest.map_or("the strongest emotion", String::as_str)
                ));
                ui.label(look.bold(
                    plan.prompts.first().map_or("Any sentence.", String::as_str).chars().take(160).collect::<String>(),
                    24.0,
                ));
            }
            SoundCheck::Done(findings) => {
                for Finding { good, title, detail } in findings {
                    ui.horizontal_top(|ui| {
                        badge(
                            ui,
                            look,
                            if *good { "✓" } else { "!" },
                            if *good { look.palette.good } else { look.palette.warning },
                        );
                        ui.vertical(|ui| {
                            ui.spacing_mut().item_spacing.y = 2.0;
                            ui.label(look.bold(*title, 16.0));
                            ui.label(look.muted(detail));
                        });
                    });
                }
            }
        }
        button_row(ui, look, |ui| {
            let begins = match check {
                SoundCheck::Ready => ui.add(primary_button(look, "Begin")).clicked(),
                SoundCheck::Done(_) => ui.button("Check again").clicked(),
                SoundCheck::Room(_) | SoundCheck::Loudest { .. } => false,
            };
            if begins {
                *check = SoundCheck::start(session);
            }
            closed = ui.button("Close").clicked();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| meter(ui, look, session.hearing()));
        });
    });
    if closed || dismissed {
        check.stop(session);
    }
    closed || dismissed
}
