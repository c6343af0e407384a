//! What holds for any sound at all. Each case is drawn from its own seed, which a failure names.

use fastrand::Rng;
use voicemap::analyzer::{Event, Settings};
use voicemap::maps::{Map, Reading};
use voicemap::signal::Resampler;

use crate::common::*;

const RATES_HZ: [u32; 7] = [8_000, 11_025, 16_000, 22_051, 44_100, 48_000, 96_000];

/// A voice, noise, a tone, a click, an offset or silence, at any level, and now and then with samples that are none.
fn piece(random: &mut Rng) -> Vec<f32> {
    let seconds = 0.01 + 0.6 * random.f32();
    let mut samples = match random.u8(..8) {
        0 => hiss(seconds, 0.3),
        1 => tones(seconds, &[(20.0 + 7_000.0 * random.f32().powi(3), 0.5), (0.01, random.f32())]),
        2 => [vec![1.0], hiss(seconds, 0.0)].concat(),
        3 => vec![random.f32(); random.usize(..4_000)],
        _ => spoken(
            ["a", "i", "u"][random.usize(..3)],
            0.1 + seconds,
            60.0 + 500.0 * random.f32(),
            0.9 + 0.6 * random.f32(),
        ),
    };
    let (gain, ceiling) = (10f32.powf(6.0 * random.f32() - 4.0), [1.0, f32::MAX][random.usize(..2)]);
    samples.iter_mut().for_each(|sample| *sample = (gain * *sample).clamp(-ceiling, ceiling));
    if random.u8(..6) == 0 {
        samples.push([f32::NAN, f32::INFINITY, f32::MAX, 1e-42][random.usize(..4)]);
    }
    samples
}

fn is_sound(reading: &Reading, map: &Map) -> bool {
    let is_on_map = (0..2).all(|axis| (-0.01..map.grid().extent()[axis] + 0.01).contains(&reading.point[axis]));
    let under_point = map.unit_label(map.grid().nearest(reading.point));
    let agrees = |label| Some(label) == under_point && Some(label) == reading.predicted;
    is_on_map && (reading.probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-3 && reading.verdict.is_none_or(agrees)
}

#[test]
fn any_sound_gives_orderly_events_with_possible_values_at_any_block_size() {
    let (settings, mut utterances) = (with_maps(), 0);
    let Settings { vowel_map: Some(vowels), emotion_map: Some(emotions), .. } = &settings else { unreachable!() };
    for seed in 0..std::env::var("VOICEMAP_CASES").map_or(60, |count| count.parse().unwrap()) {
        let random = &mut Rng::with_seed(seed);
        let rate_hz = RATES_HZ[random.usize(..RATES_HZ.len())];
        let pieces: Vec<f32> = (0..random.u8(..7)).flat_map(|_| piece(random)).collect();
        let samples = Resampler::whole(&pieces, RATE_HZ, rate_hz);
        let (all, duration_s) =
            (events(&samples, rate_hz, settings.clone()), samples.len() as f64 / f64::from(rate_hz));
        assert!(all == events_in_blocks(&samples, rate_hz, settings.clone(), random.usize(1..3_000)), "seed {seed}");

        let frames = frames_of(&all);
        assert!((frames.len() as f64 - 100.0 * duration_s).abs() <= 1.0, "seed {seed}");
        for (number, frame) in frames.iter().enumerate() {
            let formants: Vec<f32> = frame.formants_hz.into_iter().flatten().collect();
            let is_possible = (frame.time_s - number as f64 / 100.0).abs() < 1e-9
                && frame.level_db.is_none_or(f32::is_finite)
                && frame.f0_hz.is_none_or(|hz| (50.0..=1_200.0).contains(&hz))
                && formants.is_sorted()
                && formants.iter().all(|hz| (50.0..rate_hz.min(RATE_HZ) as f32 / 2.0).contains(hz))
                && (frame.f0_hz.is_some() || formants.is_empty() && frame.vowel.is_none());
            assert!(is_possible, "seed {seed} at {rate_hz} Hz: {frame:?}");
        }
        let mut reached_s = 0.0;
        for event in &all {
            match event {
                Event::Emotion(point) => assert!(is_sound(&point.reading, emotions), "seed {seed}: {point:?}"),
                Event::Utterance(own) => {
                    let is_in_order =
                        reached_s <= own.start_s && own.start_s < own.end_s && own.end_s < duration_s + 0.011;
                    let are_sound = [(&own.vowel, vowels), (&own.emotion, emotions)]
                        .iter()
                        .all(|(reading, map)| reading.iter().all(|reading| is_sound(reading, map)));
                    let measures = format!("{:?}", own.measures);
                    assert!(is_in_order && are_sound, "seed {seed}: {own:?}");
                    assert!(!measures.contains("NaN") && !measures.contains("inf"), "seed {seed}: {measures}");
                    (reached_s, utterances) = (own.end_s, utterances + 1);
                }
                _ => {}
            }
        }
    }
    assert!(utterances > 30, "{utterances}");
}

#[test]
fn after_any_sound_and_a_pause_a_vowel_is_measured_as_ever() {
    let vowel = [quiet_room(3.0), spoken("i", 0.4, 220.0, 1.17), quiet_room(0.1)].concat();
    for seed in 0..std::env::var("VOICEMAP_CASES").map_or(40, |count| count.parse().unwrap()) {
        let random = &mut Rng::with_seed(seed);
        let before =
            (0..3).flat_map(|_| piece(random)).map(|own| if own.is_finite() { own.clamp(-1.0, 1.0) } else { own });
        let all = events(&before.chain(vowel.iter().copied()).collect::<Vec<_>>(), RATE_HZ, with_maps());
        let last = *utterances_of(&all).last().unwrap_or_else(|| panic!("seed {seed}"));
        let heard = (last.vowel.as_ref().and_then(|reading| reading.verdict), last.measures.unwrap().f0_median_hz);
        let is_right = |label: usize| with_maps().vowel_map.unwrap().labels()[label] == "i";
        assert!(heard.0.is_some_and(is_right) && (heard.1.unwrap() - 220.0).abs() < 2.0, "seed {seed}: {heard:?}");
    }
}
