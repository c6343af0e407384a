//! A corpus's speakers, with their consent, and the code and split that an export gives them.

use std::collections::HashSet;

use jiff::civil::Date;
use rusqlite::{Connection, Transaction, params};

use crate::records::columns::{Iso, all, stored_as_words};
use crate::records::people::{self, Person};
use crate::records::{Id, Result, today};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Train,
    Validation,
    Test,
}
stored_as_words!(Split { Train = "train", Validation = "validation", Test = "test" });

impl Split {
    pub const ALL: [Self; 3] = [Self::Train, Self::Validation, Self::Test];

    pub fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Validation => "validation",
            Self::Test => "test",
        }
    }

    /// One in ten for testing and one for validation, early enough for a small corpus to have them.
    fn of_speaker(number: u32) -> Self {
        match number % 10 {
            3 => Self::Test,
            5 => Self::Validation,
            _ => Self::Train,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Speaker {
    pub person: Person,
    /// What stands for their name outside the records. Absent for the unnamed speakers of a manifest.
    pub code: Option<String>,
    /// It is settled when they join.
    pub split: Split,
    /// How they gave it.
    pub consent: String,
    pub noted_on: Date,
}

pub(super) fn of_corpus(db: &Connection, corpus: Id) -> Result<Vec<Speaker>> {
    let sql = "SELECT * FROM people JOIN corpus_speakers ON person = id WHERE corpus = ? ORDER BY number, id";
    let mut numbers = HashSet::new();
    all(db, sql, [corpus], |row| {
        let (person, number): (_, u32) = (Person::from_row(row)?, row.get("number")?);
        // The corpus's part keeps the speakers of two exports apart.
        let mut code = format!("S{}-{number:02}", &corpus.to_string()[13..]).to_uppercase();
        if !numbers.insert(number) {
            // They joined on two computers, whose records were then put together.
            code += &format!("-{}", &person.id.to_string()[12..]);
        }
        let (split, consent, noted_on) = (row.get("split")?, row.get("consent")?, row.get::<_, Iso<_>>("noted_on")?.0);
        Ok(Speaker { person, code: (number > 0).then_some(code), split, consent, noted_on })
    })
}

/// Adds the speaker, or changes their details.
pub fn save(db: &Transaction, corpus: Id, person: &Person, consent: &str) -> Result<()> {
    people::save(db, person)?;
    if db.execute("UPDATE corpus_speakers SET consent = ? WHERE person = ?", params![consent, person.id])? == 0 {
        enrol(db, corpus, person.id, next_number(db, corpus)?, None, consent)?;
    }
    Ok(())
}

pub(super) fn next_number(db: &Transaction, corpus: Id) -> Result<u32> {
    let sql = "UPDATE corpora SET speakers = 1 + max(speakers, (SELECT coalesce(max(number), 0) FROM corpus_speakers
               WHERE corpus = ?1)) WHERE id = ?1 RETURNING speakers";
    Ok(db.query_row(sql, [corpus], |row| row.get(0))?)
}

pub(super) fn enrol(
    db: &Transaction,
    corpus: Id,
    person: Id,
    number: u32,
    split: Option<Split>,
    consent: &str,
) -> Result<()> {
    let row = params![person, corpus, number, split.unwrap_or(Split::of_speaker(number)), consent, Iso(today())];
    db.execute("INSERT INTO corpus_speakers VALUES (?, ?, ?, ?, ?, ?)", row)?;
    Ok(())
}
