use voicemap::{
    analyzer::{Frame, Settings},
    signal::{Resampler, synthesis::demo},
};

use crate::common::*;

/// The first vowels of the demo, over the noise floor that any recording has.
fn speech() -> Vec<f32> {
    demo(RATE_HZ).iter().zip(quiet_room(4.0)).map(|(voice, room)| voice + room).collect()
}

/// The share of frames whose F0, F1 and F2 are there in both, within `tolerance`, or absent in both.
fn agreement(a: &[Frame], b: &[Frame], tolerance: f32) -> f32 {
    assert!(a.len().abs_diff(b.len()) <= 1 && a.iter().any(|frame| frame.f0_hz.is_some()));
    let measures = |frame: &Frame| [frame.f0_hz, frame.formants_hz[0], frame.formants_hz[1]];
    let alike = |(a, b): (Option<f32>, Option<f32>)| a.zip(b).map_or(a == b, |(a, b)| (a / b - 1.0).abs() < tolerance);
    share(a.iter().zip(b).map(|(a, b)| measures(a).into_iter().zip(measures(b)).all(alike)))
}

#[test]
fn any_block_size_gives_the_same_events_to_the_bit() {
    let samples = Resampler::whole(&speech(), RATE_HZ, 44_100);
    let settings = Settings { spectrogram: true, ..with_maps() };
    let whole = events(&samples, 44_100, settings.clone());
    assert_eq!(utterances_of(&whole).len(), 4);
    for block in [1, 127, 441, 8_192] {
        assert!(whole == events_in_blocks(&samples, 44_100, settings.clone(), block), "blocks of {block}");
    }
}

#[test]
fn gain_and_dc_offset_change_nothing_but_the_level() {
    let usual = frames(&speech(), RATE_HZ);
    for (gain, offset) in [(0.01, 0.0), (3.0, 0.0), (30_000.0, 0.0), (1.0, 0.4)] {
        let changed = frames(&speech().iter().map(|sample| gain * sample + offset).collect::<Vec<_>>(), RATE_HZ);
        assert_eq!(agreement(&usual, &changed, 0.002), 1.0, "gain {gain}, offset {offset}");
        assert!((changed[40].level_db.unwrap() - usual[40].level_db.unwrap() - 20.0 * gain.log10()).abs() < 0.01);
    }
}

#[test]
fn the_sample_rate_does_not_matter() {
    let usual = frames(&speech(), RATE_HZ);
    for rate_hz in [22_050, 44_100, 48_000, 96_000, 384_000] {
        let agreeing = agreement(&usual, &frames(&Resampler::whole(&speech(), RATE_HZ, rate_hz), rate_hz), 0.01);
        assert!(agreeing > 0.98, "{rate_hz} Hz: {agreeing}");
    }
}

#[test]
fn samples_that_are_not_numbers_do_not_poison_what_follows() {
    let mut damaged = speech();
    damaged[16_000..16_003].copy_from_slice(&[f32::NAN, f32::INFINITY, f32::MIN]);
    assert!(agreement(&frames(&speech(), RATE_HZ), &frames(&damaged, RATE_HZ), 0.002) > 0.99);
}

#[test]
fn a_full_scale_sine_is_at_minus_three_decibels_and_silence_has_no_level() {
    assert!((frames(&tones(0.3, &[(440.0, 1.0)]), RATE_HZ)[15].level_db.unwrap() + 3.01).abs() < 0.05);
    for (samples, count) in [(0, 0), (1, 1), (1_600, 10)] {
        let expected: Vec<_> = (0..count).map(|n| Frame { time_s: f64::from(n) * 0.01, ..Frame::default() }).collect();
        assert_eq!(frames(&vec![0.0; samples], RATE_HZ), expected);
    }
}
