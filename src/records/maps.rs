//! Maps that were trained in the window, and whose voices they learnt from.

use std::path::PathBuf;

use jiff::Timestamp;
use rusqlite::{Connection, Row, Transaction, params};

use super::columns::{Iso, all};
use super::{Id, MAPS, Records, Result};
use crate::formats::vmap;
use crate::maps::{Map, MapKind};

#[derive(Clone, Debug, PartialEq)]
pub struct KeptMap {
    pub id: Id,
    pub name: String,
    pub kind: MapKind,
}

impl KeptMap {
    pub(super) fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let kind =
            if row.get_ref("kind")?.as_str()? == MapKind::Vowel.name() { MapKind::Vowel } else { MapKind::Emotion };
        Ok(Self { id: row.get("id")?, name: row.get("name")?, kind })
    }
}

pub(super) fn file(id: Id) -> String {
    format!("{MAPS}/{id}.vmap")
}

impl Records {
    /// It names no one, since a DAW project may store it.
    pub fn map_path(&self, id: Id) -> PathBuf {
        self.folder.join(file(id))
    }

    /// Stores a map that was trained on `people`. One that is `listed` is offered wherever a map can be chosen.
    pub fn keep_map(&self, db: &Transaction, map: &Map, people: &[Id], listed: bool) -> Result<Id> {
        let id = Id::random();
        let row = params![id, map.card().name, map.kind().name(), listed, Iso(Timestamp::now())];
        db.execute("INSERT INTO maps VALUES (?, ?, ?, ?, ?)", row)?;
        for person in people {
            db.execute("INSERT OR IGNORE INTO map_people VALUES (?, ?)", [id, *person])?;
        }
        self.make_folder(MAPS)?;
        vmap::write(self.map_path(id), map)?;
        self.new_files().push(self.map_path(id));
        Ok(id)
    }
}

/// Those to choose from, newest first.
pub fn listed(db: &Connection) -> Result<Vec<KeptMap>> {
    all(db, "SELECT * FROM maps WHERE listed ORDER BY made_at DESC", (), KeptMap::from_row)
}

pub fn trained_on(db: &Connection, person: Id) -> Result<Vec<KeptMap>> {
    let sql = "SELECT maps.* FROM maps JOIN map_people ON map = id WHERE person = ? ORDER BY name";
    all(db, sql, [person], KeptMap::from_row)
}

pub fn delete(db: &Transaction, id: Id) -> Result<()> {
    db.execute("DELETE FROM maps WHERE id = ?", [id])?;
    Ok(())
}
