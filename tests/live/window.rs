//! The view in a test harness: sound goes in through a tap, and all else by clicks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;
use voicemap::formats::audio::{self, Sound};
use voicemap::live::{
    Action, Inlet, Origin, Output, Preferences, Recording, SMALLEST_WINDOW, Session, Storage, Tap, Theme, USUAL_WINDOW,
    Wake,
};
use voicemap::signal::synthesis::{FIVE_VOWELS, demo, vowel};
use voicemap::ui::{Device, SourceRequest, SourceState, Sources, View};

use crate::screenshot::Camera;
use crate::waiting::wait_until;

pub const RATE_HZ: u32 = 16_000;

pub fn recording(name: &str) -> Sound {
    audio::read(PathBuf::from(std::env::var_os("VOICEMAP_DATA").unwrap()).join(name)).unwrap()
}

/// A man's a, e, i, o or u at 130 Hz.
pub fn spoken(letter: &str) -> Vec<f32> {
    vowel(RATE_HZ, 0.8, 130.0, FIVE_VOWELS.iter().find(|known| known.0 == letter).unwrap().1)
}

/// The demo's lively phrase.
pub fn sentence() -> Vec<f32> {
    demo(RATE_HZ)[(11.5 * 16e3) as usize..15 * 16_000].to_vec()
}

/// Adds what a microphone in a quiet room adds, at about −70 dB.
pub fn with_hiss(samples: Vec<f32>) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(1);
    samples.into_iter().map(|sample| sample + (random.f32() - 0.5) * 1e-3).collect()
}

pub fn device(name: &str) -> Device {
    Device { id: name.to_lowercase(), name: name.to_owned() }
}

pub struct Inside {
    view: View,
    pub session: Session,
    pub sources: Option<Sources>,
    pub requests: Vec<SourceRequest>,
}

pub struct Window {
    pub harness: Harness<'static, Inside>,
    pub tap: Tap,
    pub inlet: Inlet,
    /// Each sound that the window has played, with a little silence after it.
    pub played: Arc<Mutex<Vec<Sound>>>,
    pub home: Arc<TempDir>,
    camera: Camera,
}

/// They have played a sound as soon as they have it.
struct InstantSpeakers(Arc<Mutex<Vec<Sound>>>);

impl Output for InstantSpeakers {
    fn queue(&mut self, samples: &[f32]) {
        self.0.lock().unwrap().last_mut().unwrap().samples.extend(samples);
    }

    fn advance(&mut self) -> Option<f64> {
        Some(f64::MAX)
    }
}

/// What a window starts from: by default the app on a microphone, on a computer that is offline.
pub struct Setting {
    pub preferences: Preferences,
    pub sources: Option<Sources>,
    pub storage: Storage,
    pub home: Arc<TempDir>,
    pub wake: Wake,
}

impl Default for Setting {
    fn default() -> Self {
        let sources = Sources {
            state: SourceState::Microphone(device("Desk")),
            inputs: vec![device("Desk"), device("Headset")],
            outputs: vec![device("Headphones")],
            ..Sources::default()
        };
        let storage = Storage {
            home: PathBuf::new(),
            cached_encoder: || Ok(None),
            download_encoder: |_| Err("the computer is offline".to_owned()),
        };
        Self {
            preferences: Preferences::default(),
            sources: Some(sources),
            storage,
            home: Arc::new(tempfile::tempdir().unwrap()),
            wake: Arc::new(|| ()),
        }
    }
}

impl Setting {
    pub fn open(self) -> Window {
        let inlet = Inlet::default();
        let origin = match self.sources.as_ref().map(|sources| &sources.state) {
            None => Origin::Host,
            Some(SourceState::Microphone(device)) => Origin::Microphone(device.name.clone()),
            Some(_) => Origin::Elsewhere,
        };
        let storage = Storage { home: self.home.path().to_owned(), ..self.storage };
        let mut session = Session::new(inlet.clone(), origin, self.preferences, storage, self.wake).unwrap();
        let played = Arc::<Mutex<Vec<Sound>>>::default();
        let its_played = played.clone();
        session.set_output(Arc::new(move |rate_hz| {
            its_played.lock().unwrap().push(Sound { samples: Vec::new(), rate_hz });
            Ok(Box::new(InstantSpeakers(its_played.clone())))
        }));
        session.set_listening(true);
        let inside = Inside { view: View::default(), session, sources: self.sources, requests: Vec::new() };
        let show = |ui: &mut egui::Ui, inside: &mut Inside| {
            inside.requests.extend(inside.view.show(ui, &mut inside.session, inside.sources.as_ref()));
        };
        let camera = Camera::default();
        let harness = Harness::builder()
            .with_size([900.0, 600.0])
            .with_max_steps(16)
            .renderer(camera.clone())
            .build_ui_state(show, inside);
        Window { harness, tap: inlet.connect(RATE_HZ, 2), inlet, played, home: self.home, camera }
    }
}

impl Window {
    pub fn open() -> Self {
        Setting::default().open()
    }

    pub fn session(&self) -> &Session {
        &self.harness.state().session
    }

