//! The app's sound sources as the view sees them, and their pickers. In a DAW there are none: the host supplies sound.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::widgets::picker;
use super::{Errand, Outcome};

#[derive(Clone, Debug, PartialEq)]
pub struct Device {
    /// Stays the same when the device is plugged in again.
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum SourceState {
    #[default]
    Opening,
    Microphone(Device),
    /// With the cause, if there is more to say than that there is none.
    NoMicrophone {
        was_there: bool,
        cause: Option<String>,
    },
    Demo,
    Playing(PathBuf),
    Played(PathBuf),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    pub state: SourceState,
    pub inputs: Vec<Device>,
    pub outputs: Vec<Device>,
    /// The ids of the chosen devices. `None` is the system's default.
    pub input: Option<String>,
    pub output: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SourceRequest {
    Microphone(Option<String>),
    Demo,
    Play(PathBuf),
    Output(Option<String>),
    /// Brings the lists of devices up to date.
    Rescan,
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

impl Sources {
    pub(super) fn input_picker(&self, ui: &mut Ui, width: f32, outcome: &mut Outcome) {
        let (current, listening) = match &self.state {
            SourceState::Opening => ("Opening…".to_owned(), false),
            SourceState::Microphone(device) => (device.name.clone(), true),
            SourceState::NoMicrophone { .. } => ("No microphone".to_owned(), true),
            SourceState::Demo => ("Demo voice".to_owned(), false),
            SourceState::Playing(path) | SourceState::Played(path) => (file_name(path), false),
        };
        let response = picker(ui, "Input", &current, width, |ui| {
            let chosen = listening.then_some(&self.input);
            outcome
                .requests
                .extend(device_list(ui, "Default microphone", &self.inputs, chosen).map(SourceRequest::Microphone));
            ui.separator();
            if ui.selectable_label(false, "Play a recording…").clicked() {
                outcome.browse(Errand::Recording);
            }
            if ui.selectable_label(self.state == SourceState::Demo, "Demo voice").clicked() {
                outcome.requests.push(SourceRequest::Demo);
            }
        });
        outcome.requests.extend(response.clicked().then_some(SourceRequest::Rescan));
    }

    pub(super) fn output_picker(&self, ui: &mut Ui, width: f32, outcome: &mut Outcome) {
        const DEFAULT: &str = "Default speakers";
        let current = self.output.as_ref().map_or(DEFAULT, |id| {
            self.outputs.iter().find(|device| device.id == *id).map_or("Not connected", |device| &device.name)
        });
        let response = picker(ui, "Output device", current, width, |ui| {
            outcome
                .requests
                .extend(device_list(ui, DEFAULT, &self.outputs, Some(&self.output)).map(SourceRequest::Output));
        });
        outcome.requests.extend(response.clicked().then_some(SourceRequest::Rescan));
    }
}

/// Lists the default and then each device. Returns the choice that was clicked.
fn device_list(
    ui: &mut Ui,
    default: &str,
    devices: &[Device],
    chosen: Option<&Option<String>>,
) -> Option<Option<String>> {
    let choices = devices.iter().map(|device| (Some(device.id.clone()), device.name.as_str()));
    let mut clicked = None;
    for (id, name) in [(None, default)].into_iter().chain(choices) {
        if ui.selectable_label(chosen == Some(&id), name).clicked() {
            clicked = Some(id);
        }
    }
    clicked
}
