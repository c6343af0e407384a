//! The Settings dialog.

use std::path::PathBuf;

use egui::{Align, Layout, Ui, vec2};

use super::dialogs::{button_row, dialog};
use super::theme::Look;
use super::widgets::{picker, primary_button, switch};
use super::{Errand, Outcome, Sources};
use crate::analyzer::VoiceType;
use crate::live::{Action, Report, SMALLEST_WINDOW, Session, Task, Theme, USUAL_WINDOW, download_size};

const VOICES: [(VoiceType, &str, &str); 4] = [
    (VoiceType::Automatic, "Automatic", "Follows whoever is speaking"),
    (VoiceType::Man, "Man", ""),
    (VoiceType::Woman, "Woman", ""),
    (VoiceType::Child, "Child", ""),
];
const WINDOW_SIZES: [([u32; 2], &str, &str); 3] =
    [(SMALLEST_WINDOW, "Small", ""), (USUAL_WINDOW, "Medium", ""), ([1_480, 920], "Large", "")];
const LOWEST_PITCHES_HZ: [f32; 8] = [50.0, 60.0, 75.0, 100.0, 125.0, 150.0, 175.0, 200.0];
const HIGHEST_PITCHES_HZ: [f32; 8] = [250.0, 300.0, 400.0, 500.0, 600.0, 800.0, 1_000.0, 1_200.0];
/// Where a range that is set by hand starts from: what suits most adults' speech.
const FIRST_PITCH_RANGE_HZ: (f32, f32) = (75.0, 600.0);

#[derive(Default)]
pub(super) struct SettingsDialog {
    /// Copying the plugins.
    installing: Option<Task<Vec<PathBuf>>>,
}

impl SettingsDialog {
    /// Returns whether the dialog was closed.
    pub fn show(
        &mut self,
        ui: &Ui,
        look: Look,
        session: &Session,
        sources: Option<&Sources>,
        outcome: &mut Outcome,
    ) -> bool {
        let preferences = session.preferences();
        let list_width = 260.0 * look.scale;
        let mut done = false;
        let dismissed = dialog(ui, look, "Settings", 600.0, |ui| {
            row(ui, look, ["Voice", "Set it if vowels land wrongly"], |ui| {
                if let Some(voice) = switch(ui, look, preferences.voice, &VOICES) {
                    outcome.prefer(session, |new| new.voice = voice);
                }
            });
            row(ui, look, ["Pitch range", "Set it if the melody jumps"], |ui| pitch_range(ui, look, session, outcome));
            row(ui, look, ["Input channel", "The one with the microphone"], |ui| {
                channel(ui, list_width, session, outcome)
            });
            if let Some(sources) = sources {
                row(ui, look, ["Output", "For recordings and the demo"], |ui| {
                    sources.output_picker(ui, list_width, outcome)
                });
                row(ui, look, ["Plugins", "To use voicemap in a DAW"], |ui| {
                    done |= self.plugins(ui, look, session, outcome)
                });
            } else {
                // Some DAWs give the window no corner to drag.
                row(ui, look, ["Window", "Or drag its corner"], |ui| {
                    if let Some(size) = switch(ui, look, preferences.window_size, &WINDOW_SIZES) {
                        ui.ctx().send_viewport_cmd(egui::ViewportCommand::InnerSize(
                            size.map(|points| points as f32).into(),
                        ));
                    }
                });
            }
            row(ui, look, ["Speech model", "For the neural emotion map"], |ui| {
                done |= speech_model(ui, look, session, outcome)
            });
            row(ui, look, ["Colours", "Light is better for printing"], |ui| {
                if let Some(theme) =
                    switch(ui, look, preferences.theme, &[(Theme::Dark, "Dark", ""), (Theme::Light, "Light", "")])
                {
                    outcome.prefer(session, |new| new.theme = theme);
                }
            });
            ui.separator();
            ui.label(
                look.muted(
                    "voicemap measures and gives feedback. It does not diagnose, and no sound leaves this computer.",
                )
                .small(),
            );
            button_row(ui, look, |ui| done |= ui.add(primary_button(look, "Done")).clicked());
        });
        done || dismissed
    }

