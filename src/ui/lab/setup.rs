//! The file that is open, how to train on it, and how the map did.

use egui::{Align, Button, DragValue, Label as Text, Layout, Ui, vec2};

use super::columns::ColumnsDialog;
use crate::features::{FeatureSet, clip::SoundSet};
use crate::live::lab::{Lab, Material, Shown};
use crate::maps::table::Scaling;
use crate::som::{Algorithm, Grid, Metric, Topology};
use crate::training::table::{Label, Roles, TableRecipe};
use crate::ui::layout::{caption, scrolling, split_row};
use crate::ui::sources::file_name;
use crate::ui::stage::Stage;
use crate::ui::theme::Look;
use crate::ui::widgets::{bar, picker, primary_button};
use crate::words::counted;

const CONTROL_WIDTH: f32 = 138.0;

pub fn show(ui: &mut Ui, stage: &mut Stage, lab: &mut Lab, columns: &mut Option<ColumnsDialog>) {
    let (look, material, busy) = (stage.look, lab.material().cloned(), lab.status().is_some());
    ui.with_layout(Layout::bottom_up(Align::Min), |ui| {
        foot(ui, stage, lab, material.as_deref());
        ui.add_space(2.0 * look.scale);
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 4.0 * look.scale;
            let name =
                material.as_ref().map(|own| file_name(&own.path)).or(lab.shown().map(|own| own.atlas.name.clone()));
            ui.add(Text::new(look.bold(name.unwrap_or_default(), 15.0)).truncate());
            let summary =
                material.as_ref().map(|own| own.summary.clone()).or(lab.shown().map(|own| own.atlas.summary()));
            ui.label(look.muted(summary.unwrap_or_default()));
            scrolling(ui, "setup", |ui| {
                lab.shown().into_iter().for_each(|shown| result(ui, look, shown));
                let Some(material) = &material else { return };
                if busy {
                    ui.disable();
                }
                ui.add_space(6.0 * look.scale);
                match material.is_of_sounds() {
                    true => features(ui, stage, lab),
                    false => roles(ui, stage, lab, material, columns),
                }
                material.obstacle.iter().for_each(|obstacle| drop(ui.label(look.warning(obstacle).small())));
                material.notes.iter().for_each(|note| drop(ui.label(look.muted(note).small())));
                ui.add_space(6.0 * look.scale);
                settings(ui, look, &mut lab.recipe);
            });
        });
    });
}

/// The button that trains, or the progress and a way to cancel. It is laid out from the bottom.
fn foot(ui: &mut Ui, stage: &mut Stage, lab: &mut Lab, material: Option<&Material>) {
    let (look, size) = (stage.look, vec2(ui.available_width(), 34.0 * stage.look.scale));
    let mut wide =
        |enabled, button: Button| ui.add_enabled_ui(enabled, |ui| ui.add_sized(size, button)).inner.clicked();
    if let Some((status, percent)) = lab.status() {
        if wide(true, Button::new("Cancel")) {
            lab.cancel();
        }
        ui.add(bar(look, f32::from(percent) / 100.0));
        ui.label(look.muted(format!("{}… {percent} %", status.action)));
    } else if let Some(material) = material
        && wide(
            material.obstacle.is_none(),
            primary_button(look, if lab.shown().is_some() { "Train again" } else { "Train" }),
        )
    {
        lab.train(stage.session);
        ui.ctx().request_repaint();
    }
}

fn result(ui: &mut Ui, look: Look, shown: &Shown) {
    let Some(map) = &shown.map else { return };
    ui.add_space(6.0 * look.scale);
    if let Some(score) = map.card().score {
        caption(ui, look, &format!("Accuracy {:.1} %", score.accuracy));
        let words =
            format!("Cross-validated on {} {}. Mean recall {:.1} %.", score.rows, map.items(), score.mean_recall);
        ui.label(look.muted(words).small());
    }
    if map.card().sound_set.is_some() {
        map.card().notes.iter().for_each(|note| drop(ui.label(look.muted(note).small())));
    }
    let quality = map.parts().quality;
    let errors = format!(
        "Quantization error {:.2}, topographic error {:.2}.",
        quality.quantization_error, quality.topographic_error
    );
    ui.label(look.muted(errors).small());
}

