//! Live sound: the audio thread's tap, the worker that analyses it, and the session that the view shows.

mod calibration;
mod channels;
mod clerk;
pub mod emotions;
mod encoder;
mod export;
mod history;
mod job;
pub mod lab;
mod lane;
mod listener;
mod monitor;
mod outlet;
mod playback;
mod preferences;
mod recorder;
mod report;
mod session;
pub mod stored;
pub mod studio;
mod tap;
mod task;
pub mod therapy;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use crate::words::counted;
pub use calibration::{CALIBRATION_SENTENCES, Calibrating, Calibration};
pub use clerk::{Clerk, Query};
pub use encoder::Storage;
pub use export::Export;
pub use history::History;
pub use job::Job;
pub use listener::{Listener, Message};
pub use monitor::{Hearing, METER_STEPS, Problem};
pub use outlet::{OpenOutput, Outlet, Output, Spout};
pub use preferences::{NEURAL_MAP, Preferences, SMALLEST_WINDOW, Theme, USUAL_WINDOW, expanded, portable};
pub use recorder::{Attach, Cue, Ending, Interrupted, Recording};
pub use report::Report;
pub use session::{Action, Origin, Session, download_size};
pub use tap::{Inlet, Tap};
pub use task::{Stop, Task, Wake, catch_panic};

/// Locks a mutex even if a panic poisoned it: that panic has been caught and reported, and must not spread to a host.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
