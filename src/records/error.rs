//! Why the records could not be read or changed, in words for their user.

use rusqlite::ErrorCode;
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

    pub(super) fn is_damage(&self) -> bool {
        let Self::Database(error) = self else { return false };
        matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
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
        _ if *error == rusqlite::Error::QueryReturnedNoRows => "it is no longer in the records".into(),
        _ => error.to_string(),
    }
}
