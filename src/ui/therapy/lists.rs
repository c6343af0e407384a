//! Editing prompt lists. A shipped list is edited as a copy, so that it is always there to go back to.

use egui::{Button, Ui};

use super::takes::show_prompt;
use super::{Desk, Page, Purpose};
use crate::formats::photo;
use crate::live::therapy::{Choices, Media, keep_model};
use crate::live::{Ending, Query, Report, Session};
use crate::practice::therapy::lists;
use crate::records::Id;
use crate::records::prompt_lists::{self, Kind, Medium, Prompt, PromptList};
use crate::ui::Stage;
use crate::ui::browser::{FilePicker, Files, TEXT_TABLES};
use crate::ui::dialogs::confirm_deletion;
use crate::ui::layout::{LIST_ITEM_HEIGHT, above, beside, card, form_row, heading, list_item, rows};
use crate::ui::theme::Look;
use crate::ui::widgets::{menu, picker, primary_button, switch, text_field};

const KINDS: [(Kind, &str, &str); 3] =
    [(Kind::Vowel, "Vowel", "On its own, and held"), (Kind::Syllable, "Syllable", ""), (Kind::Word, "Word", "")];
const PLACES: [(Option<u8>, &str, &str); 4] =
    [(None, "Strongest", "The loudest and longest"), (Some(1), "1st", ""), (Some(2), "2nd", ""), (Some(3), "3rd", "")];
const NOT_SAVED: &str = "The list was not saved";

#[derive(Default)]
pub(super) struct ListsPage {
    /// The list on show. Each change to it is saved at once.
    list: Option<PromptList>,
    /// A list that is being loaded from a file, to be shown when it is there.
    awaited: Option<Id>,
    prompt: usize,
    media: Query<Id, Media>,
    /// The clip that is being recorded, and the prompt that it is the model for.
    clip: Option<(Id, Id)>,
    files: FilePicker<()>,
    deleting: bool,
}

#[derive(Clone, Copy)]
enum Chore {
    New,
    Load,
    Delete,
}

