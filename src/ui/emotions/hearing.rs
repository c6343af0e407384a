//! Hear it: a recording is played, and the learner names its emotion.

use egui::{Align, Layout, Rect, Ui, vec2};

use super::task::chip;
use super::{Desk, Wish, words};
use crate::draw::capitalised;
use crate::live::emotions::{Question, Step};
use crate::ui::layout::{beside, caption, card, invitation, scrolling, split_row};
use crate::ui::theme::color32;
use crate::ui::widgets::{bar, primary_button};

const CHOICES_IN_A_ROW: usize = 4;

impl Desk<'_> {
    pub fn hearing(&mut self, ui: &mut Ui, body: Rect) {
        let look = self.look;
        let Some(question) = &self.practice.question else {
            return card(ui, look, "no recordings", body, |ui| self.no_recordings(ui));
        };
        let (asking, so_far) = beside(body, look, -260.0 * look.scale);
        card(ui, look, "question", asking, |ui| scrolling(ui, "question", |ui| self.question(ui, question)));
        card(ui, look, "so far", so_far, |ui| scrolling(ui, "so far", |ui| self.so_far(ui)));
    }

    fn no_recordings(&mut self, ui: &mut Ui) {
        let (look, words) = (
            self.look,
            "It needs recordings of at least two emotions. Record some in the Studio, or import a folder of them: the \
             Berlin Database of Emotional Speech (EmoDB) is free to download.",
        );
        if self.practice.examples.is_some() {
            invitation(ui, look, "Hear it has nothing to play yet", words, |ui| {
                if ui.add(primary_button(look, "Import recordings…")).clicked() {
                    self.wish = Some(Wish::Recordings);
                }
                if ui.button("Go to the Studio").clicked() {
                    self.wish = Some(Wish::Studio);
                }
            });
        }
    }

    fn question(&mut self, ui: &mut Ui, question: &Question) {
        let (look, choices) = (self.look, self.practice.choices());
        let rows = choices.len().div_ceil(CHOICES_IN_A_ROW);
        ui.add_space(((ui.available_height() - (250.0 + 60.0 * rows as f32) * look.scale) / 2.0).max(0.0));
        ui.with_layout(Layout::top_down(Align::Center), |ui| {
            ui.label(look.bold("How does this voice sound?", 26.0));
            ui.spacing_mut().button_padding = vec2(24.0, 10.0) * look.scale;
            let listen = if question.was_played {
                egui::Button::new("▶ Listen again")
            } else {
                primary_button(look, "▶ Listen")
            };
            self.on_click(ui.add(listen), Step::PlayQuestion);
            ui.add_space(18.0 * look.scale);
            for row in choices.chunks(choices.len().div_ceil(rows)) {
                self.choices(ui, row, question);
            }
            ui.add_space(14.0 * look.scale);
            let Some(answer) = &question.answer else { return };
            let meant = &question.example.emotion;
            let (words, color) = if answer == meant {
                (format!("✓ Yes, it is {meant}"), look.palette.good)
            } else {
                (format!("It was meant as {meant}, and you heard {answer}"), look.palette.text)
            };
            ui.label(look.bold(words, 19.0).color(color32(color)));
            self.on_click(ui.add(primary_button(look, "Next")), Step::Next);
        });
    }

    fn choices(&mut self, ui: &mut Ui, emotions: &[&str], question: &Question) {
        let (look, gap) = (self.look, ui.spacing().item_spacing.x);
        let size =
            vec2((ui.available_width() / CHOICES_IN_A_ROW as f32 - gap).min(150.0 * look.scale), 52.0 * look.scale);
        let row = vec2(emotions.len() as f32 * (size.x + gap) - gap, size.y);
        ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for &emotion in emotions {
                let is_revealed = question.answer.is_some() && question.example.emotion == emotion;
                let is_open = question.was_played && question.answer.is_none();
                let choice = chip(look, emotion, self.color(emotion), is_revealed, 16.0);
                let choice = ui.add_enabled_ui(is_open || is_revealed, |ui| ui.add_sized(size, choice)).inner;
                self.on_click(choice, Step::Answer(emotion.to_owned()));
            }
        });
    }

    fn so_far(&self, ui: &mut Ui) {
        let look = self.look;
        caption(ui, look, "Named so far");
        ui.label(look.muted("The hard ones come more often.").small());
        ui.spacing_mut().interact_size.y = (20.0 * look.scale).round();
        ui.spacing_mut().item_spacing.y = (3.0 * look.scale).round();
        for emotion in self.practice.choices() {
            let tally = self.diary.heard_tally(emotion);
            split_row(
                ui,
                |ui| drop(ui.label(capitalised(emotion))),
                |ui| drop(ui.label(look.muted(words::tally(tally)).small())),
            );
            let share = tally.right as f32 / (tally.right + tally.missed).max(1) as f32;
            let fill = if tally.right > 0 { color32(self.color(emotion)) } else { egui::Color32::TRANSPARENT };
            ui.add(bar(look, share).fill(fill));
            if let Some(mistake) = self.diary.usual_mistake(emotion) {
                ui.label(look.muted(format!("Mostly taken for {mistake} when missed")).small());
            }
            ui.add_space((8.0 * look.scale).round());
        }
    }
}
