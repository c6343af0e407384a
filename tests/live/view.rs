//! The Live screen, driven by clicks.

use std::path::Path;

use egui_kittest::kittest::Queryable;
use voicemap::analyzer::VoiceType;
use voicemap::draw::MapView;
use voicemap::live::{Preferences, Storage, Theme};
use voicemap::maps::MapKind;
use voicemap::ui::{SourceRequest, SourceState, Sources};

use crate::waiting::wait_until;
use crate::window::{Setting, Window, device, recording, sentence, spoken};

fn shipped_file(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("assets/maps/{name}.vmap"))
}

fn title(name: &str) -> &'static str {
    voicemap::catalog::SHIPPED_MAPS.iter().find(|map| map.name == name).unwrap().title
}

#[test]
fn an_empty_screen_says_how_to_begin_and_then_rests() {
    let mut window = Window::open();
    assert!(window.shows("Say a sentence") && window.shows("Vowel: none"));
    assert_eq!(window.harness.run(), 1, "it asked to be repainted");
}

#[test]
fn a_vowel_shows_its_letter_and_its_measures() {
    let mut window = Window::open();
    for letter in ["a", "i"] {
        window.say(&spoken(letter));
        window.screenshot("live-vowel");
        assert!(window.shows(&format!("Vowel: {letter}")));
        assert!(window.shows("Pitch 130 Hz") && window.shows("Length 0.8 s"));
    }
}

#[test]
fn a_held_vowel_gets_no_guess_at_an_emotion() {
    let mut window = Window::open();
    window.say(&spoken("a"));
    assert!(window.shows("New to this map") && !window.shows("perhaps"));
}

#[test]
fn freezing_holds_the_picture_and_scrubbing_goes_back_in_it() {
    let mut window = Window::open();
    window.say(&spoken("a"));
    window.say(&spoken("i"));
    window.click("Freeze");
    window.tap.push_mono(&spoken("o"));
    wait_until("the meter moves", || window.session().hearing().level_steps > 0);
    window.harness.run();
    assert!(window.shows("Vowel: i"));

    // Half-way along 3.4 s is in the pause after the first vowel.
    window.click("Go back in time");
    assert!(window.shows("Vowel: a") && window.shows("s earlier"));
    window.click("Resume");
    window.expect("Vowel: o");
}

#[test]
fn the_file_dialog_goes_home_from_anywhere_by_mouse() {
    let mut window = Window::open();
    window.harness.run();
    for button in ["Save…", "Picture (PNG)", "↑ Up"] {
        window.click(button);
    }
    let home = std::env::home_dir().unwrap().display().to_string();
    assert!(!window.shows(&home));
    window.click("Go to");
    window.screenshot("files");
    window.click("Home");
    assert!(window.shows(&home));
}

#[test]
fn only_the_last_minute_is_kept() {
    let mut window = Window::open();
    window.say(&[spoken("a"), vec![0.0; 70 * 16_000]].concat());
    window.click("Freeze");
    assert_eq!(window.session().scrub_s(), Some((0.0, 60.0)));
    assert!(window.session().heard().frames.len() <= 6_101);
    assert!(window.shows("Pitch 130 Hz"), "the last measures stay");
}

#[test]
fn every_view_of_the_maps_can_be_chosen_and_the_heat_cleared() {
    let mut window = Window::open();
    window.say(&spoken("a"));
    window.click("F1/F2");
    assert_eq!(window.session().preferences().vowel_view, MapView::Formants);
    window.harness.get_all_by_label("Borders").last().unwrap().click();
    window.harness.run();
    assert_eq!(window.session().preferences().emotion_view, MapView::Distances);
    window.harness.get_all_by_label("Heat").next().unwrap().click();
    window.harness.run();

    let visits = |window: &Window| window.session().heard().vowel_visits.iter().sum::<u32>();
    assert!((75..=82).contains(&visits(&window)), "0.8 s of a vowel made {} visits", visits(&window));
    window.click("Clear");
    assert_eq!(visits(&window), 0);
}

