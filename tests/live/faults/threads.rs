//! Threads that stall or panic. Each calls the window's wake-up, which is how a test gets at it.

use std::sync::{Arc, Mutex};

use voicemap::live::{Cue, Ending, Problem, Recording, Wake, lock};
use voicemap::records::people::{self, Person, Role};

use crate::recorder::{HANDS_FREE, between_pauses};
use crate::waiting::wait_until;
use crate::window::{Setting, Window, spoken};

/// Makes a thread panic, once, when it next wakes the window.
#[derive(Clone, Default)]
pub struct Trap(Arc<Mutex<Option<&'static str>>>);

impl Trap {
    pub fn wake(&self) -> Wake {
        let trap = self.clone();
        Arc::new(move || {
            let sprung = lock(&trap.0).take_if(|name| std::thread::current().name() == Some(name));
            assert!(sprung.is_none(), "trapped");
        })
    }

    pub fn set(&self, thread: &'static str) {
        *lock(&self.0) = Some(thread);
    }
}

fn trapped_window() -> (Window, Trap) {
    let trap = Trap::default();
    (Setting { wake: trap.wake(), ..Setting::default() }.open(), trap)
}

#[test]
fn a_worker_that_panics_says_so_starts_again_by_itself_and_harms_no_take() {
    let (mut window, trap) = trapped_window();
    let (input, id) = (between_pauses(&spoken("a")), window.start_take(Ending::ByHand));
    trap.set("voicemap-worker");
    window.feed(&input);
    window.expect("The analysis was interrupted");
    window.screenshot("fault-worker");
    window.with_session(|session| session.finish_take());
    assert!(window.samples_of(&window.outcome_of(id).unwrap()) == input);

    wait_until("what was skipped shows as a gap", || {
        window.harness.step();
        window.tap.push_mono(&[0.0; 160]);
        !window.session().heard().gaps.is_empty()
    });
    window.say(&spoken("o"));
    window.expect("Vowel: o");
}

#[test]
fn a_worker_that_stalls_leaves_a_gap_and_a_warning_and_harms_no_take() {
    let gate = Arc::new(Mutex::new(()));
    let its_gate = gate.clone();
    let wake: Wake = Arc::new(move || {
        if std::thread::current().name() == Some("voicemap-worker") {
            drop(lock(&its_gate));
        }
    });
    let mut window = Setting { wake, ..Setting::default() }.open();
    let (input, stall) = (between_pauses(&spoken("a")).repeat(6), lock(&gate));
    let id = window.start_take(Ending::ByHand);
    window.feed(&input);
    window.with_session(|session| session.finish_take());
    let take = window.outcome_of(id).unwrap();
    assert!(window.samples_of(&take) == input && !take.flags.dropout);

    drop(stall);
    wait_until("the worker has caught up", || {
        window.tap.push_mono(&[0.01; 160]);
        window.session().hearing().problem == Some(Problem::Overloaded)
    });
    window.expect("Some sound was skipped");
    window.say(&spoken("o"));
    window.expect("Vowel: o");
    let gap = window.session().heard().gaps[0];
    assert!(gap.start_s < 6.0 && gap.end_s > 10.0, "{gap:?}");
}

#[test]
fn a_recorder_that_panics_keeps_the_take_so_far_and_records_the_next() {
    let (mut window, trap) = trapped_window();
    let (input, id) = (between_pauses(&spoken("a")), window.start_take(Ending::ByHand));
    window.feed(&input[..20_000]);
    wait_until("all of it is in the take", || window.session().recording() == Recording::Speaking { seconds: 1.2 });
    trap.set("voicemap-recorder");
    window.tap.push_mono(&input[20_000..24_000]);
    window.expect("The recorder had to start again");
    let take = window.outcome_of(id).unwrap();
    let samples = window.samples_of(&take);
    assert!(samples.len() >= 20_000 && input.starts_with(&samples) && take.flags.cut_off);

    let id = window.start_take(HANDS_FREE);
    window.say_take(&spoken("o"));
    assert!(window.outcome_of(id).unwrap().bounds_s.is_some());
}

#[test]
fn a_writer_that_panics_loses_no_sample() {
    let (mut window, trap) = trapped_window();
    let (input, wake) = (between_pauses(&spoken("a")), trap.wake());
    let cue = Cue {
        attach: Box::new(move |_, _| {
            wake();
            Ok(())
        }),
        ..window.cue(Ending::ByHand)
    };
    trap.set("voicemap-scribe");
    let id = window.with_session(|session| session.record(cue));
    window.feed(&input);
    window.with_session(|session| session.finish_take());
    assert!(window.samples_of(&window.outcome_of(id).unwrap()) == input);
}

#[test]
fn a_change_that_panics_is_undone_and_reported_and_the_clerk_goes_on() {
    let mut window = Window::open();
    let [lost, kept] = [(); 2].map(|()| Person::new(Role::Client));
    let its_kept = kept.clone();
    window.session().clerk().change("The client was not saved", move |db| {
        people::save(db, &lost)?;
        panic!("trapped")
    });
    window.session().clerk().change("The client was not saved", move |db| people::save(db, &its_kept));
    window.expect("a fault in voicemap (trapped)");
    window.settle();
    assert_eq!(window.kept_records().read(|db| people::list(db, Role::Client)).unwrap(), [kept]);
}

#[test]
fn a_player_that_panics_is_reported_and_the_microphone_is_heard_again() {
    let mut window = Window::open();
    window.with_session(|session| {
        session.set_output(Arc::new(|_| panic!("trapped")));
        session.play(spoken("a").into(), 16_000);
    });
    window.expect("That cannot be played");
    window.say(&spoken("o"));
    window.expect("Vowel: o");
}
