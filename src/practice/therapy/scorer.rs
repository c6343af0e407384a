//! What scores a take: one map, or a clinic's reference, whose three maps for each kind of utterance vote.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use jiff::civil::Date;
use sha2::{Digest, Sha256};

use super::finding::find;
use crate::catalog::{self, SHIPPED_MAPS};
use crate::features::{Features, vowel};
use crate::formats::{audio::Sound, vmap};
use crate::maps::{Map, MapKind, speaker_fingerprint};
use crate::records::people::{Person, Role};
use crate::records::prompt_lists::{Kind, Prompt};
use crate::records::references::{self, Reference};
use crate::records::scores::{Landing, Score, Verdict};
use crate::records::{Error, Records, Result};
use crate::simd::position_of_maximum;
use crate::statistics::mean;

const REFERENCE: &str = "reference:";

pub struct Scorer {
    /// What a visit stores to find it again.
    pub key: String,
    pub name: String,
    /// Scores can be compared only if this is the same.
    pub version: String,
    /// Each with the kind of utterance that it is for, or `None` for all.
    pub maps: Vec<(Option<Kind>, Arc<Map>)>,
}

/// Loads scorers, and keeps their maps for as long as their files do not change.
#[derive(Clone, Default)]
pub struct Scorers(Arc<Mutex<HashMap<String, Loaded>>>);

#[derive(Clone)]
struct Loaded {
    modified: Option<SystemTime>,
    map: Arc<Map>,
    fingerprint: String,
}

impl Scorers {
    pub fn key_of(reference: &Reference) -> String {
        format!("{REFERENCE}{}", reference.id)
    }

    /// `key` is a shipped map's name, a map file's path, or a reference's key.
    pub fn load(&self, records: &Records, key: &str) -> Result<Scorer> {
        let (name, files) = if key.starts_with(REFERENCE) {
            let reference = records.read(references::list)?.into_iter().find(|own| Self::key_of(own) == key);
            let reference = reference.filter(|own| !own.maps.is_empty());
            let Reference { name, maps, .. } =
                reference.ok_or(Error::refused("its reference is not on this computer"))?;
            (
                Some(name),
                maps.iter().map(|&(kind, id)| (Some(kind), records.map_path(id).display().to_string())).collect(),
            )
        } else {
            (
                SHIPPED_MAPS.iter().find(|map| map.name == key).map(|map| map.title.to_owned()),
                vec![(None, key.to_owned())],
            )
        };
        let (mut maps, mut digest) = (Vec::new(), Sha256::new());
        for (kind, file) in files {
            let Loaded { map, fingerprint, .. } = self.map(&file)?;
            digest.update(fingerprint);
            maps.push((kind, map));
        }
        let fingerprint: String = digest.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Scorer {
            key: key.to_owned(),
            name: name.unwrap_or_else(|| maps[0].1.card().name.clone()),
            version: format!("{fingerprint} in voicemap {}", env!("CARGO_PKG_VERSION")),
            maps,
        })
    }

    /// The shipped map that knows the most of these prompts' vowels.
    pub fn shipped_for<'a>(
        &self,
        records: &Records,
        prompts: impl Iterator<Item = &'a Prompt> + Clone,
    ) -> Result<Scorer> {
        let shipped =
            SHIPPED_MAPS.iter().filter(|map| map.kind == MapKind::Vowel).map(|map| self.load(records, map.name));
        let unknown = |scorer: &Scorer| prompts.clone().filter(|prompt| !scorer.knows(prompt)).count();
        shipped
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .min_by_key(unknown)
            .ok_or(Error::refused("there is no vowel map"))
    }

    fn map(&self, file: &str) -> Result<Loaded> {
        let modified = std::fs::metadata(file).and_then(|found| found.modified()).ok();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = known.get(file).filter(|loaded| loaded.modified == modified) {
            return Ok(loaded.clone());
        }
        let map = catalog::map(file).map_err(Error::refused)?;
        if map.kind() != MapKind::Vowel || map.labels().is_empty() {
            return Err(Error::Refused(format!("{file} is not a map of named vowels")));
        }
        let loaded = Loaded { modified, fingerprint: vmap::fingerprint(&map), map };
        known.insert(file.to_owned(), loaded.clone());
        Ok(loaded)
    }
}

impl Scorer {
    /// The numbers of the maps that score this kind of utterance, in the order of a verdict's landings.
    pub fn maps_for(&self, kind: Kind) -> Vec<usize> {
        (0..self.maps.len()).filter(|&map| self.maps[map].0.is_none_or(|own| own == kind)).collect()
    }

