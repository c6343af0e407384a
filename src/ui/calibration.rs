//! The calibration dialog: choose or remove a speaker's calibration, or say three sentences to make one.

use egui::{Align, Layout, RadioButton, RichText, ScrollArea, Ui};

use super::Outcome;
use super::dialogs::{button_row, dialog};
use super::theme::{Look, color32};
use super::widgets::{badge, meter, primary_button, text_field};
use crate::live::{Action, CALIBRATION_SENTENCES, Calibrating, Origin, Session};

pub(super) struct CalibrationDialog {
    speaker: String,
    /// Asked for only in a DAW, which does not say.
    microphone: String,
    started: bool,
    /// The calibration whose Remove has been clicked once.
    removing: Option<String>,
}

impl CalibrationDialog {
    /// The fields are filled in, since a DAW may not let the user type.
    pub fn new(session: &Session) -> Self {
        let known = session.calibrations();
        let chosen = known.iter().find(|known| Some(&known.id) == session.preferences().calibration.as_ref());
        // A chosen speaker whose calibration does not fit this map or microphone most likely wants one that does.
        let lacking = chosen.filter(|_| session.calibration_in_use().is_none()).map(|chosen| chosen.speaker.clone());
        let unused = || {
            (1..)
                .map(|number| format!("Speaker {number}"))
                .find(|name| known.iter().all(|known| known.speaker != *name))
        };
        Self {
            speaker: lacking.or_else(unused).unwrap_or_default(),
            microphone: chosen.map_or("Studio microphone", |chosen| &chosen.microphone).to_owned(),
            started: false,
            removing: None,
        }
    }

    /// Returns whether the dialog is done with.
    pub fn show(&mut self, ui: &Ui, look: Look, session: &Session, outcome: &mut Outcome) -> bool {
        let mut closed = false;
        match session.calibrating() {
            Some(calibrating) => {
                closed |= dialog(ui, look, "Read each sentence aloud", 500.0, |ui| {
                    sentences(ui, look, calibrating);
                    button_row(ui, look, |ui| {
                        outcome.actions.extend(ui.button("Cancel").clicked().then_some(Action::CancelCalibration));
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| meter(ui, look, session.hearing()));
                    });
                });
                outcome.actions.extend(closed.then_some(Action::CancelCalibration));
            }
            None if self.started => closed = true,
            None => {
                let dismissed = dialog(ui, look, "Calibrate the emotion map", 500.0, |ui| {
                    ui.label(
                        "Say three short sentences in your everyday voice, and emotion is judged against it. \
                         This takes about fifteen seconds and is optional. No sound is kept.",
                    );
                    self.known(ui, look, session, outcome);
                    closed = self.new_one(ui, look, session, outcome);
                });
                closed |= dismissed;
            }
        }
        closed
    }

    fn known(&mut self, ui: &mut Ui, look: Look, session: &Session, outcome: &mut Outcome) {
        if session.calibrations().is_empty() {
            return;
        }
        ui.separator();
        ui.label(look.bold("Who is speaking?", 14.0));
        let in_use = session.calibration_in_use().map(|calibration| &calibration.id);
        ScrollArea::vertical().max_height(150.0 * look.scale).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if ui.radio(in_use.is_none(), "Anyone (no calibration)").clicked() {
                outcome.prefer(session, |new| new.calibration = None);
            }
            for calibration in session.calibrations() {
                let obstacle = session.calibration_obstacle(calibration);
                ui.horizontal(|ui| {
                    let choice = RadioButton::new(in_use == Some(&calibration.id), &calibration.speaker);
                    if ui.add_enabled(obstacle.is_none(), choice).clicked() {
                        outcome.prefer(session, |new| new.calibration = Some(calibration.id.clone()));
                    }
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        self.remove_button(ui, look, &calibration.id, outcome);
                        ui.add(
                            egui::Label::new(look.muted(obstacle.unwrap_or(&calibration.microphone)).small())
                                .truncate(),
                        );
                    });
                });
            }
        });
    }

    fn remove_button(&mut self, ui: &mut Ui, look: Look, id: &str, outcome: &mut Outcome) {
        if self.removing.as_deref() != Some(id) {
            if ui.button("Remove").clicked() {
                self.removing = Some(id.to_owned());
            }
        } else if ui.button(RichText::new("Remove for good").color(color32(look.palette.danger))).clicked() {
            outcome.actions.push(Action::RemoveCalibration(id.to_owned()));
        }
    }

    /// Returns whether Close was clicked.
    fn new_one(&mut self, ui: &mut Ui, look: Look, session: &Session, outcome: &mut Outcome) -> bool {
        ui.separator();
        let field = |ui: &mut Ui, name: &str, text: &mut String| {
            ui.horizontal(|ui| {
                let label = ui.label(name);
                ui.add_space(110.0 * look.scale - label.rect.width());
                text_field(ui, look, name, text);
            });
        };
        let microphone = match session.origin() {
            Origin::Elsewhere => {
                ui.label(look.muted("To calibrate, first choose a microphone at the top of the window."));
                None
            }
            Origin::Microphone(name) => {
                field(ui, "Speaker’s name", &mut self.speaker);
                Some(name)
            }
            Origin::Host => {
                field(ui, "Speaker’s name", &mut self.speaker);
                field(ui, "Microphone", &mut self.microphone);
                Some(&self.microphone)
            }
        };
        let microphone = microphone.filter(|name| !name.trim().is_empty() && !self.speaker.trim().is_empty());
        let mut closed = false;
        button_row(ui, look, |ui| {
            if let (true, Some(microphone)) =
                (ui.add_enabled(microphone.is_some(), primary_button(look, "Start")).clicked(), microphone)
            {
                outcome
                    .actions
                    .push(Action::StartCalibration { speaker: self.speaker.clone(), microphone: microphone.clone() });
                self.started = true;
            }
            closed = ui.button("Close").clicked();
        });
        closed
    }
}

fn sentences(ui: &mut Ui, look: Look, calibrating: &Calibrating) {
    let palette = look.palette;
    ui.label(look.muted("Speak plainly, and pause after each. Any three sentences in your own language will do."));
    let heard = calibrating.sentences_heard();
    for (index, sentence) in CALIBRATION_SENTENCES.into_iter().enumerate() {
        let line = egui::vec2(ui.available_width(), 32.0 * look.scale);
        ui.allocate_ui_with_layout(line, Layout::left_to_right(Align::Center), |ui| {
            let number = (index + 1).to_string();
            let (sign, color) = if index < heard {
                ("✓", palette.good)
            } else {
                (&*number, if index == heard { palette.accent } else { palette.muted })
            };
            badge(ui, look, sign, color);
            ui.label(if index == heard {
                look.bold(sentence, 22.0)
            } else {
                look.muted(sentence).size((22.0 * look.scale).round())
            });
        });
    }
    let progress = format!("{heard} of {} heard", CALIBRATION_SENTENCES.len());
    ui.label(
        calibrating.advice.map_or(look.muted(progress), |advice| RichText::new(advice).color(color32(palette.warning))),
    );
}