#[test]
fn pictures_and_tables_are_saved_where_the_user_says() {
    let mut window = Window::open();
    window.say(&spoken("a"));
    let mut save = |form: &str, typed: &str, file: &str| {
        window.click("Save…");
        window.click(form);
        let home = window.home.clone();
        window.type_path(&home.path().join(typed));
        window.click("Save");
        window.expect(file);
        window.click("OK");
        std::fs::read(home.path().join(file)).unwrap()
    };
    assert!(save("Picture (PNG)", "visit", "visit.png").starts_with(b"\x89PNG"));
    let svg = String::from_utf8(save("Picture for print (SVG)", "visit.svg", "visit.svg")).unwrap();
    assert!(svg.contains(">130 Hz<") && svg.matches("<polygon").count() > 24 * 24 + 15 * 15);

    let table = save("Table of pitch and vowels (CSV)", "visit 2.1", "visit 2.1.csv");
    let mut table = csv::Reader::from_reader(&table[..]);
    let f0_column = table.headers().unwrap().iter().position(|name| name == "f0_hz").unwrap();
    let pitches = table.records().filter_map(|row| row.unwrap()[f0_column].parse::<f32>().ok());
    assert!((70..=82).contains(&pitches.filter(|hz| (hz - 130.0).abs() < 3.0).count()));
    assert_eq!(
        csv::Reader::from_reader(&save("Table of utterances (CSV)", "said", "said.csv")[..]).records().count(),
        1
    );
}

