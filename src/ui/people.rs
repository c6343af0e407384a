//! The form for a client or a speaker, and the dialog that deletes one.

use egui::text::{CCursor, CCursorRange};
use egui::{TextEdit, Ui};

use super::Stage;
use super::date_field::DateField;
use super::dialogs::{button_row, confirm, dialog};
use super::layout::form_row;
use super::theme::Look;
use super::widgets::{field, primary_button, switch, text_field};
use crate::live::{Action, Query, Report};
use crate::records::Id;
use crate::records::maps::{self, KeptMap};
use crate::records::people::{self, Person, Role, Sex};

const LANGUAGES: [&str; 3] = ["English", "Czech", "Spanish"];
const SEXES: [(Option<Sex>, &str, &str); 3] =
    [(Some(Sex::Female), "Female", ""), (Some(Sex::Male), "Male", ""), (None, "Not given", "")];

pub(super) enum Filled {
    Saved(Person),
    Cancelled,
}

pub(super) struct PersonForm {
    title: &'static str,
    person: Person,
    tags: String,
    born: DateField,
    /// Whether typing is yet to be aimed at the name, to replace the code that was made up.
    awaits_name: bool,
    /// Why it cannot be saved yet, for a reason in the rows that the view adds.
    pub obstacle: Option<&'static str>,
}

impl PersonForm {
    pub fn new(title: &'static str, person: Person) -> Self {
        let born = DateField::new(person.born);
        Self { title, tags: person.tags.join(", "), born, person, awaits_name: false, obstacle: None }
    }

    pub fn for_new(title: &'static str, role: Role) -> Self {
        Self { awaits_name: true, ..Self::new(title, Person::new(role)) }
    }

    /// `more` adds rows that only one view asks for. The caller stores what is saved.
    pub fn show(&mut self, ui: &Ui, look: Look, more: impl FnOnce(&mut Ui)) -> Option<Filled> {
        let mut filled = None;
        // A click beside it does not close it, which would lose what was typed.
        dialog(ui, look, self.title, 520.0, |ui| {
            self.fields(ui, look);
            more(ui);
            let person = self.person().and_then(|person| self.obstacle.map_or(Ok(person), Err));
            button_row(ui, look, |ui| {
                if ui.add_enabled(person.is_ok(), primary_button(look, "Save")).clicked() {
                    filled = person.clone().ok().map(Filled::Saved);
                }
                if ui.button("Cancel").clicked() {
                    filled = Some(Filled::Cancelled);
                }
                if let Err(problem) = person {
                    ui.label(look.warning(problem));
                }
            });
        });
        filled
    }

    fn fields(&mut self, ui: &mut Ui, look: Look) {
        let name = form_row(ui, look, "Name or code", |ui| text_field(ui, look, "Name or code", &mut self.person.name));
        // A dialog is first laid out unseen, and cannot be typed in then.
        if ui.is_visible() && std::mem::take(&mut self.awaits_name) {
            let mut state = TextEdit::load_state(ui.ctx(), name.id).unwrap_or_default();
            let ends = [0, self.person.name.chars().count()].map(CCursor::new);
            state.cursor.set_char_range(Some(CCursorRange::two(ends[0], ends[1])));
            state.store(ui.ctx(), name.id);
            name.request_focus();
        }
        form_row(ui, look, "Born", |ui| self.born.show(ui, look));
        let person = &mut self.person;
        form_row(ui, look, "Sex", |ui| person.sex = switch(ui, look, person.sex, &SEXES).unwrap_or(person.sex));
        form_row(ui, look, "Language", |ui| {
            for language in LANGUAGES {
                if ui.add(egui::Button::new(language).selected(person.language == language)).clicked() {
                    person.language = language.to_owned();
                }
            }
            text_field(ui, look, "Language", &mut person.language);
        });
        let tags = TextEdit::singleline(&mut self.tags).hint_text("Anything to group by, with commas between");
        form_row(ui, look, "Tags", |ui| field(ui, look, "Tags", tags));
        form_row(ui, look, "Notes", |ui| {
            let notes = TextEdit::multiline(&mut person.notes).desired_rows(2);
            egui::ScrollArea::vertical().max_height(90.0 * look.scale).show(ui, |ui| field(ui, look, "Notes", notes))
        });
        if person.role == Role::Client {
            form_row(ui, look, "", |ui| {
                ui.checkbox(&mut person.typical, "Typically developing: may serve as a reference")
            });
        }
    }

    fn person(&self) -> Result<Person, &'static str> {
        let (name, language) = (self.person.name.trim().to_owned(), self.person.language.trim().to_owned());
        if name.is_empty() {
            return Err("Give a name or a code.");
        }
        Ok(Person { name, language, born: self.born.date()?, tags: people::tags(&self.tags), ..self.person.clone() })
    }
}

pub(super) struct DeletePerson {
    person: Person,
    maps: Query<Id, Vec<KeptMap>>,
    with_maps: bool,
}

impl DeletePerson {
    pub fn new(person: Person) -> Self {
        Self { person, maps: Query::default(), with_maps: false }
    }

    /// Once it is closed, says whether the person is being deleted.
    pub fn show(&mut self, ui: &Ui, stage: &mut Stage) -> Option<bool> {
        let (look, clerk, name) = (stage.look, stage.session.clerk(), self.person.name.to_lowercase());
        let calibrations = stage.session.calibrations().iter().filter(|own| own.speaker.to_lowercase() == name);
        let calibrations: Vec<String> = calibrations.map(|own| own.id.clone()).collect();
        let maps = self.maps.get(clerk, self.person.id, |records, id| records.read(|db| maps::trained_on(db, id)))?;
        let answer = confirm(ui, look, &format!("Delete {}?", self.person.name), "Delete for good", |ui| {
            ui.label("Their details, recordings and results are removed from this computer. This cannot be undone.");
            if !calibrations.is_empty() {
                ui.label("The calibration that was made under this name goes too.");
            }
            ui.label(look.muted("Backups, exports and reports that you saved earlier still hold them."));
            if !maps.is_empty() {
                let names: Vec<&str> = maps.iter().map(|map| map.name.as_str()).collect();
                ui.label(format!("These maps were trained on their voice: {}.", names.join("; ")));
                ui.checkbox(&mut self.with_maps, "Delete these maps too");
            }
        });
        if answer == Some(true) {
            let (id, with_maps) = (self.person.id, self.with_maps);
            clerk.carry_out("Not everything was deleted", move |records| {
                people::delete(records, id, with_maps)?;
                Ok(Some(Report::success("Deleted", "Their details and recordings are gone from this computer.")))
            });
            calibrations.into_iter().for_each(|id| stage.act(Action::RemoveCalibration(id)));
        }
        answer
    }
}
