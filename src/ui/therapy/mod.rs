//! The Therapy view: which page is open, and the files and long jobs that the pages share.

mod clients;
mod group;
mod lists;
mod practice;
mod progress;
mod references;
mod result;
mod take_card;
mod takes;
mod visit;
mod visit_form;

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;

use super::Stage;
use super::browser::{FilePicker, Files};
use super::dialogs::progress_dialog;
use crate::formats::photo;
use crate::live::therapy::{Choices, Job, Output};
use crate::live::{Action, Query, Session, expanded};
use crate::maps::MapKind;
use crate::practice::therapy::{Scorers, reference::Voices};
use crate::records::prompt_lists::{self, Medium, Prompt};
use crate::records::{Id, visits::Visit};

const ARCHIVE: &[&str] = &["voicemap"];

#[derive(Default)]
enum Page {
    #[default]
    Clients,
    Practice(Box<practice::PracticePage>),
    Visit(Box<visit::VisitPage>),
    Progress(Box<progress::ProgressPage>),
    Lists(Box<lists::ListsPage>),
    References(Box<references::ReferencesPage>),
}

/// What a file is being chosen for.
enum Purpose {
    /// One client, or everything.
    Export(Option<Id>),
    Import,
    Recordings(Visit, Option<Prompt>),
    Save(Visit, Output),
    Picture(Id),
    Manifest(String),
}

#[derive(Default)]
struct Desk {
    scorers: Scorers,
    choices: Query<Option<String>, Choices>,
    files: FilePicker<Purpose>,
    job: Option<Job>,
    /// The page to turn to.
    next: Option<Page>,
}

impl Desk {
    fn choices(&mut self, session: &Session) -> Option<Arc<Choices>> {
        let in_use = expanded(session.map_in_use(MapKind::Vowel));
        let (own_map, scorers) = (in_use.is_absolute().then(|| in_use.display().to_string()), self.scorers.clone());
        self.choices.get(session.clerk(), own_map, move |records, own_map| Choices::load(records, &scorers, own_map))
    }

    fn save(&mut self, client_name: &str, visit: &Visit, output: Output) {
        let stem = |what: &str| format!("{client_name} {} {what}", visit.date);
        let files = match output {
            Output::Report { .. } => Files::save("Save the report", &stem("report"), &["pdf"]),
            Output::Visits => Files::save("Save the table", &stem("visits"), &["csv"]),
            Output::Takes => Files::save("Save the table", &stem("takes"), &["csv"]),
        };
        self.files.open(Purpose::Save(visit.clone(), output), files);
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf, session: &Session) {
        let scorers = self.scorers.clone();
        self.job = Some(match purpose {
            Purpose::Export(client) => Job::export(session, client, path),
            Purpose::Import => Job::import(session, path),
            Purpose::Recordings(visit, chosen) => Job::import_recordings(session, visit, vec![path], chosen),
            Purpose::Save(visit, output) => Job::save(session, scorers, &visit, output, path),
            Purpose::Manifest(name) => Job::build_reference(session, scorers, name, Voices::Manifest(path)),
            Purpose::Picture(prompt) => {
                return session.clerk().carry_out("That picture cannot be used", move |records| {
                    let png = photo::read_small(&path)?;
                    records.write(|db| prompt_lists::set_medium(db, prompt, Medium::Picture, Some(&png))).map(|()| None)
                });
            }
        });
    }
}

#[derive(Default)]
pub(super) struct TherapyScreen {
    page: Page,
    /// It keeps its choice of client while another page is open.
    clients: clients::ClientsPage,
    desk: Desk,
}

impl TherapyScreen {
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let desk = &mut self.desk;
        desk.job.take_if(|job| job.finish(stage.session));
        match &mut self.page {
            Page::Clients => self.clients.show(ui, stage, desk),
            Page::Practice(page) => page.show(ui, stage, desk),
            Page::Visit(page) => page.show(ui, stage, desk),
            Page::Progress(page) => page.show(ui, stage, desk),
            Page::Lists(page) => page.show(ui, stage, desk),
            Page::References(page) => page.show(ui, stage, desk),
        }
        if let Some((purpose, path)) = desk.files.show(ui, stage.look) {
            desk.use_file(purpose, path, stage.session);
        }
        if let Some(job) = &desk.job {
            progress_dialog(ui, stage.look, job.title, &job.task);
        }
        if let Some(page) = desk.next.take() {
            // A message can name a client, and these pages are seen by the next child.
            if matches!(page, Page::Practice(_) | Page::Visit(_)) {
                stage.act(Action::DismissReport);
            }
            self.page = page;
            stage.leave();
            ui.ctx().request_repaint();
        }
    }
}
