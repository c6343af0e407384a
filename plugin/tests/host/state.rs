//! What a project stores.

use serde_json::json;

use crate::daw::Hosted;
use crate::daw::clap::Clap;
use crate::{PROJECT_V1, preferences_in};

fn project_with(preferences: &str) -> Vec<u8> {
    json!({"version": "9.0.0", "params": {}, "fields": {"preferences": preferences, "later": "1"}}).to_string().into()
}

#[test]
fn a_version_1_project_brings_back_its_settings_and_window_size() {
    let mut plugin = Clap::load();
    assert_eq!(preferences_in(&plugin.save_project())["vowel_map"], "five-vowels");
    assert!(plugin.load_project(PROJECT_V1.as_bytes()));
    assert_eq!(plugin.editor_size(), [1_000, 640]);
    assert_eq!(preferences_in(&plugin.save_project()), preferences_in(PROJECT_V1));
}

#[test]
fn settings_that_are_damaged_or_from_a_newer_version_go_back_into_the_project_unharmed() {
    for preferences in [r#"{"version": 2, "window_size": "wide"}"#, r#"{"version": 1, "window_si"#] {
        let mut plugin = Clap::load();
        assert!(plugin.load_project(&project_with(preferences)));
        assert_eq!(plugin.editor_size(), [1_120, 720]);
        let saved: serde_json::Value = serde_json::from_str(&plugin.save_project()).unwrap();
        assert_eq!(saved["fields"], json!({"preferences": preferences, "later": "1"}));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_damaged_project_is_taken_as_it_is_or_refused_with_no_change() {
    use crate::fuzzing::{damaged_json, rounds};
    if !crate::alone::is_alone() {
        // This build logs each refusal.
        return drop(crate::alone::passes(&mut crate::alone::again(&[])));
    }
    let fields = |project: &[u8]| {
        serde_json::from_str::<serde_json::Value>(&String::from_utf8_lossy(project)).unwrap()["fields"].take()
    };
    let good = preferences_in(PROJECT_V1).to_string();
    for (format, load) in crate::daw::FORMATS {
        let (mut plugin, mut taken) = (load(), 0);
        let count = rounds(400, 100_000);
        for seed in 0..count {
            let (random, before) = (&mut fastrand::Rng::with_seed(seed), plugin.save_project());
            let project = match seed % 2 {
                0 => damaged_json(PROJECT_V1, random),
                _ => project_with(&String::from_utf8_lossy(&damaged_json(&good, random))),
            };
            let was_taken = plugin.load_project(&project);
            let expected = if was_taken { fields(&project) } else { fields(before.as_bytes()) };
            assert_eq!(fields(plugin.save_project().as_bytes()), expected, "{format}, seed {seed}");
            let [width, height] = plugin.editor_size();
            assert!((900..=8_192).contains(&width) && (600..=8_192).contains(&height), "{format}, seed {seed}");
            taken += u64::from(was_taken);
        }
        assert!(count / 2 < taken && taken < count, "{format}: {taken}");
    }
}
