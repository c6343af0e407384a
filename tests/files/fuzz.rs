//! A seeded mutation fuzzer for every reader. Whatever a file holds, its reader gives a usable result or an error: it
//! does not panic, and takes no memory out of proportion to the file.
//!
//! `VOICEMAP_FUZZ_SECONDS` runs each reader for that much CPU time from a random seed, and then also fails a slow case.
//! After a failure, an abort or a hang, the file that caused it is `voicemap-fuzz-*` in the folder for temporary files.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use cpu_time::ThreadTime;
use fastrand::Rng;
use voicemap::analyzer::{Analyzer, Settings};
use voicemap::catalog::{self, AnyMap};
use voicemap::formats::audio::{AudioFile, Resolution, WavFormat};
use voicemap::formats::{corpus, listening, prompts, speaker_details, table, table_map, table_results, textgrid};
use voicemap::maps::MapKind;
use voicemap::training::table::{self as training, Data, Roles, TableRecipe};

use crate::{fixture, saved, spoken, utf16};

const USUAL_CASES: u64 = 400;
const MOST_BYTES: u64 = 300_000_000;
const LONGEST_CASE_S: f64 = 2.0;

const WORDS: [&str; 30] = [
    "\"", "\"\"", ",", ";", "\t", "\n", "\r", " ", "'", "=", "!", "-", ".", "%", "−", "€", "é", "\u{feff}", "\u{301}",
    "\\", "null", "[]", "[", "}", "NaN", "path", "label", "Total", "<absent>", "1,250",
];
const NUMBERS: [&str; 12] =
    ["0", "1", "2", "-1", "0.5", "255", "65535", "4294967295", "18446744073709551615", "1e-44", "3e38", "-1e308"];
const FIELDS: [u32; 8] = [0, 1, 8, 0xffff, 0x00ff_ffff, 0x7fff_ffff, 0x8000_0000, u32::MAX];

fn mutate(bytes: &mut Vec<u8>, is_text: bool, random: &mut Rng) {
    // A binary file has its structure at its ends.
    let reach = if is_text { usize::MAX } else { [64, 700, usize::MAX][random.usize(..3)] };
    let at = random.usize(..=bytes.len().min(reach));
    let at = if random.u8(..4) == 0 { bytes.len() - at } else { at };
    let span = at..(at + random.usize(1..40)).min(bytes.len());
    let (range, new): (_, Vec<u8>) = match (random.u8(..10), is_text) {
        (0, _) => (span, vec![]),
        (1, _) => (at..at, bytes[span].repeat(random.usize(1..20))),
        (2, _) if random.bool() => (at..bytes.len(), vec![]),
        (2..=5, true) => (at..at, WORDS[random.usize(..WORDS.len())].into()),
        (6.., true) => {
            let in_number = |byte: &&u8| b"0123456789.-".contains(byte);
            let start = at + bytes[at..].iter().take_while(|byte| !in_number(byte)).count();
            let start = start - bytes[..start].iter().rev().take_while(in_number).count();
            let end = start + bytes[start..].iter().take_while(in_number).count();
            (start..end, NUMBERS[random.usize(..NUMBERS.len())].into())
        }
        (2..=5, false) => {
            let field = FIELDS[random.usize(..FIELDS.len())];
            (
                at..(at + 4).min(bytes.len()),
                if random.bool() { field.to_le_bytes() } else { field.to_be_bytes() }.into(),
            )
        }
        (6.., false) => (at..(at + 1).min(bytes.len()), vec![random.u8(..)]),
    };
    bytes.splice(range, new);
}

