//! The Emotions screen: Say it, Copy it, Hear it, and a learner's history.

mod figures;
mod hearing;
mod history;
mod task;
mod verdict;
mod words;

use egui::{Layout, Ui};

use super::browser::{FilePicker, Files, TEXT_TABLES};
use super::dialogs::{button_row, dialog, progress_dialog};
use super::layout::{self, above, beside, card, invitation, list_item, on_window, split_row};
use super::people::{Filled, PersonForm};
use super::theme::Look;
use super::widgets::{picker, primary_button, row_in, switch, text_field};
use super::{Stage, map_picker};
use crate::draw::{Color, MapArt};
use crate::live::emotions::{Exercise, Practice, Step};
use crate::live::{Action, Session};
use crate::maps::MapKind;
use crate::practice::emotions::Diary;
use crate::records::people::{Person, Role};

const EXERCISES: [(Exercise, &str, &str); 4] = [
    (Exercise::Say, "Say it", "Say words with an emotion, and learn what to change"),
    (Exercise::Copy, "Copy it", "Hear a model, and follow its melody"),
    (Exercise::Hear, "Hear it", "Name the emotion in a recording"),
    (Exercise::History, "History", "Earlier takes, and fitting the map to this voice"),
];

/// What a part of the screen can ask for besides a step of the practice.
#[derive(Clone, Copy, PartialEq)]
enum Wish {
    NewLearner,
    OwnWords,
    PromptFile,
    Recordings,
    Studio,
}

/// What the parts of the screen draw from, and where they put what the user did.
struct Desk<'a> {
    look: Look,
    practice: &'a Practice,
    diary: &'a Diary,
    session: &'a Session,
    steps: Vec<Step>,
    actions: Vec<Action>,
    wish: Option<Wish>,
}

impl Desk<'_> {
    /// Adapting changes neither the units nor the labels, so the map in use draws the learner's too.
    fn art(&self) -> &MapArt {
        self.session.map(MapKind::Emotion)
    }

    fn label(&self, emotion: &str) -> Option<usize> {
        self.art().map.labels().iter().position(|label| label == emotion)
    }

    fn color(&self, emotion: &str) -> Color {
        self.label(emotion).map_or(self.look.palette.muted, |label| self.art().styles[label].color)
    }

    fn on_click(&mut self, button: egui::Response, step: Step) {
        self.steps.extend(button.clicked().then_some(step));
    }
}

#[derive(Default)]
pub(super) struct EmotionsScreen {
    practice: Practice,
    new_learner: Option<PersonForm>,
    own_words: Option<String>,
    files: FilePicker<Wish>,
}

impl EmotionsScreen {
    pub fn leave(&mut self, session: &mut Session) {
        self.practice.leave(session);
    }

    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let look = stage.look;
        self.practice.update(stage.session);
        let (head, body) = above(ui.max_rect(), look, 34.0 * look.scale);
        let (mut steps, mut wish) = (Vec::new(), None);
        self.heading(&mut row_in(ui, "heading", head, Layout::left_to_right), stage, &mut steps, &mut wish);

