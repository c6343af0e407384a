//! The Studio's long jobs. Each runs on a thread of its own, tells its progress and can be cancelled.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::features::{FeatureSet, neural::Encoder};
use crate::formats::manifest::Entry;
use crate::live::{Report, Session, Stop, Task, portable};
use crate::maps::{Card, Source};
use crate::records::corpora::{self, Answered, Corpus, Exported, Imported, takes::CorpusTake};
use crate::records::{self, Id, Records, people, today};
use crate::training::{Recipe, Trained, train_watched};

/// What a job came to.
pub struct Done {
    pub report: Option<Report>,
    /// The corpus that it filled, or the map that it made.
    pub corpus: Option<Id>,
    pub map: Option<Id>,
}

impl From<Report> for Done {
    fn from(report: Report) -> Self {
        Self { report: Some(report), corpus: None, map: None }
    }
}

pub struct Job {
    pub title: &'static str,
    pub task: Task<Done>,
    /// The title of the report if it fails.
    failure: &'static str,
}

impl Job {
    fn start(
        [title, failure]: [&'static str; 2],
        session: &Session,
        work: impl FnOnce(&Records, &Stop) -> Result<Done, String> + Send + 'static,
    ) -> Self {
        let records = session.clerk().records().clone();
        Self { title, failure, task: Task::start("voicemap-studio", session.wake(), move |stop| work(&records, stop)) }
    }

    /// Once, when it has ended. The user has then been told how.
    pub fn finish(&self, session: &mut Session) -> Option<Done> {
        let mut done = self.task.outcome()?.unwrap_or_else(|cause| {
            let report = (!self.task.is_cancelled()).then(|| Report::failure(self.failure, cause));
            Done { report, corpus: None, map: None }
        });
        session.clerk().refresh();
        done.report.take().into_iter().for_each(|report| session.tell(report));
        Some(done)
    }

    /// Into the corpus called `name`, or else into one that is called after `source`.
    pub fn import(session: &Session, source: PathBuf, name: Option<String>) -> Self {
        Self::start(["Importing the recordings", "Nothing was imported"], session, move |records, stop| {
            let name = name.unwrap_or_else(|| corpora::name_for(&source));
            let Imported { corpus, added, already_there, failures } =
                corpora::import(records, &source, &name, &|share| stop.progress(share))?;
            let skipped = if already_there > 0 { format!(" Already in it: {already_there}.") } else { String::new() };
            let report = report("Imported", format!("Recordings added to “{name}”: {added}.{skipped}"), &failures);
            Ok(Done { corpus: Some(corpus), ..report.into() })
        })
    }

    /// Into a new folder inside `parent`.
    pub fn export(session: &Session, corpus: &Corpus, parent: PathBuf) -> Self {
        let (id, name) = (corpus.plan.id, corpus.plan.name.clone());
        Self::start(["Exporting the corpus", "Nothing was exported"], session, move |records, stop| {
            let out = corpora::unused_folder(&parent, &name);
            let Exported { takes, failures } = corpora::export(records, id, &out, &|share| stop.progress(share))?;
            Ok(report("Exported", format!("Takes written to {}: {takes}.", portable(&out)), &failures).into())
        })
    }

    pub fn export_page(session: &Session, corpus: Id, parent: PathBuf) -> Self {
        Self::start(["Making the web page", "The web page was not made"], session, move |records, stop| {
            let out = corpora::unused_folder(&parent, "listening test");
            let Exported { failures, .. } = corpora::export_page(records, corpus, &out, &|share| stop.progress(share))?;
            let detail = format!("Send all of {} to your listeners. They open index.html in it.", portable(&out));
            Ok(report("The listening test is ready", detail, &failures).into())
        })
    }

    /// Each path is a file of answers, or a folder of them.
    pub fn import_answers(session: &Session, corpus: Id, paths: Vec<PathBuf>) -> Self {
        Self::start(["Importing the answers", "No answers were imported"], session, move |records, stop| {
            let files: Vec<PathBuf> = paths.iter().flat_map(|path| answer_files(path)).collect();
            let (mut read, mut failures) = (Vec::new(), Vec::new());
            for (done, file) in files.iter().enumerate() {
                if stop.progress(done as f32 / files.len() as f32).is_break() {
                    break;
                }
                match corpora::import_answers(records, corpus, file) {
                    Ok(answered) => read.push(answered),
                    Err(error) => failures.push(error.to_string()),
                }
            }
            if read.is_empty() {
                return Err(failures.pop().unwrap_or("There is no file of answers in that folder.".to_owned()));
            }
            let sum = |part: fn(&Answered) -> usize| read.iter().map(part).sum::<usize>();
            let others = [
                ("Counted before", sum(|own| own.repeated)),
                ("Not counted, since a listener of that name had answered otherwise", sum(|own| own.differing)),
                ("For takes that have been deleted", sum(|own| own.obsolete)),
            ];
            let others =
                others.iter().filter(|(_, count)| *count > 0).map(|(words, count)| format!(" {words}: {count}."));
            let detail = format!("New answers: {}.{}", sum(|own| own.new), others.collect::<String>());
            Ok(report("Answers imported", detail, &failures).into())
        })
    }

    /// With the neural features, the speech encoder is downloaded first if it is not on this computer.
    pub fn train(session: &Session, corpus: Id, features: FeatureSet) -> Self {
        let (encoder, download) = (session.encoder(), session.storage().download_encoder);
        Self::start(["Training a map", "No map was trained"], session, move |records, stop| {
            let go_on = &mut |_, _| stop.progress(0.0);
            let needed = (features == FeatureSet::Neural).then(|| encoder.map_or_else(|| download(go_on), Ok));
            let (map, left_out) =
                train_on_corpus(records, corpus, features, needed.transpose()?, &|share| stop.progress(share))?;
            let report = (!left_out.is_empty()).then(|| report("Trained", "The map is ready.".to_owned(), &left_out));
            Ok(Done { report, corpus: None, map: Some(map) })
        })
    }
}

/// A success, unless some things were left out.
fn report(title: &str, detail: String, failures: &[String]) -> Report {
    match failures.first() {
        None => Report::success(title, detail),
        Some(first) => {
            Report::failure(&format!("{title}, with {} left out", failures.len()), format!("{detail}\n{first}"))
        }
    }
}

fn answer_files(path: &Path) -> Vec<PathBuf> {
    let Ok(folder) = std::fs::read_dir(path) else { return vec![path.to_owned()] };
    let is_json = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let mut files: Vec<PathBuf> = folder.flatten().map(|file| file.path()).filter(is_json).collect();
    files.sort();
    files
}

/// Trains a map on a corpus's kept takes, and keeps it where every view can choose it. Returns it with why each take
/// that was left out was.
pub fn train_on_corpus(
    records: &Records,
    corpus: Id,
    features: FeatureSet,
    encoder: Option<Arc<Encoder>>,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<(Id, Vec<String>), String> {
    let corpus = records.read(|db| Corpus::load(db, corpus))?;
    let takes: Vec<&CorpusTake> = corpus.kept().filter(|take| !take.slot.emotion.is_empty()).collect();
    let mut entries: Vec<Entry> = takes.iter().map(|take| entry(records, &corpus, take)).collect();
    // An unnamed speaker may be any of the others, so no score would be for unseen voices.
    if entries.iter().any(|entry| entry.speaker.is_none()) {
        entries.iter_mut().for_each(|entry| entry.speaker = None);
    }
    let plan = &corpus.plan;
    let licence = if plan.licence.is_empty() { "not stated" } else { &plan.licence }.to_owned();
    let kind = if features == FeatureSet::Neural { "neural, " } else { "" };
    let name = |number: usize| format!("{} {number} ({kind}{})", plan.name, today().strftime("%-d %b %Y"));
    let card = Card {
        name: (corpus.maps.len() + 1..)
            .map(name)
            .find(|name| corpus.maps.iter().all(|map| map.name != *name))
            .unwrap_or_default(),
        sources: vec![Source { name: plan.name.clone(), licence }],
        ..Card::default()
    };
    let Trained { map, left_out } = train_watched(&entries, &Recipe::new(features), encoder, card, progress)?;
    if progress(1.0).is_break() {
        return Err("it was cancelled".to_owned());
    }
    let mut speakers: Vec<Id> = takes.iter().map(|take| take.slot.person).collect();
    speakers.dedup();
    let keep = |db: &records::Transaction| {
        // Someone may have withdrawn in another window meanwhile.
        speakers.iter().try_for_each(|&person| people::get(db, person).map(drop))?;
        let id = records.keep_map(db, &map, &speakers, true)?;
        corpora::add_map(db, plan.id, id).map(|()| id)
    };
    Ok((records.write(keep)?, left_out))
}

fn entry(records: &Records, corpus: &Corpus, own: &CorpusTake) -> Entry {
    let speaker = corpus.speaker(own.slot.person);
    let name = speaker.map_or("", |speaker| &speaker.person.name);
    Entry {
        path: records.audio_path(&own.take),
        written_path: format!("{name}, {}, “{}”", own.slot.emotion, own.slot.prompt),
        speaker: speaker.and_then(|speaker| speaker.code.clone()),
        label: Some(own.slot.emotion.clone()),
        bounds_s: own.take.bounds_s,
        ..Entry::default()
    }
}
