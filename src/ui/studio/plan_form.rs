//! The form for a corpus's name, emotions, prompts and repeats.

use egui::{Button, TextEdit, Ui};
use unicode_normalization::UnicodeNormalization;

use super::{StudioScreen, counted};
use crate::formats::prompts;
use crate::live::Task;
use crate::maps::MapKind;
use crate::records::corpora::{self, Plan, distinct};
use crate::ui::Stage;
use crate::ui::browser::{FilePicker, Files, TEXT_TABLES};
use crate::ui::dialogs::{button_row, dialog};
use crate::ui::layout::form_row;
use crate::ui::theme::Look;
use crate::ui::widgets::{field, picker, primary_button, text_field};

/// A new corpus has the first four.
const USUAL_EMOTIONS: [&str; 8] = ["neutral", "anger", "pleasure", "sadness", "boredom", "fear", "disgust", "surprise"];
/// Sentences that suit any emotion, so that a corpus can be made without a keyboard.
const FIRST_PROMPTS: [&str; 3] =
    ["The parcel came this morning.", "We are leaving on Thursday.", "They have painted the door green."];
const MOST_REPEATS: u32 = 10;

pub(super) struct PlanForm {
    plan: Plan,
    is_new: bool,
    /// With commas between.
    more_emotions: String,
    /// One on each line.
    prompts: String,
    files: FilePicker<()>,
    reading: Option<Task<Vec<prompts::Prompt>>>,
    unread: Option<String>,
}

impl PlanForm {
    pub fn new(others: &[Plan]) -> Self {
        let mut names = (1..).map(|number| format!("Corpus {number}"));
        let name = names.find(|name| !others.iter().any(|plan| plan.is_called(name))).unwrap_or_default();
        let emotions = USUAL_EMOTIONS[..4].iter().map(|&emotion| emotion.to_owned()).collect();
        Self {
            is_new: true,
            ..Self::of(&Plan { emotions, prompts: FIRST_PROMPTS.map(String::from).into(), ..Plan::new(&name) })
        }
    }

    pub fn of(plan: &Plan) -> Self {
        let (emotions, more): (Vec<_>, Vec<_>) =
            plan.emotions.iter().cloned().partition(|emotion| USUAL_EMOTIONS.contains(&emotion.as_str()));
        Self {
            plan: Plan { emotions, ..plan.clone() },
            is_new: false,
            more_emotions: more.join(", "),
            prompts: plan.prompts.join("\n"),
            files: FilePicker::default(),
            reading: None,
            unread: None,
        }
    }