impl ListsPage {
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, desk: &mut Desk) {
        let (look, choices) = (stage.look, desk.choices(stage.session));
        let all = choices.as_ref().map_or(&[][..], |choices| &choices.lists);
        let awaited = all.iter().find(|list| list.id.is_some() && list.id == self.awaited);
        if awaited.is_some() || self.list.is_none() && desk.choices.is_fresh() {
            (self.list, self.awaited, self.prompt) = (awaited.or(all.first()).cloned(), None, 0);
        }
        if heading(ui, look, Some("Clients"), "Prompt lists", |ui| self.controls(ui, stage, all)) {
            stage.session.cancel_take();
            desk.next = Some(Page::Clients);
        }
        self.load_file(ui, stage);
        self.keep_model(stage.session);
        let (Some(choices), Some(mut list)) = (choices, self.list.clone()) else { return };
        let (left, right) = beside(ui.available_rect_before_wrap(), look, 250.0 * look.scale);
        card(ui, look, "prompts", left, |ui| self.prompts(ui, look, &mut list, &choices));
        if let Some(prompt) = list.prompts.get_mut(self.prompt) {
            card(ui, look, "prompt", right, |ui| self.editor(ui, stage, desk, prompt, &choices));
        }
        if Some(&list) != self.list.as_ref() {
            self.save(stage.session, list);
        }
        self.confirm_deletion(ui, stage);
    }

    fn is_own(&self) -> bool {
        self.list.as_ref().is_some_and(|list| list.id.is_some())
    }

    fn save(&mut self, session: &Session, list: PromptList) {
        let PromptList { id: Some(id), name, prompts } = self.list.insert(list).clone() else { return };
        session.clerk().change(NOT_SAVED, move |db| prompt_lists::save(db, id, &name, &prompts));
    }

    fn controls(&mut self, ui: &mut Ui, stage: &Stage, all: &[PromptList]) {
        let chores =
            [(Chore::New, "New list"), (Chore::Load, "Load from a file…"), (Chore::Delete, "Delete this list…")];
        match menu(ui, "More", &chores[..if self.is_own() { 3 } else { 2 }]) {
            Some(Chore::New) => {
                self.prompt = 0;
                self.save(
                    stage.session,
                    PromptList { id: Some(Id::random()), name: "New list".into(), prompts: vec![blank()] },
                );
            }
            Some(Chore::Load) => self.files.open((), Files::open("Load a list of prompts", TEXT_TABLES)),
            Some(Chore::Delete) => self.deleting = true,
            None => {}
        }
        let shown = self.list.as_ref().map(|list| (list.id, list.name.clone()));
        picker(ui, "List", shown.as_ref().map_or("", |own| &own.1), 220.0 * stage.look.scale, |ui| {
            for list in all {
                if ui.selectable_label(shown == Some((list.id, list.name.clone())), &list.name).clicked() {
                    (self.list, self.prompt) = (Some(list.clone()), 0);
                }
            }
        });
    }

    fn load_file(&mut self, ui: &Ui, stage: &mut Stage) {
        let Some(path) = self.files.show(ui, stage.look).map(|((), path)| path).or(stage.dropped.pop()) else { return };
        let id = *self.awaited.insert(Id::random());
        stage.session.clerk().carry_out("That list cannot be used", move |records| {
            let (name, prompts) = (crate::formats::stem(&path), lists::read(&path)?);
            records.write(|db| prompt_lists::save(db, id, &name, &prompts))?;
            let lacking = prompts.iter().filter(|prompt| prompt.vowel.is_empty()).count();
            Ok((lacking > 0).then(|| {
                Report::success("The list is loaded", format!("Now choose the vowel for {lacking} of its prompts."))
            }))
        });
    }

    fn prompts(&mut self, ui: &mut Ui, look: Look, list: &mut PromptList, choices: &Choices) {
        if list.id.is_some() {
            text_field(ui, look, "List name", &mut list.name);
            let (here, count) = (self.prompt, list.prompts.len());
            ui.horizontal(|ui| {
                if ui.button("Add").clicked() {
                    self.prompt = (here + 1).min(count);
                    list.prompts.insert(self.prompt, blank());
                }
                if ui.add_enabled(count > 1, Button::new("Remove")).clicked() {
                    list.prompts.remove(here);
                    self.prompt = here.min(count - 2);
                }
                for (arrow, name, there) in [("↑", "Move up", here.wrapping_sub(1)), ("↓", "Move down", here + 1)] {
                    if ui.add_enabled(there < count, Button::new(arrow)).accessible_name(name).clicked() {
                        list.prompts.swap(here, there);
                        self.prompt = there;
                    }
                }
            });
        } else if ui
            .add_sized([ui.available_width(), 32.0 * look.scale], primary_button(look, "Make a copy to edit"))
            .clicked()
        {
            (list.id, list.name) = (Some(Id::random()), format!("{}, our own", list.name));
            list.prompts.iter_mut().for_each(|prompt| prompt.id = Id::random());
        }
        let vowels = &choices.scorers[choices.best_scorer(list, "")].vowels;
        rows(ui, "prompts", LIST_ITEM_HEIGHT * look.scale, list.prompts.len(), |ui, row| {
            let prompt = &list.prompts[row];
            if list_item(ui, look, row == self.prompt, &prompt.text, written(&prompt.vowel, vowels)).clicked() {
                self.prompt = row;
            }
        });
    }

    fn editor(&mut self, ui: &mut Ui, stage: &mut Stage, desk: &mut Desk, prompt: &mut Prompt, choices: &Choices) {
        let (look, media) = (stage.look, self.media.get(stage.session.clerk(), prompt.id, Media::load));
        let (shown, fields) = above(ui.max_rect(), look, -214.0 * look.scale);
        show_prompt(ui, look, shown, &prompt.text, media.as_deref());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(fields));
        if !self.is_own() {
            ui.disable();
        }
        form_row(ui, look, "Prompt", |ui| text_field(ui, look, "Prompt", &mut prompt.text));
        form_row(ui, look, "Vowel", |ui| vowel_picker(ui, look, &mut prompt.vowel, choices));
        form_row(ui, look, "Kind", |ui| prompt.kind = switch(ui, look, prompt.kind, &KINDS).unwrap_or(prompt.kind));
        form_row(ui, look, "In syllable", |ui| {
            prompt.syllable = switch(ui, look, prompt.syllable, &PLACES).unwrap_or(prompt.syllable)
        });
        let id = prompt.id;
        let remove = |ui: &mut Ui, session: &Session, medium: Medium, name: &str| {
            if ui.button("Remove").accessible_name(name).clicked() {
                session.clerk().change(NOT_SAVED, move |db| prompt_lists::set_medium(db, id, medium, None));
            }
        };
        form_row(ui, look, "Picture", |ui| {
            if ui.button("Choose a picture…").clicked() {
                desk.files.open(Purpose::Picture(id), Files::open("Choose a picture", photo::EXTENSIONS));
            }
            if media.as_ref().is_some_and(|media| media.picture.is_some()) {
                remove(ui, stage.session, Medium::Picture, "Remove the picture");
            }
        });
        form_row(ui, look, "Your voice", |ui| {
            stage.listens = self.clip.is_some();
            if self.clip.is_some() {
                if ui.button("Cancel").clicked() {
                    stage.session.cancel_take();
                    self.clip = None;
                }
                return drop(ui.label("Say it now."));
            }
            if ui.button("Record the model").clicked() {
                self.clip = Some((stage.session.record_clip(Ending::AfterPause { pause_s: 0.7 }), id));
            }
            if let Some((samples, rate_hz)) = media.as_ref().and_then(|media| media.model.clone()) {
                if ui.button("▶ Hear it").clicked() {
                    stage.session.play(samples, rate_hz);
                }
                remove(ui, stage.session, Medium::Model, "Remove the model");
            }
        });
    }

    fn keep_model(&mut self, session: &mut Session) {
        let Some((clip, prompt)) = self.clip.and_then(|(clip, prompt)| Some((session.clip(clip)?, prompt))) else {
            return;
        };
        self.clip = None;
        match clip {
            Ok((samples, rate_hz)) => {
                session.clerk().change(NOT_SAVED, move |db| keep_model(db, prompt, &samples, rate_hz))
            }
            Err(cause) => session.tell(Report::failure("Nothing was recorded", cause)),
        }
    }

    fn confirm_deletion(&mut self, ui: &Ui, stage: &Stage) {
        let Some(id) = self.list.as_ref().and_then(|list| list.id).filter(|_| self.deleting) else { return };
        let words = "Its pictures and recorded models go too. Assessments that used it keep their prompts and takes.";
        let answer = confirm_deletion(ui, stage.look, "Delete this list?", words);
        self.deleting = answer.is_none();
        if answer == Some(true) {
            stage.session.clerk().change("The list was not deleted", move |db| prompt_lists::delete(db, id));
            self.list = None;
        }
    }
}

fn blank() -> Prompt {
    Prompt::new("new word", "", Kind::Word)
}

fn written<'a>(vowel: &'a str, vowels: &'a [(String, String)]) -> &'a str {
    vowels
        .iter()
        .find(|known| known.0 == vowel)
        .map_or(if vowel.is_empty() { "no vowel yet" } else { vowel }, |known| &known.1)
}

fn vowel_picker(ui: &mut Ui, look: Look, vowel: &mut String, choices: &Choices) {
    let all: Vec<(String, String)> = choices.scorers.iter().flat_map(|choice| choice.vowels.clone()).collect();
    picker(ui, "Its vowel", written(&vowel.clone(), &all), 200.0 * look.scale, |ui| {
        let mut offered = Vec::new();
        for choice in &choices.scorers {
            if !offered.contains(&&choice.vowels) {
                offered.push(&choice.vowels);
                ui.label(look.muted(&choice.scorer.name).small());
                choice.vowels.iter().for_each(|(label, sign)| drop(ui.selectable_value(vowel, label.clone(), sign)));
            }
        }
    });
}
