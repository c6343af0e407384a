//! The command line. Results go to standard output or `--out`; progress and messages go to standard error.

mod analyze;
mod classify;
mod evaluate;
mod options;
mod progress;
mod report;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Shows a speaking voice, live, on maps of vowels and of emotions.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Analyze(analyze::Arguments),
    Train(train::Arguments),
    Classify(classify::Arguments),
    Evaluate(evaluate::Arguments),
}

pub fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Analyze(arguments) => analyze::run(&arguments),
        Command::Train(arguments) => train::run(&arguments),
        Command::Classify(arguments) => classify::run(&arguments),
        Command::Evaluate(arguments) => evaluate::run(&arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("voicemap: {error:#}");
            ExitCode::FAILURE
        }
    }
}