    fn plan(&self, others: &[Plan]) -> Result<Plan, &'static str> {
        let tidy = |text: &str| Some(text.trim().nfc().collect::<String>()).filter(|text| !text.is_empty());
        let more: Vec<String> =
            MapKind::Emotion.label(&self.more_emotions).split([',', ';']).filter_map(tidy).collect();
        let plan = Plan {
            name: tidy(&self.plan.name).ok_or("Give it a name.")?,
            emotions: distinct(self.plan.emotions.iter().chain(&more)),
            prompts: distinct(&self.prompts.lines().filter_map(tidy).collect::<Vec<_>>()),
            licence: self.plan.licence.trim().to_owned(),
            ..self.plan.clone()
        };
        match () {
            () if others.iter().any(|other| other.id != plan.id && other.is_called(&plan.name)) => {
                Err("Another corpus has that name.")
            }
            () if self.is_new && plan.emotions.is_empty() => Err("Choose an emotion."),
            () if self.is_new && plan.prompts.is_empty() => Err("Give it a prompt."),
            () => Ok(plan),
        }
    }

    fn fields(&mut self, ui: &mut Ui, look: Look) {
        form_row(ui, look, "Name", |ui| text_field(ui, look, "Name", &mut self.plan.name));
        form_row(ui, look, "Emotions", |ui| {
            ui.spacing_mut().item_spacing.x = 4.0 * look.scale;
            for emotion in USUAL_EMOTIONS {
                let place = self.plan.emotions.iter().position(|own| own == emotion);
                match (ui.add(Button::new(emotion).selected(place.is_some())).clicked(), place) {
                    (true, Some(place)) => drop(self.plan.emotions.remove(place)),
                    (true, None) => self.plan.emotions.push(emotion.to_owned()),
                    (false, _) => {}
                }
            }
        });
        let more = TextEdit::singleline(&mut self.more_emotions).hint_text("Any others, with commas between");
        form_row(ui, look, "", |ui| field(ui, look, "Other emotions", more));
        form_row(ui, look, "Prompts", |ui| {
            ui.vertical(|ui| {
                let height = 130.0 * look.scale;
                egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
                    let lines = TextEdit::multiline(&mut self.prompts).hint_text("One on each line").desired_rows(6);
                    field(ui, look, "Prompts", lines);
                });
                ui.horizontal(|ui| {
                    if ui.button("Load from a file…").clicked() {
                        self.files.open((), Files::open("Choose a text or CSV file of prompts", TEXT_TABLES));
                    }
                    ui.label(look.muted("One on each line."));
                });
                self.unread.iter().for_each(|cause| drop(ui.label(look.warning(cause))));
            })
        });
        form_row(ui, look, "Repeats", |ui| {
            picker(ui, "Repeats", &self.plan.repeats.to_string(), 70.0 * look.scale, |ui| {
                (1..=MOST_REPEATS)
                    .for_each(|count| drop(ui.selectable_value(&mut self.plan.repeats, count, count.to_string())));
            });
            ui.label(look.muted("of each prompt in each emotion"));
        });
        form_row(ui, look, "Licence", |ui| {
            field(
                ui,
                look,
                "Licence",
                TextEdit::singleline(&mut self.plan.licence).hint_text("For an export’s data card, if you know it"),
            )
        });
    }

    fn read_prompts(&mut self, ui: &Ui, stage: &mut Stage) {
        if let Some(path) = self.files.show(ui, stage.look).map(|((), path)| path).or_else(|| stage.dropped.pop()) {
            let read = move |_: &_| prompts::read(&path).map_err(|error| error.to_string());
            self.reading = Some(Task::start("voicemap-prompts", stage.session.wake(), read));
        }
        let Some(outcome) = self.reading.as_ref().and_then(Task::outcome) else { return };
        (self.reading, self.unread) = (None, outcome.as_ref().err().cloned());
        if let Ok(read) = outcome {
            // What the user has typed stays. The sentences that were only suggested make way.
            let own = self.prompts.lines().filter(|_| self.prompts != FIRST_PROMPTS.join("\n") || !self.is_new);
            let read = read.iter().map(|prompt| prompt.text.replace('\n', " "));
            self.prompts = distinct(&own.map(String::from).chain(read).collect::<Vec<_>>()).join("\n");
        }
        ui.ctx().request_repaint();
    }
}

impl StudioScreen {
    /// Returns whether it is closed.
    pub(super) fn show_plan_form(&mut self, ui: &Ui, stage: &mut Stage, form: &mut PlanForm) -> bool {
        let (look, others) = (stage.look, self.plans(stage.session).unwrap_or_default());
        let (mut saved, mut cancelled) = (None, false);
        dialog(ui, look, if form.is_new { "A new corpus" } else { "Prompts and emotions" }, 720.0, |ui| {
            form.fields(ui, look);
            let plan = form.plan(&others);
            button_row(ui, look, |ui| {
                if ui.add_enabled(plan.is_ok(), primary_button(look, "Save")).clicked() {
                    saved = plan.clone().ok();
                }
                cancelled = ui.button("Cancel").clicked();
                ui.label(match plan {
                    Ok(plan) => look.muted(format!("{} for each speaker", counted(plan.takes_per_speaker(), "take"))),
                    Err(problem) => look.warning(problem),
                });
            });
        });
        form.read_prompts(ui, stage);
        let Some(plan) = saved else { return cancelled };
        if form.is_new {
            self.open(Some(plan.id));
            stage.session.clerk().change("The corpus was not made", move |db| corpora::create(db, &plan));
        } else {
            super::save_plan(stage, plan);
        }
        true
    }
}
