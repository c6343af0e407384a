//! A long day.

use voicemap::signal::synthesis::demo;

use crate::alone::{again, is_alone, passes};
use crate::fuzzing::rounds;
use crate::usage::Usage;
use crate::window::{RATE_HZ, Window, with_hiss};

#[test]
fn hours_of_speech_leave_memory_flat() {
    if !is_alone() {
        return drop(passes(&mut again(&[])));
    }
    let (mut window, speech) = (Window::open(), with_hiss(demo(RATE_HZ)));
    let mut heard_s = 0.0;
    let mut talk_for = |minutes: u64| {
        let end_s = heard_s + 60.0 * minutes as f64;
        while heard_s < end_s {
            for piece in speech.chunks(30_000) {
                window.tap.push_mono(piece);
                window.wait_until_heard(heard_s - 0.1);
                heard_s += piece.len() as f64 / f64::from(RATE_HZ);
            }
            window.harness.step();
        }
        window.wait_until_heard(heard_s - 0.1);
        let heard = window.session().heard();
        assert!(heard.gaps.is_empty() && heard.utterances.len() > 10 && (heard.now_s - heard_s).abs() < 0.1);
    };
    talk_for(3);
    let (before, minutes) = (Usage::now(), rounds(4, 8 * 60));
    talk_for(minutes);
    before.assert_kept(&format!("{minutes} minutes"), 300);
}
