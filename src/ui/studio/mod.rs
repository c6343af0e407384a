//! The Studio: recording a corpus, having it rated, exporting it and training a map on it.

mod corpora;
mod grid;
mod listening;
mod maps;
mod plan_form;
mod prompter;
mod ratings;
mod sound_check;
mod speakers;
mod takes;

use std::path::PathBuf;

use egui::Ui;

use super::Stage;
use super::browser::{FilePicker, Files, TEXT_TABLES};
use super::dialogs::{confirm_deletion, progress_dialog};
use super::layout::heading;
use super::people::DeletePerson;
use super::widgets::{menu, switch};
use crate::live::studio::{Job, ListeningTest, Overview, SoundCheck};
use crate::live::{Query, Session, counted};
use crate::records::corpora::{self as stored, Plan};
use crate::records::{Id, Records};
use plan_form::PlanForm;

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    Record,
    Rate,
    Train,
}

const SECTIONS: [(Section, &str, &str); 3] =
    [(Section::Record, "1  Record", ""), (Section::Rate, "2  Listening test", ""), (Section::Train, "3  Map", "")];

/// A screen that takes the place of the corpus's own.
enum Focus {
    Prompter(Box<prompter::PrompterScreen>),
    Test(ListeningTest),
}

enum Dialog {
    Plan(Box<PlanForm>),
    Speaker(Box<speakers::SpeakerForm>),
    Withdraw(Box<DeletePerson>),
    Takes(takes::TakesDialog),
    SoundCheck(SoundCheck),
    Listener(String),
    DeleteListener(Id),
    DeleteMap(Id),
    DeleteCorpus,
}

#[derive(Clone, Copy)]
enum Errand {
    Import,
    Export,
    Page,
    Answers,
}

#[derive(Default)]
pub(super) struct StudioScreen {
    plans: Query<(), Vec<Plan>>,
    /// Whether the corpus that was last worked on has been opened, which happens once.
    resumed: bool,
    corpus: Option<Id>,
    overview: Query<Id, Option<Overview>>,
    section: Section,
    speaker: Option<Id>,
    maps: maps::MapSection,
    focus: Option<Focus>,
    dialog: Option<Dialog>,
    files: FilePicker<Errand>,
    job: Option<Job>,
}

