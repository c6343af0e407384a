//! `voicemap compare`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::options::Resources;
use super::output::{Outputs, deliver};
use super::progress::Progress;
use crate::catalog;
use crate::formats::speaker_details::{self, Details};
use crate::formats::{manifest::Entry, results::Table};
use crate::maps::{Map, speaker_fingerprint};
use crate::practice::therapy::{Group, Hits, Standing, Tally, reference::described};
use crate::records::people::Sex;
use crate::training::Listener;

/// Score each speaker's recordings, and say how far they lie from a group's
#[derive(clap::Args)]
#[command(after_help = "Examples:
  voicemap compare children.csv --map clinic.vmap --out scores.csv
  voicemap compare children.csv --map clinic.vmap --reference typical.csv --ages 4-6 --sex f")]
pub struct Arguments {
    /// A CSV file with the columns path, speaker and label
    manifest: PathBuf,
    /// A .vmap file, or five-vowels, english-vowels, emotion or emotion-neural
    #[arg(long)]
    map: String,
    /// The group's recordings [default: the speakers that the map was trained on]
    #[arg(long, value_name = "MANIFEST")]
    reference: Option<PathBuf>,
    /// Only the reference's speakers of these ages, by its age column
    #[arg(long, value_name = "FROM-TO", value_parser = super::train::ages, requires = "reference")]
    ages: Option<[u32; 2]>,
    /// Only those of this sex, by its sex column
    #[arg(long, value_parser = ["f", "m"], requires = "reference")]
    sex: Option<String>,
    /// Only those with this tag, by its tags or group column
    #[arg(long, requires = "reference")]
    tag: Option<String>,
    /// The table to write [default: standard output]
    #[arg(long, value_name = "CSV")]
    out: Option<PathBuf>,
    #[command(flatten)]
    resources: Resources,
}

#[derive(Default)]
struct Speaker {
    name: Option<String>,
    recordings: usize,
    /// Of those that have a label and could be measured.
    successes: Vec<bool>,
    hits: Hits,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { manifest, reference, out, resources, .. } = arguments;
    let outputs = resources.outputs(out)?;
    outputs.spare([&arguments.map])?;
    let (map, entries) = (catalog::map(&arguments.map)?, outputs.manifest(manifest)?);
    let members = reference.as_deref().map(|path| members(path, arguments, &outputs)).transpose()?.unwrap_or_default();
    check_labels(manifest, &entries, &map)?;
    reference.iter().try_for_each(|path| check_labels(path, &members, &map))?;
    let by_label = entries.iter().chain(&members).all(|entry| entry.label.is_some()) && !map.labels().is_empty();
    let listener = resources.listener(map.feature_set())?;
    let progress = Progress::new("Listening", entries.len() + members.len());
    let [speakers, group] = resources
        .on_all_jobs(|| Ok([&entries, &members].map(|own| listen(own, &map, by_label, &listener, &progress))))?;
    progress.bar.finish_and_clear();

    let (trained_on, mut rows) = (Hits::of_training(&map), Vec::new());
    for speaker in &speakers {
        let known = |name: &&String| map.card().speaker_fingerprints.contains(&speaker_fingerprint(name));
        let learnt_from = speaker.name.as_ref().filter(known);
        if let Some(name) = learnt_from {
            let remedy =
                if reference.is_none() { "; for a distance, name a group without them with --reference" } else { "" };
            eprintln!("voicemap: the map was trained on a speaker called \"{name}\", and flatters them{remedy}");
        }
        let others: Vec<&Hits> = match reference {
            Some(_) => group
                .iter()
                .filter(|other| other.name.is_none() || other.name != speaker.name)
                .map(|other| &other.hits)
                .collect(),
            None => Vec::from_iter(learnt_from.is_none().then_some(&trained_on)),
        };
        rows.push((speaker, Standing::new(&speaker.hits, &others)));
    }
    deliver(out.as_deref(), &progress, |to| write(to, &rows))?;
    progress.finish()
}

