use std::{fs, path::Path};

use voicemap::{
    catalog,
    features::FeatureSet,
    formats::vmap,
    signal::synthesis::{Gesture, Voice},
};

use crate::common::*;
use crate::desk::Desk;

impl Desk {
    /// Records each label for each speaker, and lists them in `name`.csv.
    fn corpus(
        &self,
        name: &str,
        speakers: std::ops::Range<usize>,
        labels: &[&str],
        say: impl Fn(usize, &str) -> Vec<f32>,
    ) {
        let mut lines = vec!["path,speaker,label".to_owned()];
        for (speaker, (take, label)) in
            speakers.flat_map(|speaker| labels.iter().enumerate().map(move |own| (speaker, own)))
        {
            let file = format!("{name}/{speaker}-{take}.wav");
            self.record(&file, &[quiet_room(0.1), say(speaker * 10 + take, label), quiet_room(0.1)].concat());
            lines.push(format!("{file},s{speaker},{label}"));
        }
        fs::write(self.path(&format!("{name}.csv")), lines.join("\n")).unwrap();
    }
}

fn say_vowel(seed: usize, vowel: &str) -> Vec<f32> {
    let size = (seed / 10 * 7 % 10) as f32 / 10.0;
    spoken(vowel, 0.3, 110.0 + 150.0 * size, 1.0 + 0.35 * size)
}

/// Anger is high, lively and pressed. Sadness is low, slow and soft.
fn say_emotion(seed: usize, emotion: &str) -> Vec<f32> {
    let (raised, swing, seconds, open_share) = match emotion.to_lowercase().as_str() {
        "anger" => (1.5, 0.25, 0.14, 0.45),
        "sadness" => (0.85, 0.02, 0.3, 0.85),
        _ => (1.0, 0.1, 0.2, 0.62),
    };
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let syllables = (0..5).flat_map(|_| {
        let formants_hz = formants_of(["a", "e", "i", "o", "u"][random.usize(..5)], 1.05);
        let [start, end] =
            [(); 2].map(|()| ((125 + seed / 10 * 4) as f32 * raised * (1.0 + swing * random.f32()), formants_hz));
        Gesture::syllable(seconds, start, end)
    });
    Voice { open_share, seed: seed as u64, ..Voice::default() }.speak(RATE_HZ, &syllables.collect::<Vec<_>>())
}

#[test]
fn analyze_writes_every_good_file_s_results_and_names_the_bad_ones() {
    let desk = Desk::new();
    desk.record("one/take.wav", &[quiet_room(0.2), spoken("i", 0.6, 220.0, 1.17), quiet_room(0.2)].concat());
    desk.record("two/take.wav", &quiet_room(0.5));
    fs::write(desk.path("notes.wav"), "not a sound").unwrap();
    let error = desk.run("analyze notes.wav one/take.wav gone.wav two/take.wav --out out").unwrap_err();
    assert!(error.contains("notes.wav: ") && error.contains("gone.wav: there is no such file"), "{error}");

    let frames = table(&desk.path("out/one/take.frames.csv"));
    assert_eq!(
        (frames.len(), &*frames[50]["time_s"], &*frames[50]["note"], &*frames[50]["vowel"]),
        (100, "0.500", "A3", "i")
    );
    assert!(frames[5]["f0_hz"].is_empty() && frames[5]["f1_hz"].is_empty() && !frames[70]["emotion_x"].is_empty());
    assert_eq!(desk.column("out/one/take.utterances.csv", "vowel"), ["i"]);
    assert!(desk.column("out/two/take.utterances.csv", "verdict").is_empty());
    assert!(fs::read_to_string(desk.path("out/one/take.TextGrid")).unwrap().contains("\"i\""));

    desk.run("analyze one/take.wav --only pitch,formants --out few").unwrap();
    assert_eq!(fs::read_dir(desk.path("few")).unwrap().count(), 1);
    assert_eq!(desk.column("few/take.frames.csv", "f2_hz"), desk.column("out/one/take.frames.csv", "f2_hz"));
    assert!(desk.run("analyze one/take.wav --vowel-map emotion --out out").unwrap_err().contains("not for vowels"));
}

