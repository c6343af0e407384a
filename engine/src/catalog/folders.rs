//! Where voicemap keeps things on this machine.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// The folder for records and settings: `VOICEMAP_HOME` if it is set, or else the user's data folder.
pub fn home() -> PathBuf {
    // Not Windows' roaming folder, which a managed network would copy to its server.
    variable("VOICEMAP_HOME").unwrap_or_else(|| system_folder(ProjectDirs::data_local_dir))
}

/// The folder for what can be fetched again.
pub(super) fn cache() -> PathBuf {
    variable("VOICEMAP_HOME").map_or_else(|| system_folder(ProjectDirs::cache_dir), |home| home.join("cache"))
}

/// The path in an environment variable, unless that is unset or empty.
pub(super) fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// An account with no home folder gets one in the working folder.
fn system_folder(which: fn(&ProjectDirs) -> &Path) -> PathBuf {
    ProjectDirs::from("", "", "voicemap").map_or_else(|| ".voicemap".into(), |folders| which(&folders).to_owned())
}
