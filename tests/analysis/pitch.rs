use voicemap::{
    analyzer::{Analyzer, Error, Settings},
    signal::synthesis::{Gesture, Voice, vowel},
};

use crate::common::*;

fn cents(hz: f32, true_hz: f32) -> f32 {
    1_200.0 * (hz / true_hz).log2().abs()
}

#[test]
fn a_held_vowel_has_its_pitch_from_a_low_man_to_a_squealing_child() {
    for (f0_hz, scale) in [(60.0, 0.95), (110.0, 1.0), (220.0, 1.17), (330.0, 1.35), (600.0, 1.5), (1_000.0, 1.5)] {
        for frame in &frames(&vowel(48_000, 0.6, f0_hz, formants_of("a", scale)), 48_000)[10..50] {
            assert!(frame.f0_hz.is_some_and(|hz| cents(hz, f0_hz) < 15.0), "{f0_hz} Hz: {frame:?}");
        }
    }
}

#[test]
fn a_glide_over_two_octaves_is_followed_without_a_jump() {
    let formants_hz = formants_of("e", 1.17);
    let glide = Voice::default().speak(RATE_HZ, &Gesture::syllable(2.06, (120.0, formants_hz), (480.0, formants_hz)));
    for frame in &frames(&glide, RATE_HZ)[8..200] {
        let true_hz = 120.0 + 180.0 * (frame.time_s as f32 - 0.03);
        assert!(frame.f0_hz.is_some_and(|hz| cents(hz, true_hz) < 20.0), "{true_hz} Hz: {frame:?}");
    }
}

#[test]
fn a_leap_of_a_fifth_is_named_a_fifth() {
    let formants_hz = formants_of("o", 1.17);
    let melody = [(2.0, 220.0), (0.4, 329.6)].map(|(seconds, f0_hz)| vowel(RATE_HZ, seconds, f0_hz, formants_hz));
    let frame = frames(&melody.concat(), RATE_HZ)[220];
    assert_eq!(
        (frame.note().unwrap().to_string(), frame.interval().unwrap().short_name()),
        ("E4".into(), "+5th".into())
    );
}

#[test]
fn a_range_set_by_hand_is_kept_to_and_an_impossible_one_is_refused() {
    let voices = [spoken("a", 0.5, 110.0, 1.0), quiet_room(0.2), spoken("a", 0.5, 300.0, 1.35)].concat();
    let within = |range_hz| Settings { pitch_range_hz: Some(range_hz), ..Settings::default() };
    let frames = frames_of(&events(&voices, RATE_HZ, within((180.0, 500.0))));
    assert!(frames[10..40].iter().all(|frame| frame.f0_hz.is_none()));
    assert!(frames[80..110].iter().all(|frame| frame.f0_hz.is_some_and(|hz| cents(hz, 300.0) < 60.0)));
    assert_eq!(Analyzer::new(RATE_HZ, within((500.0, 180.0))).err(), Some(Error::PitchRange));
    assert_eq!(Analyzer::new(4_000, Settings::default()).err(), Some(Error::Rate(4_000)));
}
