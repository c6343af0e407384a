//! One learner's practice as the map in use sees it. It is made anew from the records whenever either changes, which
//! is how history is rescored.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::hints::{Everyday, Gap, gaps, hints, is_word};
use super::turns::{Outcome, hardness};
use crate::features::{Delivery, Features};
use crate::maps::{Baseline, Map, Reading};
use crate::records::emotions::{self, Answer, Entry, Purpose};
use crate::records::takes::Take;
use crate::records::{Connection, Id, Result};
use crate::training::adapt;

/// Of each emotion, the fewest approved takes that a map is adapted from, and the most.
pub const APPROVED_TO_ADAPT: (usize, usize) = (2, 8);
const EVERYDAY_SENTENCES: usize = 3;
const TAKES_TO_TELL_AGE: usize = 5;
/// Within this time the microphone is taken to stand, and be set, as it was.
const SITTING_S: i64 = 2 * 3_600;

/// How one learner at one microphone is listened to.
#[derive(Clone, Debug, PartialEq)]
pub struct Lens {
    pub map: Arc<Map>,
    pub baseline: Option<Baseline>,
}

/// A take in Say it or Copy it.
pub struct Try {
    pub entry: Entry,
    /// The emotion's number on the map. Absent if the map does not know it.
    pub target: Option<usize>,
    pub reading: Option<Reading>,
}

impl Try {
    /// Absent if there is nothing to judge.
    pub fn outcome(&self) -> Option<Outcome> {
        Some(match self.entry.approved {
            Some(true) => Outcome::Right,
            Some(false) => Outcome::Missed,
            None => match (self.reading.as_ref()?.verdict, self.target?) {
                (None, _) => Outcome::Unsure,
                (Some(heard), target) if heard == target => Outcome::Right,
                _ => Outcome::Missed,
            },
        })
    }

    /// Whether the emotion that was meant is the likeliest.
    pub fn is_on_track(&self) -> bool {
        self.reading.as_ref().is_some_and(|reading| reading.familiar && reading.predicted == self.target)
    }

    /// Of the emotion that was meant. Absent for speech unlike the map's own, where it would mean nothing.
    pub fn probability(&self) -> Option<f32> {
        Some(self.reading.as_ref().filter(|reading| reading.familiar)?.probabilities[self.target?])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    pub right: usize,
    pub missed: usize,
    pub unsure: usize,
    pub hardness: f32,
}

impl Tally {
    fn of(outcomes: impl Iterator<Item = Outcome>) -> Self {
        let outcomes: Vec<Outcome> = outcomes.collect();
        let [right, missed, unsure] = [Outcome::Right, Outcome::Missed, Outcome::Unsure]
            .map(|wanted| outcomes.iter().filter(|&&own| own == wanted).count());
        Self { right, missed, unsure, hardness: hardness(&outcomes) }
    }
}

pub struct Diary {
    /// For the microphone in use.
    pub lens: Lens,
    /// Oldest first, as are the other lists.
    pub tries: Vec<Try>,
    /// The takes with no emotion in them: plain prompts and everyday sentences.
    pub references: Vec<Entry>,
    pub answers: Vec<Answer>,
    /// Whether there is an adaptation to undo. It is not in force if too few of its takes are left for this map.
    pub has_adaptation: bool,
    pub is_adapted: bool,
    microphone: Option<String>,
}

impl Diary {
    pub fn load(db: &Connection, learner: Id, map: &Arc<Map>, microphone: Option<String>) -> Result<Self> {
        let entries = emotions::entries(db, learner, map.feature_set())?;
        let (tries, references): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| matches!(entry.purpose, Purpose::Say | Purpose::Copy));
        let target = |entry: &Entry| map.labels().iter().position(|label| *label == entry.emotion);
        let examples: Vec<(Features, usize)> = (tries.iter().filter(|own| own.adapts && own.approved == Some(true)))
            .filter_map(|entry| Some((entry.measures.as_ref()?.features.clone(), target(entry)?)))
            .collect();
        let is_adapted = is_enough_to_adapt(examples.iter().map(|(_, label)| *label), map.labels().len());
        let mut lenses: HashMap<Option<String>, Lens> = HashMap::new();
        let mut lens = |microphone: &Option<String>| {
            let make = || {
                let baseline = baseline(map, &references, microphone);
                let adapted = is_adapted.then(|| adapt(map, &examples, baseline.as_ref()).ok()).flatten();
                Lens { map: adapted.map_or_else(|| map.clone(), Arc::new), baseline }
            };
            lenses.entry(microphone.clone()).or_insert_with(make).clone()
        };
        let judge = |entry: Entry| {
            let Lens { map, baseline } = lens(&entry.take.microphone);
            let reading = entry.measures.as_ref().map(|measures| map.read(&measures.features, baseline.as_ref()));
            Try { target: target(&entry), reading, entry }
        };
        Ok(Self {
            tries: tries.into_iter().map(judge).collect(),
            lens: lens(&microphone),
            references,
            answers: emotions::answers(db, learner)?,
            has_adaptation: emotions::has_adaptation(db, learner)?,
            is_adapted,
            microphone,
        })
    }