/// `read` gives `None` for a file that it refuses.
fn fuzz(name: &str, samples: &[Vec<u8>], read: impl Fn(&Path) -> Option<()>) {
    let seconds: Option<f64> = std::env::var("VOICEMAP_FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let path = std::env::temp_dir().join(format!("voicemap-fuzz-{}-{name}", std::process::id()));
    let (random, start) = (&mut seconds.map_or(Rng::with_seed(1), |_| Rng::new()), ThreadTime::now());
    let (mut cases, mut accepted) = (0, 0);
    while seconds.map_or(cases < USUAL_CASES, |seconds| start.elapsed().as_secs_f64() < seconds) {
        let mut bytes = samples[random.usize(..samples.len())].clone();
        let is_text = !bytes.contains(&0) && random.u8(..8) > 0;
        (0..random.u8(1..5)).for_each(|_| mutate(&mut bytes, is_text, random));
        // Some file systems wait for the disk when a file is overwritten.
        std::fs::remove_file(&path).ok();
        std::fs::write(&path, bytes).unwrap();
        let (mut outcome, began) = (Ok(None), ThreadTime::now());
        let memory = allocation_counter::measure(|| outcome = catch_unwind(AssertUnwindSafe(|| read(&path))));
        assert!(outcome.is_ok(), "a panic on {path:?}");
        assert!(memory.bytes_max < MOST_BYTES, "{} bytes for {path:?}", memory.bytes_max);
        assert!(seconds.is_none() || began.elapsed().as_secs_f64() < LONGEST_CASE_S, "too long on {path:?}");
        (cases, accepted) = (cases + 1, accepted + u64::from(outcome.unwrap().is_some()));
    }
    std::fs::remove_file(path).unwrap();
    println!("{name}: {cases} files, of which {accepted} were read");
    assert!(0 < accepted && accepted < cases, "the mutations are neither all fatal nor all harmless");
}

fn read_audio(path: &Path) -> Option<()> {
    let mut file = AudioFile::open(path).ok()?;
    assert!(file.duration_s().is_none_or(f64::is_finite));
    while let Some(block) = file.next_block().ok()? {
        assert!(block.iter().sum::<f32>().is_finite() || block.iter().all(|sample| sample.is_finite()));
    }
    file.warning();
    Some(())
}

#[test]
fn wav_files() {
    let mut samples = Vec::new();
    for (resolution, channels) in [(Resolution::Bits16, 1), (Resolution::Bits24, 2), (Resolution::Float, 3)] {
        let bytes = samples.push_mut(Vec::new());
        WavFormat { rate_hz: 8_000, channels, resolution }.write(bytes, &[0.1, -0.2, 0.3].repeat(20)).unwrap();
    }
    samples.push([b"RF64\xff\xff\xff\xffWAVEds64", &samples[1][16..], b"LIST\x04\0\0\0INFO"].concat());
    samples.push(
        [b"RIFX\0\0\0\0WAVEfmt \0\0\0\x10\0\x07\0\x01\0\0\x1f\x40\0\0\x1f\x40\0\x01\0\x08data\0\0\0\x04abcd"
            .as_slice()]
        .concat(),
    );
    samples.push(fixture("files/tones/tone.wav")[..2_200].to_vec());
    fuzz("wav", &samples, read_audio);
}

#[test]
fn compressed_audio() {
    fuzz("compressed", &crate::audio::ENCODED.map(crate::audio::encoded_tone), read_audio);
}

#[test]
fn manifests_and_prompt_lists() {
    let text = "Takes\npath,speaker,label,weight,age,sex,prompt,vowel,syllable,votes_anger\n\
        a\\b.wav,A-1,Anger,0.5,4,f,\"oh,\n\"\"no\"\"\",o,1,3\nc.wav,'=2,hId,1,5.5,m,máma,a,2,\n";
    let samples = [text.into(), text.replace(',', ";").replace(".5", ",5").into(), utf16(&text.replace(',', "\t"))];
    fuzz("list.csv", &samples, |path| {
        let read = [corpus::read(path).is_ok(), speaker_details::read(path).is_ok(), prompts::read(path).is_ok()];
        read.contains(&true).then_some(())
    });
}

#[test]
fn tables_with_training_on_them() {
    let pumps = String::from_utf8(fixture("lab/fixtures/pumps.csv")).unwrap();
    let european = format!("Pumps\n\n{}", pumps.replace(',', ";").replace('.', ","));
    let samples = [pumps.into(), european.into(), "a\tb\n1.234,5\t5 %\n$2\t?\n1 000\t7\n3\t8\n".into()];
    let map = table_map::parse(&fixture("lab/fixtures/format-1-table.vmap")).unwrap();
    fuzz("table.csv", &samples, |path| {
        let bytes = std::fs::read(path).unwrap();
        let (header, rows) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap_or(0));
        let streamed = table::Stream::new(header, &map).and_then(|stream| stream.rows(rows, 2)).ok();
        streamed.into_iter().chain(table::read_for(path, None, &map).ok()).for_each(|rows| drop(map.read(&rows)));
        let roles = Roles { label: training::Label::None, ..Roles::default() };
        let (table, recipe) = (roles.read(path, None).ok()?, TableRecipe { epochs: 1, ..TableRecipe::default() });
        let own = training::train(&Data::new(&table, &roles).ok()?, &recipe, Default::default(), &training::unwatched);
        own.ok()?.read(&table).map(drop).ok()
    });
}

