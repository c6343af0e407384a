//! Makes the five-vowel map's training set: `five-vowels VOWELS FOLDER`, where VOWELS is the data's folder of that name.
//!
//! No recordings of these languages may be trained on, so speakers of every size are made from published means.
//! The nearest English vowels add what real voices have and the synthesizer lacks.

use std::{error::Error, path::PathBuf};

use fastrand::Rng;
use voicemap::signal::{
    ANALYSIS_RATE_HZ,
    synthesis::{FIVE_VOWELS, Gesture, Voice, normal},
};

/// Spanish, Greek and Hebrew. Spanish is there twice, as the likeliest language of the three.
const TABLES: [&str; 4] = ["b95", "b95", "f99", "a96"];
const SPEAKERS: u64 = 320;
/// Heed, head, hayed, hod, hoed and who'd, and their weights. Together they count about half as much as the others.
const ENGLISH: [(&str, &str, &str); 6] = [
    ("iy", "i", "1.6"),
    ("eh", "e", "0.8"),
    ("ei", "e", "0.8"),
    ("ah", "a", "1.6"),
    ("oa", "o", "1.6"),
    ("uw", "u", "1.6"),
];
/// The tract scale and F0 of men, women, ten-year-olds and five-year-olds.
const SIZES: [(f32, f32); 4] = [(1.0, 120.0), (1.17, 210.0), (1.33, 245.0), (1.5, 285.0)];
/// How speakers of one size differ in ln F1 to ln F3 of one vowel, as in Peterson and Barney's data.
const SCATTER: [f32; 3] = [0.075, 0.065, 0.05];

#[derive(serde::Deserialize)]
struct Mean {
    sex: String,
    vowel: String,
    f1: f32,
    f2: f32,
}

#[derive(serde::Deserialize)]
struct Word {
    path: String,
    speaker: String,
    label: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    let folders: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [vowels, out] = &folders[..] else { return Err("usage: five-vowels VOWELS FOLDER".into()) };
    let mut manifest = csv::Writer::from_path(out.join("five-vowels.csv"))?;
    manifest.write_record(["path", "speaker", "label", "weight"])?;
    for word in csv::Reader::from_path(vowels.join("hillenbrand.csv"))?.deserialize() {
        let Word { path, speaker, label } = word?;
        if let Some((_, vowel, weight)) = ENGLISH.into_iter().find(|(english, ..)| *english == label) {
            manifest.write_record([&vowels.join(path).to_string_lossy(), speaker.as_str(), vowel, weight])?;
        }
    }
    for speaker in 0..SPEAKERS {
        let mut random = Rng::with_seed(speaker);
        let mut vary = |spread: f32| (spread * normal(&mut random)).exp();
        let table = vowels.join(format!("tables/{}.csv", TABLES[speaker as usize / SIZES.len() % TABLES.len()]));
        let means: Vec<Mean> = csv::Reader::from_path(table)?.deserialize().collect::<Result<_, _>>()?;
        let (scale, f0_hz) = SIZES[speaker as usize % SIZES.len()];
        let (tract_scale, f0_hz) = (scale * vary(0.05), f0_hz * vary(0.18));
        let (open_share, bandwidth_scale) = (0.62 * vary(0.15), vary(0.25));
        let voice =
            Voice { tract_scale, open_share, bandwidth_scale, jitter: 0.005, breathiness: 0.006, seed: speaker };
        // The means come from running speech. Vowels said alone, as in therapy, lie further apart.
        let clarity = 1.08 * vary(0.08);
        // Czech and Italian speakers open e and o further, and then a too.
        let openness = vary(0.13).max(1.0);
        for (label, [.., f3_hz]) in FIVE_VOWELS {
            let mean =
                means.iter().find(|mean| mean.sex == "m" && mean.vowel == label).ok_or("a table lacks a vowel")?;
            let f1_hz = 450.0 * (mean.f1 / 450.0).powf(clarity) * if mean.f1 > 400.0 { openness } else { 1.0 };
            let target = [f1_hz, 1_400.0 * (mean.f2 / 1_400.0).powf(clarity), f3_hz];
            let mut formants_hz: [f32; 3] = std::array::from_fn(|n| target[n] * tract_scale * vary(SCATTER[n]));
            formants_hz[2] = formants_hz[2].max(formants_hz[1] + 350.0);
            let seconds = 0.25 * vary(0.5).max(0.4);
            let [start, end] = [(); 2].map(|()| (f0_hz * vary(0.08), formants_hz.map(|hz| hz * vary(0.06))));
            let samples = voice.speak(ANALYSIS_RATE_HZ, &Gesture::syllable(seconds, start, end));

            let name = format!("{speaker}-{label}.wav");
            let format = hound::SampleFormat::Float;
            let spec = hound::WavSpec {
                channels: 1,
                sample_rate: ANALYSIS_RATE_HZ,
                bits_per_sample: 32,
                sample_format: format,
            };
            let mut wav = hound::WavWriter::create(out.join(&name), spec)?;
            samples.into_iter().try_for_each(|sample| wav.write_sample(sample))?;
            wav.finalize()?;
            manifest.write_record([&name, &format!("synthesized-{speaker}"), label, "1"])?;
        }
    }
    Ok(manifest.flush()?)
}