    /// Returns whether installing is over. Its report would lie under the dialog.
    fn plugins(&mut self, ui: &mut Ui, look: Look, session: &Session, outcome: &mut Outcome) -> bool {
        let Some(task) = &self.installing else {
            if ui.button("Install plugins").on_hover_text("CLAP and VST3, for this user").clicked() {
                let install = |_: &_| crate::plugins::install().map_err(|error| error.to_string());
                self.installing = Some(Task::start("voicemap-plugins", session.wake(), install));
            }
            return false;
        };
        ui.label(look.muted("Installing…"));
        outcome.report = task.outcome().map(|installed| match installed {
            Ok(paths) => {
                let paths: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
                let next = "Restart your DAW, or have it scan for plugins.";
                Report::success("The plugins are installed", format!("{next} They are {}.", paths.join(" and ")))
            }
            Err(cause) => Report::failure("The plugins were not installed", cause),
        });
        outcome.report.is_some()
    }
}

fn row(ui: &mut Ui, look: Look, [name, hint]: [&str; 2], controls: impl FnOnce(&mut Ui)) {
    let height = 42.0 * look.scale;
    ui.allocate_ui_with_layout(vec2(ui.available_width(), height), Layout::left_to_right(Align::Center), |ui| {
        ui.allocate_ui_with_layout(vec2(190.0 * look.scale, height), Layout::top_down(Align::Min), |ui| {
            ui.set_min_size(ui.available_size());
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add_space(3.0 * look.scale);
            ui.label(look.bold(name, 14.0));
            ui.label(look.muted(hint).small());
        });
        controls(ui);
    });
}

fn pitch_range(ui: &mut Ui, look: Look, session: &Session, outcome: &mut Outcome) {
    let before = session.preferences().pitch_range_hz;
    let mut range = before;
    if let Some(by_hand) = switch(ui, look, range.is_some(), &[(false, "Any pitch", ""), (true, "Limited", "")]) {
        range = by_hand.then(|| before.unwrap_or(FIRST_PITCH_RANGE_HZ));
    }
    if let Some((lowest_hz, highest_hz)) = &mut range {
        let pick = |ui: &mut Ui, name, hz: &mut f32, choices: [f32; 8]| {
            picker(ui, name, &format!("{hz} Hz"), 96.0 * look.scale, |ui| {
                for choice in choices {
                    ui.selectable_value(hz, choice, format!("{choice} Hz"));
                }
            });
        };
        pick(ui, "Lowest pitch", lowest_hz, LOWEST_PITCHES_HZ);
        ui.label("to");
        pick(ui, "Highest pitch", highest_hz, HIGHEST_PITCHES_HZ);
    }
    if range != before {
        outcome.prefer(session, |new| new.pitch_range_hz = range);
    }
}

fn channel(ui: &mut Ui, width: f32, session: &Session, outcome: &mut Outcome) {
    let name =
        |channel: Option<usize>| channel.map_or("The loudest".to_owned(), |index| format!("Channel {}", index + 1));
    let current = session.preferences().channel.filter(|&index| index < session.channels());
    picker(ui, "Channel", &name(current), width, |ui| {
        for channel in [None].into_iter().chain((0..session.channels()).map(Some)) {
            if ui.selectable_label(channel == current, name(channel)).clicked() {
                outcome.prefer(session, |new| new.channel = channel);
            }
        }
    });
}

/// Returns whether a download was started, which is watched on the emotion card.
fn speech_model(ui: &mut Ui, look: Look, session: &Session, outcome: &mut Outcome) -> bool {
    if session.has_encoder() || session.is_getting_encoder() {
        ui.label(look.muted(if session.has_encoder() { "✓ On this computer" } else { "On its way…" }));
        return false;
    }
    let download = ui.button(format!("Download {}", download_size())).clicked();
    outcome.actions.extend(download.then_some(Action::DownloadEncoder));
    if ui.button("Use a folder…").clicked() {
        outcome.browse(Errand::EncoderFolder);
    }
    download
}
