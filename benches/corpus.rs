//! Imports, trains on and exports a corpus of 720 takes, as the Studio does.
//!
//! `cargo bench --bench corpus` reads CREMA-D from `VOICEMAP_DATA`, stores it as a studio would have recorded it, and
//! fails if training with the neural features takes 30 s.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use voicemap::features::FeatureSet;
use voicemap::formats::audio::{self, Resolution, WavFormat};
use voicemap::formats::{manifest, vmap};
use voicemap::records::Records;
use voicemap::records::corpora::{self, Corpus};
use voicemap::{catalog, signal::Resampler};

const TAKES: usize = 720;
const GOAL_S: f64 = 30.0;
const FORMAT: WavFormat = WavFormat { rate_hz: 48_000, channels: 1, resolution: Resolution::Bits24 };

fn go_on(_: f32) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn timed<T, E: Into<anyhow::Error>>(name: &str, work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64)> {
    let (clock, cpu) = (Instant::now(), ProcessTime::now());
    let outcome = work().map_err(Into::into)?;
    let seconds = clock.elapsed().as_secs_f64();
    println!("{name}: {seconds:.2} s, with {:.2} s of CPU", cpu.elapsed().as_secs_f64());
    Ok((outcome, seconds))
}

/// Returns their manifest.
fn write_takes(folder: &Path) -> Result<PathBuf> {
    let data =
        PathBuf::from(std::env::var_os("VOICEMAP_DATA").context("set VOICEMAP_DATA to the folder of test data")?);
    let (mut lines, mut seconds) = ("path,speaker,label\n".to_owned(), 0.0);
    for (number, entry) in manifest::read(data.join("emotion/cremad.csv"))?.into_iter().take(TAKES).enumerate() {
        let sound = audio::read(&entry.path)?;
        let samples = Resampler::whole(&sound.samples, sound.rate_hz, FORMAT.rate_hz);
        FORMAT.write(&mut std::fs::File::create(folder.join(format!("{number}.wav")))?, &samples)?;
        lines += &format!("{number}.wav,{},{}\n", entry.speaker.unwrap_or_default(), entry.label.unwrap_or_default());
        seconds += FORMAT.seconds(samples.len() as u64);
    }
    println!("{TAKES} takes, {:.0} minutes, on {} cores", seconds / 60.0, std::thread::available_parallelism()?);
    std::fs::write(folder.join("takes.csv"), lines)?;
    Ok(folder.join("takes.csv"))
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (records, manifest) = (Records::at(folder.path()), write_takes(folder.path())?);
    let encoder = catalog::encoder::cached()?.map_or_else(|| catalog::encoder::download(&mut |_, _| go_on(0.0)), Ok)?;
    let corpus = timed("Import", || corpora::import(&records, &manifest, "Bench", &go_on))?.0.corpus;
    timed("Open", || records.read(|db| Corpus::load(db, corpus)))?;
    timed("Export", || corpora::export(&records, corpus, &folder.path().join("export"), &go_on))?;
    timed("Listening page", || corpora::export_page(&records, corpus, &folder.path().join("page"), &go_on))?;
    for features in [FeatureSet::Acoustic, FeatureSet::Neural] {
        let train = || corpora::train(&records, corpus, features, Some(encoder.clone()), &go_on);
        let ((map, _), seconds) = timed(&format!("Train, {features:?}"), train)?;
        let score = vmap::read(records.map_path(map))?.card().score.context("the map has no score")?;
        println!(
            "  mean recall {:.1} % on {} takes by {} unseen speakers",
            score.mean_recall, score.recordings, score.speakers
        );
        ensure!(seconds < GOAL_S, "the goal is {GOAL_S} s");
    }
    Ok(())
}
