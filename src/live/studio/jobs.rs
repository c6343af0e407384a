//! The Studio's long jobs. Each runs on a thread of its own, tells its progress and can be cancelled.

use std::path::{Path, PathBuf};

use crate::features::FeatureSet;
use crate::live::{Report, Session, counted};
use crate::records::corpora::{self, Answered, Corpus, Exported, Imported};
use crate::records::{Error, Id};

/// What a job came to.
#[derive(Default)]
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

pub type Job = crate::live::Job<Done>;

impl Job {
    /// Once, when it is over. The user has then been told how it went.
    pub fn finish(&self, session: &mut Session) -> Option<Done> {
        let mut done = self.outcome(session)?.unwrap_or_default();
        done.report.take().into_iter().for_each(|report| session.tell(report));
        Some(done)
    }

    /// Into the corpus called `name`, or else into one that is called after `source`.
    pub fn import(session: &Session, source: PathBuf, name: Option<String>) -> Self {
        Self::start(session, ["Importing the recordings", "Nothing was imported"], move |records, stop| {
            let name = name.unwrap_or_else(|| corpora::name_for(&source));
            let Imported { corpus, added, already_there, failures, warnings } =
                corpora::import(records, &source, &name, &|share| stop.progress(share))?;
            let skipped = if already_there > 0 { format!(" Already in it: {already_there}.") } else { String::new() };
            let mut detail = format!("Added {} to “{name}”.{skipped}", counted(added, "recording"));
            if let Some(first) = warnings.first() {
                detail += &format!("\nSomething is wrong with {} of them. {first}", warnings.len());
            }
            let mut report = report("Imported", detail, &failures);
            report.success &= warnings.is_empty();
            Ok(Done { corpus: Some(corpus), ..report.into() })
        })
    }

    /// Into a new folder inside `parent`.
    pub fn export(session: &Session, corpus: &Corpus, parent: PathBuf) -> Self {
        let (id, name) = (corpus.plan.id, corpus.plan.name.clone());
        Self::start(session, ["Exporting the corpus", "Nothing was exported"], move |records, stop| {
            let out = corpora::unused_folder(&parent, &name);
            let Exported { takes, failures } = corpora::export(records, id, &out, &|share| stop.progress(share))?;
            Ok(report("Exported", format!("Wrote {} to {}", counted(takes, "take"), out.display()), &failures).into())
        })
    }

    pub fn export_page(session: &Session, corpus: Id, parent: PathBuf) -> Self {
        Self::start(session, ["Making the web page", "The web page was not made"], move |records, stop| {
            let out = corpora::unused_folder(&parent, "listening test");
            let Exported { failures, .. } = corpora::export_page(records, corpus, &out, &|share| stop.progress(share))?;
            let detail = format!("Send all of {} to your listeners. They open index.html in it.", out.display());
            Ok(report("The listening test is ready", detail, &failures).into())
        })
    }

    /// Each path is a file of answers, or a folder of them.
    pub fn import_answers(session: &Session, corpus: Id, paths: Vec<PathBuf>) -> Self {
        Self::start(session, ["Importing the answers", "No answers were imported"], move |records, stop| {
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
                return Err(Error::Refused(
                    failures.pop().unwrap_or("There is no file of answers in that folder.".to_owned()),
                ));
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
        Self::start(session, ["Training a map", "No map was trained"], move |records, stop| {
            let go_on = &mut |_, _| stop.progress(0.0);
            let needed = (features == FeatureSet::Neural).then(|| encoder.map_or_else(|| download(go_on), Ok));
            let (map, left_out) =
                corpora::train(records, corpus, features, needed.transpose().map_err(Error::Refused)?, &|share| {
                    stop.progress(share)
                })?;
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
    let is_json = |path: &PathBuf| crate::formats::has_extension(path, &["json"]);
    let mut files: Vec<PathBuf> = folder.flatten().map(|file| file.path()).filter(is_json).collect();
    files.sort();
    files
}
