//! A clinic's references: sets of vowel maps, one for each kind of utterance and each coding.

use rusqlite::{Connection, Transaction, params};

use super::columns::all;
use super::prompt_lists::Kind;
use super::{Id, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub id: Id,
    pub name: String,
    /// Whose voices it holds and how well it does, in words.
    pub summary: String,
    /// None if its building was cut short, or its maps were deleted with a client.
    pub maps: Vec<(Kind, Id)>,
}

pub fn list(db: &Connection) -> Result<Vec<Reference>> {
    let mut references = all(db, "SELECT id, name, summary FROM reference_sets ORDER BY name", (), |row| {
        Ok(Reference { id: row.get(0)?, name: row.get(1)?, summary: row.get(2)?, maps: Vec::new() })
    })?;
    for reference in &mut references {
        let sql = "SELECT kind, map FROM reference_maps WHERE reference = ? ORDER BY position";
        reference.maps = all(db, sql, [reference.id], |row| Ok((row.get(0)?, row.get(1)?)))?;
    }
    Ok(references)
}

/// Adds the reference, or brings it up to date.
pub fn save(db: &Transaction, Reference { id, name, summary, maps }: &Reference) -> Result<()> {
    let sql = "INSERT INTO reference_sets VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET name = ?2, summary = ?3";
    db.execute(sql, params![id, name, summary])?;
    for (position, (kind, map)) in (0..).zip(maps) {
        db.execute("INSERT OR IGNORE INTO reference_maps VALUES (?, ?, ?, ?)", params![map, id, kind, position])?;
    }
    Ok(())
}

pub fn add_speaker(db: &Transaction, reference: Id, person: Id) -> Result<()> {
    db.execute("INSERT INTO reference_speakers VALUES (?, ?)", [person, reference])?;
    Ok(())
}

/// With its maps, and the speakers and audio that were brought in for it. Clients stay.
pub fn delete(db: &Transaction, id: Id) -> Result<()> {
    db.execute("DELETE FROM maps WHERE id IN (SELECT map FROM reference_maps WHERE reference = ?)", [id])?;
    db.execute("DELETE FROM people WHERE id IN (SELECT person FROM reference_speakers WHERE reference = ?)", [id])?;
    db.execute("DELETE FROM reference_sets WHERE id = ?", [id])?;
    Ok(())
}
