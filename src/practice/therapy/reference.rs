//! Builds a clinic's reference as the therapy paper does: a map for each kind of utterance and each coding, from two
//! thirds of the speakers. The other third scores it, and is there to be compared with.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use jiff::ToSpan;

use super::{Assessment, Outcome, Scorers, Tally, finding::find};
use crate::features::FeatureSet;
use crate::formats::{self, Cause, audio, manifest::Entry, speaker_details};
use crate::maps::{Card, Source};
use crate::records::people::{self, Person, Role, Sex};
use crate::records::prompt_lists::{Kind, Prompt};
use crate::records::references::{self, Reference};
use crate::records::visits::{self, Item, Visit};
use crate::records::{Error, Id, Records, Result, takes::Take, today};
use crate::training::{Recipe, train_watched};

pub const CODINGS: [FeatureSet; 3] = [FeatureSet::Mfcc, FeatureSet::Plp, FeatureSet::Lpc];
/// Four to train on and two to score with.
pub const LEAST_SPEAKERS: usize = 6;
/// Heard on either side of a vowel whose place is given, for the trackers to settle.
const MARGIN_S: f64 = 0.04;
/// Ages further apart than this are told as two ranges.
const AGE_GAP_YEARS: u32 = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Voices {
    /// The clients of this language who are marked as developing typically.
    Clients {
        language: String,
    },
    Manifest(PathBuf),
}

type Progress<'a> = &'a (dyn Fn(f32) -> ControlFlow<()> + Sync);

struct Speaker {
    person: Person,
    visits: Vec<Assessment>,
}

/// Leaves nothing behind if it fails or is cancelled.
pub fn build(
    records: &Records,
    scorers: &Scorers,
    name: &str,
    voices: &Voices,
    progress: Progress,
) -> Result<Reference> {
    let mut reference = Reference { id: Id::random(), name: name.to_owned(), summary: String::new(), maps: Vec::new() };
    records.write(|db| references::save(db, &reference))?;
    match fill(records, scorers, &mut reference, voices, progress) {
        Ok(()) => Ok(reference),
        Err(error) => records.write(|db| references::delete(db, reference.id)).and(Err(error)),
    }
}

fn fill(
    records: &Records,
    scorers: &Scorers,
    reference: &mut Reference,
    voices: &Voices,
    progress: Progress,
) -> Result<()> {
    let people = match voices {
        Voices::Manifest(path) => import(records, reference.id, path)?,
        Voices::Clients { language } => {
            let mut clients = records.read(|db| people::list(db, Role::Client))?;
            clients.retain(|client| client.typical && client.language.to_lowercase() == language.to_lowercase());
            clients
        }
    };
    let [trained_on, held_out] = split(speakers(records, people)?)?;
    let entries = |kind| trained_on.iter().flat_map(|speaker| speaker.entries(records, kind)).collect::<Vec<_>>();
    let mut kinds: Vec<(Kind, Vec<Entry>)> = Kind::ALL.into_iter().map(|kind| (kind, entries(kind))).collect();
    kinds.retain(|(_, entries)| entries.iter().any(|entry| entry.label != entries[0].label));
    if kinds.is_empty() {
        return Err(Error::refused("the recordings need to hold at least two different vowels"));
    }
    let (card, steps) = (card(&trained_on), (kinds.len() * CODINGS.len()) as f32);
    let ids: Vec<Id> = trained_on.iter().map(|speaker| speaker.person.id).collect();
    let (mut maps, mut unused) = (Vec::new(), BTreeSet::new());
    for (kind, entries) in &kinds {
        for coding in CODINGS {
            let name = format!("{}, {}s, {}", reference.name, kind.name(), coding.name().to_uppercase());
            let so_far = |share: f32| progress((maps.len() as f32 + share) / steps);
            let trained = train_watched(entries, &Recipe::new(coding), None, Card { name, ..card.clone() }, &so_far);
            let trained = trained.map_err(Error::Refused)?;
            unused.extend(trained.left_out);
            maps.push((*kind, trained.map));
        }
    }
    records.write(|db| {
        for (kind, map) in &maps {
            reference.maps.push((*kind, records.keep_map(db, map, &ids, false)?));
        }
        references::save(db, reference)
    })?;

    let (scorer, mut successes) = (scorers.load(records, &Scorers::key_of(reference))?, Vec::new());
    for visit in held_out.iter().flat_map(|speaker| &speaker.visits) {
        let items = Assessment::load(records, visit.visit.clone(), &scorer)?.items;
        successes.extend(items.iter().filter_map(|item| Some(item.verdict()?.heard == item.prompt.vowel)));
    }
    let tally = Tally::of(successes.into_iter());
    let score =
        tally.percent().zip(tally.interval()).map_or("could not be scored".to_owned(), |(percent, [low, high])| {
            format!("score {percent:.0} % on it (likely range {low:.0} to {high:.0})")
        });
    let unused =
        if unused.is_empty() { String::new() } else { format!(" {} recordings could not be measured.", unused.len()) };
    reference.summary =
        format!("Learnt from {}. The {} speakers kept aside {score}.{unused}", card.speakers, held_out.len());
    records.write(|db| references::save(db, reference))
}

