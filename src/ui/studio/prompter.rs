//! The prompter: one prompt in large type, and how its take is going.

use egui::{Align, Button, Key, Label, Layout, Modifiers, Rect, Ui, UiBuilder, vec2};

use super::grid::{emotion_words, prompt_words};
use super::save_plan;
use crate::draw::{MapView, Scene, capitalised, emotion_card};
use crate::live::studio::{Overview, Prompter};
use crate::live::{Recording, Session};
use crate::records::Id;
use crate::records::corpora::takes::Slot;
use crate::records::corpora::{Corpus, Plan};
use crate::records::takes::Flags;
use crate::ui::dialogs::{button_row, dialog};
use crate::ui::layout::{above, beside, card, form_row, heading, invitation, split_row};
use crate::ui::theme::{Look, color32, family};
use crate::ui::widgets::{badge, primary_button, switch};
use crate::ui::{LiveScreen, Stage, canvas};

const PAUSES_S: std::ops::RangeInclusive<f32> = 0.5..=5.0;
const LARGEST_TYPE: f32 = 52.0;
const SMALLEST_TYPE: f32 = 16.0;

pub(super) struct PrompterScreen {
    prompter: Prompter,
    /// As it is being changed in the options.
    options: Option<Plan>,
    /// What was heard before this was someone else.
    opened_s: Option<f64>,
}

impl PrompterScreen {
    pub fn new(corpus: &Corpus, person: Id, first: Option<Slot>) -> Box<Self> {
        Box::new(Self { prompter: Prompter::new(corpus, person, first), options: None, opened_s: None })
    }

    pub fn stop(&mut self, session: &mut Session) {
        self.prompter.stop(session);
    }

