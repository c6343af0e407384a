//! What a speaker has recorded and has left: a row for each prompt, and a column for each emotion.

use std::collections::HashMap;

use egui::{Align, Button, Label, Layout, RichText, Ui, vec2};

use crate::draw::Font;
use crate::live::studio::Overview;
use crate::records::Id;
use crate::records::corpora::distinct;
use crate::records::corpora::takes::Slot;
use crate::ui::layout::rows;
use crate::ui::theme::{Look, color32};

const ROW_HEIGHT: f32 = 34.0;
const LEAST_CELL_WIDTH: f32 = 58.0;
const MOST_CELL_WIDTH: f32 = 80.0;
const LEAST_PROMPT_WIDTH: f32 = 170.0;
const GAP: f32 = 3.0;

/// The takes that count in one cell.
#[derive(Clone, Copy, Default)]
struct Cell {
    takes: u32,
    flagged: bool,
}

pub(super) fn prompt_words(prompt: &str) -> &str {
    if prompt.is_empty() { "(no text)" } else { prompt }
}

pub(super) fn emotion_words(emotion: &str) -> &str {
    if emotion.is_empty() { "(no label)" } else { emotion }
}

/// Returns the first slot of the cell that was clicked.
pub(super) fn show(ui: &mut Ui, look: Look, overview: &Overview, person: Id) -> Option<Slot> {
    let (plan, scale) = (&overview.corpus.plan, look.scale);
    let own: Vec<_> = overview.corpus.counted().filter(|take| take.slot.person == person).collect();
    let mut cells: HashMap<(&String, &String), Cell> = HashMap::new();
    for own in &own {
        let cell = cells.entry((&own.slot.prompt, &own.slot.emotion)).or_default();
        *cell = Cell { takes: cell.takes + 1, flagged: cell.flagged || own.take.flags != Default::default() };
    }
    let prompts = distinct(plan.prompts.iter().chain(own.iter().map(|own| &own.slot.prompt)));
    let emotions = distinct(plan.emotions.iter().chain(own.iter().map(|own| &own.slot.emotion)));
    let (room, columns) = (ui.available_width() / scale - 16.0, emotions.len() as f32);
    let cell_width = ((room - LEAST_PROMPT_WIDTH) / columns - GAP).clamp(LEAST_CELL_WIDTH, MOST_CELL_WIDTH);
    let longest =
        prompts.iter().map(|prompt| Font::regular(14.0, look.palette.text).width_of(prompt)).fold(0.0, f32::max);
    let prompt_width = (room - columns * (cell_width + GAP)).min(longest + 24.0).max(LEAST_PROMPT_WIDTH);
    let words = |ui: &mut Ui, width: f32, layout: Layout, text: RichText| {
        let size = vec2(width, ROW_HEIGHT) * scale;
        ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            ui.add(Label::new(text).truncate());
        });
    };
    let (left, centred) =
        (Layout::left_to_right(Align::Center), Layout::centered_and_justified(egui::Direction::LeftToRight));
    let mut clicked = None;
    egui::ScrollArea::horizontal().id_salt("grid").show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, 0.0) * scale;
        ui.horizontal(|ui| {
            words(ui, prompt_width, left, look.muted("Click a cell to hear or record it").small());
            emotions.iter().for_each(|emotion| words(ui, cell_width, centred, look.bold(emotion_words(emotion), 12.0)));
        });
        rows(ui, "prompts", ROW_HEIGHT * scale, prompts.len(), |ui, row| {
            ui.horizontal(|ui| {
                let prompt = &prompts[row];
                words(ui, prompt_width, left, prompt_words(prompt).into());
                for emotion in &emotions {
                    let cell = cells.get(&(prompt, emotion)).copied().unwrap_or_default();
                    let wanted =
                        if plan.prompts.contains(prompt) && plan.emotions.contains(emotion) { plan.repeats } else { 0 };
                    let button = cell_button(look, cell, wanted).min_size(vec2(cell_width, ROW_HEIGHT) * scale);
                    let flag = if cell.flagged { ", flagged" } else { "" };
                    let name = format!("{emotion}, {prompt}: {} of {}{flag}", cell.takes, wanted.max(cell.takes));
                    if ui.add_enabled(wanted + cell.takes > 0, button).accessible_name(name).clicked() {
                        clicked = Some(Slot { person, emotion: emotion.clone(), prompt: prompt.clone(), repeat: 1 });
                    }
                }
            });
        });
    });
    clicked
}

fn cell_button<'a>(look: Look, Cell { takes, flagged }: Cell, wanted: u32) -> Button<'a> {
    let palette = look.palette;
    let count = match takes {
        0 => String::new(),
        _ if takes < wanted => format!("{takes} of {wanted}"),
        1 => "✓".to_owned(),
        _ => format!("✓ {takes}"),
    };
    let (text, tint) = if flagged { (format!("{count}  !"), palette.warning) } else { (count, palette.good) };
    let strength = 0.32 * (takes as f32 / wanted.max(1) as f32).min(1.0);
    let button = Button::new((egui::Atom::grow(), look.bold(text, 13.0), egui::Atom::grow()));
    if takes == 0 { button } else { button.fill(color32(palette.well.towards(tint, strength))) }
}