/// Those who have a take to learn from.
fn speakers(records: &Records, people: Vec<Person>) -> Result<Vec<Speaker>> {
    let with_visits = |person: Person| {
        records.read(|db| {
            let unscored = |(visit, _): (Visit, _)| Ok(Assessment { items: visits::items(db, visit.id, "")?, visit });
            let mut visits: Vec<_> =
                visits::of_person(db, person.id)?.into_iter().map(unscored).collect::<Result<_>>()?;
            visits.retain(|visit| visit.items.iter().any(is_example));
            Ok(Speaker { person, visits })
        })
    };
    let mut speakers: Vec<Speaker> = people.into_iter().map(with_visits).collect::<Result<_>>()?;
    speakers.retain(|speaker| !speaker.visits.is_empty());
    Ok(speakers)
}

/// Of an item that no map has scored: it has a take, and the therapist has said nothing against it.
fn is_example(item: &Item) -> bool {
    matches!(item.outcome(), Outcome::Unmeasured(_) | Outcome::Right)
}

/// Every third by age is kept aside, so that both parts span the ages.
fn split(mut speakers: Vec<Speaker>) -> Result<[Vec<Speaker>; 2]> {
    if speakers.len() < LEAST_SPEAKERS {
        let count = speakers.len();
        return Err(Error::Refused(format!(
            "it takes {LEAST_SPEAKERS} speakers with recordings, and there are {count}"
        )));
    }
    speakers.sort_by_key(|speaker| speaker.person.age_months(speaker.visits[0].visit.date));
    let mut parts = [Vec::new(), Vec::new()];
    speakers.into_iter().enumerate().for_each(|(place, speaker)| parts[usize::from(place % 3 == 1)].push(speaker));
    Ok(parts)
}

impl Speaker {
    fn entries(&self, records: &Records, kind: Kind) -> Vec<Entry> {
        let items = self.visits.iter().flat_map(|visit| &visit.items);
        let entry = |item: &Item| {
            let (attempt, syllable) = (item.attempts.first()?, item.prompt.syllable);
            let path = records.audio_path(&attempt.take);
            let vowel_s = match attempt.vowel_s {
                None if syllable.is_some() => {
                    Some(find(&audio::read(&path).ok()?, None, syllable).ok()??.measures.bounds_s)
                }
                given => given,
            };
            Some(Entry {
                written_path: attempt.take.id.to_string(),
                path,
                speaker: Some(self.person.id.to_string()),
                label: Some(item.prompt.vowel.clone()),
                bounds_s: vowel_s.map(|[start_s, end_s]| [start_s - MARGIN_S, end_s + MARGIN_S]),
                ..Entry::default()
            })
        };
        items.filter(|item| item.prompt.kind == kind && is_example(item)).filter_map(entry).collect()
    }
}

