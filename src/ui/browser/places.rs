//! The folders that the mouse can jump to. On Windows, going up never reaches another drive.

use std::path::{Path, PathBuf};

use directories::UserDirs;

use crate::ui::sources::file_name;

/// Each with its name: the user's own folders, and then the drives and memory sticks.
pub fn places() -> Vec<(PathBuf, String)> {
    let own = UserDirs::new().map(|own| {
        let folders = [Some(own.home_dir()), own.desktop_dir(), own.document_dir(), own.download_dir()];
        folders.map(|folder| folder.map(Path::to_owned))
    });
    let own = own.into_iter().flatten().zip(["Home", "Desktop", "Documents", "Downloads"]);
    let own = own.filter_map(|(folder, name)| Some((folder?, name.to_owned())));
    own.chain(drives().into_iter().map(|drive| (drive.clone(), file_name(&drive)))).collect()
}

#[cfg(windows)]
fn drives() -> Vec<PathBuf> {
    // Trying each letter would hang on a network drive that is out of reach.
    #[allow(unsafe_code)]
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn GetLogicalDrives() -> u32;
    }
    let letters = ('A'..='Z').enumerate().filter(|(bit, _)| GetLogicalDrives() >> bit & 1 == 1);
    letters.map(|(_, letter)| format!("{letter}:\\").into()).collect()
}

#[cfg(not(windows))]
fn drives() -> Vec<PathBuf> {
    let user = std::env::var("USER").unwrap_or_default();
    let mounts = ["/Volumes".to_owned(), format!("/media/{user}"), format!("/run/media/{user}")];
    let drives = mounts.into_iter().flat_map(std::fs::read_dir).flatten().flatten().map(|drive| drive.path());
    drives.filter(|drive| !file_name(drive).starts_with('.')).collect()
}