    /// The takes that have yet to be listened to with this map's features. Those that others are judged by come
    /// first, and then the newest.
    pub fn unmeasured(&self) -> Vec<&Take> {
        let mut entries: Vec<&Entry> = self.tries.iter().map(|own| &own.entry).chain(&self.references).rev().collect();
        entries.retain(|entry| !entry.measured);
        entries.sort_by_key(|entry| !(entry.adapts || entry.purpose == Purpose::Everyday));
        entries.into_iter().map(|entry| &entry.take).collect()
    }

    pub fn find(&self, take: Id) -> Option<&Try> {
        self.tries.iter().rfind(|own| own.entry.take.id == take)
    }

    pub fn tries_of(&self, emotion: &str) -> impl DoubleEndedIterator<Item = &Try> {
        self.tries.iter().filter(move |own| own.entry.emotion == emotion)
    }

    pub fn spoken_tally(&self, emotion: &str) -> Tally {
        Tally::of(self.tries_of(emotion).filter_map(Try::outcome))
    }

    pub fn heard_tally(&self, emotion: &str) -> Tally {
        let answers = self.answers.iter().filter(|own| own.emotion == emotion);
        Tally::of(answers.map(|own| if own.answer == emotion { Outcome::Right } else { Outcome::Missed }))
    }

    /// What an emotion was most often taken for in Hear it.
    pub fn usual_mistake(&self, emotion: &str) -> Option<&str> {
        let mistakes = self.answers.iter().filter(|own| own.emotion == emotion && own.answer != emotion);
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        mistakes.for_each(|own| *counts.entry(&own.answer).or_default() += 1);
        counts.into_iter().max_by_key(|(_, count)| *count).map(|(answer, _)| answer)
    }