#[test]
fn a_vowel_map_is_trained_the_same_on_any_number_of_cores_and_knows_new_speakers() {
    let desk = Desk::new();
    desk.corpus("known", 0..6, &["a", "i", "u"], say_vowel);
    desk.corpus("new", 6..9, &["a", "i", "u"], say_vowel);
    let files = [1, 2].map(|jobs| {
        desk.run(&format!("train vowel known.csv --grid 10x8 --jobs {jobs} --out own.vmap")).unwrap();
        fs::read(desk.path("own.vmap")).unwrap()
    });
    assert!(files[0] == files[1]);
    let map = vmap::read(desk.path("own.vmap")).unwrap();
    assert_eq!((map.grid().units(), map.hits().iter().sum::<u32>()), (80, 18));
    assert!(map.card().score.is_some_and(|score| score.mean_recall == 100.0 && score.speakers == 6));

    desk.record("new/7-1.wav", &quiet_room(0.5));
    fs::remove_file(desk.path("new/8-0.wav")).unwrap();
    assert!(desk.run("classify new.csv --map own.vmap --out heard.csv").unwrap_err().contains("8-0.wav"));
    assert_eq!(desk.column("heard.csv", "verdict"), ["a", "i", "u", "a", "", "u", "", "i", "u"]);
    assert!(
        desk.run("evaluate known.csv --map own.vmap").unwrap_err().contains("speakers that the map was trained on")
    );
}

#[test]
fn every_emotion_set_that_needs_no_download_trains_classifies_and_analyses() {
    let desk = Desk::new();
    desk.corpus("known", 0..6, &["Anger", "neutral", "neutral", "neutral", "sadness"], say_emotion);
    desk.corpus("new", 6..8, &["anger", "sadness"], say_emotion);
    desk.corpus("calm", 6..8, &["neutral"; 3], |seed, label| say_emotion(seed + 5, label));
    for set in ["intervals", "acoustic"] {
        desk.run(&format!("train emotion known.csv --features {set} --augment 1 --out own.vmap")).unwrap();
        for calibration in ["", " --calibration calm.csv"] {
            desk.run(&format!("classify new.csv --map own.vmap{calibration} --out heard.csv")).unwrap();
            assert_eq!(desk.column("heard.csv", "predicted"), ["anger", "sadness", "anger", "sadness"], "{set}");
        }
        desk.run("analyze new/6-0.wav --emotion-map own.vmap --out out").unwrap();
        assert_eq!(desk.column("out/6-0.utterances.csv", "predicted"), ["anger"], "{set}");
    }
    let words = desk.run("evaluate known.csv --train emotion --features intervals-20 --augment 0 --words").unwrap().out;
    assert!(words.contains("on 30 recordings by 6 unseen speakers"), "{words}");
    assert!(desk.run("classify known.csv --map own.vmap --calibration calm.csv").unwrap_err().contains("of \"s0\""));
}

#[test]
fn compare_scores_each_speaker_against_a_group_that_never_holds_them() {
    let desk = Desk::new();
    desk.corpus("group", 0..6, &["a", "i", "u"], say_vowel);
    // The second says o for everything but a.
    desk.corpus("clients", 5..7, &["a", "i", "u"], |seed, vowel| say_vowel(seed, if seed > 60 { "o" } else { vowel }));
    desk.run("compare clients.csv --map five-vowels --reference group.csv --out scores.csv").unwrap();
    let column = |name| desk.column("scores.csv", name);
    assert_eq!(
        [column("speaker"), column("success_rate"), column("group_speakers")],
        [["s5", "s6"], ["100.0", "33.3"], ["5", "6"]]
    );
    let [distances, furthest] = ["distance", "group_furthest"]
        .map(|name| column(name).iter().map(|cell| cell.parse().unwrap()).collect::<Vec<f32>>());
    assert!(distances[1] > 2.0 * distances[0] && distances[1] > furthest[1], "{distances:?} {furthest:?}");

    desk.run("train vowel group.csv --features lpc --grid 6x6 --augment 0 --out own.vmap").unwrap();
    desk.run("compare clients.csv --map own.vmap --out scores.csv").unwrap();
    assert_eq!(
        column("distance").iter().map(String::is_empty).collect::<Vec<_>>(),
        [true, false],
        "the map learnt from s5"
    );
    let refusal = |line| desk.run(line).unwrap_err();
    assert!(refusal("compare clients.csv --map english-vowels").contains("line 2: the map has no \"a\""));
    assert!(
        refusal("compare clients.csv --map own.vmap --reference group.csv --ages 4-6")
            .contains("no speaker has that age")
    );
    assert!(refusal("compare clients.csv --map own.vmap --out clients.csv").contains("one of the inputs"));
}

