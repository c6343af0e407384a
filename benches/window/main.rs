//! Times what a user does in the window, from the click until the screen is whole, on large records and files.
//!
//! `cargo bench --bench window` reads its recordings and tables from `VOICEMAP_DATA`, and fails if a screen takes
//! 100 ms to open, scoring a visit a second, or any click holds the window up for 100 ms.

mod clinic;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use egui_kittest::{Harness, kittest::Queryable};
use jiff::ToSpan;
use voicemap::live::{Inlet, Origin, Preferences, Session, Storage};
use voicemap::records::{Records, corpora, today};
use voicemap::ui::{Sources, View};

const SCREEN_GOAL_MS: f64 = 100.0;
const SCORING_GOAL_MS: f64 = 1_000.0;
const FILES_IN_A_FOLDER: usize = 20_000;

struct Window {
    harness: Harness<'static, Session>,
    missed: u32,
}

impl Window {
    fn open(home: &Path) -> Result<Self> {
        let (start, storage) = (Instant::now(), Storage { home: home.to_owned(), ..Storage::of_user() });
        let session = Session::new(Inlet::default(), Origin::Host, Preferences::default(), storage, Arc::new(|| ()));
        let (mut view, sources) = (View::default(), Sources::default());
        let show = move |ui: &mut egui::Ui, session: &mut Session| drop(view.show(ui, session, Some(&sources)));
        let harness = Harness::builder().with_size([1_120.0, 720.0]);
        let harness = harness.build_ui_state(show, session.map_err(anyhow::Error::msg)?);
        println!("{:<44}{:>8.1} ms", "Starting, to the first frame", 1e3 * start.elapsed().as_secs_f64());
        Ok(Self { harness, missed: 0 })
    }

    /// Returns the time until `expected` is on screen with nothing more to come, and the longest frame, in ms.
    fn click(&mut self, button: &str, expected: &str) -> [f64; 2] {
        self.harness.get_all_by_label(button).next().expect(button).click();
        let (start, mut longest) = (Instant::now(), Duration::ZERO);
        loop {
            let frame = Instant::now();
            self.harness.step();
            longest = longest.max(frame.elapsed());
            while self.harness.state().clerk().is_busy() {
                std::thread::sleep(Duration::from_micros(200));
            }
            if self.harness.query_all_by_label_contains(expected).next().is_some() {
                let opened = start.elapsed();
                self.harness.run_steps(3);
                return [opened, longest].map(|time| 1e3 * time.as_secs_f64());
            }
            assert!(start.elapsed().as_secs() < 120, "{button} never showed {expected}");
            // A real window draws no faster than its screen, which leaves the cores to a long job.
            std::thread::sleep((start.elapsed() / 50).min(Duration::from_millis(16)));
        }
    }

    fn time(&mut self, name: &str, [button, expected]: [&str; 2], goal_ms: Option<f64>) {
        let [opened_ms, frame_ms] = self.click(button, expected);
        let missed = goal_ms.is_some_and(|goal_ms| opened_ms >= goal_ms) || frame_ms >= SCREEN_GOAL_MS;
        println!(
            "{name:<44}{opened_ms:>8.1} ms, longest frame {frame_ms:>5.1} ms{}",
            if missed { "  MISSED" } else { "" }
        );
        self.missed += u32::from(missed);
    }

    fn screen(&mut self, name: &str, button: &str, expected: &str) {
        self.time(name, [button, expected], Some(SCREEN_GOAL_MS));
    }

    /// In the file dialog that is open.
    fn type_path(&mut self, path: &Path) {
        self.harness.get_by_label("File name or path").click();
        self.harness.step();
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.harness.get_by_label("File name or path").type_text(&path.to_string_lossy());
        self.harness.run_steps(2);
    }

    /// Clicks through `way` to a file dialog, and times the saving.
    fn save(&mut self, name: &str, way: &[&str], path: &Path) {
        for (button, next) in way.iter().zip(way.iter().skip(1).chain(&["File name or path"])) {
            self.click(button, next);
        }
        self.type_path(path);
        self.time(name, ["Save", &path.file_name().unwrap_or_default().to_string_lossy()], None);
        assert!(path.exists(), "{name} saved nothing");
        self.click("OK", "Settings");
    }
}

