//! Guards the shipped emotion maps on a corpus that they were not trained on, and on sounds that are not speech.

use std::{collections::HashMap, sync::Arc};

use voicemap::{
    analyzer::Settings,
    catalog::{self, encoder},
    features::{Features, neural::Encoder},
    maps::{Baseline, Map, Reading},
    signal::{Resampler, synthesis::demo},
    training::Listener,
};

use crate::common::*;

fn encoder() -> Arc<Encoder> {
    let fetch = || encoder::download(&mut |_, _| std::ops::ControlFlow::Continue(())).unwrap();
    encoder::cached().unwrap().unwrap_or_else(fetch)
}

fn map_and_listener(name: &str) -> (Arc<Map>, Listener) {
    let map = catalog::map(name).unwrap();
    let listener = Listener::new(map.feature_set(), map.needs_encoder().then(encoder)).unwrap();
    (map, listener)
}

/// As the comparisons with peers count it: the likeliest of the corpus's own labels.
fn mean_recall(map: &Map, answers: &[(&str, Reading)]) -> f32 {
    let labels = ["anger", "neutral", "pleasure", "sadness"];
    let is_right = |(label, reading): &(&str, Reading)| {
        let probability = |name: &str| reading.probabilities[map.labels().iter().position(|own| own == name).unwrap()];
        labels.iter().all(|other| probability(label) >= probability(other))
    };
    100.0 * mean(labels.iter().map(|label| share(answers.iter().filter(|(own, _)| own == label).map(is_right))))
}

/// The limits, without and with calibration, are for mean recall and the % of verdicts given and right. They guard
/// what has been reached, which in places is under the goals in docs/benchmarks.md.
fn check_on_ravdess(name: &str, limits: [[f32; 3]; 2]) {
    let (map, listener) = map_and_listener(name);
    let mut neutral: HashMap<String, Vec<Features>> = HashMap::new();
    let mut scored = Vec::new();
    for (row, sound) in recordings("emotion/ravdess.csv", |_| true) {
        let features = listener.hear(&sound.samples, sound.rate_hz).unwrap().whole.unwrap();
        match neutral.entry(row["speaker"].clone()).or_default() {
            own if row["label"] == "neutral" && own.len() < 3 => own.push(features),
            _ => scored.push((row, features)),
        }
    }
    for (calibrated, limit) in [false, true].into_iter().zip(limits) {
        let baseline = |row: &Row| Baseline::new(map.feature_set(), &neutral[&row["speaker"]]).filter(|_| calibrated);
        let answers: Vec<_> = scored
            .iter()
            .map(|(row, heard)| (row["label"].as_str(), map.read(heard, baseline(row).as_ref())))
            .collect();
        let verdicts = || answers.iter().map(|(label, reading)| reading.verdict.map(|own| map.labels()[own] == *label));
        let (recall, given, right) =
            (mean_recall(&map, &answers), share(verdicts().map(|v| v.is_some())), share(verdicts().flatten()));
        let reached = [recall, 100.0 * given, 100.0 * right];
        assert!(reached.iter().zip(limit).all(|(own, least)| *own >= least), "calibrated {calibrated}: {reached:?}");
    }
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn the_embedded_map_holds_for_strangers() {
    check_on_ravdess("emotion", [[49.0, 25.0, 64.0], [55.0, 24.0, 70.0]]);
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn the_neural_map_holds_for_strangers() {
    check_on_ravdess("emotion-neural", [[60.0, 25.0, 70.0], [66.0, 17.0, 80.0]]);
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn twelve_decibels_of_gain_change_fewer_than_one_verdict_in_ten() {
    let clips: Vec<_> = recordings("emotion/ravdess.csv", |_| true).into_iter().step_by(7).collect();
    for (map, listener) in ["emotion", "emotion-neural"].map(map_and_listener) {
        let verdicts = |gain: f32| -> Vec<_> {
            let scaled =
                clips.iter().map(|(_, sound)| sound.samples.iter().map(|sample| gain * sample).collect::<Vec<_>>());
            scaled
                .map(|samples| {
                    map.read(&listener.hear(&samples, clips[0].1.rate_hz).unwrap().whole.unwrap(), None).verdict
                })
                .collect()
        };
        let usual = verdicts(1.0);
        assert!(usual.iter().any(Option::is_some), "{} gives no verdicts", map.card().name);
        for gain in [0.251, 3.98] {
            let changed = share(usual.iter().zip(verdicts(gain)).map(|(usual, other)| *usual != other));
            assert!(changed < 0.1, "{} at a gain of {gain}: {changed}", map.card().name);
        }
    }
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn snores_and_household_sounds_get_no_verdict() {
    let clips = recordings("snore.csv", |_| true);
    for (map, listener) in ["emotion", "emotion-neural"].map(map_and_listener) {
        let heard = clips.iter().map(|(_, sound)| listener.hear(&sound.samples, sound.rate_hz).unwrap().whole);
        let judged = share(heard.map(|features| features.is_some_and(|own| map.read(&own, None).verdict.is_some())));
        assert!(judged < 0.02, "{}: {judged}", map.card().name);
    }
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn the_neural_map_gives_the_same_events_at_any_block_size() {
    let settings =
        Settings { emotion_map: catalog::map("emotion-neural").ok(), encoder: Some(encoder()), ..with_maps() };
    let samples = Resampler::whole(&demo(RATE_HZ), RATE_HZ, 48_000);
    let whole = events(&samples, 48_000, settings.clone());
    assert!(utterances_of(&whole).iter().filter(|utterance| utterance.emotion.is_some()).count() >= 8);
    for block in [128, 30_001] {
        assert!(whole == events_in_blocks(&samples, 48_000, settings.clone(), block), "blocks of {block}");
    }
}
