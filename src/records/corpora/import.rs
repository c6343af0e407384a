//! Brings recordings into a corpus. Each file is copied byte for byte.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use rusqlite::Transaction;
use sha2::{Digest, Sha256};

use super::export::NONE_COLUMN;
use super::speakers::{self, Split};
use super::{Corpus, NONE_OF_THESE, Plan, Progress, Tally, create, distinct, named, save, step, takes};
use crate::formats::corpus::{self, Listed};
use crate::formats::{self, Cause, audio::AudioFile};
use crate::maps::MapKind;
use crate::records::people::{self, Person, Role, Sex};
use crate::records::takes::Take;
use crate::records::{Error, Id, Records, Result, at};

const CONSENT: &str = "As given to the makers of the imported recordings";
const UNNAMED: &str = "Speakers not named";

#[derive(Clone, Debug, PartialEq)]
pub struct Imported {
    pub corpus: Id,
    pub added: usize,
    /// The same file, speaker and label.
    pub already_there: usize,
    /// Why each recording that was left out was.
    pub failures: Vec<String>,
    /// What is wrong with any that were taken all the same, such as one that is cut short.
    pub warnings: Vec<String>,
}

/// A name for a corpus that is imported from here.
pub fn name_for(source: &Path) -> String {
    let source = std::path::absolute(source).unwrap_or_default();
    let stems = source.ancestors().filter_map(Path::file_stem).map(|stem| stem.to_string_lossy());
    let mut telling = stems.filter(|stem| !["manifest", "wav", "download"].contains(&stem.to_lowercase().as_str()));
    telling.next().map_or("Imported".to_owned(), Into::into)
}

struct Staged {
    listed: Listed,
    copy: PathBuf,
    digest: Vec<u8>,
}

/// Imports a manifest or an EmoDB folder into the corpus called `name`, which is made if there is none. Recordings
/// that cannot be read are left out. Any other failure changes nothing.
pub fn import(records: &Records, source: &Path, name: &str, progress: Progress) -> Result<Imported> {
    let (listing, scratch) = (corpus::read(source)?, records.scratch()?);
    let (count, mut staged, mut failures, mut warnings) = (listing.len(), Vec::new(), Vec::new(), Vec::new());
    for (done, listed) in listing.into_iter().enumerate() {
        step(progress, done, count)?;
        let (path, copy) = (&listed.entry.path, scratch.path().join(done.to_string()));
        match check(path) {
            Ok(warning) => {
                warnings.extend(warning.map(|warning| format!("{}: {warning}", path.display())));
                staged.push(Staged { digest: copy_and_digest(path, &copy).map_err(at(path))?, listed, copy });
            }
            Err(error) => failures.push(error.to_string()),
        }
    }
    if let (Some(first), true) = (failures.first(), staged.is_empty()) {
        return Err(Error::Refused(format!("none of the recordings can be read: {first}")));
    }
    let (corpus, added) = records.write(|db| add(records, db, name, &staged))?;
    Ok(Imported { corpus, added, already_there: staged.len() - added, failures, warnings })
}

/// Reads the whole recording, and gives any warning about it.
fn check(path: &Path) -> std::result::Result<Option<String>, formats::Error> {
    let mut file = AudioFile::open(path)?;
    if file.next_block()?.is_none() {
        return Err(formats::Error::new(path, Cause::Malformed("there is no sound in it".into())));
    }
    while file.next_block()?.is_some() {}
    Ok(file.warning())
}

fn copy_and_digest(from: &Path, to: &Path) -> io::Result<Vec<u8>> {
    let (mut from, mut to) = (BufReader::with_capacity(1 << 18, File::open(from)?), File::create_new(to)?);
    let mut digest = Sha256::new();
    while let bytes @ [_, ..] = from.fill_buf()? {
        digest.update(bytes);
        to.write_all(bytes)?;
        let count = bytes.len();
        from.consume(count);
    }
    Ok(digest.finalize().to_vec())
}

