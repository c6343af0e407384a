//! A visit's takes, scored, and what they add up to.

use std::collections::{BTreeMap, BTreeSet};

use super::Scorer;
use crate::formats::audio;
use crate::records::scores::{self, Score, Verdict, VowelMeasures};
use crate::records::visits::{self, Item, Ruling, Visit};
use crate::records::{Records, Result};
use crate::statistics::{median, wilson_interval};

/// The labels of the corner vowels a, i and u, on the five-vowel map and on the English one.
const CORNERS: [[&str; 3]; 2] = [["a", "i", "u"], ["ah", "iy", "uw"]];

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    NotRecorded,
    Excluded,
    /// With the reason. It never counts as an error.
    Unmeasured(String),
    Right,
    /// With the vowel heard, if it was clearly one.
    Wrong(Option<String>),
    Unable,
}

impl Outcome {
    /// Whether the vowel was produced as intended. Absent if that is not known.
    pub fn success(&self) -> Option<bool> {
        match self {
            Self::Right => Some(true),
            Self::Wrong(_) | Self::Unable => Some(false),
            Self::NotRecorded | Self::Excluded | Self::Unmeasured(_) => None,
        }
    }
}

impl Item {
    pub fn outcome(&self) -> Outcome {
        let heard = |vowel: &String| {
            if *vowel == self.prompt.vowel { Outcome::Right } else { Outcome::Wrong(Some(vowel.clone())) }
        };
        match self.attempts.first().map(|attempt| (&attempt.ruling, attempt.score.as_ref().map(|score| &score.verdict)))
        {
            _ if self.unable => Outcome::Unable,
            None => Outcome::NotRecorded,
            Some((Some(Ruling::Excluded), _)) => Outcome::Excluded,
            Some((Some(Ruling::Distorted), _)) => Outcome::Wrong(None),
            Some((Some(Ruling::Heard(vowel)), _)) => heard(vowel),
            Some((None, Some(Ok(verdict)))) => heard(&verdict.heard),
            Some((None, Some(Err(reason)))) => Outcome::Unmeasured(reason.clone()),
            Some((None, None)) => Outcome::Unmeasured("it has not been scored".to_owned()),
        }
    }

    /// The map's score of the take that counts, if one does.
    fn counted_score(&self) -> Option<&Score> {
        self.attempts.first().filter(|_| matches!(self.outcome(), Outcome::Right | Outcome::Wrong(_)))?.score.as_ref()
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.counted_score()?.verdict.as_ref().ok()
    }

    pub fn is_overruled(&self) -> bool {
        let ruling = self.attempts.first().and_then(|attempt| attempt.ruling.as_ref());
        !self.unable && matches!(ruling, Some(Ruling::Heard(_) | Ruling::Distorted))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    pub visit: Visit,
    pub items: Vec<Item>,
}

impl Assessment {
    /// Reads the visit's takes, and first scores the stored audio of any that this scorer has not.
    pub fn load(records: &Records, visit: Visit, scorer: &Scorer) -> Result<Self> {
        let mut items = records.read(|db| visits::items(db, visit.id, &scorer.version))?;
        let mut fresh = Vec::new();
        for Item { prompt, attempts, .. } in &mut items {
            let Some(attempt) = attempts.first_mut().filter(|attempt| attempt.score.is_none()) else { continue };
            match audio::read(records.audio_path(&attempt.take)) {
                Ok(sound) => {
                    attempt.score = Some(scorer.score(&sound, prompt, attempt.vowel_s));
                    fresh.push(attempt.clone());
                }
                // It is not stored, since the file may come back.
                Err(error) => {
                    let verdict = Err(format!("its audio cannot be read: {}", error.cause));
                    attempt.score = Some(Score { measures: None, verdict });
                }
            }
        }
        if !fresh.is_empty() {
            // Scores can be made again, so a full disk need not keep them from being seen.
            records
                .write(|db| fresh.iter().try_for_each(|own| scores::save(db, own, &scorer.version, &scorer.name)))
                .ok();
        }
        Ok(Self { visit, items })
    }

    pub fn summary(&self) -> Summary {
        Summary::of(&self.items)
    }

    /// Of the takes that count. A DAW's and a file's are `None`.
    pub fn microphones(&self) -> BTreeSet<Option<&str>> {
        self.items.iter().filter_map(|item| Some(item.attempts.first()?.take.microphone.as_deref())).collect()
    }