    pub fn knows(&self, prompt: &Prompt) -> bool {
        self.maps_for(prompt.kind).first().is_some_and(|&map| self.maps[map].1.labels().contains(&prompt.vowel))
    }

    pub fn vowels(&self) -> Vec<String> {
        let labels: BTreeSet<&String> = self.maps.iter().flat_map(|(_, map)| map.labels()).collect();
        labels.into_iter().cloned().collect()
    }

    fn speakers(&self) -> &str {
        &self.maps[0].1.card().speakers
    }

    /// Who it learnt from and what to expect of it, in words.
    pub fn about(&self) -> String {
        let usual = mean(self.maps.iter().filter_map(|(_, map)| Some(map.card().score?.mean_recall)));
        let usual = usual.map_or(String::new(), |percent| format!(" Others like them score about {percent:.0} %."));
        format!(
            "“{}” learnt from {}.{usual} A clear speaker of another dialect can score far less.",
            self.name,
            self.speakers()
        )
    }

    pub fn has_learnt_from(&self, person: &Person) -> bool {
        // A client's code may by chance be that of a speaker in some corpus.
        let names = [Some(person.id.to_string()), (person.role == Role::Reference).then(|| person.name.clone())];
        let fingerprints: Vec<u32> = names.iter().flatten().map(|name| speaker_fingerprint(name)).collect();
        self.maps.iter().any(|(_, map)| map.card().speaker_fingerprints.iter().any(|own| fingerprints.contains(own)))
    }

    /// The ways in which its scores may not hold for this person on this day.
    pub fn cautions(&self, person: &Person, date: Date) -> Vec<String> {
        let ages = &self.maps[0].1.card().ages;
        let age = match person.age_years(date) {
            _ if ages.is_empty() => Some("The map does not say how old its speakers were.".to_owned()),
            None => {
                Some("With no date of birth, it is not known whether the map’s speakers were of this age.".to_owned())
            }
            Some(years) if ages.iter().any(|&[from, to]| (from..=to).contains(&years)) => None,
            Some(years) => Some(format!("At {years}, {} is outside the ages of the map’s speakers.", person.name)),
        };
        let language = (!self.speakers().to_lowercase().contains(&person.language.to_lowercase()))
            .then(|| format!("The map’s speakers are not known to speak {}.", person.language));
        let learnt =
            self.has_learnt_from(person).then(|| "The map learnt from this very voice, so it flatters it.".to_owned());
        [age, language, learnt].into_iter().flatten().collect()
    }

    pub fn score(&self, sound: &Sound, prompt: &Prompt, vowel_s: Option<[f64; 2]>) -> Score {
        let found = match find(sound, vowel_s, prompt.syllable) {
            Ok(Some(found)) => found,
            Ok(None) => return Score { measures: None, verdict: Err("no vowel was found".to_owned()) },
            Err(error) => return Score { measures: None, verdict: Err(error.to_string()) },
        };
        let verdict = if self.knows(prompt) {
            let maps = self.maps_for(prompt.kind).into_iter().map(|map| &*self.maps[map].1);
            let heard =
                |map| Some((map, vowel::measure(Map::feature_set(map), &found.frames, prompt.kind != Kind::Vowel)?));
            verdict(&maps.filter_map(heard).collect::<Vec<_>>(), &prompt.vowel)
        } else {
            Err(format!("the map has no {} with the vowel {}", prompt.kind.name(), prompt.vowel))
        };
        Score { measures: Some(found.measures), verdict }
    }
}

/// The likeliest vowel counts even in a close call: leaving those out would raise the score of the least clear child.
fn verdict(heard: &[(&Map, Features)], target: &str) -> std::result::Result<Verdict, String> {
    let (first, _) = heard.first().ok_or("the vowel has no voice")?;
    let (labels, mut landings) = (first.labels(), Vec::new());
    let (mut probabilities, mut familiar) = (vec![0.0; labels.len()], false);
    for (map, features) in heard {
        let reading = map.read(features, None);
        familiar |= reading.familiar;
        probabilities.iter_mut().zip(&reading.probabilities).for_each(|(sum, own)| *sum += own / heard.len() as f32);
        let label = reading.predicted.and_then(|label| map.labels().get(label)).ok_or("the map names no vowels")?;
        landings.push(Landing { heard: label.clone(), unit: reading.unit, point: reading.point });
    }
    if !familiar {
        return Err("it is unlike any vowel on the map".to_owned());
    }
    let best = position_of_maximum(&probabilities);
    let of_target = labels.iter().position(|label| label == target).map_or(0.0, |label| probabilities[label]);
    Ok(Verdict { heard: labels[best].clone(), probability: probabilities[best], of_target, landings })
}
