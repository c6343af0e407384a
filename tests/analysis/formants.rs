use voicemap::{
    analyzer::{Frame, Settings, VoiceType},
    catalog,
    signal::{
        Resampler,
        synthesis::{Gesture, Voice, vowel},
    },
};

use crate::common::*;

const SPEAKERS: [(f32, f32); 4] = [(115.0, 1.0), (205.0, 1.17), (250.0, 1.33), (300.0, 1.5)];

/// The mean relative error of F1 and F2.
fn error(frames: &[Frame], true_hz: [f32; 3]) -> f32 {
    let errors =
        frames.iter().flat_map(|frame| [0, 1].map(|n| frame.formants_hz[n].map_or(1.0, |hz| hz / true_hz[n] - 1.0)));
    mean(errors.map(f32::abs))
}

fn distance(a: &Frame, b: &Frame) -> f32 {
    let [a, b] = [a, b].map(|frame| frame.vowel.unwrap_or_else(|| panic!("no dot at {frame:?}")).point);
    (a[0] - b[0]).hypot(a[1] - b[1])
}

#[test]
fn every_size_of_speaker_gets_their_formants_and_a_steady_dot_in_the_right_region() {
    let map = catalog::map("five-vowels").unwrap();
    for (f0_hz, scale) in SPEAKERS {
        for vowel in ["a", "e", "i", "o", "u"] {
            let held = &frames(&spoken(vowel, 0.7, f0_hz, scale), RATE_HZ)[10..60];
            let case = format!("{vowel} at {f0_hz} Hz");
            assert!(error(held, formants_of(vowel, scale)) < 0.05, "{case}: {:?}", held[25]);
            assert!(held.windows(2).all(|pair| distance(&pair[0], &pair[1]) < 1.0), "{case} jumps");
            assert!(held.iter().all(|frame| map.labels()[frame.vowel.unwrap().label.unwrap()] == vowel), "{case}");
        }
    }
}

#[test]
fn a_long_steady_vowel_keeps_its_dot_even_after_digital_silence() {
    for (f0_hz, scale) in SPEAKERS {
        for letter in ["a", "e", "i", "o", "u"] {
            let held = vowel(RATE_HZ, 4.0, f0_hz, formants_of(letter, scale));
            let frames = frames(&[vec![0.0; 8_000], held].concat(), RATE_HZ);
            let shown = share(frames[55..445].iter().map(|frame| frame.vowel.is_some()));
            assert!(shown > 0.98, "{letter} at {f0_hz} Hz has a dot in {shown} of its frames");
        }
    }
}

#[test]
fn the_vowel_map_is_laid_out_like_a_vowel_chart() {
    let [i, u, a] =
        ["i", "u", "a"].map(|vowel| frames(&spoken(vowel, 0.5, 115.0, 1.0), RATE_HZ)[25].vowel.unwrap().point);
    assert!(i[0] < 8.0 && i[1] < 8.0 && u[0] > 15.0 && u[1] < 8.0 && a[1] > 13.0, "{i:?} {u:?} {a:?}");
}

#[test]
fn a_glide_gives_a_smooth_line_and_no_swapped_formants() {
    for (f0_hz, tract_scale) in SPEAKERS {
        let [from, to] = ["i", "a"].map(|vowel| formants_of(vowel, tract_scale));
        let gestures = Gesture::syllable(1.06, (1.03 * f0_hz, from), (0.97 * f0_hz, to));
        let glide = &frames(&Voice { tract_scale, ..Voice::default() }.speak(RATE_HZ, &gestures), RATE_HZ)[8..98];
        for frame in glide {
            let true_hz = std::array::from_fn(|n| from[n] + (to[n] - from[n]) * (frame.time_s as f32 - 0.03));
            assert!(error(&[*frame], true_hz) < 0.1, "{true_hz:?}: {frame:?}");
        }
        assert!(glide.windows(2).all(|pair| distance(&pair[0], &pair[1]) < 2.0), "the glide at {f0_hz} Hz jumps");
    }
}

#[test]
fn a_quieter_child_after_an_adult_is_followed_within_the_first_syllable() {
    let child: Vec<f32> = spoken("o", 0.25, 290.0, 1.45).iter().map(|sample| sample / 4.0).collect();
    let adult = |vowel| [spoken(vowel, 0.9, 110.0, 1.0), quiet_room(0.1)].concat();
    let frames = frames(&[adult("a"), adult("i"), child, quiet_room(0.15), adult("u")].concat(), RATE_HZ);
    assert!(error(&frames[210..220], formants_of("o", 1.45)) < 0.06, "{:?}", frames[215]);
    assert!(frames[218].interval().unwrap().semitones.abs() < 1.0, "the reference is the child's own");
    assert!(error(&frames[250..260], formants_of("u", 1.0)) < 0.06, "{:?}", frames[255]);
}

#[test]
fn a_voice_type_set_by_hand_is_used() {
    let settings = Settings { voice: VoiceType::Child, ..Settings::default() };
    let held = &frames_of(&events(&spoken("e", 0.5, 250.0, 1.35), RATE_HZ, settings))[10..40];
    assert!(error(held, formants_of("e", 1.35)) < 0.05 && held.iter().all(|frame| frame.tract_scale == Some(1.35)));
}

#[test]
fn a_telephone_band_gives_the_formants_within_it_and_no_others() {
    let telephone = Resampler::whole(&spoken("e", 0.6, 250.0, 1.35), RATE_HZ, 8_000);
    for (samples, rate_hz) in [(Resampler::whole(&telephone, 8_000, 48_000), 48_000), (telephone, 8_000)] {
        let held = &frames(&samples, rate_hz)[10..50];
        assert!(error(held, formants_of("e", 1.35)) < 0.05, "{rate_hz} Hz: {:?}", held[20]);
        assert!(held.iter().all(|frame| frame.formants_hz[3].is_none()), "{rate_hz} Hz: {:?}", held[20]);
    }
}
