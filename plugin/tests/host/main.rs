//! Loads the built plugin in real hosts. In this build the plugin aborts if its audio thread allocates.

#[cfg(target_os = "linux")]
#[path = "../../../tests/live/alone.rs"]
mod alone;
mod daw;
#[cfg(target_os = "linux")]
mod editor;
#[cfg(target_os = "linux")]
mod endurance;
#[cfg(target_os = "linux")]
#[path = "../../../tests/live/fuzzing.rs"]
mod fuzzing;
#[cfg(target_os = "linux")]
#[path = "../../../tests/live/mouse.rs"]
mod mouse;
#[cfg(target_os = "linux")]
mod recording;
mod state;
#[cfg(target_os = "linux")]
#[path = "../../../tests/live/usage.rs"]
mod usage;
#[cfg(target_os = "linux")]
#[path = "../../../tests/live/waiting.rs"]
mod waiting;
#[cfg(target_os = "linux")]
#[path = "../../../tests/live/xvfb.rs"]
mod xvfb;

use daw::Hosted;
use daw::clap::Clap;
use serde_json::Value;

/// What version 0.1 put into a project. Never edit it.
const PROJECT_V1: &str = include_str!("../fixtures/state-v1.json");

fn preferences_in(state: &str) -> Value {
    let state: Value = serde_json::from_str(state).unwrap();
    serde_json::from_str(state["fields"]["preferences"].as_str().unwrap()).unwrap()
}

#[test]
fn audio_comes_back_bit_for_bit_at_every_block_size_and_rate() {
    let mut plugin = Clap::load();
    for channels in [1, 2] {
        for rate_hz in [44_100.0, 48_000.0, 96_000.0] {
            plugin.assert_transparent(channels, rate_hz, 1..=8_192);
        }
    }
}

#[test]
fn host_threads_can_end_while_others_unload_the_plugin() {
    let round = || assert_eq!(preferences_in(&Clap::load().save_project())["vowel_map"], "five-vowels");
    for _ in 0..500 {
        [(); 2].map(|()| std::thread::spawn(round)).into_iter().for_each(|thread| thread.join().unwrap());
    }
}