#[test]
fn evaluate_reports_as_text_json_and_a_picture() {
    let desk = Desk::new();
    desk.corpus("takes", 0..4, &["a", "o", "i"], |seed, label| say_vowel(seed, if seed == 1 { "i" } else { label }));
    let text = desk.run("evaluate takes.csv --map five-vowels").unwrap().out;
    assert!(text.starts_with("Mean recall 91.7 %") && text.contains("s0"), "{text}");
    let json: serde_json::Value =
        serde_json::from_str(&desk.run("evaluate takes.csv --map five-vowels --json").unwrap().out).unwrap();
    assert_eq!(json["confusion"], serde_json::json!([[4, 0, 0, 0], [0, 4, 0, 0], [0, 1, 3, 0]]));
    desk.run("evaluate takes.csv --map five-vowels --out score.svg").unwrap();
    assert!(fs::read_to_string(desk.path("score.svg")).unwrap().contains("Mean recall 91.7 %"));
    assert!(desk.run("evaluate takes.csv --train vowel --grid 6x6").unwrap().out.contains("topographic error"));
}

#[test]
fn unusable_manifests_and_outputs_are_refused_with_their_cause_and_nothing_is_lost() {
    let desk = Desk::new();
    desk.corpus("takes", 0..2, &["a", "i"], say_vowel);
    let manifest = fs::read_to_string(desk.path("takes.csv")).unwrap();
    fs::write(desk.path("partly.csv"), manifest.replace("s1,a", "s1,")).unwrap();
    fs::write(desk.path("same.csv"), manifest.replace(",i", ",a")).unwrap();
    for (line, cause) in [
        ("train vowel partly.csv --out x.vmap", "line 4 has no label"),
        ("train vowel same.csv --out x.vmap", "at least two labels"),
        ("train vowel takes.csv --features acoustic --out x.vmap", "not for vowels"),
        ("train vowel takes.csv --out nowhere/x.vmap", "there is no folder"),
        ("classify takes.csv --map five-vowels --out ./takes.csv", "one of the inputs"),
        ("classify takes.csv --map five-vowels --sheet May", "read from its first sheet"),
        ("classify takes.csv --map five-vowel", "the built-in maps are five-vowels"),
        ("classify takes.csv --map takes.csv", "not a voicemap map"),
    ] {
        let error = desk.run(line).unwrap_err();
        assert!(error.contains(cause), "{line}: {error}");
    }
    assert!(fs::read_to_string(desk.path("takes.csv")).unwrap() == manifest && !desk.path("x.vmap").exists());
}

#[test]
fn a_map_trained_without_labels_gives_only_units() {
    let desk = Desk::new();
    desk.corpus("takes", 0..3, &["a", "i"], say_vowel);
    fs::write(desk.path("bare.csv"), format!("path\n{}", desk.column("takes.csv", "path").join("\n"))).unwrap();
    desk.run("train vowel bare.csv --grid 4x4 --out bare.vmap").unwrap();
    desk.run("classify bare.csv --map bare.vmap --out units.csv").unwrap();
    let units = desk.column("units.csv", "unit");
    assert!(table(&desk.path("units.csv"))[0].len() == 2 && units.chunks(2).all(|own| own[0] != own[1]), "{units:?}");
}

#[test]
fn maps_survive_saving_and_damaged_or_newer_ones_are_refused() {
    let desk = Desk::new();
    for shipped in catalog::SHIPPED_MAPS {
        let map = catalog::map(shipped.name).unwrap();
        vmap::write(desk.path("copy.vmap"), &map).unwrap();
        assert!(vmap::read(desk.path("copy.vmap")).unwrap() == *map && map.kind() == shipped.kind);
        assert!(map.card().score.is_some() && map.card().sources.iter().all(|source| source.licence != "not stated"));
    }
    let text = fs::read_to_string(desk.path("copy.vmap")).unwrap();
    for (changed, cause) in [
        (text[..text.len() / 2].to_owned(), "ends too early"),
        (text.replace("\"version\":1", "\"version\":2"), "newer voicemap"),
        (text.replace("\"rows\":15", "\"rows\":14"), "damaged"),
        (text.replace("\"neural\"", "\"acoustic\""), "damaged"),
    ] {
        let error = vmap::parse(changed.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// The files were written by the first release. They must open, and read speech the same, in every later one.
#[test]
fn maps_of_format_1_still_read_speech() {
    let desk = Desk::new();
    desk.corpus("contours", 6..7, &["a", "i", "u"], say_vowel);
    desk.corpus("acoustic", 6..7, &["anger", "sadness"], say_emotion);
    for set in [FeatureSet::Contours, FeatureSet::Acoustic] {
        fs::copy(
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/analysis/format-1-{set}.vmap")),
            desk.path("old.vmap"),
        )
        .unwrap();
        desk.run(&format!("classify {set}.csv --map old.vmap --out heard.csv")).unwrap();
        assert_eq!(desk.column("heard.csv", "predicted"), desk.column(&format!("{set}.csv"), "label"));
    }
}
