//! The records of a busy clinic, made of one child's real words.

use std::path::Path;

use anyhow::Result;
use jiff::ToSpan;
use voicemap::formats::audio::{self, Sound};
use voicemap::practice::therapy::{Scorers, lists};
use voicemap::records::people::{self, Person, Role};
use voicemap::records::visits::{self, Attempt, Visit};
use voicemap::records::{Records, scores, takes, takes::Take, today};
use voicemap::signal::Resampler;

const CLIENTS: usize = 200;
/// Of the English list's 36 prompts, which makes 50,400 takes.
const VISITS: i32 = 7;
const RATE_HZ: u32 = 48_000;

/// A child's word as the recorder would keep it, with a second of the room on either side.
fn recorded(data: &Path, vowel: &str) -> Result<Sound> {
    let word = audio::read(data.join(format!("vowels/hillenbrand/g04{vowel}.flac")))?;
    let (room, mut random) = (vec![0.0; RATE_HZ as usize], fastrand::Rng::with_seed(1));
    let samples = [&room[..], &Resampler::whole(&word.samples, word.rate_hz, RATE_HZ), &room].concat();
    Ok(Sound {
        samples: samples.iter().map(|sample| 0.5 * sample + 1e-3 * (random.f32() - 0.5)).collect(),
        rate_hz: RATE_HZ,
    })
}

/// Every take has been scored, but for those of the first client's last visit.
pub fn fill(records: &Records, data: &Path, home: &Path) -> Result<()> {
    let (list, scorer) = (lists::all(records)?.remove(0), Scorers::default().load(records, "english-vowels")?);
    let mut originals = Vec::new();
    for (number, prompt) in list.prompts.iter().enumerate() {
        let (sound, path) = (recorded(data, &prompt.vowel)?, home.join(format!("{number}.wav")));
        audio::write_wav(&mut std::io::BufWriter::new(std::fs::File::create(&path)?), &sound)?;
        originals.push((prompt, path, scorer.score(&sound, prompt, None)));
    }
    Ok(records.write(|db| {
        for number in 0..CLIENTS {
            let born = Some(today() - 11.years());
            let client = Person { name: format!("C-{number:03}"), born, typical: true, ..Person::new(Role::Client) };
            people::save(db, &client)?;
            for back in 0..VISITS {
                let visit = Visit::new(client.id, today() - (3 * back).months(), &list.name, &scorer.key);
                visits::save(db, &visit)?;
                for (prompt, path, score) in &originals {
                    let take = Take::new(client.id, &prompt.text);
                    std::fs::hard_link(path, records.audio_path(&take)).expect("the folder takes links");
                    takes::save(db, &take)?;
                    visits::attach(db, take.id, visits::add_item(db, &visit, prompt)?)?;
                    if (number, back) != (0, 0) {
                        let attempt = Attempt { take, vowel_s: None, ruling: None, score: Some(score.clone()) };
                        scores::save(db, &attempt, &scorer.version, &scorer.name)?;
                    }
                }
            }
        }
        Ok(())
    })?)
}
