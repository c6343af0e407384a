//! baseview's window, made safe to close inside a host.

use std::cell::Cell;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use nice_plug_egui::baseview::{self, Window};
use voicemap::live::catch_panic;

/// A window's thread that takes longer than this to end has hung, which the host must not do too.
const CLOSING_PATIENCE: Duration = Duration::from_secs(5);

/// Tells when the window's own thread has ended. It has one only on X11, where baseview mostly does not wait for it.
pub struct Lifeline(Option<Sender<()>>);

impl Lifeline {
    pub fn new() -> (Self, Receiver<()>) {
        let (sender, ended) = channel();
        (Self(cfg!(target_os = "linux").then_some(sender)), ended)
    }

    /// To be called on the window's thread.
    pub fn tie(&mut self) {
        thread_local!(static TIED: Cell<Option<Sender<()>>> = const { Cell::new(None) });
        self.0.take().into_iter().for_each(|sender| TIED.set(Some(sender)));
    }
}

pub struct GuardedWindow {
    window: Option<Window>,
    thread_ended: Receiver<()>,
}

impl GuardedWindow {
    pub fn new(window: Window, thread_ended: Receiver<()>) -> Result<Self, baseview::Error> {
        let guarded = Self { window: Some(window), thread_ended };
        if cfg!(target_os = "linux") {
            // This waits until the thread's loop runs. Were it closed before then, it would never end.
            guarded.get().hide()?;
        }
        Ok(guarded)
    }

    pub fn get(&self) -> &Window {
        self.window.as_ref().expect("it is taken only to be closed")
    }

    pub fn run_until_closed(mut self) -> Result<(), baseview::Error> {
        self.window.take().map_or(Ok(()), Window::run_until_closed)
    }
}

impl Drop for GuardedWindow {
    fn drop(&mut self) {
        // Closing passes on any panic of the window's thread, such as the renderer's, which would abort the host.
        catch_panic(|| drop(self.window.take())).ok();
        // Left running, the thread would use a window that the host destroys next, and stop the next editor's analysis.
        self.thread_ended.recv_timeout(CLOSING_PATIENCE).ok();
    }
}
