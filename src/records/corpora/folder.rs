//! The folder that an export fills.

use std::fs;
use std::path::{Path, PathBuf};

use crate::records::{Error, Result, at};

/// Anyone's text as a part of a file's name, in letters, digits and hyphens.
pub(super) fn slug(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").chars().take(40).collect()
}

/// A folder inside `parent` that is not there yet, and is called after `name`.
pub fn unused_folder(parent: &Path, name: &str) -> PathBuf {
    let stem = Some(slug(name)).filter(|stem| !stem.is_empty()).unwrap_or("corpus".to_owned());
    let free = (1..).map(|number| parent.join(format!("{stem}-{number}"))).find(|folder| !folder.exists());
    free.unwrap_or_default()
}

/// Lets `write` fill a folder, and moves what it wrote into `out` once it is complete. `out` must be new or empty: an
/// earlier export could hold someone who has since withdrawn.
pub(super) fn fill<T>(out: &Path, write: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let is_new = !out.exists();
    fs::create_dir_all(out).map_err(at(out))?;
    if fs::read_dir(out).map_err(at(out))?.next().is_some() {
        return Err(Error::Refused(format!("{}: this folder is not empty; choose a new one", out.display())));
    }
    let filled = tempfile::Builder::new().prefix(".voicemap-").tempdir_in(out).map_err(at(out)).and_then(|draft| {
        let outcome = write(draft.path())?;
        for entry in
            fs::read_dir(draft.path()).and_then(Iterator::collect::<std::io::Result<Vec<_>>>).map_err(at(out))?
        {
            fs::rename(entry.path(), out.join(entry.file_name())).map_err(at(out))?;
        }
        Ok(outcome)
    });
    if filled.is_err() && is_new {
        fs::remove_dir(out).ok();
    }
    filled
}

/// Makes a file in such a folder, and the folder that it lies in.
pub(super) fn write(path: &Path, content: impl FnOnce(&mut fs::File) -> std::io::Result<()>) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| content(&mut fs::File::create_new(path)?)).map_err(at(path))
}
