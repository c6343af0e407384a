//! `voicemap devices`.

use std::io::Write;

use anyhow::Result;

use crate::app::{Direction, SoundSystem};

/// List the microphones and the speakers
#[derive(clap::Args)]
#[command(after_help = "Example:
  voicemap devices")]
pub struct Arguments {}

pub fn run(_: &Arguments) -> Result<()> {
    let (system, mut out) = (SoundSystem::connect(), std::io::stdout().lock());
    for (title, direction) in [("Inputs", Direction::Input), ("Outputs", Direction::Output)] {
        writeln!(out, "{title}")?;
        let (devices, default) = (system.list(direction), system.default_device(direction));
        for device in &devices {
            let mark = if Some(device) == default.as_ref() { "  (default)" } else { "" };
            writeln!(out, "  {}  [{}]{mark}", device.name, device.id)?;
        }
        if devices.is_empty() {
            writeln!(out, "  none")?;
        }
    }
    Ok(())
}
