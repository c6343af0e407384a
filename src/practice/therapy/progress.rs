//! Visits against each other. They must have been loaded with one scorer.

use jiff::civil::Date;

use super::{Assessment, Outcome, Summary};
use crate::records::visits::Item;
use crate::words::counted;

/// A difference at least this large comes by chance in one comparison of twenty.
const CHANCE: f64 = 0.05;
/// A room that is this much noisier can cost a take or two.
const OTHER_ROOM_DB: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// The visits have no scored prompt in common.
    Unknown,
    WithinChance,
    Better,
    Worse,
}

/// Two visits, cut down to the prompts that have a result in both.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub visits: [Assessment; 2],
    pub change: Change,
    /// What else differed between the visits, in words.
    pub cautions: Vec<String>,
}

/// Each of `ours` that `theirs` has too, with its twin. A prompt that was said twice is paired in order.
fn pairs<'a>(ours: &'a [Item], theirs: &'a [Item], usable: fn(&Item) -> bool) -> Vec<[&'a Item; 2]> {
    let mut unpaired: Vec<&Item> = theirs.iter().filter(|item| usable(item)).collect();
    let twin = |item: &'a Item| {
        let twin = unpaired.iter().position(|other| other.prompt.is_same_as(&item.prompt))?;
        Some([item, unpaired.remove(twin)])
    };
    ours.iter().filter(|item| usable(item)).filter_map(twin).collect()
}

impl Comparison {
    pub fn new(earlier: &Assessment, later: &Assessment) -> Self {
        let pairs = pairs(&earlier.items, &later.items, |item| item.outcome().success().is_some());
        let changed = |to: bool| {
            pairs.iter().filter(|pair| pair.map(|item| item.outcome() == Outcome::Right) == [!to, to]).count()
        };
        let (gained, lost) = (changed(true), changed(false));
        let change = match sign_test(gained, lost) < CHANCE {
            _ if pairs.is_empty() => Change::Unknown,
            false => Change::WithinChance,
            true if gained > lost => Change::Better,
            true => Change::Worse,
        };
        let visits = [(0, earlier), (1, later)].map(|(side, whole)| Assessment {
            visit: whole.visit.clone(),
            items: pairs.iter().map(|pair| pair[side].clone()).collect(),
        });
        Self { cautions: cautions(&visits.each_ref()), visits, change }
    }

    /// In a sentence for a parent.
    pub fn words(&self) -> String {
        let [before, after] = self.visits.each_ref().map(|visit| visit.summary().overall);
        let meaning = match self.change {
            Change::Unknown => {
                return "These visits have no scored prompt in common, so they cannot be compared.".into();
            }
            Change::WithinChance if before == after => "There is no difference.",
            Change::WithinChance => "A difference of this size can come by chance.",
            Change::Better => "That gain is more than chance would explain.",
            Change::Worse => "That drop is more than chance would explain.",
        };
        let (count, before, after) = (counted(before.counted, "prompt"), before.right, after.right);
        format!("Of the {count} in both visits, {before} landed as intended at first and {after} later. {meaning}")
    }
}

/// McNemar's exact test, two-sided: how often a fair coin would fall at least this unevenly.
fn sign_test(heads: usize, tails: usize) -> f64 {
    let tosses = (heads + tails) as f64;
    let log_ways = (0..=heads.min(tails)).scan(0.0, |log_ways, fewer| {
        let next = *log_ways + ((tosses - fewer as f64) / (fewer as f64 + 1.0)).log2();
        Some(std::mem::replace(log_ways, next))
    });
    (2.0 * log_ways.map(|log_ways| (log_ways - tosses).exp2()).sum::<f64>()).min(1.0)
}

fn cautions(visits: &[&Assessment]) -> Vec<String> {
    let mut microphones: Vec<Option<&str>> = Vec::new();
    for microphone in visits.iter().flat_map(|visit| visit.microphones()) {
        microphones.extend((!microphones.contains(&microphone)).then_some(microphone));
    }
    let names: Vec<&str> = microphones.iter().map(|name| name.unwrap_or("one that is not known")).collect();
    let microphone = match microphones[..] {
        [] | [Some(_)] => None,
        [None] => Some("It is not known whether the microphone was the same.".to_owned()),
        _ => Some(format!("The microphone changed ({}), which can itself move the results.", names.join(", then "))),
    };
    let noises = || visits.iter().filter_map(|visit| visit.noise_db());
    let room = (noises().fold(f32::MIN, f32::max) - noises().fold(f32::MAX, f32::min) > OTHER_ROOM_DB)
        .then(|| "The room was much noisier at one visit than at another.".to_owned());
    [microphone, room].into_iter().flatten().collect()
}

/// Each measure over time, on the prompts that all its visits have.
#[derive(Clone, Debug, PartialEq)]
pub struct Trend {
    pub points: Vec<(Date, Summary)>,
    pub prompts: usize,
    /// Visits that share too few prompts with the others.
    pub left_out: usize,
    pub cautions: Vec<String>,
}

impl Trend {
    /// `visits` are oldest first. One is taken in, newest first, if that keeps half of the prompts of `anchor`.
    pub fn new(visits: &[Assessment], anchor: &Assessment) -> Self {
        let done = |item: &Item| item.outcome() != Outcome::NotRecorded;
        let side = |ours: &[Item], theirs: &[Item]| -> Vec<Item> {
            pairs(ours, theirs, done).into_iter().map(|[item, _]| item.clone()).collect()
        };
        let mut common = side(&anchor.items, &anchor.items);
        let (least, mut taken) = (common.len().div_ceil(2).max(1), Vec::new());
        for visit in visits.iter().rev() {
            let shared = side(&common, &visit.items);
            if shared.len() >= least {
                common = shared;
                taken.insert(0, visit);
            }
        }
        Self {
            points: taken.iter().map(|own| (own.visit.date, Summary::of(&side(&own.items, &common)))).collect(),
            prompts: common.len(),
            left_out: visits.len() - taken.len(),
            cautions: cautions(&taken),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sign_test_gives_the_binomial_tail() {
        // 2/32, 2/64, 2 × (1 + 10)/1024, and an even split.
        for (heads, tails, chance) in [(5, 0, 0.0625), (0, 6, 0.03125), (9, 1, 22.0 / 1024.0), (3, 3, 1.0), (0, 0, 1.0)]
        {
            assert!((sign_test(heads, tails) - chance).abs() < 1e-12, "{heads} to {tails}");
        }
    }
}
