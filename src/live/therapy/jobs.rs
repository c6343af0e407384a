//! Therapy's longer work, which runs on a thread of its own behind a progress bar.

use std::path::{Path, PathBuf};

use super::ProgressFile;
use crate::draw::{therapy, write_pdf};
use crate::formats::write_private_atomically;
use crate::live::{Report, Session, counted};
use crate::practice::therapy::reference::{self, Voices};
use crate::practice::therapy::{Scorers, Trend, import, tables};
use crate::records::prompt_lists::Prompt;
use crate::records::visits::Visit;
use crate::records::{Error, Id, Result};

/// A report names no more of the files that gave no take.
const MOST_PROBLEMS: usize = 3;

pub type Job = crate::live::Job<Report>;

/// What can be saved of a client's results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    /// Compared with this visit, or else with the one before.
    Report {
        earlier: Option<Id>,
    },
    Visits,
    Takes,
}

impl Job {
    /// Tells the user how it went, once it is over. Returns whether it is.
    pub fn finish(&self, session: &mut Session) -> bool {
        self.outcome(session).map(|report| report.into_iter().for_each(|report| session.tell(report))).is_some()
    }

    /// One client, or with `None` everything.
    pub fn export(session: &Session, client: Option<Id>, path: PathBuf) -> Self {
        Self::start(session, ["Saving", "Nothing was saved"], move |records, stop| {
            Ok(match records.export(client, &path, &|share| stop.progress(share))? {
                0 => {
                    Report::success("Saved", format!("{}\nIt holds names and voices, so keep it safe.", path.display()))
                }
                missing => Report::failure(
                    "Saved, but not whole",
                    format!("{} of the records could not be found.", counted(missing, "file")),
                ),
            })
        })
    }

    pub fn import(session: &Session, path: PathBuf) -> Self {
        Self::start(session, ["Bringing in the records", "Nothing was brought in"], move |records, stop| {
            let brought = records.import(&path, &|share| stop.progress(share))?;
            let title = format!("Brought in {}", counted(brought.new_takes, "new take"));
            Ok(match brought.missing_files {
                0 => Report::success(&title, "What was here already has been left as it was."),
                missing => Report::failure(
                    &format!("{title}, but not whole"),
                    format!("The archive lacks {} of sound or maps.", counted(missing, "file")),
                ),
            })
        })
    }

    pub fn import_recordings(session: &Session, visit: Visit, paths: Vec<PathBuf>, chosen: Option<Prompt>) -> Self {
        Self::start(session, ["Bringing in the recordings", "Nothing was brought in"], move |records, stop| {
            let imported = import::recordings(records, &visit, &paths, chosen.as_ref(), &|share| stop.progress(share))?;
            let mut lines: Vec<String> = imported.problems.iter().take(MOST_PROBLEMS).cloned().collect();
            let more = imported.problems.len() - lines.len();
            lines.extend((more > 0).then(|| format!("{} had trouble too.", counted(more, "more file"))));
            lines.extend(
                (imported.known > 0)
                    .then(|| format!("{} had been brought in before.", counted(imported.known, "take"))),
            );
            let report = Report::success(&format!("Brought in {}", counted(imported.takes, "take")), lines.join("\n"));
            Ok(Report { success: imported.problems.is_empty(), ..report })
        })
    }

    pub fn build_reference(session: &Session, scorers: Scorers, name: String, voices: Voices) -> Self {
        Self::start(session, ["Building the reference", "The reference was not built"], move |records, stop| {
            let built = reference::build(records, &scorers, &name, &voices, &|share| stop.progress(share))?;
            Ok(Report::success("The reference is ready", built.summary))
        })
    }

    /// Of a client's results, with every visit scored by the map of `visit`.
    pub fn save(session: &Session, scorers: Scorers, visit: &Visit, output: Output, path: PathBuf) -> Self {
        let (client, visit) = (visit.person, visit.id);
        Self::start(session, ["Saving", "Nothing was saved"], move |records, _| {
            let nothing = || Error::refused("nothing has been recorded at this visit");
            let file = ProgressFile::load(records, &scorers, client, Some(visit))?.ok_or_else(nothing)?;
            let (ProgressFile { client, visits, .. }, scorer) = (&file, &file.art.scorer);
            match output {
                Output::Visits => {
                    write_private_atomically(&path, |out| tables::write_visits(out, client, visits, scorer))?
                }
                Output::Takes => {
                    write_private_atomically(&path, |out| tables::write_takes(out, client, visits, scorer))?
                }
                Output::Report { earlier } => {
                    let latest = visits.iter().position(|own| own.visit.id == visit).ok_or_else(nothing)?;
                    return write_report(&file, latest, earlier, &path);
                }
            }
            Ok(Report::success("Saved", path.to_string_lossy()))
        })
    }
}

/// It tells of no visit after number `latest`.
fn write_report(file: &ProgressFile, latest: usize, earlier: Option<Id>, path: &Path) -> Result<Report> {
    let (before, visit) = (&file.visits[..latest], &file.visits[latest]);
    let report = therapy::Report {
        client: &file.client,
        art: &file.art,
        visit,
        earlier: before.iter().find(|own| Some(own.visit.id) == earlier).or(before.last()),
        trend: &Trend::new(&file.visits[..=latest], visit),
    };
    write_private_atomically(path, |out| write_pdf(&report.pages(), "Vowel assessment", out))?;
    Ok(if report.is_legible() {
        Report::success("Saved", path.to_string_lossy())
    } else {
        Report::failure(
            "Saved, but some letters show as boxes",
            "The report has Latin, Greek, Cyrillic, Hebrew and Arabic letters.",
        )
    })
}
