//! A progress bar over many files, which reports those that fail and lets the others go on.

use std::{
    fmt::Display,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::formats;
use crate::training::Heard;

/// It shows only on a terminal. `counter` is an indicatif template for the text after the bar.
pub fn bar(action: &str, length: u64, counter: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{action} {{wide_bar}} {counter}, {{eta}} left"));
    ProgressBar::new(length)
        .with_style(style.expect("the template is well formed"))
        .with_finish(ProgressFinish::AndClear)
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
            Ok(heard) => {
                heard.warning.iter().for_each(|warning| self.warn(path, warning));
                if heard.whole.is_none() {
                    self.warn(path, "no speech that can be measured was found");
                }
            }
            Err(error) => self.fail(error),
        }
        self.bar.inc(STEPS_PER_FILE);
    }

    /// Fails if any file did. Call it once the others' results are safe.
    pub fn finish(self) -> Result<()> {
        let failures = self.failures.into_inner();
        ensure!(failures == 0, "{failures} of {} files failed", self.files);
        Ok(())
    }
}
