//! Guards the accuracy of pitch, formants and vowels on real recordings. Each limit is the best peer's figure.

use voicemap::{
    analyzer::{Frame, Settings},
    catalog,
    features::FeatureSet,
    formats::manifest,
    maps::MapKind,
    signal::Resampler,
    training::{Examples, Listener, Recipe, cross_validate},
};

use crate::common::*;

fn nearest(frames: &[Frame], time_s: f32) -> &Frame {
    &frames[((time_s * 100.0).round() as usize).min(frames.len() - 1)]
}

fn number(row: &Row, column: &str) -> Option<f32> {
    row[column].parse().ok()
}

/// The % of frames that are wrong against a laryngograph, and the mean error in cents of the others.
fn pitch_errors(keep: impl Fn(&Row) -> bool, speed: f32, alter: impl Fn(&mut [f32], u32)) -> (f32, f32) {
    let mut pairs = Vec::new();
    for (row, mut sound) in recordings("pitch/fda.csv", keep) {
        alter(&mut sound.samples, sound.rate_hz);
        let frames = frames_of(&events(&sound.samples, (sound.rate_hz as f32 * speed) as u32, Settings::default()));
        for (n, hz) in std::fs::read_to_string(data("pitch").join(&row["reference"])).unwrap().lines().enumerate() {
            let found_hz = nearest(&frames, n as f32 * 0.015 / speed).f0_hz.unwrap_or(0.0);
            pairs.push((found_hz, speed * hz.trim().parse::<f32>().unwrap()));
        }
    }
    let close = pairs.iter().filter(|(found, truth)| (found - truth).abs() < 0.2 * truth);
    let wrong = share(pairs.iter().map(|(found, truth)| (found - truth).abs() > 0.2 * truth));
    (100.0 * wrong, mean(close.map(|(found, truth)| 1_200.0 * (found / truth).log2().abs())))
}

fn add_noise(samples: &mut [f32], noise: &[f32], snr_db: f32) {
    let power = |sound: &[f32]| mean(sound.iter().map(|sample| sample * sample));
    let gain = (power(samples) / power(noise) / 10f32.powf(snr_db / 10.0)).sqrt();
    let start = samples.len() * 7 % noise.len();
    samples.iter_mut().zip(noise.iter().cycle().skip(start)).for_each(|(sample, noise)| *sample += gain * noise);
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn pitch_agrees_with_a_laryngograph_as_well_as_any_peer() {
    let (wrong, cents) = pitch_errors(|_| true, 1.0, |_, _| {});
    assert!(wrong <= 4.47 && cents <= 25.2, "clean: {wrong} % wrong, {cents} cents");
    let (wrong, _) = pitch_errors(|row| row["group"] == "woman", 1.6, |_, _| {});
    assert!(wrong <= 5.19, "a child's range: {wrong} %");
    let babble = voicemap::formats::audio::read(data("noise/babble.flac")).unwrap();
    let babble = Resampler::whole(&babble.samples, babble.rate_hz, 20_000);
    let (wrong, _) = pitch_errors(|_| true, 1.0, |samples, _| add_noise(samples, &babble, 10.0));
    assert!(wrong <= 10.5, "babble: {wrong} %");
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn formants_are_as_good_untold_as_praat_s_when_told_the_voice() {
    for (group, limit) in [("man", 2.21), ("woman", 2.84), ("child", 3.75)] {
        let mut errors = Vec::new();
        for (row, sound) in recordings("vowels/hillenbrand.csv", |row| row["group"] == group) {
            let frames = frames_of(&events(&sound.samples, sound.rate_hz, Settings::default()));
            let [start_s, end_s] = ["start_s", "end_s"].map(|column| number(&row, column).unwrap());
            for (point, n) in (20..=80).step_by(10).flat_map(|point| [(point, 0), (point, 1)]) {
                let found_hz = nearest(&frames, start_s + (end_s - start_s) * point as f32 / 100.0).formants_hz[n];
                let true_hz = number(&row, &format!("f{}_{point}", n + 1));
                errors.extend(true_hz.map(|true_hz| found_hz.map_or(50.0, |hz| 100.0 * (hz / true_hz - 1.0).abs())));
            }
        }
        let error = mean(errors.into_iter());
        assert!(error <= limit, "{group}: {error} %");
    }
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn the_dot_shows_in_a_word_s_vowel_and_not_in_its_consonants() {
    let (mut inside, mut outside) = (Vec::new(), Vec::new());
    for (row, sound) in recordings("vowels/hillenbrand.csv", |_| true).into_iter().step_by(5) {
        let [start_s, end_s] = ["start_s", "end_s"].map(|column| f64::from(number(&row, column).unwrap()));
        for frame in frames(&sound.samples, sound.rate_hz) {
            match (frame.time_s - start_s).min(end_s - frame.time_s) {
                depth_s if depth_s > 0.02 => inside.push(frame.vowel.is_some()),
                depth_s if depth_s < -0.02 => outside.push(frame.vowel.is_some()),
                _ => {}
            }
        }
    }
    let [inside, outside] = [inside, outside].map(|dots| share(dots.into_iter()));
    assert!(inside > 0.98 && outside < 0.05, "{inside} in the vowel, {outside} around it");
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn vowels_of_unseen_speakers_are_recognised_with_half_the_errors_of_praat_and_lda() {
    for (corpus, limit) in [("hillenbrand", 94.2), ("vietnamese", 94.2)] {
        let entries = manifest::read(data(&format!("vowels/{corpus}.csv"))).unwrap();
        let (recipe, listener) =
            (Recipe::new(FeatureSet::Contours), Listener::new(FeatureSet::Contours, None).unwrap());
        let mut examples = Examples::new(&entries, MapKind::Vowel).unwrap();
        examples.listen(&entries, &listener, &recipe, &|_, heard| assert!(heard.is_ok()));
        let recall = cross_validate(&examples, &recipe, 4, false).unwrap().score.mean_recall;
        assert!(recall >= limit, "{corpus}: {recall} %");
    }
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn the_five_vowel_map_is_no_worse_on_vietnamese_than_praat_and_lda() {
    let map = catalog::map("five-vowels").unwrap();
    let listener = Listener::new(map.feature_set(), None).unwrap();
    let right = share(recordings("vowels/vietnamese.csv", |_| true).iter().map(|(row, sound)| {
        let heard = listener.hear(&sound.samples, sound.rate_hz).unwrap().whole;
        heard
            .and_then(|vowel| map.read(&vowel, None).predicted)
            .is_some_and(|label| map.labels()[label] == row["label"])
    }));
    assert!(right >= 0.476, "{right}");
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn a_held_vowel_healthy_or_not_is_one_whole_utterance() {
    let held = recordings("sustained.csv", |_| true);
    let whole = share(held.iter().map(|(_, sound)| {
        let events = events(&sound.samples, sound.rate_hz, with_maps());
        let seconds = sound.samples.len() as f64 / f64::from(sound.rate_hz);
        matches!(utterances_of(&events)[..], [only] if only.end_s - only.start_s > 0.9 * seconds)
    }));
    // Two of the 30 are not: a paralysed voice with two pitches at once, and one with hardly any overtones.
    assert!(whole > 0.93, "{whole}");
}
