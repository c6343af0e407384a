//! Chooses a file or a folder inside the window. A system dialog would block a DAW or outlive the plugin, and some
//! desktops have none.

use std::path::{Path, PathBuf};

use egui::{Button, Key, RichText, ScrollArea, Ui};

use super::sources::file_name;
use super::theme::{Look, color32};
use super::widgets::{button_row, dialog, primary_button, text_field};
use crate::draw::PictureFormat;
use crate::live::{expanded, portable};
use crate::maps::MapKind;

/// What is being looked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Files {
    Recording,
    Map(MapKind),
    EncoderFolder,
    NewPicture(PictureFormat),
    NewFramesTable,
    NewUtterancesTable,
}

impl Files {
    fn title(self) -> &'static str {
        match self {
            Self::Recording => "Play a recording",
            Self::Map(_) => "Open a map",
            Self::EncoderFolder => "Choose the folder with whisper-tiny",
            Self::NewPicture(_) => "Save a picture",
            Self::NewFramesTable | Self::NewUtterancesTable => "Save a table",
        }
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Recording => &["wav", "flac", "ogg", "oga", "mp3", "m4a", "mp4", "aac", "aif", "aiff", "aifc"],
            Self::Map(_) => &["vmap"],
            Self::EncoderFolder => &[],
            Self::NewPicture(PictureFormat::Png) => &["png"],
            Self::NewPicture(PictureFormat::Svg) => &["svg"],
            Self::NewFramesTable | Self::NewUtterancesTable => &["csv"],
        }
    }

    fn matches(self, path: &Path) -> bool {
        path.extension().is_some_and(|found| self.extensions().iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
    }

    /// How the suggested name begins, for a file that is to be written.
    fn new_stem(self) -> Option<&'static str> {
        match self {
            Self::NewPicture(_) => Some("voicemap"),
            Self::NewFramesTable => Some("voicemap-frames"),
            Self::NewUtterancesTable => Some("voicemap-utterances"),
            Self::Recording | Self::Map(_) | Self::EncoderFolder => None,
        }
    }
}

pub(super) enum Browsed {
    Chosen(PathBuf),
    Cancelled,
}

pub(super) struct Browser {
    pub files: Files,
    pub folder: PathBuf,
    /// Whether each is a file, and its path: so they sort with folders first.
    entries: Result<Vec<(bool, PathBuf)>, String>,
    /// A name in `folder`, or a whole path.
    typed: String,
}

impl Browser {
    pub fn new(files: Files, folder: Option<PathBuf>) -> Self {
        let mut browser = Self { files, folder: PathBuf::new(), entries: Ok(Vec::new()), typed: String::new() };
        browser.enter(folder.or_else(std::env::home_dir).unwrap_or_else(std::env::temp_dir));
        browser
    }

    fn enter(&mut self, folder: PathBuf) {
        self.entries =
            std::fs::read_dir(&folder).map_err(|error| format!("This folder cannot be read: {error}")).map(|list| {
                let visible = list.flatten().map(|entry| entry.path()).filter(|path| !file_name(path).starts_with('.'));
                let mut entries: Vec<_> = visible.map(|path| (!path.is_dir(), path)).collect();
                entries.retain(|(is_file, path)| !is_file || self.files.matches(path));
                entries.sort_by_cached_key(|(is_file, path)| (*is_file, file_name(path).to_lowercase()));
                entries
            });
        let unused_name = self.files.new_stem().and_then(|stem| {
            (1..)
                .map(|number| format!("{stem}-{number}.{}", self.files.extensions()[0]))
                .find(|name| !folder.join(name).exists())
        });
        self.typed = unused_name.unwrap_or_default();
        self.folder = folder;
    }

    /// The path that the button would act on.
    fn target(&self) -> PathBuf {
        let mut path = self.folder.join(expanded(&self.typed));
        if self.files.new_stem().is_some() && !path.is_dir() && !self.files.matches(&path) {
            path.add_extension(self.files.extensions()[0]);
        }
        path
    }

    pub fn show(&mut self, ui: &Ui, look: Look) -> Option<Browsed> {
        let mut browsed = None;
        let dismissed = dialog(ui, look, self.files.title(), 540.0, |ui| {
            self.places(ui, look);
            let mut confirmed = self.list(ui, look);
            ui.horizontal(|ui| {
                ui.label("Name or path");
                let field = text_field(ui, look, "File name or path", &mut self.typed);
                confirmed |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            });
            let target = self.target();
            let is_folder = target.is_dir();
            let (verb, possible) = match (self.files, self.files.new_stem()) {
                (Files::EncoderFolder, _) => ("Use this folder", is_folder),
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
                    ui.label(
                        RichText::new("There is already a file of that name.").color(color32(look.palette.warning)),
                    );
                }
            });
            if confirmed && is_folder && self.files != Files::EncoderFolder {
                self.enter(target);
            } else if confirmed && possible {
                browsed = Some(Browsed::Chosen(target));
            }
        });
        browsed.or(dismissed.then_some(Browsed::Cancelled))
    }

    fn places(&mut self, ui: &mut Ui, look: Look) {
        ui.horizontal(|ui| {
            for (name, folder) in [("↑ Up", self.folder.parent().map(Path::to_owned)), ("Home", std::env::home_dir())]
            {
                if let (true, Some(folder)) = (ui.add_enabled(folder.is_some(), Button::new(name)).clicked(), folder) {
                    self.enter(folder);
                }
            }
            ui.add(egui::Label::new(look.muted(portable(&self.folder))).truncate());
        });
    }

    /// Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui, look: Look) -> bool {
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
            self.enter(folder);
        }
        confirmed
    }
}
