//! The Emotions screen, driven by clicks.

use egui_kittest::kittest::{NodeT, Queryable};
use voicemap::formats::audio::Sound;
use voicemap::live::Storage;
use voicemap::practice::emotions::Said;
use voicemap::records::{Records, people, people::Role};
use voicemap::signal::resynthesis::Change;

use crate::waiting::wait_until;
use crate::window::{RATE_HZ, Setting, Window, recording, sentence};

/// A sentence by one of EmoDB's actresses.
fn acted(name: &str) -> Vec<f32> {
    recording(&format!("emotion/emodb/16{name}.flac")).samples.iter().map(|sample| 0.3 * sample).collect()
}

/// The demo's phrase with hardly any melody.
fn monotone() -> Vec<f32> {
    let said = Said::new(Sound { samples: sentence(), rate_hz: RATE_HZ }).unwrap();
    said.changed(&Change { range_ratio: 0.15, ..Change::default() }).samples
}

fn open(setting: Setting) -> Window {
    let mut window = setting.open();
    window.click("Emotions");
    window
}

fn take(window: &mut Window, samples: &[f32]) {
    window.click(if window.shows("Try again") { "● Try again" } else { "● Record" });
    window.say_take(samples);
    window.expect("Replay");
}

/// The whole of the first label that has these words in it.
fn label(window: &Window, words: &str) -> String {
    let node = window.harness.query_all_by_label_contains(words).next().unwrap().accesskit_node();
    node.label().or(node.value()).unwrap()
}

/// Clicks, and gives what is then played.
fn listen_to(window: &mut Window, button: &str) -> Said {
    window.wait_for_quiet();
    let before = window.played.lock().unwrap().len();
    window.click(button);
    wait_until("something is played", || {
        window.harness.step();
        window.played.lock().unwrap().len() > before
    });
    window.wait_for_quiet();
    Said::new(window.played.lock().unwrap().last().unwrap().clone()).unwrap()
}

fn clients(window: &Window) -> Vec<people::Person> {
    Records::at(window.home.path()).read(|db| people::list(db, Role::Client)).unwrap()
}

#[test]
fn a_first_launch_needs_no_set_up_keeps_nothing_unasked_and_rests() {
    let mut window = open(Setting::default());
    assert!(window.shows("Say this in a happy voice") && window.shows("Click Record, then speak"));
    window.screenshot("emotions-empty");
    window.click("Hear it");
    assert!(window.shows("Hear it has nothing to play yet"));
    window.screenshot("emotions-hear-empty");
    window.click("History");
    assert!(window.shows("No takes of pleasure yet"));
    window.screenshot("emotions-history-empty");
    window.click("Practise it");
    window.say(&sentence());
    assert!(clients(&window).is_empty() && !window.shows("Replay"));
    take(&mut window, &sentence());
    assert_eq!(clients(&window).len(), 1);
    window.feed(&vec![0.0; 10 * RATE_HZ as usize]);
    window.settle();
    assert_eq!(window.harness.run(), 1, "it asked to be repainted");
}

#[test]
fn a_level_voice_is_told_to_move_and_can_hear_how_in_a_daw_too() {
    let mut window = open(Setting { sources: None, ..Setting::default() });
    take(&mut window, &monotone());
    assert!(label(&window, "You moved").contains("happy takes move about"));
    let own = listen_to(&mut window, "▶ Replay").delivery.range_semitones;
    let shown = listen_to(&mut window, "Hear: Let your voice rise and fall more").delivery.range_semitones;
    assert!(own < 2.5 && shown > 2.0 * own, "{own} and {shown} semitones");
}

#[test]
fn with_no_corpus_the_model_is_ones_own_voice_and_playback_is_not_scored() {
    let mut window = open(Setting::default());
    window.click("Copy it");
    window.click("Anger");
    assert!(window.shows("First, say it plainly"));
    window.screenshot("emotions-copy-empty");
    window.click("● Record");
    let plain: Vec<f32> = sentence().iter().map(|sample| 0.1 * sample).collect();
    window.say_take(&plain);
    window.expect("The model’s melody");
    assert!(window.shows("Synthetic model"));
    let (plain, model) =
        (Said::new(Sound { samples: plain, rate_hz: RATE_HZ }).unwrap(), listen_to(&mut window, "▶ Model"));
    let [higher, louder] = [
        model.delivery.pitch_semitones - plain.delivery.pitch_semitones,
        model.delivery.level_db - plain.delivery.level_db,
    ];
    assert!(higher > 4.0 && louder > 6.0, "{higher} semitones and {louder} dB");

    // The model is copied a fourth lower and a quarter slower.
    let copy = model.changed(&Change { shift_semitones: -5.0, length_ratio: 1.25, ..Change::default() });
    take(&mut window, &copy.samples);
    window.expect("Both melodies");
    window.screenshot("emotions-copy-synthetic");
    let gap: f32 = label(&window, "semitones from it").split(' ').find_map(|word| word.parse().ok()).unwrap();
    assert!(gap < 0.7, "{gap}");
    window.click("History");
    assert_eq!(window.harness.query_all_by_label("Delete").count(), 1, "only the copy is a try");
}

#[test]
fn among_several_clients_nobody_is_assumed_and_each_has_their_own_takes() {
    let mut window = open(Setting::default());
    take(&mut window, &sentence());
    window.click("Learner");
    window.click("Someone new…");
    window.type_into("Name or code", "A-17");
    window.click("Save");
    window.click("History");
    window.expect("No takes of pleasure yet");

    let mut window = open(Setting { home: window.home.clone(), ..Setting::default() });
    assert!(window.shows("Who is practising?") && !window.shows("Record"));
    window.screenshot("emotions-who");
    window.click("Me");
    window.click("History");
    window.click("Delete");
    window.expect("No takes of pleasure yet");
    window.click("Undo");
    window.expect("We are going there on Monday");
}

