//! Hints, resynthesis, turns and adapting.

use std::collections::BTreeMap;

use voicemap::catalog;
use voicemap::features::{Aspect, Delivery, Features};
use voicemap::formats::audio::Sound;
use voicemap::maps::{Map, Norm, Reading};
use voicemap::practice::emotions::Said;
use voicemap::practice::emotions::hints::{Everyday, closing, gaps, hints};
use voicemap::practice::emotions::melody::mean_gap_semitones;
use voicemap::practice::emotions::turns::{Outcome, hardness, next_turn};
use voicemap::signal::{Resampler, resynthesis::Change, synthesis::demo};
use voicemap::training::adapt;

use crate::common::*;
use crate::recorded_emotions::{map_and_listener, mean_recall, ravdess};

/// The demo's lively phrase, with room to be louder.
fn phrase(rate_hz: u32) -> Said {
    let quiet: Vec<f32> = demo(RATE_HZ)[184_000..240_000].iter().map(|sample| 0.2 * sample).collect();
    Said::new(Sound { samples: Resampler::whole(&quiet, RATE_HZ, rate_hz), rate_hz }).unwrap()
}

fn again(said: &Said, change: Change) -> Said {
    Said::new(said.changed(&change)).unwrap()
}

#[test]
fn resynthesis_changes_what_it_is_asked_to_and_little_else() {
    for said in [16_000, 44_100].map(phrase) {
        let (none, before) = (Change::default(), said.delivery);
        for (change, expected) in [
            (none, before),
            (
                Change { shift_semitones: -4.0, ..none },
                Delivery { pitch_semitones: before.pitch_semitones - 4.0, ..before },
            ),
            (Change { range_ratio: 0.5, ..none }, Delivery { range_semitones: before.range_semitones / 2.0, ..before }),
            (Change { length_ratio: 1.4, ..none }, Delivery { duration_s: before.duration_s * 1.4, ..before }),
            (Change { gain_db: 6.0, ..none }, Delivery { level_db: before.level_db + 6.0, ..before }),
        ] {
            let found = again(&said, change).delivery;
            let measures =
                |own: Delivery| [own.pitch_semitones, own.range_semitones, own.level_db / 3.0, own.duration_s * 5.0];
            let misses = measures(found).into_iter().zip(measures(expected)).map(|(a, b)| (a - b).abs());
            assert!(misses.fold(0.0, f32::max) < 0.6, "{change:?}: {found:?}");
        }
        let loudest = said.changed(&Change { gain_db: 60.0, ..none });
        assert!(loudest.samples.iter().all(|sample| sample.abs() < 1.0), "it never clips");
    }
    assert!(Change::default().apply(&[], RATE_HZ, &[]).is_empty());
}

#[test]
fn a_copy_lies_on_its_model_whatever_its_pitch_and_pace_and_a_monotone_does_not() {
    let model = phrase(RATE_HZ);
    let gap =
        |change| mean_gap_semitones(&model.melody.semitones(), &again(&model, change).melody.aligned_to(&model.melody));
    let other_voice = Change { shift_semitones: -7.0, length_ratio: 0.75, ..Change::default() };
    assert!(gap(other_voice).unwrap() < 0.5, "{:?}", gap(other_voice));
    assert!(gap(Change { range_ratio: 0.1, ..other_voice }).unwrap() > 1.8);
}

