//! On Linux, nice-plug's instances share a thread, which quits if it is given a task of an instance that has just been removed.
//! That happens when a host loads a project on another thread. The last instance to go then panics, inside a call from
//! the host, and the DAW aborts. So the last to go is one of our own, whose panic can be caught.

use std::sync::Mutex;

use nice_plug::wrapper::vst3::Wrapper;
use voicemap::live::{catch_panic, lock};

use crate::Voicemap;

/// With how many times the host has entered the library and not left it.
static LAST: Mutex<(usize, Option<Wrapper<Voicemap>>)> = Mutex::new((0, None));

pub fn enter() {
    lock(&LAST).0 += 1;
}

/// Before an instance is made. A scan makes none, and so starts no thread.
pub fn hold() {
    lock(&LAST).1.get_or_insert_with(Wrapper::new);
}

/// The host has removed its instances by the time that it last leaves.
pub fn leave() {
    let (entries, last) = &mut *lock(&LAST);
    *entries = entries.saturating_sub(1);
    catch_panic(|| drop(last.take_if(|_| *entries == 0))).ok();
}
