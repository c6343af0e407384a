use std::ops::Range;

use voicemap::formats::audio::{Sound, write_wav};
use voicemap::signal::synthesis::{FIVE_VOWELS, vowel};

use crate::common::*;

const KINDS: [&str; 2] = ["buzz", "hiss"];

/// Lists the clips in `name`.csv, four to a source.
fn record(desk: &Desk, name: &str, clips: Range<usize>, rate_hz: u32) {
    let mut lines = "path,speaker,label\n".to_owned();
    for clip in clips {
        let mut random = fastrand::Rng::with_seed(clip as u64);
        let (f0_hz, gain) = (60.0 + 60.0 * random.f32(), 0.02 + 0.4 * random.f32());
        let buzz = |n: u32| (n as f32 * f0_hz / rate_hz as f32).fract() - 0.5;
        let samples =
            (0..rate_hz / 4).map(|n| gain * [buzz(n) + 0.02 * random.f32(), random.f32() - 0.5][clip % 2]).collect();
        let mut file = std::fs::File::create(desk.path(&format!("{clip}.wav"))).unwrap();
        write_wav(&mut file, &Sound { samples, rate_hz }).unwrap();
        lines += &format!("{clip}.wav,A-{},{}\n", clip / 4, KINDS[clip % 2]);
    }
    desk.write(&format!("{name}.csv"), lines);
}

#[test]
fn clips_at_another_rate_are_told_apart_by_each_kind_of_features() {
    let desk = Desk::new();
    record(&desk, "known", 0..20, 16_000);
    record(&desk, "new", 20..28, 44_100);
    for (options, fact) in [("", "texture ("), (" --features wavelets", "nearest training clips")] {
        desk.run(&format!("train sound known.csv --out a.vmap{options}")).unwrap();
        let facts = desk.run("inspect a.vmap").unwrap().out;
        assert!(facts.contains(fact), "{facts}");
        let answers = desk.run("classify new.csv --map a.vmap").unwrap().out;
        assert_eq!(
            (column(&answers, "predicted"), &*column(&answers, "path")[0]),
            (KINDS.repeat(4).iter().map(|&kind| kind.into()).collect(), "20.wav"),
            "{options}"
        );
    }
    desk.refuses("evaluate known.csv --map a.vmap", "speakers that the map was trained on");
    assert!(desk.run("evaluate new.csv --map a.vmap").unwrap().out.starts_with("Accuracy 100.0 %"));
}

#[test]
fn a_missing_clip_loses_no_other_result_and_no_clip_is_overwritten() {
    let desk = Desk::new();
    record(&desk, "known", 0..12, 16_000);
    std::fs::remove_file(desk.path("1.wav")).unwrap();
    desk.refuses("train sound known.csv --out 0.wav", "would be lost");
    desk.refuses("train sound known.csv --out a.vmap", "1.wav: there is no such file");
    desk.refuses("classify known.csv --map a.vmap --out answers.csv", "1 of 12 files failed");
    assert_eq!(column(&desk.read("answers.csv"), "predicted")[..4], ["buzz", "", "buzz", "hiss"]);
}

#[test]
fn a_voice_set_tells_vowels_apart_and_a_clip_with_no_speech_is_a_kind_of_its_own() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(2));
    let mut lines = ["path,label\n".to_owned(), "path\n".to_owned()];
    for clip in 0..21 {
        let (label, formants) = FIVE_VOWELS[clip % 3];
        let (label, gain) = if clip % 3 == 1 { ("quiet", 0.0) } else { (label, 1.0) };
        let spoken =
            [vec![0.0; 3_200], vowel(16_000, 0.4, 110.0 + 40.0 * random.f32(), formants), vec![0.0; 3_200]].concat();
        let samples = spoken.iter().map(|sample| gain * sample + 1e-3 * (random.f32() - 0.5)).collect();
        let mut file = std::fs::File::create(desk.path(&format!("{clip}.wav"))).unwrap();
        write_wav(&mut file, &Sound { samples, rate_hz: 16_000 }).unwrap();
        lines[clip / 18] += &if clip < 18 { format!("{clip}.wav,{label}\n") } else { format!("{clip}.wav\n") };
    }
    desk.write("known.csv", &lines[0]);
    desk.write("new.csv", &lines[1]);
    desk.run("train sound known.csv --features formants --out a.vmap").unwrap();
    assert_eq!(column(&desk.run("classify new.csv --map a.vmap").unwrap().out, "predicted"), ["a", "quiet", "i"]);
}
