//! Settings, calibrations and records that are damaged, or come from a newer version.

use std::fs;

use voicemap::app::AppSettings;
use voicemap::records::people::{self, Role};
use voicemap::records::{Error, Records};

use super::{fixture, go_on};
use crate::fuzzing::{damaged_json, rounds};
use crate::waiting::wait_until;
use crate::window::{Setting, Window, sentence, with_hiss};

#[test]
fn settings_that_an_editor_has_saved_again_read_the_same() {
    let (home, text) = (tempfile::tempdir().unwrap(), fs::read_to_string(fixture("settings-v1.json")).unwrap());
    let load = |bytes: &[u8]| {
        fs::write(home.path().join("settings.json"), bytes).unwrap();
        AppSettings::load(home.path())
    };
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(load(marked.as_bytes()), load(text.as_bytes()));
    assert_eq!(load(&marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), load(text.as_bytes()));
}

#[test]
fn a_second_damaged_settings_file_does_not_replace_the_first_that_was_put_aside() {
    let home = tempfile::tempdir().unwrap();
    for (content, aside) in [("first", "settings.unread.json"), ("", "settings.unread-2.json")] {
        fs::write(home.path().join("settings.json"), content).unwrap();
        let detail = AppSettings::load(home.path()).1.unwrap().detail;
        assert!(detail.contains("it is damaged") && detail.ends_with(aside), "{detail}");
    }
    assert_eq!(fs::read_to_string(home.path().join("settings.unread.json")).unwrap(), "first");
}

#[test]
fn no_damage_to_settings_or_a_calibration_causes_a_panic_or_loses_the_file() {
    let good = ["settings-v1.json", "calibration-v1.json"].map(|name| fs::read_to_string(fixture(name)).unwrap());
    let good = [good[0].replace("~/maps/clinic.vmap", "emotion"), good[1].clone()];
    let (speech, mut opened) = (with_hiss([&sentence()[..20_000], &[0.0; 12_000]].concat()), 0);
    for seed in 0..rounds(12, 1_000) {
        let (mut random, mut setting) = (fastrand::Rng::with_seed(seed), Setting::default());
        let paths = ["settings.json", "calibrations/00c0ffee00c0ffee.json"].map(|name| setting.home.path().join(name));
        fs::create_dir(paths[1].parent().unwrap()).unwrap();
        let mut files = good.clone().map(Vec::from);
        files[seed as usize % 2] = damaged_json(&good[seed as usize % 2], &mut random);
        paths.iter().zip(&files).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());

        let (settings, report) = AppSettings::load(setting.home.path());
        let place = if report.is_some() { paths[0].with_extension("unread.json") } else { paths[0].clone() };
        opened += u64::from(report.is_none());
        setting.preferences = settings.preferences;
        let mut window = setting.open();
        window.tap.push_mono(&speech);
        wait_until("the speech is analysed, or the settings are refused", || {
            window.with_session(|session| {
                session.update();
                let said = session.report().map_or("", |report| &report.detail);
                assert!(!said.contains("a fault in voicemap"), "seed {seed}: {said}");
                session.heard().now_s > 1.9 || said.contains("pitch range")
            })
        });
        window.harness.step();
        assert_eq!([&place, &paths[1]].map(|path| fs::read(path).unwrap()), files, "seed {seed}");
    }
    assert!(opened > rounds(6, 500), "some damage leaves settings that open");
}

fn window_with_records(spoil: impl FnOnce(&Records)) -> (Window, Vec<u8>) {
    let setting = Setting::default();
    let records = Records::at(setting.home.path());
    records.import(&fixture("backup-v1.voicemap"), &go_on).unwrap();
    spoil(&records);
    (setting.open(), fs::read(records.folder().join("records.sqlite")).unwrap())
}

/// Every tab says so, and Live goes on working.
fn is_told_and_left_alone((mut window, before): (Window, Vec<u8>), words: &str) -> Window {
    for tab in ["Therapy", "Emotions", "Studio"] {
        window.click(tab);
        window.expect("The records cannot be read");
        window.click("OK");
        window.screenshot(&format!("fault-records-{tab}"));
        assert!(window.shows(&words[1..]), "{tab} goes on saying so");
    }
    window.click("Live");
    window.point_of_sentence();
    assert!(fs::read(window.kept_records().folder().join("records.sqlite")).unwrap() == before);
    window
}

#[test]
fn records_of_a_newer_version_are_reported_and_no_backup_is_restored_over_them() {
    let newer = |records: &Records| records.write(|db| Ok(db.execute_batch("PRAGMA user_version = 2")?)).unwrap();
    let window = is_told_and_left_alone(window_with_records(newer), "saved by a newer voicemap");
    let records = window.kept_records();
    assert!(matches!(records.import(&fixture("backup-v1.voicemap"), &go_on), Err(Error::Newer)));
    assert!(matches!(records.read(|_| Ok(())), Err(Error::Newer)));
}

#[test]
fn records_that_are_cut_short_or_emptied_are_reported_and_a_backup_restores_them() {
    for bytes in [0, 9_000] {
        let cut = |records: &Records| {
            let file = fs::File::options().write(true).open(records.folder().join("records.sqlite"));
            file.unwrap().set_len(bytes).unwrap();
        };
        let window = is_told_and_left_alone(window_with_records(cut), "the records are damaged");
        let records = window.kept_records();
        records.import(&fixture("backup-v1.voicemap"), &go_on).unwrap();
        assert_eq!(records.read(|db| people::list(db, Role::Client)).unwrap()[0].name, "Ž-17");
    }
}
