//! What kind of file or folder is being asked for.

use std::path::Path;

/// Of manifests and prompt lists.
pub const TEXT_TABLES: &[&str] = &["csv", "tsv", "txt"];

/// What is being looked for.
pub struct Files {
    pub(super) title: &'static str,
    /// Of the files that are listed.
    pub(super) extensions: &'static [&'static str],
    pub(super) wanted: Wanted,
}

#[derive(PartialEq)]
pub(super) enum Wanted {
    File,
    Folder,
    FileOrFolder,
    /// With the beginning of the name to suggest.
    NewFile(String),
}

impl Files {
    pub fn open(title: &'static str, extensions: &'static [&'static str]) -> Self {
        Self { title, extensions, wanted: Wanted::File }
    }

    pub fn folder(title: &'static str) -> Self {
        Self { title, extensions: &[], wanted: Wanted::Folder }
    }

    pub fn file_or_folder(title: &'static str, extensions: &'static [&'static str]) -> Self {
        Self { title, extensions, wanted: Wanted::FileOrFolder }
    }

    /// A file to be written, with the first of `extensions` unless the user types another. `stem` may be anyone's text.
    pub fn save(title: &'static str, stem: &str, extensions: &'static [&'static str]) -> Self {
        let stem = stem.replace(|letter: char| !letter.is_alphanumeric(), "-");
        Self { title, extensions, wanted: Wanted::NewFile(stem.chars().take(48).collect()) }
    }

    pub(super) fn matches(&self, path: &Path) -> bool {
        crate::formats::has_extension(path, self.extensions)
    }

    pub(super) fn new_stem(&self) -> Option<&str> {
        if let Wanted::NewFile(stem) = &self.wanted { Some(stem) } else { None }
    }
}
