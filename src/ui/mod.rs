//! The window's contents, the same in the plugin and in the app. A view draws the session and returns what the user
//! did; the session decides what follows.

mod browser;
mod calibration;
mod canvas;
mod date_field;
mod dialogs;
mod emotions;
mod errand;
mod lab;
mod layout;
mod live_screen;
mod map_picker;
mod notices;
mod people;
mod rescue;
mod settings;
mod sources;
mod stage;
mod studio;
mod theme;
mod therapy;
mod toolbar;
mod waveform;
mod widgets;

use std::path::PathBuf;

use egui::{Rect, Ui, UiBuilder, vec2};
pub use sources::{Device, SourceRequest, SourceState, Sources};

use crate::draw::Board;
use crate::live::{Action, Export, Preferences, Report, Session, portable};
use browser::FilePicker;
use calibration::CalibrationDialog;
use emotions::EmotionsScreen;
use errand::Errand;
use live_screen::LiveScreen;
use notices::Places;
use settings::SettingsDialog;
use stage::{Stage, Tab};
use theme::{Look, color32};

const TOOLBAR_HEIGHT: f32 = 48.0;
const WARNING_HEIGHT: f32 = 40.0;

/// A dialog to open.
enum Opening {
    Settings,
    Calibration,
    Browser(Errand),
}

enum Dialog {
    Settings(SettingsDialog),
    Calibration(CalibrationDialog),
}

/// What the user did in one frame.
#[derive(Default)]
struct Outcome {
    actions: Vec<Action>,
    requests: Vec<SourceRequest>,
    opening: Option<Opening>,
    report: Option<Report>,
}

impl Outcome {
    fn browse(&mut self, errand: Errand) {
        self.opening = Some(Opening::Browser(errand));
    }

    fn prefer(&mut self, session: &Session, change: impl FnOnce(&mut Preferences)) {
        let mut preferences = session.preferences().clone();
        change(&mut preferences);
        self.actions.push(Action::Prefer(preferences));
    }
}

/// The contents of one window. In a DAW it outlives the editor, so that closing that loses nothing.
#[derive(Default)]
pub struct View {
    tab: Tab,
    /// The tab that was drawn last.
    shown: Tab,
    live: LiveScreen,
    therapy: therapy::TherapyScreen,
    studio: studio::StudioScreen,
    emotions: EmotionsScreen,
    dialog: Option<Dialog>,
    lab: lab::LabScreen,
    files: FilePicker<Errand>,
    /// Whether the screen gives up a strip for a warning about the sound.
    warned: bool,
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

        let window_size = ui.ctx().content_rect().size().round();
        let window_size = [window_size.x as u32, window_size.y as u32];
        if session.preferences().window_size != window_size {
            session.apply(Action::Prefer(Preferences { window_size, ..session.preferences().clone() }));
        }
        let mut outcome = Outcome::default();
        let dropped = ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let entered = std::mem::replace(&mut self.shown, self.tab) != self.tab;
        let mut stage =
            Stage { look, session, sources, dropped, entered, listens: false, tab: self.tab, outcome: &mut outcome };
        let (bar, screen) = window.split_top_bottom_at_y(window.top() + (TOOLBAR_HEIGHT * look.scale).round());
        toolbar::show(ui, bar, &mut stage);
        let board = Board::new(screen.size().into(), look.scale);
        let places = if self.tab == Tab::Live {
            stage.listens = true;
            self.live.show(ui, screen, &board, look, stage.session, stage.outcome);
            stage.dropped.pop().into_iter().for_each(|path| open_dropped(path, &mut stage));
            Places::on_board(&board, screen.min)
        } else {
            self.show_workspace(ui, screen, &mut stage)
        };
        if self.tab == Tab::Studio && stage.tab != Tab::Studio {
            self.studio.leave(stage.session);
        }
        if self.tab == Tab::Emotions && stage.tab != Tab::Emotions {
            self.emotions.leave(stage.session);
        }
        notices::show(ui, &places, &mut stage);
        self.show_dialogs(ui, &board, &mut stage);
        if std::mem::replace(&mut self.tab, stage.tab) != self.tab {
            stage.leave();
            // Good news can name a client, and is for the screen that it came on.
            if stage.session.report().is_some_and(|report| report.success) {
                stage.act(Action::DismissReport);
            }
            ui.ctx().request_repaint();
        }

