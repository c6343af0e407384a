//! The Lab, by drops and clicks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui_kittest::kittest::Queryable;
use voicemap::formats::audio::{Sound, write_wav};
use voicemap::formats::table_map;

use crate::waiting::wait_until;
use crate::window::{RATE_HZ, Window};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn open_lab() -> Window {
    let mut window = Window::open();
    window.harness.run();
    window.click("Lab");
    window
}

impl Window {
    fn drop_on_lab(&mut self, path: PathBuf) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
        self.harness.step();
    }

    fn drop_text(&mut self, name: &str, text: &str) {
        std::fs::write(self.home.path().join(name), text).unwrap();
        self.drop_on_lab(self.home.path().join(name));
    }

    /// As `expect`, while something is animated.
    #[track_caller]
    fn watch_for(&mut self, words: &str) {
        wait_until(&format!("the Lab shows “{words}”"), || {
            self.harness.step();
            self.shows(words)
        });
    }

    fn train_in_lab(&mut self) {
        self.harness.get_by_label("Train").click();
        self.watch_for("U-matrix: ");
        self.harness.run();
    }

    /// Clicks along the U-matrix's diagonal until a unit with hits is open.
    fn click_a_unit(&mut self) {
        let area = self.harness.get_by_label_contains("U-matrix: ").rect();
        for step in 6..14 {
            let at = area.lerp_inside(egui::Vec2::splat(step as f32 / 20.0));
            self.harness.hover_at(at);
            self.harness.drag_at(at);
            self.harness.drop_at(at);
            self.harness.run();
            if self.shows("most typical first") {
                return;
            }
        }
        panic!("no unit with hits was opened");
    }

    fn save_from_lab(&mut self, what: &str, name: &str) {
        self.click("Save as");
        self.click(what);
        let path = self.home.path().join(name);
        self.type_path(&path);
        self.click(if path.exists() { "Replace" } else { "Save" });
    }
}

fn fruit(rows: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut row = |row: usize| {
        let [mass, sugar] =
            [[20.0, 4.0], [90.0, 5.0], [60.0, 14.0]][row % 3].map(|centre| centre * (1.0 + 0.3 * random.f32()));
        format!("F-{row},{mass:.1},{sugar:.1},{},{}\n", random.usize(1..4), ["plum", "apple", "fig"][row % 3])
    };
    "sample,mass,sugar,crate,kind\n".to_owned() + &(0..rows).map(&mut row).collect::<String>()
}

#[test]
fn a_dropped_table_is_trained_looked_into_followed_and_saved() {
    let mut window = open_lab();
    window.screenshot("lab-empty");
    window.drop_text("fruit.csv", &fruit(60));
    window.expect("\"sample\" is left out");
    window.click("Choose the label");
    window.click("kind");
    window.expect("3 columns…");
    window.click("3 columns…");
    window.click("crate as categories");
    window.click("sugar");
    window.screenshot("lab-columns");
    window.click("Use these");
    window.expect("2 columns…");
    window.screenshot("lab-ready");
    window.train_in_lab();
    assert!(window.shows("Accuracy 100.0 %"));
    window.screenshot("lab-trained");

    window.click_a_unit();
    assert!(window.shows("F-") && window.shows("Read as ") && window.shows("mass"));
    window.click("Close");
    for (tab, figure) in [
        ("Planes", "Component planes: "),
        ("Hits", "Hits: "),
        ("Surfaces", "Hit surfaces: "),
        ("Curves", "Training curves: "),
    ] {
        window.click(tab);
        assert!(window.shows(figure));
    }
    window.click("Trajectory");
    window.drop_text("day.csv", "mass,crate\n22,1\n70,2\n400,2\n");
    window.expect("Trajectory: ");
    window.harness.run();
    window.screenshot("lab-trajectory");

    window.save_from_lab("Each row’s result as CSV", "day.csv");
    window.expect("would be lost");
    window.save_from_lab("Each row’s result as CSV", "states.csv");
    window.expect("Saved");
    let states = std::fs::read_to_string(window.home.path().join("states.csv")).unwrap();
    assert!(states.lines().count() == 4 && states.ends_with(",1,mass\n"), "{states}");
    window.save_from_lab("Map", "fruit.vmap");
    window.expect("fruit.vmap");
    let map = table_map::read(window.home.path().join("fruit.vmap")).unwrap();
    assert_eq!(
        map.inputs().iter().flat_map(|input| input.dimension_names()).collect::<Vec<_>>(),
        ["mass", "crate=1", "crate=2", "crate=3"]
    );

    window.drop_on_lab(window.home.path().join("fruit.vmap"));
    window.expect("Click a unit to see its values");
}

#[test]
fn training_is_shown_live_and_can_be_cancelled_and_a_bad_file_is_explained() {
    let mut window = open_lab();
    window.drop_text("bad.csv", "a,a\n1,2\n");
    window.expect("two columns are called \"a\"");
    window.drop_text("fruit.csv", &fruit(60_000));
    window.expect("60000 rows");
    window.click("Choose the algorithm");
    window.click("Online");
    window.harness.get_by_label("Train").click();
    window.watch_for("The map as it is being trained");
    window.harness.get_by_label("Cancel").click();
    window.watch_for("Ready to train");
    assert!(!window.shows("Save as") && !window.shows("No map could be trained"));
}

#[test]
fn a_click_on_a_unit_plays_its_clip() {
    let (mut window, mut lines) = (open_lab(), "path,label\n".to_owned());
    for clip in 0..12 {
        let step = [0.05, 0.9][clip % 2] + 0.004 * clip as f32;
        let sound = Sound { samples: (0..3_000).map(|n| 0.3 * (step * n as f32).sin()).collect(), rate_hz: RATE_HZ };
        write_wav(&mut std::fs::File::create(window.home.path().join(format!("{clip}.wav"))).unwrap(), &sound).unwrap();
        lines += &format!("{clip}.wav,{}\n", ["low", "high"][clip % 2]);
    }
    window.drop_text("tones.csv", &lines);
    window.expect("12 clips, with labels");
    window.train_in_lab();
    window.click_a_unit();
    assert!(window.shows(".wav"));
    window.screenshot("lab-clips");
    wait_until("a clip has been played", || {
        window.played.lock().unwrap().iter().any(|sound| sound.samples.len() >= 3_000)
    });
}

/// With VOICEMAP_SHOTS set, this takes the manual's picture of the Lab.
#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn the_wine_table_opens_with_its_labels() {
    let mut window = open_lab();
    window.drop_on_lab(PathBuf::from(std::env::var_os("VOICEMAP_DATA").unwrap()).join("tables/wine.csv"));
    window.expect("13 columns…");
    window.train_in_lab();
    assert!(window.shows("Cross-validated on 178 rows"));
    window.screenshot("lab");
    window.click_a_unit();
    window.click("Planes");
    assert!(window.shows("alcohol"));
    window.screenshot("lab-unit");
    window.click("Surfaces");
    window.screenshot("lab-surfaces");
    window.harness.get_by_label("Training").click();
    window.watch_for("Training: ");
    window.watch_for("Play");
    window.screenshot("lab-training");
}
