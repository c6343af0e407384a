//! What a corpus is to hold, and how it is recorded.

use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, Row, Transaction, params};
use unicode_normalization::UnicodeNormalization;

use super::takes::Slot;
use crate::records::columns::{Iso, all};
use crate::records::{Error, Id, Records, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub id: Id,
    pub name: String,
    /// In small letters.
    pub emotions: Vec<String>,
    pub prompts: Vec<String>,
    pub repeats: u32,
    /// For the data card. Empty if none is stated.
    pub licence: String,
    /// Otherwise it is recorded one emotion after another.
    pub shuffled: bool,
    pub hands_free: bool,
    /// The silence that ends a hands-free take.
    pub pause_s: f32,
    pub shows_trail: bool,
    /// A rated take is kept if at least this share of its listeners heard what was meant.
    pub least_agreement_percent: u8,
}

impl Plan {
    /// With no emotions and no prompts yet.
    pub fn new(name: &str) -> Self {
        Self {
            id: Id::random(),
            name: name.trim().nfc().collect(),
            emotions: Vec::new(),
            prompts: Vec::new(),
            repeats: 1,
            licence: String::new(),
            shuffled: false,
            hands_free: true,
            pause_s: 1.2,
            shows_trail: true,
            least_agreement_percent: 0,
        }
    }

    pub fn takes_per_speaker(&self) -> usize {
        self.emotions.len() * self.prompts.len() * self.repeats as usize
    }

    /// All that a speaker is to record, in order. Each speaker has a shuffle of their own.
    pub fn slots(&self, person: Id) -> Vec<Slot> {
        let mut slots = Vec::new();
        for emotion in &self.emotions {
            for repeat in 1..=self.repeats {
                let slot = |prompt: &String| Slot { person, emotion: emotion.clone(), prompt: prompt.clone(), repeat };
                slots.extend(self.prompts.iter().map(slot));
            }
        }
        if self.shuffled {
            slots.sort_by_cached_key(lot);
        }
        slots
    }

    pub fn is_called(&self, name: &str) -> bool {
        folded(&self.name) == folded(name)
    }

    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let list = |column| -> rusqlite::Result<_> {
            Ok(serde_json::from_str(&row.get::<_, String>(column)?).map_err(FromSqlError::other)?)
        };
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            emotions: list("emotions")?,
            prompts: list("prompts")?,
            repeats: row.get("repeats")?,
            licence: row.get("licence")?,
            shuffled: row.get("shuffled")?,
            hands_free: row.get("hands_free")?,
            pause_s: row.get("pause_s")?,
            shows_trail: row.get("shows_trail")?,
            least_agreement_percent: row.get("least_agreement")?,
        })
    }
}

/// A place in a shuffle that stays the same when other things join it or leave it.
pub(super) fn lot(thing: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    thing.hash(&mut hasher);
    hasher.finish()
}

/// A name as it is compared: without regard to letter case, spacing or how its accents were typed.
pub(super) fn folded(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().nfc().collect()
}

/// The one that was last changed comes first.
pub fn plans(db: &Connection) -> Result<Vec<Plan>> {
    all(db, "SELECT * FROM corpora ORDER BY used_at DESC", (), Plan::from_row)
}

pub(super) fn get(db: &Connection, id: Id) -> Result<Plan> {
    Ok(db.query_row("SELECT * FROM corpora WHERE id = ?", [id], Plan::from_row)?)
}

pub fn named(db: &Connection, name: &str) -> Result<Option<Plan>> {
    let mut matching = plans(db)?.into_iter().filter(|plan| plan.is_called(name));
    match (matching.next(), matching.next()) {
        (_, Some(_)) => Err(Error::Refused(format!("two corpora are called “{name}”; rename one in the Studio"))),
        (first, None) => Ok(first),
    }
}

pub fn create(db: &Transaction, plan: &Plan) -> Result<()> {
    if plan.name.is_empty() {
        return Err(Error::refused("a corpus needs a name"));
    }
    db.execute("INSERT INTO corpora VALUES (?, '', '[]', '[]', 1, '', 0, 0, 0, 0, 0, 0, '')", [plan.id])?;
    save(db, plan)
}

/// Changes a corpus that is there.
pub fn save(db: &Transaction, plan: &Plan) -> Result<()> {
    let [emotions, prompts] = [&plan.emotions, &plan.prompts].map(|list| serde_json::json!(list).to_string());
    db.execute(
        "UPDATE corpora SET name = ?, emotions = ?, prompts = ?, repeats = ?, licence = ?, shuffled = ?, hands_free = ?,
             pause_s = ?, shows_trail = ?, least_agreement = ?, used_at = ? WHERE id = ?",
        params![
            plan.name,
            emotions,
            prompts,
            plan.repeats,
            plan.licence,
            plan.shuffled,
            plan.hands_free,
            plan.pause_s,
            plan.shows_trail,
            plan.least_agreement_percent,
            Iso(Timestamp::now()),
            plan.id
        ],
    )?;
    Ok(())
}

/// Removes it with its speakers, their audio, the votes and the maps that were trained on it, for good.
pub fn delete(records: &Records, id: Id) -> Result<()> {
    records.write(|db| {
        db.execute("DELETE FROM maps WHERE id IN (SELECT map FROM corpus_maps WHERE corpus = ?)", [id])?;
        db.execute("DELETE FROM people WHERE id IN (SELECT person FROM corpus_speakers WHERE corpus = ?)", [id])?;
        Ok(db.execute("DELETE FROM corpora WHERE id = ?", [id])?)
    })?;
    records.leave_no_files()
}