    /// Returns whether the user leaves it.
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, overview: &Overview) -> bool {
        let (look, corpus, plan) = (stage.look, &overview.corpus, &overview.corpus.plan);
        let Some(speaker) = corpus.speaker(self.prompter.person) else { return true };
        self.prompter.update(stage.session, plan);
        let opened_s = *self.opened_s.get_or_insert(stage.session.heard().now_s);
        stage.listens = self.prompter.current().is_some();
        let between_takes = self.prompter.is_between_takes(stage.session);
        let mut leave = heading(ui, look, Some("Speakers"), &speaker.person.name, |ui| {
            if ui.add_enabled(between_takes, Button::new("Options")).clicked() {
                self.prompter.stop(stage.session);
                self.options = Some(plan.clone());
            }
            let mut shows_trail = plan.shows_trail;
            if ui
                .checkbox(&mut shows_trail, "Emotion trail")
                .on_hover_text("Hide it, so that it does not steer the speaker")
                .changed()
            {
                save_plan(stage, Plan { shows_trail, ..plan.clone() });
            }
            ui.add_space(8.0 * look.scale);
            ui.label(look.muted(format!("{} left", self.prompter.left())));
        });
        let (mut main, foot) = above(ui.available_rect_before_wrap(), look, -56.0 * look.scale);
        if plan.shows_trail && self.prompter.current().is_some() {
            let side;
            (main, side) = beside(main, look, -main.width() * 0.42);
            card(ui, look, "trail", side, |ui| trail(ui, stage, opened_s));
        }
        card(ui, look, "prompt", main, |ui| match self.prompter.current().cloned() {
            Some(slot) => self.show_prompt(ui, stage, plan, &slot),
            None => invitation(ui, look, "That was the last one", "Every prompt has a take.", |ui| {
                leave |= ui.add(primary_button(look, "Done")).clicked();
            }),
        });
        card(ui, look, "last take", foot, |ui| self.show_last_take(ui, stage, corpus));
        self.show_options(ui, stage);
        leave
    }

    fn show_prompt(&mut self, ui: &mut Ui, stage: &mut Stage, plan: &Plan, slot: &Slot) {
        let (look, palette) = (stage.look, stage.look.palette);
        let (head, rest) = above(ui.available_rect_before_wrap(), look, 64.0 * look.scale);
        let (middle, controls) = above(rest, look, -84.0 * look.scale);
        let centred = |ui: &mut Ui, rect: Rect| {
            ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Center)))
        };
        let head = &mut centred(ui, head);
        head.spacing_mut().item_spacing.y = 0.0;
        head.add(
            Label::new(look.bold(capitalised(emotion_words(&slot.emotion)), 32.0).color(color32(palette.accent)))
                .truncate(),
        );
        if plan.repeats > 1 {
            head.label(look.muted(format!("Repeat {} of {}", slot.repeat, plan.repeats.max(slot.repeat))));
        }
        large_text(ui, look, middle, prompt_words(&slot.prompt));

        let ui = &mut centred(ui, controls);
        let recording = self.prompter.stage(stage.session);
        ui.label(match (recording, self.prompter.trouble()) {
            (Recording::Idle, Some(trouble)) => look.warning(trouble),
            (Recording::Idle, None) if plan.hands_free => {
                look.muted("Once started, each take begins and ends with the speech.")
            }
            (Recording::Idle, None) => look.muted("Click or press the space bar to begin, and again to end."),
            _ if stage.session.is_playing() => look.muted("Playing…"),
            (Recording::Waiting, _) => look.bold("Speak when you are ready", 16.0).color(color32(palette.good)),
            (Recording::Speaking { seconds }, _) => {
                look.bold(format!("● Recording  {seconds:.0} s"), 16.0).color(color32(palette.danger))
            }
            (Recording::Saving, _) => look.muted("Saving…"),
        });
        let stops = self.prompter.is_running() || matches!(recording, Recording::Speaking { .. });
        let verb = match (stops, plan.hands_free) {
            (true, true) => "Pause",
            (true, false) => "Stop",
            (false, true) => "Start",
            (false, false) => "Record",
        };
        let size = vec2(170.0, 42.0) * look.scale;
        let place = Rect::from_center_size(controls.center_bottom() - vec2(0.0, size.y / 2.0), size);
        let is_modal = ui.ctx().memory(|memory| memory.top_modal_layer().is_some() || memory.focused().is_some());
        let pressed = !is_modal && ui.input_mut(space_pressed);
        match (ui.put(place, primary_button(look, verb)).clicked() || pressed, stops) {
            (true, true) => self.prompter.stop(stage.session),
            (true, false) => self.prompter.start(stage.session, plan),
            (false, _) => {}
        }
        let beside = Rect::from_min_size(place.right_top() + vec2(10.0 * look.scale, 0.0), vec2(size.x * 0.45, size.y));
        if self.prompter.is_between_takes(stage.session)
            && self.prompter.left() > 1
            && ui.put(beside, Button::new("Skip")).clicked()
        {
            self.prompter.skip(stage.session);
        }
    }

    fn show_last_take(&mut self, ui: &mut Ui, stage: &mut Stage, corpus: &Corpus) {
        let (look, last) = (stage.look, self.prompter.last_take().and_then(|id| corpus.take(id)));
        let verdict = |ui: &mut Ui| {
            let Some(last) = last else {
                return drop(ui.label(look.muted("Each take is checked as soon as it ends.")));
            };
            let (sign, color, title) = match last.take.flags.words().join(", ") {
                faults if faults.is_empty() => ("✓", look.palette.good, "Last take: clean".to_owned()),
                faults => ("!", look.palette.warning, format!("Last take: {faults}")),
            };
            badge(ui, look, sign, color);
            ui.label(look.bold(title, 15.0));
            let said = format!("{}, “{}”", last.slot.emotion, last.slot.prompt);
            ui.label(look.muted(remedy(last.take.flags).map_or(said, String::from)));
        };
        split_row(ui, verdict, |ui| {
            let can_change = last.is_some() && self.prompter.is_between_takes(stage.session);
            if ui.add_enabled(can_change, Button::new("Redo")).on_hover_text("The earlier take is kept too").clicked() {
                self.prompter.redo(stage.session);
            }
            if let (true, Some(last)) = (ui.add_enabled(can_change, Button::new("Play")).clicked(), last) {
                stage.session.play_take(last.take.id);
            }
        });
    }

    fn show_options(&mut self, ui: &Ui, stage: &Stage) {
        let (look, Some(plan), mut done) = (stage.look, &mut self.options, false) else { return };
        let dismissed = dialog(ui, look, "How it is recorded", 480.0, |ui| {
            let orders = [(false, "One emotion at a time", ""), (true, "Shuffled", "")];
            form_row(ui, look, "Order", |ui| {
                plan.shuffled = switch(ui, look, plan.shuffled, &orders).unwrap_or(plan.shuffled)
            });
            let ways = [(true, "Hands-free", ""), (false, "By click or key", "")];
            form_row(ui, look, "Takes", |ui| {
                plan.hands_free = switch(ui, look, plan.hands_free, &ways).unwrap_or(plan.hands_free)
            });
            ui.add_enabled_ui(plan.hands_free, |ui| {
                form_row(ui, look, "Ending pause", |ui| {
                    ui.spacing_mut().slider_width = 240.0 * look.scale;
                    let slider = egui::Slider::new(&mut plan.pause_s, PAUSES_S).step_by(0.1).show_value(false);
                    ui.add(slider).accessible_name("Ending pause");
                    ui.label(format!("{:.1} s", plan.pause_s));
                });
                form_row(ui, look, "", |ui| {
                    ui.label(look.muted("Make it longer for a speaker who pauses within a line.").small())
                });
            });
            button_row(ui, look, |ui| done = ui.add(primary_button(look, "Done")).clicked());
        });
        if let Some(plan) = self.options.take_if(|_| done || dismissed) {
            self.prompter.reorder(&plan);
            save_plan(stage, plan);
            ui.ctx().request_repaint();
        }
    }
}

