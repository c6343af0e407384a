//! The listeners of a corpus, and their votes. A listener is known by their name, and has one vote on each take.

use jiff::Timestamp;
use rusqlite::{Connection, Transaction, params};

use super::Corpus;
use super::plan::{folded, lot};
use crate::records::columns::{Iso, all};
use crate::records::{Id, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Listener {
    pub id: Id,
    pub name: String,
}

impl Listener {
    pub fn is_called(&self, name: &str) -> bool {
        folded(&self.name) == folded(name)
    }
}

impl Corpus {
    /// The takes that a listener has yet to rate, in a shuffle of their own.
    pub fn left_to_rate(&self, listener: Id) -> Vec<Id> {
        let unrated = self.labelled().filter(|own| own.vote_of(listener).is_none());
        let mut takes: Vec<Id> = unrated.map(|own| own.take.id).collect();
        takes.sort_by_cached_key(|take| lot(&(listener, *take)));
        takes
    }
}

pub(super) fn of_corpus(db: &Connection, corpus: Id) -> Result<Vec<Listener>> {
    let sql = "SELECT id, name FROM listeners WHERE corpus = ? ORDER BY joined_at, id";
    all(db, sql, [corpus], |row| Ok(Listener { id: row.get(0)?, name: row.get(1)? }))
}

pub fn add(db: &Transaction, corpus: Id, listener: &Listener) -> Result<()> {
    let row = params![listener.id, corpus, listener.name.trim(), Iso(Timestamp::now())];
    db.execute("INSERT INTO listeners VALUES (?, ?, ?, ?)", row)?;
    Ok(())
}

/// With their votes.
pub fn remove(db: &Transaction, listener: Id) -> Result<()> {
    db.execute("DELETE FROM listeners WHERE id = ?", [listener])?;
    Ok(())
}

/// Takes the place of any earlier vote of theirs on the take.
pub fn vote(db: &Transaction, listener: Id, take: Id, answer: &str) -> Result<()> {
    db.prepare_cached("INSERT OR REPLACE INTO votes VALUES (?, ?, ?)")?.execute(params![take, listener, answer])?;
    Ok(())
}
