//! Why the records could not be read or changed, in words for their user.

use rusqlite::{ErrorCode, ffi};
use rusqlite_migration::MigrationDefinitionError;

use crate::formats;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] formats::Error),
    #[error("{}", plain_words(.0))]
    Database(#[from] rusqlite::Error),
    #[error("the records were saved by a newer voicemap; install that one to use them")]
    Newer,
    /// What was asked for cannot be done, for this reason.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub fn refused(reason: impl ToString) -> Self {
        Self::Refused(reason.to_string())
    }

    /// For damage that SQLite does not notice itself.
    pub(super) fn damaged() -> Self {
        rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), None).into()
    }

    pub(super) fn is_damage(&self) -> bool {
        matches!(self.code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
    }

    pub(super) fn is_of_the_disk(&self) -> bool {
        matches!(self.code(), Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure | ErrorCode::CannotOpen))
    }

    fn code(&self) -> Option<ErrorCode> {
        if let Self::Database(error) = self { error.sqlite_error_code() } else { None }
    }
}

impl From<rusqlite_migration::Error> for Error {
    fn from(error: rusqlite_migration::Error) -> Self {
        match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            rusqlite_migration::Error::MigrationDefinition(MigrationDefinitionError::DatabaseTooFarAhead) => {
                Self::Newer
            }
            other => Self::refused(other),
        }
    }
}

impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.to_string()
    }
}

fn plain_words(error: &rusqlite::Error) -> String {
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => "the disk is full".into(),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            "the records are damaged; restore a backup in Therapy".into()
        }
        Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => "permission to change the records was denied".into(),
        Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen) => {
            "the disk with the records refused; it may be full, or no longer connected".into()
        }
        Some(ErrorCode::DatabaseBusy) => "another program has the records open; close it, and try again".into(),
        _ if *error == rusqlite::Error::QueryReturnedNoRows => "it is no longer in the records".into(),
        _ => error.to_string(),
    }
}