/// A key that is held down counts once.
fn space_pressed(input: &mut egui::InputState) -> bool {
    let is_fresh =
        |event: &egui::Event| matches!(event, egui::Event::Key { key: Key::Space, pressed: true, repeat: false, .. });
    input.events.iter().any(is_fresh) && input.consume_key(Modifiers::NONE, Key::Space)
}

fn remedy(flags: Flags) -> Option<&'static str> {
    let remedies = [
        (flags.clipped, "Turn the input level down."),
        (flags.dropout, "Some sound was lost. Closing other programs helps."),
        (flags.cut_off, "The speech touches an end of the take."),
        (flags.quiet, "Move closer, or turn the input level up."),
        (flags.noisy, "Move closer, or quieten the room."),
    ];
    remedies.into_iter().find_map(|(flagged, remedy)| flagged.then_some(remedy))
}

/// In the middle of `area`, in the largest type that fits.
fn large_text(ui: &mut Ui, look: Look, area: Rect, text: &str) {
    let laid_out = |size: f32| {
        let font = egui::FontId::new((size * look.scale).round(), family(false));
        let mut job =
            egui::text::LayoutJob::simple(text.to_owned(), font, color32(look.palette.text), area.width() * 0.94);
        job.halign = Align::Center;
        ui.painter().layout_job(job)
    };
    let sizes = std::iter::successors(Some(LARGEST_TYPE), |size| Some(size * 0.8).filter(|&size| size > SMALLEST_TYPE));
    let galley =
        sizes.map(laid_out).find(|galley| galley.size().y <= area.height()).unwrap_or_else(|| laid_out(SMALLEST_TYPE));
    let top = (area.center().y - galley.size().y / 2.0).max(area.top());
    ui.painter().with_clip_rect(area).galley(egui::pos2(area.center().x, top), galley, color32(look.palette.text));
    crate::ui::widgets::describe(ui, "prompt", area, || format!("Say: {text}"));
}

fn trail(ui: &mut Ui, stage: &Stage, from_s: f64) {
    let mut scene = Scene { emotion_view: MapView::Regions, ..LiveScreen::default().scene(stage.session, stage.look) };
    let heard = &mut scene.heard;
    heard.emotions = &heard.emotions[heard.emotions.partition_point(|step| step.time_s < from_s)..];
    heard.utterances = &heard.utterances[heard.utterances.partition_point(|said| said.end_s < from_s)..];
    canvas::draw(ui, stage.look, ui.available_size(), "The live emotion map", |pen, area| {
        emotion_card(pen, area, &scene)
    });
}
