//! Finds how each emotion is typically delivered.

use std::collections::BTreeMap;

use super::Examples;
use crate::features::{Aspect, Delivery};
use crate::maps::{Norm, Norms};
use crate::statistics::mean;

/// The distance between a normal distribution's quartiles, in standard deviations.
const QUARTILE_SPAN: f32 = 1.349;

/// For each label in turn. Empty if some label has no recording that could be measured.
pub(super) fn norms(all: &Examples) -> Vec<Norms> {
    let plain = all.rows.iter().filter(|row| !row.altered && !row.opening && row.weight > 0.0);
    // Where no speaker is named, all are taken for one.
    let speaker = |number: usize| if all.speakers.is_empty() { 0 } else { number };
    let mut by_speaker: BTreeMap<usize, Vec<(usize, Delivery, f32)>> = BTreeMap::new();
    for (recording, weight) in plain.map(|row| (all.of(row), row.weight)) {
        let take = recording.delivery.map(|delivery| (recording.label, delivery, weight));
        by_speaker.entry(speaker(recording.speaker)).or_default().extend(take);
    }
    let neutral = all.labels.iter().position(|label| label == "neutral");
    let norm = |label: usize, aspect: Aspect| {
        let (mut values, mut changes) = (Vec::new(), Vec::new());
        for takes in by_speaker.values() {
            let of = |wanted: Option<usize>| takes.iter().filter(move |take| wanted.is_none_or(|own| own == take.0));
            let everyday = [neutral, None].into_iter().find_map(|own| mean(of(own).map(|take| take.1.value(aspect))));
            for (_, delivery, weight) in of(Some(label)) {
                values.push((delivery.value(aspect), *weight));
                changes.push((delivery.value(aspect) - everyday?, *weight));
            }
        }
        let ((usual, spread), (change, change_spread)) = (centre_and_spread(values)?, centre_and_spread(changes)?);
        Some(Norm { usual, spread, change, change_spread })
    };
    let of_label = |label| Aspect::ALL.iter().map(|&aspect| norm(label, aspect)).collect::<Option<Vec<_>>>();
    (0..all.labels.len()).map(|label| of_label(label)?.try_into().ok()).collect::<Option<_>>().unwrap_or_default()
}

/// Of values with their weights.
fn centre_and_spread(mut values: Vec<(f32, f32)>) -> Option<(f32, f32)> {
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let total: f32 = values.iter().map(|(_, weight)| weight).sum();
    let [lower, middle, upper] = [0.25, 0.5, 0.75].map(|share| {
        let mut passed = 0.0;
        values.iter().find_map(|&(value, weight)| {
            passed += weight;
            (passed >= share * total).then_some(value)
        })
    });
    Some((middle?, (upper? - lower?) / QUARTILE_SPAN))
}
