//! The card that says how a take came across, and what to change.

use egui::{Align, Button, Label, Layout, Ui, UiBuilder};

use super::{Desk, words};
use crate::live::emotions::{Exercise, Step};
use crate::practice::emotions::hints::{Gap, is_word};
use crate::practice::emotions::{Try, turns::Outcome};
use crate::records::today;
use crate::ui::layout::{caption, scrolling};
use crate::ui::widgets::{badge, row_in};

const FOOT_HEIGHT: f32 = 28.0;
/// Younger voices are unlike those that a map of adults knows.
const ADULT_VOICE_YEARS: u32 = 14;

impl Desk<'_> {
    pub fn verdict(&mut self, ui: &mut Ui) {
        let Some(own) = self.practice.shown() else { return scrolling(ui, "before", |ui| self.before_a_take(ui)) };
        let (look, area) = (self.look, ui.max_rect());
        let (body, foot) = area.split_top_bottom_at_y(area.bottom() - FOOT_HEIGHT * look.scale);
        ui.scope_builder(UiBuilder::new().max_rect(body.with_max_y(body.bottom() - 4.0 * look.scale)), |ui| {
            scrolling(ui, "verdict", |ui| self.findings(ui, own));
        });
        let mut row = row_in(ui, "foot", foot, Layout::left_to_right);
        self.on_click(row.button("▶ Replay"), Step::Play(own.entry.take.id));
        if let Some(best) = self.diary.best(&own.entry.emotion).filter(|_| self.practice.exercise == Exercise::Copy) {
            self.on_click(row.button("★ Best"), Step::Play(best.entry.take.id));
        }
        row.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.ruling(ui, own, ["Right", "Not yet"]);
            ui.label(look.muted("To my ear").small());
        });
    }

    /// Two buttons, laid out from the right. A click on the one that is on takes the ruling back.
    pub fn ruling(&mut self, ui: &mut Ui, own: &Try, [right, wrong]: [&str; 2]) {
        for (approved, name, hint) in [
            (false, wrong, "Overrule the map: this take did not have the emotion"),
            (true, right, "Approve this take, whatever the map says. The map can be adapted from approved takes"),
        ] {
            let is_on = own.entry.approved == Some(approved);
            let button = ui.add(Button::new(name).selected(is_on)).on_hover_text(hint);
            self.on_click(button, Step::Rule(own.entry.take.id, (!is_on).then_some(approved)));
        }
    }

    fn findings(&mut self, ui: &mut Ui, own: &Try) {
        let (look, map) = (self.look, &self.diary.lens.map);
        let ((headline, line), (sign, color)) =
            (words::verdict(own, map.labels()), words::sign(own.outcome(), look.palette));
        ui.spacing_mut().item_spacing.y = 2.0 * look.scale;
        ui.horizontal(|ui| {
            badge(ui, look, sign, color);
            ui.add(Label::new(look.bold(headline, 20.0)).truncate());
        });
        ui.label(look.muted(line));
        let flaws = own.entry.take.flags.words();
        if !flaws.is_empty() {
            ui.label(look.warning(format!("The recording may mislead the map: {}.", flaws.join(", "))).small());
        }
        self.child_notice(ui);
        let hints = self.diary.hints(own, self.practice.model().flatten().map(|model| &model.said.delivery));
        if own.outcome() == Some(Outcome::Right) && !hints.is_empty() {
            ui.add_space(8.0 * look.scale);
            ui.label("To make it clearer still:");
        }
        for &gap in &hints {
            ui.add_space(8.0 * look.scale);
            self.hint(ui, gap, &own.entry.emotion);
        }
        let is_short = own.entry.measures.as_ref().is_some_and(|own| is_word(&own.delivery));
        let remark = match own.outcome() {
            _ if map.norms().is_empty() => {
                "This map gives no hints, because it does not know each emotion’s melody and pace."
            }
            _ if !hints.is_empty() => return,
            Some(Outcome::Right) => "Nothing that was measured needs changing.",
            _ if !self.diary.has_everyday_voice() && self.practice.exercise == Exercise::Say => {
                ui.add_space(8.0 * look.scale);
                return self.offer_everyday_voice(ui);
            }
            _ if is_short => "Nothing that was measured needs changing. A sentence gives the map more to go on.",
            _ => "Nothing that was measured needs changing, so trust your ear, or picture a moment when you felt it.",
        };
        ui.add_space(8.0 * look.scale);
        ui.label(remark);
    }

    fn hint(&mut self, ui: &mut Ui, gap: Gap, emotion: &str) {
        let look = self.look;
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let button =
                ui.button("▶ Like this").on_hover_text("Your take, with this one thing changed by the computer");
            self.on_click(button.accessible_name(format!("Hear: {}", gap.advice())), Step::Demonstrate(gap));
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.label(look.bold(gap.advice(), 15.0));
                ui.add(Label::new(look.muted(gap.reason(emotion)).small()).wrap());
            });
        });
    }

    fn child_notice(&self, ui: &mut Ui) {
        let age = self.practice.learner().and_then(|learner| learner.age_years(today()));
        let is_child = age.map_or_else(|| self.diary.sounds_like_child(), |years| years < ADULT_VOICE_YEARS);
        if is_child && self.diary.lens.map.card().adults_only {
            let words = "The map knows only adults’ voices. For a child, approve takes by ear and adapt it in History.";
            ui.label(self.look.warning(words).small());
        }
    }

    fn before_a_take(&mut self, ui: &mut Ui) {
        let (look, practice) = (self.look, self.practice);
        if let Some(advice) = practice.advice {
            ui.label(look.warning(advice));
        }
        let (title, words) = match practice.exercise {
            _ if practice.everyday_sentences.is_some() => (
                "Three sentences, as you would say them any day".to_owned(),
                "Pause after each, and the next appears. They are kept with your takes, on this computer.",
            ),
            _ if practice.taking(self.session).is_some() => {
                ("The take ends by itself".to_owned(), "Pause when you have said it, and the verdict appears here.")
            }
            Exercise::Copy => (
                "Listen, look, then say it".to_owned(),
                "Your melody is then laid over the model’s, at your own pitch and whatever your pace.",
            ),
            _ => (
                "Click Record, then speak".to_owned(),
                "You will see how it came across, and what to change. Takes are kept on this computer.",
            ),
        };
        caption(ui, look, &title);
        ui.label(look.muted(words));
        if practice.everyday_sentences.is_some() {
            return;
        }
        self.child_notice(ui);
        let so_far = self.diary.spoken_tally(practice.emotion());
        if so_far.right + so_far.missed + so_far.unsure > 0 {
            ui.label(format!("So far with {}: {}.", practice.emotion(), words::tally(so_far)));
        }
        let is_ready = practice.exercise == Exercise::Say && practice.taking(self.session).is_none();
        if is_ready && !self.diary.has_everyday_voice() {
            ui.separator();
            self.offer_everyday_voice(ui);
        }
    }

    fn offer_everyday_voice(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 8.0 * self.look.scale;
        ui.label(
            self.look.muted("With three plain sentences to compare with, you get hints on pitch and loudness too."),
        );
        self.on_click(ui.button("Record my everyday voice"), Step::StartEverydayVoice);
    }
}
