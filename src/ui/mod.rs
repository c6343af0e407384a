//! The window's contents, the same in the plugin and in the app. A view draws the session and returns what the user
//! did; the session decides what follows.

mod browser;
mod calibration;
mod canvas;
mod live_screen;
mod notices;
mod settings;
mod sources;
mod theme;
mod toolbar;
mod widgets;

use std::path::PathBuf;

use egui::Ui;
pub use sources::{Device, SourceRequest, SourceState, Sources};

use crate::draw::Board;
use crate::live::{Action, Export, Preferences, Session, portable};
use browser::{Browsed, Browser, Files};
use calibration::CalibrationDialog;
use live_screen::LiveScreen;
use theme::{Look, color32};

const TOOLBAR_HEIGHT: f32 = 48.0;

/// A dialog to open.
enum Opening {
    Settings,
    Calibration,
    Browser(Files),
}

enum Dialog {
    Settings,
    Calibration(CalibrationDialog),
    Browser(Browser),
}

/// What the user did in one frame.
#[derive(Default)]
struct Outcome {
    actions: Vec<Action>,
    requests: Vec<SourceRequest>,
    opening: Option<Opening>,
}

impl Outcome {
    fn browse(&mut self, files: Files) {
        self.opening = Some(Opening::Browser(files));
    }

    fn prefer(&mut self, session: &Session, change: impl FnOnce(&mut Preferences)) {
        let mut preferences = session.preferences().clone();
        change(&mut preferences);
        self.actions.push(Action::Prefer(preferences));
    }
}

/// The contents of one window, from when it opens until it closes.
#[derive(Default)]
pub struct View {
    live: LiveScreen,
    dialog: Option<Dialog>,
    last_folder: Option<PathBuf>,
}

impl View {
    /// Brings the session up to date, draws it, and applies what the user did. `sources` is `None` in a DAW.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, sources: Option<&Sources>) -> Vec<SourceRequest> {
        session.update();
        let window = ui.max_rect();
        let look = Look::new(session.preferences().theme, Board::scale_for(window.size().into()));
        ui.painter().rect_filled(ui.ctx().content_rect(), 0.0, color32(look.palette.window));
        if !look.install(ui.ctx()) {
            return Vec::new();
        }
        ui.set_style(ui.ctx().global_style());

        let mut outcome = Outcome::default();
        let window_size = ui.ctx().content_rect().size().round();
        let window_size = [window_size.x as u32, window_size.y as u32];
        if session.preferences().window_size != window_size {
            session.apply(Action::Prefer(Preferences { window_size, ..session.preferences().clone() }));
        }
        let (bar, screen) = window.split_top_bottom_at_y(window.top() + (TOOLBAR_HEIGHT * look.scale).round());
        toolbar::show(ui, bar, look, session, sources, &mut outcome);
        let board = self.live.show(ui, screen, look, session, &mut outcome);
        notices::show(ui, screen.min, &board, look, session, sources, &mut outcome);
        self.show_dialog(ui, look, &board, session, sources, &mut outcome);

        if let Some(opening) = outcome.opening {
            self.dialog = Some(match opening {
                Opening::Settings => Dialog::Settings,
                Opening::Calibration => Dialog::Calibration(CalibrationDialog::new(session)),
                Opening::Browser(files) => Dialog::Browser(Browser::new(files, self.last_folder.clone())),
            });
        }
        for action in outcome.actions {
            session.apply(action);
            ui.ctx().request_repaint();
        }
        outcome.requests
    }

    fn show_dialog(
        &mut self,
        ui: &Ui,
        look: Look,
        board: &Board,
        session: &Session,
        sources: Option<&Sources>,
        outcome: &mut Outcome,
    ) {
        let closed = match &mut self.dialog {
            None => false,
            Some(Dialog::Settings) => settings::show(ui, look, session, sources, outcome),
            Some(Dialog::Calibration(dialog)) => dialog.show(ui, look, session, outcome),
            Some(Dialog::Browser(browser)) => {
                let (browsed, files) = (browser.show(ui, look), browser.files);
                if let Some(Browsed::Chosen(path)) = &browsed {
                    self.last_folder = path.parent().map(PathBuf::from);
                    self.use_path(files, path.clone(), look, board, session, outcome);
                }
                browsed.is_some()
            }
        };
        if closed {
            self.dialog = None;
            ui.ctx().request_repaint();
        }
    }

    fn use_path(
        &self,
        files: Files,
        path: PathBuf,
        look: Look,
        board: &Board,
        session: &Session,
        outcome: &mut Outcome,
    ) {
        outcome.actions.push(match files {
            Files::Recording => return outcome.requests.push(SourceRequest::Play(path)),
            Files::Map(kind) => Action::ChooseMap(kind, portable(&path)),
            Files::EncoderFolder => Action::UseEncoderFolder(path),
            Files::NewPicture(format) => {
                Action::Save(path, Export::Picture(board.draw_picture(&self.live.scene(session, look)), format))
            }
            Files::NewFramesTable => Action::Save(path, Export::Frames),
            Files::NewUtterancesTable => Action::Save(path, Export::Utterances),
        });
    }
}
