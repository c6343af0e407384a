//! `voicemap` with no command: the app.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::formats::audio::AudioFile;
use crate::ui::SourceRequest;

#[derive(clap::Args)]
#[group(id = "app")]
pub struct Arguments {
    /// A recording to play in the window, in place of the microphone
    file: Option<PathBuf>,
    /// Open the window with a synthesized voice
    #[arg(long, conflicts_with = "file")]
    demo: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if let Some(path) = &arguments.file {
        let name = path.display();
        ensure!(path.extension().is_some() || path.exists(), "“{name}” is neither a command nor a file; see --help");
        AudioFile::open(path)?;
    }
    let first = arguments.file.clone().map(SourceRequest::Play).or(arguments.demo.then_some(SourceRequest::Demo));
    crate::app::run(first).map_err(anyhow::Error::msg)
}
