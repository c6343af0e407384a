//! A progress bar over many files, which reports those that fail and lets the others go on.

use std::{
    fmt::Display,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::formats;
use crate::training::{Heard, Listener};

/// It shows only on a terminal. `counter` is an indicatif template for the text after the bar.
pub fn bar(action: &str, length: u64, counter: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{action} {{wide_bar}} {counter}, {{eta}} left"));
    ProgressBar::new(length)
        .with_style(style.expect("the template is well formed"))
        .with_finish(ProgressFinish::AndClear)
}

/// What was wrong with a recording that could still be read.
pub fn remarks(heard: &Heard) -> impl Iterator<Item = &str> {
    heard
        .warning
        .as_deref()
        .into_iter()
        .chain(heard.whole.is_none().then_some("no speech that can be measured was found"))
}

/// A file moves the bar by this many steps, so that a long one can move it bit by bit.
pub const STEPS_PER_FILE: u64 = 100;

pub struct Progress {
    pub bar: ProgressBar,
    files: usize,
    failures: AtomicUsize,
}

impl Progress {
    pub fn new(action: &str, files: usize) -> Self {
        Self { bar: bar(action, files as u64 * STEPS_PER_FILE, "{percent} %"), files, failures: AtomicUsize::new(0) }
    }

    pub fn warn(&self, path: &Path, warning: impl Display) {
        self.bar.suspend(|| eprintln!("voicemap: {}: {warning}", path.display()));
    }

    pub fn fail(&self, error: impl Display) {
        self.bar.suspend(|| eprintln!("voicemap: {error}"));
        self.failures.fetch_add(1, Ordering::Relaxed);
    }

    /// Counts a recording as done, and says what was wrong with it.
    pub fn heard(&self, path: &Path, heard: Result<&Heard, formats::Error>) {
        match heard {
            Ok(heard) => remarks(heard).for_each(|remark| self.warn(path, remark)),
            Err(error) => self.fail(error),
        }
        self.bar.inc(STEPS_PER_FILE);
    }

    /// Listens to a recording, and counts it as done.
    pub fn hear(&self, listener: &Listener, path: &Path) -> Option<Heard> {
        let heard = listener.hear_file(path).map_err(|error| self.heard(path, Err(error))).ok()?;
        self.heard(path, Ok(&heard));
        Some(heard)
    }

    pub fn all_failed(&self) -> bool {
        self.files > 0 && self.failures.load(Ordering::Relaxed) == self.files
    }

    /// Fails if any file did. Call it once the others' results are safe.
    pub fn finish(self) -> Result<()> {
        let failures = self.failures.into_inner();
        ensure!(failures == 0, "{failures} of {} files failed", self.files);
        Ok(())
    }
}
