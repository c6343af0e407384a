//! A clinic's own references, and building one.

use std::collections::BTreeMap;

use egui::Ui;

use super::{Desk, Page, Purpose};
use crate::live::Query;
use crate::live::therapy::Job;
use crate::practice::therapy::reference::{LEAST_SPEAKERS, Voices};
use crate::records::people::{self, Role};
use crate::records::references::{self, Reference};
use crate::records::{Records, Result, today, visits};
use crate::ui::Stage;
use crate::ui::browser::{Files, TEXT_TABLES};
use crate::ui::dialogs::confirm_deletion;
use crate::ui::layout::{beside, caption, card, heading, invitation, scrolling, split_row};
use crate::ui::widgets::{primary_button, text_field};

pub(super) struct ReferencesPage {
    /// With how many typically developing clients of each language have been assessed.
    stock: Query<(), (Vec<Reference>, BTreeMap<String, usize>)>,
    name: String,
    deleting: Option<Reference>,
}

impl Default for ReferencesPage {
    fn default() -> Self {
        Self { stock: Query::default(), name: format!("Our clinic, {}", today().strftime("%B %Y")), deleting: None }
    }
}

fn take_stock(records: &Records, (): ()) -> Result<(Vec<Reference>, BTreeMap<String, usize>)> {
    records.read(|db| {
        let mut languages = BTreeMap::new();
        for client in people::list(db, Role::Client)?.into_iter().filter(|client| client.typical) {
            if visits::has_takes(db, client.id)? {
                *languages.entry(client.language).or_insert(0) += 1;
            }
        }
        Ok((references::list(db)?, languages))
    })
}

impl ReferencesPage {
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, desk: &mut Desk) {
        let look = stage.look;
        if heading(ui, look, Some("Clients"), "References", |_| ()) {
            desk.next = Some(Page::Clients);
        }
        let Some(stock) = self.stock.get(stage.session.clerk(), (), take_stock) else { return };
        let (left, right) = beside(ui.available_rect_before_wrap(), look, 380.0 * look.scale);
        card(ui, look, "new", left, |ui| scrolling(ui, "new", |ui| self.builder(ui, stage, desk, &stock.1)));
        card(ui, look, "built", right, |ui| {
            if stock.0.is_empty() {
                let words =
                    "Until you build one, assessments use the built-in maps, which have heard no child under ten.";
                return invitation(ui, look, "No reference of your own yet", words, |_| ());
            }
            scrolling(ui, "built", |ui| {
                for reference in &stock.0 {
                    let mut delete = false;
                    split_row(
                        ui,
                        |ui| caption(ui, look, &reference.name),
                        |ui| delete = ui.button("Delete…").clicked(),
                    );
                    self.deleting = delete.then(|| reference.clone()).or(self.deleting.take());
                    ui.label(look.muted(if reference.maps.is_empty() {
                        "It has no maps, and cannot be used."
                    } else {
                        &reference.summary
                    }));
                    ui.separator();
                }
                ui.label(look.muted("Choose one as the map of a new assessment, or of an old one under More."));
            });
        });
        self.confirm_deletion(ui, stage);
    }

    fn builder(&mut self, ui: &mut Ui, stage: &Stage, desk: &mut Desk, languages: &BTreeMap<String, usize>) {
        let (look, name) = (stage.look, self.name.trim().to_owned());
        caption(ui, look, "Build a reference");
        ui.label(look.muted(
            "A map that has learnt from children of your own ages, dialect and microphone judges far more fairly. \
             Two thirds of the speakers teach it, and the rest test it and can be compared with.",
        ));
        text_field(ui, look, "Name of the reference", &mut self.name);
        if name.is_empty() {
            ui.disable();
        }
        ui.separator();
        caption(ui, look, "From your clients");
        ui.label(look.muted(format!("It takes at least {LEAST_SPEAKERS} of one language who are marked as typically developing and have been assessed. Thirty is better.")));
        for (language, &count) in languages {
            let text = format!("Build from {count} {} speakers", if language.is_empty() { "other" } else { language });
            if ui.add_enabled(count >= LEAST_SPEAKERS, primary_button(look, &text)).clicked() {
                let voices = Voices::Clients { language: language.clone() };
                desk.job = Some(Job::build_reference(stage.session, desk.scorers.clone(), name.clone(), voices));
            }
        }
        ui.separator();
        caption(ui, look, "From recordings");
        ui.label(
            look.muted("A table with the columns path, speaker and label, and if known age, sex, language and kind."),
        );
        if ui.button("Choose a manifest…").clicked() {
            desk.files.open(Purpose::Manifest(name), Files::open("Choose a manifest", TEXT_TABLES));
        }
    }

    fn confirm_deletion(&mut self, ui: &Ui, stage: &Stage) {
        let Some(Reference { id, name, .. }) = self.deleting.clone() else { return };
        let words = "Visits that it scored fall back to a built-in map. Your clients and their recordings stay.";
        let answer = confirm_deletion(ui, stage.look, &format!("Delete “{name}”?"), words);
        self.deleting.take_if(|_| answer.is_some());
        if answer == Some(true) {
            stage.session.clerk().change("The reference was not deleted", move |db| references::delete(db, id));
        }
    }
}
