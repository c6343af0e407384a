//! The app's settings file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::live::{Preferences, Report, stored};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AppSettings {
    /// The chosen devices' ids. `None` is the system's default.
    pub input: Option<String>,
    pub output: Option<String>,
    pub preferences: Preferences,
}

fn path(home: &Path) -> PathBuf {
    home.join("settings.json")
}

impl AppSettings {
    /// A file that cannot be read is put aside, where saving will not overwrite it, and the defaults are used.
    pub fn load(home: &Path) -> (Self, Option<Report>) {
        let path = path(home);
        match stored::read(&path) {
            Ok(settings) => (settings.unwrap_or_default(), None),
            Err(mut cause) => {
                let numbered = (2..).map(|number| path.with_extension(format!("unread-{number}.json")));
                let aside = [path.with_extension("unread.json")].into_iter().chain(numbered).find(|own| !own.exists());
                if let Some(aside) = aside.filter(|aside| std::fs::rename(&path, aside).is_ok()) {
                    cause = format!("{cause}. It is kept as {}", aside.display());
                }
                (Self::default(), Some(Report::failure("Your settings could not be read", cause)))
            }
        }
    }

    pub fn save(&self, home: &Path) -> Result<(), String> {
        stored::write(&path(home), self)
    }
}

/// Keeps the settings file in step with what the user chooses.
pub struct SettingsKeeper {
    home: PathBuf,
    /// What saving was last tried with, and whether that worked.
    tried: AppSettings,
    is_saved: bool,
}

impl SettingsKeeper {
    pub fn new(home: &Path, loaded: AppSettings) -> Self {
        Self { home: home.to_owned(), tried: loaded, is_saved: true }
    }

    /// Saves a new choice. The window's size changes with every frame of a drag, so it waits for [`Self::close`].
    pub fn follow(&mut self, mut settings: AppSettings) -> Option<Report> {
        settings.preferences.window_size = self.tried.preferences.window_size;
        let cause = (settings != self.tried).then(|| self.save(settings))?.err()?;
        let detail = format!("{cause}. They hold for now, and voicemap tries again when it closes.");
        Some(Report::failure("Your settings could not be saved", detail))
    }

    pub fn close(&mut self, settings: AppSettings) {
        if settings != self.tried || !self.is_saved {
            self.save(settings).ok();
        }
    }

    fn save(&mut self, settings: AppSettings) -> Result<(), String> {
        let outcome = settings.save(&self.home);
        (self.tried, self.is_saved) = (settings, outcome.is_ok());
        outcome
    }
}
