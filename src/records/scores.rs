//! What a map made of a take's vowel. These types are stored as JSON, so their fields keep their names.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Transaction, params};
use serde::{Deserialize, Serialize};

use super::visits::Attempt;
use super::{Error, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Absent if no vowel was found.
    pub measures: Option<VowelMeasures>,
    /// Or why there is none, in words.
    pub verdict: std::result::Result<Verdict, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct VowelMeasures {
    /// In the take's file.
    pub bounds_s: [f64; 2],
    /// These are medians over the middle of the vowel.
    pub f0_hz: Option<f32>,
    pub f1_hz: Option<f32>,
    pub f2_hz: Option<f32>,
    /// These are of the whole utterance.
    pub cpps_db: Option<f32>,
    pub hnr_db: Option<f32>,
}

/// Of all the maps together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub heard: String,
    pub probability: f32,
    /// The probability of the vowel that was meant.
    pub of_target: f32,
    pub landings: Vec<Landing>,
}

/// On one map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landing {
    pub heard: String,
    pub unit: usize,
    pub point: [f32; 2],
}

impl FromSql for Score {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map_err(FromSqlError::other)
    }
}

/// Stores an attempt's score, unless it has been deleted or its bounds moved while it was being scored.
pub fn save(db: &Transaction, attempt: &Attempt, version: &str, map_name: &str) -> Result<()> {
    let json = serde_json::to_string(&attempt.score).map_err(Error::refused)?;
    let [start_s, end_s] = [0, 1].map(|edge| attempt.vowel_s.map(|bounds| bounds[edge]));
    db.prepare_cached(
        "INSERT OR REPLACE INTO scores SELECT take, ?2, ?3, ?4 FROM attempts
         WHERE take = ?1 AND vowel_start_s IS ?5 AND vowel_end_s IS ?6",
    )?
    .execute(params![attempt.take.id, version, map_name, json, start_s, end_s])?;
    Ok(())
}
