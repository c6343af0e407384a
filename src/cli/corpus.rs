//! `voicemap corpus`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::progress::bar;
use crate::catalog;
use crate::records::corpora::{self, Corpus, Exported, Imported};
use crate::records::{self, Records};

/// Import, export and list the Studio's corpora
#[derive(clap::Args)]
#[command(after_help = "Examples:
  voicemap corpus import actors.csv --name Actors
  voicemap corpus export Actors --out actors-dataset")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Copy a manifest's recordings into a corpus
    Import {
        /// A CSV file with the columns path, speaker and label, or a folder with EmoDB in it
        manifest: PathBuf,
        /// The corpus, which is made or added to [default: after the manifest]
        #[arg(long)]
        name: Option<String>,
    },
    /// Write a corpus's kept takes with TextGrids, tables and a data card
    Export {
        name: String,
        /// A new or empty folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Show each corpus with its numbers of speakers and kept takes
    List,
}

fn with_bar<T>(action: &str, work: impl FnOnce(&dyn Fn(f32) -> ControlFlow<()>) -> records::Result<T>) -> Result<T> {
    let bar = bar(action, 100, "{percent} %");
    Ok(work(&|share| {
        bar.set_position((100.0 * share) as u64);
        ControlFlow::Continue(())
    })?)
}

fn fail_if_any(failures: &[String]) -> Result<()> {
    failures.iter().for_each(|failure| eprintln!("voicemap: {failure}"));
    ensure!(failures.is_empty(), "recordings left out: {}", failures.len());
    Ok(())
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let records = Records::at(&catalog::home());
    match &arguments.command {
        Command::Import { manifest, name } => {
            let name = name.clone().unwrap_or_else(|| corpora::name_for(manifest));
            let Imported { added, already_there, failures, warnings, .. } =
                with_bar("Importing", |progress| corpora::import(&records, manifest, &name, progress))?;
            warnings.iter().for_each(|warning| eprintln!("voicemap: {warning}"));
            let skipped = if already_there > 0 { format!(" Already in it: {already_there}.") } else { String::new() };
            eprintln!("Recordings added to “{name}”: {added}.{skipped}");
            fail_if_any(&failures)
        }
        Command::Export { name, out } => {
            let plan = records.read(|db| corpora::named(db, name))?;
            let plan =
                plan.with_context(|| format!("no corpus is called “{name}”; `voicemap corpus list` shows them"))?;
            let Exported { takes, failures } =
                with_bar("Exporting", |progress| corpora::export(&records, plan.id, out, progress))?;
            eprintln!("Recordings written to {}: {takes}.", out.display());
            fail_if_any(&failures)
        }
        Command::List => {
            let mut out = std::io::stdout().lock();
            writeln!(out, "speakers  takes  name")?;
            for plan in records.read(corpora::plans)? {
                let corpus = records.read(|db| Corpus::load(db, plan.id))?;
                writeln!(out, "{:>8} {:>6}  {}", corpus.speakers.len(), corpus.kept().count(), plan.name)?;
            }
            Ok(())
        }
    }
}