/// Returns the corpus, and how many of the files were new to it.
fn add(records: &Records, db: &Transaction, name: &str, staged: &[Staged]) -> Result<(Id, usize)> {
    let fresh = Plan::new(name);
    let id = named(db, name)?.map_or_else(|| create(db, &fresh).map(|()| fresh.id), |plan| Ok(plan.id))?;
    let before = Corpus::load(db, id)?;
    let emotion_of = |listed: &Listed| MapKind::Emotion.label(listed.entry.label.as_deref().unwrap_or_default());
    let emotions: Vec<String> = staged.iter().map(|own| emotion_of(&own.listed)).collect();

    // A speaker is known by their name, and in an export of this corpus by their code.
    let mut people: HashMap<Option<String>, Id> = HashMap::new();
    for speaker in &before.speakers {
        people.insert(speaker.code.clone(), speaker.person.id);
        people.insert(speaker.code.as_ref().map(|_| speaker.person.name.clone()), speaker.person.id);
    }
    let known: HashSet<_> =
        before.takes.iter().map(|own| (own.digest.as_ref(), own.slot.person, &own.slot.emotion)).collect();
    let mut repeats: HashMap<(Id, &String, &String), u32> = HashMap::new();
    for takes::Slot { person, emotion, prompt, repeat } in before.takes.iter().map(|own| &own.slot) {
        let highest = repeats.entry((*person, emotion, prompt)).or_default();
        *highest = *repeat.max(highest);
    }
    let (mut plan, mut added) = (before.plan.clone(), 0);
    let labels = plan.emotions.iter().chain(&emotions).filter(|emotion| !emotion.is_empty());
    plan.emotions = distinct(labels);
    for (Staged { listed, copy, digest }, emotion) in staged.iter().zip(&emotions) {
        let person = match people.get(&listed.entry.speaker) {
            Some(person) => *person,
            None => *people.entry(listed.entry.speaker.clone()).or_insert(add_speaker(db, id, listed)?),
        };
        if known.contains(&(Some(digest), person, emotion)) {
            continue;
        }
        let take = Take::of_file(person, &listed.text, &listed.entry.path);
        records.adopt(db, &take, copy)?;
        added += 1;
        let repeat = repeats.entry((person, emotion, &listed.text)).or_default();
        *repeat += 1;
        let label = listed.entry.label.as_deref().unwrap_or_default();
        takes::insert(db, take.id, label, *repeat, Some((digest, &tally(listed, &plan.emotions))))?;
    }
    // Their texts become the plan only where there is none, so that an import adds nothing to what is left to record.
    if before.plan.prompts.is_empty() {
        plan.prompts = distinct(staged.iter().map(|own| &own.listed.text).filter(|text| !text.is_empty()));
    } else {
        plan.emotions = before.plan.emotions.clone();
    }
    save(db, &plan)?;
    Ok((id, added))
}

fn add_speaker(db: &Transaction, corpus: Id, listed: &Listed) -> Result<Id> {
    let sex = listed.female.map(|female| if female { Sex::Female } else { Sex::Male });
    let person = match &listed.entry.speaker {
        Some(name) => Person { name: name.clone(), sex, ..Person::new(Role::Speaker) },
        None => Person { name: UNNAMED.to_owned(), ..Person::new(Role::Speaker) },
    };
    people::save(db, &person)?;
    let (number, split) = match listed.entry.speaker {
        Some(_) => {
            (speakers::next_number(db, corpus)?, Split::ALL.into_iter().find(|split| split.name() == listed.split))
        }
        None => (0, None),
    };
    speakers::enrol(db, corpus, person.id, number, split, CONSENT)?;
    Ok(person.id)
}

fn tally(listed: &Listed, emotions: &[String]) -> Tally {
    let mut tally = Tally::new();
    for (answer, votes) in &listed.votes {
        let is_none = [NONE_COLUMN, "none", "other"].contains(&answer.as_str()) && !emotions.contains(answer);
        *tally.entry(if is_none { NONE_OF_THESE.to_owned() } else { answer.clone() }).or_default() += votes;
    }
    tally
}
