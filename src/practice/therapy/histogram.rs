//! Hit histograms, and how far one speaker's lies from a group's.
//!
//! A child's few takes seldom share a unit with anyone's, so comparing counts unit by unit says nothing. The energy
//! distance (Székely and Rizzo 2013) takes the units' places into account: it is 0 for equal histograms, and goes on
//! rising as they move apart. It is taken vowel by vowel, so that the mix of prompts does not matter.

use std::collections::BTreeMap;

use crate::maps::Map;
use crate::statistics::{mean, median};

/// With fewer, a group has no spread to speak of.
const LEAST_FOR_SPREAD: usize = 3;
/// A unit with less of a label's training weight than this adds only time.
const LEAST_SHARE: f32 = 1e-5;

/// A unit's place on the grid, and its weight.
type Hit = ([f32; 2], f32);

/// Where takes landed, by the number of the map and the vowel that was meant. An unlabelled take's is empty.
#[derive(Clone, Debug, Default)]
pub struct Hits(BTreeMap<(usize, String), Vec<Hit>>);

impl Hits {
    pub fn add(&mut self, map_number: usize, map: &Map, vowel: &str, unit: usize) {
        self.0.entry((map_number, vowel.to_owned())).or_default().push((map.grid().position(unit), 1.0));
    }

    /// Of the speakers that a map was trained on, as map number 0: by vowel, and all together.
    pub fn of_training(map: &Map) -> Self {
        let (grid, labels) = (map.grid(), map.labels());
        let histogram = |weight: &dyn Fn(usize) -> f32| {
            (0..grid.units())
                .map(|unit| (grid.position(unit), weight(unit)))
                .filter(|hit| hit.1 > LEAST_SHARE)
                .collect()
        };
        let by_vowel = labels.iter().enumerate().map(|(label, name)| {
            ((0, name.clone()), histogram(&|unit| map.parts().label_shares[unit * labels.len() + label]))
        });
        Self(by_vowel.chain([((0, String::new()), histogram(&|unit| map.hits()[unit] as f32))]).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Only those on the maps that `keep` accepts.
    pub fn on_maps(&self, keep: impl Fn(usize) -> bool) -> Self {
        Self(self.0.iter().filter(|((map, _), _)| keep(*map)).map(|(key, hits)| (key.clone(), hits.clone())).collect())
    }

    /// In units of the grid: the mean over the vowels that both have. Absent if there are none.
    pub fn distance(&self, group: &[&Self]) -> Option<f32> {
        mean(self.0.iter().filter_map(|(key, ours)| {
            let theirs: Vec<Hit> = group.iter().filter_map(|member| member.0.get(key)).flatten().copied().collect();
            let across = mean_gap(ours, &theirs)?;
            Some((across - (mean_gap(ours, ours)? + mean_gap(&theirs, &theirs)?) / 2.0).max(0.0))
        }))
    }

    /// With no other vowels than `other` has, and no more takes of each. Fewer takes lie further from any group.
    fn matched_to(&self, other: &Self) -> Self {
        let matched = |(key, hits): (&(usize, String), &Vec<Hit>)| {
            Some((key.clone(), hits.iter().copied().take(other.0.get(key)?.len()).collect()))
        };
        Self(self.0.iter().filter_map(matched).collect())
    }
}

fn mean_gap(ours: &[Hit], theirs: &[Hit]) -> Option<f32> {
    let total = |hits: &[Hit]| hits.iter().map(|hit| hit.1).sum::<f32>();
    let from = |&([x, y], weight): &Hit| -> f32 {
        weight * theirs.iter().map(|&([u, v], other)| other * ((x - u).powi(2) + (y - v).powi(2)).sqrt()).sum::<f32>()
    };
    (!ours.is_empty() && !theirs.is_empty()).then(|| ours.iter().map(from).sum::<f32>() / total(ours) / total(theirs))
}

/// A speaker's distance from a group, set against the spread within it.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    pub distance: f32,
    /// Each member's distance from the rest, rising. Empty for a group that is too small.
    pub spread: Vec<f32>,
}

impl Standing {
    /// `group` must not hold the speaker.
    pub fn new(speaker: &Hits, group: &[&Hits]) -> Option<Self> {
        let from_rest = |member: usize| {
            group[member].matched_to(speaker).distance(&[&group[..member], &group[member + 1..]].concat())
        };
        let mut spread: Vec<f32> = (0..group.len()).filter_map(from_rest).collect();
        spread.sort_by(f32::total_cmp);
        spread.truncate(if spread.len() < LEAST_FOR_SPREAD { 0 } else { spread.len() });
        Some(Self { distance: speaker.distance(group)?, spread })
    }

    pub fn usual(&self) -> Option<f32> {
        median(&mut self.spread.clone())
    }

    /// How many members lie nearer to the group than the speaker does.
    pub fn nearer(&self) -> usize {
        self.spread.partition_point(|&member| member < self.distance)
    }

    pub fn words(&self) -> String {
        let (nearer, members) = (self.nearer(), self.spread.len());
        match members {
            0 => "The group is too small to say what distance is usual within it.".to_owned(),
            _ if nearer < members => format!(
                "Within the group’s own spread: {} of its {members} speakers lie as far out or further.",
                members - nearer
            ),
            _ => format!(
                "Further out than all {members} of the group’s own speakers. By chance, that happens to one in {} who are like them.",
                members + 1
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hits(places: &[f32]) -> Hits {
        Hits([((0, "a".to_owned()), places.iter().map(|&x| ([x, 0.0], 1.0)).collect())].into())
    }

    #[test]
    fn distances_match_hand_calculations() {
        assert_eq!(hits(&[0.0, 2.0]).distance(&[&hits(&[2.0]), &hits(&[0.0])]), Some(0.0));
        // 9 across, less half of the group's own mean gap of 1.
        assert_eq!(hits(&[10.0]).distance(&[&hits(&[0.0, 2.0])]), Some(8.5));
        assert_eq!(hits(&[1.0]).distance(&[&Hits::default()]), None);
    }

    #[test]
    fn the_spread_is_each_members_distance_from_the_others() {
        let group = [0.0, 1.0, 2.0].map(|place| hits(&[place]));
        let standing = Standing::new(&hits(&[9.0]), &group.each_ref()).unwrap();
        assert_eq!((&standing.spread[..], standing.nearer()), (&[0.5, 1.25, 1.25][..], 3));
    }
}