#[test]
fn a_file_is_replaced_only_by_a_click_that_says_so() {
    let mut window = Window::open();
    let path = window.home.path().join("old.csv");
    std::fs::write(&path, "notes").unwrap();
    window.click("Save…");
    window.click("Table of pitch and vowels (CSV)");
    window.type_path(&path);
    window.harness.key_press(egui::Key::Enter);
    window.harness.run();
    assert!(window.shows("already a file"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "notes");
    window.click("Replace");
    window.expect("Saved");
    assert!(std::fs::read_to_string(&path).unwrap().starts_with("time_s"));
}

#[test]
fn a_picture_that_cannot_be_saved_is_reported_with_the_cause() {
    let mut window = Window::open();
    window.click("Save…");
    window.click("Picture for print (SVG)");
    window.type_path(&window.home.path().join("nowhere/picture"));
    window.click("Save");
    window.expect("no such file or folder");
}

#[test]
fn another_shipped_map_can_be_chosen() {
    let mut window = Window::open();
    window.say(&spoken("a"));
    window.click("Vowel map");
    window.click(title("english-vowels"));
    assert!(window.shows("Vowel: none"), "a place on the old map means nothing on the new one");
    window.say(&spoken("a"));
    assert!(window.shows("Vowel: ɑ") || window.shows("Vowel: ʌ"));
}

#[test]
fn a_map_of_ones_own_is_opened_by_mouse_and_one_of_the_wrong_kind_refused() {
    let mut window = Window::open();
    let folder = window.home.path().join("maps");
    std::fs::create_dir(&folder).unwrap();
    std::fs::copy(shipped_file("english-vowels"), folder.join("clinic.vmap")).unwrap();
    window.click("Emotion map");
    window.click("A map of your own…");
    window.type_path(window.home.clone().path());
    window.click("Open");
    window.click("▸ maps");
    window.click("clinic.vmap");
    window.click("Open");
    assert!(window.shows("not a map of emotions"));
    assert_eq!(window.session().preferences().emotion_map, "emotion");

    window.click("Vowel map");
    window.click("A map of your own…");
    window.click("clinic.vmap");
    window.click("Open");
    assert_eq!(window.session().map(MapKind::Vowel).map.labels().len(), 12);
    assert!(window.session().preferences().vowel_map.ends_with("clinic.vmap"));
}

#[test]
fn a_missing_map_is_named_and_remembered_while_the_built_in_one_works() {
    let preferences = Preferences { vowel_map: "/gone/clinic.vmap".into(), ..Preferences::default() };
    let mut window = Setting { preferences, sources: None, ..Setting::default() }.open();
    window.say(&spoken("a"));
    assert!(window.shows("/gone/clinic.vmap") && window.shows("Vowel: a"));
    assert_eq!(window.session().preferences().vowel_map, "/gone/clinic.vmap");
}

#[test]
fn settings_reach_the_analysis() {
    let mut window = Window::open();
    window.click("Settings");
    for label in ["Child", "Light", "Limited", "Lowest pitch", "200 Hz", "Channel", "Channel 2", "Done"] {
        window.click(label);
    }
    let Preferences { voice, theme, pitch_range_hz, channel, .. } = *window.session().preferences();
    assert_eq!(
        (voice, theme, pitch_range_hz, channel),
        (VoiceType::Child, Theme::Light, Some((200.0, 600.0)), Some(1))
    );

    let (left, right) =
        (vec![0.0; 12_800], voicemap::signal::synthesis::vowel(16_000, 0.8, 300.0, [950.0, 1_750.0, 3_400.0]));
    window.tap.push(12_800, 2, |frame, channel| [&left, &right][channel][frame]);
    window.say(&spoken("a"));
    let pitches: Vec<f32> = window.session().heard().frames.iter().filter_map(|frame| frame.f0_hz).collect();
    assert!(pitches.len() > 60 && pitches.iter().all(|&hz| hz > 190.0), "{pitches:?}");
}

#[test]
fn the_pickers_ask_for_devices_files_and_the_demo() {
    let mut window = Window::open();
    for label in [
        "Input",
        "Headset",
        "Input",
        "Demo voice",
        "Settings",
        "Output device",
        "Headphones",
        "Done",
        "Input",
        "Play a recording…",
    ] {
        window.click(label);
    }
    window.type_into("File name or path", " \"/takes/first take.wav\" ");
    window.click("Open");
    let expected = [
        SourceRequest::Microphone(Some("headset".into())),
        SourceRequest::Demo,
        SourceRequest::Output(Some("headphones".into())),
        SourceRequest::Play("/takes/first take.wav".into()),
    ];
    assert_eq!(window.take_requests(), expected);
}

#[test]
fn without_a_microphone_the_app_offers_a_recording_and_the_demo() {
    let sources = Sources { state: SourceState::NoMicrophone { was_there: false, cause: None }, ..Sources::default() };
    let mut window = Setting { sources: Some(sources), ..Setting::default() }.open();
    assert!(window.shows("No microphone found") && window.shows("Open a recording"));
    window.click("Play the demo");
    assert_eq!(window.take_requests(), [SourceRequest::Demo]);
}

#[test]
fn in_a_silent_daw_the_view_explains_how_to_arm_the_track_until_sound_comes() {
    let mut window = Setting { sources: None, ..Setting::default() }.open();
    window.expect("Arm the track");
    assert!(window.shows("headphones"));
    window.say(&spoken("a"));
    assert!(!window.shows("Arm the track"));
}

#[test]
fn clipping_and_dropped_sound_are_said_in_words() {
    let mut window = Window::open();
    window.tap.push_mono(&[0.1; 70_000]);
    window.tap.push_mono(&[0.1; 160]);
    window.expect("Some sound was skipped");
    window.tap.push_mono(&[1.0, -1.0]);
    window.expect("clipping");
}

#[test]
fn a_failed_download_says_why_and_leaves_the_embedded_map_working() {
    let mut window = Window::open();
    window.harness.get_by_label_contains("Better map").click();
    window.expect("the computer is offline");
    assert!(window.shows("Try again"));
    window.say(&sentence());
    assert_eq!(window.session().map_in_use(MapKind::Emotion), "emotion");
    assert!(window.session().heard().emotions.iter().any(|step| step.reading.is_some()));
}

#[test]
fn a_download_shows_its_progress_and_can_be_cancelled() {
    let mut setting = Setting::default();
    setting.storage.download_encoder = |progress| {
        wait_until("the download is cancelled", || progress(2, 5).is_break());
        Err("cancelled".to_owned())
    };
    let mut window = setting.open();
    window.harness.get_by_label_contains("Better map").click();
    window.expect("Downloaded 40 %");
    window.click("Cancel download");
    window.expect("Better map");
    assert_eq!(window.session().report(), None);
}

#[test]
fn choosing_the_neural_map_downloads_nothing_unasked_and_a_wrong_folder_is_named() {
    let mut window = Window::open();
    window.click("Emotion map");
    window.click(title("emotion-neural"));
    window.expect("needs a download");
    assert_eq!(window.session().map_in_use(MapKind::Emotion), "emotion");

    window.click("Settings");
    window.click("Use a folder…");
    window.type_path(window.home.clone().path());
    window.click("Use this folder");
    window.expect("cannot be read");
    assert_eq!(window.session().preferences().encoder_folder, None);
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn one_click_gets_the_encoder_and_switches_to_the_neural_map() {
    let mut window = Setting { storage: Storage::of_user(), ..Setting::default() }.open();
    window.harness.get_by_label_contains("Better map").click();
    window.expect("Now using the neural emotion map");
    assert!(window.session().map(MapKind::Emotion).map.needs_encoder());
    window.say(&recording("emotion/emodb/03a01Wa.flac").samples);
    assert!(window.shows("Emotion: Anger"));

    let preferences = window.session().preferences().clone();
    let mut reopened = Setting { preferences, storage: Storage::of_user(), ..Setting::default() }.open();
    wait_until("the neural map is back", || {
        reopened.harness.run();
        reopened.session().map_in_use(MapKind::Emotion) == "emotion-neural"
    });
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn the_emotion_card_says_when_it_hears_a_child() {
    let mut window = Window::open();
    window.say(&recording("children/000490017.flac").samples);
    assert!(window.shows("Sounds like a child"));
    window.say(&recording("emotion/emodb/03a01Nc.flac").samples);
    assert!(!window.shows("Sounds like a child"));
}

fn calibrated_window() -> Window {
    let mut window = Window::open();
    window.click("Calibrate…");
    window.type_into("Speaker’s name", "Client 7");
    window.click("Start");
    window.say(&sentence()[..9_000]);
    assert!(window.shows("too short"));
    for heard in ["1 of 3 heard", "2 of 3 heard", "everyday voice of Client 7"] {
        window.say(&sentence());
        window.expect(heard);
    }
    window.click("OK");
    window
}

fn calibration_files(window: &Window) -> Vec<Vec<u8>> {
    let files = std::fs::read_dir(window.home.path().join("calibrations")).unwrap();
    files.map(|entry| std::fs::read(entry.unwrap().path()).unwrap()).collect()
}

#[test]
fn a_calibration_moves_the_reading_never_drifts_and_can_be_removed() {
    let mut window = calibrated_window();
    let kept = calibration_files(&window);
    assert_ne!(window.point_of_sentence(), Window::open().point_of_sentence());
    for letter in ["a", "i", "o"] {
        window.say(&spoken(letter));
    }
    assert_eq!((kept.len(), &calibration_files(&window)), (1, &kept));

    for label in ["✓ Calibrated", "Remove", "Remove for good", "Close"] {
        window.click(label);
    }
    assert!(window.shows("Calibrate…") && calibration_files(&window).is_empty());
}

#[test]
fn a_calibration_comes_back_for_its_microphone_only_and_its_name_stays_out_of_a_project() {
    let window = calibrated_window();
    let preferences = window.session().preferences().clone();
    assert!(!voicemap::live::stored::to_json(&preferences).to_string().contains("Client"));
    for (microphone, in_use) in [("Desk", true), ("Headset", false)] {
        let sources = Some(Sources { state: SourceState::Microphone(device(microphone)), ..Sources::default() });
        let reopened =
            Setting { preferences: preferences.clone(), sources, home: window.home.clone(), ..Setting::default() }
                .open();
        assert_eq!(reopened.shows("✓ Calibrated"), in_use, "on {microphone}");
    }
}

#[test]
fn a_cancelled_calibration_keeps_nothing() {
    let mut window = Setting { sources: None, ..Setting::default() }.open();
    window.click("Calibrate…");
    window.click("Start");
    window.say(&sentence());
    window.click("Cancel");
    window.say(&sentence());
    window.say(&sentence());
    assert!(window.session().calibrations().is_empty() && !window.home.path().join("calibrations").exists());
}
