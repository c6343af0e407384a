//! The app's own sound thread and session, on a PulseAudio server whose microphones come and go.

use voicemap::app::Sound;
use voicemap::live::{Action, Ending};
use voicemap::signal::synthesis::{FIVE_VOWELS, vowel};
use voicemap::ui::{SourceRequest, SourceState, Sources};

use super::threads::Trap;
use crate::alone::{again, is_alone, passes};
use crate::fuzzing::rounds;
use crate::room::{RATE_HZ, Room};
use crate::usage::Usage;
use crate::waiting::wait_until;
use crate::window::{Window, with_hiss};

struct App {
    window: Window,
    sound: Sound,
    trap: Trap,
    room: Room,
}

impl App {
    /// Absent in the first process, which has then run the test in another.
    fn in_room() -> Option<Self> {
        if !is_alone() {
            passes(&mut again(&[]));
            return None;
        }
        let room = Room::with_microphone();
        room.enter();
        let (window, trap) = (Window::open(), Trap::default());
        let sound =
            Sound::start(window.inlet.clone(), Sources::default(), SourceRequest::Microphone(None), trap.wake());
        let mut app = Self { window, sound, trap, room };
        app.hears_a_voice();
        Some(app)
    }

    /// What the app's window does in a frame.
    fn step(&mut self) {
        let inside = self.window.harness.state_mut();
        inside.sources = Some(self.sound.sources());
        self.sound.take_report().into_iter().for_each(|report| inside.session.warn(report));
        self.window.harness.step();
    }

    #[track_caller]
    fn expect(&mut self, words: &str) {
        wait_until(&format!("the window shows “{words}”"), || {
            self.step();
            std::thread::sleep(std::time::Duration::from_millis(50));
            self.window.shows(words)
        });
    }

    /// At the right pitch, so also at the right rate.
    #[track_caller]
    fn hears_a_voice(&mut self) {
        wait_until("it listens", || matches!(self.sound.sources().state, SourceState::Microphone(_)));
        self.step();
        let since_s = self.window.session().heard().now_s;
        let _speaker = self.room.speak(&with_hiss(vowel(RATE_HZ, 0.5, 130.0, FIVE_VOWELS[0].1)).repeat(60));
        wait_until("the voice is heard", || {
            self.window.with_session(|session| {
                session.update();
                let frames = session.heard().frames.iter().filter(|frame| frame.time_s > since_s);
                frames.filter(|frame| frame.f0_hz.is_some_and(|hz| (hz - 130.0).abs() < 2.0)).count() > 20
            })
        });
    }

    /// Gives the rate of the take that `fault` ends.
    #[track_caller]
    fn keeps_a_take_through(&mut self, fault: impl FnOnce(&mut Self)) -> u32 {
        let id = self.window.start_take(Ending::ByHand);
        self.hears_a_voice();
        fault(self);
        let take = self.window.outcome_of(id).unwrap();
        let sound = self.window.kept_records().sound(&take).unwrap();
        assert!(sound.samples.iter().any(|sample| *sample > 0.1), "the take has the voice");
        sound.rate_hz
    }
}

#[test]
fn unplugging_and_a_server_restart_are_told_keep_the_take_and_are_recovered_from() {
    let Some(mut app) = App::in_room() else { return };
    let mut before = None;
    for _ in 0..rounds(1, 20) {
        app.keeps_a_take_through(|app| app.room.unplug());
        app.expect("The microphone was disconnected");
        app.room.plug_in();
        app.hears_a_voice();

        app.keeps_a_take_through(|app| app.room.stop_server());
        app.expect("The recording ended early");
        app.expect("Plug one in");
        app.room.start_server();
        app.room.plug_in();
        app.hears_a_voice();
        app.step();
        assert!(!app.window.shows("Plug one in"));
        before.get_or_insert_with(Usage::now);
    }
    // The last minute of analysis is still filling.
    before.unwrap().assert_kept("unplugging and restarting", 20_000);
}

#[test]
fn another_microphone_with_another_rate_and_the_voice_on_input_3_is_named_and_heard() {
    let Some(mut app) = App::in_room() else { return };
    assert_eq!(app.keeps_a_take_through(|app| app.room.change_to_interface(44_100)), RATE_HZ);
    wait_until("the interface is opened", || app.window.session().channels() == 8);
    let mut told = Vec::new();
    wait_until("both things have been told", || {
        app.step();
        told.extend(app.window.session().report().map(|report| report.detail.clone()));
        app.window.with_session(|session| session.apply(Action::DismissReport));
        told.len() == 2
    });
    told.sort();
    assert!(told[0].starts_with("It was “Virtual-microphone”, and is now “Interface”") && told[1].contains("is kept"));
    assert_eq!(app.keeps_a_take_through(|app| app.window.with_session(|session| session.finish_take())), 44_100);
}

#[test]
fn a_sound_thread_that_panics_says_so_and_opens_the_microphone_again() {
    let Some(mut app) = App::in_room() else { return };
    app.trap.set("voicemap-sound");
    app.sound.request(SourceRequest::Demo);
    app.expect("The sound was interrupted");
    wait_until("it is back on the microphone", || app.room.recorders() == 1 && app.room.players() == 0);
    app.hears_a_voice();
}

#[test]
fn a_server_that_hangs_is_heard_again_when_it_goes_on_and_never_keeps_the_app_from_closing() {
    let Some(mut app) = App::in_room() else { return };
    let hang = || std::thread::sleep(std::time::Duration::from_secs(4));
    app.room.while_server_hangs(hang);
    app.hears_a_voice();

    let App { sound, room, .. } = app;
    room.while_server_hangs(|| {
        hang();
        let closing = std::thread::spawn(|| drop(sound));
        wait_until("the app has let go of its sound", || closing.is_finished());
    });
}
