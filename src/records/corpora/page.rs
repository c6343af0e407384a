//! A listening test for listeners elsewhere: the folder that goes out, and the answers that come back.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use super::listeners::{self, Listener};
use super::{Corpus, Exported, NONE_OF_THESE, Progress, folder, step};
use crate::formats::audio::{Resolution, WavFormat};
use crate::formats::listening;
use crate::maps::MapKind;
use crate::records::{Error, Id, Records, Result};

/// Writes `index.html` and the takes that count into `out`, which must be new or empty. The names, order and times of
/// the files tell nothing of what was meant or who spoke.
pub fn export_page(records: &Records, corpus: Id, out: &Path, progress: Progress) -> Result<Exported> {
    let corpus = records.read(|db| Corpus::load(db, corpus))?;
    let mut takes: Vec<_> = corpus.labelled().collect();
    takes.sort_by_key(|take| take.blind);
    folder::fill(out, |draft| {
        let (mut names, mut failures) = (Vec::new(), Vec::new());
        for (done, own) in takes.iter().enumerate() {
            step(progress, done, takes.len())?;
            let Ok(sound) = records.sound(&own.take).inspect_err(|error| failures.push(error.to_string())) else {
                continue;
            };
            // Every browser plays this, and it leaves behind any tags that an imported file had.
            let format = WavFormat { rate_hz: sound.rate_hz, channels: 1, resolution: Resolution::Bits16 };
            folder::write(&draft.join(format!("audio/{}.wav", own.blind)), |file| format.write(file, &sound.samples))?;
            names.push(own.blind.to_string());
        }
        if names.is_empty() {
            return Err(Error::Refused(failures.pop().unwrap_or("the corpus has no takes to rate".to_owned())));
        }
        let page = listening::page(&corpus.plan.id.to_string(), &corpus.emotions(), &names);
        folder::write(&draft.join("index.html"), |file| file.write_all(page.as_bytes()))?;
        Ok(Exported { takes: names.len(), failures })
    })
}

/// What became of the answers in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Answered {
    pub new: usize,
    /// A listener of that name had given the same answer,
    pub repeated: usize,
    /// or another, which stands.
    pub differing: usize,
    /// Its take has been deleted since.
    pub obsolete: usize,
}

pub fn import_answers(records: &Records, corpus: Id, path: &Path) -> Result<Answered> {
    let file = listening::read_answers(path)?;
    if file.corpus != corpus.to_string() {
        return Err(Error::Refused(format!("{}: these answers are for another corpus", path.display())));
    }
    records.write(|db| {
        let corpus = Corpus::load(db, corpus)?;
        let known = corpus.listeners.iter().find(|listener| listener.is_called(&file.listener));
        let listener = known.cloned().unwrap_or(Listener { id: Id::random(), name: file.listener.clone() });
        if known.is_none() {
            listeners::add(db, corpus.plan.id, &listener)?;
        }
        let takes: HashMap<String, _> = corpus.takes.iter().map(|take| (take.blind.to_string(), take)).collect();
        let mut answered = Answered::default();
        for (name, answer) in &file.answers {
            let answer = &answer.as_deref().map_or(NONE_OF_THESE.into(), |own| MapKind::Emotion.label(own.trim()));
            match takes.get(name).map(|own| (own.take.id, own.vote_of(listener.id))) {
                None => answered.obsolete += 1,
                Some((_, Some(earlier))) if earlier == answer => answered.repeated += 1,
                Some((_, Some(_))) => answered.differing += 1,
                Some((take, None)) => {
                    listeners::vote(db, listener.id, take, answer)?;
                    answered.new += 1;
                }
            }
        }
        Ok(answered)
    })
}