fn live(window: &mut Window, home: &Path) -> Result<()> {
    window.save("Live: saving a PNG", &["Save…", "Picture (PNG)"], &home.join("live.png"));
    let folder = home.join("crowded");
    std::fs::create_dir(&folder)?;
    (0..FILES_IN_A_FOLDER).try_for_each(|number| std::fs::write(folder.join(format!("{number}.png")), ""))?;
    window.click("Save…", "Picture (PNG)");
    window.click("Picture (PNG)", "File name or path");
    window.type_path(&folder);
    window.screen("A folder of 20,000 files", "Save", "0.png");
    window.click("Cancel", "Settings");
    Ok(())
}

fn therapy(window: &mut Window, home: &Path) {
    let date = |back: i32| (today() - (3 * back).months()).strftime("%-d %b %Y").to_string();
    window.screen("Therapy: 200 clients", "Therapy", "C-001");
    window.screen("  A client", "C-000", "New assessment");
    window.screen("  A result", &date(1), "As intended: ");
    window.screen("  Its takes", "Takes", "Start at");
    window.click("‹ Clients", "New assessment");
    window.time("  Scoring 36 new takes", [&date(0), "As intended: "], Some(SCORING_GOAL_MS));
    window.save("  Saving the report", &["Report…"], &home.join("report.pdf"));
    for (name, button, expected) in [
        ("  Progress over 7 visits", "Progress", "Over time"),
        ("  Practice", "Practice", "Hits: 0"),
        ("  Prompt lists", "Prompt lists", "Make a copy"),
        ("  References", "References", "Build from 200"),
    ] {
        window.click("‹ Clients", "New assessment");
        window.screen(name, button, expected);
    }
    window.click("‹ Clients", "New assessment");
    window.save("  Exporting a client's 252 takes", &["More", "Export to a file…"], &home.join("client.voicemap"));
    window.screen("  A new assessment", "New assessment", "Begin");
    window.click("Cancel", "Settings");
}

fn corpus(window: &mut Window) {
    window.screen("Studio: CREMA-D", "Studio", "Sound check");
    window.screen("  Its listening test", "2  Listening test", "Listeners elsewhere");
    window.screen("  Its maps", "3  Map", "A new map");
    window.screen("Emotions: 200 learners", "Emotions", "Who is practising?");
    window.screen("  Say it", "C-001", "Click Record");
    window.screen("  Copy it, with a recorded model", "Copy it", "The model’s melody");
    window.screen("  Hear it", "Hear it", "How does this voice sound?");
}

fn lab(window: &mut Window, data: &Path, home: &Path) {
    window.screen("Lab", "Lab", "Open a file…");
    for (table, opener) in [("wine", "Open a file…"), ("isolet", "Open…"), ("protein", "Open…")] {
        window.click(opener, "File name or path");
        window.type_path(&data.join(format!("tables/{table}.csv")));
        window.time(&format!("  Opening {table}"), ["Open", "Ready to train"], None);
        window.time("    Training", ["Train", "Train again"], None);
        window.screen("    The U-matrix", "U-matrix", "U-matrix: ");
        window.screen("    Planes", "Planes", "Component planes: ");
        window.screen("    Surfaces", "Surfaces", "Hit surfaces: ");
        window.save("    Saving the animation", &["Save as", "Training as GIF"], &home.join(format!("{table}.gif")));
    }
}

fn main() -> Result<()> {
    let data =
        PathBuf::from(std::env::var_os("VOICEMAP_DATA").context("set VOICEMAP_DATA to the folder of test data")?);
    let folder = tempfile::tempdir()?;
    let (home, records) = (folder.path(), Records::at(folder.path()));
    clinic::fill(&records, &data, home)?;
    corpora::import(&records, &data.join("emotion/cremad.csv"), "CREMA-D", &|_| ControlFlow::Continue(()))?;

    let mut window = Window::open(home)?;
    live(&mut window, home)?;
    therapy(&mut window, home);
    corpus(&mut window);
    lab(&mut window, &data, home);
    ensure!(window.missed == 0, "{} figures missed their goals", window.missed);
    Ok(())
}