        let practice = &self.practice;
        match (&practice.diary, &practice.learners) {
            (Some(diary), _) => {
                let mut desk = Desk { look, practice, diary, session: stage.session, steps, actions: Vec::new(), wish };
                stage.listens = matches!(practice.exercise, Exercise::Say | Exercise::Copy);
                desk.show(ui, body);
                stage.outcome.actions.append(&mut desk.actions);
                (steps, wish) = (desk.steps, desk.wish);
            }
            (None, Some(learners)) if practice.learner().is_none() => {
                card(ui, look, "learners", body, |ui| who_is_practising(ui, look, learners, &mut steps, &mut wish));
            }
            _ => super::notices::awaiting_records(ui, stage, body),
        }
        let is_hearing = practice.exercise == Exercise::Hear;
        steps.extend(stage.dropped.pop().map(if is_hearing { Step::Import } else { Step::LoadPrompts }));
        self.grant(wish, stage);
        self.dialogs(ui, look, &mut steps);
        for step in steps {
            self.practice.apply(stage.session, step);
            ui.ctx().request_repaint();
        }
    }

    fn heading(&self, ui: &mut Ui, stage: &mut Stage, steps: &mut Vec<Step>, wish: &mut Option<Wish>) {
        let (look, practice) = (stage.look, &self.practice);
        let opened = ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 16.0 * look.scale;
            switch(ui, look, practice.exercise, &EXERCISES)
        });
        steps.extend(opened.inner.map(Step::Open));
        ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
            on_window(ui, look);
            map_picker::show(ui, MapKind::Emotion, 170.0 * look.scale, stage.session, stage.outcome);
            ui.label(look.muted("Map"));
            ui.add_space(4.0 * look.scale);
            let name = practice.learner().map_or("Choose…", |learner| &learner.name);
            picker(ui, "Learner", name, 150.0 * look.scale, |ui| {
                for learner in practice.learners.iter().flatten() {
                    let is_chosen = practice.learner().is_some_and(|chosen| chosen.id == learner.id);
                    if ui.selectable_label(is_chosen, &learner.name).clicked() && !is_chosen {
                        steps.push(Step::ChooseLearner(learner.clone()));
                    }
                }
                if ui.selectable_label(false, "Someone new…").clicked() {
                    *wish = Some(Wish::NewLearner);
                }
            });
            ui.label(look.muted("Practising"));
        });
    }

    fn grant(&mut self, wish: Option<Wish>, stage: &mut Stage) {
        match wish {
            None => {}
            Some(Wish::NewLearner) => self.new_learner = Some(PersonForm::for_new("Someone new", Role::Client)),
            Some(Wish::OwnWords) => self.own_words = Some(String::new()),
            Some(Wish::PromptFile) => {
                self.files.open(Wish::PromptFile, Files::open("Choose a list of prompts", TEXT_TABLES))
            }
            Some(Wish::Recordings) => {
                self.files.open(
                    Wish::Recordings,
                    Files::file_or_folder("Choose an EmoDB folder, or a manifest", TEXT_TABLES),
                );
            }
            Some(Wish::Studio) => stage.tab = super::Tab::Studio,
        }
    }

    fn dialogs(&mut self, ui: &Ui, look: Look, steps: &mut Vec<Step>) {
        if let Some(filled) = self.new_learner.as_mut().and_then(|form| form.show(ui, look, |_| {})) {
            self.new_learner = None;
            if let Filled::Saved(learner) = filled {
                steps.push(Step::AddLearner(learner));
            }
        }
        if let Some(words) = &mut self.own_words {
            let mut closed = false;
            let dismissed = dialog(ui, look, "Your own words", 440.0, |ui| {
                ui.label(look.muted("A word or a sentence, in any language."));
                text_field(ui, look, "Words to say", words);
                button_row(ui, look, |ui| {
                    let usable = ui.add_enabled(!words.trim().is_empty(), primary_button(look, "Use them"));
                    steps.extend(usable.clicked().then(|| Step::ChoosePrompt(words.clone())));
                    closed = usable.clicked() | ui.button("Cancel").clicked();
                });
            });
            if closed || dismissed {
                self.own_words = None;
            }
        }
        steps.extend(self.files.show(ui, look).map(|(wish, path)| match wish {
            Wish::Recordings => Step::Import(path),
            _ => Step::LoadPrompts(path),
        }));
        self.practice.import.iter().for_each(|job| progress_dialog(ui, look, job.title, &job.task));
    }
}

impl Desk<'_> {
    fn show(&mut self, ui: &mut Ui, body: egui::Rect) {
        let look = self.look;
        match self.practice.exercise {
            Exercise::Hear => self.hearing(ui, body),
            _ if self.art().map.labels().is_empty() => card(ui, look, "no labels", body, |ui| {
                let words =
                    "It was trained without labels, so there is nothing to aim at. Choose another at the top right.";
                invitation(ui, look, "This map names no emotions", words, |_| {});
            }),
            Exercise::History => self.history(ui, body),
            Exercise::Say | Exercise::Copy => {
                let (figure, side) = beside(body, look, -(body.width() * 0.42).max(440.0 * look.scale));
                let (task, verdict) = above(side, look, (side.height() * 0.44).max(212.0 * look.scale));
                card(ui, look, "figure", figure, |ui| self.figure(ui));
                card(ui, look, "task", task, |ui| self.task(ui));
                card(ui, look, "verdict", verdict, |ui| self.verdict(ui));
            }
        }
    }
}

fn who_is_practising(ui: &mut Ui, look: Look, learners: &[Person], steps: &mut Vec<Step>, wish: &mut Option<Wish>) {
    let area = ui.max_rect();
    let column = egui::Rect::from_center_size(area.center(), egui::vec2(360.0, 400.0) * look.scale).intersect(area);
    ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
        let someone_new =
            |ui: &mut Ui| *wish = ui.button("Someone new…").clicked().then_some(Wish::NewLearner).or(*wish);
        split_row(ui, |ui| drop(ui.heading("Who is practising?")), someone_new);
        layout::rows(ui, "learners", layout::LIST_ITEM_HEIGHT * look.scale, learners.len(), |ui, row| {
            if list_item(ui, look, false, &learners[row].name, "›").clicked() {
                steps.push(Step::ChooseLearner(learners[row].clone()));
            }
        });
    });
}
