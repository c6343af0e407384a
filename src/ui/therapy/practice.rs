//! The practice game, with the therapist's controls beside it.

use egui::{Button, Slider, Ui, vec2};

use super::{Desk, Page};
use crate::draw::therapy::Playground;
use crate::draw::{Color, or_dash};
use crate::live::Session;
use crate::live::therapy::{ClientFile, Practice};
use crate::maps::MapKind;
use crate::practice::therapy::game::Goal;
use crate::signal::music::{Note, hertz, semitones};
use crate::ui::canvas::draw;
use crate::ui::layout::{beside, card, heading, scrolling, split_row};
use crate::ui::theme::{Look, color32};
use crate::ui::widgets::{primary_button, switch};
use crate::ui::{Stage, map_picker};

const REWARD_S: f64 = 1.2;

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Vowel,
    Pair,
    Pitch,
    Loudness,
}

const AIMS: [(Aim, &str, &str); 4] = [
    (Aim::Vowel, "Vowel", ""),
    (Aim::Pair, "Pair", "Two vowels in turn"),
    (Aim::Pitch, "Pitch", ""),
    (Aim::Loudness, "Loudness", ""),
];

pub(super) struct PracticePage {
    name: String,
    practice: Practice,
    shows_controls: bool,
    /// When the last hit was, by the window's clock.
    hit_at_s: Option<f64>,
}

