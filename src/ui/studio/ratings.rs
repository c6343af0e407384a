//! The Listening test section: the listeners, how far they agree, and which takes that keeps.

use egui::{Button, Rect, Ui};

use super::grid::prompt_words;
use super::takes::{TakesDialog, answer_words, votes_in_words};
use super::{Dialog, Errand, Focus, StudioScreen, counted, save_plan};
use crate::draw::{or_dash, percent};
use crate::live::studio::{ListeningTest, Overview};
use crate::records::Id;
use crate::records::corpora::listeners::{self, Listener};
use crate::records::corpora::{Agreement, Plan, kappa_in_words};
use crate::ui::Stage;
use crate::ui::dialogs::{button_row, dialog};
use crate::ui::layout::{
    LIST_ITEM_HEIGHT, above, beside, caption, card, form_row, invitation, list_item, rows, scrolling, split_row,
};
use crate::ui::theme::Look;
use crate::ui::widgets::{bar, menu_under, picker, primary_button, text_field};

const THRESHOLDS: [(u8, &str); 7] = [
    (0, "Keep every take"),
    (50, "Keep if half agree"),
    (66, "Keep if two thirds agree"),
    (75, "Keep if three quarters agree"),
    (80, "Keep if 80 % agree"),
    (90, "Keep if 90 % agree"),
    (100, "Keep if all agree"),
];

impl StudioScreen {
    pub(super) fn show_ratings(&mut self, ui: &mut Ui, area: Rect, stage: &mut Stage, overview: &Overview) {
        let look = stage.look;
        if overview.labelled == 0 {
            let words = "Record some takes first. Listeners then hear them blind, and name the emotion in each.";
            return card(ui, look, "nothing to rate", area, |ui| {
                invitation(ui, look, "Nothing to rate yet", words, |_| ())
            });
        }
        let (left, right) = beside(area, look, 220.0 * look.scale);
        let (here, elsewhere) = above(left, look, -132.0 * look.scale);
        card(ui, look, "listeners", here, |ui| self.show_listeners(ui, stage, overview));
        card(ui, look, "elsewhere", elsewhere, |ui| {
            caption(ui, look, "Listeners elsewhere");
            for (errand, words) in [(Errand::Page, "Export a web page…"), (Errand::Answers, "Import answers…")] {
                if ui.add_sized([ui.available_width(), 30.0 * look.scale], Button::new(words)).clicked() {
                    self.ask_for(errand);
                }
            }
        });
        if overview.agreement.votes == 0 {
            let words = "Each listener hears the takes blind, in an order of their own, and names the emotion in each. \
                         They can stop and go on later.";
            return card(ui, look, "no votes", right, |ui| {
                invitation(ui, look, "Do the takes sound as they were meant?", words, |ui| {
                    if ui.add(primary_button(look, "Begin a listening test")).clicked() {
                        self.add_listener(overview);
                    }
                });
            });
        }
        let height = (116.0 + 25.0 * overview.emotions.len() as f32) * look.scale;
        let (top, bottom) = above(right, look, height.min(right.height() * 0.58));
        card(ui, look, "agreement", top, |ui| show_agreement(ui, look, &overview.agreement));
        card(ui, look, "rated takes", bottom, |ui| self.show_rated_takes(ui, stage, overview));
    }

    fn add_listener(&mut self, overview: &Overview) {
        let mut names = (1..).map(|number| format!("Listener {number}"));
        let is_free = |name: &String| !overview.corpus.listeners.iter().any(|listener| listener.is_called(name));
        self.dialog = names.find(is_free).map(Dialog::Listener);
    }

    fn show_listeners(&mut self, ui: &mut Ui, stage: &mut Stage, overview: &Overview) {
        let (look, corpus) = (stage.look, &overview.corpus);
        split_row(
            ui,
            |ui| caption(ui, look, "Listeners"),
            |ui| {
                if ui.button("Add").accessible_name("Add a listener").clicked() {
                    self.add_listener(overview);
                }
            },
        );
        rows(ui, "listeners", LIST_ITEM_HEIGHT * look.scale, corpus.listeners.len(), |ui, index| {
            let Listener { id, name } = &corpus.listeners[index];
            let rated = overview.rated_by.get(id).copied().unwrap_or(0);
            let done = rated == overview.labelled;
            let note = if done { format!("{rated} ✓") } else { format!("{rated} of {}", overview.labelled) };
            let choices = [(true, "Go on listening"), (false, "Delete this listener…")];
            match menu_under(&list_item(ui, look, false, name, &note), &choices[usize::from(done)..]) {
                Some(true) => self.focus = Some(Focus::Test(ListeningTest::begin(corpus, *id, stage.session))),
                Some(false) => self.dialog = Some(Dialog::DeleteListener(*id)),
                None => {}
            }
        });
    }

