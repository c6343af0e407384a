//! The therapist's own lists of prompts, with their pictures and recorded models.

use rusqlite::{Connection, OptionalExtension, Row, Transaction, params};

use super::columns::{all, stored_as_words};
use super::{Id, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// On its own, and held.
    Vowel,
    Syllable,
    Word,
}
stored_as_words!(Kind { Vowel = "vowel", Syllable = "syllable", Word = "word" });

impl Kind {
    pub const ALL: [Self; 3] = [Self::Vowel, Self::Syllable, Self::Word];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vowel => "vowel",
            Self::Syllable => "syllable",
            Self::Word => "word",
        }
    }

    /// From its name, in the singular or the plural and in any letter case.
    pub fn named(written: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| written.to_lowercase().trim_end_matches('s') == kind.name())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub id: Id,
    pub text: String,
    /// The vowel that it is meant to draw out, as a map's label.
    pub vowel: String,
    pub kind: Kind,
    /// The syllable that the vowel is in, counted from 1. Absent for the most prominent one.
    pub syllable: Option<u8>,
}

impl Prompt {
    pub fn new(text: &str, vowel: &str, kind: Kind) -> Self {
        Self { id: Id::random(), text: text.to_owned(), vowel: vowel.to_owned(), kind, syllable: None }
    }

    /// Whether the two ask for the same thing, in whichever lists they are.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.text.to_lowercase(), &self.vowel, self.kind) == (other.text.to_lowercase(), &other.vowel, other.kind)
    }

    pub(super) fn from_row(row: &Row, id: &str) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(id)?,
            text: row.get("text")?,
            vowel: row.get("vowel")?,
            kind: row.get("kind")?,
            syllable: row.get("syllable")?,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PromptList {
    /// Absent for a list that comes with voicemap.
    pub id: Option<Id>,
    pub name: String,
    pub prompts: Vec<Prompt>,
}

/// What a prompt can carry for a child who cannot read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// As PNG.
    Picture,
    /// The therapist saying it, as raw samples.
    Model,
}

impl Medium {
    fn column(self) -> &'static str {
        if self == Self::Picture { "picture" } else { "model" }
    }
}

/// In the order of their names.
pub fn list(db: &Connection) -> Result<Vec<PromptList>> {
    let names = all(db, "SELECT id, name FROM prompt_lists ORDER BY name", (), |row| Ok((row.get(0)?, row.get(1)?)))?;
    let with_prompts = |(id, name): (Id, String)| {
        let sql = "SELECT id, text, vowel, kind, syllable FROM prompts WHERE list = ? ORDER BY position";
        Ok(PromptList { id: Some(id), name, prompts: all(db, sql, [id], |row| Prompt::from_row(row, "id"))? })
    };
    names.into_iter().map(with_prompts).collect()
}

/// Makes `prompts` the whole of the list. Those that stay keep their pictures and models.
pub fn save(db: &Transaction, id: Id, name: &str, prompts: &[Prompt]) -> Result<()> {
    db.execute("INSERT INTO prompt_lists VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2", params![id, name])?;
    db.execute("UPDATE prompts SET position = -1 WHERE list = ?", [id])?;
    for (position, prompt) in (0..).zip(prompts) {
        db.prepare_cached(
            "INSERT INTO prompts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, NULL, NULL)
             ON CONFLICT DO UPDATE SET position = ?3, text = ?4, vowel = ?5, kind = ?6, syllable = ?7",
        )?
        .execute(params![prompt.id, id, position, prompt.text, prompt.vowel, prompt.kind, prompt.syllable])?;
    }
    db.execute("DELETE FROM prompts WHERE list = ? AND position = -1", [id])?;
    Ok(())
}

pub fn delete(db: &Transaction, id: Id) -> Result<()> {
    db.execute("DELETE FROM prompt_lists WHERE id = ?", [id])?;
    Ok(())
}

pub fn medium(db: &Connection, prompt: Id, medium: Medium) -> Result<Option<Vec<u8>>> {
    let sql = format!("SELECT {} FROM prompts WHERE id = ?", medium.column());
    Ok(db.query_row(&sql, [prompt], |row| row.get(0)).optional()?.flatten())
}

pub fn set_medium(db: &Transaction, prompt: Id, medium: Medium, bytes: Option<&[u8]>) -> Result<()> {
    db.execute(&format!("UPDATE prompts SET {} = ? WHERE id = ?", medium.column()), params![bytes, prompt])?;
    Ok(())
}
