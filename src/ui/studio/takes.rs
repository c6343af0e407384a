//! The takes of one prompt and emotion: hearing them, choosing which counts, and moving their bounds.

use egui::Ui;

use super::grid::{emotion_words, prompt_words};
use super::prompter::PrompterScreen;
use super::{Focus, StudioScreen};
use crate::draw::{Outline, capitalised};
use crate::formats::audio;
use crate::live::studio::Overview;
use crate::live::{Action, Query};
use crate::records::Id;
use crate::records::corpora::NONE_OF_THESE;
use crate::records::corpora::takes::{self, CorpusTake, Slot};
use crate::records::takes::{self as stored, Take};
use crate::ui::dialogs::{button_row, dialog};
use crate::ui::layout::{LIST_ITEM_HEIGHT, list_item};
use crate::ui::widgets::primary_button;
use crate::ui::{Stage, waveform};

const WAVEFORM_HEIGHT: f32 = 130.0;

pub(super) struct TakesDialog {
    cell: Slot,
    shown: Option<Id>,
    outline: Query<Id, Outline>,
}

pub(super) fn answer_words(answer: &str) -> &str {
    if answer == NONE_OF_THESE { "none of these" } else { answer }
}

/// "anger 3, sadness 1", with the most votes first.
pub(super) fn votes_in_words(take: &CorpusTake) -> String {
    let mut votes: Vec<_> = take.tally.iter().collect();
    votes.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    votes.iter().map(|(answer, count)| format!("{} {count}", answer_words(answer))).collect::<Vec<_>>().join(", ")
}

impl TakesDialog {
    pub fn new(cell: Slot, shown: Option<Id>) -> Self {
        Self { cell, shown, outline: Query::default() }
    }

    pub fn shares_cell(a: &Slot, b: &Slot) -> bool {
        (a.person, &a.emotion, &a.prompt) == (b.person, &b.emotion, &b.prompt)
    }

    fn list(&mut self, ui: &mut Ui, stage: &Stage, all: &[&CorpusTake], shown: Id) {
        let look = stage.look;
        let has_repeats = all.iter().any(|own| own.slot.repeat > 1);
        egui::ScrollArea::vertical().max_height(4.3 * LIST_ITEM_HEIGHT * look.scale).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for tries in all.chunk_by(|a, b| a.slot.repeat == b.slot.repeat) {
                for (number, own) in (1..).zip(tries) {
                    let name = if has_repeats {
                        format!("Repeat {}, take {number}", own.slot.repeat)
                    } else {
                        format!("Take {number}")
                    };
                    let mut notes = own.take.flags.words();
                    notes.extend(own.counts.then_some("✓ counts"));
                    if list_item(ui, look, own.take.id == shown, &name, &notes.join("  ·  ")).clicked() {
                        self.shown = Some(own.take.id);
                    }
                }
            }
        });
    }

    fn waveform(&mut self, ui: &mut Ui, stage: &Stage, take: &Take) {
        let (clerk, height, its_take) = (stage.session.clerk(), WAVEFORM_HEIGHT * stage.look.scale, take.clone());
        let outline = self
            .outline
            .get(clerk, take.id, move |records, _| Ok(Outline::new(&audio::read(records.audio_path(&its_take))?)));
        let Some(outline) = outline else { return ui.add_space(height + ui.spacing().item_spacing.y) };
        if let Some(moved) =
            waveform::show(ui, stage.look, &outline, take.bounds_s.unwrap_or([0.0, outline.duration_s]), height)
        {
            let id = take.id;
            clerk.change("The bounds were not moved", move |db| {
                stored::save(db, &Take { bounds_s: Some(moved), ..stored::get(db, id)? })
            });
        }
    }
}

impl StudioScreen {
    /// Returns whether it is closed.
    pub(super) fn show_takes(
        &mut self,
        ui: &Ui,
        stage: &mut Stage,
        state: &mut TakesDialog,
        overview: &Overview,
    ) -> bool {
        let (look, corpus) = (stage.look, &overview.corpus);
        let mut all: Vec<_> =
            corpus.takes.iter().filter(|own| TakesDialog::shares_cell(&own.slot, &state.cell)).collect();
        all.sort_by_key(|own| own.slot.repeat);
        let chosen = all.iter().find(|own| Some(own.take.id) == state.shown);
        let Some(&shown) = chosen.or_else(|| all.iter().find(|own| own.counts)) else { return true };
        let (id, mut closed) = (shown.take.id, false);
        let dismissed = dialog(ui, look, &capitalised(emotion_words(&shown.slot.emotion)), 620.0, |ui| {
            ui.add(egui::Label::new(prompt_words(&shown.slot.prompt)).truncate());
            state.list(ui, stage, &all, id);
            state.waveform(ui, stage, &shown.take);
            let note = match votes_in_words(shown) {
                votes if votes.is_empty() => {
                    "Drag the handles to choose the part that is played, exported and trained on.".to_owned()
                }
                votes => format!("Listeners heard: {votes}"),
            };
            ui.label(look.muted(note).small());
            button_row(ui, look, |ui| {
                closed = ui.button("Close").clicked();
                if ui.add(primary_button(look, "Play")).clicked() {
                    stage.session.play_take(id);
                }
                if ui.add_enabled(!shown.counts, egui::Button::new("Make this one count")).clicked() {
                    stage.session.clerk().change("The take was not chosen", move |db| takes::choose(db, id));
                }
                if ui.button("Record again").clicked() {
                    let screen = PrompterScreen::new(corpus, shown.slot.person, Some(shown.slot.clone()));
                    (self.focus, closed) = (Some(Focus::Prompter(screen)), true);
                }
                // It closes, so that the offer to undo can be reached.
                if ui.button("Delete").clicked() {
                    stage.act(Action::DeleteTake(id));
                    closed = true;
                }
            });
        });
        if closed || dismissed {
            stage.session.stop_playing();
        }
        closed || dismissed
    }
}
