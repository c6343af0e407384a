//! The Lab: a file and its settings on the left, or a unit's rows, and the map's figures on the right.

mod columns;
mod figures;
mod setup;
mod unit;

use std::path::PathBuf;

use egui::{Button, Ui};

use super::browser::{FilePicker, Files};
use super::layout::{beside, card, heading, invitation};
use super::stage::Stage;
use super::widgets::{menu, primary_button};
use crate::draw::lab::Figure;
use crate::live::lab::{Lab, News, Saving};
use columns::ColumnsDialog;
use figures::Figures;

const SIDE_WIDTH: f32 = 262.0;
const TABLES: &[&str] = &["csv", "tsv", "txt", "xlsx", "xlsm", "xlsb", "xls", "ods"];
const TABLES_AND_MAPS: &[&str] = &["csv", "tsv", "txt", "xlsx", "xlsm", "xlsb", "xls", "ods", "vmap"];

#[derive(Clone, Copy, PartialEq)]
enum Errand {
    Open,
    Follow,
    SaveMap,
    SavePng,
    SaveSvg,
    SaveAnimation,
    SaveCodebook,
    SaveReadings,
}

#[derive(Default)]
pub(super) struct LabScreen {
    lab: Lab,
    figures: Figures,
    /// Among the chosen unit's rows.
    chosen_row: usize,
    columns: Option<ColumnsDialog>,
    files: FilePicker<Errand>,
}

impl LabScreen {
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let look = stage.look;
        if let Some(news) = self.lab.update(stage.session) {
            self.figures.turn_to(news);
            self.columns.take_if(|_| news == News::Opened);
        }
        if let Some(path) = stage.dropped.pop() {
            // A file that is dropped on the trajectory is to be followed.
            let follows = self.figures.figure == Figure::Trajectory && self.lab.shown().is_some();
            let is_map = crate::formats::has_extension(&path, &["vmap"]);
            self.run(if follows && !is_map { Errand::Follow } else { Errand::Open }, path, stage);
        }
        let (mut errand, is_empty) = (None, self.lab.material().is_none() && self.lab.shown().is_none());
        heading(ui, look, None, "Lab", |ui| {
            if !is_empty {
                errand = self.save_menu(ui).or(ui.button("Open…").clicked().then_some(Errand::Open));
            }
        });
        let area = ui.available_rect_before_wrap();
        if is_empty {
            let words = "Drop a table here: CSV, TSV or a spreadsheet. For sounds, drop a CSV file that lists clips \
                         under “path” and “label”. A saved map opens here too.";
            card(ui, look, "empty", area, |ui| {
                invitation(ui, look, "Map any table or sound", words, |ui| {
                    let button = if self.lab.status().is_some() {
                        Button::new("Reading…")
                    } else {
                        primary_button(look, "Open a file…")
                    };
                    errand = ui.add(button).clicked().then_some(Errand::Open);
                });
            });
        } else {
            let (side, main) = beside(area, look, SIDE_WIDTH * look.scale);
            let clicked = card(ui, look, "figures", main, |ui| self.figures.show(ui, look, &self.lab, &mut errand));
            if clicked {
                self.chosen_row = 0;
                unit::play(stage, self.figures.rows(&self.lab), self.figures.chosen, 0);
            }
            card(ui, look, "side", side, |ui| match self.figures.chosen.zip(self.lab.shown()) {
                Some((chosen, shown)) if self.lab.status().is_none() => {
                    let close =
                        unit::show(ui, stage, shown, self.figures.rows(&self.lab), chosen, &mut self.chosen_row);
                    self.figures.chosen.take_if(|_| close);
                }
                _ => setup::show(ui, stage, &mut self.lab, &mut self.columns),
            });
        }

        if let Some(roles) = self.columns.as_mut().and_then(|dialog| dialog.show(ui, look)) {
            self.columns = None;
            self.lab.set_roles(stage.session, roles);
        }
        errand.into_iter().for_each(|errand| self.files.open(errand, errand.files(&self.lab)));
        if let Some((errand, path)) = self.files.show(ui, look) {
            self.run(errand, path, stage);
        }
    }

    fn save_menu(&self, ui: &mut Ui) -> Option<Errand> {
        let has_map = self.lab.shown()?.map.is_some();
        let items = [
            (Errand::SaveMap, "Map", has_map),
            (Errand::SavePng, "This figure as PNG", true),
            (Errand::SaveSvg, "This figure as SVG", true),
            (Errand::SaveAnimation, "Training as GIF", has_map),
            (Errand::SaveCodebook, "Codebook as CSV", has_map),
            (Errand::SaveReadings, "Each row’s result as CSV", self.figures.rows(&self.lab).is_some()),
        ];
        menu(ui, "Save as", &items.iter().filter(|item| item.2).map(|item| (item.0, item.1)).collect::<Vec<_>>())
    }

    fn run(&mut self, errand: Errand, path: PathBuf, stage: &mut Stage) {
        let saving = match errand {
            Errand::Open => return self.lab.open(stage.session, path),
            Errand::Follow => return self.lab.follow(stage.session, path),
            Errand::SaveMap => Some(Saving::Map),
            Errand::SavePng | Errand::SaveSvg => self.figures.picture(&self.lab, stage.look).map(Saving::Picture),
            Errand::SaveAnimation => Some(Saving::Animation(stage.look.palette)),
            Errand::SaveCodebook => Some(Saving::Codebook),
            Errand::SaveReadings => self.figures.rows(&self.lab).cloned().map(Saving::Readings),
        };
        if let Some(saving) = saving {
            self.lab.save(stage.session, saving, path);
        }
    }
}

impl Errand {
    fn files(self, lab: &Lab) -> Files {
        let name = lab.shown().map_or("", |shown| &shown.atlas.name);
        match self {
            Self::Open => Files::open("Open a table, a list of clips or a map", TABLES_AND_MAPS),
            Self::Follow => Files::open("Follow rows in time order", TABLES),
            Self::SaveMap => Files::save("Save the map", name, &["vmap"]),
            Self::SavePng => Files::save("Save the figure", name, &["png"]),
            Self::SaveSvg => Files::save("Save the figure", name, &["svg"]),
            Self::SaveAnimation => Files::save("Save the animation", name, &["gif"]),
            Self::SaveCodebook => Files::save("Save the codebook", &format!("{name}-codebook"), &["csv"]),
            Self::SaveReadings => Files::save("Save the results", &format!("{name}-results"), &["csv"]),
        }
    }
}
