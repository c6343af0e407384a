//! Corpora of emotional speech: what is to be recorded, by whom, the takes, and what listeners heard in them.

mod agreement;
mod card;
mod export;
mod folder;
mod import;
pub mod listeners;
mod page;
mod plan;
pub mod speakers;
pub mod takes;
mod train;

use std::collections::HashSet;

pub use agreement::{Agreement, EmotionAgreement, NONE_OF_THESE, Tally, kappa_in_words};
pub use export::{Exported, export};
pub use folder::unused_folder;
pub use import::{Imported, import, name_for};
use listeners::Listener;
pub use page::{Answered, export_page, import_answers};
pub use plan::{Plan, create, delete, named, plans, save};
use rusqlite::Connection;
use speakers::Speaker;
use takes::{CorpusTake, Slot};
pub use train::train;

use super::columns::all;
use super::maps::KeptMap;
use super::takes::Take;
use super::{Id, Progress, Result, step};

/// All that the records hold of one corpus.
#[derive(Clone, Debug)]
pub struct Corpus {
    pub plan: Plan,
    /// In the order in which they joined, as are the listeners.
    pub speakers: Vec<Speaker>,
    pub listeners: Vec<Listener>,
    /// Oldest first.
    pub takes: Vec<CorpusTake>,
    /// Those trained on it, newest first.
    pub maps: Vec<KeptMap>,
}

impl Corpus {
    pub fn load(db: &Connection, id: Id) -> Result<Self> {
        let maps = "SELECT maps.* FROM maps JOIN corpus_maps ON map = id WHERE corpus = ? ORDER BY made_at DESC";
        Ok(Self {
            plan: plan::get(db, id)?,
            speakers: speakers::of_corpus(db, id)?,
            listeners: listeners::of_corpus(db, id)?,
            takes: takes::of_corpus(db, id)?,
            maps: all(db, maps, [id], KeptMap::from_row)?,
        })
    }

    pub fn speaker(&self, person: Id) -> Option<&Speaker> {
        self.speakers.iter().find(|speaker| speaker.person.id == person)
    }

    pub fn take(&self, id: Id) -> Option<&CorpusTake> {
        self.takes.iter().find(|own| own.take.id == id)
    }

    /// One take for each slot that has any.
    pub fn counted(&self) -> impl Iterator<Item = &CorpusTake> {
        self.takes.iter().filter(|take| take.counts)
    }

    /// Those that listeners are asked about.
    pub fn labelled(&self) -> impl Iterator<Item = &CorpusTake> {
        self.counted().filter(|take| !take.slot.emotion.is_empty())
    }

    /// Those that count, and that enough listeners heard as they were meant. One that no one has rated is kept.
    pub fn kept(&self) -> impl Iterator<Item = &CorpusTake> {
        self.counted().filter(|take| take.passes(self.plan.least_agreement_percent))
    }

    /// The plan's emotions, and then any others that takes have.
    pub fn emotions(&self) -> Vec<String> {
        distinct(self.plan.emotions.iter().chain(self.labelled().map(|take| &take.slot.emotion)))
    }

    /// What a speaker has yet to record, in the prompter's order.
    pub fn left_to_record(&self, person: Id) -> Vec<Slot> {
        let done: HashSet<&Slot> =
            self.takes.iter().map(|take| &take.slot).filter(|slot| slot.person == person).collect();
        self.plan.slots(person).into_iter().filter(|slot| !done.contains(slot)).collect()
    }
}

/// In the order in which each first comes.
pub fn distinct<'a>(texts: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.into_iter().filter(|text| seen.insert(*text)).cloned().collect()
}

/// A take to learn an emotion from.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub take: Take,
    /// In small letters.
    pub emotion: String,
}

/// The kept takes of every corpus that were meant as some emotion.
pub fn examples(db: &Connection) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for plan in plans(db)? {
        let corpus = Corpus::load(db, plan.id)?;
        let labelled = corpus.kept().filter(|own| !own.slot.emotion.is_empty());
        examples.extend(labelled.map(|own| Example { take: own.take.clone(), emotion: own.slot.emotion.clone() }));
    }
    Ok(examples)
}
