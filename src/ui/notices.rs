//! Says what is wrong, and what to do about it, in the middle of the window.

use egui::{Align2, Area, Id, Order, Pos2, Rect, Ui, vec2};

use super::canvas::on_screen;
use super::layout::{card, invitation};
use super::theme::{Look, color32};
use super::widgets::{badge, primary_button};
use super::{Errand, Outcome, SourceRequest, SourceState, Stage};
use crate::draw::{Board, capitalised};
use crate::live::{Action, Problem, Report};

const ARMING_STEPS: [&str; 3] = [
    "Put on headphones, or pull this track’s fader all the way down. Otherwise the speakers will howl. \
     voicemap still hears, as long as it comes before the fader.",
    "Choose your microphone as the track’s input.",
    "Arm the track for recording, and switch its input monitoring on. You need not record.",
];

/// Where on a screen its notices go.
pub(super) struct Places {
    /// What is dimmed while there is no sound at all.
    pub covered: Vec<Rect>,
    /// A warning can last for a whole session, so it lies over headings only.
    pub warning: Rect,
    pub report_foot: Pos2,
}

impl Places {
    pub fn on_board(board: &Board, origin: Pos2) -> Self {
        let place = |rect| on_screen(rect, origin);
        Self {
            covered: vec![place(board.vowels.body), place(board.emotion.body)],
            warning: place(board.melody.head).union(place(board.measures.head)),
            report_foot: place(board.melody.body).center_bottom(),
        }
    }
}

pub(super) fn show(ui: &Ui, places: &Places, stage: &mut Stage) {
    let Stage { look, ref session, sources, ref mut outcome, listens, .. } = *stage;
    let state = sources.map(|sources| &sources.state);
    // A frozen picture is being looked at, and a problem with the live sound can wait.
    let live = listens && session.scrub_s().is_none();
    let problem = session.hearing().problem.filter(|_| live);
    let instead_of_maps = |content: &mut dyn FnMut(&mut Ui)| {
        for &rect in &places.covered {
            ui.painter().rect_filled(rect, 0.0, color32(look.palette.card.faded(0.72)));
        }
        let centre = places.covered.iter().fold(Rect::NOTHING, |all, rect| all.union(*rect)).center();
        float(ui, "cover", centre, Align2::CENTER_CENTER, look.plate(22.0), |ui| {
            ui.set_width(470.0 * look.scale);
            content(ui);
        });
    };
    match state {
        _ if places.covered.is_empty() => {}
        Some(SourceState::NoMicrophone { was_there, cause }) if live => {
            instead_of_maps(&mut |ui| no_microphone(ui, look, *was_there, cause.as_deref(), outcome));
        }
        None if problem == Some(Problem::NoSignal) => instead_of_maps(&mut |ui| arming(ui, look)),
        _ => {}
    }

    if let Some((title, remedy)) = words_of_warning(stage, !places.covered.is_empty()) {
        let fill = look.palette.card.towards(look.palette.warning, 0.16);
        let frame =
            egui::Frame::new().fill(color32(fill)).corner_radius(8.0 * look.scale).inner_margin(4.0 * look.scale);
        float(
            ui,
            "warning",
            places.warning.center() - vec2(0.0, 2.0 * look.scale),
            Align2::CENTER_CENTER,
            frame,
            |ui| {
                ui.set_width(places.warning.width() + 8.0 * look.scale);
                ui.spacing_mut().interact_size.y = 24.0 * look.scale;
                ui.horizontal(|ui| {
                    badge(ui, look, "!", look.palette.warning);
                    ui.label(look.bold(title, 15.0));
                    ui.label(remedy);
                });
            },
        );
    }
    super::rescue::show(ui, stage);
    if let Some(report) = stage.session.report() {
        float(ui, "report", places.report_foot, Align2::CENTER_BOTTOM, egui::Frame::NONE, |ui| {
            report_strip(ui, look, report, stage.outcome)
        });
    }
}

/// Fills a screen that has nothing from the records to show.
pub(super) fn awaiting_records(ui: &mut Ui, stage: &Stage, area: Rect) {
    card(ui, stage.look, "waiting", area, |ui| {
        if let Some(cause) = stage.session.clerk().read_failure() {
            let words = format!("{}.\nThe Live tab works without them.", capitalised(cause.trim_end_matches('.')));
            invitation(ui, stage.look, "The records are out of reach", &words, |_| ());
        }
    });
}

