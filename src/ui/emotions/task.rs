//! The card that says what to do: the emotion, the words, and the button that records.

use egui::{Align, Button, Label, Layout, Response, Ui, UiBuilder, vec2};

use super::{Desk, Wish, words};
use crate::draw::{Color, Font, capitalised};
use crate::live::CALIBRATION_SENTENCES;
use crate::live::emotions::{Exercise, Source, Step, Taking};
use crate::practice::emotions::{SENTENCES, WORDS, turns::Outcome};
use crate::records::emotions::Purpose;
use crate::ui::layout::caption;
use crate::ui::theme::{Look, color32};
use crate::ui::widgets::{picker, primary_button, row_in};

const BUTTONS_HEIGHT: f32 = 36.0;
/// More emotions than this are chosen from a list.
const MOST_CHIPS: usize = 5;

/// A button in an emotion's colour.
pub fn chip<'a>(look: Look, emotion: &str, color: Color, chosen: bool, size: f32) -> Button<'a> {
    let (fill, ink) =
        if chosen { (color, Color::INK) } else { (look.palette.card.towards(color, 0.2), look.palette.text) };
    let text = if chosen { look.bold(capitalised(emotion), size) } else { egui::RichText::new(capitalised(emotion)) };
    let text = text.size((size * look.scale).round()).color(color32(ink));
    Button::new((egui::Atom::grow(), text, egui::Atom::grow())).selected(chosen).fill(color32(fill)).truncate()
}

impl Desk<'_> {
    pub fn task(&mut self, ui: &mut Ui) {
        let (look, practice) = (self.look, self.practice);
        match practice.everyday_sentences {
            Some(said) => {
                caption(
                    ui,
                    look,
                    &format!("Your everyday voice: sentence {} of {}", said + 1, CALIBRATION_SENTENCES.len()),
                );
            }
            None => self.emotions(ui),
        }
        let rest = ui.available_rect_before_wrap();
        let (middle, foot) = rest.split_top_bottom_at_y(rest.bottom() - BUTTONS_HEIGHT * look.scale);
        let instruction = match practice.purpose() {
            Purpose::Everyday => "Say this plainly, or any sentence in your own language".to_owned(),
            Purpose::Plain => "Say this plainly, with no emotion".to_owned(),
            Purpose::Copy => format!("Listen, then say it the same way, {}", words::manner(practice.emotion())),
            Purpose::Say => format!("Say this {}", words::manner(practice.emotion())),
        };
        let prompt = if practice.prompt().is_empty() { "The words that you hear" } else { practice.prompt() };
        // One line if it can be read so, and otherwise two or three smaller ones.
        let fitting = |lines: f32, size: f32| {
            Font::bold(size * look.scale, Color::INK).fitting(prompt, lines * middle.width() * 1.06).size / look.scale
        };
        let (lines, size) =
            Some((1.0, fitting(1.0, 34.0))).filter(|fit| fit.1 >= 21.0).unwrap_or((2.0, fitting(1.7, 21.0)));
        let height = (30.0 + 1.36 * lines * size.max(13.0)) * look.scale;
        let block = middle.with_min_y((middle.center().y - height / 2.0 - 4.0 * look.scale).max(middle.top()));
        ui.scope_builder(UiBuilder::new().max_rect(block).layout(Layout::top_down(Align::Center)), |ui| {
            ui.shrink_clip_rect(middle);
            ui.spacing_mut().item_spacing.y = 4.0 * look.scale;
            ui.add(Label::new(look.muted(instruction)).truncate());
            ui.add(Label::new(look.bold(prompt, size.max(13.0))).wrap());
        });
        let mut row = row_in(ui, "buttons", foot, Layout::right_to_left);
        row.spacing_mut().interact_size.y = BUTTONS_HEIGHT * look.scale;
        row.spacing_mut().button_padding.x = 14.0 * look.scale;
        self.buttons(&mut row);
    }

    fn emotions(&mut self, ui: &mut Ui) {
        let (look, chosen, labels) = (self.look, self.practice.emotion(), self.diary.lens.map.labels());
        if labels.len() > MOST_CHIPS {
            picker(ui, "Emotion", &capitalised(chosen), 200.0 * look.scale, |ui| {
                for emotion in labels {
                    let choice = ui.selectable_label(emotion == chosen, capitalised(emotion));
                    self.on_click(choice, Step::ChooseEmotion(emotion.clone()));
                }
            });
            return;
        }
        let gap = 6.0 * look.scale;
        let size = vec2((ui.available_width() + gap) / labels.len() as f32 - gap, 30.0 * look.scale).floor();
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (gap, 2.0);
            for emotion in labels {
                let choice = ui.add_sized(size, chip(look, emotion, self.color(emotion), emotion == chosen, 13.0));
                self.on_click(choice, Step::ChooseEmotion(emotion.clone()));
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let (look, practice) = (self.look, self.practice);
        let status = match practice.taking(self.session) {
            None => None,
            Some(Taking::Waiting) => Some(("Go ahead: speak now", Some("Cancel"))),
            Some(Taking::Speaking) => Some(("Recording", Some("Stop"))),
            Some(Taking::Judging) => Some(("One moment…", None)),
        };
        if let Some((status, button)) = status {
            if let Some(button) = button {
                self.on_click(ui.button(button), Step::Stop);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let color = if button.is_some() { look.palette.danger } else { look.palette.muted };
                ui.label(look.bold("●", 15.0).color(color32(color)));
                ui.label(look.bold(status, 15.0));
            });
            return;
        }
        let is_right = practice.shown().and_then(|own| own.outcome()) == Some(Outcome::Right);
        let button = |ui: &mut Ui, text: &str, is_next_step: bool| -> Response {
            ui.add(if is_next_step { primary_button(look, text) } else { Button::new(text) })
        };
        let record = if practice.shown().is_some() { "● Try again" } else { "● Record" };
        self.on_click(
            button(ui, record, !is_right).on_hover_text("It stops by itself when you have finished"),
            Step::Record,
        );
        if practice.everyday_sentences.is_some() {
            return self.on_click(ui.button("Cancel"), Step::CancelEverydayVoice);
        }
        let next =
            button(ui, "Next", is_right).on_hover_text("Another emotion. Those that you find hard come more often");
        self.on_click(next, Step::Next);
        if practice.model().flatten().is_some() {
            self.on_click(ui.button("▶ Model"), Step::PlayModel);
        }
        if practice.exercise == Exercise::Say || practice.source() == Source::OwnVoice {
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.prompts(ui));
        }
    }

    fn prompts(&mut self, ui: &mut Ui) {
        let (look, practice) = (self.look, self.practice);
        picker(ui, "Words", "Words", 96.0 * look.scale, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (wish, name) in [(Wish::OwnWords, "Type your own…"), (Wish::PromptFile, "Load a list…")] {
                self.wish = ui.selectable_label(false, name).clicked().then_some(wish).or(self.wish);
            }
            for list in [&practice.own_prompts()[..], &SENTENCES, &WORDS].into_iter().filter(|list| !list.is_empty()) {
                ui.separator();
                for &prompt in list {
                    let choice = ui.selectable_label(prompt == practice.prompt(), prompt);
                    self.on_click(choice, Step::ChoosePrompt(prompt.to_owned()));
                }
            }
        });
    }
}