#[test]
fn textgrids() {
    let (intervals, mut long) = (vec![(0.5, 1.0, "say \"ɑː\"".into()), (1.0, 1.5, "b".into())], Vec::new());
    textgrid::write(&mut long, 2.0, &[textgrid::Tier { name: "words".into(), intervals }]).unwrap();
    let short = "\"ooTextFile\"\n\"TextGrid\"\n0 2 <exists> 1 \"TextTier\" \"bells\" 0 2 1 ! one\n0.9 \"ding\"\n";
    fuzz("TextGrid", &[long, short.into()], |path| {
        let tiers = textgrid::read(path).ok()?;
        assert!(tiers.iter().flat_map(|tier| &tier.intervals).all(|(start_s, end_s, _)| start_s <= end_s));
        Some(())
    });
}

#[test]
fn listeners_answers() {
    let text =
        r#"{"format":"voicemap-answers","version":1,"corpus":"c","listener":"L-4","answers":{"1":"anger","2":null}}"#;
    fuzz("answers", &[text.into()], |path| listening::read_answers(path).map(drop).ok());
}

#[test]
fn maps_with_their_use() {
    let samples =
        ["analysis/format-1-contours.vmap", "analysis/format-1-acoustic.vmap", "lab/fixtures/format-1-table.vmap"];
    let (voice, (_folder, rows)) = (spoken(0, 120.0), saved("pumps.csv", fixture("lab/fixtures/pumps.csv")));
    fuzz("vmap", &samples.map(fixture), |path| {
        let map = catalog::any_map(path.to_str().unwrap()).ok()?;
        #[cfg(feature = "draw")]
        draw(&map);
        match map {
            AnyMap::Voice(map) => {
                let [vowel_map, emotion_map] =
                    [MapKind::Vowel, MapKind::Emotion].map(|kind| Some(map.clone()).filter(|map| map.kind() == kind));
                let analyzer = Analyzer::new(16_000, Settings { vowel_map, emotion_map, ..Settings::default() });
                analyzer.ok()?.observe(&voice, &mut drop);
            }
            AnyMap::Table(map) => {
                table_results::write_codebook(std::io::sink(), &map).unwrap();
                let table = table::read_for(&rows, None, &map).ok()?;
                let mut csv = table_results::ReadingsCsv::new(std::io::sink(), &map, &table, true).unwrap();
                csv.write(&table, &map.read(&table).ok()?).unwrap();
            }
        }
        Some(())
    });
}

#[cfg(feature = "draw")]
fn draw(map: &AnyMap) {
    use voicemap::draw::lab::{Atlas, Figure, Sight, pictured_epochs};
    let (atlas, figures) = match map {
        AnyMap::Voice(map) => (Atlas::of_voice(map), &[Figure::Distances, Figure::Hits][..]),
        AnyMap::Table(map) => {
            (Atlas::of_table(map), &[Figure::Distances, Figure::Planes, Figure::Curves, Figure::Training][..])
        }
    };
    for &figure in figures {
        let panels = Vec::from_iter(0..atlas.panel_names(figure).len().min(2));
        let epoch = pictured_epochs(&atlas.history).pop().unwrap_or(0);
        atlas.picture(Sight { figure, panels: &panels, epoch, ..Sight::default() }, &voicemap::draw::Palette::LIGHT);
    }
}