impl PracticePage {
    pub fn new(session: &Session, file: &ClientFile) -> Self {
        let practice = Practice::new(session, file.client.id, file.exercises.first());
        Self { name: file.client.name.clone(), practice, shows_controls: true, hit_at_s: None }
    }

    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, desk: &mut Desk) {
        let (look, now_s) = (stage.look, ui.input(|input| input.time));
        stage.listens = true;
        if stage.entered {
            self.practice.game.skip_to(stage.session.heard().now_s);
        }
        if self.practice.update(stage.session) {
            self.hit_at_s = Some(now_s);
        }
        let game = &mut self.practice.game;
        let controls = |ui: &mut Ui| {
            let pause = if game.paused { primary_button(look, "Go on") } else { Button::new("Pause") };
            game.paused ^= ui
                .add(pause.min_size(vec2(110.0 * look.scale, 0.0)))
                .on_hover_text("Nothing is scored while you talk")
                .clicked();
            self.shows_controls ^=
                ui.button(if self.shows_controls { "Hide controls" } else { "Show controls" }).clicked();
        };
        if heading(ui, look, Some("Clients"), &self.name, controls) {
            desk.next = Some(Page::Clients);
        }
        let mut field = ui.available_rect_before_wrap();
        if self.shows_controls {
            let side;
            (side, field) = beside(field, look, 280.0 * look.scale);
            card(ui, look, "controls", side, |ui| scrolling(ui, "controls", |ui| self.controls(ui, stage, desk)));
        }
        let reward =
            self.hit_at_s.map(|then_s| ((now_s - then_s) / REWARD_S) as f32).filter(|age| (0.0..1.0).contains(age));
        if reward.is_some() {
            ui.ctx().request_repaint();
        }
        card(ui, look, "playground", field, |ui| {
            let (game, art) = (&self.practice.game, stage.session.map(MapKind::Vowel));
            let words = format!("Hits: {}", game.hits());
            draw(ui, look, ui.available_size(), &words, |pen, _| Playground { game, art, reward }.draw(pen));
        });
    }

    fn controls(&mut self, ui: &mut Ui, stage: &mut Stage, desk: &Desk) {
        let (look, width) = (stage.look, ui.available_width());
        ui.spacing_mut().slider_width = width;
        ui.scope(|ui| self.aim(ui, stage));
        let game = &mut self.practice.game;
        match game.goal.clone() {
            Goal::Vowels(labels) => {
                self.vowels(ui, stage, &labels);
                map_picker::show(ui, MapKind::Vowel, width, stage.session, stage.outcome);
            }
            Goal::Pitch => {
                let pitch = &mut game.targets[0].centre[1];
                let words = format!("{:.0} Hz, {}", hertz(*pitch), Note::nearest(hertz(*pitch)));
                slider(ui, look, "Target pitch", words, pitch, semitones(70.0)..=semitones(700.0));
            }
            Goal::Loudness => {
                let level_db = &mut game.targets[0].centre[1];
                slider(ui, look, "Target loudness", or_dash(Some(*level_db), 0, " dB"), level_db, -55.0..=-5.0);
            }
        }
        let game = &mut self.practice.game;
        slider(ui, look, "Target size", format!("{:.0} %", 100.0 * game.size), &mut game.size, 0.4..=2.5);
        slider(ui, look, "Hold time", format!("{:.1} s", game.hold_s), &mut game.hold_s, 0.2..=5.0);
        ui.label(look.muted("Move the target to their own"));
        ui.columns_const(|[left, right]| {
            let size = vec2(left.available_width(), 28.0 * look.scale);
            if left.add_sized(size, Button::new("Best take")).on_hover_text("From their latest assessment").clicked() {
                self.practice.aim_at_best_take(stage.session, desk.scorers.clone());
            }
            if right.add_sized(size, Button::new("Last sound")).clicked() {
                self.practice.aim_at_last_sound(stage.session);
            }
        });
        ui.checkbox(&mut self.practice.chime, "Chime at each hit");
    }

    fn aim(&mut self, ui: &mut Ui, stage: &Stage) {
        let count = stage.session.map(MapKind::Vowel).styles.len();
        let (aim, first) = match &self.practice.game.goal {
            Goal::Vowels(labels) => (if labels.len() == 1 { Aim::Vowel } else { Aim::Pair }, labels[0]),
            Goal::Pitch => (Aim::Pitch, 0),
            Goal::Loudness => (Aim::Loudness, 0),
        };
        ui.spacing_mut().button_padding.x = 8.0 * stage.look.scale;
        // A map with no named vowels has none to aim at.
        let aims = &AIMS[if count < 2 { 2 } else { 0 }..];
        let goal = match ui.horizontal(|ui| switch(ui, stage.look, aim, aims)).inner.filter(|chosen| *chosen != aim) {
            None => return,
            Some(Aim::Vowel) => Goal::Vowels(vec![first]),
            Some(Aim::Pair) => Goal::Vowels(vec![first, (first + 1) % count]),
            Some(Aim::Pitch) => Goal::Pitch,
            Some(Aim::Loudness) => Goal::Loudness,
        };
        self.practice.set_goal(stage.session, goal);
    }

    /// A click takes the place of the vowel that was chosen longest ago.
    fn vowels(&mut self, ui: &mut Ui, stage: &Stage, chosen: &[usize]) {
        let look = stage.look;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0) * look.scale;
            ui.spacing_mut().button_padding.x = 4.0;
            for (label, style) in stage.session.map(MapKind::Vowel).styles.iter().enumerate() {
                let is_chosen = chosen.contains(&label);
                let (fill, ink) =
                    if is_chosen { (style.color, Color::INK) } else { (look.palette.well, look.palette.text) };
                let button = Button::new(look.bold(&style.text, 16.0).color(color32(ink))).fill(color32(fill));
                let button = button.stroke((if is_chosen { 2.0 } else { 0.0 }, color32(look.palette.text)));
                if ui.add(button.min_size(vec2(36.0, 34.0) * look.scale)).clicked() && !is_chosen {
                    self.practice.set_goal(stage.session, Goal::Vowels([&chosen[1..], &[label]].concat()));
                }
            }
        });
    }
}

fn slider(ui: &mut Ui, look: Look, name: &str, words: String, value: &mut f32, range: std::ops::RangeInclusive<f32>) {
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 20.0 * look.scale);
        ui.visuals_mut().widgets.inactive.fg_stroke.color = color32(look.palette.text);
        split_row(ui, |ui| drop(ui.label(look.muted(name))), |ui| drop(ui.label(words)));
        ui.add(Slider::new(value, range).show_value(false).clamping(egui::SliderClamping::Edits)).accessible_name(name);
    });
}