fn row(ui: &mut Ui, look: Look, name: &str, control: impl FnOnce(&mut Ui)) {
    split_row(ui, |ui| drop(ui.label(look.muted(name))), control);
}

/// A row with a drop-down list.
fn choice<T: Clone + PartialEq>(ui: &mut Ui, look: Look, name: &str, value: &mut T, choices: &[(T, &str)]) {
    let current = choices.iter().find(|(own, _)| own == value).map_or("", |(_, name)| name);
    row(ui, look, name, |ui| {
        picker(ui, &format!("Choose the {}", name.to_lowercase()), current, CONTROL_WIDTH * look.scale, |ui| {
            choices.iter().for_each(|(own, name)| drop(ui.selectable_value(value, own.clone(), *name)));
        });
    });
}

fn features(ui: &mut Ui, stage: &Stage, lab: &mut Lab) {
    let at_hand = |set: &SoundSet| *set != SoundSet::Voice(FeatureSet::Neural) || stage.session.encoder().is_some();
    let (sets, mut set): (Vec<_>, _) =
        (SoundSet::all().filter(at_hand).map(|set| (set, set.name())).collect(), lab.sound_set);
    choice(ui, stage.look, "Features", &mut set, &sets);
    lab.choose_sound_set(set);
}

fn roles(ui: &mut Ui, stage: &mut Stage, lab: &mut Lab, material: &Material, columns: &mut Option<ColumnsDialog>) {
    let names = material.columns.iter().map(|column| (Some(&column.name), column.name.as_str()));
    let (look, mut label) = (stage.look, material.label.as_ref());
    choice(ui, look, "Label", &mut label, &[(None, "None")].into_iter().chain(names).collect::<Vec<_>>());
    if label != material.label.as_ref() {
        lab.set_roles(
            stage.session,
            Roles { label: label.cloned().map_or(Label::None, Label::Column), ..material.roles.clone() },
        );
    }
    row(ui, look, "Inputs", |ui| {
        let count = material.columns.iter().filter(|column| column.is_input).count();
        let button = Button::new(counted(count, "column") + "…");
        if ui.add(button.min_size(vec2(CONTROL_WIDTH * look.scale, 0.0))).clicked() {
            *columns = Some(ColumnsDialog::new(material));
        }
    });
}

fn settings(ui: &mut Ui, look: Look, recipe: &mut TableRecipe) {
    let mut by_hand = recipe.grid.is_some();
    choice(ui, look, "Grid", &mut by_hand, &[(false, "Automatic"), (true, "Set by hand")]);
    recipe.grid = by_hand.then(|| recipe.grid.unwrap_or(Grid { columns: 13, rows: 13 }));
    if let Some(grid) = &mut recipe.grid {
        row(ui, look, "Units", |ui| {
            ui.add(DragValue::new(&mut grid.rows).range(2..=100)).accessible_name("Rows of units");
            ui.label("×");
            ui.add(DragValue::new(&mut grid.columns).range(2..=100)).accessible_name("Columns of units");
        });
    }
    choice(
        ui,
        look,
        "Cells",
        &mut recipe.topology,
        &[(Topology::Hexagonal, "Hexagonal"), (Topology::Rectangular, "Rectangular")],
    );
    choice(ui, look, "Algorithm", &mut recipe.algorithm, &[(Algorithm::Batch, "Batch"), (Algorithm::Online, "Online")]);
    choice(ui, look, "Layout", &mut recipe.supervised, &[(true, "Supervised"), (false, "Unsupervised")]);
    choice(
        ui,
        look,
        "Distance",
        &mut recipe.metric,
        &[(Metric::Euclidean, "Euclidean"), (Metric::CityBlock, "City-block")],
    );
    let scalings = [(None, "Automatic"), (Some(Scaling::ZScore), "Z-score"), (Some(Scaling::MinMax), "Min-max")];
    choice(ui, look, "Scaling", &mut recipe.scaling, &scalings);
    row(ui, look, "Epochs", |ui| {
        drop(ui.add(DragValue::new(&mut recipe.epochs).range(1..=2_000)).accessible_name("Number of epochs"))
    });
    row(ui, look, "Seed", |ui| {
        drop(ui.add(DragValue::new(&mut recipe.seed).range(0..=u32::MAX)).accessible_name("Random seed"))
    });
}
