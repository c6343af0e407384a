//! Opens each screen of the Therapy view on the records of a busy clinic, and has it score an assessment.
//!
//! `cargo bench --bench therapy` reads Hillenbrand's words from `VOICEMAP_DATA`, and fails if a figure misses its goal.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use egui_kittest::{Harness, kittest::Queryable};
use jiff::ToSpan;
use voicemap::formats::audio::{self, Sound};
use voicemap::live::{Inlet, Origin, Preferences, Session, Storage};
use voicemap::practice::therapy::{Scorers, lists};
use voicemap::records::people::{self, Person, Role};
use voicemap::records::visits::{self, Attempt, Visit};
use voicemap::records::{Records, scores, takes, takes::Take, today};
use voicemap::signal::Resampler;
use voicemap::ui::View;

const CLIENTS: usize = 200;
/// Of the English list's 36 prompts, which makes 50,400 takes.
const VISITS: i32 = 7;
const RATE_HZ: u32 = 48_000;
const SCREEN_GOAL_MS: f64 = 100.0;
const SCORING_GOAL_MS: f64 = 1_000.0;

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
fn fill(records: &Records, data: &Path, home: &Path) -> Result<()> {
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

/// From the click until `expected` is on screen with nothing more to come, and the longest frame meanwhile, in ms.
fn open(window: &mut Harness<Session>, button: &str, expected: &str) -> [f64; 2] {
    window.get_by_label(button).click();
    let (start, mut longest_s) = (Instant::now(), 0.0_f64);
    loop {
        let frame = Instant::now();
        window.step();
        longest_s = longest_s.max(frame.elapsed().as_secs_f64());
        while window.state().clerk().is_busy() {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        if window.query_all_by_label_contains(expected).next().is_some() {
            let opened_s = start.elapsed().as_secs_f64();
            window.run_steps(3);
            return [1e3 * opened_s, 1e3 * longest_s];
        }
        assert!(start.elapsed().as_secs() < 60, "{button} never showed {expected}");
    }
}

fn main() -> Result<()> {
    let data =
        PathBuf::from(std::env::var_os("VOICEMAP_DATA").context("set VOICEMAP_DATA to the folder of test data")?);
    let home = tempfile::tempdir()?;
    fill(&Records::at(home.path()), &data, home.path())?;
    let storage = Storage { home: home.path().to_owned(), ..Storage::of_user() };
    let session = Session::new(Inlet::default(), Origin::Host, Preferences::default(), storage, Arc::new(|| ()));
    let mut view = View::default();
    let show = move |ui: &mut egui::Ui, session: &mut Session| drop(view.show(ui, session, None));
    let mut window =
        Harness::builder().with_size([1_120.0, 720.0]).build_ui_state(show, session.map_err(anyhow::Error::msg)?);

    let date = |back: i32| (today() - (3 * back).months()).strftime("%-d %b %Y").to_string();
    let back = ("‹ Clients", "New assessment", "", 0.0);
    let steps = [
        ("Therapy", "C-001", "The clients", SCREEN_GOAL_MS),
        ("C-000", "New assessment", "A client", SCREEN_GOAL_MS),
        (&date(1), "As intended: ", "A result", SCREEN_GOAL_MS),
        ("Takes", "Start at", "Its takes", SCREEN_GOAL_MS),
        back,
        (&date(0), "As intended: ", "Scoring 36 new takes", SCORING_GOAL_MS),
        back,
        ("Progress", "Over time", "Progress over 7 visits", SCREEN_GOAL_MS),
        back,
        ("Practice", "Hits: 0", "Practice", SCREEN_GOAL_MS),
        back,
        ("Prompt lists", "Make a copy", "Prompt lists", SCREEN_GOAL_MS),
        back,
        ("References", "Build from 200", "References", SCREEN_GOAL_MS),
        back,
        ("New assessment", "Begin", "A new assessment", SCREEN_GOAL_MS),
    ];
    let mut missed = 0;
    for (button, expected, name, goal_ms) in steps {
        let [opened_ms, frame_ms] = open(&mut window, button, expected);
        if !name.is_empty() {
            let verdict = if opened_ms < goal_ms { "" } else { "  MISSED" };
            println!("{name:<26}{opened_ms:>7.1} ms  goal {goal_ms:<5} longest frame {frame_ms:>5.1} ms{verdict}");
            missed += u32::from(opened_ms >= goal_ms);
        }
    }
    ensure!(missed == 0, "{missed} figures missed their goals");
    Ok(())
}
