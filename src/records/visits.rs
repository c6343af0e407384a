//! A client's assessments: each is a visit, with an item for each prompt and the attempts at it.

use jiff::{Timestamp, civil::Date};
use rusqlite::{Connection, Row, Transaction, params};

use super::columns::{Iso, all};
use super::prompt_lists::Prompt;
use super::scores::Score;
use super::takes::{State, Take};
use super::{Id, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Visit {
    pub id: Id,
    pub person: Id,
    pub date: Date,
    pub list_name: String,
    /// Names the map or the reference that it is scored by.
    pub scorer: String,
    pub notes: String,
}

impl Visit {
    pub fn new(person: Id, date: Date, list_name: &str, scorer: &str) -> Self {
        let (list_name, scorer) = (list_name.to_owned(), scorer.to_owned());
        Self { id: Id::random(), person, date, list_name, scorer, notes: String::new() }
    }

    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            person: row.get("person")?,
            date: row.get::<_, Iso<_>>("date")?.0,
            list_name: row.get("list_name")?,
            scorer: row.get("scorer")?,
            notes: row.get("notes")?,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: Id,
    pub prompt: Prompt,
    /// The child could not produce it.
    pub unable: bool,
    /// The kept ones. The first counts, and the others were redone.
    pub attempts: Vec<Attempt>,
    /// The takes that could be brought back, newest first.
    pub deleted: Vec<Id>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub take: Take,
    /// Where the therapist or a TextGrid says that the vowel is, in the take's file.
    pub vowel_s: Option<[f64; 2]>,
    pub ruling: Option<Ruling>,
    /// Absent until it has been scored by the map that was asked for.
    pub score: Option<Score>,
}

/// The therapist's word on a take, which goes before the map's.
#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    Heard(String),
    /// Not the intended vowel, nor clearly another.
    Distorted,
    Excluded,
}

/// Oldest first, each with the number of its items and of those that have been done.
pub fn of_person(db: &Connection, person: Id) -> Result<Vec<(Visit, [u32; 2])>> {
    let sql = "SELECT visits.*, count(items.id) AS items, total(unable OR EXISTS (
                   SELECT 1 FROM attempts JOIN takes ON takes.id = take WHERE item = items.id AND state = 'kept'
               )) AS done
               FROM visits LEFT JOIN items ON visit = visits.id WHERE visits.person = ?
               GROUP BY visits.id ORDER BY date, made_at";
    all(db, sql, [person], |row| Ok((Visit::from_row(row)?, [row.get("items")?, row.get::<_, f64>("done")? as u32])))
}

/// Whether any of the person's visits has a take.
pub fn has_takes(db: &Connection, person: Id) -> Result<bool> {
    let sql = "SELECT 1 FROM takes JOIN attempts ON take = id WHERE person = ? AND state = 'kept' LIMIT 1";
    Ok(db.prepare_cached(sql)?.exists([person])?)
}

pub fn get(db: &Connection, id: Id) -> Result<Visit> {
    Ok(db.query_row("SELECT * FROM visits WHERE id = ?", [id], Visit::from_row)?)
}

/// Adds the visit, or changes it.
pub fn save(db: &Transaction, visit: &Visit) -> Result<()> {
    let Visit { id, person, date, list_name, scorer, notes } = visit;
    db.execute(
        "INSERT INTO visits VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
         ON CONFLICT DO UPDATE SET date = ?3, scorer = ?6, notes = ?7",
        params![id, person, Iso(*date), Iso(Timestamp::now()), list_name, scorer, notes],
    )?;
    Ok(())
}

/// Removes the visit and its audio for good.
pub fn delete(db: &Transaction, id: Id) -> Result<()> {
    let takes = "DELETE FROM takes WHERE id IN (SELECT take FROM attempts JOIN items ON id = item WHERE visit = ?)";
    db.execute(takes, [id])?;
    db.execute("DELETE FROM visits WHERE id = ?", [id])?;
    Ok(())
}

/// Adds an item after the visit's others.
pub fn add_item(db: &Transaction, visit: &Visit, prompt: &Prompt) -> Result<Id> {
    let (id, Prompt { text, vowel, kind, syllable, .. }) = (Id::random(), prompt);
    db.prepare_cached(
        "INSERT INTO items VALUES (?1, ?2, ?3, (SELECT count(*) FROM items WHERE visit = ?3), ?4, ?5, ?6, ?7, ?8, 0)",
    )?
    .execute(params![id, visit.person, visit.id, prompt.id, text, vowel, kind, syllable])?;
    Ok(id)
}

