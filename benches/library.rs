//! CPU time of the library's main calls, on small and large inputs.

use std::hint::black_box;

use cpu_time::ThreadTime;
use voicemap::analyzer::{Analyzer, Settings};
use voicemap::formats::audio::{self, WavFormat};
use voicemap::formats::table::{self, Kind};
use voicemap::formats::{manifest, vmap};
use voicemap::signal::{Resampler, synthesis::demo};
use voicemap::{catalog, formats};

/// Prints the best of five runs.
fn time<T>(name: &str, work: impl Fn() -> T) {
    let run = |_| {
        let start = ThreadTime::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    println!("{name}: {:.2} ms", 1e3 * (0..5).map(run).fold(f64::MAX, f64::min));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    let [vowel_map, emotion_map] = [Some(catalog::map("five-vowels")?), Some(catalog::map("emotion")?)];
    vmap::write(path("a.vmap"), &*catalog::map("english-vowels")?)?;
    time("Reading a map", || vmap::read(path("a.vmap")).unwrap());

    let settings = Settings { vowel_map, emotion_map, voice_measures: true, ..Settings::default() };
    let speech = Resampler::whole(&demo(16_000), 16_000, 44_100);
    let minute: Vec<f32> = speech.into_iter().cycle().take(60 * 44_100).collect();
    let analyse = |samples: &[f32], block: usize| {
        let (mut analyzer, mut events) = (Analyzer::new(44_100, settings.clone()).unwrap(), 0);
        samples.chunks(block).for_each(|block| analyzer.push(block, &mut |_| events += 1));
        analyzer.finish(&mut |_| events += 1);
        events
    };
    time("A new analyzer", || analyse(&[], 1));
    time("Analysing half a second", || analyse(&minute[..22_050], usize::MAX));
    time("Analysing a minute at once", || analyse(&minute, usize::MAX));
    time("Analysing a minute in blocks of 16", || analyse(&minute, 16));
    formats::write_atomically(path("a.wav"), |out| WavFormat::float(44_100, 1).write(out, &minute))?;
    time("Reading a minute of WAV", || audio::read(path("a.wav")).unwrap());

    let mut random = fastrand::Rng::with_seed(0);
    for rows in [100, 100_000] {
        let listed = (0..rows).map(|row| format!("takes/{row}.wav,A-{},anger\n", row / 20));
        std::fs::write(path("a.csv"), "path,speaker,label\n".to_owned() + &listed.collect::<String>())?;
        time(&format!("Reading a manifest of {rows} rows"), || manifest::read(path("a.csv")).unwrap());
        let cell = |n: usize| format!("{:.4}{}", random.f32(), if n % 10 == 9 { '\n' } else { ',' });
        std::fs::write(
            path("a.csv"),
            "a,b,c,d,e,f,g,h,i,j\n".to_owned() + &(0..10 * rows).map(cell).collect::<String>(),
        )?;
        let read = || table::read(&path("a.csv"), None, |names| vec![Kind::Either; names.len()]).unwrap();
        time(&format!("Reading a table of {rows} rows of 10"), read);
    }
    Ok(())
}
