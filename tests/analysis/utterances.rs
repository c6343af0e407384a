use voicemap::{analyzer::Event, signal::synthesis::demo};

use crate::common::*;

fn phrase(syllables: usize) -> Vec<f32> {
    let syllable = |n: usize| spoken(["a", "i", "o", "e"][n % 4], 0.2, [200.0, 200.0, 252.0, 200.0][n % 4], 1.17);
    (0..syllables).flat_map(|n| [syllable(n), quiet_room(0.05)].concat()).collect()
}

#[test]
fn one_word_is_an_utterance_and_a_short_pause_does_not_end_one() {
    let sound = [quiet_room(0.5), spoken("a", 0.25, 200.0, 1.17), quiet_room(0.75), phrase(8), quiet_room(0.5)];
    let events = events(&sound.concat(), RATE_HZ, with_maps());
    let found: Vec<_> = utterances_of(&events).iter().map(|utterance| [utterance.start_s, utterance.end_s]).collect();
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found.concat().iter().zip([0.5, 0.75, 1.5, 3.45]).all(|(a, b)| (a - b).abs() < 0.06), "{found:?}");
}

#[test]
fn a_faint_sound_before_the_first_word_is_no_part_of_the_utterance() {
    let murmur: Vec<f32> = spoken("u", 0.6, 400.0, 1.17).iter().map(|sample| 0.004 * sample).collect();
    let sound = [murmur, phrase(8)].concat();
    let found = events(&sound, RATE_HZ, with_maps());
    assert!(frames_of(&found)[30].speech, "the murmur alone passes for speech");
    let utterance = utterances_of(&found)[0];
    assert!((utterance.start_s - 0.6).abs() < 0.04, "{}", utterance.start_s);
    assert!(utterance.measures.unwrap().f0_range_semitones.unwrap() < 5.5, "{:?}", utterance.measures);
    assert!(found == events_in_blocks(&sound, RATE_HZ, with_maps(), 127));
}

#[test]
fn the_measures_of_a_phrase_are_those_put_in() {
    let events = events(&phrase(12), RATE_HZ, with_maps());
    let measures = utterances_of(&events)[0].measures.unwrap();
    assert!((measures.f0_median_hz.unwrap() - 202.0).abs() < 3.0, "{measures:?}");
    // A major third, and most of the semitone that each syllable falls.
    assert!((measures.f0_range_semitones.unwrap() - 4.8).abs() < 0.4, "{measures:?}");
    assert!((measures.syllables_per_s.unwrap() - 4.0).abs() < 0.2, "{measures:?}");
    let level_db = 10.0 * mean(phrase(12).iter().map(|sample| sample * sample)).log10();
    assert!((measures.level_db.unwrap() - level_db).abs() < 0.3 && measures.quality.jitter_percent.is_none());
}

#[test]
fn the_emotion_point_starts_early_and_moves_five_times_a_second() {
    let events = events(&[quiet_room(1.0), phrase(16)].concat(), RATE_HZ, with_maps());
    let points = events.iter().filter_map(|event| if let Event::Emotion(point) = event { Some(point) } else { None });
    let times: Vec<f64> = points.map(|point| point.time_s).collect();
    assert!(times[0] < 1.3 && times[times.len() - 1] > 4.7, "{times:?}");
    assert!(times.windows(2).all(|pair| pair[1] - pair[0] < 0.201), "{times:?}");
}

#[test]
fn speech_without_a_pause_is_cut_into_utterances_that_lose_none_of_it() {
    let events = events(&phrase(180), RATE_HZ, with_maps());
    let lengths: Vec<f64> =
        utterances_of(&events).iter().map(|utterance| utterance.end_s - utterance.start_s).collect();
    assert!(lengths.iter().all(|&seconds| seconds <= 20.0) && lengths.iter().sum::<f64>() > 44.5, "{lengths:?}");
}

#[test]
fn a_child_is_told_from_an_adult() {
    for (f0_hz, scale, is_child) in [(115.0, 1.0, false), (210.0, 1.15, false), (280.0, 1.45, true)] {
        let events =
            events(&["a", "e", "i"].map(|vowel| spoken(vowel, 0.3, f0_hz, scale)).concat(), RATE_HZ, with_maps());
        assert_eq!(utterances_of(&events)[0].sounds_like_child, is_child, "{f0_hz} Hz");
    }
}

#[test]
fn noise_hum_tones_and_music_get_no_dot_and_no_verdict() {
    let hum = |mains_hz: f32| (1..20).map(|n| (mains_hz * n as f32, 0.05 / n as f32)).collect::<Vec<_>>();
    let chord = |root_hz: f32| {
        let partials =
            [1.0, 1.26, 1.498].map(|ratio| (1..6).map(move |n| (root_hz * ratio * n as f32, 0.08 / n as f32)));
        tones(0.5, &partials.into_iter().flatten().collect::<Vec<_>>())
    };
    let breath = hiss(1.0, 0.1).iter().enumerate().map(|(n, x)| x * (n as f32 / 5_093.0).sin()).collect();
    let sounds = [
        ("silence", vec![0.0; 48_000]),
        ("hiss", hiss(3.0, 0.1)),
        ("a breath", breath),
        ("50 Hz hum", tones(3.0, &hum(50.0))),
        ("60 Hz hum", tones(3.0, &hum(60.0))),
        ("a low tone", tones(3.0, &[(220.0, 0.3)])),
        ("a high tone", tones(3.0, &[(1_000.0, 0.3)])),
        ("chords", [196.0, 262.0, 294.0, 196.0].map(chord).concat()),
    ];
    for (name, sound) in sounds {
        for lead_in in [Vec::new(), [&demo(RATE_HZ)[..14_000], &quiet_room(1.125)].concat()] {
            let (from, events) =
                (lead_in.len() / 160, events(&[lead_in, sound.clone()].concat(), RATE_HZ, with_maps()));
            assert!(frames_of(&events)[from..].iter().all(|frame| frame.vowel.is_none()), "{name} got a dot");
            let later = utterances_of(&events).into_iter().filter(|utterance| utterance.end_s > from as f64 / 100.0);
            assert!(
                later.flat_map(|own| &own.emotion).all(|reading| reading.verdict.is_none()),
                "{name} got a verdict"
            );
        }
    }
}
