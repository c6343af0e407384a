//! Takes: a recording of one person saying one prompt. Each view keeps what else it knows in a table of its own.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{Connection, Row, Transaction, params};

use super::columns::{Iso, all, stored_as_words};
use super::{AUDIO, Id, Records, Result};
use crate::formats::audio::{self, Sound};

/// What follows a name's last full stop may be a sentence.
const LONGEST_EXTENSION: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Being recorded, or left so by a program that ended.
    Recording,
    Kept,
    /// Hidden, until that is undone.
    Deleted,
}
stored_as_words!(State { Recording = "recording", Kept = "kept", Deleted = "deleted" });

/// What is wrong with a recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub clipped: bool,
    pub quiet: bool,
    pub noisy: bool,
    pub cut_off: bool,
    pub dropout: bool,
}

impl Flags {
    /// In the order of their bits in the records.
    fn all(self) -> [bool; 5] {
        [self.clipped, self.quiet, self.noisy, self.cut_off, self.dropout]
    }

    fn bits(self) -> u8 {
        self.all().into_iter().enumerate().map(|(bit, set)| u8::from(set) << bit).sum()
    }

    fn from_bits(bits: u8) -> Self {
        let [clipped, quiet, noisy, cut_off, dropout] = std::array::from_fn(|bit| bits >> bit & 1 == 1);
        Self { clipped, quiet, noisy, cut_off, dropout }
    }

    pub fn words(self) -> Vec<&'static str> {
        let words = ["clipped", "too quiet", "noisy", "cut off", "has a dropout"];
        words.into_iter().zip(self.all()).filter_map(|(word, set)| set.then_some(word)).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    pub id: Id,
    pub person: Id,
    pub prompt: String,
    /// Of its audio file, in small letters and digits.
    pub extension: String,
    pub made_at: Timestamp,
    /// Absent for an imported file, and in a DAW.
    pub microphone: Option<String>,
    /// The room's level, relative to full scale.
    pub noise_db: Option<f32>,
    /// The part of the file that counts. Absent for all of it.
    pub bounds_s: Option<[f64; 2]>,
    pub flags: Flags,
    pub state: State,
}

impl Take {
    /// A kept take in a WAV file, made now.
    pub fn new(person: Id, prompt: &str) -> Self {
        Self {
            id: Id::random(),
            person,
            prompt: prompt.to_owned(),
            extension: "wav".to_owned(),
            made_at: Timestamp::now(),
            microphone: None,
            noise_db: None,
            bounds_s: None,
            flags: Flags::default(),
            state: State::Kept,
        }
    }

    /// The same, for a copy of a file.
    pub fn of_file(person: Id, prompt: &str, file: &Path) -> Self {
        let mut extension = file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        extension.retain(|letter| letter.is_ascii_alphanumeric());
        extension.truncate(LONGEST_EXTENSION);
        Self { extension: if extension.is_empty() { "wav".into() } else { extension }, ..Self::new(person, prompt) }
    }

    /// From a row that has the columns of `takes` before any others of the same names.
    pub(super) fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let [start_s, end_s]: [Option<f64>; 2] = [row.get("start_s")?, row.get("end_s")?];
        Ok(Self {
            id: row.get("id")?,
            person: row.get("person")?,
            prompt: row.get("prompt")?,
            extension: row.get("extension")?,
            made_at: row.get::<_, Iso<_>>("made_at")?.0,
            microphone: row.get("microphone")?,
            noise_db: row.get("noise_db")?,
            bounds_s: start_s.zip(end_s).map(Into::into),
            flags: Flags::from_bits(row.get("flags")?),
            state: row.get("state")?,
        })
    }

    pub(super) fn file(&self) -> String {
        format!("{AUDIO}/{}.{}", self.id, self.extension)
    }
}

impl Records {
    pub fn audio_path(&self, take: &Take) -> PathBuf {
        self.folder.join(take.file())
    }

    /// The part of a take that counts, in mono.
    pub fn sound(&self, take: &Take) -> Result<Sound> {
        Ok(audio::read(self.audio_path(take))?.within(take.bounds_s))
    }

    /// Adds a take whose audio is ready in a [`Records::scratch`] folder, by moving that file.
    pub fn adopt(&self, db: &Transaction, take: &Take, staged: &Path) -> Result<()> {
        save(db, take)?;
        self.move_in(staged, &self.audio_path(take))
    }
}

/// Adds the take's row, or changes it.
pub fn save(db: &Transaction, take: &Take) -> Result<()> {
    let Take { id, person, prompt, extension, made_at, microphone, noise_db, bounds_s, flags, state } = take;
    let [start_s, end_s] = [0, 1].map(|edge| bounds_s.map(|bounds| bounds[edge]));
    db.prepare_cached(
        "INSERT INTO takes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT DO UPDATE
         SET person = ?2, prompt = ?3, microphone = ?6, noise_db = ?7, start_s = ?8, end_s = ?9, flags = ?10,
             state = ?11",
    )?
    .execute(params![
        id,
        person,
        prompt,
        extension,
        Iso(*made_at),
        microphone,
        noise_db,
        start_s,
        end_s,
        flags.bits(),
        state
    ])?;
    Ok(())
}

pub fn get(db: &Connection, id: Id) -> Result<Take> {
    Ok(db.query_row("SELECT * FROM takes WHERE id = ?", [id], Take::from_row)?)
}

/// Those that are being recorded, or were when a program ended.
pub fn unfinished(db: &Connection) -> Result<Vec<Take>> {
    all(db, "SELECT * FROM takes WHERE state = 'recording' ORDER BY made_at", (), Take::from_row)
}

pub fn set_state(db: &Transaction, id: Id, state: State) -> Result<()> {
    db.execute("UPDATE takes SET state = ? WHERE id = ?", params![state, id])?;
    Ok(())
}

/// Removes the take and its audio for good.
pub fn erase(db: &Transaction, id: Id) -> Result<()> {
    db.execute("DELETE FROM takes WHERE id = ?", [id])?;
    Ok(())
}
