//! The rows that one unit won, with each one's values or its sound.

use std::sync::Arc;

use egui::{Label, Ui, vec2};

use crate::draw::lab::short_number;
use crate::features::table::Cells;
use crate::live::lab::{Placed, Shown};
use crate::maps::table::TableMap;
use crate::ui::layout::{self, LIST_ITEM_HEIGHT, caption, list_item, split_row};
use crate::ui::stage::Stage;
use crate::ui::theme::Look;

const LINE_HEIGHT: f32 = 20.0;

/// Plays one of a unit's clips, if they are clips.
pub fn play(stage: &mut Stage, rows: Option<&Arc<Placed>>, unit: Option<usize>, nth: usize) {
    if let Some(path) = rows.zip(unit).and_then(|(rows, unit)| rows.sounds.get(*rows.by_unit[unit].get(nth)?)) {
        stage.session.play_file(path);
    }
}

/// Returns whether it was closed.
pub fn show(
    ui: &mut Ui,
    stage: &mut Stage,
    shown: &Shown,
    rows: Option<&Arc<Placed>>,
    unit: usize,
    chosen: &mut usize,
) -> bool {
    let (look, mut close) = (stage.look, false);
    split_row(ui, |ui| caption(ui, look, &format!("Unit {unit}")), |ui| close = ui.button("Close").clicked());
    let (own, map) = (rows.map_or(&[][..], |rows| &rows.by_unit[unit]), shown.map.as_deref());
    let Some((map, placed)) = map.zip(rows).filter(|_| !own.is_empty()) else {
        let hits = if rows.is_some() { 0 } else { shown.atlas.hits[unit] };
        ui.label(look.muted(format!("Hits: {hits}. The unit itself:")));
        let values = shown.atlas.unit_values(unit);
        lines(ui, look, values.len(), |n| [values[n].0.to_owned(), short_number(values[n].1)]);
        return close;
    };

    let are_sounds = !placed.sounds.is_empty();
    ui.label(
        look.muted(format!(
            "Hits: {}, most typical first.{}",
            own.len(),
            if are_sounds { " Click to hear." } else { "" }
        ))
        .small(),
    );
    let item = LIST_ITEM_HEIGHT * look.scale;
    let room = if are_sounds { ui.available_height() - 70.0 * look.scale } else { 0.38 * ui.available_height() };
    ui.allocate_ui(vec2(ui.available_width(), room.min((item + 2.0) * own.len() as f32)), |ui| {
        layout::rows(ui, &format!("unit {unit}"), item, own.len(), |ui, nth| {
            let [name, label] = placed.describe(map, own[nth]);
            if list_item(ui, look, nth == *chosen, &name, &label).clicked() {
                *chosen = nth;
                play(stage, rows, Some(unit), nth);
            }
        });
    });
    ui.separator();
    row(ui, look, map, placed, own[(*chosen).min(own.len() - 1)]);
    close
}

fn row(ui: &mut Ui, look: Look, map: &TableMap, rows: &Placed, row: usize) {
    if let Some(reading) = &rows.readings[row] {
        let predicted = reading
            .predicted
            .map(|n| format!("Read as {}, {:.0} %", map.labels()[n], 100.0 * reading.probabilities[n]));
        predicted.into_iter().for_each(|words| drop(ui.add(Label::new(words).truncate())));
        if reading.is_new_state() {
            ui.label(look.warning(format!("A new state, by {}", map.blamed_names(reading).join(", "))).small());
        }
    }
    let inputs = if rows.sounds.is_empty() { map.inputs() } else { &[] };
    lines(ui, look, inputs.len(), |n| {
        let cell = rows.table.column(&inputs[n].name).and_then(|column| match (&column.cells, column.text(row)?) {
            (Cells::Numbers(numbers), text) if text.len() > 10 => Some(short_number(numbers[row])),
            (_, text) => Some(text),
        });
        [inputs[n].name.clone(), cell.unwrap_or("–".into())]
    });
}

/// Names on the left and values on the right.
fn lines(ui: &mut Ui, look: Look, count: usize, line: impl Fn(usize) -> [String; 2]) {
    ui.spacing_mut().interact_size.y = LINE_HEIGHT * look.scale;
    layout::rows(ui, "values", LINE_HEIGHT * look.scale, count, |ui, n| {
        let [name, value] = line(n);
        split_row(ui, |ui| drop(ui.label(look.muted(name).small())), |ui| drop(ui.small(value)));
    });
}
