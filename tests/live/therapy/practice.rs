//! The practice game.

use egui_kittest::kittest::Queryable;
use voicemap::live::Report;
use voicemap::signal::synthesis::{FIVE_VOWELS, vowel};

use super::add_client;
use crate::waiting::wait_until;
use crate::window::{RATE_HZ, Window, with_hiss};

impl Window {
    /// Clicks at this share of a slider's length.
    pub(super) fn set_slider(&mut self, name: &str, share: f32) {
        let rail = self.harness.get_by_role_and_label(egui::Role::Slider, name).rect().shrink(1.0);
        let at = rail.lerp_inside([share, 0.5]);
        self.harness.hover_at(at);
        self.harness.drag_at(at);
        self.harness.run();
        self.harness.drop_at(at);
        self.settle();
    }

    /// Like `say`, for a sound that may set off the chime, which the analysis then skips.
    pub(super) fn say_until(&mut self, words: &str, samples: &[f32]) {
        self.wait_for_quiet();
        self.tap.push_mono(&with_hiss([&[0.0; 4_800], samples, &[0.0; 8_000]].concat()));
        self.expect(words);
        self.wait_for_quiet();
        self.settle();
    }

    /// Sounds a voice that does not stop, and leaves the window as it is at that moment.
    fn keep_saying(&mut self, samples: &[f32]) {
        let due_s = self.session().heard().now_s + samples.len() as f64 / f64::from(RATE_HZ) - 0.08;
        self.tap.push_mono(&with_hiss(samples.to_vec()));
        wait_until("the sound has been analysed", || {
            self.harness.step();
            self.session().heard().now_s > due_s
        });
    }
}

fn held(letter: &str, seconds: f32, f0_hz: f32) -> Vec<f32> {
    vowel(RATE_HZ, seconds, f0_hz, FIVE_VOWELS.iter().find(|known| known.0 == letter).unwrap().1)
}

fn practising() -> Window {
    let mut window = Window::in_therapy();
    add_client(&window.stored(), "A-1");
    add_client(&window.stored(), "B-2");
    window.open_client("A-1");
    window.harness.state_mut().session.tell(Report::success("Saved", "B-2-report.pdf"));
    window.click("Practice");
    window
}

#[test]
fn a_pair_is_hit_in_turn_and_nothing_is_scored_in_a_pause_or_on_another_tab() {
    let mut window = practising();
    assert!(!window.shows("B-2"), "the child sees no other client");
    window.click("Pair");
    window.click("i");
    window.say(&held("i", 1.4, 130.0));
    assert!(window.shows("Hits: 0"), "e comes first");
    window.say_until("Hits: 1", &held("e", 1.4, 130.0));
    assert_eq!(window.played.lock().unwrap().len(), 1, "the chime");

    window.click("Pause");
    window.say(&held("i", 1.4, 130.0));
    window.click("Go on");
    window.click("Live");
    window.say(&held("i", 1.4, 130.0));
    window.click("Therapy");
    assert!(window.shows("Hits: 1"));
    window.say_until("Hits: 2", &held("i", 1.4, 130.0));
    window.keep_saying(&held("e", 0.75, 130.0));
    window.screenshot("therapy-practice");
    window.click("‹ Clients");
    assert!(window.shows(":  e and i") && window.shows("2 ★"));
}

#[test]
fn the_windows_own_sound_is_not_scored() {
    let mut window = practising();
    window.harness.state_mut().session.play(vec![0.1; 160].into(), RATE_HZ);
    window.tap.push_mono(&held("a", 1.4, 130.0));
    window.wait_for_quiet();
    window.say(&held("u", 0.3, 130.0));
    assert!(window.shows("Hits: 0"));
    window.say_until("Hits: 1", &held("a", 1.4, 130.0));
}

#[test]
fn a_pitch_and_a_loudness_can_be_set_from_the_childs_own_sound() {
    let mut window = practising();
    window.click("Pitch");
    window.say(&held("a", 1.4, 150.0));
    assert!(window.shows("Hits: 0") && window.shows("262 Hz, C4"));
    window.click("Last sound");
    assert!(window.shows("150 Hz, D3"));
    window.say_until("Hits: 1", &held("o", 1.4, 155.0));
    window.keep_saying(&held("o", 0.7, 160.0));
    window.screenshot("therapy-pitch");

    window.click("Loudness");
    let soft = |gain: f32, seconds| held("a", seconds, 150.0).iter().map(|sample| gain * sample).collect::<Vec<_>>();
    window.say(&[]);
    window.say(&soft(0.1, 0.6));
    window.click("Last sound");
    window.say(&soft(0.4, 1.4));
    assert!(window.shows("Hits: 0"));
    window.say_until("Hits: 1", &soft(0.11, 1.5));
    window.keep_saying(&soft(0.09, 0.7));
    window.screenshot("therapy-loudness");
}
