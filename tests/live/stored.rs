//! Files that earlier versions wrote must still open. The fixtures are such files: add to them, and never edit one.

use std::ops::ControlFlow;
use std::path::Path;

use voicemap::analyzer::VoiceType;
use voicemap::app::AppSettings;
use voicemap::draw::MapView;
use voicemap::features::FeatureSet;
use voicemap::live::{Preferences, Theme};
use voicemap::practice::therapy::Outcome;
use voicemap::records::people::{self, Role, Sex};
use voicemap::records::visits::{self, Item};
use voicemap::records::{Records, corpora, emotions, exercises, prompt_lists};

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

fn check_client_of_version_1(records: &Records) {
    let client = records.read(|db| people::list(db, Role::Client)).unwrap().remove(0);
    let born = client.born.unwrap().to_string();
    assert_eq!([&client.name, &born, &client.language, &client.notes], ["Ž-17", "2021-06-02", "Czech", "Likes stars"]);
    assert_eq!((client.sex, client.tags.join("|")), (Some(Sex::Female), "weekly|group B".to_owned()));

    let (visit, counts) = records.read(|db| visits::of_person(db, client.id)).unwrap().remove(0);
    assert_eq!((&visit.notes[..], visit.date.to_string(), counts), ("First visit", "2026-09-02".to_owned(), [3, 3]));
    let stored = records.read(|db| visits::items(db, visit.id, "99862092d887 in voicemap 0.1.0")).unwrap();
    let attempt = &stored[1].attempts[0];
    assert_eq!((attempt.vowel_s, attempt.take.microphone.as_deref()), (Some([0.1, 0.3]), Some("Desk")));
    assert_eq!(records.sound(&attempt.take).unwrap().samples.len(), 3_200);
    let outcomes: Vec<Outcome> = stored.iter().map(Item::outcome).collect();
    assert_eq!(outcomes, [Outcome::Right, Outcome::Wrong(Some("o".into())), Outcome::Unable]);

    assert_eq!(records.read(|db| exercises::of_person(db, client.id)).unwrap()[0].hits, 7);
    let practised = records.read(|db| emotions::entries(db, client.id, FeatureSet::Acoustic)).unwrap().remove(0);
    assert_eq!((&practised.emotion[..], practised.approved), ("anger", Some(true)));
}

#[test]
fn a_client_exported_by_version_1_is_imported_whole() {
    let home = tempfile::tempdir().unwrap();
    let (records, file) = (Records::at(home.path()), home.path().join("client"));
    install("client-v1.voicemap", &file);
    records.import(&file, &|_| ControlFlow::Continue(())).unwrap();
    check_client_of_version_1(&records);
}

#[test]
fn records_of_version_1_open_whole_in_place_and_from_a_backup() {
    for in_place in [true, false] {
        let home = tempfile::tempdir().unwrap();
        let (records, file) = (Records::at(home.path()), home.path().join("backup"));
        install("backup-v1.voicemap", &file);
        if in_place {
            // A backup is laid out as the records' folder is.
            zip::ZipArchive::new(std::fs::File::open(file).unwrap()).unwrap().extract(records.folder()).unwrap();
        } else {
            records.import(&file, &|_| ControlFlow::Continue(())).unwrap();
        }
        check_client_of_version_1(&records);
        assert_eq!(records.read(prompt_lists::list).unwrap()[0].prompts[1].syllable, Some(1));
        let corpus = records.read(|db| corpora::Corpus::load(db, corpora::plans(db)?[0].id)).unwrap();
        let take = &corpus.takes[0];
        assert_eq!(
            [&corpus.plan.name, &take.take.prompt, &take.label, &take.votes[0].1],
            ["Pilot", "Yes", "sadness", "sadness"]
        );
    }
}