    /// Returns whether it is closed.
    pub(super) fn show_listener_form(
        &mut self,
        ui: &Ui,
        stage: &mut Stage,
        name: &mut String,
        overview: &Overview,
    ) -> bool {
        let (look, corpus, mut begins, mut cancelled) = (stage.look, &overview.corpus, false, false);
        let dismissed = dialog(ui, look, "A new listener", 460.0, |ui| {
            form_row(ui, look, "Name or code", |ui| text_field(ui, look, "Name or code", name));
            ui.label(look.muted(format!("They will hear {}. Headphones help.", counted(overview.labelled, "take"))));
            let taken = corpus.listeners.iter().any(|listener| listener.is_called(name));
            button_row(ui, look, |ui| {
                begins = ui.add_enabled(!taken && !name.trim().is_empty(), primary_button(look, "Begin")).clicked();
                cancelled = ui.button("Cancel").clicked();
                if taken {
                    ui.label(look.warning("Another listener has that name."));
                }
            });
        });
        if begins {
            let (id, listener) = (corpus.plan.id, Listener { id: Id::random(), name: name.clone() });
            self.focus = Some(Focus::Test(ListeningTest::begin(corpus, listener.id, stage.session)));
            stage.session.clerk().change("The listener was not added", move |db| listeners::add(db, id, &listener));
        }
        begins || cancelled || dismissed
    }

    fn show_rated_takes(&mut self, ui: &mut Ui, stage: &Stage, overview: &Overview) {
        let (look, corpus, least) = (stage.look, &overview.corpus, overview.corpus.plan.least_agreement_percent);
        let all = corpus.counted().count();
        let title = |ui: &mut Ui| {
            caption(ui, look, &format!("{} of {} kept", overview.kept, counted(all, "take")));
            let unrated = overview.labelled - overview.agreement.rated_takes;
            if unrated > 0 {
                ui.label(look.muted(format!("{unrated} of them not rated yet")));
            }
        };
        split_row(ui, title, |ui| {
            let current = THRESHOLDS.iter().find(|(percent, _)| *percent == least).map_or("", |(_, words)| words);
            picker(ui, "Takes to keep", current, 240.0 * look.scale, |ui| {
                for (least_agreement_percent, words) in THRESHOLDS {
                    if ui.selectable_label(least_agreement_percent == least, words).clicked() {
                        save_plan(stage, Plan { least_agreement_percent, ..corpus.plan.clone() });
                    }
                }
            });
        });
        rows(ui, "rated", LIST_ITEM_HEIGHT * look.scale, overview.by_agreement.len(), |ui, row| {
            let take = &corpus.takes[overview.by_agreement[row]];
            let speaker = corpus.speaker(take.slot.person).map_or("", |speaker| &speaker.person.name);
            let [agreed, votes] = take.agreement().unwrap_or_default();
            let text = format!("{}  ·  {speaker}  ·  {}", take.slot.emotion, prompt_words(&take.slot.prompt));
            let note = format!("{}{agreed} of {votes} agree", if take.passes(least) { "" } else { "left out  ·  " });
            if list_item(ui, look, false, &text, &note).on_hover_text(votes_in_words(take)).clicked() {
                self.dialog = Some(Dialog::Takes(TakesDialog::new(take.slot.clone(), Some(take.take.id))));
            }
        });
    }
}

fn show_agreement(ui: &mut Ui, look: Look, agreement: &Agreement) {
    let as_meant = agreement.as_meant.map(percent).unwrap_or_default();
    ui.label(look.bold(
        format!("{as_meant} of {} named the emotion that was meant", counted(agreement.votes as usize, "answer")),
        17.0,
    ));
    ui.label(look.muted(match agreement.kappa {
        Some(kappa) => {
            format!("Listeners’ agreement with each other is {}: Fleiss’ kappa {kappa:.2}.", kappa_in_words(kappa))
        }
        None => "Agreement between listeners needs two of them, and more than one kind of answer.".to_owned(),
    }));
    scrolling(ui, "emotions", |ui| {
        ui.spacing_mut().interact_size.y = 20.0 * look.scale;
        egui::Grid::new("emotions").spacing([22.0 * look.scale, 5.0 * look.scale]).show(ui, |ui| {
            ["Meant", "Heard as meant", "", "Kappa", "Most often taken for"]
                .into_iter()
                .for_each(|name| drop(ui.label(look.muted(name).small())));
            ui.end_row();
            for own in &agreement.emotions {
                ui.label(&own.emotion);
                ui.add(bar(look, own.as_meant.unwrap_or(0.0)).desired_width(170.0 * look.scale));
                ui.label(own.as_meant.map_or("–".to_owned(), percent));
                ui.label(or_dash(own.kappa, 2, ""));
                ui.label(own.mistaken_for.as_deref().map_or("–", answer_words));
                ui.end_row();
            }
        });
    });
}