fn card(speakers: &[Speaker]) -> Card {
    let years =
        speakers.iter().flat_map(|own| own.visits.iter().filter_map(|visit| own.person.age_years(visit.visit.date)));
    let years: Vec<u32> = years.collect::<BTreeSet<_>>().into_iter().collect();
    let ages: Vec<[u32; 2]> =
        years.chunk_by(|a, b| b - a <= AGE_GAP_YEARS).map(|run| [run[0], run[run.len() - 1]]).collect();
    let ranges: Vec<String> =
        ages.iter().map(|[from, to]| if from == to { from.to_string() } else { format!("{from} to {to}") }).collect();
    let languages: BTreeSet<&str> =
        speakers.iter().map(|own| own.person.language.as_str()).filter(|own| !own.is_empty()).collect();
    let part = |before: &str, list: Vec<&str>| {
        if list.is_empty() { String::new() } else { format!("{before}{}", list.join(" and ")) }
    };
    Card {
        speakers: format!(
            "{} speakers{}{}",
            speakers.len(),
            part(" aged ", ranges.iter().map(String::as_str).collect()),
            part(", speaking ", languages.into_iter().collect())
        ),
        ages,
        sources: vec![Source { name: "The clinic’s own recordings".into(), licence: "not stated".into() }],
        ..Card::default()
    }
}

/// Brings a manifest's speakers into the records, each with one visit, today.
fn import(records: &Records, reference: Id, manifest: &Path) -> Result<Vec<Person>> {
    let scratch = records.scratch()?;
    let mut speakers: BTreeMap<String, (Person, Vec<_>)> = BTreeMap::new();
    for (entry, details) in speaker_details::read(manifest)? {
        let problem =
            |problem: &str| formats::Error::new(manifest, Cause::Line { line: entry.line, problem: problem.into() });
        let (Some(speaker), Some(vowel)) = (&entry.speaker, &entry.label) else {
            return Err(problem("each recording needs a speaker, and a label that names its vowel").into());
        };
        let kind = details.kind.as_deref().map_or(Some(Kind::Word), Kind::named);
        let kind = kind.ok_or_else(|| problem("the kind should be vowel, syllable or word"))?;
        let (person, takes) =
            speakers.entry(speaker.clone()).or_insert_with(|| (described(speaker, &details), Vec::new()));
        let prompt = Prompt::new(details.prompt.as_ref().unwrap_or(vowel), vowel, kind);
        let take = Take::of_file(person.id, &prompt.text, &entry.path);
        let staged = scratch.path().join(take.id.to_string());
        std::fs::copy(&entry.path, &staged).map_err(|error| formats::Error::new(&entry.path, error))?;
        takes.push((prompt, take, staged));
    }
    records.write(|db| {
        for (person, takes) in speakers.values() {
            let visit = Visit::new(person.id, today(), "", "");
            people::save(db, person)?;
            references::add_speaker(db, reference, person.id)?;
            visits::save(db, &visit)?;
            for (prompt, take, staged) in takes {
                records.adopt(db, take, staged)?;
                visits::attach(db, take.id, visits::add_item(db, &visit, prompt)?)?;
            }
        }
        Ok(())
    })?;
    Ok(speakers.into_values().map(|(person, _)| person).collect())
}

/// A manifest's speaker as a person who is of that age today.
pub fn described(name: &str, details: &speaker_details::Details) -> Person {
    Person {
        name: name.to_owned(),
        born: details.age_years.map(|years| today().saturating_sub(((12.0 * years).round() as i32).months())),
        sex: details.female.map(|female| if female { Sex::Female } else { Sex::Male }),
        language: details.language.clone().unwrap_or_default(),
        tags: people::tags(details.tags.as_deref().unwrap_or("")),
        typical: true,
        ..Person::new(Role::Reference)
    }
}
