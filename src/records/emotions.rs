//! Emotion practice: learners' takes and what was measured in them, rulings, adaptations, and answers in Hear it.
//! No verdict is stored. Each is read afresh from the measures, by the map that is in use.

use jiff::Timestamp;
use rusqlite::{Connection, Transaction, params};

use super::columns::{Iso, all, stored_as_words};
use super::takes::Take;
use super::{Id, Result};
use crate::features::{Delivery, FeatureSet, Features};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Say,
    Copy,
    /// A prompt said with no emotion, from which models are resynthesized.
    Plain,
    /// One of the sentences that make the learner's baseline.
    Everyday,
}
stored_as_words!(Purpose { Say = "say", Copy = "copy", Plain = "plain", Everyday = "everyday" });

#[derive(Clone, Debug, PartialEq)]
pub struct Measures {
    pub features: Features,
    pub delivery: Delivery,
    pub sounds_like_child: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub take: Take,
    pub purpose: Purpose,
    /// The one that was meant.
    pub emotion: String,
    pub approved: Option<bool>,
    /// Whether the adaptation in force rests on it.
    pub adapts: bool,
    /// Whether it has been listened to with the features asked for.
    pub measured: bool,
    /// Absent until then, and if it holds no speech.
    pub measures: Option<Measures>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub emotion: String,
    pub answer: String,
}

/// Another release may measure a little differently, and so listens again.
fn method(set: FeatureSet) -> String {
    format!("{set} {}", env!("CARGO_PKG_VERSION"))
}

impl Measures {
    fn to_bytes(&self) -> Vec<u8> {
        let (Features { values, speech_s, f0_hz, articulated, .. }, own) = (&self.features, &self.delivery);
        let melody = [own.pitch_semitones, own.range_semitones, own.word_range_semitones, own.ending_semitones];
        let manner = [own.syllables, own.duration_s, own.level_db, own.brightness_db];
        let speech = [*speech_s, *f0_hz, *articulated, self.sounds_like_child.into()];
        [&melody[..], &manner, &speech, values].concat().into_iter().flat_map(f32::to_le_bytes).collect()
    }

    fn from_bytes(set: FeatureSet, bytes: &[u8]) -> Option<Self> {
        let numbers: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let (&[pitch_semitones, range_semitones, word_range_semitones, ending_semitones], rest) =
            numbers.split_first_chunk()?;
        let (&[syllables, duration_s, level_db, brightness_db], rest) = rest.split_first_chunk()?;
        let (&[speech_s, f0_hz, articulated, child], values) = rest.split_first_chunk()?;
        (values.len() == set.size()).then(|| Self {
            features: Features { set, values: values.to_vec(), speech_s, f0_hz, articulated },
            delivery: Delivery {
                pitch_semitones,
                range_semitones,
                word_range_semitones,
                ending_semitones,
                syllables,
                duration_s,
                level_db,
                brightness_db,
            },
            sounds_like_child: child > 0.5,
        })
    }
}

pub fn add(db: &Transaction, take: Id, purpose: Purpose, emotion: &str) -> Result<()> {
    db.execute("INSERT INTO emotion_takes VALUES (?, ?, ?, NULL)", params![take, purpose, emotion])?;
    Ok(())
}

/// A learner's kept takes, oldest first.
pub fn entries(db: &Connection, person: Id, set: FeatureSet) -> Result<Vec<Entry>> {
    let sql = "
        SELECT takes.*, purpose, emotion, approved, numbers, EXISTS (
            SELECT 1 FROM emotion_adaptation_takes WHERE take = takes.id AND adaptation =
                (SELECT id FROM emotion_adaptations WHERE person = ?1 ORDER BY made_at DESC LIMIT 1)) AS adapts
        FROM takes JOIN emotion_takes AS own ON own.take = takes.id
        LEFT JOIN emotion_measures AS found ON found.take = takes.id AND method = ?2
        WHERE person = ?1 AND state = 'kept' ORDER BY made_at";
    all(db, sql, params![person, method(set)], |row| {
        let numbers: Option<Vec<u8>> = row.get("numbers")?;
        Ok(Entry {
            take: Take::from_row(row)?,
            purpose: row.get("purpose")?,
            emotion: row.get("emotion")?,
            approved: row.get("approved")?,
            adapts: row.get("adapts")?,
            measured: numbers.is_some(),
            measures: numbers.and_then(|bytes| Measures::from_bytes(set, &bytes)),
        })
    })
}

/// `None` says that the take holds no speech. A take that has been erased meanwhile is passed over.
pub fn keep_measures(db: &Transaction, take: Id, set: FeatureSet, measures: Option<&Measures>) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO emotion_measures SELECT id, ?2, ?3 FROM takes WHERE id = ?1";
    db.prepare_cached(sql)?.execute(params![
        take,
        method(set),
        measures.map(Measures::to_bytes).unwrap_or_default()
    ])?;
    Ok(())
}

/// `None` leaves the verdict to the map again.
pub fn rule(db: &Transaction, take: Id, approved: Option<bool>) -> Result<()> {
    db.execute("UPDATE emotion_takes SET approved = ? WHERE take = ?", params![approved, take])?;
    Ok(())
}

pub fn adapt(db: &Transaction, person: Id, takes: &[Id]) -> Result<()> {
    let id = Id::random();
    db.execute("INSERT INTO emotion_adaptations VALUES (?, ?, ?)", params![id, person, Iso(Timestamp::now())])?;
    for &take in takes {
        db.execute("INSERT INTO emotion_adaptation_takes VALUES (?, ?)", [id, take])?;
    }
    Ok(())
}

/// Goes back to the adaptation before, or to none.
pub fn undo_adaptation(db: &Transaction, person: Id) -> Result<()> {
    let latest = "SELECT id FROM emotion_adaptations WHERE person = ? ORDER BY made_at DESC LIMIT 1";
    db.execute(&format!("DELETE FROM emotion_adaptations WHERE id = ({latest})"), [person])?;
    Ok(())
}

pub fn has_adaptation(db: &Connection, person: Id) -> Result<bool> {
    Ok(db.prepare("SELECT 1 FROM emotion_adaptations WHERE person = ?")?.exists([person])?)
}

pub fn add_answer(db: &Transaction, person: Id, answer: &Answer) -> Result<()> {
    let row = params![Id::random(), person, Iso(Timestamp::now()), answer.emotion, answer.answer];
    db.execute("INSERT INTO emotion_answers VALUES (?, ?, ?, ?, ?)", row)?;
    Ok(())
}

/// Oldest first.
pub fn answers(db: &Connection, person: Id) -> Result<Vec<Answer>> {
    all(db, "SELECT emotion, answer FROM emotion_answers WHERE person = ? ORDER BY made_at", [person], |row| {
        Ok(Answer { emotion: row.get(0)?, answer: row.get(1)? })
    })
}

pub fn has_practised(db: &Connection, person: Id) -> Result<bool> {
    let sql = "SELECT 1 FROM takes JOIN emotion_takes ON take = id WHERE person = ?1
               UNION ALL SELECT 1 FROM emotion_answers WHERE person = ?1";
    Ok(db.prepare(sql)?.exists([person])?)
}