#[test]
fn hints_follow_the_norms_and_not_the_name_of_the_emotion() {
    let take = Delivery {
        range_semitones: 4.0,
        syllables: 10.0,
        duration_s: 2.0,
        ending_semitones: 0.0,
        ..phrase(RATE_HZ).delivery
    };
    let norms = |range: f32, syllables_per_s: f32| {
        Aspect::ALL.map(|aspect| match aspect {
            Aspect::Range => Norm { usual: range, spread: 2.0, ..Norm::default() },
            Aspect::Pace => Norm { usual: syllables_per_s.ln(), spread: 0.2, ..Norm::default() },
            _ => Norm::default(),
        })
    };
    let advice = |own| {
        let found = hints(gaps(&take, Everyday::default(), &[own, norms(4.0, 5.0)], 0), 2);
        found.iter().map(|gap| format!("{}. {}", gap.advice(), gap.reason("pleasure"))).collect::<Vec<_>>()
    };
    let wider = "Let your voice rise and fall more. You moved a major third, and happy takes move about a major sixth.";
    assert_eq!(advice(norms(9.0, 5.0)), [wider]);
    assert_eq!(
        advice(norms(4.5, 3.0)),
        ["Slow down. You said 5.0 syllables a second, and happy takes have about 3.0."]
    );
    assert_eq!(advice(norms(4.5, 5.2)), [""; 0]);
}

#[test]
fn what_is_missed_gets_more_turns_and_unsure_is_no_miss() {
    use Outcome::*;
    let hardnesses = [[Right; 4], [Missed; 4], [Unsure; 4]].map(|tries| hardness(&tries));
    assert_eq!((hardnesses, hardness(&[])), ([0.1, 0.9, 0.5], 0.5));
    assert_eq!(hardness(&[[Missed; 6], [Right; 6]].concat()), hardness(&[Right; 6]), "old misses are forgiven");
    let (mut random, mut turns) = (fastrand::Rng::with_seed(1), [0; 3]);
    (0..900).for_each(|_| turns[next_turn(&hardnesses, None, &mut random)] += 1);
    assert!(turns[0] > 100 && turns[2] > 3 * turns[0] / 2 && turns[1] > 5 * turns[0] / 2, "{turns:?}");
}

/// Each RAVDESS actor's neutral sentence is given as a take of each other emotion, beside its second recording as the
/// everyday voice. Each hint is then followed by resynthesis, and measured again.
#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn following_a_hint_moves_its_measure_towards_the_target() {
    let (map, listener) = map_and_listener("emotion");
    let mut neutral: BTreeMap<String, Vec<Said>> = BTreeMap::new();
    for (row, sound) in recordings("emotion/ravdess.csv", |row| row["label"] == "neutral" && row["text"] == "1") {
        neutral.entry(row["speaker"].clone()).or_default().push(Said::new(sound).unwrap());
    }
    let probability = |sound: &Sound, label: usize| {
        map.read(&listener.hear(&sound.samples, sound.rate_hz).unwrap().whole.unwrap(), None).probabilities[label]
    };
    let (mut closed, mut gains): (BTreeMap<&str, Vec<f32>>, Vec<f32>) = Default::default();
    for takes in neutral.values() {
        let (take, everyday) = (&takes[0], Everyday::like(&takes[1].delivery));
        for target in (0..map.labels().len()).filter(|&label| map.labels()[label] != "neutral") {
            let measured = |said: &Said| gaps(&said.delivery, everyday, map.norms(), target);
            for hint in hints(measured(take), Aspect::ALL.len()) {
                let after = measured(&again(take, closing(&[hint]))).into_iter().find(|gap| gap.aspect == hint.aspect);
                let left = (after.unwrap().measured - hint.aim).abs() / (hint.measured - hint.aim).abs();
                closed.entry(hint.aspect.name()).or_default().push(1.0 - left);
            }
            let followed = take.changed(&closing(&hints(measured(take), 2)));
            gains.push(probability(&followed, target) - probability(&take.sound, target));
        }
    }
    assert!(closed.len() >= 6, "{:?}", closed.keys());
    for (aspect, shares) in closed {
        let (nearer, typical) = (share(shares.iter().map(|&own| own > 0.0)), mean(shares.iter().copied()));
        println!("{aspect}: {} hints, {nearer:.2} came nearer, closing {typical:.2} of the gap", shares.len());
        assert!(nearer > 0.9 && typical > 0.5, "{aspect}: {shares:?}");
    }
    let (rose, gain) = (share(gains.iter().map(|&gain| gain > 0.0)), mean(gains.iter().copied()));
    println!("the emotion's probability rose in {rose:.2} of {} takes, by {gain:.3} on average", gains.len());
    assert!(rose > 0.8);
}

