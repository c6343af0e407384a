//! Where a command's results go, and the guard that keeps them off its inputs.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::progress::Progress;
use crate::formats::{manifest, manifest::Entry, write_atomically};

/// The files that a command is going to replace. Every input is held against them before any slow work.
pub struct Outputs {
    /// As they were written, by their names with all links followed. A hard link needs no guard: its other names keep
    /// the old contents.
    replaced: HashMap<PathBuf, PathBuf>,
}

impl Outputs {
    /// Refuses a file that has no folder to go in, or is named twice.
    pub fn new<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        let (files, mut places) = (Vec::from_iter(files), Vec::new());
        for out in &files {
            let folder = out.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            ensure!(folder.is_dir(), "{}: there is no folder {}", out.display(), folder.display());
            ensure!(!out.is_dir(), "{}: this is a folder, not a file", out.display());
            let place = out
                .canonicalize()
                .or(folder.canonicalize().map(|own| own.join(out.file_name().unwrap_or_default())))?;
            ensure!(!places.contains(&place), "{}: two results cannot go into one file", out.display());
            places.push(place);
        }
        Ok(Self::in_any_folders(files.into_iter().cloned()))
    }

    /// For files whose folders are made as they are needed.
    pub fn in_any_folders(files: impl Iterator<Item = PathBuf>) -> Self {
        let existing = files.filter(|out| out.is_file());
        Self { replaced: existing.filter_map(|out| Some((out.canonicalize().ok()?, out))).collect() }
    }

    pub fn spare(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        if self.replaced.is_empty() {
            return Ok(());
        }
        match inputs.into_iter().find_map(|input| self.replaced.get(&input.as_ref().canonicalize().ok()?)) {
            Some(out) => {
                bail!("{}: this is one of the inputs, and would be lost; choose another output", out.display())
            }
            None => Ok(()),
        }
    }

    /// Reads a manifest, and spares it and its recordings.
    pub fn manifest(&self, path: &Path) -> Result<Vec<Entry>> {
        let entries = manifest::read(path)?;
        self.spare([path].into_iter().chain(entries.iter().map(|entry| entry.path.as_path())))?;
        Ok(entries)
    }
}

/// Writes to `out`, whole or not at all, or else to standard output. Earlier results are not replaced by none, as they
/// would be when the recordings' drive is not plugged in.
pub fn deliver(
    out: Option<&Path>,
    progress: &Progress,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    match out {
        Some(out) if out.is_file() && progress.all_failed() => {
            bail!("{}: no recording could be read, so this file is left as it was", out.display())
        }
        Some(out) => write_atomically(out, write)?,
        None => write(&mut io::stdout().lock())?,
    }
    Ok(())
}