    /// Says something, with a pause before it and after it, and waits until it has been analysed.
    pub fn say(&mut self, samples: &[f32]) {
        let sound = with_hiss([&[0.0; 3_200], samples, &[0.0; 11_200]].concat());
        let session = &mut self.harness.state_mut().session;
        session.update();
        let (mut due_s, calibrating) = (session.heard().now_s, session.calibrating().is_some());
        for piece in sound.chunks(RATE_HZ as usize) {
            self.tap.push_mono(piece);
            due_s += piece.len() as f64 / f64::from(RATE_HZ);
            wait_until("the sound has been analysed", || {
                session.update();
                // Finishing a calibration restarts the analysis, which skips the rest of the pause.
                session.heard().now_s > due_s - 0.08 || calibrating != session.calibrating().is_some()
            });
        }
        self.harness.run();
    }

    #[track_caller]
    pub fn wait_until_heard(&mut self, time_s: f64) {
        let session = &mut self.harness.state_mut().session;
        wait_until("the sound has been analysed", || {
            session.update();
            session.heard().now_s > time_s
        });
    }

    /// Says something into a hands-free take, and keeps quiet until that take is in the records.
    pub fn say_take(&mut self, samples: &[f32]) {
        self.wait_for_quiet();
        wait_until("a take waits for speech", || {
            self.harness.step();
            self.session().recording() == Recording::Waiting
        });
        self.feed(&with_hiss([&[0.0; 9_600], samples].concat()));
        let pause = with_hiss(vec![0.0; 1_600]);
        wait_until("the take is over", || {
            self.feed(&pause);
            self.session().recording() == Recording::Idle
        });
        self.settle();
    }

    /// Sends in exactly these samples, and waits until the recorder has them.
    pub fn feed(&mut self, samples: &[f32]) {
        for piece in samples.chunks(RATE_HZ as usize) {
            self.tap.push_mono(piece);
            wait_until("the recorder has the sound", || self.inlet.unrecorded_samples() == 0);
        }
    }

    /// Waits until what the window plays has died away, and the microphone is heard again.
    pub fn wait_for_quiet(&mut self) {
        wait_until("the window has stopped playing", || !self.session().is_playing());
        self.harness.run();
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.settle();
    }

    /// Draws the window until the records have answered all that it asks of them.
    pub fn settle(&mut self) {
        wait_until("the records have answered", || {
            let was_busy = self.session().clerk().is_busy();
            let given = self.session().clerk().jobs_given();
            self.harness.run();
            !was_busy && self.session().clerk().jobs_given() == given
        });
    }

    /// With VOICEMAP_SHOTS set to a folder, saves the window there as `name`.png at the usual size, and as
    /// `name`-small.png at the smallest size and in the other theme.
    pub fn screenshot(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("VOICEMAP_SHOTS").map(PathBuf::from) else { return };
        let preferences = self.session().preferences().clone();
        let small = format!("{name}-small");
        for (name, size, theme) in [(name, USUAL_WINDOW, preferences.theme), (&small, SMALLEST_WINDOW, Theme::Light)] {
            self.harness.state_mut().session.apply(Action::Prefer(Preferences { theme, ..preferences.clone() }));
            self.harness.set_size(size.map(|points| points as f32).into());
            self.harness.remove_cursor();
            self.settle();
            self.harness.run_steps(2);
            let picture = self.camera.picture(&self.harness.ctx, self.harness.output());
            picture.save(folder.join(format!("{name}.png"))).unwrap();
        }
        self.harness.state_mut().session.apply(Action::Prefer(preferences));
        self.settle();
    }

    /// Replaces what a field holds.
    pub fn type_into(&mut self, field: &str, text: &str) {
        let input = |harness: &Harness<Inside>, act: &dyn Fn(egui_kittest::Node)| {
            let roles = [egui::Role::TextInput, egui::Role::MultilineTextInput];
            act(roles.into_iter().find_map(|role| harness.query_by_role_and_label(role, field)).expect(field));
        };
        input(&self.harness, &|node| node.click());
        self.harness.run();
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        input(&self.harness, &|node| node.type_text(text));
        self.harness.run();
    }

    pub fn type_path(&mut self, path: &Path) {
        self.type_into("File name or path", path.to_str().unwrap());
    }

    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub fn expect(&mut self, words: &str) {
        wait_until(&format!("the window shows “{words}”"), || {
            self.harness.run();
            self.shows(words)
        });
    }

    /// Says the sentence, and gives where its verdict lies on the emotion map, to the nearest tenth of a unit.
    pub fn point_of_sentence(&mut self) -> [i32; 2] {
        self.say(&sentence());
        let verdict = self.session().heard().emotions.last().unwrap().reading.as_ref().unwrap();
        verdict.point.map(|coordinate| (coordinate * 10.0).round() as i32)
    }

    pub fn take_requests(&mut self) -> Vec<SourceRequest> {
        let requests = std::mem::take(&mut self.harness.state_mut().requests);
        requests.into_iter().filter(|request| *request != SourceRequest::Rescan).collect()
    }
}
