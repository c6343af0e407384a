//! One take, for the therapist: what the map heard, the vowel's bounds, and the last word on it.

use egui::Ui;

use crate::draw::{Outline, or_dash};
use crate::formats::audio;
use crate::live::therapy::{Sitting, VisitFile};
use crate::live::{Action, Query, Report};
use crate::records::people::{self, Person, Role};
use crate::records::prompt_lists::Prompt;
use crate::records::visits::{self, Attempt, Item, Ruling};
use crate::records::{Id, takes::Take};
use crate::ui::dialogs::{button_row, dialog};
use crate::ui::layout::{form_row, split_row, waiting};
use crate::ui::widgets::{menu, picker, primary_button};
use crate::ui::{Stage, waveform};

/// Under this probability, the therapist is asked to listen.
const CLOSE_CALL: f32 = 0.6;
const BRING_BACK: &str = "Bring back the deleted take";
const NOT_SAVED: &str = "That was not saved";

#[derive(Default)]
pub(super) struct TakeCard {
    outline: Query<Take, Option<Outline>>,
    clients: Query<(), Vec<Person>>,
    moving: Option<Move>,
}

struct Move {
    take: Id,
    client: Person,
    prompt: Prompt,
}

#[derive(Clone, Copy)]
enum Chore {
    Move,
    Delete,
    Restore(Id),
    FindVowel,
    Prefer(Id),
}

