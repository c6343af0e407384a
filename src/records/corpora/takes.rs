//! A corpus's takes: what each was meant as, which of several counts, and the votes that it got.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::{Connection, Transaction, params};

use super::Tally;
use crate::maps::MapKind;
use crate::records::columns::{Iso, all};
use crate::records::takes::Take;
use crate::records::{Id, Result};

const NEXT_RANK: &str = "(SELECT coalesce(max(rank), 0) + 1 FROM corpus_takes)";

/// One thing to record. A redo is another take for the same slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub person: Id,
    /// In small letters. Empty for a recording that was imported without a label.
    pub emotion: String,
    pub prompt: String,
    /// Counted from 1.
    pub repeat: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CorpusTake {
    pub take: Take,
    pub slot: Slot,
    /// The emotion as a manifest wrote it.
    pub label: String,
    /// Whether it is the one that counts for its slot.
    pub counts: bool,
    /// Each listener's answer.
    pub votes: Vec<(Id, String)>,
    /// Those, and any that it was imported with.
    pub tally: Tally,
    pub(super) blind: Id,
    /// Of its file, if it was imported.
    pub(super) digest: Option<Vec<u8>>,
    rank: i64,
}

impl CorpusTake {
    /// How many listeners heard what was meant, of how many. Absent if there were none, or nothing was meant.
    pub fn agreement(&self) -> Option<[u32; 2]> {
        let (emotion, votes) = (&self.slot.emotion, self.tally.values().sum());
        (votes > 0 && !emotion.is_empty()).then(|| [self.tally.get(emotion).copied().unwrap_or(0), votes])
    }

    pub fn passes(&self, least_percent: u8) -> bool {
        self.agreement().is_none_or(|[agreed, votes]| 100 * agreed >= u32::from(least_percent) * votes)
    }

    pub fn vote_of(&self, listener: Id) -> Option<&str> {
        self.votes.iter().find(|(own, _)| *own == listener).map(|(_, answer)| answer.as_str())
    }
}

pub(super) fn of_corpus(db: &Connection, corpus: Id) -> Result<Vec<CorpusTake>> {
    let mut votes: HashMap<Id, Vec<(Id, String)>> = HashMap::new();
    let sql = "SELECT take, listener, answer FROM votes JOIN listeners ON listener = id WHERE corpus = ?";
    for (take, vote) in all(db, sql, [corpus], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))? {
        votes.entry(take).or_default().push(vote);
    }
    let sql =
        "SELECT takes.*, corpus_takes.* FROM corpus_speakers JOIN takes USING (person) JOIN corpus_takes ON take = id
               WHERE corpus = ? AND state = 'kept' ORDER BY made_at, rank";
    let mut takes = all(db, sql, [corpus], |row| {
        let (take, label): (_, String) = (Take::from_row(row)?, row.get("label")?);
        let emotion = MapKind::Emotion.label(&label);
        let slot = Slot { person: take.person, emotion, prompt: take.prompt.clone(), repeat: row.get("repeat")? };
        let imported = row.get::<_, Option<String>>("tally")?.and_then(|json| serde_json::from_str(&json).ok());
        let (mut tally, votes): (Tally, _) = (imported.unwrap_or_default(), votes.remove(&take.id).unwrap_or_default());
        votes.iter().for_each(|(_, answer)| *tally.entry(answer.clone()).or_default() += 1);
        let (blind, digest, rank) = (row.get("blind")?, row.get("digest")?, row.get("rank")?);
        Ok(CorpusTake { take, slot, label, counts: false, votes, tally, blind, digest, rank })
    })?;
    let mut highest: HashMap<&Slot, (i64, usize)> = HashMap::new();
    for (index, take) in takes.iter().enumerate() {
        let best = highest.entry(&take.slot).or_insert((take.rank, index));
        *best = (take.rank, index).max(*best);
    }
    let counted: Vec<usize> = highest.into_values().map(|(_, index)| index).collect();
    counted.into_iter().for_each(|index| takes[index].counts = true);
    Ok(takes)
}

/// Gives a new take its slot, in which it then counts.
pub fn attach(db: &Transaction, take: Id, slot: &Slot) -> Result<()> {
    let touch = "UPDATE corpora SET used_at = ? WHERE id = (SELECT corpus FROM corpus_speakers WHERE person = ?)";
    db.execute(touch, params![Iso(Timestamp::now()), slot.person])?;
    insert(db, take, &slot.emotion, slot.repeat, None)
}

/// `imported` is the file's digest and the votes that came with it.
pub(super) fn insert(
    db: &Transaction,
    take: Id,
    label: &str,
    repeat: u32,
    imported: Option<(&[u8], &Tally)>,
) -> Result<()> {
    let (digest, tally) = imported.map(|(digest, tally)| (digest, serde_json::json!(tally).to_string())).unzip();
    db.prepare_cached(&format!("INSERT INTO corpus_takes VALUES (?, ?, ?, {NEXT_RANK}, ?, ?, ?)"))?
        .execute(params![take, label, repeat, Id::random(), digest, tally])?;
    Ok(())
}

/// Makes it the one that counts in its slot.
pub fn choose(db: &Transaction, take: Id) -> Result<()> {
    db.execute(&format!("UPDATE corpus_takes SET rank = {NEXT_RANK} WHERE take = ?"), [take])?;
    Ok(())
}
