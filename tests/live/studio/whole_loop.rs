//! The whole loop on real voices: record, rate, export, train, practise.

use std::collections::HashMap;

use egui_kittest::kittest::Queryable;
use voicemap::formats::audio;
use voicemap::maps::MapKind;

use super::Studio;
use crate::window::{Window, recording};

const EMOTIONS: [(&str, char); 4] = [("Neutral", 'N'), ("Anger", 'W'), ("Pleasure", 'F'), ("Sadness", 'T')];
const PROMPTS: [(&str, &str); 2] = [
    ("Das will sie am Mittwoch abgeben.", "a02"),
    ("Das schwarze Stück Papier befindet sich da oben neben dem Holzstück.", "a05"),
];
const ACTORS: [&str; 3] = ["03", "08", "11"];

/// EmoDB's first version of it, at a usual recording level.
fn acted(actor: &str, emotion: usize, prompt: usize) -> Vec<f32> {
    let name = |version| format!("emotion/emodb/{actor}{}{}{version}.flac", PROMPTS[prompt].1, EMOTIONS[emotion].1);
    let data = std::path::PathBuf::from(std::env::var_os("VOICEMAP_DATA").unwrap());
    let found = ('a'..='f').map(name).find(|name| data.join(name).exists()).unwrap();
    recording(&found).samples.iter().map(|sample| 0.5 * sample).collect()
}

/// What was said into the microphone.
struct Said {
    samples: Vec<f32>,
    emotion: usize,
}

/// The number of the take that a sound was cut from, by its loudest moment. The microphone added a little hiss.
fn recognised(said: &[Said], sound: &[f32]) -> usize {
    let loudest = (0..sound.len()).max_by(|&a, &b| sound[a].total_cmp(&sound[b])).unwrap();
    let is_it = |part: &[f32]| part.iter().zip(&sound[loudest..]).all(|(a, b)| (a - b).abs() < 1e-3);
    said.iter().position(|said| said.samples.windows(200).any(is_it)).unwrap()
}

fn record(studio: &mut Studio) -> Vec<Said> {
    let mut said = Vec::new();
    for actor in ACTORS {
        studio.add_speaker(&format!("A-{actor}"));
        studio.press("Record");
        studio.press("Start");
        for (emotion, prompt) in (0..4).flat_map(|emotion| [(emotion, 0), (emotion, 1)]) {
            assert!(studio.shows(EMOTIONS[emotion].0) && studio.shows(&format!("Say: {}", PROMPTS[prompt].0)));
            said.push(Said { samples: acted(actor, emotion, prompt), emotion });
            studio.say_take(&said[said.len() - 1].samples);
            if said.len() == 19 {
                studio.screenshot("studio-prompter");
                studio.press("‹ Speakers");
                studio.screenshot("studio-grid");
                studio.press("Go on recording");
                studio.press("Start");
            }
        }
        studio.press("Done");
    }
    said
}

/// Three of the four listeners hear nothing in the first take, and one takes all pleasure for anger.
fn rate(studio: &mut Studio, said: &[Said]) {
    studio.press("2  Listening test");
    studio.screenshot("studio-no-votes");
    let mut orders = Vec::new();
    for listener in 0..4 {
        studio.press("Add a listener");
        studio.press("Begin");
        let mut order = Vec::new();
        for done in 0..said.len() {
            if (listener, done) == (3, 5) {
                studio.wait_for_quiet();
                studio.screenshot("studio-listener");
                studio.press("‹ Stop for now");
                studio.press("Listener 4");
                studio.press("Go on listening");
            }
            studio.wait_for_quiet();
            assert!(
                studio.shows(&format!("Recording {} of 24", done + 1)) && !studio.shows("A-") && !studio.shows("Das ")
            );
            let take = recognised(said, &studio.played.lock().unwrap().last().unwrap().samples);
            studio.press(match (listener, take, said[take].emotion) {
                (1.., 0, _) => "None of these",
                (0, _, 2) => "Anger",
                (.., emotion) => EMOTIONS[emotion].0,
            });
            order.push(take);
        }
        studio.press("Done");
        assert!(!order.is_sorted() && !orders.contains(&order));
        orders.push(order);
    }
    // 96 answers, less 3 and 6.
    assert!(studio.shows("91 % of 96 answers") && studio.shows("Fleiss’ kappa 0.8"));
    studio.click("Takes to keep");
    studio.press("Keep if three quarters agree");
    assert!(studio.shows("23 of 24 takes kept"));
    studio.screenshot("studio-agreement");
}

