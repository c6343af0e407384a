//! What is inside the editor's window: the shared view, kept in step with the project's stored preferences.

use std::sync::{Arc, Mutex};

use nice_plug::context::gui::GuiContext;
use nice_plug_egui::baseview::{HandlerError, WindowWaker};
use nice_plug_egui::{Frame, NiceEguiApp};
use voicemap::live::{Action, Inlet, Origin, Outlet, Preferences, Report, Session, Storage, catch_panic, lock};
use voicemap::ui::View;

use crate::state::State;
use crate::window::Lifeline;

/// Asks the open window to repaint, from any thread, but not before its first frame: on X11, baseview waits for ever
/// for the answer to a request that was made before the window was shown, and the editor stays black.
#[derive(Clone, Default)]
pub struct Repaint(Arc<Mutex<Option<WindowWaker>>>);

impl Repaint {
    pub fn request(&self) {
        lock(&self.0).iter().for_each(WindowWaker::request_redraw);
    }
}

/// What lasts from the editor's first opening until the plugin is removed, so that closing it ends no download
/// and loses no work.
pub struct Backstage {
    pub session: Session,
    view: View,
    state: Arc<State>,
    /// What `state` held when it was last looked at. The host changes it when it loads a project or a preset.
    stored: Result<Preferences, String>,
}

impl Backstage {
    pub fn new(state: Arc<State>, inlet: Inlet, outlet: Outlet, repaint: Repaint) -> Result<Self, String> {
        let wake = Arc::new(move || repaint.request());
        let mut session = Session::new(inlet, Origin::Host, Preferences::default(), Storage::of_user(), wake)?;
        session.set_output(Arc::new(move |rate_hz| {
            outlet.open(rate_hz).ok_or_else(|| "The DAW is rendering, or has switched voicemap off.".to_owned())
        }));
        let mut backstage = Self { session, view: View::default(), state, stored: Ok(Preferences::default()) };
        backstage.follow_host();
        Ok(backstage)
    }

    fn follow_host(&mut self) {
        let stored = self.state.preferences();
        if stored != self.stored {
            match &stored {
                Ok(preferences) => self.session.apply(Action::Prefer(preferences.clone())),
                Err(cause) => {
                    self.session.warn(Report::failure("This project’s voicemap settings could not be read", cause))
                }
            }
            self.stored = stored;
        }
    }

    fn show(&mut self, ui: &mut egui::Ui) {
        self.follow_host();
        let before = self.session.preferences().clone();
        self.view.show(ui, &mut self.session, None);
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
    repaint: Repaint,
    lifeline: Lifeline,
    #[cfg(target_os = "linux")]
    watcher: Option<voicemap::live::Task<()>>,
    /// After a panic, its message.
    failure: Option<String>,
}

impl Screen {
    pub fn new(backstage: Arc<Mutex<Backstage>>, repaint: Repaint, lifeline: Lifeline) -> Self {
        Self {
            backstage,
            repaint,
            lifeline,
            #[cfg(target_os = "linux")]
            watcher: None,
            failure: None,
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        lock(&self.repaint.0).take();
        // It could otherwise start the analysis again after the editor has stopped it.
        #[cfg(target_os = "linux")]
        if let Some(watcher) = self.watcher.take() {
            drop(watcher);
            catch_panic(|| lock(&self.backstage).session.set_listening(false)).ok();
        }
    }
}

impl NiceEguiApp for Screen {
    fn build(&mut self, _: egui::Context, _: GuiContext, _: &mut Frame) -> Result<(), HandlerError> {
        self.lifeline.tie();
        Ok(())
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut Frame) {
        lock(&self.repaint.0).get_or_insert_with(|| frame.baseview_window().waker());
        #[cfg(target_os = "linux")]
        if self.watcher.is_none() {
            self.watcher = crate::x11::listen_while_visible(frame, self.backstage.clone());
        }
        match &self.failure {
            None => {
                if let Err(cause) = catch_panic(|| lock(&self.backstage).show(ui)) {
                    lock(&self.backstage).view = View::default();
                    self.failure = Some(cause);
                    ui.ctx().request_repaint();
                }
            }
            Some(cause) => {
                let text = format!(
                    "The view has stopped because of {cause}.\nYour sound is not affected. Close this window and open it again."
                );
                egui::CentralPanel::default_margins().show(ui, |ui| ui.centered_and_justified(|ui| ui.label(text)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::{Harness, kittest::Queryable};
    use nice_plug::prelude::Params;

    use super::*;

    #[test]
    fn settings_that_cannot_be_read_are_reported_and_stay_in_the_project_while_the_editor_is_open() {
        for (text, cause) in [(r#"{"version": 2}"#, "a newer voicemap saved it"), (r#"{"vers"#, "it is damaged")] {
            let (state, fields) = (Arc::<State>::default(), [("preferences".to_owned(), text.to_owned())].into());
            let mut backstage =
                Backstage::new(state.clone(), Inlet::default(), Outlet::default(), Repaint::default()).unwrap();
            state.deserialize_fields(&fields);
            let mut editor = Harness::builder().with_size([1_000.0, 640.0]).build_ui(|ui| backstage.show(ui));
            editor.run_steps(3);
            assert!(editor.query_by_label_contains(cause).is_some());
            assert_eq!(state.serialize_fields(), fields);
        }
    }
}
