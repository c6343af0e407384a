use std::{
    collections::HashMap,
    f32::consts::TAU,
    path::{Path, PathBuf},
};

use voicemap::{
    analyzer::{Analyzer, Event, Frame, Settings, Utterance},
    catalog,
    formats::audio::{self, Sound},
    signal::synthesis::{FIVE_VOWELS, Gesture, Voice, normal},
};

pub const RATE_HZ: u32 = 16_000;

pub fn with_maps() -> Settings {
    let [vowel_map, emotion_map] = ["five-vowels", "emotion"].map(|name| catalog::map(name).ok());
    Settings { vowel_map, emotion_map, voice_measures: true, ..Settings::default() }
}

pub fn events_in_blocks(samples: &[f32], rate_hz: u32, settings: Settings, block: usize) -> Vec<Event> {
    let (mut analyzer, mut events) = (Analyzer::new(rate_hz, settings).unwrap(), Vec::new());
    samples.chunks(block).for_each(|block| analyzer.push(block, &mut |event| events.push(event)));
    analyzer.finish(&mut |event| events.push(event));
    events
}

pub fn events(samples: &[f32], rate_hz: u32, settings: Settings) -> Vec<Event> {
    events_in_blocks(samples, rate_hz, settings, usize::MAX)
}

pub fn frames_of(events: &[Event]) -> Vec<Frame> {
    events.iter().filter_map(|event| if let Event::Frame(frame) = event { Some(*frame) } else { None }).collect()
}

pub fn utterances_of(events: &[Event]) -> Vec<&Utterance> {
    events.iter().filter_map(|event| if let Event::Utterance(own) = event { Some(&**own) } else { None }).collect()
}

pub fn frames(samples: &[f32], rate_hz: u32) -> Vec<Frame> {
    frames_of(&events(samples, rate_hz, with_maps()))
}

/// F1 to F3 of one of the five vowels.
pub fn formants_of(vowel: &str, tract_scale: f32) -> [f32; 3] {
    FIVE_VOWELS.iter().find(|(name, _)| *name == vowel).unwrap().1.map(|hz| hz * tract_scale)
}

/// A vowel whose pitch falls by a semitone through `f0_hz`, as in speech.
pub fn spoken(vowel: &str, seconds: f32, f0_hz: f32, tract_scale: f32) -> Vec<f32> {
    let formants_hz = formants_of(vowel, tract_scale);
    let gestures = Gesture::syllable(seconds, (1.03 * f0_hz, formants_hz), (0.97 * f0_hz, formants_hz));
    Voice { tract_scale, ..Voice::default() }.speak(RATE_HZ, &gestures)
}

pub fn hiss(seconds: f32, level: f32) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..(seconds * RATE_HZ as f32) as usize).map(|_| level * normal(&mut random)).collect()
}

pub fn quiet_room(seconds: f32) -> Vec<f32> {
    hiss(seconds, 1e-4)
}

/// The sum of sines of the given frequencies and amplitudes.
pub fn tones(seconds: f32, partials: &[(f32, f32)]) -> Vec<f32> {
    let at = |n: usize| partials.iter().map(|(hz, size)| size * (TAU * hz * n as f32 / RATE_HZ as f32).sin()).sum();
    (0..(seconds * RATE_HZ as f32) as usize).map(at).collect()
}

pub fn share(cases: impl Iterator<Item = bool>) -> f32 {
    mean(cases.map(f32::from))
}

pub fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let values: Vec<f32> = values.collect();
    assert!(!values.is_empty(), "there is something to average");
    values.iter().sum::<f32>() / values.len() as f32
}

pub fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("VOICEMAP_DATA").expect("VOICEMAP_DATA is set")).join(path)
}

pub type Row = HashMap<String, String>;

pub fn table(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The rows of a manifest in the data folder that `keep` accepts, each with its sound.
pub fn recordings(manifest: &str, keep: impl Fn(&Row) -> bool) -> Vec<(Row, Sound)> {
    let sound = |row: &Row| audio::read(data(manifest).with_file_name(&row["path"])).unwrap();
    table(&data(manifest)).into_iter().filter(keep).map(|row| (row.clone(), sound(&row))).collect()
}