/// In order, with the scores of this `version`.
pub fn items(db: &Connection, visit: Id, version: &str) -> Result<Vec<Item>> {
    let mut items = all(db, "SELECT * FROM items WHERE visit = ? ORDER BY position", [visit], |row| {
        let prompt = Prompt::from_row(row, "prompt")?;
        Ok(Item { id: row.get("id")?, prompt, unable: row.get("unable")?, attempts: Vec::new(), deleted: Vec::new() })
    })?;
    let sql = "SELECT takes.*, attempts.*, score FROM items JOIN attempts ON item = items.id
               JOIN takes ON takes.id = attempts.take LEFT JOIN scores ON scores.take = takes.id AND version = ?2
               WHERE visit = ?1 ORDER BY rank DESC";
    for (item, attempt) in all(db, sql, params![visit, version], |row| Ok((row.get::<_, Id>("item")?, attempt(row)?)))?
    {
        match (items.iter_mut().find(|own| own.id == item), attempt.take.state) {
            (Some(item), State::Kept) => item.attempts.push(attempt),
            (Some(item), State::Deleted) => item.deleted.push(attempt.take.id),
            _ => {}
        }
    }
    Ok(items)
}

fn attempt(row: &Row) -> rusqlite::Result<Attempt> {
    let [start_s, end_s]: [Option<f64>; 2] = [row.get("vowel_start_s")?, row.get("vowel_end_s")?];
    let ruling = match row.get_ref("ruling")?.as_str_or_null()? {
        None => None,
        Some("heard") => Some(Ruling::Heard(row.get("ruled_vowel")?)),
        Some("distorted") => Some(Ruling::Distorted),
        Some(_) => Some(Ruling::Excluded),
    };
    Ok(Attempt {
        take: Take::from_row(row)?,
        vowel_s: start_s.zip(end_s).map(Into::into),
        ruling,
        score: row.get("score")?,
    })
}

pub fn set_unable(db: &Transaction, item: Id, unable: bool) -> Result<()> {
    db.execute("UPDATE items SET unable = ? WHERE id = ?", params![unable, item])?;
    Ok(())
}

/// Makes a take the one that counts for an item, and so the item's client's, wherever it was before.
pub fn attach(db: &Transaction, take: Id, item: Id) -> Result<()> {
    let forget = "DELETE FROM scores WHERE take = ?1 AND ?2 IS NOT (SELECT item FROM attempts WHERE take = ?1)";
    let place = "INSERT INTO attempts (take, item, rank)
                 VALUES (?1, ?2, (SELECT coalesce(max(rank), 0) + 1 FROM attempts WHERE item = ?2))
                 ON CONFLICT DO UPDATE SET item = ?2, rank = excluded.rank";
    let own = "UPDATE takes SET (person, prompt) = (SELECT person, text FROM items WHERE id = ?2) WHERE id = ?1";
    for sql in [forget, place, own] {
        db.prepare_cached(sql)?.execute([take, item])?;
    }
    Ok(())
}

/// Moves a take to a prompt of `person`'s visit on the day of `from`, which is made if they have none.
pub fn move_take(db: &Transaction, take: Id, from: &Visit, person: Id, prompt: &Prompt) -> Result<()> {
    let same_day = of_person(db, person)?.into_iter().map(|(visit, _)| visit).rfind(|visit| visit.date == from.date);
    let visit = match same_day {
        _ if person == from.person => from.clone(),
        Some(visit) => visit,
        None => {
            let visit = Visit::new(person, from.date, &from.list_name, &from.scorer);
            save(db, &visit)?;
            items(db, from.id, "")?.iter().try_for_each(|item| add_item(db, &visit, &item.prompt).map(drop))?;
            visit
        }
    };
    let same = items(db, visit.id, "")?.into_iter().filter(|item| item.prompt.is_same_as(prompt));
    let item = match same.min_by_key(|item| item.attempts.len()) {
        Some(item) => item.id,
        None => add_item(db, &visit, prompt)?,
    };
    set_unable(db, item, false)?;
    attach(db, take, item)
}

/// With `None`, the vowel is found automatically again.
pub fn set_vowel_bounds(db: &Transaction, take: Id, bounds_s: Option<[f64; 2]>) -> Result<()> {
    let [start_s, end_s] = [0, 1].map(|edge| bounds_s.map(|bounds| bounds[edge]));
    db.execute("UPDATE attempts SET vowel_start_s = ?, vowel_end_s = ? WHERE take = ?", params![start_s, end_s, take])?;
    db.execute("DELETE FROM scores WHERE take = ?", [take])?;
    Ok(())
}

pub fn set_ruling(db: &Transaction, take: Id, ruling: Option<&Ruling>) -> Result<()> {
    let (word, vowel) = match ruling {
        None => (None, None),
        Some(Ruling::Heard(vowel)) => (Some("heard"), Some(vowel)),
        Some(Ruling::Distorted) => (Some("distorted"), None),
        Some(Ruling::Excluded) => (Some("excluded"), None),
    };
    db.execute("UPDATE attempts SET ruling = ?, ruled_vowel = ? WHERE take = ?", params![word, vowel, take])?;
    Ok(())
}
