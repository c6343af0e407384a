//! The dialog that says which columns are inputs, and which numbers stand for categories.

use egui::Ui;

use crate::live::lab::{ColumnUse, Material};
use crate::training::table::Roles;
use crate::ui::dialogs::{button_row, dialog};
use crate::ui::layout::{rows, split_row};
use crate::ui::theme::Look;
use crate::ui::widgets::primary_button;

pub struct ColumnsDialog {
    columns: Vec<ColumnUse>,
    before: Roles,
    roles: Roles,
}

/// Puts `name` among `names`, or takes it out.
fn set(names: &mut Vec<String>, name: &str, among: bool) {
    names.retain(|own| own != name);
    names.extend(among.then(|| name.to_owned()));
}

impl ColumnsDialog {
    pub fn new(material: &Material) -> Self {
        let columns =
            material.columns.iter().filter(|column| Some(&column.name) != material.label.as_ref()).cloned().collect();
        Self { columns, before: material.roles.clone(), roles: material.roles.clone() }
    }

    /// Gives the roles once it is closed.
    pub fn show(&mut self, ui: &Ui, look: Look) -> Option<Roles> {
        let (mut answer, height) = (None, 28.0 * look.scale);
        let dismissed = dialog(ui, look, "Inputs", 440.0, |ui| {
            ui.label(look.muted("The map is made of the columns that are ticked."));
            ui.allocate_ui(
                egui::vec2(ui.available_width(), (height + 2.0) * self.columns.len().min(11) as f32),
                |ui| {
                    rows(ui, "columns", height, self.columns.len(), |ui, column| self.row(ui, look, column));
                },
            );
            button_row(ui, look, |ui| {
                if ui.add(primary_button(look, "Use these")).clicked() {
                    answer = Some(self.roles.clone());
                }
                if ui.button("Cancel").clicked() {
                    answer = Some(self.before.clone());
                }
            });
        });
        answer.or(dismissed.then(|| self.before.clone()))
    }

    fn row(&mut self, ui: &mut Ui, look: Look, column: usize) {
        let (ColumnUse { name, is_input, categories }, Roles { used, ignored, categories: chosen, .. }) =
            (&mut self.columns[column], &mut self.roles);
        let (name, was_chosen) = (name.as_str(), self.before.categories.contains(name));
        let input = |ui: &mut Ui| {
            if ui.checkbox(is_input, name).changed() {
                set(used, name, *is_input);
                set(ignored, name, !*is_input);
            }
        };
        split_row(ui, input, |ui| match categories {
            Some(count) if !was_chosen => drop(ui.label(look.muted(format!("{count} different values")))),
            _ => {
                let mut is_chosen = chosen.iter().any(|own| own == name);
                if ui
                    .checkbox(&mut is_chosen, look.muted("as categories"))
                    .accessible_name(format!("{name} as categories"))
                    .changed()
                {
                    set(chosen, name, is_chosen);
                }
            }
        });
    }
}
