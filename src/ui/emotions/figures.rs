//! The large picture: in Say it the map with its target, and in Copy it the two melodies.

use egui::{Id, Sense, Ui, vec2};

use super::Desk;
use crate::draw::{Aim, Duet, GLIDE_S, arousal_level};
use crate::live::emotions::{Exercise, Model, Source, Step};
use crate::records::emotions::Purpose;
use crate::ui::canvas::draw;
use crate::ui::layout::{caption, invitation, split_row};
use crate::ui::theme::color32;
use crate::ui::widgets::switch;

const FOOT_HEIGHT: f32 = 36.0;
const SOURCES: [(Source, &str, &str); 2] = [
    (Source::Recordings, "Recordings", "Takes from the corpora in the Studio"),
    (Source::OwnVoice, "My voice", "Your own plain take, changed by the computer"),
];

impl Desk<'_> {
    pub fn figure(&mut self, ui: &mut Ui) {
        if self.practice.exercise == Exercise::Copy { self.melodies(ui) } else { self.map(ui) }
    }

    fn size(&self, ui: &Ui) -> egui::Vec2 {
        ui.available_size() - vec2(0.0, FOOT_HEIGHT * self.look.scale)
    }

    fn map(&mut self, ui: &mut Ui) {
        let (look, practice) = (self.look, self.practice);
        let reading = practice.shown().and_then(|own| own.reading.as_ref());
        let mut trail: Vec<_> = practice.trail.iter().copied().chain(reading.map(|own| own.point)).collect();
        let glide_s = if trail.len() > 1 { GLIDE_S } else { 0.0 };
        if let Some(head) = trail.last_mut() {
            *head = [0, 1].map(|axis| ui.ctx().animate_value_with_time(Id::unique(("dot", axis)), head[axis], glide_s));
        }
        let emotion = if practice.everyday_sentences.is_some() { "neutral" } else { practice.emotion() };
        let best = self.diary.best(emotion).filter(|_| practice.everyday_sentences.is_none());
        let aim = Aim {
            art: self.art(),
            target: self.label(emotion),
            trail: &trail,
            verdict: reading.and_then(|own| own.verdict),
            best: best.and_then(|own| Some(own.reading.as_ref()?.point)),
        };
        let words = format!("The map, with {emotion} as the target and a trail of {} steps", trail.len());
        draw(ui, look, self.size(ui), &words, |pen, _| aim.draw(pen));
        ui.horizontal(|ui| {
            let arousal = reading.and_then(|own| own.arousal).map(|own| format!("Arousal: {}", arousal_level(own)));
            let adapted = if self.diary.is_adapted { " · adapted map" } else { "" };
            ui.label(look.muted(arousal.unwrap_or("Steer the dot into the bright region".into()) + adapted).small());
            if let Some(best) = best {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    let button = ui.button("★ Best so far").on_hover_text(format!("Play “{}”", best.entry.take.prompt));
                    self.on_click(button, Step::Play(best.entry.take.id));
                });
            }
        });
    }

    fn melodies(&mut self, ui: &mut Ui) {
        let (look, practice) = (self.look, self.practice);
        let is_synthetic = practice.source() == Source::OwnVoice;
        split_row(
            ui,
            |ui| caption(ui, look, if is_synthetic { "Synthetic model" } else { "Recorded model" }),
            |ui| {
                let chosen = practice.has_examples().then(|| switch(ui, look, practice.source(), &SOURCES));
                self.steps.extend(chosen.flatten().map(Step::ChooseSource));
            },
        );
        let (title, words) = match practice.model() {
            Some(Some(model)) => return self.duet(ui, model),
            _ if is_synthetic && self.art().map.norms().is_empty() => (
                "This map cannot make a model",
                "It does not know each emotion’s melody and pace. Train it on voiced sentences, or choose another.",
            ),
            None if practice.purpose() == Purpose::Plain => (
                "First, say it plainly",
                "The computer then gives your own voice the emotion’s melody, pace and loudness, for you to copy.",
            ),
            Some(None) => ("No melody was found in the model", "Choose other words, or go on to the next."),
            None => return,
        };
        invitation(ui, look, title, words, |_| {});
    }

    fn duet(&mut self, ui: &mut Ui, model: &Model) {
        let (look, practice) = (self.look, self.practice);
        let (comparison, color) = (practice.comparison(), self.color(practice.emotion()));
        let duet = Duet {
            model: &model.said.melody.frames,
            color,
            own: comparison.map_or(&[], |own| &own.semitones),
            own_hz: comparison.map(|own| own.median_hz).or(model.is_synthetic.then_some(model.said.melody.median_hz)),
        };
        let closeness = comparison.and_then(|own| own.mean_gap_semitones);
        let note = match closeness {
            Some(gap) => format!("Lined up, yours is {gap:.1} semitones from it on average."),
            None if model.is_synthetic => "Your own plain take, changed by the computer.".to_owned(),
            None => "Follow its shape at your own pitch.".to_owned(),
        };
        ui.add(egui::Label::new(look.muted(note).small()).truncate());
        let words = if comparison.is_some() { "Both melodies" } else { "The model’s melody" };
        draw(ui, look, self.size(ui), words, |pen, _| duet.draw(pen));
        split_row(
            ui,
            |ui| {
                let yours = comparison.map(|_| (2.6, look.palette.text, "Yours"));
                for (thickness, color, name) in [(8.0, color, "Model")].into_iter().chain(yours) {
                    let (rect, _) = ui.allocate_exact_size(vec2(22.0, thickness) * look.scale, Sense::hover());
                    ui.painter().rect_filled(rect, 4.0 * look.scale, color32(color));
                    ui.label(look.muted(name).small());
                }
            },
            |ui| {
                if !model.is_synthetic {
                    self.on_click(ui.button("Another model"), Step::AnotherModel);
                }
            },
        );
    }
}
