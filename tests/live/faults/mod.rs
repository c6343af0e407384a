//! What can go wrong while voicemap runs. Each fault gives a plain message, is recovered from, and loses nothing.

mod archives;
#[cfg(target_os = "linux")]
mod devices;
#[cfg(target_os = "linux")]
mod disk;
#[cfg(target_os = "linux")]
mod endurance;
mod inputs;
mod settings;
mod threads;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

fn go_on(_: f32) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/live/fixtures").join(name)
}
