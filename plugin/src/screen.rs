//! What is inside the editor's window: the shared view, kept in step with the project's stored preferences.

use std::sync::{Arc, Mutex};

use nice_plug_egui::{Frame, NiceEguiApp, RepaintNotifier};
use voicemap::live::{Action, Inlet, Origin, Preferences, Report, Session, Storage, catch_panic, lock};
use voicemap::ui::View;

use crate::state::State;

/// What lasts from the editor's first opening until the plugin is removed, so that closing it ends no download.
pub struct Backstage {
    pub session: Session,
    state: Arc<State>,
    /// What `state` held when it was last looked at. The host changes it when it loads a project or a preset.
    stored: Result<Preferences, String>,
}

impl Backstage {
    pub fn new(state: Arc<State>, inlet: Inlet, repaint: RepaintNotifier) -> Result<Self, String> {
        let wake = Arc::new(move || repaint.request_repaint());
        let session = Session::new(inlet, Origin::Host, Preferences::default(), Storage::of_user(), wake)?;
        let mut backstage = Self { session, state, stored: Ok(Preferences::default()) };
        backstage.follow_host();
        Ok(backstage)
    }

    fn follow_host(&mut self) {
        let stored = self.state.preferences();
        if stored != self.stored {
            match &stored {
                Ok(preferences) => self.session.apply(Action::Prefer(preferences.clone())),
                Err(cause) => {
                    self.session.tell(Report::failure("This project’s voicemap settings could not be read", cause))
                }
            }
            self.stored = stored;
        }
    }

    fn show(&mut self, ui: &mut egui::Ui, view: &mut View) {
        self.follow_host();
        let before = self.session.preferences().clone();
        view.show(ui, &mut self.session, None);
        let after = self.session.preferences();
        // Settings that could not be read are replaced only by a choice, not by the window finding its size.
        let chosen = *after != Preferences { window_size: after.window_size, ..before.clone() };
        if chosen || (*after != before && self.stored.is_ok()) {
            self.state.store(after);
            self.stored = Ok(after.clone());
        }
    }
}

pub struct Screen {
    backstage: Arc<Mutex<Backstage>>,
    /// After a panic, its message.
    view: Result<View, String>,
}

impl Screen {
    pub fn new(backstage: Arc<Mutex<Backstage>>) -> Self {
        Self { backstage, view: Ok(View::default()) }
    }
}

impl NiceEguiApp for Screen {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut Frame) {
        match &mut self.view {
            Ok(view) => {
                if let Err(cause) = catch_panic(|| lock(&self.backstage).show(ui, view)) {
                    self.view = Err(cause);
                    ui.ctx().request_repaint();
                }
            }
            Err(cause) => {
                let text = format!(
                    "The view has stopped because of {cause}.\nYour sound is not affected. Close this window and open it again."
                );
                egui::CentralPanel::default_margins().show(ui, |ui| ui.centered_and_justified(|ui| ui.label(text)));
            }
        }
    }
}
