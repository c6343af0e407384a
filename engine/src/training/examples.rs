//! The rows that a map is trained on, gathered from a manifest's recordings.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;

use super::{Error, Heard, Listener, Recipe, augment::Conditions};
use crate::features::{Delivery, Features};
use crate::formats::{self, Cause, audio, limits, manifest::Entry};
use crate::maps::{Baseline, MapKind};
use crate::signal::{ANALYSIS_RATE_HZ, Resampler};

/// As many as a user is asked to say.
const BASELINE_RECORDINGS: usize = 3;
const RECORDINGS_IN_CHATTER: usize = 60;
/// A word says less than a sentence, and is mostly there to teach the map what words are like.
const OPENING_WEIGHT: f32 = 0.1;

pub(super) struct Example {
    pub features: Features,
    /// From other recordings by the speaker, in the same conditions.
    pub baseline: Option<Arc<Baseline>>,
    pub recording: usize,
    pub weight: f32,
    pub altered: bool,
    pub opening: bool,
}

pub(super) struct Recording {
    pub label: usize,
    /// Its own number, where speakers are not named.
    pub speaker: usize,
    pub corpus: usize,
    pub delivery: Option<Delivery>,
}

/// Features of recordings, with their labels, speakers and corpora numbered in the order of their names.
pub struct Examples {
    pub(super) rows: Vec<Example>,
    pub(super) recordings: Vec<Recording>,
    pub(super) labels: Vec<String>,
    pub(super) speakers: Vec<String>,
    pub(super) corpora: usize,
    pub(super) has_children: bool,
}

/// The distinct names, and each row's number among them. Fails with a row that lacks the name that others have.
fn numbered(names: &[Option<String>]) -> Result<(Vec<String>, Vec<usize>), usize> {
    let mut distinct: Vec<String> = names.iter().flatten().cloned().collect();
    distinct.sort();
    distinct.dedup();
    let number = |(row, name): (usize, &Option<String>)| match name {
        Some(name) => Ok(distinct.partition_point(|other| other < name)),
        None if distinct.is_empty() => Ok(0),
        None => Err(row),
    };
    let numbers = names.iter().enumerate().map(number).collect::<Result<_, _>>()?;
    Ok((distinct, numbers))
}

impl Examples {
    /// Checks the manifest before anything slow is done. There are no rows until [`Examples::listen`].
    pub fn new(entries: &[Entry], kind: MapKind) -> Result<Self, Error> {
        let column = |cell: &dyn Fn(&Entry) -> Option<String>| numbered(&entries.iter().map(cell).collect::<Vec<_>>());
        let (labels, label_of) = column(&|entry| entry.label.as_deref().map(|label| kind.label(label)))
            .map_err(|row| Error::PartlyLabelled(entries[row].line))?;
        let (speakers, speaker_of) =
            column(&|entry| entry.speaker.clone()).map_err(|row| Error::PartlyNamed(entries[row].line))?;
        let (corpora, corpus_of) = column(&|entry| Some(entry.corpus.clone().unwrap_or_default())).unwrap_or_default();
        if let [only] = &labels[..] {
            return Err(Error::OneLabel(only.clone()));
        }
        if labels.len() > limits::LABELS {
            return Err(Error::TooManyLabels(labels.len()));
        }
        let recording = |row: usize| Recording {
            label: label_of[row],
            speaker: if speakers.is_empty() { row } else { speaker_of[row] },
            corpus: corpus_of[row],
            delivery: None,
        };
        let recordings = (0..entries.len()).map(recording).collect();
        Ok(Self { rows: Vec::new(), recordings, labels, speakers, corpora: corpora.len(), has_children: false })
    }

    /// Listens to the same entries. `on_heard` is told of each as it is done; one that fails is left out.
    pub fn listen(
        &mut self,
        entries: &[Entry],
        listener: &Listener,
        recipe: &Recipe,
        on_heard: &(dyn Fn(&Entry, Result<&Heard, formats::Error>) + Sync),
    ) {
        self.listen_while(entries, listener, recipe, &|| true, on_heard);
    }