fn export(studio: &mut Studio, said: &[Said]) {
    let home = studio.home.path().to_owned();
    studio.click("Export…");
    studio.choose(&home, "Wrote 23 takes");
    let mut manifest = csv::Reader::from_path(home.join("Berlin-1/manifest.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = manifest.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 23);
    for (take, row) in (1..).zip(&rows) {
        let samples = audio::read(home.join("Berlin-1").join(&row["path"])).unwrap().samples;
        let energy = |samples: &[f32]| samples.iter().map(|sample| f64::from(sample * sample)).sum::<f64>();
        assert_eq!(recognised(said, &samples), take);
        assert!(energy(&samples) > 0.999 * energy(&said[take].samples), "{row:?} lacks some of its speech");
        let label = EMOTIONS[said[take].emotion].0.to_lowercase();
        assert_eq!([&row["label"], &row["listener_2"], &row["text"]], [&label, &label, PROMPTS[take % 2].0]);
        assert_eq!(row[&format!("votes_{label}")], if label == "pleasure" { "3" } else { "4" });
        assert_eq!((row["split"] == "test", row["flags"].as_str()), (take >= 16, ""), "{row:?}");
    }
}

/// An actress whom the map has not heard is the learner.
fn practise(studio: &mut Studio, said: &[Said]) {
    const LEARNER: &str = "14";
    studio.press("Emotions");
    studio.press("Anger");
    assert!(!studio.shows("Boredom"), "only the corpus's emotions are offered");
    for (emotion, button, is_hit) in [(3, "● Record", false), (1, "● Try again", true)] {
        studio.click(button);
        studio.say_take(&acted(LEARNER, emotion, 0));
        studio.expect("Replay");
        studio.screenshot("studio-practice");
        assert_eq!(studio.shows("Yes, that sounded angry"), is_hit);
    }
    let listen = |studio: &mut Studio, button: &str| {
        studio.expect(button);
        studio.wait_for_quiet();
        studio.click(button);
        studio.wait_for_quiet();
        recognised(said, &studio.played.lock().unwrap().last().unwrap().samples)
    };
    studio.press("Copy it");
    studio.expect("Recorded model");
    assert_eq!(said[listen(studio, "▶ Model")].emotion, 1);

    studio.press("Hear it");
    let heard = listen(studio, "▶ Listen");
    assert_ne!(heard, 0, "the listeners left that one out");
    let name = EMOTIONS[said[heard].emotion].0;
    studio.harness.get_by_role_and_label(egui::Role::Button, name).click();
    studio.expect(&format!("Yes, it is {}", name.to_lowercase()));
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn a_corpus_is_recorded_rated_exported_trained_on_and_practised_against() {
    let mut studio = Studio::of(Window::open());
    studio.make_corpus("Berlin", &PROMPTS.map(|(text, _)| text).join("\n"), &[]);
    studio.press("Save");
    let said = record(&mut studio);
    rate(&mut studio, &said);
    export(&mut studio, &said);

    studio.press("3  Map");
    studio.screenshot("studio-no-map");
    studio.click("Train a map on this corpus");
    studio.expect("% right on voices it had not heard");
    studio.screenshot("studio-map");
    studio.press("Use this map");
    let map = studio.session().map(MapKind::Emotion).map.clone();
    let score = map.card().score.unwrap();
    assert_eq!((map.labels().len(), score.speakers, score.recordings), (4, 3, 23));
    assert!(score.mean_recall > 40.0, "guessing gets 25, and it got {score:?}");
    practise(&mut studio, &said);
}
