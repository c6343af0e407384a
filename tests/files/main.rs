//! Files as people really have them.

mod audio;
#[cfg(feature = "cli")]
mod corpus;
mod manifest;

use std::path::PathBuf;

use tempfile::TempDir;

/// A file in a folder that lasts as long as the first value.
fn saved(name: &str, bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    (folder, path)
}
