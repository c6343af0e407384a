//! The app's settings file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::live::{Preferences, Report, portable, stored};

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
                let aside = path.with_extension("unread.json");
                if std::fs::rename(&path, &aside).is_ok() {
                    cause = format!("{cause}. It is kept as {}", portable(&aside));
                }
                (Self::default(), Some(Report::failure("Your settings could not be read", cause)))
            }
        }
    }

    pub fn save(&self, home: &Path) -> Result<(), String> {
        stored::write(&path(home), self)
    }
}