    /// The same, but skips the entries that it comes to when `wanted` says no.
    pub(super) fn listen_while(
        &mut self,
        entries: &[Entry],
        listener: &Listener,
        recipe: &Recipe,
        wanted: &(dyn Fn() -> bool + Sync),
        on_heard: &(dyn Fn(&Entry, Result<&Heard, formats::Error>) + Sync),
    ) {
        let chatter = if recipe.altered_copies > 0 { chatter(entries) } else { Vec::new() };
        let versions = |(row, entry): (usize, &Entry)| {
            if !wanted() {
                return Vec::new();
            }
            let heard = listener.hear_entry(entry).and_then(|plain| {
                let seeds = (self.recordings[row].speaker as u64, row as u64);
                Ok([vec![plain], altered(entry, listener, recipe.altered_copies, &chatter, seeds)?].concat())
            });
            match heard {
                Ok(versions) => {
                    on_heard(entry, Ok(&versions[0]));
                    versions
                }
                Err(error) => {
                    on_heard(entry, Err(error));
                    Vec::new()
                }
            }
        };
        let heard: Vec<Vec<Heard>> = entries.par_iter().enumerate().map(versions).collect();
        let mut child_votes: BTreeMap<usize, i64> = BTreeMap::new();
        for (recording, versions) in self.recordings.iter_mut().zip(&heard) {
            let Some(plain) = versions.first() else { continue };
            recording.delivery = plain.delivery;
            *child_votes.entry(recording.speaker).or_default() += if plain.sounds_like_child { 1 } else { -1 };
        }
        // A few adults always sound like children.
        self.has_children = child_votes.values().filter(|&&votes| votes > 0).count() * 5 > child_votes.len();
        for copy in 0..=recipe.altered_copies {
            self.add_rows(entries, &heard, copy);
        }
    }

    fn add_rows(&mut self, entries: &[Entry], heard: &[Vec<Heard>], copy: usize) {
        let mut neutral: BTreeMap<usize, Vec<(usize, &Features)>> = BTreeMap::new();
        for (row, recording) in self.recordings.iter().enumerate() {
            if self.labels.get(recording.label).is_some_and(|label| label == "neutral") {
                let features = heard[row].get(copy).and_then(|heard| heard.whole.as_ref());
                neutral.entry(recording.speaker).or_default().extend(features.map(|features| (row, features)));
            }
        }
        for (recording, versions) in heard.iter().enumerate() {
            let Some(Heard { whole: Some(whole), opening, .. }) = versions.get(copy) else { continue };
            let own = neutral.get(&self.recordings[recording].speaker).map_or(&[][..], Vec::as_slice);
            // Each row gets another few, so that the map learns how much baselines vary.
            let others = own.iter().cycle().skip(recording % own.len().max(1)).take(own.len());
            let others = others.filter(|(other, _)| *other != recording).take(BASELINE_RECORDINGS);
            let baseline = Baseline::new(whole.set, &others.map(|&(_, other)| other.clone()).collect::<Vec<_>>());
            let (baseline, weight) = (baseline.map(Arc::new), entries[recording].weight.unwrap_or(1.0));
            for (features, opening) in [(whole, false)].into_iter().chain(opening.iter().map(|part| (part, true))) {
                let weight = if opening { weight * OPENING_WEIGHT } else { weight };
                let (features, baseline) = (features.clone(), baseline.clone());
                self.rows.push(Example { features, baseline, recording, weight, altered: copy > 0, opening });
            }
        }
    }

    pub(super) fn of(&self, example: &Example) -> &Recording {
        &self.recordings[example.recording]
    }
}

fn at_analysis_rate(entry: &Entry) -> Result<Vec<f32>, formats::Error> {
    let sound = audio::read(&entry.path)?.within(entry.bounds_s);
    Ok(Resampler::whole(&sound.samples, sound.rate_hz, ANALYSIS_RATE_HZ))
}

/// Speech from all over the manifest, each piece at the same peak level.
fn chatter(entries: &[Entry]) -> Vec<f32> {
    let chosen = entries.iter().step_by(entries.len().div_ceil(RECORDINGS_IN_CHATTER).max(1));
    let levelled = chosen.filter_map(|entry| at_analysis_rate(entry).ok()).flat_map(|samples| {
        let peak = samples.iter().fold(1e-9, |peak, sample| sample.abs().max(peak));
        samples.into_iter().take(5 * ANALYSIS_RATE_HZ as usize).map(move |sample| sample / peak)
    });
    levelled.collect()
}

fn altered(
    entry: &Entry,
    listener: &Listener,
    copies: usize,
    chatter: &[f32],
    (speaker, recording): (u64, u64),
) -> Result<Vec<Heard>, formats::Error> {
    let samples = if copies > 0 { at_analysis_rate(entry)? } else { Vec::new() };
    let hear = |copy: u64| {
        let altered = Conditions::new(speaker << 16 | copy).apply(&samples, chatter, recording << 16 | copy);
        let heard = listener.hear(&altered, ANALYSIS_RATE_HZ);
        heard.map_err(|error| formats::Error::new(&entry.path, Cause::Unsupported(error.to_string())))
    };
    (0..copies as u64).map(hear).collect()
}