    pub fn noise_db(&self) -> Option<f32> {
        median(&mut self.items.iter().filter_map(|item| item.attempts.first()?.take.noise_db).collect::<Vec<_>>())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub right: usize,
    pub counted: usize,
}

impl Tally {
    pub fn of(successes: impl Iterator<Item = bool>) -> Self {
        successes.fold(Self::default(), |sum, right| Self {
            right: sum.right + usize::from(right),
            counted: sum.counted + 1,
        })
    }

    pub fn percent(self) -> Option<f32> {
        (self.counted > 0).then(|| 100.0 * self.right as f32 / self.counted as f32)
    }

    /// 95 %, in per cent.
    pub fn interval(self) -> Option<[f32; 2]> {
        Some(wilson_interval(self.right, self.counted)?.map(|share| 100.0 * share))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct VowelResult {
    pub vowel: String,
    pub tally: Tally,
    pub unable: usize,
    /// What was heard in its place and how often, the commonest first. `None` is no clear vowel.
    pub confusions: Vec<(Option<String>, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub overall: Tally,
    pub vowels: Vec<VowelResult>,
    pub unmeasured: usize,
    pub excluded: usize,
    pub overruled: usize,
    /// Of the triangle that a, i and u make on an F1/F2 chart.
    pub area_khz2: Option<f32>,
    /// Sapir's formant centralization ratio, which rises as those three draw together.
    pub centralization: Option<f32>,
    pub f0_hz: Option<f32>,
    pub cpps_db: Option<f32>,
}

impl Summary {
    pub fn of(items: &[Item]) -> Self {
        let count = |is: fn(&Item) -> bool| items.iter().filter(|item| is(item)).count();
        let typical = |vowel: Option<&str>, value: fn(VowelMeasures) -> Option<f32>| {
            let own = items.iter().filter(|item| vowel.is_none_or(|vowel| vowel == item.prompt.vowel));
            median(&mut own.filter_map(|item| value(item.counted_score()?.measures?)).collect::<Vec<_>>())
        };
        let corner = |vowel| Some([typical(Some(vowel), |own| own.f1_hz)?, typical(Some(vowel), |own| own.f2_hz)?]);
        let corners = CORNERS.iter().find_map(|[a, i, u]| Some([corner(a)?, corner(i)?, corner(u)?]));
        let vowels: BTreeSet<&String> = items.iter().map(|item| &item.prompt.vowel).collect();
        Self {
            overall: Tally::of(items.iter().filter_map(|item| item.outcome().success())),
            vowels: vowels.into_iter().map(|vowel| vowel_result(vowel, items)).collect(),
            unmeasured: count(|item| matches!(item.outcome(), Outcome::Unmeasured(_))),
            excluded: count(|item| item.outcome() == Outcome::Excluded),
            overruled: count(Item::is_overruled),
            area_khz2: corners
                .map(|[a, i, u]| ((i[0] - a[0]) * (u[1] - a[1]) - (u[0] - a[0]) * (i[1] - a[1])).abs() / 2e6),
            centralization: corners.map(|[a, i, u]| (u[1] + a[1] + i[0] + u[0]) / (i[1] + a[0])),
            f0_hz: typical(None, |own| own.f0_hz),
            cpps_db: typical(None, |own| own.cpps_db),
        }
    }

    /// What was left out or changed by hand, in words.
    pub fn remarks(&self) -> Vec<String> {
        let unable = self.vowels.iter().map(|vowel| vowel.unable).sum();
        let counts = [
            (unable, "not yet produced"),
            (self.overruled, "decided by the therapist"),
            (self.unmeasured, "not measurable, so not counted"),
            (self.excluded, "excluded"),
        ];
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!("{count} {words}")).collect()
    }
}

fn vowel_result(vowel: &str, items: &[Item]) -> VowelResult {
    let outcomes: Vec<Outcome> = items.iter().filter(|item| item.prompt.vowel == vowel).map(Item::outcome).collect();
    let mut confusions = BTreeMap::new();
    for outcome in &outcomes {
        if let Outcome::Wrong(heard) = outcome {
            *confusions.entry(heard.clone()).or_insert(0) += 1;
        }
    }
    let mut confusions: Vec<_> = confusions.into_iter().collect();
    confusions.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    VowelResult {
        vowel: vowel.to_owned(),
        tally: Tally::of(outcomes.iter().filter_map(Outcome::success)),
        unable: outcomes.iter().filter(|outcome| **outcome == Outcome::Unable).count(),
        confusions,
    }
}
