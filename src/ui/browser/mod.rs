//! Chooses a file or a folder inside the window. A system dialog would block a DAW or outlive the plugin, and some
//! desktops have none.

mod files;
mod places;

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use egui::{Button, Id, Key, ScrollArea, Ui};

pub use files::{Files, TEXT_TABLES};

use super::dialogs::{button_row, dialog};
use super::sources::file_name;
use super::theme::{Look, color32};
use super::widgets::{menu, primary_button, text_field};
use crate::live::expanded;
use files::Wanted;

/// Asks for a file or a folder, and remembers for what purpose.
pub struct FilePicker<P>(Option<(P, Files, Option<Browser>)>);

impl<P> Default for FilePicker<P> {
    fn default() -> Self {
        Self(None)
    }
}

impl<P> FilePicker<P> {
    pub fn open(&mut self, purpose: P, files: Files) {
        self.0 = Some((purpose, files, None));
    }

    /// Call it every frame, after what may open it. It gives the choice once.
    pub fn show(&mut self, ui: &Ui, look: Look) -> Option<(P, PathBuf)> {
        let (_, files, browser) = self.0.as_mut()?;
        let last_folder = Id::unique("last folder");
        let browser = browser.get_or_insert_with(|| Browser::new(files, ui.data(|data| data.get_temp(last_folder))));
        let browsed = browser.show(ui, look, files)?;
        ui.ctx().request_repaint();
        let (purpose, ..) = self.0.take()?;
        let Browsed::Chosen(path) = browsed else { return None };
        ui.data_mut(|data| {
            data.insert_temp(last_folder, path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path).to_owned())
        });
        Some((purpose, path))
    }
}

enum Browsed {
    Chosen(PathBuf),
    Cancelled,
}

struct Browser {
    folder: PathBuf,
    /// Whether each is a file, and its path: so they sort with folders first.
    entries: Result<Vec<(bool, PathBuf)>, String>,
    /// A name in `folder`, or a whole path.
    typed: String,
    places: Vec<(PathBuf, String)>,
}

impl Browser {
    fn new(files: &Files, folder: Option<PathBuf>) -> Self {
        let mut browser =
            Self { folder: PathBuf::new(), entries: Ok(Vec::new()), typed: String::new(), places: places::places() };
        browser.enter(files, folder.or_else(std::env::home_dir).unwrap_or_else(std::env::temp_dir));
        browser
    }

    fn enter(&mut self, files: &Files, folder: PathBuf) {
        self.entries =
            std::fs::read_dir(&folder).map_err(|error| format!("This folder cannot be read: {error}")).map(|list| {
                // Asking the disk about each file of a large folder would hold up the window.
                let is_file =
                    |entry: &DirEntry| entry.file_type().is_ok_and(|kind| kind.is_file()) || !entry.path().is_dir();
                let visible = list.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
                let mut entries: Vec<_> = visible.map(|entry| (is_file(&entry), entry.path())).collect();
                entries.retain(|(is_file, path)| !is_file || files.matches(path));
                entries.sort_by_cached_key(|(is_file, path)| (*is_file, file_name(path).to_lowercase()));
                entries
            });
        let unused_name = files.new_stem().and_then(|stem| {
            (1..)
                .map(|number| format!("{stem}-{number}.{}", files.extensions[0]))
                .find(|name| !folder.join(name).exists())
        });
        self.typed = unused_name.unwrap_or_default();
        self.folder = folder;
    }

    /// The path that the button would act on.
    fn target(&self, files: &Files) -> PathBuf {
        let mut path = self.folder.join(expanded(&self.typed));
        if files.new_stem().is_some() && !path.is_dir() && !files.matches(&path) {
            path.add_extension(files.extensions[0]);
        }
        path
    }

    fn show(&mut self, ui: &Ui, look: Look, files: &Files) -> Option<Browsed> {
        let mut browsed = None;
        let dismissed = dialog(ui, look, files.title, 540.0, |ui| {
            self.places(ui, look, files);
            let mut confirmed = self.list(ui, look, files);
            ui.horizontal(|ui| {
                ui.label("Name or path");
                let field = text_field(ui, look, "File name or path", &mut self.typed);
                confirmed |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            });
            let target = self.target(files);
            let is_folder = target.is_dir();
            let takes_folder = files.wanted == Wanted::Folder || files.wanted == Wanted::FileOrFolder && is_folder;
            let (verb, possible) = match (takes_folder, files.new_stem()) {
                (true, _) => ("Use this folder", is_folder),
                (_, None) => ("Open", !self.typed.trim().is_empty()),
                (_, Some(_)) if target.is_file() => ("Replace", true),
                (_, Some(_)) => ("Save", !self.typed.trim().is_empty()),
            };
            // Only a click on the button that says so overwrites a file.
            confirmed &= verb != "Replace";
            button_row(ui, look, |ui| {
                confirmed |= ui.add_enabled(possible, primary_button(look, verb)).clicked();
                if ui.button("Cancel").clicked() {
                    browsed = Some(Browsed::Cancelled);
                }
                if verb == "Replace" {
                    ui.label(look.warning("There is already a file of that name."));
                }
            });
            if confirmed && is_folder && !takes_folder {
                self.enter(files, target);
            } else if confirmed && possible {
                browsed = Some(Browsed::Chosen(target));
            }
        });
        browsed.or(dismissed.then_some(Browsed::Cancelled))
    }

    fn places(&mut self, ui: &mut Ui, look: Look, files: &Files) {
        ui.horizontal(|ui| {
            let parent = self.folder.parent();
            let up = ui.add_enabled(parent.is_some(), Button::new("↑ Up")).clicked();
            let jump = menu(ui, "Go to", &self.places);
            if let Some(folder) = jump.or(parent.filter(|_| up).map(Path::to_owned)) {
                self.enter(files, folder);
            }
            ui.add(egui::Label::new(look.muted(self.folder.to_string_lossy())).truncate());
        });
    }

    /// Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui, look: Look, files: &Files) -> bool {
        let (mut entered, mut confirmed) = (None, false);
        let height = 250.0 * look.scale;
        let well = egui::Frame::new().fill(color32(look.palette.window)).corner_radius(8.0).inner_margin(6.0);
        well.show(ui, |ui| {
            ui.set_min_size(egui::vec2(ui.available_width(), height));
            ui.spacing_mut().item_spacing.y = 0.0;
            let entries = match &self.entries {
                Ok(entries) if entries.is_empty() => {
                    return drop(ui.label(look.muted("Nothing to choose in this folder.")));
                }
                Ok(entries) => entries,
                Err(cause) => return drop(ui.label(look.muted(cause))),
            };
            let area = ScrollArea::vertical().id_salt(&self.folder).max_height(height).auto_shrink(false);
            area.show_rows(ui, ui.spacing().interact_size.y, entries.len(), |ui, rows| {
                ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                    for (is_file, path) in &entries[rows] {
                        let name = file_name(path);
                        let text = if *is_file { name.clone() } else { format!("▸ {name}") };
                        let row = ui.add(Button::selectable(*is_file && self.typed == name, text).truncate());
                        confirmed |= *is_file && row.double_clicked() && self.typed == name;
                        match (row.clicked(), is_file) {
                            (true, true) => self.typed = name,
                            (true, false) => entered = Some(path.clone()),
                            (false, _) => {}
                        }
                    }
                });
            });
        });
        if let Some(folder) = entered {
            self.enter(files, folder);
        }
        confirmed
    }
}
