//! Records in a real window with a real mouse. The window must have the smallest size, and lie in the screen's corner.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_kittest::{Harness, kittest::Queryable};
use voicemap::live::{Inlet, Origin, Preferences, SMALLEST_WINDOW, Session, Storage};
use voicemap::records::Records;
use voicemap::records::corpora::{self, Corpus, Plan, speakers};
use voicemap::records::people::{Person, Role};
use voicemap::records::takes::{self, Take};
use voicemap::ui::{Sources, View};

use crate::waiting::wait_until;

pub const SPEAKER: &str = "A-17";
/// How long a busy computer is given to act on a click, before it is taken to have come too early.
const CLICK_PATIENCE: Duration = Duration::from_secs(8);

pub struct Mouse {
    pub records: Records,
    display: String,
    /// The Studio's tab, the way into the prompter, its large button, and the one that plays the last take.
    pub places: [egui::Pos2; 4],
}

/// The same view with no window, which can be asked where its controls are.
pub fn unseen_view(home: &Path) -> Harness<'static, (View, Session)> {
    unseen_view_with(home, None)
}

pub fn unseen_view_with(home: &Path, sources: Option<Sources>) -> Harness<'static, (View, Session)> {
    let storage = Storage { home: home.to_owned(), ..Storage::of_user() };
    let session =
        Session::new(Inlet::default(), Origin::Host, Preferences::default(), storage, Arc::new(|| ())).unwrap();
    let show = move |ui: &mut egui::Ui, (view, session): &mut (View, Session)| {
        let mut whole = ui.new_child(egui::UiBuilder::new().max_rect(ui.ctx().content_rect()));
        view.show(&mut whole, session, sources.as_ref());
    };
    Harness::builder()
        .with_size(SMALLEST_WINDOW.map(|points| points as f32))
        .build_ui_state(show, (View::default(), session))
}

/// Waits for a control, clicks it, and says where it was.
pub fn press(view: &mut Harness<'static, (View, Session)>, label: &str) -> egui::Pos2 {
    wait_until(&format!("the view shows “{label}”"), || {
        view.run_steps(3);
        view.query_by_label(label).is_some()
    });
    let control = view.get_by_label(label);
    control.click();
    control.rect().center()
}

pub fn click(display: &str, at: egui::Pos2) {
    let steps = format!("mousemove {:.0} {:.0} sleep 0.1 click 1", at.x, at.y);
    let status = Command::new("xdotool").args(steps.split(' ')).env("DISPLAY", display).status();
    assert!(status.expect("xdotool is missing: `cargo xtask test` installs it").success());
}

impl Mouse {
    /// Makes a corpus with one speaker, whose takes begin and end by click.
    pub fn in_new_corpus(home: &Path, display: &str) -> Self {
        let (emotions, prompts) =
            (vec!["neutral".to_owned()], ["One", "Two", "Three", "Four"].map(String::from).into());
        let plan = Plan { emotions, prompts, hands_free: false, shows_trail: false, ..Plan::new("Pilot") };
        let (records, speaker) = (Records::at(home), Person { name: SPEAKER.to_owned(), ..Person::new(Role::Speaker) });
        records
            .write(|db| corpora::create(db, &plan).and_then(|()| speakers::save(db, plan.id, &speaker, "Spoken")))
            .unwrap();
        let mut view = unseen_view(home);
        let places = ["Studio", "Record", "Record", "Play"].map(|label| press(&mut view, label));
        Self { records, display: display.to_owned(), places }
    }

    pub fn click(&self, at: egui::Pos2) {
        click(&self.display, at);
    }

    /// Clicks from anywhere to the prompter, and begins a take. `meanwhile` is called while it waits.
    pub fn begin_take(&self, meanwhile: &mut dyn FnMut()) -> Take {
        let unfinished = || self.records.read(takes::unfinished).unwrap();
        let before = unfinished().len();
        wait_until("a take begins", || {
            for (place, patience) in
                self.places.into_iter().zip([CLICK_PATIENCE / 10, CLICK_PATIENCE / 20, CLICK_PATIENCE])
            {
                self.click(place);
                let clicked = Instant::now();
                wait_until("the click has had its time", || {
                    meanwhile();
                    unfinished().len() > before || clicked.elapsed() > patience
                });
            }
            unfinished().len() > before
        });
        unfinished().pop().unwrap()
    }

    pub fn kept(&self) -> Vec<Take> {
        let corpus = self.records.read(|db| Corpus::load(db, corpora::plans(db)?[0].id)).unwrap();
        corpus.takes.into_iter().map(|own| own.take).collect()
    }
}
