//! Guards the shipped emotion maps on a corpus that they were not trained on, and on sounds that are not speech.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use voicemap::{
    analyzer::Settings,
    catalog::{self, encoder},
    features::{Features, neural::Encoder},
    formats::audio::Sound,
    maps::{Baseline, Map, Reading},
    signal::{Resampler, synthesis::demo},
    training::{Heard, Listener},
};

use crate::common::*;

fn encoder() -> Arc<Encoder> {
    let fetch = || encoder::download(&mut |_, _| std::ops::ControlFlow::Continue(())).unwrap();
    encoder::cached().unwrap().unwrap_or_else(fetch)
}

pub fn map_and_listener(name: &str) -> (Arc<Map>, Listener) {
    let map = catalog::map(name).unwrap();
    let listener = Listener::new(map.feature_set(), map.needs_encoder().then(encoder)).unwrap();
    (map, listener)
}

/// What a shipped map's features make of RAVDESS. Several tests score it, and it is listened to once.
pub fn ravdess(name: &str) -> &'static [(Row, Heard)] {
    static HEARD: [OnceLock<Vec<(Row, Heard)>>; 2] = [OnceLock::new(), OnceLock::new()];
    let (map, listener) = map_and_listener(name);
    let hear = |(row, sound): (Row, Sound)| (row, listener.hear(&sound.samples, sound.rate_hz).unwrap());
    HEARD[usize::from(map.needs_encoder())]
        .get_or_init(|| recordings("emotion/ravdess.csv", |_| true).into_iter().map(hear).collect())
}

/// As the comparisons with peers count it: the likeliest of the corpus's own labels.
pub fn mean_recall(map: &Map, answers: &[(&str, Reading)]) -> f32 {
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
    let map = catalog::map(name).unwrap();
    let mut neutral: HashMap<String, Vec<Features>> = HashMap::new();
    let (mut scored, mut words) = (Vec::new(), Vec::new());
    for (row, heard) in ravdess(name).to_vec() {
        let features = heard.whole.unwrap();
        words.push((row["label"].clone(), map.read(&heard.opening.unwrap(), None)));
        match neutral.entry(row["speaker"].clone()).or_default() {
            own if row["label"] == "neutral" && own.len() < 3 => own.push(features),
            _ => scored.push((row, features)),
        }
    }
    let words: Vec<_> = words.iter().map(|(label, reading)| (label.as_str(), reading.clone())).collect();
    assert!(mean_recall(&map, &words) > 45.0, "on single words: {}", mean_recall(&map, &words));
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
    check_on_ravdess("emotion", [[54.0, 21.0, 74.0], [55.0, 25.0, 70.0]]);
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn the_neural_map_holds_for_strangers() {
    check_on_ravdess("emotion-neural", [[60.0, 25.0, 70.0], [69.0, 35.0, 80.0]]);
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
            println!("{} at a gain of {gain}: {changed:.3} changed", map.card().name);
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
fn single_words_count_as_speech() {
    let listener = map_and_listener("emotion").1;
    let words = recordings("vowels/hillenbrand.csv", |row| row["speaker"].ends_with('1'));
    let heard = words.iter().map(|(_, sound)| listener.hear(&sound.samples, sound.rate_hz).unwrap().whole.unwrap());
    assert!(share(heard.map(|features| features.articulated > 0.5)) > 0.93);
}

/// Each speaker says five things in a row. The weights were fitted with these children, but not with these women.
#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn most_children_are_noticed_and_few_excited_women_are_taken_for_one() {
    let noticed = |clips: Vec<(Row, Sound)>| {
        let mut speakers: HashMap<String, Vec<Vec<f32>>> = HashMap::new();
        for (row, sound) in clips {
            let samples = Resampler::whole(&sound.samples, sound.rate_hz, RATE_HZ);
            speakers.entry(row["speaker"].clone()).or_default().push([samples, quiet_room(0.5)].concat());
        }
        share(speakers.values().map(|said| {
            let events = events(&said[..5].concat(), RATE_HZ, Settings::default());
            utterances_of(&events).iter().rfind(|own| own.end_s - own.start_s > 0.5).unwrap().sounds_like_child
        }))
    };
    // The first has a man's voice, and the second's has broken.
    let children = noticed(recordings("children.csv", |row| !["c1050", "c3007"].contains(&row["speaker"].as_str())));
    let is_excited = |row: &Row| row["sex"] == "f" && ["anger", "pleasure"].contains(&row["label"].as_str());
    let women = noticed(recordings("emotion/ravdess.csv", |row| is_excited(row) && row["text"] == "1"));
    assert!(children >= 0.8 && women < 0.1, "{children} of the children, and {women} of the women");
}

#[test]
fn a_baseline_of_the_wrong_length_is_not_used() {
    let (map, listener) = map_and_listener("emotion");
    let whole = Baseline::new(map.feature_set(), &[listener.hear(&demo(RATE_HZ), RATE_HZ).unwrap().whole.unwrap()]);
    let cut: Baseline = serde_json::from_str(r#"{"feature_set": "acoustic", "means": [1.0, null]}"#).unwrap();
    assert!(map.can_use(&whole.unwrap()) && !map.can_use(&cut));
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
