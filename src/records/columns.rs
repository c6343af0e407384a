//! How ids, dates and choices are stored, and reading rows.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::str::FromStr;

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Params, Row, ToSql};
use sha2::{Digest, Sha256};

use super::Result;

/// Names a row. Ids are random, so that rows from two computers can be put together, and a file's name tells nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(i64);

impl Id {
    pub fn random() -> Self {
        // Its keys come from the system's own source of randomness.
        Self((RandomState::new().hash_one(()) >> 1) as i64)
    }

    /// The same for the same bytes.
    pub fn of(bytes: &[u8]) -> Self {
        let digest = Sha256::digest(bytes);
        Self(i64::from_be_bytes(std::array::from_fn(|byte| digest[byte])) & i64::MAX)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for Id {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        i64::from_str_radix(text, 16).map(Self)
    }
}

impl ToSql for Id {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}

impl FromSql for Id {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_i64().map(Self)
    }
}

/// A date or a moment, stored as ISO 8601 text.
pub(super) struct Iso<T>(pub T);

impl ToSql for Iso<Date> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.0.to_string().into())
    }
}

impl ToSql for Iso<Timestamp> {
    /// Always with the same number of digits, so that the text sorts as the time does.
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(format!("{:.6}", self.0).into())
    }
}

impl<T: FromStr<Err = jiff::Error>> FromSql for Iso<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Self).map_err(FromSqlError::other)
    }
}

/// Stores an enum as the given words, which therefore never change.
macro_rules! stored_as_words {
    ($kind:ty { $($variant:ident = $word:literal),+ $(,)? }) => {
        impl rusqlite::ToSql for $kind {
            fn to_sql(&self) -> rusqlite::Result<rusqlite::types::ToSqlOutput<'_>> {
                Ok(match self { $(Self::$variant => $word),+ }.into())
            }
        }

        impl rusqlite::types::FromSql for $kind {
            fn column_result(value: rusqlite::types::ValueRef) -> rusqlite::types::FromSqlResult<Self> {
                match value.as_str()? {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(rusqlite::types::FromSqlError::InvalidType),
                }
            }
        }
    };
}
pub(super) use stored_as_words;

/// Every row of a query.
pub(super) fn all<T>(
    db: &Connection,
    sql: &str,
    parameters: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(parameters, read)?.collect::<rusqlite::Result<_>>()?)
}

pub fn local_date(moment: Timestamp) -> Date {
    moment.to_zoned_datetime(TimeZone::system()).date()
}

pub fn today() -> Date {
    local_date(Timestamp::now())
}
