//! Writes a corpus's kept takes as a data set: audio, TextGrids, tables and a data card. It names no one.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::folder::{self, slug};
use super::speakers::{Speaker, Split};
use super::takes::CorpusTake;
use super::{Corpus, NONE_OF_THESE, Progress, card, distinct, step};
use crate::formats::audio::{AudioFile, Sound, write_wav};
use crate::formats::corpus::{MANIFEST, VOTES_PREFIX};
use crate::formats::results::Table;
use crate::formats::textgrid::{self, Tier};
use crate::records::people::Sex;
use crate::records::{Error, Id, Records, Result};

pub(super) const NONE_COLUMN: &str = "none_of_these";

#[derive(Clone, Debug, PartialEq)]
pub struct Exported {
    pub takes: usize,
    /// Why each take whose audio could not be read was left out.
    pub failures: Vec<String>,
}

/// A take as it was written.
pub(super) struct Row<'a> {
    pub take: &'a CorpusTake,
    pub speaker: &'a Speaker,
    /// Within its split's folder.
    file_name: String,
    pub duration_s: f64,
}

enum Audio {
    /// An imported file whose bounds have not been moved, with its length.
    Original(File, f64),
    Cut(Sound),
}

/// `out` must be new or empty.
pub fn export(records: &Records, corpus: Id, out: &Path, progress: Progress) -> Result<Exported> {
    let corpus = records.read(|db| Corpus::load(db, corpus))?;
    let kept: Vec<(&CorpusTake, &Speaker)> =
        corpus.kept().filter_map(|take| Some((take, corpus.speaker(take.slot.person)?))).collect();
    folder::fill(out, |draft| {
        let (mut rows, mut failures) = (Vec::new(), Vec::new());
        for (done, &(take, speaker)) in kept.iter().enumerate() {
            step(progress, done, kept.len())?;
            match audio(records, take) {
                Ok(audio) => rows.push(write_take(&draft.join(speaker.split.name()), take, speaker, audio)?),
                Err(error) => failures.push(error.to_string()),
            }
        }
        if rows.is_empty() {
            return Err(Error::Refused(failures.pop().unwrap_or("the corpus has no kept takes".to_owned())));
        }
        let all: Vec<&Row> = rows.iter().collect();
        let tables = Tables::new(&corpus, &all);
        folder::write(&draft.join(MANIFEST), |file| tables.write(file, &all, false))?;
        for split in Split::ALL {
            let own: Vec<&Row> = rows.iter().filter(|row| row.speaker.split == split).collect();
            if !own.is_empty() {
                folder::write(&draft.join(split.name()).join("metadata.csv"), |file| tables.write(file, &own, true))?;
            }
        }
        folder::write(&draft.join("README.md"), |file| file.write_all(card::text(&corpus, &rows).as_bytes()))?;
        Ok(Exported { takes: rows.len(), failures })
    })
}

fn audio(records: &Records, own: &CorpusTake) -> Result<Audio> {
    if own.digest.is_none() || own.take.bounds_s.is_some() {
        return Ok(Audio::Cut(records.sound(&own.take)?));
    }
    let path = records.audio_path(&own.take);
    let duration_s = match AudioFile::open(&path)?.duration_s() {
        Some(duration_s) => duration_s,
        None => records.sound(&own.take)?.duration_s(),
    };
    Ok(Audio::Original(File::open(&path).map_err(crate::records::at(&path))?, duration_s))
}

fn write_take<'a>(folder: &Path, take: &'a CorpusTake, speaker: &'a Speaker, audio: Audio) -> Result<Row<'a>> {
    let parts =
        [speaker.code.clone().unwrap_or_default(), slug(&take.slot.emotion), take.take.id.to_string()[6..].to_owned()];
    let stem = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    let (extension, duration_s) = match &audio {
        Audio::Original(_, duration_s) => (take.take.extension.as_str(), *duration_s),
        Audio::Cut(sound) => ("wav", sound.duration_s()),
    };
    let file_name = format!("{stem}.{extension}");
    folder::write(&folder.join(&file_name), |file| match audio {
        Audio::Original(mut original, _) => io::copy(&mut original, file).map(drop),
        Audio::Cut(sound) => write_wav(file, &sound),
    })?;
    let tiers = [("text", &take.slot.prompt), ("emotion", &take.label)]
        .map(|(name, text)| Tier { name: name.to_owned(), intervals: vec![(0.0, duration_s, text.clone())] });
    folder::write(&folder.join(format!("{stem}.TextGrid")), |file| {
        let mut text = Vec::new();
        textgrid::write(&mut text, duration_s, &tiers)?;
        file.write_all(&text)
    })?;
    Ok(Row { take, speaker, file_name, duration_s })
}

/// The columns of votes that an export's tables have.
struct Tables {
    answers: Vec<String>,
    listeners: Vec<Id>,
}

impl Tables {
    fn new(corpus: &Corpus, rows: &[&Row]) -> Self {
        let (emotions, given) = (corpus.emotions(), rows.iter().flat_map(|row| row.take.tally.keys()));
        let mut answers = distinct(emotions.iter().chain(given.clone()).filter(|answer| *answer != NONE_OF_THESE));
        answers.push(NONE_OF_THESE.to_owned());
        let voted = |listener: &Id| rows.iter().any(|row| row.take.vote_of(*listener).is_some());
        let listeners = corpus.listeners.iter().map(|listener| listener.id).filter(voted).collect();
        Self { answers: if given.count() > 0 { answers } else { Vec::new() }, listeners }
    }

    /// Hugging Face's loader refuses splits whose columns differ in type, as a column of empty cells does from one of
    /// text. So a split's `metadata` has a word where the manifest has an empty cell.
    fn write(&self, out: &mut File, rows: &[&Row], metadata: bool) -> io::Result<()> {
        let first = [
            if metadata { "file_name" } else { "path" },
            "speaker",
            "label",
            "text",
            "split",
            "sex",
            "flags",
            "duration_s",
        ];
        let mut columns: Vec<String> = first.map(String::from).into();
        columns.extend(self.answers.iter().map(|answer| format!("{VOTES_PREFIX}{}", answer_name(answer))));
        columns.extend((1..=self.listeners.len()).map(|number| format!("listener_{number}")));
        let mut table = Table::new(out, &columns)?;
        let text = |table: &mut Table<_>, text: &str, absent| {
            table.text(Some(if text.is_empty() && metadata { absent } else { text }))
        };
        for Row { take, speaker, file_name, duration_s } in rows {
            let split = speaker.split.name();
            table.text(Some(&if metadata { file_name.clone() } else { format!("{split}/{file_name}") }));
            let sex = speaker.person.sex.map_or("", |sex| if sex == Sex::Female { "f" } else { "m" });
            for cell in [speaker.code.as_deref().unwrap_or_default(), &take.label, &take.slot.prompt, split, sex] {
                text(&mut table, cell, "unknown");
            }
            text(&mut table, &take.take.flags.words().join(" + "), "unflagged");
            table.text(Some(&format!("{duration_s:.3}")));
            self.answers.iter().for_each(|answer| table.number(Some(take.tally.get(answer).copied().unwrap_or(0)), 0));
            for listener in &self.listeners {
                text(&mut table, take.vote_of(*listener).map_or("", answer_name), "unrated");
            }
            table.end_row()?;
        }
        table.finish()
    }
}

fn answer_name(answer: &str) -> &str {
    if answer == NONE_OF_THESE { NONE_COLUMN } else { answer }
}
