//! Recordings as people have them, through the commands.

use voicemap::formats::audio::{Resolution, WavFormat};
use voicemap::signal::Resampler;

use crate::desk::{Desk, column};
use crate::spoken;

type Saving = fn(&Desk, &str, &[f32]);

fn on_channels<const N: usize>(desk: &Desk, name: &str, samples: &[f32], gains: [f32; N]) {
    let interleaved: Vec<f32> = samples.iter().flat_map(|sample| gains.map(|gain| gain * sample)).collect();
    desk.record_as(name, WavFormat { rate_hz: 16_000, channels: N, resolution: Resolution::Bits24 }, &interleaved);
}

/// Ways to save a recording that change none of its samples, each with a file name that has `#` for the take's number.
const LOSSLESS: [(&str, Saving); 6] = [
    ("#.wav", Desk::record),
    ("Přání\u{a0}и\u{a0}声\u{a0}#.WAV", |desk, name, samples| {
        desk.record_as(name, WavFormat::float(16_000, 1), samples)
    }),
    ("#/take.mp3", |desk, name, samples| on_channels(desk, name, samples, [0.0, 1.0])),
    ("#", |desk, name, samples| on_channels(desk, name, samples, [1.0, -1.0])),
    ("#.x.wav", |desk, name, samples| on_channels(desk, name, samples, [0.0, 0.01, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0])),
    ("#..wav", |desk, name, samples| {
        let format = WavFormat::float(16_000, 1);
        let mut unfinished = format.header();
        format.encode(samples, &mut unfinished);
        desk.write(name, unfinished);
    }),
];

#[test]
fn every_command_gives_the_clean_result_however_the_recordings_were_saved() {
    let takes: Vec<Vec<f32>> = (0..6).map(|take| spoken(take % 2 * 2, 100.0 + 9.0 * take as f32)).collect();
    let results = LOSSLESS.map(|(pattern, save)| {
        let (desk, mut manifest) = (Desk::new(), "path,speaker,label\n".to_owned());
        for (number, take) in takes.iter().enumerate() {
            let name = pattern.replace('#', &number.to_string()).replace('\u{a0}', " ");
            save(&desk, &name, take);
            manifest += &format!("{name},A-{},{}\n", number / 2, ["a", "i"][number % 2]);
        }
        desk.write("takes.csv", manifest);
        let quietly = |line: &str| {
            let said = desk.run(line).unwrap();
            assert_eq!(said.messages, "", "{pattern}");
            said.out
        };
        quietly(&format!("analyze {} --out out", pattern.replace('#', "0")));
        let mut analysed: Vec<_> =
            std::fs::read_dir(desk.path("out")).unwrap().map(|own| own.unwrap().path()).collect();
        analysed.sort();
        desk.run("train vowel takes.csv --grid 4x4 --augment 1 --out own.vmap").unwrap();
        let classified = quietly("classify takes.csv --map five-vowels");
        assert_eq!(column(&classified, "verdict"), ["a", "i"].repeat(3), "{pattern}");
        let mut results = vec![desk.read("own.vmap"), quietly("compare takes.csv --map five-vowels")];
        results.extend(analysed.iter().map(|path| std::fs::read_to_string(path).unwrap()));
        (results, column(&classified, "p_a"))
    });
    for (result, (pattern, _)) in results.iter().zip(LOSSLESS) {
        assert!(result.0.len() == 5 && *result == results[0], "{pattern}");
    }
}

#[test]
fn any_rate_and_a_clipped_quiet_or_coarse_recording_give_the_same_pitch_and_vowel() {
    let (desk, clean) = (Desk::new(), spoken(0, 120.0));
    let peak = clean.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    let changed = |change: &dyn Fn(f32) -> f32| clean.iter().map(|sample| change(sample / peak)).collect::<Vec<_>>();
    let mut takes = vec![
        (16_000, changed(&|sample| (2.0 * sample).clamp(-1.0, 1.0))),
        (16_000, changed(&|sample| sample / 1_000.0)),
        (16_000, changed(&|sample| (sample * 127.0).round() / 128.0)),
    ];
    takes.extend([8_000, 11_025, 44_100, 384_000].map(|rate_hz| (rate_hz, Resampler::whole(&clean, 16_000, rate_hz))));
    for (number, (rate_hz, samples)) in takes.iter().enumerate() {
        desk.record_as("take.wav", WavFormat::float(*rate_hz, 1), samples);
        desk.run("analyze take.wav --out .").unwrap();
        let [utterance] = &desk.rows("take.utterances.csv")[..] else { panic!("take {number}") };
        let f0_hz: f32 = utterance["f0_median_hz"].parse().unwrap();
        assert!(utterance["vowel"] == "a" && (f0_hz - 120.0).abs() < 1.0, "take {number}: {utterance:?}");
    }
}