fn members(reference: &Path, arguments: &Arguments, outputs: &Outputs) -> Result<Vec<Entry>> {
    let sex = arguments.sex.as_deref().map(|sex| if sex == "f" { Sex::Female } else { Sex::Male });
    let group = Group { ages: arguments.ages, sex, tag: arguments.tag.clone() };
    let belongs =
        |details: &Details| group.takes_in(&described("", details), details.age_years.map(|years| years as u32));
    let rows = speaker_details::read(reference)?;
    outputs.spare(rows.iter().map(|(entry, _)| entry.path.as_path()).chain([reference]))?;
    let members: Vec<Entry> =
        rows.into_iter().filter(|(_, details)| belongs(details)).map(|(entry, _)| entry).collect();
    ensure!(!members.is_empty(), "{}: no speaker has that age, sex and tag", reference.display());
    Ok(members)
}

/// A label that the map lacks could only ever count as an error.
fn check_labels(manifest: &Path, entries: &[Entry], map: &Map) -> Result<()> {
    let is_unknown = |label: &String| !map.labels().is_empty() && !map.labels().contains(&map.kind().label(label));
    if let Some(Entry { line, label: Some(label), .. }) =
        entries.iter().find(|entry| entry.label.iter().any(is_unknown))
    {
        bail!(
            "{}: line {line}: the map has no \"{label}\"; its labels are {}",
            manifest.display(),
            map.labels().join(", ")
        );
    }
    let unnamed = entries.iter().find(|entry| entry.speaker.is_none());
    let unnamed = unnamed.filter(|_| entries.iter().any(|entry| entry.speaker.is_some()));
    unnamed
        .map_or(Ok(()), |entry| Err(crate::training::Error::PartlyNamed(entry.line)))
        .context(manifest.display().to_string())
}

/// In the order in which they first appear.
fn listen(entries: &[Entry], map: &Map, by_label: bool, listener: &Listener, progress: &Progress) -> Vec<Speaker> {
    let read = |entry: &Entry| {
        Some(map.read(&progress.hear(listener, &entry.path)?.whole?, None)).filter(|reading| reading.familiar)
    };
    let readings: Vec<_> = entries.par_iter().map(read).collect();
    let mut speakers: Vec<Speaker> = Vec::new();
    for (entry, reading) in entries.iter().zip(readings) {
        let place = speakers.iter().rposition(|speaker| speaker.name == entry.speaker).unwrap_or_else(|| {
            speakers.push(Speaker { name: entry.speaker.clone(), ..Speaker::default() });
            speakers.len() - 1
        });
        let (speaker, label) = (&mut speakers[place], entry.label.as_deref().map(|label| map.kind().label(label)));
        speaker.recordings += 1;
        let Some(reading) = reading else { continue };
        speaker
            .successes
            .extend(reading.predicted.zip(label.as_ref()).map(|(heard, label)| map.labels()[heard] == *label));
        speaker.hits.add(0, map, &label.filter(|_| by_label).unwrap_or_default(), reading.unit);
    }
    speakers
}

fn write(out: impl Write, rows: &[(&Speaker, Option<Standing>)]) -> std::io::Result<()> {
    let scores = ["speaker", "success_rate", "distance", "success_low", "success_high", "recordings", "counted"];
    let mut table = Table::new(out, &[&scores[..], &["group_median", "group_furthest", "group_speakers"]].concat())?;
    for (speaker, standing) in rows {
        let (tally, standing) = (Tally::of(speaker.successes.iter().copied()), standing.as_ref());
        table.text(speaker.name.as_deref());
        table.number(tally.percent(), 1);
        table.number(standing.map(|own| own.distance), 3);
        (0..2).for_each(|end| table.number(tally.interval().map(|ends| ends[end]), 1));
        [speaker.recordings, tally.counted].into_iter().for_each(|count| table.number(Some(count as f64), 0));
        table.number(standing.and_then(Standing::usual), 3);
        table.number(standing.and_then(|own| own.spread.last().copied()), 3);
        table.number(standing.map(|own| own.spread.len() as f64).filter(|count| *count > 0.0), 0);
        table.end_row()?;
    }
    table.finish()
}
