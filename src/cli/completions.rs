//! `voicemap completions`.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;

/// Print a script that lets a shell complete voicemap's commands and options
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(voicemap completions bash)
  voicemap completions fish | source")]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut super::Arguments::command(), "voicemap", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
