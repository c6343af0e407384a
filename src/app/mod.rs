//! The desktop app: a window around the shared view, and the computer's sound devices.

mod devices;
mod failure;
mod microphone;
mod player;
#[cfg(target_os = "linux")]
mod pulse;
mod settings;
mod sound;
mod speakers;

use std::sync::Arc;

pub use devices::{Direction, SoundSystem};
pub use microphone::{Microphone, MicrophoneError};
pub use settings::{AppSettings, SettingsKeeper};
pub use sound::Sound;

use crate::live::{Action, Inlet, Origin, Report, SMALLEST_WINDOW, Session, Storage, Wake, catch_panic};
use crate::ui::{SourceRequest, SourceState, Sources, View};

/// Opens the window, on the microphone unless `first` asks for something else, and returns when it is closed. An
/// error is a message for the user.
pub fn run(first: Option<SourceRequest>) -> Result<(), String> {
    let storage = Storage::of_user();
    let (settings, report) = AppSettings::load(&storage.home);
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("voicemap")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png")).unwrap_or_default())
        .with_inner_size(settings.preferences.opening_size())
        .with_min_inner_size(SMALLEST_WINDOW.map(|points| points as f32));
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let mut opened = false;
    let create = Box::new(|creation: &eframe::CreationContext| {
        opened = true;
        let context = creation.egui_ctx.clone();
        let mut app = App::new(storage, settings, first, Arc::new(move || context.request_repaint()))?;
        report.into_iter().for_each(|report| app.session.warn(report));
        Ok(Box::new(app) as _)
    });
    // A library that is missing can be a panic.
    let outcome = catch_panic(|| eframe::run_native("voicemap", options, create).map_err(|error| error.to_string()));
    outcome
        .flatten()
        .map_err(|cause| if opened { format!("the window had to close: {cause}") } else { failure::not_opened(&cause) })
}

struct App {
    view: View,
    session: Session,
    sound: Sound,
    keeper: SettingsKeeper,
}

impl App {
    fn new(storage: Storage, settings: AppSettings, first: Option<SourceRequest>, wake: Wake) -> Result<Self, String> {
        let (inlet, keeper) = (Inlet::default(), SettingsKeeper::new(&storage.home, settings.clone()));
        let mut session =
            Session::new(inlet.clone(), Origin::Elsewhere, settings.preferences.clone(), storage, wake.clone())?;
        session.set_listening(true);
        let sources = Sources { input: settings.input.clone(), output: settings.output.clone(), ..Default::default() };
        let first = first.unwrap_or_else(|| SourceRequest::Microphone(settings.input.clone()));
        Ok(Self { view: View::default(), session, sound: Sound::start(inlet, sources, first, wake), keeper })
    }

    fn settings(&self) -> AppSettings {
        let Sources { input, output, .. } = self.sound.sources();
        AppSettings { input, output, preferences: self.session.preferences().clone() }
    }

    /// A fault in the view does not close the window. The view begins afresh, and a take under way is kept.
    fn show_view(&mut self, ui: &mut egui::Ui, sources: &Sources) -> Vec<SourceRequest> {
        catch_panic(|| self.view.show(ui, &mut self.session, Some(sources))).unwrap_or_else(|cause| {
            self.view = View::default();
            self.session.finish_take();
            let report =
                Report::failure("The window had to start again", format!("Your records are safe. The cause: {cause}."));
            if self.session.report() != Some(&report) {
                self.session.warn(report);
                ui.ctx().request_repaint();
            }
            Vec::new()
        })
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let sources = self.sound.sources();
        self.session.set_origin(match &sources.state {
            SourceState::Microphone(device) => Origin::Microphone(device.name.clone()),
            _ => Origin::Elsewhere,
        });
        let output = sources.output.clone();
        self.session.set_output(Arc::new(move |rate_hz| {
            let speakers = speakers::Speakers::open(output.as_deref(), rate_hz);
            Ok(Box::new(speakers.ok_or("No speakers or headphones were found.")?))
        }));
        if let Some(report) = self.sound.take_report() {
            self.session.warn(report);
        }
        for request in self.show_view(ui, &sources) {
            if matches!(request, SourceRequest::Play(_) | SourceRequest::Demo | SourceRequest::Microphone(_)) {
                self.session.apply(Action::Resume);
            }
            self.sound.request(request);
        }
        if let Some(report) = self.keeper.follow(self.settings()) {
            self.session.warn(report);
        }
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.keeper.close(self.settings());
    }
}
