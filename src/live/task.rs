//! A thread that is always joined and whose panic is caught, as a guest in a DAW's process needs.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Asks the view to look again. It is called from other threads.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// What a task's work checks to learn that it should end, and tells how far it has come.
#[derive(Clone)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    percent: Arc<AtomicU8>,
    wake: Wake,
}

impl Stop {
    pub fn requested(&self) -> bool {
        self.requested.load(Ordering::Relaxed)
    }

    /// Sleeps, but no longer than until the work is asked to end. Only the task's own thread is woken.
    pub fn rest(&self, longest: Duration) {
        thread::park_timeout(longest);
    }

    /// Takes the share of the work that is done, and says whether to go on.
    pub fn progress(&self, share: f32) -> ControlFlow<()> {
        let percent = (100.0 * share) as u8;
        if self.percent.fetch_max(percent, Ordering::Relaxed) < percent {
            (self.wake)();
        }
        if self.requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Work on a thread of its own. Dropping it stops the work and waits for it.
pub struct Task<T> {
    thread: Option<JoinHandle<()>>,
    outcome: crossbeam_channel::Receiver<Result<T, String>>,
    stop: Stop,
}

impl<T: Send + 'static> Task<T> {
    /// Starts `work`, and calls `wake` once its outcome is ready. An error is a message for the user.
    pub fn start(name: &str, wake: Wake, work: impl FnOnce(&Stop) -> Result<T, String> + Send + 'static) -> Self {
        let (sender, outcome) = crossbeam_channel::bounded(1);
        let stop = Stop { requested: Arc::default(), percent: Arc::default(), wake: wake.clone() };
        let (its_sender, its_stop) = (sender.clone(), stop.clone());
        let thread = thread::Builder::new().name(name.to_owned()).spawn(move || {
            its_sender.send(catch_panic(|| work(&its_stop)).flatten()).ok();
            wake();
        });
        let thread = thread.inspect_err(|error| drop(sender.send(Err(format!("cannot start a thread: {error}"))))).ok();
        Self { thread, outcome, stop }
    }

    /// The outcome, once, when the work has ended.
    pub fn outcome(&self) -> Option<Result<T, String>> {
        self.outcome.try_recv().ok()
    }
}

impl<T> Task<T> {
    /// Asks the work to end, and does not wait for it.
    pub fn cancel(&self) {
        self.stop.requested.store(true, Ordering::Relaxed);
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }

    /// Asks the work to end, and leaves it running if it has not in time. That is not for a guest in a DAW's process.
    pub fn end_within(&mut self, patience: Duration) {
        self.cancel();
        if self.outcome.recv_timeout(patience).is_err() {
            self.thread = None;
        }
    }

    /// As the work last told [`Stop::progress`].
    pub fn percent(&self) -> u8 {
        self.stop.percent.load(Ordering::Relaxed)
    }

    pub fn is_cancelled(&self) -> bool {
        self.stop.requested()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

/// Runs `work`, turning a panic into a message for the user.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("a fault in voicemap ({})", text.unwrap_or("no details"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message() {
        let (woken, wait) = crossbeam_channel::bounded(1);
        let task = Task::<()>::start("test", Arc::new(move || woken.send(()).unwrap()), |_| panic!("broken"));
        wait.recv().unwrap();
        assert_eq!(task.outcome(), Some(Err("a fault in voicemap (broken)".to_owned())));
    }

    #[test]
    fn dropping_a_task_stops_it_and_waits_for_it() {
        let ended = Arc::new(AtomicBool::new(false));
        let its_ended = ended.clone();
        drop(Task::start("test", Arc::new(|| ()), move |stop| {
            while !stop.requested() {
                thread::yield_now();
            }
            its_ended.store(true, Ordering::Relaxed);
            Ok(())
        }));
        assert!(ended.load(Ordering::Relaxed));
    }
}
