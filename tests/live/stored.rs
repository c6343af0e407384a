//! Files that earlier versions wrote must still open. The fixtures are such files: add to them, and never edit one.

use std::path::Path;

use voicemap::analyzer::VoiceType;
use voicemap::app::AppSettings;
use voicemap::draw::MapView;
use voicemap::live::{Preferences, Theme};

use crate::window::{Setting, Window};

fn install(fixture: &str, path: &Path) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/live/fixtures").join(fixture), path).unwrap();
}

#[test]
fn version_1_settings_open_and_survive_saving() {
    let home = tempfile::tempdir().unwrap();
    install("settings-v1.json", &home.path().join("settings.json"));
    let expected = AppSettings {
        input: Some("usb-microphone".into()),
        output: Some("headphones".into()),
        preferences: Preferences {
            vowel_map: "english-vowels".into(),
            emotion_map: "~/maps/clinic.vmap".into(),
            vowel_view: MapView::Formants,
            emotion_view: MapView::Visits,
            theme: Theme::Light,
            voice: VoiceType::Child,
            pitch_range_hz: Some((150.0, 800.0)),
            channel: Some(1),
            calibration: Some("00c0ffee00c0ffee".into()),
            encoder_folder: Some("~/models/whisper-tiny".into()),
            window_size: [1_280, 800],
        },
    };
    assert_eq!(AppSettings::load(home.path()), (expected.clone(), None));
    let new_home = home.path().join("not made yet");
    expected.save(&new_home).unwrap();
    assert_eq!(AppSettings::load(&new_home), (expected, None));
}

#[test]
fn settings_that_cannot_be_read_are_reported_and_never_overwritten() {
    for (content, cause) in [(r#"{"version": 2}"#, "newer voicemap"), (r#"{"version": 1, "inp"#, "line 1")] {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join("settings.json"), content).unwrap();
        let (settings, report) = AppSettings::load(home.path());
        assert!(report.unwrap().detail.contains(cause));
        settings.save(home.path()).unwrap();
        assert_eq!(std::fs::read_to_string(home.path().join("settings.unread.json")).unwrap(), content);
    }
}

#[test]
fn a_version_1_calibration_is_used_even_beside_a_damaged_one() {
    let mut setting = Setting::default();
    let folder = setting.home.path().join("calibrations");
    install("calibration-v1.json", &folder.join("00c0ffee00c0ffee.json"));
    std::fs::write(folder.join("damaged.json"), "{").unwrap();
    setting.preferences.calibration = Some("00c0ffee00c0ffee".into());
    let mut window = setting.open();

    assert!(window.shows("damaged.json"));
    assert_eq!(window.session().calibration_in_use().unwrap().speaker, "Client 7");
    assert_ne!(window.point_of_sentence(), Window::open().point_of_sentence(), "it no longer fits the features");
}
