//! The Therapy view, driven by clicks.

mod course;
mod keeping;
mod practice;
mod references;
mod takes;

use std::path::{Path, PathBuf};

use egui_kittest::kittest::Queryable;
use jiff::{ToSpan, civil::Date};
use voicemap::formats::audio::{self, Sound};
use voicemap::records::people::{self, Person, Role};
use voicemap::records::prompt_lists::{Kind, Prompt};
use voicemap::records::visits::{self, Visit};
use voicemap::records::{Records, takes::Take, today};

use crate::waiting::wait_until;
use crate::window::{RATE_HZ, Window, spoken, with_hiss};

const FIVE: [&str; 5] = ["a", "e", "i", "o", "u"];
/// Hillenbrand's words, with their vowels.
const WORDS: [(&str, &str); 12] = [
    ("heed", "iy"),
    ("hid", "ih"),
    ("hayed", "ei"),
    ("head", "eh"),
    ("had", "ae"),
    ("hod", "ah"),
    ("hawed", "aw"),
    ("hoed", "oa"),
    ("hood", "oo"),
    ("who’d", "uw"),
    ("hud", "uh"),
    ("heard", "er"),
];

fn word_file(speaker: &str, vowel: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("VOICEMAP_DATA").unwrap()).join(format!("vowels/hillenbrand/{speaker}{vowel}.flac"))
}

fn write_wav(path: &Path, samples: &[f32]) {
    let sound = Sound { samples: with_hiss(samples.to_vec()), rate_hz: RATE_HZ };
    audio::write_wav(&mut std::fs::File::create(path).unwrap(), &sound).unwrap();
}

fn padded(samples: &[f32]) -> Vec<f32> {
    [&[0.0; 4_800], samples, &[0.0; 4_800]].concat()
}

fn add_client(records: &Records, name: &str) -> Person {
    let client = Person { name: name.into(), born: Some(today() - 30.years()), ..Person::new(Role::Client) };
    records.write(|db| people::save(db, &client)).unwrap();
    client
}

/// A visit that asks for a, e, i, o and u, and got the vowels `said`: "-" for no take, and "" for silence.
fn add_visit(records: &Records, client: &Person, date: Date, said: [&str; 5], microphone: &str) -> Visit {
    let (visit, scratch) = (Visit::new(client.id, date, "Five", "five-vowels"), records.scratch().unwrap());
    let staged = scratch.path().join("take");
    records
        .write(|db| {
            visits::save(db, &visit)?;
            for (meant, said) in FIVE.into_iter().zip(said) {
                let item = visits::add_item(db, &visit, &Prompt::new(&meant.repeat(3), meant, Kind::Vowel))?;
                if said != "-" {
                    let take = Take { microphone: Some(microphone.into()), ..Take::new(client.id, meant) };
                    write_wav(&staged, &padded(&if said.is_empty() { Vec::new() } else { spoken(said) }));
                    records.adopt(db, &take, &staged)?;
                    visits::attach(db, take.id, item)?;
                }
            }
            Ok(())
        })
        .unwrap();
    visit
}

impl Window {
    fn in_therapy() -> Self {
        let mut window = Self::open();
        window.click("Therapy");
        window
    }

    fn stored(&self) -> Records {
        self.session().clerk().records().clone()
    }

    /// Opens a client who was put into the records behind the window's back.
    fn open_client(&mut self, name: &str) {
        self.expect(name);
        self.click(name);
    }

    fn open_visit(&mut self, date: Date) {
        let label = date.strftime("%-d %b %Y").to_string();
        self.expect(&label);
        self.harness.get_all_by_label(&label).next().unwrap().click();
        self.settle();
    }

    /// Clicks through a list or a menu, scrolling to the choice if need be.
    #[track_caller]
    fn choose_from(&mut self, list: &str, choice: &str) {
        self.click(list);
        self.harness.get_all_by_label(choice).last().unwrap().scroll_to_me();
        self.harness.run();
        self.harness.get_all_by_label(choice).last().unwrap().click();
        self.settle();
    }

    /// Answers the file dialog, and waits for the report that follows.
    #[track_caller]
    fn give_file(&mut self, path: &Path, button: &str, report: &str) {
        self.type_path(path);
        self.click(button);
        self.dismiss_report(report);
    }

    #[track_caller]
    fn dismiss_report(&mut self, title: &str) {
        wait_until("there is a report", || {
            self.harness.run();
            self.session().report().is_some()
        });
        let report = self.session().report().unwrap();
        assert!(format!("{} {}", report.title, report.detail).contains(title), "{report:?}");
        self.settle();
        self.click("OK");
    }

    /// The words of the first thing on screen that has these in them.
    #[track_caller]
    fn words_with(&self, part: &str) -> String {
        use egui_kittest::kittest::NodeT;
        let node = self.harness.get_all_by_label_contains(part).next().unwrap().accesskit_node();
        node.label().or(node.value()).unwrap()
    }
}
