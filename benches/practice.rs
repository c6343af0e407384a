//! Times what emotion practice makes a learner wait for, in CPU time, on EmoDB's recordings.

use std::hint::black_box;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cpu_time::ProcessTime;
use voicemap::catalog;
use voicemap::formats::{audio, manifest};
use voicemap::practice::emotions::{Diary, Said};
use voicemap::records::emotions::{self, Measures, Purpose};
use voicemap::records::people::{self, Person, Role};
use voicemap::records::{Records, takes, takes::Take};
use voicemap::signal::resynthesis::Change;
use voicemap::training::Listener;

const SENTENCES: usize = 50;

/// In milliseconds.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ProcessTime::now();
    (black_box(work()), start.elapsed().as_secs_f64() * 1e3)
}

fn main() -> Result<()> {
    let data = PathBuf::from(std::env::var_os("VOICEMAP_DATA").context("set VOICEMAP_DATA to the data folder")?);
    let entries = manifest::read(data.join("emotion/emodb.csv"))?;
    let sounds = entries[..SENTENCES].iter().map(|entry| audio::read(&entry.path)).collect::<Result<Vec<_>, _>>()?;
    let seconds: f64 = sounds.iter().map(|sound| sound.samples.len() as f64 / f64::from(sound.rate_hz)).sum();
    let map = catalog::map("emotion")?;
    let listener = Listener::new(map.feature_set(), None)?;

    let (heard, ms) =
        timed(|| sounds.iter().flat_map(|own| listener.hear(&own.samples, own.rate_hz)).collect::<Vec<_>>());
    println!("Measuring a take: {:.1} ms per second of speech", ms / seconds);
    let (said, analysis_ms) = timed(|| sounds.into_iter().filter_map(Said::new).collect::<Vec<_>>());
    let change = Change { shift_semitones: 4.0, length_ratio: 1.2, ..Change::default() };
    let (_, ms) = timed(|| said.iter().map(|own| own.changed(&change)).collect::<Vec<_>>());
    println!("Resynthesis, with its analysis: {:.1} ms per second", (analysis_ms + ms) / seconds);
    let (_, ms) = timed(|| said.windows(2).map(|two| two[0].melody.aligned_to(&two[1].melody)).collect::<Vec<_>>());
    println!("Aligning two sentences: {:.1} ms", ms / (said.len() - 1) as f64);

    let measures = heard.into_iter().filter_map(|own| {
        Some(Measures { features: own.whole?, delivery: own.delivery?, sounds_like_child: own.sounds_like_child })
    });
    let measures: Vec<Measures> = measures.collect();
    for count in [20, 5_000] {
        let (home, learner) = (tempfile::tempdir()?, Person::new(Role::Client));
        let records = Records::at(home.path());
        records.write(|db| {
            people::save(db, &learner)?;
            let mut ids = Vec::new();
            for (own, emotion) in measures.iter().cycle().zip(map.labels().iter().cycle()).take(count) {
                let take = Take::new(learner.id, "");
                takes::save(db, &take)?;
                emotions::add(db, take.id, Purpose::Say, emotion)?;
                emotions::keep_measures(db, take.id, map.feature_set(), Some(own))?;
                emotions::rule(db, take.id, Some(true))?;
                ids.push(take.id);
            }
            emotions::adapt(db, learner.id, &ids[..20])
        })?;
        let (diary, ms) = timed(|| records.read(|db| Diary::load(db, learner.id, &map, None)));
        anyhow::ensure!(diary?.is_adapted, "the map was not adapted");
        println!("Adapting, and rescoring {count} takes from the records: {ms:.1} ms");
    }
    Ok(())
}
