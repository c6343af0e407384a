//! The dialog that begins an assessment, and later changes its date, its map and its notes.

use egui::{TextEdit, Ui};

use super::Desk;
use crate::live::therapy::{Choices, ClientFile, VisitFile};
use crate::records::people::Person;
use crate::records::prompt_lists::Prompt;
use crate::records::visits::{self, Visit};
use crate::records::{Id, today};
use crate::ui::Stage;
use crate::ui::date_field::DateField;
use crate::ui::dialogs::{button_row, dialog};
use crate::ui::layout::form_row;
use crate::ui::widgets::{field, picker, primary_button};

pub(super) struct VisitForm {
    client: Person,
    visit: Visit,
    date: DateField,
    /// Those of a visit that has begun.
    prompts: Option<Vec<Prompt>>,
    /// The number of the list that a new visit is to use.
    list: Option<usize>,
}

impl VisitForm {
    /// It offers the list and the map of the last visit, so that the two can be compared.
    pub fn new_visit(file: &ClientFile) -> Self {
        let (list, scorer) =
            file.visits.first().map_or((&file.client.language, ""), |(last, _)| (&last.list_name, &last.scorer));
        let visit = Visit::new(file.client.id, today(), list, scorer);
        Self { client: file.client.clone(), date: DateField::new(Some(visit.date)), visit, prompts: None, list: None }
    }

    pub fn of(file: &VisitFile) -> Self {
        let (visit, prompts) =
            (file.assessment.visit.clone(), file.assessment.items.iter().map(|item| item.prompt.clone()));
        Self {
            client: file.client.clone(),
            date: DateField::new(Some(visit.date)),
            visit,
            prompts: Some(prompts.collect()),
            list: None,
        }
    }

    fn choose_list(&mut self, choices: &Choices, number: usize) {
        let list = &choices.lists[number];
        (self.list, self.visit.list_name) = (Some(number), list.name.clone());
        self.visit.scorer = choices.scorers[choices.best_scorer(list, &self.visit.scorer)].scorer.key.clone();
    }

    /// Once it is closed, gives the visit if it was saved.
    pub fn show(&mut self, ui: &Ui, stage: &Stage, desk: &mut Desk) -> Option<Option<Id>> {
        let (look, choices, is_new) = (stage.look, desk.choices(stage.session)?, self.prompts.is_none());
        if is_new
            && self.list.is_none_or(|list| choices.lists.get(list).is_none_or(|own| own.name != self.visit.list_name))
        {
            let usual = choices.lists.iter().position(|list| list.name.eq_ignore_ascii_case(&self.visit.list_name));
            self.choose_list(&choices, usual.unwrap_or(0));
        }
        let mut closed = None;
        dialog(ui, look, if is_new { "New assessment" } else { "This visit" }, 520.0, |ui| {
            self.pickers(ui, stage, &choices);
            let prompts = self.prompts.clone().unwrap_or_else(|| choices.lists[self.list.unwrap_or(0)].prompts.clone());
            let date = self.date.date().and_then(|date| date.ok_or("Choose the date."));
            if let Some(choice) = choices.scorers.iter().find(|choice| choice.scorer.key == self.visit.scorer) {
                ui.label(look.muted(choice.scorer.about()));
                let unknown = prompts.iter().filter(|prompt| !choice.scorer.knows(prompt)).count();
                let unknown =
                    (unknown > 0).then(|| format!("It cannot score {unknown} of the {} prompts.", prompts.len()));
                for caution in unknown.into_iter().chain(choice.scorer.cautions(&self.client, date.unwrap_or(today())))
                {
                    ui.label(look.warning(caution));
                }
            }
            if !is_new {
                egui::ScrollArea::vertical().max_height(130.0 * look.scale).show(ui, |ui| {
                    let notes = TextEdit::multiline(&mut self.visit.notes).hint_text("Notes, which the report shows");
                    field(ui, look, "Notes", notes)
                });
            }
            button_row(ui, look, |ui| {
                let button = primary_button(look, if is_new { "Begin" } else { "Save" });
                if let (true, Ok(date)) = (ui.add_enabled(date.is_ok() && !prompts.is_empty(), button).clicked(), date)
                {
                    let visit = Visit { date, ..self.visit.clone() };
                    closed = Some(Some(visit.id));
                    stage.session.clerk().change("The visit was not saved", move |db| {
                        visits::save(db, &visit)?;
                        prompts
                            .iter()
                            .filter(|_| is_new)
                            .try_for_each(|prompt| visits::add_item(db, &visit, prompt).map(drop))
                    });
                }
                if ui.button("Cancel").clicked() {
                    closed = Some(None);
                }
                date.err().into_iter().for_each(|problem| drop(ui.label(look.warning(problem))));
            });
        });
        closed
    }

    fn pickers(&mut self, ui: &mut Ui, stage: &Stage, choices: &Choices) {
        let (look, width) = (stage.look, 306.0 * stage.look.scale);
        if let Some(chosen) = self.list {
            form_row(ui, look, "Prompts", |ui| {
                let title =
                    |number: usize| format!("{} ({})", choices.lists[number].name, choices.lists[number].prompts.len());
                picker(ui, "Prompt list", &title(chosen), width, |ui| {
                    for number in 0..choices.lists.len() {
                        if ui.selectable_label(number == chosen, title(number)).clicked() {
                            self.choose_list(choices, number);
                        }
                    }
                })
            });
        }
        form_row(ui, look, "Date", |ui| self.date.show(ui, look));
        form_row(ui, look, "Map", |ui| {
            let scorers = || choices.scorers.iter().map(|choice| &choice.scorer);
            let name =
                scorers().find(|scorer| scorer.key == self.visit.scorer).map_or("Another", |scorer| &scorer.name);
            picker(ui, "Reference map", name, width, |ui| {
                for scorer in scorers() {
                    ui.selectable_value(&mut self.visit.scorer, scorer.key.clone(), &scorer.name);
                }
            })
        });
    }
}