        outcome.report.into_iter().for_each(|report| session.tell(report));
        for action in outcome.actions {
            session.apply(action);
            ui.ctx().request_repaint();
        }
        outcome.requests
    }

    /// Any screen but Live. It gets a `Ui` of its own, inside the window's margin.
    fn show_workspace(&mut self, ui: &mut Ui, screen: Rect, stage: &mut Stage) -> Places {
        let scale = stage.look.scale;
        let area = screen.shrink(layout::GAP * scale);
        let (rest, strip) = area.split_top_bottom_at_y(area.bottom() - WARNING_HEIGHT * scale);
        let builder = UiBuilder::new().id_salt(self.tab as u8).max_rect(if self.warned { rest } else { area });
        let ui = &mut ui.new_child(builder);
        match self.tab {
            Tab::Live => {}

            Tab::Therapy => self.therapy.show(ui, stage),

            Tab::Emotions => self.emotions.show(ui, stage),

            Tab::Studio => self.studio.show(ui, stage),

            Tab::Lab => self.lab.show(ui, stage),
        }
        let warned = notices::words_of_warning(stage, false).is_some();
        if std::mem::replace(&mut self.warned, warned) != warned {
            ui.ctx().request_repaint();
        }
        let warning = strip.shrink2(vec2(8.0 * scale, 0.0)).translate(vec2(0.0, 6.0 * scale));
        Places { covered: Vec::new(), warning, report_foot: area.center_bottom() }
    }

    fn show_dialogs(&mut self, ui: &Ui, board: &Board, stage: &mut Stage) {
        let Stage { look, ref session, sources, ref mut outcome, .. } = *stage;
        let closed = match &mut self.dialog {
            None => false,
            Some(Dialog::Settings(dialog)) => dialog.show(ui, look, session, sources, outcome),
            Some(Dialog::Calibration(dialog)) => dialog.show(ui, look, session, outcome),
        };
        if closed || outcome.opening.is_some() {
            self.dialog = None;
            ui.ctx().request_repaint();
        }
        match outcome.opening.take() {
            None => {}
            Some(Opening::Settings) => self.dialog = Some(Dialog::Settings(SettingsDialog::default())),
            Some(Opening::Calibration) => self.dialog = Some(Dialog::Calibration(CalibrationDialog::new(session))),
            Some(Opening::Browser(errand)) => self.files.open(errand, errand.files()),
        }
        let Some((errand, path)) = self.files.show(ui, look) else { return };
        outcome.actions.push(match errand {
            Errand::Recording => return outcome.requests.push(SourceRequest::Play(path)),
            Errand::Map(kind) => Action::ChooseMap(kind, portable(&path)),
            Errand::EncoderFolder => Action::UseEncoderFolder(path),
            Errand::NewPicture(format) => {
                Action::Save(path, Export::Picture(board.draw_picture(&self.live.scene(session, look)), format))
            }
            Errand::NewFramesTable => Action::Save(path, Export::Frames),
            Errand::NewUtterancesTable => Action::Save(path, Export::Utterances),
        });
    }
}

/// On the Live screen, a map is put to use and anything else is played.
fn open_dropped(path: PathBuf, stage: &mut Stage) {
    if !crate::formats::has_extension(&path, &["vmap"]) {
        return stage.outcome.requests.push(SourceRequest::Play(path));
    }
    match crate::catalog::map(&path.to_string_lossy()) {
        Ok(map) => stage.act(Action::ChooseMap(map.kind(), portable(&path))),
        Err(error) => stage.session.tell(Report::failure("That map cannot be used", error.to_string())),
    }
}
