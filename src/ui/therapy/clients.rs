//! The list of clients, and what can be done with the one who is chosen.

use egui::{Button, Ui, vec2};

use super::practice::PracticePage;
use super::progress::ProgressPage;
use super::visit::VisitPage;
use super::visit_form::VisitForm;
use super::{ARCHIVE, Desk, Page, Purpose};
use crate::live::Query;
use crate::live::therapy::{ClientFile, Job};
use crate::records::people::{self, Person, Role, Sex};
use crate::records::{Id, local_date, today};
use crate::ui::Stage;
use crate::ui::browser::Files;
use crate::ui::date_field::short_date;
use crate::ui::layout::{LIST_ITEM_HEIGHT, beside, caption, card, heading, invitation, list_item, rows, split_row};
use crate::ui::people::{DeletePerson, Filled, PersonForm};
use crate::ui::theme::Look;
use crate::ui::widgets::{field, menu, primary_button};

/// With more clients than this, there is a field to search them.
const FEW: usize = 8;

#[derive(Default)]
pub(super) struct ClientsPage {
    clients: Query<(), Vec<Person>>,
    file: Query<Id, Option<ClientFile>>,
    chosen: Option<Id>,
    search: String,
    dialog: Option<Dialog>,
}

enum Dialog {
    Person(PersonForm),
    Delete(DeletePerson),
    Visit(VisitForm),
}

#[derive(Clone, Copy)]
enum Chore {
    Import,
    BackUp,
    Edit,
    Export,
    Delete,
}

impl ClientsPage {
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, desk: &mut Desk) {
        let (look, clerk) = (stage.look, stage.session.clerk());
        let clients = self.clients.get(clerk, (), |records, ()| records.read(|db| people::list(db, Role::Client)));
        let file = self.chosen.and_then(|id| self.file.get(clerk, id, ClientFile::load));
        let file = file.as_deref().and_then(Option::as_ref);
        let mut chore = None;
        heading(ui, look, None, "Clients", |ui| {
            let chores = [
                (Chore::BackUp, "Back up everything…"),
                (Chore::Import, "Restore a backup…"),
                (Chore::Import, "Import a client…"),
            ];
            chore = menu(ui, "Records", &chores);
            if ui.button("References").clicked() {
                desk.next = Some(Page::References(Box::default()));
            }
            if ui.button("Prompt lists").clicked() {
                desk.next = Some(Page::Lists(Box::default()));
            }
        });
        let area = ui.available_rect_before_wrap();
        match clients {
            None => crate::ui::notices::awaiting_records(ui, stage, area),
            Some(clients) if clients.is_empty() => card(ui, look, "first client", area, |ui| {
                let words = "Practise vowels as a game, assess them every few months, and show parents the progress. \
                             Everything stays on this computer.";
                invitation(ui, look, "Add your first client", words, |ui| {
                    self.new_button(ui, primary_button(look, "New client"))
                });
            }),
            Some(clients) => {
                let (left, right) = beside(area, look, 250.0 * look.scale);
                card(ui, look, "clients", left, |ui| self.list(ui, look, &clients));
                card(ui, look, "client", right, |ui| match file {
                    Some(file) => chore = chore.or(self.client(ui, stage, desk, file)),
                    None if self.chosen.is_some() && !self.file.is_fresh() => {}
                    None => invitation(
                        ui,
                        look,
                        "Choose a client",
                        "Their practice, assessments and progress appear here.",
                        |_| (),
                    ),
                });
            }
        }
        match (chore, file.map(|file| &file.client)) {
            (Some(Chore::Import), _) => {
                desk.files.open(Purpose::Import, Files::open("Open a backup or a client", ARCHIVE))
            }
            (Some(Chore::BackUp), _) => {
                desk.files.open(
                    Purpose::Export(None),
                    Files::save("Back up everything", &format!("backup {}", today()), ARCHIVE),
                );
            }
            (Some(Chore::Export), Some(client)) => {
                desk.files
                    .open(Purpose::Export(Some(client.id)), Files::save("Export the client", &client.name, ARCHIVE));
            }
            (Some(Chore::Edit), Some(client)) => {
                self.dialog = Some(Dialog::Person(PersonForm::new("Client", client.clone())))
            }
            (Some(Chore::Delete), Some(client)) => {
                self.dialog = Some(Dialog::Delete(DeletePerson::new(client.clone())))
            }
            _ => {}
        }
        if let (None, Some(path)) = (&desk.job, stage.dropped.pop()) {
            desk.job = Some(Job::import(stage.session, path));
        }
        self.show_dialog(ui, stage, desk);
    }

    fn new_button(&mut self, ui: &mut Ui, button: Button) {
        if ui.add(button).clicked() {
            self.dialog = Some(Dialog::Person(PersonForm::for_new("New client", Role::Client)));
        }
    }

    fn list(&mut self, ui: &mut Ui, look: Look, clients: &[Person]) {
        self.new_button(ui, Button::new("New client").min_size(vec2(ui.available_width(), 32.0 * look.scale)));
        if clients.len() > FEW || !self.search.is_empty() {
            field(
                ui,
                look,
                "Find a client",
                egui::TextEdit::singleline(&mut self.search).hint_text("Find a name or a tag"),
            );
        }
        let (wanted, today) = (self.search.trim().to_lowercase(), today());
        let matches = |client: &&Person| {
            client.tags.iter().chain([&client.name]).any(|text| text.to_lowercase().contains(&wanted))
        };
        let found: Vec<&Person> = clients.iter().filter(matches).collect();
        rows(ui, "clients", LIST_ITEM_HEIGHT * look.scale, found.len(), |ui, row| {
            let client = found[row];
            let age = client.age_years(today).map_or(String::new(), |years| format!("{years} y"));
            if list_item(ui, look, self.chosen == Some(client.id), &client.name, &age).clicked() {
                self.chosen = Some(client.id);
            }
        });
    }

    fn client(&mut self, ui: &mut Ui, stage: &Stage, desk: &mut Desk, file: &ClientFile) -> Option<Chore> {
        let (look, client, mut chore) = (stage.look, &file.client, None);
        let chores = [(Chore::Edit, "Edit details…"), (Chore::Export, "Export to a file…"), (Chore::Delete, "Delete…")];
        split_row(ui, |ui| drop(ui.label(look.bold(&client.name, 24.0))), |ui| chore = menu(ui, "More", &chores));
        ui.add(egui::Label::new(look.muted(description(client))).truncate());
        if !client.notes.trim().is_empty() {
            ui.add(egui::Label::new(client.notes.replace('\n', " ")).truncate());
        }
        ui.add_space(4.0 * look.scale);
        let recorded = file.visits.iter().any(|(_, [_, done])| *done > 0);
        ui.columns_const(|[first, second, third]| {
            let size = vec2(first.available_width(), 52.0 * look.scale);
            let large = |text| Button::new(look.bold(text, 15.0));
            if first.add_sized(size, large("Practice")).clicked() {
                desk.next = Some(Page::Practice(Box::new(PracticePage::new(stage.session, file))));
            }
            if second.add_sized(size, large("New assessment")).clicked() {
                self.dialog = Some(Dialog::Visit(VisitForm::new_visit(file)));
            }
            let progress = third.add_enabled_ui(recorded, |ui| ui.add_sized(size, large("Progress"))).inner;
            if progress.on_disabled_hover_text("It needs an assessment").clicked() {
                desk.next = Some(Page::Progress(Box::new(ProgressPage::new(client.id))));
            }
        });
        ui.add_space(6.0 * look.scale);
        ui.spacing_mut().item_spacing.x = 32.0 * look.scale;
        ui.columns_const(|[left, right]| {
            left.vertical(|ui| assessments(ui, look, desk, file));
            right.vertical(|ui| exercises(ui, look, file));
        });
        chore
    }

    fn show_dialog(&mut self, ui: &Ui, stage: &mut Stage, desk: &mut Desk) {
        let look = stage.look;
        let closed = self.dialog.take_if(|dialog| match dialog {
            Dialog::Delete(delete) => delete.show(ui, stage).is_some(),
            Dialog::Visit(form) => {
                let closed = form.show(ui, stage, desk);
                desk.next = closed.flatten().map(|visit| Page::Visit(Box::new(VisitPage::new(visit, false))));
                closed.is_some()
            }
            Dialog::Person(form) => {
                let filled = form.show(ui, look, |_| ());
                if let Some(Filled::Saved(client)) = &filled {
                    let client = client.clone();
                    (self.chosen, self.search) = (Some(client.id), String::new());
                    stage.session.clerk().change("The client was not saved", move |db| people::save(db, &client));
                }
                filled.is_some()
            }
        });
        if closed.is_some() {
            ui.ctx().request_repaint();
        }
    }
}

