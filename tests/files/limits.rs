//! Files beyond the limits are refused with the limit, in little memory and time.

use std::fs::File;

use voicemap::formats::audio::WavFormat;

use crate::desk::Desk;
use crate::fixture;

/// 700 MB of address space, of which the program's own code takes a good part, and 5 s of CPU.
const CAP: &str = "ulimit -v 700000 && ulimit -t 5";

#[track_caller]
fn refused(desk: &Desk, line: &str, words: &str) {
    let message = desk.run_within(CAP, &format!("{line} --jobs 1")).expect_err(line);
    assert!(message.contains(words), "{line}: {message}");
}

/// Lengthens a file by a hole, which takes no room.
fn lengthen(desk: &Desk, name: &str, bytes: u64) {
    File::options().write(true).open(desk.path(name)).unwrap().set_len(bytes).unwrap();
}

#[test]
fn audio_beyond_the_limits_is_refused() {
    let desk = Desk::new();
    desk.write("a.csv", "path\na.wav\na.wav\n");
    for (rate_hz, channels, words) in [
        (16_000, 257, "257 channels, and voicemap takes at most 256"),
        (1, 1, "the sample rate is 1 Hz"),
        (1_000_000_000, 1, "voicemap reads 1,000 to 768,000"),
    ] {
        desk.record_as("a.wav", WavFormat::float(rate_hz, channels), &[0.1; 100_000]);
        for line in ["analyze a.wav --out .", "train vowel a.csv --out a.vmap", "train sound a.csv --out a.vmap"] {
            refused(&desk, line, words);
        }
    }
    desk.record_as("a.wav", WavFormat::float(7_999, 1), &[0.1; 100]);
    refused(&desk, "analyze a.wav --out .", "needs 8,000 to 384,000");
    desk.record_as("a.wav", WavFormat::float(384_000, 256), &[0.1; 256_000]);
    desk.run_within(CAP, "analyze a.wav --out . --jobs 1").unwrap();

    desk.write("a.wav", WavFormat::float(48_000, 1).header());
    lengthen(&desk, "a.wav", 4_000_000_084);
    refused(&desk, "train sound a.csv --out a.vmap", "samples, and voicemap takes at most 1,000,000,000");
    desk.write("a.wav", "RIFF\0\0\0\0WAVE");
    lengthen(&desk, "a.wav", 4_000_000_000);
    refused(&desk, "analyze a.wav --out .", "only zeros");
}

#[test]
fn tables_lists_and_maps_beyond_the_limits_are_refused() {
    let desk = Desk::new();
    let (table, manifest) = ("train table a.csv --out a.vmap", "classify a.csv --map emotion");
    let header = |columns: usize| (1..columns).fold("path".to_owned(), |all, n| all + &format!(",c{n}")) + "\n";
    for (text, words) in [
        (header(50_001), "50,001 columns, and voicemap takes at most 50,000"),
        (",".repeat(30_000_000), "30,000,001 columns"),
        (header(1) + &"1\n".repeat(10_000_000), "10,000,001 lines, and voicemap takes at most 10,000,000"),
        (header(5_000) + &"1\n".repeat(50_000), "250,005,000 cells"),
    ] {
        desk.write("a.csv", text);
        [table, manifest].iter().for_each(|line| refused(&desk, line, words));
    }
    lengthen(&desk, "a.csv", 2_000_000_001);
    refused(&desk, table, "2,001 MB, and voicemap takes at most 2,000");
    refused(&desk, manifest, "at most 200");
    refused(&desk, "plot a.csv --out a.svg", "at most 1,000");
    desk.write("a.csv", fixture("files/sheets/stray-cell.xlsx"));
    refused(&desk, table, "cells up to its furthest one");
    let stored = String::from_utf8(fixture("lab/fixtures/format-1-table.vmap")).unwrap();
    desk.write("a.csv", stored.replace("\"columns\":4", "\"columns\":65535").replace("\"rows\":3,", "\"rows\":65535,"));
    refused(&desk, "plot a.csv --out a.svg", "its units do not fit its grid");
}

#[test]
fn training_and_scoring_beyond_the_limits_are_refused() {
    let desk = Desk::new();
    let rows =
        |count: usize| (0..count).map(|row| format!("r{row}.wav,{},2,open,0,l{row}\n", row % 7)).collect::<String>();
    desk.write("a.csv", format!("path,flow,heat,valve,noise,label\n{}", rows(30_000)));
    desk.write("b.csv", format!("path,flow,heat,valve,noise,label\n{}", rows(6_000)));
    desk.write("pumps.vmap", fixture("lab/fixtures/format-1-table.vmap"));
    for (line, words) in [
        ("train table a.csv --grid 101x2 --out a.vmap", "sides from 2 to 100"),
        ("train table a.csv --no-label --use path --out a.vmap", "at most 500,000,000 values fit"),
        ("train table b.csv --no-label --use path --grid 100x100 --out a.vmap", "choose a smaller grid"),
        ("train table a.csv --out a.vmap", "too many for labels"),
        ("train vowel a.csv --out a.vmap", "30000 different labels, and a map takes at most 1,000"),
        ("evaluate a.csv --map pumps.vmap", "too many for labels"),
    ] {
        refused(&desk, line, words);
    }
    let message = desk.run_within(&format!("{CAP} && exec </dev/zero"), "monitor --map pumps.vmap").unwrap_err();
    assert!(message.contains("a line is longer than 5 MB"), "{message}");
}
