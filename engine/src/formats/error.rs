//! What went wrong with a file, in words for the person who chose it.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A file that could not be read or written. It displays as `path: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// The system refused.
    #[error("{}", plain_words(.0))]
    Io(io::Error),
    /// The file is damaged, or is not what it should be.
    #[error("{0}")]
    Malformed(String),
    /// A line of a text file, counted from 1, is wrong or ambiguous.
    #[error("line {line}: {problem}")]
    Line { line: usize, problem: String },
    /// The file may be sound, but is of a kind or size that voicemap does not read.
    #[error("{0}")]
    Unsupported(String),
}

impl Error {
    pub fn new(path: impl AsRef<Path>, cause: impl Into<Cause>) -> Self {
        Self { path: path.as_ref().to_owned(), cause: cause.into() }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

fn plain_words(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder".into(),
        ErrorKind::PermissionDenied => "permission was denied".into(),
        ErrorKind::IsADirectory => "this is a folder, not a file".into(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full".into(),
        ErrorKind::FileTooLarge => "the file is too large for this drive".into(),
        ErrorKind::ReadOnlyFilesystem => "this drive cannot be written to".into(),
        ErrorKind::UnexpectedEof => "the file ends too early".into(),
        _ => error.to_string(),
    }
}
