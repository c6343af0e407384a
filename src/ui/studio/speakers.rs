//! The Record section: a corpus's speakers, and the form that notes their consent.

use egui::{Button, Rect, Ui};

use super::prompter::PrompterScreen;
use super::takes::TakesDialog;
use super::{Dialog, Focus, StudioScreen, grid};
use crate::live::studio::{Overview, SoundCheck};
use crate::records::corpora::speakers::{self, Speaker};
use crate::records::people::{Person, Role};
use crate::ui::Stage;
use crate::ui::layout::{LIST_ITEM_HEIGHT, beside, caption, card, form_row, invitation, list_item, rows, split_row};
use crate::ui::people::{DeletePerson, Filled, PersonForm};
use crate::ui::widgets::{menu, primary_button, text_field};

const CONSENTS: [&str; 3] = ["Signed form", "Spoken", "Guardian’s form"];

pub(super) struct SpeakerForm {
    form: PersonForm,
    consent: String,
}

impl StudioScreen {
    pub(super) fn show_speakers(&mut self, ui: &mut Ui, area: Rect, stage: &mut Stage, overview: &Overview) {
        let (look, corpus) = (stage.look, &overview.corpus);
        let Some(speaker) =
            self.speaker.and_then(|id| corpus.speaker(id)).or_else(|| corpus.speaker(overview.next_speaker()?))
        else {
            let words =
                "Each speaker says every prompt in every emotion. Note their consent, and the prompter does the rest.";
            return card(ui, look, "first speaker", area, |ui| {
                invitation(ui, look, "Who is speaking?", words, |ui| {
                    if ui.add(primary_button(look, "Add a speaker")).clicked() {
                        self.add_speaker();
                    }
                });
            });
        };
        self.speaker.get_or_insert(speaker.person.id);
        let (left, right) = beside(area, look, 220.0 * look.scale);
        card(ui, look, "speakers", left, |ui| {
            split_row(
                ui,
                |ui| caption(ui, look, "Speakers"),
                |ui| {
                    if ui.button("Add").accessible_name("Add a speaker").clicked() {
                        self.add_speaker();
                    }
                },
            );
            rows(ui, "speakers", LIST_ITEM_HEIGHT * look.scale, corpus.speakers.len(), |ui, index| {
                let Person { id, name, .. } = &corpus.speakers[index].person;
                let [done, left] = overview.recorded[id];
                let note = if left == 0 { format!("{done} ✓") } else { format!("{done} of {}", done + left) };
                if list_item(ui, look, *id == speaker.person.id, name, &note).clicked() {
                    self.speaker = Some(*id);
                }
            });
        });
        card(ui, look, "speaker", right, |ui| self.show_speaker(ui, stage, overview, speaker));
    }

    fn add_speaker(&mut self) {
        let form = PersonForm::for_new("A new speaker", Role::Speaker);
        self.dialog = Some(Dialog::Speaker(Box::new(SpeakerForm { form, consent: String::new() })));
    }

    fn show_speaker(&mut self, ui: &mut Ui, stage: &mut Stage, overview: &Overview, speaker: &Speaker) {
        let (look, corpus, person) = (stage.look, &overview.corpus, &speaker.person);
        let [done, left] = overview.recorded[&person.id];
        let controls = |ui: &mut Ui| {
            let record = primary_button(look, if done == 0 { "Record" } else { "Go on recording" });
            if left > 0 && ui.add(record).clicked() {
                self.focus = Some(Focus::Prompter(PrompterScreen::new(corpus, person.id, None)));
            }
            if ui.add(Button::new("Sound check")).clicked() {
                self.dialog = Some(Dialog::SoundCheck(SoundCheck::Ready));
            }
            match menu(ui, "Speaker…", &[(true, "Details and consent…"), (false, "They withdraw their consent…")])
            {
                Some(true) => {
                    let form = PersonForm::new("Details and consent", person.clone());
                    self.dialog =
                        Some(Dialog::Speaker(Box::new(SpeakerForm { form, consent: speaker.consent.clone() })));
                }
                Some(false) => self.dialog = Some(Dialog::Withdraw(Box::new(DeletePerson::new(person.clone())))),
                None => {}
            }
        };
        split_row(ui, |ui| drop(ui.label(look.bold(&person.name, 17.0))), controls);
        let code = speaker.code.as_ref().map_or(String::new(), |code| format!("  ·  {code} in exports"));
        let consent = format!("Consent noted on {}: {}{code}", speaker.noted_on.strftime("%-d %B %Y"), speaker.consent);
        ui.add(egui::Label::new(look.muted(consent).small()).truncate());
        if let Some(slot) = grid::show(ui, look, overview, person.id) {
            if corpus.takes.iter().any(|own| TakesDialog::shares_cell(&own.slot, &slot)) {
                self.dialog = Some(Dialog::Takes(TakesDialog::new(slot, None)));
            } else {
                self.focus = Some(Focus::Prompter(PrompterScreen::new(corpus, person.id, Some(slot))));
            }
        }
    }

    /// Returns whether it is closed.
    pub(super) fn show_speaker_form(
        &mut self,
        ui: &Ui,
        stage: &Stage,
        form: &mut SpeakerForm,
        overview: &Overview,
    ) -> bool {
        let (look, SpeakerForm { form, consent }) = (stage.look, form);
        form.obstacle = consent.trim().is_empty().then_some("Note how they gave their consent.");
        let filled = form.show(ui, look, |ui| {
            form_row(ui, look, "Consent", |ui| {
                for kind in CONSENTS {
                    if ui.add(Button::new(kind).selected(consent.starts_with(kind))).clicked() {
                        *consent = kind.to_owned();
                    }
                }
            });
            form_row(ui, look, "In your words", |ui| text_field(ui, look, "Consent", consent));
        });
        if let Some(Filled::Saved(person)) = &filled {
            let (corpus, person, consent) = (overview.corpus.plan.id, person.clone(), consent.trim().to_owned());
            self.speaker = Some(person.id);
            stage
                .session
                .clerk()
                .change("The speaker was not saved", move |db| speakers::save(db, corpus, &person, &consent));
        }
        filled.is_some()
    }
}
