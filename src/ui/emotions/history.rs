//! A learner's takes of each emotion, and fitting the map to their voice.

use egui::{Align, Label, Layout, Rect, Ui, vec2};

use super::{Desk, words};
use crate::draw::{capitalised, percent, tries_chart};
use crate::live::Action;
use crate::live::emotions::{Exercise, Step};
use crate::practice::emotions::{APPROVED_TO_ADAPT, Try};
use crate::records::local_date;
use crate::ui::canvas::draw;
use crate::ui::date_field::short_date;
use crate::ui::layout::{self, above, beside, caption, card, invitation, list_item, scrolling, split_row};
use crate::ui::widgets::{badge, primary_button};

const ROW_HEIGHT: f32 = 40.0;

impl Desk<'_> {
    pub fn history(&mut self, ui: &mut Ui, body: Rect) {
        let look = self.look;
        let (side, takes) = beside(body, look, 310.0 * look.scale);
        let listed = (30.0 + 34.0 * self.diary.lens.map.labels().len() as f32) * look.scale;
        let (emotions, fitting) = above(side, look, listed.min(side.height() * 0.45));
        card(ui, look, "emotions", emotions, |ui| self.tallies(ui));
        card(ui, look, "fitting", fitting, |ui| scrolling(ui, "fitting", |ui| self.fitting(ui)));
        card(ui, look, "takes", takes, |ui| self.takes(ui));
    }

    fn tallies(&mut self, ui: &mut Ui) {
        let (look, labels) = (self.look, self.diary.lens.map.labels());
        layout::rows(ui, "emotions", layout::LIST_ITEM_HEIGHT * look.scale, labels.len(), |ui, label| {
            let (emotion, tally) = (&labels[label], words::tally(self.diary.spoken_tally(&labels[label])));
            let item = list_item(ui, look, emotion == self.practice.emotion(), &capitalised(emotion), &tally);
            self.on_click(item, Step::ChooseEmotion(emotion.clone()));
        });
    }

    fn fitting(&mut self, ui: &mut Ui) {
        let (look, diary) = (self.look, self.diary);
        caption(
            ui,
            look,
            if diary.is_adapted { "The map is adapted to this voice" } else { "Adapt the map to this voice" },
        );
        let takes = diary.takes_to_adapt_from();
        let lacking = diary.lens.map.labels().iter().filter_map(|emotion| {
            let missing = APPROVED_TO_ADAPT.0.saturating_sub(diary.approved(emotion).len());
            (missing > 0).then(|| format!("{missing} of {emotion}"))
        });
        let words = match &takes {
            Some(takes) => format!("It can learn from {} takes that were approved by ear.", takes.len()),
            None if diary.is_adapted => "Approve more takes by ear, and it can learn from those too.".to_owned(),
            None => format!(
                "Approve takes that sound right with ✓, and it learns from them. Still wanted: {}.",
                lacking.collect::<Vec<_>>().join(", ")
            ),
        };
        ui.label(look.muted(words).small());
        ui.horizontal(|ui| {
            let adapt = primary_button(look, if diary.is_adapted { "Adapt again" } else { "Adapt" });
            self.on_click(ui.add_enabled(takes.is_some(), adapt), Step::Adapt);
            if diary.has_adaptation {
                self.on_click(ui.button("Undo adapting"), Step::UndoAdapting);
            }
        });
        ui.separator();
        let (words, button) = if diary.has_everyday_voice() {
            ("Takes at this microphone are judged against the everyday voice.", "Record it anew")
        } else {
            ("No everyday voice has been recorded at this microphone.", "Record my everyday voice")
        };
        ui.label(look.muted(words).small());
        self.on_click(ui.button(button), Step::StartEverydayVoice);
    }

    fn takes(&mut self, ui: &mut Ui) {
        let (look, emotion) = (self.look, self.practice.emotion());
        let tries: Vec<&Try> = self.diary.tries_of(emotion).collect();
        if tries.is_empty() {
            let words = "Each take appears here, to be replayed, approved or deleted.";
            return invitation(ui, look, &format!("No takes of {emotion} yet"), words, |ui| {
                self.on_click(ui.add(primary_button(look, "Practise it")), Step::Open(Exercise::Say));
            });
        }
        let note = match self.practice.rescoring() {
            0 => "Scored by the map in use".to_owned(),
            left => format!("Scoring afresh: {left} to go"),
        };
        let title = format!("How likely {emotion} was, take by take");
        split_row(ui, |ui| caption(ui, look, &title), |ui| drop(ui.label(look.muted(note).small())));
        let bar = |own: &&Try| Some((own.probability()?, words::sign(own.outcome(), look.palette).0));
        let bars: Vec<(f32, &str)> = tries.iter().filter_map(bar).collect();
        let heights: Vec<String> = bars.iter().map(|(probability, _)| percent(*probability)).collect();
        let (size, words) = (ui.available_size() * vec2(1.0, 0.32), format!("Take by take: {}", heights.join(", ")));
        draw(ui, look, size, &words, |pen, _| tries_chart(pen, &bars, self.color(emotion)));

        let best = self.diary.best(emotion).map(|own| own.entry.take.id);
        layout::rows(ui, "takes", ROW_HEIGHT * look.scale, tries.len(), |ui, row| {
            let (own, size) = (tries[tries.len() - 1 - row], vec2(ui.available_width(), ROW_HEIGHT * look.scale));
            let is_best = best == Some(own.entry.take.id);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| self.take(ui, own, is_best));
        });
    }

    fn take(&mut self, ui: &mut Ui, own: &Try, is_best: bool) {
        let (look, take) = (self.look, &own.entry.take);
        ui.spacing_mut().item_spacing.x = 5.0 * look.scale;
        if ui.button("Delete").clicked() {
            self.actions.push(Action::DeleteTake(take.id));
        }
        self.ruling(ui, own, ["✓", "✗"]);
        self.on_click(ui.button("▶").on_hover_text("Play").accessible_name("Play"), Step::Play(take.id));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let (sign, color) = words::sign(own.outcome(), look.palette);
            badge(ui, look, sign, color);
            let ruled = match own.entry.approved {
                Some(true) if own.entry.adapts && self.diary.is_adapted => " · the map learnt from it",
                Some(true) => " · approved",
                Some(false) => " · ruled not right",
                None => "",
            };
            let (heard, date) = (words::heard(own, self.diary.lens.map.labels()), local_date(take.made_at));
            let star = if is_best { " · ★ best" } else { "" };
            ui.add_space(3.0 * look.scale);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = -2.0;
                ui.add(Label::new(if take.prompt.is_empty() { "A copied recording" } else { &take.prompt }).truncate());
                let line = format!("{} · {heard}{ruled}{star}", short_date(date));
                ui.add(Label::new(look.muted(line).small()).truncate());
            });
        });
    }
}