#[test]
fn recordings_with_nothing_in_them_get_no_value_and_change_no_other_result() {
    let desk = Desk::new();
    let hollow =
        [vec![], vec![0.3], vec![0.0; 8_000], vec![0.5; 8_000], vec![f32::NAN; 8_000], vec![f32::INFINITY; 800]];
    let [mut good, mut mixed] = [(); 2].map(|()| "path,speaker,label\n".to_owned());
    for (number, samples) in hollow.iter().enumerate() {
        desk.record_as(&format!("hollow{number}.wav"), WavFormat::float(16_000, 1), samples);
        desk.record(&format!("{number}.wav"), &spoken(number % 2 * 2, 100.0 + 9.0 * number as f32));
        let row = format!("{number}.wav,A-1,{}\n", ["a", "i"][number % 2]);
        good += &row;
        mixed += &format!("hollow{row}{row}");

        desk.run(&format!("analyze hollow{number}.wav --out .")).unwrap();
        assert!(desk.rows(&format!("hollow{number}.utterances.csv")).is_empty());
        for frame in desk.rows(&format!("hollow{number}.frames.csv")) {
            let is_measured = |name: &String| !["time_s", "level_db", "speech"].contains(&name.as_str());
            assert!(frame["speech"] == "0" && frame.iter().all(|(name, cell)| !is_measured(name) || cell.is_empty()));
        }
    }
    desk.write("good.csv", good);
    desk.write("mixed.csv", mixed);
    desk.run("train sound good.csv --out texture.vmap").unwrap();
    desk.run("train sound good.csv --features wavelets --out wavelets.vmap").unwrap();
    for map in ["five-vowels", "emotion", "texture.vmap", "wavelets.vmap"] {
        let [good, mixed] =
            ["good", "mixed"].map(|name| desk.run(&format!("classify {name}.csv --map {map}")).unwrap().out);
        assert!(mixed.lines().step_by(2).eq(good.lines()), "{map}: {mixed}");
        assert!(column(&mixed, "verdict").iter().step_by(2).all(String::is_empty), "{map}: {mixed}");
    }
    let [good, mixed] = ["good", "mixed"].map(|name| {
        desk.run(&format!("train vowel {name}.csv --grid 4x4 --augment 0 --out {name}.vmap")).unwrap();
        let compared = desk.run(&format!("compare {name}.csv --map five-vowels")).unwrap().out;
        let units = voicemap::formats::vmap::read(desk.path(&format!("{name}.vmap"))).unwrap().parts().som.clone();
        (["success_rate", "distance", "counted"].map(|heading| column(&compared, heading)), units)
    });
    assert_eq!(good, mixed);
}

#[test]
fn every_command_says_that_a_recording_is_cut_short() {
    let desk = Desk::new();
    desk.record("i.wav", &spoken(2, 120.0));
    desk.record("a.wav", &spoken(0, 120.0));
    let whole = std::fs::read(desk.path("a.wav")).unwrap();
    desk.write("a.wav", &whole[..whole.len() - 2_001]);
    desk.write("takes.csv", "path,label\na.wav,a\ni.wav,i\na.wav,a\ni.wav,i\n");
    desk.write("neutral.csv", "path,label\na.wav,Neutral\ni.wav,nuetral\n");
    let messages = desk.run("classify takes.csv --map emotion --calibration neutral.csv").unwrap().messages;
    assert!(messages.contains("left out 1 recordings that are not labelled neutral"), "{messages}");
    for line in [
        "analyze a.wav --out .",
        "analyze i.wav --calibration neutral.csv --out .",
        "classify takes.csv --map five-vowels",
        "compare takes.csv --map five-vowels",
        "evaluate takes.csv --map five-vowels",
        "train vowel takes.csv --grid 3x3 --out own.vmap",
        "train sound takes.csv --out own.vmap",
    ] {
        let messages = desk.run(line).unwrap().messages;
        assert!(messages.contains("a.wav: the file is cut short"), "{line}: {messages}");
    }
}