#[test]
fn own_words_are_typed_or_loaded_and_leaving_the_screen_gives_up_a_waiting_take() {
    let mut window = open(Setting::default());
    window.click("Words");
    window.click("Type your own…");
    window.type_into("Words to say", " Už jdu ");
    window.click("Use them");
    assert!(window.harness.query_by_label("Už jdu").is_some());
    let list = window.home.path().join("list.txt");
    std::fs::write(&list, "\u{feff}Buenos días\r\nHasta mañana\r\n").unwrap();
    window.click("Words");
    window.click("Load a list…");
    window.type_path(&list);
    window.click("Open");
    window.expect("Buenos días");
    window.click("Next");
    assert!(window.shows("Hasta mañana"));

    window.click("● Record");
    window.expect("Go ahead");
    window.click("Live");
    window.say(&sentence());
    window.click("Emotions");
    assert!(window.shows("● Record") && !window.shows("Go ahead"));
    assert_eq!(std::fs::read_dir(window.home.path().join("records/audio")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn the_practice_loop_with_an_actress_at_the_microphone() {
    let storage =
        Storage { cached_encoder: || Ok(voicemap::catalog::encoder::cached().unwrap()), ..Setting::default().storage };
    let mut window = open(Setting { storage, ..Setting::default() });
    window.click("Record my everyday voice");
    window.screenshot("emotions-everyday");
    window.click("● Record");
    for name in ["a01Nc", "a02Nb", "a04Nc"] {
        window.say_take(&acted(name));
    }
    window.expect("Your everyday voice is kept");
    window.click("OK");

    window.click("Anger");
    take(&mut window, &acted("b03Nb"));
    assert!(!window.shows("Yes, that") && window.shows("Speak higher"), "a neutral take is no anger");
    window.screenshot("emotions-hints");
    take(&mut window, &acted("b02Wb"));
    assert!(window.shows("Yes, that sounded angry") && !window.shows("a trail of 1 steps"));
    window.screenshot("emotions-say");
    let (best, angry) =
        (listen_to(&mut window, "★ Best so far"), Said::new(recording("emotion/emodb/16b02Wb.flac")).unwrap());
    assert!((best.delivery.pitch_semitones - angry.delivery.pitch_semitones).abs() < 0.5);
    window.click("Not yet");
    window.expect("Not there yet");
    window.click("Right");
    window.expect("That sounded angry");

    let approved = [
        ("Anger", &["a01Wb"][..]),
        ("Pleasure", &["a01Fc", "a04Fa"]),
        ("Sadness", &["a01Tb", "a02Tc"]),
        ("Boredom", &["a01Lb", "a02Lb"]),
    ];
    for (emotion, names) in approved {
        window.click(emotion);
        for name in names {
            take(&mut window, &acted(name));
            window.click("Right");
        }
    }
    window.click("Pleasure");
    take(&mut window, &acted("b01Fa"));
    window.click("History");
    let scores = |window: &Window| label(window, "Take by take");
    let before = scores(&window);
    window.click("Adapt");
    window.expect("It learnt from 8 approved takes");
    window.click("OK");
    assert_ne!(scores(&window), before);
    window.screenshot("emotions-history");
    window.click("Undo adapting");
    assert_eq!(scores(&window), before);

    window.click("Emotion map");
    window.click(voicemap::catalog::SHIPPED_MAPS.iter().find(|map| map.name == "emotion-neural").unwrap().title);
    wait_until("the neural map is in use", || {
        window.harness.run();
        window.session().map(voicemap::maps::MapKind::Emotion).map.needs_encoder()
    });
    window.expect("Scored by the map in use");
    assert!(scores(&window) != before && scores(&window).matches('%').count() == 3, "{}", scores(&window));
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn an_emodb_folder_gives_recordings_to_name_and_to_copy() {
    let mut window = open(Setting::default());
    let folder = window.home.path().join("berlin");
    std::fs::create_dir(&folder).unwrap();
    for name in ["03a01Wa", "03a01Fa", "03a02Ta", "03a01Nc"] {
        let from = std::path::Path::new(&std::env::var_os("VOICEMAP_DATA").unwrap()).join("emotion/emodb");
        std::fs::copy(from.join(name).with_extension("flac"), folder.join(name).with_extension("flac")).unwrap();
    }
    window.click("Hear it");
    window.click("Import recordings…");
    window.type_path(&folder);
    window.click("Use this folder");
    window.expect("How does this voice sound?");
    window.click("OK");

    let mut right = 0;
    for turn in 0..4 {
        let heard = listen_to(&mut window, if turn == 0 { "▶ Listen" } else { "Next" });
        let angry = Said::new(recording("emotion/emodb/03a01Wa.flac")).unwrap();
        let is_angry = (heard.delivery.pitch_semitones - angry.delivery.pitch_semitones).abs() < 0.1;
        window.harness.get_by_role_and_label(egui::Role::Button, "Anger").click();
        window.settle();
        assert_eq!((window.shows("Yes, it is anger"), window.shows("and you heard anger")), (is_angry, !is_angry));
        right += usize::from(is_angry);
    }
    assert_eq!(window.shows(&format!("{right} of {right} right")), right > 0);
    window.screenshot("emotions-hear");

    window.click("Copy it");
    window.expect("Recorded model");
    window.expect("The model’s melody");
    take(&mut window, &acted("a01Fc"));
    window.expect("Both melodies");
    assert!(!window.shows("End on a higher note"), "the model ends low too");
    window.screenshot("emotions-copy");
}
