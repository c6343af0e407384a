//! Files as people really have them.

mod audio;
mod fuzz;
mod manifest;
mod round_trips;
mod texts;

#[cfg(feature = "cli")]
mod corpus;
#[cfg(feature = "cli")]
#[path = "../common/desk.rs"]
mod desk;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod limits;
#[cfg(feature = "cli")]
mod outputs;
#[cfg(feature = "cli")]
mod recordings;

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use voicemap::signal::synthesis::{FIVE_VOWELS, Gesture, Voice};

/// A file in a folder that lasts as long as the first value.
fn saved(name: &str, bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    (folder, path)
}

/// A file under `tests/`.
fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)).unwrap()
}

/// One of the five vowels at 16 kHz, between short silences. Every sample fits 16 bits.
fn spoken(vowel: usize, f0_hz: f32) -> Vec<f32> {
    let formants_hz = FIVE_VOWELS[vowel].1;
    let gestures = Gesture::syllable(0.3, (1.03 * f0_hz, formants_hz), (0.97 * f0_hz, formants_hz));
    let samples = [vec![0.0; 1_600], Voice::default().speak(16_000, &gestures), vec![0.0; 1_600]].concat();
    samples.iter().map(|sample| (sample * 32_768.0).round() / 32_768.0).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
