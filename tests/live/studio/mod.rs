//! The Studio, driven by clicks.

#[cfg(target_os = "linux")]
mod browser;
mod listening;
mod recording;
mod whole_loop;

use std::path::Path;

use egui_kittest::kittest::Queryable;
use voicemap::records::Records;
use voicemap::records::corpora::{self, Corpus};

use crate::window::Window;

/// The window on the Studio's tab.
struct Studio(Window);

impl std::ops::Deref for Studio {
    type Target = Window;

    fn deref(&self) -> &Window {
        &self.0
    }
}

impl std::ops::DerefMut for Studio {
    fn deref_mut(&mut self) -> &mut Window {
        &mut self.0
    }
}

impl Studio {
    fn of(window: Window) -> Self {
        let mut studio = Self(window);
        studio.press("Studio");
        studio
    }

    /// Clicks, and waits for the records.
    #[track_caller]
    fn press(&mut self, label: &str) {
        self.click(label);
        self.settle();
    }

    fn records(&self) -> Records {
        Records::at(self.home.path())
    }

    fn corpus(&self) -> Corpus {
        self.records().read(|db| Corpus::load(db, corpora::plans(db)?[0].id)).unwrap()
    }

    /// With the four emotions that a new one has, less those `without`.
    fn make_corpus(&mut self, name: &str, prompts: &str, without: &[&str]) {
        self.press("New corpus");
        self.type_into("Name", name);
        without.iter().for_each(|emotion| self.click(emotion));
        self.harness.get_by_role_and_label(egui::Role::MultilineTextInput, "Prompts").click();
        self.harness.run();
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.harness.get_by_role_and_label(egui::Role::MultilineTextInput, "Prompts").type_text(prompts);
        self.harness.run();
    }

    fn add_speaker(&mut self, name: &str) {
        self.press("Add a speaker");
        self.type_into("Name or code", name);
        self.click("Signed form");
        self.press("Save");
    }

    /// Answers the file dialog, and dismisses the report, which must hold `words`.
    #[track_caller]
    fn choose(&mut self, path: &Path, words: &str) {
        self.type_path(path);
        self.click(if path.is_dir() { "Use this folder" } else { "Open" });
        self.expect(words);
        self.press("OK");
    }
}