/// What is wrong with the sound, and its remedy. Having none at all is left out if the screen is `covered` for that.
pub(super) fn words_of_warning(stage: &Stage, covered: bool) -> Option<(&'static str, &'static str)> {
    let (state, problem) = (stage.sources.map(|sources| &sources.state), stage.session.hearing().problem);
    match state {
        _ if !stage.listens || stage.session.scrub_s().is_some() => None,
        Some(SourceState::NoMicrophone { .. }) if !covered => {
            Some(("No microphone", "Plug one in, and voicemap picks it up by itself."))
        }
        None if !covered && problem == Some(Problem::NoSignal) => {
            Some(("No sound is reaching voicemap", "Arm the track and switch its monitoring on. Live says how."))
        }
        _ => warning(problem?, state),
    }
}

fn warning(problem: Problem, state: Option<&SourceState>) -> Option<(&'static str, &'static str)> {
    let microphone = matches!(state, None | Some(SourceState::Microphone(_)));
    Some(match problem {
        Problem::NoSignal if microphone && state.is_some() => (
            "The microphone is silent",
            "Check that it is not muted and that voicemap may use it, or choose another at the top.",
        ),
        Problem::Clipping if microphone => {
            ("Too loud: the sound is clipping", "Move back from the microphone, or turn its input level down.")
        }
        Problem::NoisyRoom if microphone => {
            ("The room is noisy", "Move closer to the microphone, or switch off fans and music.")
        }
        Problem::Overloaded => {
            ("Some sound was skipped", "The computer could not keep up. Closing other programs helps.")
        }
        _ => return None,
    })
}

fn float(ui: &Ui, name: &str, at: Pos2, pivot: Align2, frame: egui::Frame, content: impl FnOnce(&mut Ui)) {
    Area::new(Id::unique(name))
        .order(Order::Middle)
        .fixed_pos(at)
        .pivot(pivot)
        .show(ui.ctx(), |ui| frame.show(ui, content));
}

fn report_strip(ui: &mut Ui, look: Look, report: &Report, outcome: &mut Outcome) {
    let (sign, color) = if report.success { ("✓", look.palette.good) } else { ("!", look.palette.warning) };
    look.plate(12.0).stroke((1.5, color32(color))).show(ui, |ui| {
        ui.set_width(550.0 * look.scale);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
            if ui.button("OK").clicked() {
                outcome.actions.push(Action::DismissReport);
            }
            if let Some((text, action)) = &report.remedy
                && ui.add(primary_button(look, text)).clicked()
            {
                outcome.actions.push(action.clone());
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Min), |ui| {
                badge(ui, look, sign, color);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.label(look.bold(&report.title, 16.0));
                    if !report.detail.is_empty() {
                        ui.add(egui::Label::new(look.muted(&report.detail)).wrap());
                    }
                });
            });
        });
    });
}

fn no_microphone(ui: &mut Ui, look: Look, was_there: bool, cause: Option<&str>, outcome: &mut Outcome) {
    ui.heading(if was_there { "The microphone was disconnected" } else { "No microphone found" });
    ui.label("Plug one in, and voicemap picks it up by itself. Until then, you can watch a recording or the demo.");
    if let Some(cause) = cause {
        ui.label(look.muted(cause).small());
    }
    ui.add_space(6.0 * look.scale);
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = vec2(16.0, 7.0) * look.scale;
        if ui.add(primary_button(look, "Play the demo")).clicked() {
            outcome.requests.push(SourceRequest::Demo);
        }
        if ui.button("Open a recording…").clicked() {
            outcome.browse(Errand::Recording);
        }
    });
}

fn arming(ui: &mut Ui, look: Look) {
    ui.heading("No sound is reaching voicemap");
    ui.label(look.muted("Play the track, or to hear a microphone:"));
    for (index, step) in ARMING_STEPS.into_iter().enumerate() {
        ui.horizontal_top(|ui| {
            badge(ui, look, &(index + 1).to_string(), look.palette.accent);
            ui.add(egui::Label::new(step).wrap());
        });
    }
}
