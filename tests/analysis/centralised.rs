//! Children whom a map has not heard, as they speak and with their vowels drawn towards the middle.
//!
//! The real recordings are filtered: each of F1 and F2, as Hillenbrand and his colleagues measured it, is cancelled
//! and put back some way towards the child's own mean. It simulates a disorder, and is no clinical validation.

use std::f32::consts::{PI, TAU};
use std::path::Path;
use std::process::Command;

use voicemap::formats::audio::{self, Sound};

use crate::common::{Row, data, mean, recordings, table};

const STEPS: [f32; 5] = [0.0, 0.2, 0.4, 0.6, 0.8];
/// Wider than a formant's own, so that one that is a little off its measured place is still cancelled.
const BANDWIDTHS_HZ: [f32; 2] = [130.0, 170.0];

/// At each tenth from 20 to 80 % of the vowel, where it was measured.
fn track_hz(row: &Row, formant: usize) -> Vec<f32> {
    (2..=8).filter_map(|tenth| row[&format!("f{}_{tenth}0", formant + 1)].parse().ok()).collect()
}

fn centralised(row: &Row, sound: &Sound, middle_hz: [f32; 2], share: f32) -> Sound {
    let (rate_hz, mut samples) = (sound.rate_hz as f32, sound.samples.clone());
    let [start_s, end_s] = ["start_s", "end_s"].map(|name| row[name].parse::<f32>().unwrap());
    for (formant, bandwidth_hz) in BANDWIDTHS_HZ.into_iter().enumerate() {
        let (track, radius) = (track_hz(row, formant), (-PI * bandwidth_hz / rate_hz).exp());
        let (mut ins, mut outs) = ([0.0; 2], [0.0; 2]);
        for (index, sample) in samples.iter_mut().enumerate().filter(|_| !track.is_empty()) {
            let along = (((index as f32 / rate_hz - start_s) / (end_s - start_s) - 0.2) / 0.6).clamp(0.0, 1.0)
                * (track.len() - 1) as f32;
            let from_hz = track[along as usize] * (1.0 - along.fract()) + track[along.ceil() as usize] * along.fract();
            let [old, new] = [from_hz, from_hz + share * (middle_hz[formant] - from_hz)]
                .map(|hz| 2.0 * radius * (TAU * hz / rate_hz).cos());
            let gain = (1.0 - new + radius * radius) / (1.0 - old + radius * radius);
            let out =
                gain * (*sample - old * ins[0] + radius * radius * ins[1]) + new * outs[0] - radius * radius * outs[1];
            (ins, outs, *sample) = ([*sample, ins[0]], [out, outs[0]], out);
        }
    }
    let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    Sound { samples: samples.iter().map(|sample| 0.5 * sample / peak).collect(), rate_hz: sound.rate_hz }
}

fn voicemap(folder: &Path, arguments: &str) {
    let done =
        Command::new(env!("CARGO_BIN_EXE_voicemap")).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn unheard_children_score_well_and_worse_at_each_step_of_centralisation() {
    let (folder, all) = (tempfile::tempdir().unwrap(), recordings("vowels/hillenbrand.csv", |_| true));
    let mut children: Vec<&String> =
        all.iter().filter(|(row, _)| row["group"] == "child").map(|(row, _)| &row["speaker"]).collect();
    children.dedup();
    let mut rows: Vec<Row> = Vec::new();
    // Each half of the children is scored on a map of the adults and the other half.
    for half in 0..2 {
        let unheard: Vec<&String> = children.iter().copied().skip(half).step_by(2).collect();
        let [mut trained, mut scored] = [(); 2].map(|()| "path,speaker,label\n".to_owned());
        for (row, sound) in &all {
            let (speaker, label) = (&row["speaker"], &row["label"]);
            if !unheard.contains(&speaker) {
                trained += &format!("{},{speaker},{label}\n", data("vowels").join(&row["path"]).display());
                continue;
            }
            let own = || all.iter().filter(|(other, _)| other["speaker"] == *speaker);
            let middle_hz = [0, 1].map(|formant| mean(own().flat_map(|(row, _)| track_hz(row, formant))));
            for (step, share) in STEPS.into_iter().enumerate() {
                let name = format!("{speaker}{label}{step}.wav");
                let mut file = std::io::BufWriter::new(std::fs::File::create(folder.path().join(&name)).unwrap());
                audio::write_wav(&mut file, &centralised(row, sound, middle_hz, share)).unwrap();
                scored += &format!("{name},{step} {speaker},{label}\n");
            }
        }
        std::fs::write(folder.path().join("trained.csv"), trained).unwrap();
        std::fs::write(folder.path().join("scored.csv"), scored).unwrap();
        voicemap(folder.path(), "train vowel trained.csv --out map.vmap");
        voicemap(folder.path(), "compare scored.csv --map map.vmap --out compared.csv");
        rows.extend(table(&folder.path().join("compared.csv")));
    }

    assert_eq!(rows.len(), 32 * STEPS.len());
    let by_step = |column: &str| {
        let at_step = |step: usize| rows.iter().filter(move |row| row["speaker"].starts_with(&step.to_string()));
        [0, 1, 2, 3, 4].map(|step| mean(at_step(step).map(|row| row[column].parse().unwrap())))
    };
    let [success, distance, counted] = ["success_rate", "distance", "counted"].map(by_step);
    println!("success {success:.1?}, distance {distance:.2?}, takes counted of 12 {counted:.2?}");
    assert!(success[0] >= 87.0 && success.is_sorted_by(|a, b| a > b), "{success:?}");
    assert!(distance.is_sorted_by(|a, b| a < b), "{distance:?}");
    assert!(
        counted.iter().all(|&takes| takes > 11.5),
        "the disorder is not hidden among unmeasured takes: {counted:?}"
    );
}