impl StudioScreen {
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage) {
        if let Some(done) = self.job.as_ref().and_then(|job| job.finish(stage.session)) {
            (self.job, self.maps.shown) = (None, done.map.or(self.maps.shown));
            done.corpus.filter(|&id| Some(id) != self.corpus).into_iter().for_each(|id| self.open(Some(id)));
        }
        let overview = self.corpus.and_then(|id| self.overview.get(stage.session.clerk(), id, Overview::load));
        let overview = overview.as_deref().map(Option::as_ref);
        match overview {
            Some(Some(overview)) => self.show_corpus(ui, stage, overview),
            Some(None) if self.overview.is_fresh() => {
                self.leave(stage.session);
                self.open(None);
                ui.ctx().request_repaint();
            }
            _ if self.corpus.is_none() => self.show_corpora(ui, stage),
            _ => {}
        }
        let overview = overview.flatten();
        self.show_dialog(ui, stage, overview);
        if let Some((errand, path)) = self.files.show(ui, stage.look) {
            self.run(errand, vec![path], stage.session, overview);
        }
        if !stage.dropped.is_empty() && self.job.is_none() && self.dialog.is_none() && self.focus.is_none() {
            let errand =
                if overview.is_some() && self.section == Section::Rate { Errand::Answers } else { Errand::Import };
            self.run(errand, std::mem::take(&mut stage.dropped), stage.session, overview);
        }
        self.job.iter().for_each(|job| progress_dialog(ui, stage.look, job.title, &job.task));
    }

    /// For when another screen is on show, where nothing may be recorded for this one.
    pub fn leave(&mut self, session: &mut Session) {
        if let Some(Focus::Prompter(screen)) = &mut self.focus {
            screen.stop(session);
        }
    }

    fn open(&mut self, corpus: Option<Id>) {
        (self.corpus, self.resumed, self.section) = (corpus, true, Section::Record);
        (self.speaker, self.maps.shown, self.focus) = (None, None, None);
    }

    fn ask_for(&mut self, errand: Errand) {
        let files = match errand {
            Errand::Import => Files::file_or_folder("Choose a manifest, or a folder with EmoDB", TEXT_TABLES),
            Errand::Export => Files::folder("Choose where the export’s folder goes"),
            Errand::Page => Files::folder("Choose where the listening test’s folder goes"),
            Errand::Answers => Files::file_or_folder("Choose a file of answers, or a folder of them", &["json"]),
        };
        self.files.open(errand, files);
    }

    fn run(&mut self, errand: Errand, paths: Vec<PathBuf>, session: &Session, overview: Option<&Overview>) {
        let (corpus, path) = (overview.map(|overview| &overview.corpus), paths[0].clone());
        self.job = match errand {
            Errand::Import => Some(Job::import(session, path, corpus.map(|corpus| corpus.plan.name.clone()))),
            Errand::Export => corpus.map(|corpus| Job::export(session, corpus, path)),
            Errand::Page => corpus.map(|corpus| Job::export_page(session, corpus.plan.id, path)),
            Errand::Answers => corpus.map(|corpus| Job::import_answers(session, corpus.plan.id, paths)),
        };
    }

    fn show_corpus(&mut self, ui: &mut Ui, stage: &mut Stage, overview: &Overview) {
        let over = match &mut self.focus {
            Some(Focus::Prompter(screen)) => screen.show(ui, stage, overview),
            Some(Focus::Test(test)) => listening::show(ui, stage, test, &overview.emotions),
            None => return self.show_sections(ui, stage, overview),
        };
        if over {
            self.leave(stage.session);
            stage.session.stop_playing();
            self.focus = None;
            ui.ctx().request_repaint();
        }
    }

    fn show_sections(&mut self, ui: &mut Ui, stage: &mut Stage, overview: &Overview) {
        let (look, plan) = (stage.look, &overview.corpus.plan);
        let back = heading(ui, look, Some("Corpora"), &plan.name, |ui| {
            match menu(
                ui,
                "More…",
                &[(0, "Change the prompts and emotions…"), (1, "Import into this corpus…"), (2, "Delete this corpus…")],
            ) {
                Some(0) => self.dialog = Some(Dialog::Plan(Box::new(PlanForm::of(plan)))),
                Some(1) => self.ask_for(Errand::Import),
                Some(_) => self.dialog = Some(Dialog::DeleteCorpus),
                None => {}
            }
            if ui.add_enabled(overview.kept > 0, egui::Button::new("Export…")).clicked() {
                self.ask_for(Errand::Export);
            }
            ui.add_space(8.0 * look.scale);
            self.section = switch(ui, look, self.section, &SECTIONS).unwrap_or(self.section);
        });
        let area = ui.available_rect_before_wrap();
        match self.section {
            Section::Record => self.show_speakers(ui, area, stage, overview),
            Section::Rate => self.show_ratings(ui, area, stage, overview),
            Section::Train => self.show_maps(ui, area, stage, overview),
        }
        if back {
            self.open(None);
        }
    }

    fn show_dialog(&mut self, ui: &Ui, stage: &mut Stage, overview: Option<&Overview>) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let look = stage.look;
        let ask = |title: &str, words: &str| confirm_deletion(ui, look, title, words);
        let closed = match (&mut dialog, overview) {
            (Dialog::Plan(form), _) => self.show_plan_form(ui, stage, form),
            (_, None) => true,
            (Dialog::Speaker(form), Some(overview)) => self.show_speaker_form(ui, stage, form, overview),
            (Dialog::Withdraw(withdrawal), _) => withdrawal.show(ui, stage).is_some(),
            (Dialog::Takes(takes), Some(overview)) => self.show_takes(ui, stage, takes, overview),
            (Dialog::SoundCheck(check), Some(overview)) => sound_check::show(ui, stage, check, &overview.corpus.plan),
            (Dialog::Listener(name), Some(overview)) => self.show_listener_form(ui, stage, name, overview),
            (&mut Dialog::DeleteListener(id), _) => {
                let answer = ask("Delete this listener?", "All their answers go with them.");
                delete_if(answer, stage, move |records| records.write(|db| stored::listeners::remove(db, id)))
            }
            (&mut Dialog::DeleteMap(id), _) => {
                let answer = ask("Delete this map?", "The takes stay, and a new map can be trained on them.");
                delete_if(answer, stage, move |records| records.write(|db| crate::records::maps::delete(db, id)))
            }
            (Dialog::DeleteCorpus, Some(Overview { corpus: stored::Corpus { plan, .. }, .. })) => {
                let words =
                    "Its speakers, recordings, ratings and maps are removed from this computer. This cannot be undone.";
                let id = plan.id;
                delete_if(ask(&format!("Delete {}?", plan.name), words), stage, move |records| {
                    stored::delete(records, id)
                })
            }
        };
        if closed {
            ui.ctx().request_repaint();
        } else {
            self.dialog = Some(dialog);
        }
    }
}

/// Returns whether the question has been answered.
fn delete_if(
    answer: Option<bool>,
    stage: &Stage,
    work: impl FnOnce(&Records) -> crate::records::Result<()> + Send + 'static,
) -> bool {
    if answer == Some(true) {
        stage.session.clerk().carry_out("Not everything was deleted", move |records| work(records).map(|()| None));
    }
    answer.is_some()
}

fn save_plan(stage: &Stage, plan: Plan) {
    stage.session.clerk().change("The change was not saved", move |db| stored::save(db, &plan));
}
