//! One assessment: its heading, and the choice between its takes and its result.

use egui::Ui;

use super::result::ResultTab;
use super::takes::TakesTab;
use super::visit_form::VisitForm;
use super::{Desk, Page, Purpose};
use crate::formats::audio::EXTENSIONS;
use crate::live::Query;
use crate::live::therapy::{Job, Output, VisitFile};
use crate::records::{Id, visits};
use crate::ui::Stage;
use crate::ui::browser::Files;
use crate::ui::date_field::short_date;
use crate::ui::dialogs::confirm_deletion;
use crate::ui::layout::{card, heading, waiting};
use crate::ui::widgets::{menu, primary_button, switch};

pub(super) struct VisitPage {
    id: Id,
    file: Query<Id, VisitFile>,
    shows_result: bool,
    takes: TakesTab,
    result: ResultTab,
    form: Option<VisitForm>,
    deleting: bool,
}

#[derive(Clone, Copy)]
enum Chore {
    Edit,
    Import,
    Delete,
}

const CHORES: [(Chore, &str); 3] = [
    (Chore::Edit, "Notes, date and map…"),
    (Chore::Import, "Import recordings…"),
    (Chore::Delete, "Delete this visit…"),
];

impl VisitPage {
    pub fn new(id: Id, shows_result: bool) -> Self {
        let (takes, result) = (TakesTab::default(), ResultTab::default());
        Self { id, file: Query::default(), shows_result, takes, result, form: None, deleting: false }
    }

    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, desk: &mut Desk) {
        let (look, scorers) = (stage.look, desk.scorers.clone());
        let file =
            self.file.get(stage.session.clerk(), self.id, move |records, id| VisitFile::load(records, &scorers, id));
        let title = file
            .as_ref()
            .map_or(String::new(), |file| format!("{}, {}", file.client.name, short_date(file.assessment.visit.date)));
        if heading(ui, look, Some("Clients"), &title, |ui| {
            file.iter().for_each(|file| self.controls(ui, stage, desk, file))
        }) {
            self.takes.sitting.stop(stage.session);
            desk.next = Some(Page::Clients);
        }
        let Some(file) = file else {
            return card(ui, look, "waiting", ui.available_rect_before_wrap(), |ui| {
                waiting(ui, look, "Scoring the recordings…")
            });
        };
        self.takes.sitting.update(stage.session, &file.assessment);
        if !self.shows_result {
            self.shows_result = self.takes.show(ui, stage, &file);
        } else if let Some(item) = self.result.show(ui, stage, desk, &file) {
            self.takes.sitting.choose(item);
            self.shows_result = false;
        }
        if !stage.dropped.is_empty() && desk.job.is_none() {
            let (visit, chosen) = (file.assessment.visit.clone(), self.takes.prompt(&file));
            desk.job = Some(Job::import_recordings(stage.session, visit, std::mem::take(&mut stage.dropped), chosen));
        }
        self.form.take_if(|form| form.show(ui, stage, desk).is_some());
        if self.deleting {
            self.confirm_deletion(ui, stage, desk);
        }
    }

    fn controls(&mut self, ui: &mut Ui, stage: &Stage, desk: &mut Desk, file: &VisitFile) {
        let (look, visit) = (stage.look, &file.assessment.visit);
        ui.add_enabled_ui(!self.takes.sitting.is_recording(), |ui| {
            match menu(ui, "More", &CHORES) {
                Some(Chore::Edit) => self.form = Some(VisitForm::of(file)),
                Some(Chore::Delete) => self.deleting = true,
                Some(Chore::Import) => desk.files.open(
                    Purpose::Recordings(visit.clone(), self.takes.prompt(file)),
                    Files::file_or_folder("Import a recording, or a folder of them", EXTENSIONS),
                ),
                None => {}
            }
            if self.shows_result
                && ui.add_enabled(file.summary.overall.counted > 0, primary_button(look, "Report…")).clicked()
            {
                desk.save(&file.client.name, visit, Output::Report { earlier: None });
            }
            let tabs = [(false, "Takes", ""), (true, "Result", "")];
            self.shows_result = switch(ui, look, self.shows_result, &tabs).unwrap_or(self.shows_result);
        });
    }

    fn confirm_deletion(&mut self, ui: &Ui, stage: &Stage, desk: &mut Desk) {
        let words = "Its recordings and its notes are removed. This cannot be undone.";
        let answer = confirm_deletion(ui, stage.look, "Delete this visit?", words);
        self.deleting = answer.is_none();
        if answer == Some(true) {
            let id = self.id;
            stage.session.clerk().change("The visit was not deleted", move |db| visits::delete(db, id));
            desk.next = Some(Page::Clients);
        }
    }
}
