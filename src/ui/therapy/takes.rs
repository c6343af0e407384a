//! Recording an assessment: the list of prompts, and the one that the child is shown.

use egui::{Align2, Button, FontId, Layout, Rect, Ui, vec2};

use super::take_card::TakeCard;
use crate::draw::{Font, therapy::mark};
use crate::live::therapy::{Media, Sitting, VisitFile};
use crate::live::{Query, Recording};
use crate::practice::therapy::Outcome;
use crate::records::Id;
use crate::records::prompt_lists::Prompt;
use crate::ui::Stage;
use crate::ui::canvas::{paint, photo};
use crate::ui::layout::{LIST_ITEM_HEIGHT, above, beside, caption, card, list_item, scrolling};
use crate::ui::theme::{Look, color32, family};
use crate::ui::widgets::{describe, primary_button, row_in};

#[derive(Default)]
pub(super) struct TakesTab {
    pub sitting: Sitting,
    media: Query<Id, Media>,
    take: TakeCard,
    /// The item that the list was last scrolled to.
    in_sight: Option<usize>,
}

impl TakesTab {
    pub fn prompt(&self, file: &VisitFile) -> Option<Prompt> {
        Some(file.assessment.items.get(self.sitting.prompted(&file.assessment))?.prompt.clone())
    }

    /// Returns whether the user asked for the result.
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, file: &VisitFile) -> bool {
        let look = stage.look;
        stage.listens = true;
        if file.assessment.items.is_empty() {
            return true;
        }
        let (left, right) = beside(ui.available_rect_before_wrap(), look, 200.0 * look.scale);
        let (top, bottom) = above(right, look, -180.0 * look.scale);
        card(ui, look, "prompts", left, |ui| self.list(ui, look, file));
        let finished = card(ui, look, "prompt", top, |ui| self.prompter(ui, stage, file));
        card(ui, look, "take", bottom, |ui| self.take.show(ui, stage, file, &mut self.sitting));
        finished
    }

    fn list(&mut self, ui: &mut Ui, look: Look, file: &VisitFile) {
        let (items, prompted) = (&file.assessment.items, self.sitting.prompted(&file.assessment));
        let done = items.iter().filter(|item| item.outcome() != Outcome::NotRecorded).count();
        caption(ui, look, &format!("{done} of {} done", items.len()));
        scrolling(ui, "items", |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (number, item) in items.iter().enumerate() {
                let outcome = item.outcome();
                let note = match outcome {
                    Outcome::Unmeasured(_) => "redo?",
                    Outcome::Excluded => "excluded",
                    Outcome::Unable => "not yet",
                    _ => "",
                };
                let row = list_item(ui, look, number == prompted, &item.prompt.text, note);
                if let Outcome::Right | Outcome::Wrong(_) = outcome {
                    let side = LIST_ITEM_HEIGHT * look.scale;
                    let mut pen = look.pen(vec2(side, side));
                    mark(&mut pen, [side / 2.0; 2], 7.0 * look.scale, outcome == Outcome::Right, "");
                    paint(ui, "mark", row.rect.right_top() - vec2(side, 0.0), &pen.drawing);
                }
                if number == prompted && self.in_sight.replace(number) != Some(number) {
                    row.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
                }
                if row.clicked() {
                    self.sitting.choose(number);
                }
            }
        });
    }

    fn prompter(&mut self, ui: &mut Ui, stage: &mut Stage, file: &VisitFile) -> bool {
        let (look, assessment) = (stage.look, &file.assessment);
        let number = self.sitting.prompted(assessment);
        let item = &assessment.items[number];
        let media = self.media.get(stage.session.clerk(), item.prompt.id, Media::load);
        let (shown, buttons) = above(ui.max_rect(), look, -40.0 * look.scale);
        show_prompt(ui, look, shown, &item.prompt.text, media.as_deref());
        let vowel = format!("for {}", file.art.style(&item.prompt.vowel).text);
        ui.painter().text(
            shown.left_top(),
            Align2::LEFT_TOP,
            vowel,
            FontId::proportional(14.0 * look.scale),
            color32(look.palette.muted),
        );

        let mut row = row_in(ui, "prompt buttons", buttons, Layout::right_to_left);
        row.spacing_mut().button_padding = vec2(16.0, 9.0) * look.scale;
        let wide = vec2(150.0, 40.0) * look.scale;
        if self.sitting.is_recording() {
            if row.add(primary_button(look, "Stop").fill(color32(look.palette.danger)).min_size(wide)).clicked() {
                self.sitting.stop(stage.session);
            }
            row.label(if stage.session.recording() == Recording::Waiting {
                "Listening. It ends by itself."
            } else {
                "Recording…"
            });
            return false;
        }
        let all_done = assessment.items.iter().all(|item| item.outcome() != Outcome::NotRecorded);
        let finished = all_done && row.add(primary_button(look, "See the result").min_size(wide)).clicked();
        let record = if item.attempts.is_empty() {
            primary_button(look, "Record").min_size(wide)
        } else {
            Button::new("Record again")
        };
        if row.add(record).clicked() {
            self.sitting.record(stage.session, assessment, number);
        }
        if let Some((samples, rate_hz)) = media.and_then(|media| media.model.clone())
            && row.button("▶ Hear it").clicked()
        {
            stage.session.play(samples, rate_hz);
        }
        row.with_layout(Layout::left_to_right(egui::Align::Center), |ui| {
            let mut unable = item.unable;
            if ui.checkbox(&mut unable, "Cannot say it yet").changed() {
                self.sitting.set_unable(stage.session, assessment, number, unable);
            }
        });
        finished
    }
}

/// As large as fits, beside its picture if it has one.
pub(super) fn show_prompt(ui: &mut Ui, look: Look, area: Rect, text: &str, media: Option<&Media>) {
    let mut words = area;
    if let Some(picture) = media.and_then(|media| media.picture.as_ref()) {
        let place;
        (place, words) = area.split_left_right_at_fraction(0.6);
        photo(ui, picture, place);
    }
    let font = Font::bold((words.height() * 0.42).min(110.0 * look.scale).round(), look.palette.text)
        .fitting(text, words.width());
    ui.painter().text(
        words.center(),
        Align2::CENTER_CENTER,
        text,
        FontId::new(font.size, family(true)),
        color32(font.color),
    );
    let with = if words == area { "" } else { ", with a picture" };
    describe(ui, "prompt", area, || format!("Say {text}{with}"));
}
