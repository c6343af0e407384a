//! `voicemap install-plugins`.

use anyhow::Result;

/// Put the CLAP and VST3 plugins where DAWs look for them
#[derive(clap::Args)]
#[command(after_help = "Example:
  voicemap install-plugins")]
pub struct Arguments {}

pub fn run(_: &Arguments) -> Result<()> {
    for path in crate::plugins::install()? {
        eprintln!("Installed {}", path.display());
    }
    eprintln!("Restart your DAW, or have it scan for plugins.");
    Ok(())
}