fn description(client: &Person) -> String {
    let age = client.age_months(today()).map(crate::words::age);
    let sex = client.sex.map(|sex| if sex == Sex::Female { "female" } else { "male" }.to_owned());
    let typical = client.typical.then(|| "typically developing".to_owned());
    let parts =
        [age.or(Some("age not given".to_owned())), sex, Some(client.language.clone()), typical].into_iter().flatten();
    parts.chain(client.tags.iter().cloned()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("  ·  ")
}

fn assessments(ui: &mut Ui, look: Look, desk: &mut Desk, file: &ClientFile) {
    caption(ui, look, "Assessments");
    if file.visits.is_empty() {
        ui.label(look.muted("None yet. The first is what later ones are compared with."));
    }
    rows(ui, "visits", LIST_ITEM_HEIGHT * look.scale, file.visits.len(), |ui, row| {
        let (visit, [items, done]) = &file.visits[row];
        let note =
            if done == items { format!("{} ›", visit.list_name) } else { format!("{done} of {items} done ›") };
        if list_item(ui, look, false, &short_date(visit.date), &note).clicked() {
            desk.next = Some(Page::Visit(Box::new(VisitPage::new(visit.id, done == items))));
        }
    });
}

fn exercises(ui: &mut Ui, look: Look, file: &ClientFile) {
    caption(ui, look, "Practised");
    if file.exercises.is_empty() {
        ui.label(look.muted("Nothing yet. Hits are noted here, and no sound is kept."));
    }
    let height = LIST_ITEM_HEIGHT * look.scale;
    rows(ui, "exercises", height, file.exercises.len(), |ui, row| {
        let exercise = &file.exercises[row];
        ui.spacing_mut().interact_size.y = height;
        let what = format!("{}:  {}", short_date(local_date(exercise.made_at)), exercise.goal);
        split_row(ui, |ui| drop(ui.label(what)), |ui| drop(ui.label(look.muted(format!("{} ★", exercise.hits)))));
    });
}