    /// A listener's approval counts before the map's probability. Without it, the emotion must be the likeliest.
    pub fn best(&self, emotion: &str) -> Option<&Try> {
        let rank = |own: &Try| f32::from(own.entry.approved == Some(true)) + own.probability().unwrap_or(0.0);
        let ranked = self.tries_of(emotion).filter(|own| own.entry.approved.unwrap_or_else(|| own.is_on_track()));
        ranked.max_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    /// The latest take of these words, said plainly at the microphone in use.
    pub fn plain(&self, prompt: &str) -> Option<&Entry> {
        self.references
            .iter()
            .rfind(|own| own.take.prompt == prompt && own.take.microphone == self.microphone && own.measures.is_some())
    }

    /// Whether most of the latest few takes do. One alone may be an excited adult's.
    pub fn sounds_like_child(&self) -> bool {
        let latest = self.tries.iter().rev().filter_map(|own| own.entry.measures.as_ref()).take(TAKES_TO_TELL_AGE);
        let (child, adult): (Vec<_>, Vec<_>) = latest.partition(|own| own.sounds_like_child);
        child.len() > adult.len().max(1)
    }

    pub fn has_everyday_voice(&self) -> bool {
        everyday_sentences(&self.references, &self.microphone).is_some()
    }

    /// A take that was right gets one hint at most, and any other two. None leads away from a model that was copied.
    pub fn hints(&self, own: &Try, model: Option<&Delivery>) -> Vec<Gap> {
        let Some((measures, target)) = own.entry.measures.as_ref().zip(own.target) else { return Vec::new() };
        let everyday = self.everyday(&own.entry.take, &measures.delivery);
        let most = if own.outcome() == Some(Outcome::Right) { 1 } else { 2 };
        let mut gaps = gaps(&measures.delivery, everyday, self.lens.map.norms(), target);
        gaps.retain(|gap| model.is_none_or(|model| gap.leads_towards(&measures.delivery, model)));
        hints(gaps, most)
    }

    fn everyday(&self, take: &Take, delivery: &Delivery) -> Everyday {
        let neutral = self.tries_of("neutral").filter(|own| own.outcome() == Some(Outcome::Right));
        let others = neutral.map(|own| &own.entry).chain(&self.references).filter(|own| own.take.id != take.id);
        let others: Vec<(&Take, Delivery)> =
            others.filter_map(|own| Some((&own.take, own.measures.as_ref()?.delivery))).collect();
        let apart_s = |other: &Take| (other.made_at.as_second() - take.made_at.as_second()).abs();
        // The same words tell most. Without them, the nearest few takes in time are pooled.
        let nearest = |fits: &dyn Fn(&Take, &Delivery) -> bool| {
            let mut found: Vec<_> = others.iter().filter(|(other, said)| fits(other, said)).collect();
            found.sort_by_key(|(other, _)| (other.prompt != take.prompt, apart_s(other)));
            let count = if found.first()?.0.prompt == take.prompt { 1 } else { EVERYDAY_SENTENCES };
            Delivery::joined(found.into_iter().take(count).map(|(_, said)| *said))
        };
        let at_microphone = |other: &Take| other.microphone == take.microphone;
        let has_like_vowels =
            |other: &Take, said: &Delivery| other.prompt == take.prompt || !(is_word(said) || is_word(delivery));
        Everyday {
            pitch_semitones: nearest(&|_, _| true).map(|said| said.pitch_semitones),
            level_db: nearest(&|other, _| at_microphone(other) && apart_s(other) < SITTING_S).map(|said| said.level_db),
            brightness_db: nearest(&|other, said| at_microphone(other) && has_like_vowels(other, said))
                .map(|said| said.brightness_db),
            duration_s: nearest(&|other, _| other.prompt == take.prompt).map(|said| said.duration_s),
        }
    }

    /// The latest approved takes of one of the map's emotions, as many as adapting would use.
    pub fn approved(&self, emotion: &str) -> Vec<&Try> {
        let approved = self.tries_of(emotion).rev().filter(|own| own.entry.approved == Some(true));
        approved.filter(|own| own.reading.is_some()).take(APPROVED_TO_ADAPT.1).collect()
    }

    /// The takes to adapt the map from, if there are enough and they are not those that it rests on already.
    pub fn takes_to_adapt_from(&self) -> Option<Vec<Id>> {
        let labels = self.lens.map.labels();
        let approved: Vec<&Try> = labels.iter().flat_map(|emotion| self.approved(emotion)).collect();
        let is_enough = is_enough_to_adapt(approved.iter().filter_map(|own| own.target), labels.len());
        (is_enough && approved.iter().any(|own| !own.entry.adapts))
            .then(|| approved.iter().map(|own| own.entry.take.id).collect())
    }
}

/// One emotion may go without takes. With more missing, the correction would drag them along with the others.
fn is_enough_to_adapt(labels: impl Iterator<Item = usize>, emotions: usize) -> bool {
    let mut counts = vec![0; emotions];
    labels.for_each(|label| counts[label] += 1);
    counts.iter().filter(|&&count| count >= APPROVED_TO_ADAPT.0).count() >= emotions.saturating_sub(1).max(2)
}

fn everyday_sentences(references: &[Entry], microphone: &Option<String>) -> Option<Vec<Features>> {
    let own = references.iter().filter(|own| own.purpose == Purpose::Everyday && own.take.microphone == *microphone);
    let sentences = own.rev().filter_map(|own| own.measures.as_ref()).filter(|own| !is_word(&own.delivery));
    let sentences: Vec<Features> = sentences.take(EVERYDAY_SENTENCES).map(|own| own.features.clone()).collect();
    (sentences.len() == EVERYDAY_SENTENCES).then_some(sentences)
}

fn baseline(map: &Map, references: &[Entry], microphone: &Option<String>) -> Option<Baseline> {
    Baseline::new(map.feature_set(), &everyday_sentences(references, microphone)?).filter(|own| map.can_use(own))
}
