//! What each page of the Therapy view shows, as the clerk reads it from the records.

use std::sync::Arc;

use crate::catalog::SHIPPED_MAPS;
use crate::draw::therapy::ScorerArt;
use crate::formats::photo::{self, Photo};
use crate::maps::MapKind;
use crate::practice::therapy::{Assessment, Scorer, Scorers, Summary, lists};
use crate::records::exercises::{self, Exercise};
use crate::records::people::{self, Person};
use crate::records::prompt_lists::{self, Medium, PromptList};
use crate::records::visits::{self, Visit};
use crate::records::{Id, Records, Result, Transaction, references};
use crate::signal::Resampler;

const MODEL_RATE_HZ: u32 = 32_000;

pub struct ClientFile {
    pub client: Person,
    /// Newest first, each with the number of its items and of those that have been done.
    pub visits: Vec<(Visit, [u32; 2])>,
    pub exercises: Vec<Exercise>,
}

impl ClientFile {
    /// Absent for a client who has been deleted.
    pub fn load(records: &Records, id: Id) -> Result<Option<Self>> {
        records.read(|db| {
            let Some(client) = people::find(db, id)? else { return Ok(None) };
            let visits = visits::of_person(db, id)?.into_iter().rev().collect();
            Ok(Some(Self { client, visits, exercises: exercises::of_person(db, id)? }))
        })
    }
}

pub struct VisitFile {
    pub client: Person,
    pub assessment: Assessment,
    pub summary: Summary,
    pub art: ScorerArt,
    /// Why the scores may not hold for this client, in words.
    pub cautions: Vec<String>,
}

/// The visit's own scorer, or in place of one that is missing, a shipped map and the words that say so.
pub(super) fn scorer_of(records: &Records, scorers: &Scorers, visit: &Visit) -> Result<(Scorer, Option<String>)> {
    scorers.load(records, &visit.scorer).map(|scorer| (scorer, None)).or_else(|cause| {
        let items = records.read(|db| visits::items(db, visit.id, ""))?;
        let scorer = scorers.shipped_for(records, items.iter().map(|item| &item.prompt))?;
        Ok((scorer, Some(format!("This map stands in for the visit’s own: {cause}."))))
    })
}

impl VisitFile {
    pub fn load(records: &Records, scorers: &Scorers, id: Id) -> Result<Self> {
        let visit = records.read(|db| visits::get(db, id))?;
        let client = records.read(|db| people::get(db, visit.person))?;
        let (scorer, stand_in) = scorer_of(records, scorers, &visit)?;
        let cautions = stand_in.into_iter().chain(scorer.cautions(&client, visit.date)).collect();
        let assessment = Assessment::load(records, visit, &scorer)?;
        Ok(Self { client, summary: assessment.summary(), assessment, art: ScorerArt::new(scorer), cautions })
    }
}

/// A client's visits, all scored by one map.
pub struct ProgressFile {
    pub client: Person,
    /// Those with something recorded, oldest first.
    pub visits: Vec<Assessment>,
    pub art: ScorerArt,
    /// Whether any was first scored by another map.
    pub rescored: bool,
}

impl ProgressFile {
    /// Scores by the map of the visit `anchor`, or else of the latest. Absent if nothing has been recorded.
    pub fn load(records: &Records, scorers: &Scorers, client: Id, anchor: Option<Id>) -> Result<Option<Self>> {
        let (client, visits) = records.read(|db| Ok((people::get(db, client)?, visits::of_person(db, client)?)))?;
        let visits: Vec<Visit> =
            visits.into_iter().filter(|(_, [_, done])| *done > 0).map(|(visit, _)| visit).collect();
        let Some(anchor) = visits.iter().find(|visit| Some(visit.id) == anchor).or(visits.last()) else {
            return Ok(None);
        };
        let (scorer, _) = scorer_of(records, scorers, anchor)?;
        let rescored = visits.iter().any(|visit| visit.scorer != scorer.key);
        let visits =
            visits.into_iter().map(|visit| Assessment::load(records, visit, &scorer)).collect::<Result<_>>()?;
        Ok(Some(Self { client, visits, art: ScorerArt::new(scorer), rescored }))
    }
}

pub struct ScorerChoice {
    pub scorer: Scorer,
    /// Each label with how it is written.
    pub vowels: Vec<(String, String)>,
}

/// What an assessment can be made with.
pub struct Choices {
    pub lists: Vec<PromptList>,
    pub scorers: Vec<ScorerChoice>,
}

impl Choices {
    /// `own_map` is a map file to offer beside the shipped maps and the clinic's references.
    pub fn load(records: &Records, scorers: &Scorers, own_map: Option<String>) -> Result<Self> {
        let shipped = SHIPPED_MAPS.iter().filter(|map| map.kind == MapKind::Vowel).map(|map| map.name.to_owned());
        let references = records.read(references::list)?;
        let keys = shipped.chain(references.iter().map(Scorers::key_of)).chain(own_map);
        let choice = |scorer: Scorer| {
            let mut vowels: Vec<(String, String)> = Vec::new();
            for (_, map) in &scorer.maps {
                for (label, style) in map.labels().iter().zip(crate::draw::label_styles(map)) {
                    let written = style.key_word.map_or(style.text.clone(), |word| format!("{} ({word})", style.text));
                    vowels.extend(vowels.iter().all(|known| known.0 != *label).then(|| (label.clone(), written)));
                }
            }
            ScorerChoice { scorer, vowels }
        };
        let scorers = keys.filter_map(|key| scorers.load(records, &key).ok()).map(choice).collect();
        Ok(Self { lists: lists::all(records)?, scorers })
    }

    /// The number of the first scorer that knows the most of a list's vowels, with `preferred` going before the others.
    pub fn best_scorer(&self, list: &PromptList, preferred: &str) -> usize {
        let misfit = |number: &usize| {
            let scorer = &self.scorers[*number].scorer;
            (list.prompts.iter().filter(|prompt| !scorer.knows(prompt)).count(), scorer.key != preferred)
        };
        (0..self.scorers.len()).min_by_key(misfit).unwrap_or(0)
    }
}

/// What a prompt carries for a child who cannot read.
pub struct Media {
    pub picture: Option<Arc<Photo>>,
    /// With its rate.
    pub model: Option<(Arc<[f32]>, u32)>,
}

impl Media {
    pub fn load(records: &Records, prompt: Id) -> Result<Self> {
        let [picture, model] =
            [Medium::Picture, Medium::Model].map(|medium| records.read(|db| prompt_lists::medium(db, prompt, medium)));
        let samples = |bytes: Vec<u8>| bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)).collect();
        Ok(Self {
            picture: picture?.and_then(|png| photo::decode(&png)).map(Arc::new),
            model: model?.map(|bytes| (samples(bytes), MODEL_RATE_HZ)),
        })
    }
}

pub fn keep_model(db: &Transaction, prompt: Id, samples: &[f32], rate_hz: u32) -> Result<()> {
    let bytes: Vec<u8> =
        Resampler::whole(samples, rate_hz, MODEL_RATE_HZ).into_iter().flat_map(f32::to_le_bytes).collect();
    prompt_lists::set_medium(db, prompt, Medium::Model, Some(&bytes))
}
