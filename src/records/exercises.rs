//! A client's rounds of practice. No audio is kept of them.

use jiff::Timestamp;
use rusqlite::{Connection, Transaction, params};

use super::columns::{Iso, all};
use super::{Id, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Exercise {
    pub id: Id,
    pub person: Id,
    pub made_at: Timestamp,
    /// In words.
    pub goal: String,
    /// The target's, where 1 is the usual.
    pub size: f32,
    pub hold_s: f32,
    pub hits: u32,
}

/// Newest first.
pub fn of_person(db: &Connection, person: Id) -> Result<Vec<Exercise>> {
    all(db, "SELECT * FROM exercises WHERE person = ? ORDER BY made_at DESC", [person], |row| {
        Ok(Exercise {
            id: row.get("id")?,
            person,
            made_at: row.get::<_, Iso<_>>("made_at")?.0,
            goal: row.get("goal")?,
            size: row.get("size")?,
            hold_s: row.get("hold_s")?,
            hits: row.get("hits")?,
        })
    })
}

pub fn save(db: &Transaction, exercise: &Exercise) -> Result<()> {
    let Exercise { id, person, made_at, goal, size, hold_s, hits } = exercise;
    let row = params![id, person, Iso(*made_at), goal, size, hold_s, hits];
    db.execute("INSERT OR REPLACE INTO exercises VALUES (?, ?, ?, ?, ?, ?, ?)", row)?;
    Ok(())
}