impl TakeCard {
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, file: &VisitFile, sitting: &mut Sitting) {
        let (look, number) = (stage.look, sitting.reviewed(&file.assessment));
        let item = &file.assessment.items[number];
        let Some(attempt) = item.attempts.first() else {
            let words =
                if item.unable { "Noted as not yet produced." } else { "Press Record, and the take appears here." };
            if let Some(&take) = item.deleted.first()
                && ui.button(BRING_BACK).clicked()
            {
                stage.act(Action::RestoreTake(take));
            }
            return waiting(ui, look, words);
        };
        let title = |ui: &mut Ui| {
            ui.label(look.bold(&item.prompt.text, 15.0));
            ui.label(file.art.outcome_words(&item.outcome()));
            let close = item.verdict().is_some_and(|verdict| verdict.probability < CLOSE_CALL) && !item.is_overruled();
            let doubts: Vec<&str> =
                close.then_some("a close call, so listen").into_iter().chain(attempt.take.flags.words()).collect();
            if !doubts.is_empty() {
                ui.label(look.warning(doubts.join(", ")));
            }
        };
        split_row(ui, title, |ui| {
            if sitting.is_recording() {
                ui.disable();
            }
            self.more(ui, stage, file, item);
            if ui.button("Redo").clicked() {
                sitting.record(stage.session, &file.assessment, number);
            }
            if ui.button("▶ Replay").clicked() {
                stage.session.play_take(attempt.take.id);
            }
        });
        self.bounds(ui, stage, attempt);
        let measures = attempt.score.as_ref().and_then(|score| score.measures);
        let [f0, f1, f2] =
            measures.map_or([None; 3], |own| [own.f0_hz, own.f1_hz, own.f2_hz]).map(|hz| or_dash(hz, 0, " Hz"));
        let figures = look.muted(format!("Pitch {f0}   F1 {f1}   F2 {f2}"));
        split_row(ui, |ui| drop(ui.label(figures)), |ui| ruling(ui, stage, file, item));
        self.move_dialog(ui, stage, file);
    }

    fn more(&mut self, ui: &mut Ui, stage: &mut Stage, file: &VisitFile, item: &Item) {
        let (take, item_id) = (item.attempts[0].take.id, item.id);
        let mut chores = vec![
            (Chore::Move, "Move to another client or prompt…".to_owned()),
            (Chore::Delete, "Delete this take".to_owned()),
        ];
        chores.extend(item.attempts[0].vowel_s.map(|_| (Chore::FindVowel, "Find the vowel automatically".to_owned())));
        chores.extend(item.deleted.first().map(|&take| (Chore::Restore(take), BRING_BACK.to_owned())));
        for other in &item.attempts[1..] {
            let time =
                other.take.made_at.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%H:%M:%S").to_string();
            chores.push((Chore::Prefer(other.take.id), format!("Use the take of {time} instead")));
        }
        let clerk = stage.session.clerk();
        match menu(ui, "This take", &chores) {
            Some(Chore::Move) => {
                self.moving = Some(Move { take, client: file.client.clone(), prompt: item.prompt.clone() })
            }
            Some(Chore::Delete) => stage.act(Action::DeleteTake(take)),
            Some(Chore::Restore(take)) => stage.act(Action::RestoreTake(take)),
            Some(Chore::FindVowel) => clerk.change(NOT_SAVED, move |db| visits::set_vowel_bounds(db, take, None)),
            Some(Chore::Prefer(other)) => clerk.change(NOT_SAVED, move |db| visits::attach(db, other, item_id)),
            None => {}
        }
    }

    fn bounds(&mut self, ui: &mut Ui, stage: &Stage, attempt: &Attempt) {
        let (clerk, take) = (stage.session.clerk(), attempt.take.id);
        let height = ui.available_height() - ui.spacing().interact_size.y - ui.spacing().item_spacing.y;
        // Why a file cannot be read is already said with its outcome.
        let outline = self.outline.get(clerk, attempt.take.clone(), |records, take| {
            Ok(audio::read(records.audio_path(&take)).ok().map(|sound| Outline::new(&sound)))
        });
        let Some(outline) = outline.as_deref().and_then(Option::as_ref) else {
            return ui.add_space(height + ui.spacing().item_spacing.y);
        };
        let found_s = attempt.score.as_ref().and_then(|score| Some(score.measures?.bounds_s));
        let bounds_s = attempt.vowel_s.or(found_s).unwrap_or([0.0, outline.duration_s]);
        if let Some(moved) = ui.push_id(take, |ui| waveform::show(ui, stage.look, outline, bounds_s, height)).inner {
            clerk.change(NOT_SAVED, move |db| visits::set_vowel_bounds(db, take, Some(moved)));
        }
    }

    fn move_dialog(&mut self, ui: &Ui, stage: &Stage, file: &VisitFile) {
        let (look, clerk, Some(moving)) = (stage.look, stage.session.clerk(), &mut self.moving) else { return };
        let clients = self.clients.get(clerk, (), |records, ()| records.read(|db| people::list(db, Role::Client)));
        let (width, mut closed) = (280.0 * look.scale, false);
        closed |= dialog(ui, look, "Move the take", 420.0, |ui| {
            form_row(ui, look, "Client", |ui| {
                picker(ui, "To client", &moving.client.name.clone(), width, |ui| {
                    for client in clients.iter().flat_map(|clients| clients.iter()) {
                        ui.selectable_value(&mut moving.client, client.clone(), &client.name);
                    }
                })
            });
            form_row(ui, look, "Prompt", |ui| {
                picker(ui, "To prompt", &moving.prompt.text.clone(), width, |ui| {
                    for Item { prompt, .. } in &file.assessment.items {
                        ui.selectable_value(&mut moving.prompt, prompt.clone(), &prompt.text);
                    }
                })
            });
            ui.label(look.muted(
                "It goes into that client’s assessment of the same day, and counts in place of any take there.",
            ));
            button_row(ui, look, |ui| {
                if ui.add(primary_button(look, "Move")).clicked() {
                    let (take, client, prompt, from) =
                        (moving.take, moving.client.id, moving.prompt.clone(), file.assessment.visit.clone());
                    clerk.carry_out("The take was not moved", move |records| {
                        records.write(|db| visits::move_take(db, take, &from, client, &prompt))?;
                        Ok(Some(Report::success("The take was moved", "")))
                    });
                    closed = true;
                }
                closed |= ui.button("Cancel").clicked();
            });
        });
        self.moving.take_if(|_| closed);
    }
}

fn ruling(ui: &mut Ui, stage: &Stage, file: &VisitFile, item: &Item) {
    let (attempt, target) = (&item.attempts[0], &item.prompt.vowel);
    let name = |ruling: &Option<Ruling>| match ruling {
        None => "Go by the map".to_owned(),
        Some(Ruling::Heard(vowel)) if vowel == target => "I heard it as intended".to_owned(),
        Some(Ruling::Heard(vowel)) => format!("I heard {}", file.art.style(vowel).text),
        Some(Ruling::Distorted) => "I heard no clear vowel".to_owned(),
        Some(Ruling::Excluded) => "Exclude this take".to_owned(),
    };
    picker(ui, "Your ruling", &name(&attempt.ruling), 200.0 * stage.look.scale, |ui| {
        let others = file.art.scorer.vowels().into_iter().filter(|vowel| vowel != target).map(Ruling::Heard);
        let rulings = [Ruling::Heard(target.clone()), Ruling::Excluded, Ruling::Distorted].into_iter().chain(others);
        for ruling in [None].into_iter().chain(rulings.map(Some)) {
            if ui.selectable_label(ruling == attempt.ruling, name(&ruling)).clicked() {
                let take = attempt.take.id;
                stage.session.clerk().change(NOT_SAVED, move |db| visits::set_ruling(db, take, ruling.as_ref()));
            }
        }
    });
}