/// Mean recall among the speakers' own four emotions, and the % of verdicts given and right.
fn scores(answers: &[(usize, Reading)], map: &Map) -> [f32; 3] {
    let named: Vec<_> =
        answers.iter().map(|(label, reading)| (map.labels()[*label].as_str(), reading.clone())).collect();
    let verdicts = || answers.iter().map(|(label, reading)| reading.verdict.map(|own| own == *label));
    let [given, right] = [share(verdicts().map(|own| own.is_some())), share(verdicts().flatten())];
    [mean_recall(map, &named), 100.0 * given, 100.0 * right]
}

/// Adapts to each RAVDESS actor from up to three takes of each emotion in one sentence, and scores the other sentence.
#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn adapting_helps_on_an_unseen_speakers_other_sentence() {
    for name in ["emotion", "emotion-neural"] {
        let map = catalog::map(name).unwrap();
        let mut speakers: BTreeMap<String, [Vec<(Features, usize)>; 2]> = BTreeMap::new();
        for (row, heard) in ravdess(name) {
            let label = map.labels().iter().position(|label| *label == row["label"]).unwrap();
            let features = heard.whole.clone().unwrap();
            speakers.entry(row["speaker"].clone()).or_default()[usize::from(row["text"] == "1")]
                .push((features, label));
        }
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (given, other) in speakers.values().flat_map(|[one, two]| [(one, two), (two, one)]) {
            let few = (0..map.labels().len()).flat_map(|label| given.iter().filter(move |own| own.1 == label).take(3));
            let adapted = adapt(&map, &few.cloned().collect::<Vec<_>>(), None).unwrap();
            before.extend(other.iter().map(|(features, label)| (*label, map.read(features, None))));
            after.extend(other.iter().map(|(features, label)| (*label, adapted.read(features, None))));
        }
        let (before, after) = (scores(&before, &map), scores(&after, &map));
        println!("{}: recall, given and right {before:.1?}, and adapted {after:.1?}", map.card().name);
        assert!(after[0] > before[0] + 8.0 && after[2] > 80.0, "{before:?} and {after:?}");
    }
}

/// There are no children's emotions to test on, so a seven-year-old's sentences are resynthesized in four manners:
/// the fewest that the view lets a map of five emotions be adapted from.
#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn adapting_lets_a_map_of_adults_judge_a_child() {
    let (map, listener) = map_and_listener("emotion");
    let low_and_slow = Change { shift_semitones: -1.0, range_ratio: 0.4, length_ratio: 1.2, ..Change::default() };
    let high_and_lively = Change { shift_semitones: 9.0, range_ratio: 1.5, ..Change::default() };
    let sharp_and_quick = Change { shift_semitones: 3.0, length_ratio: 0.8, brightness_db: 8.0, ..Change::default() };
    let manners = [
        ("sadness", low_and_slow),
        ("pleasure", high_and_lively),
        ("anger", sharp_and_quick),
        ("neutral", Change::default()),
    ];
    let mut takes = Vec::new();
    for (_, sound) in recordings("children.csv", |row| row["speaker"] == "c0049") {
        let said = Said::new(sound).unwrap();
        for (emotion, change) in manners {
            let features = listener.hear(&said.changed(&change).samples, RATE_HZ).unwrap().whole.unwrap();
            takes.push((features, map.labels().iter().position(|own| own == emotion).unwrap()));
        }
    }
    let (given, others) = takes.split_at(3 * manners.len());
    let right = |map: &Map| share(others.iter().map(|(own, label)| map.read(own, None).predicted == Some(*label)));
    let adapted = adapt(&map, given, None).unwrap();
    println!("right: {:.2}, and adapted {:.2}", right(&map), right(&adapted));
    assert!(right(&adapted) > right(&map) + 0.25, "{} and {}", right(&map), right(&adapted));
    assert!(map.card().adults_only && !adapted.card().adults_only);
}
