//! The command line. Results go to standard output or `--out`; progress and messages go to standard error.

mod analyze;
mod calibration;
mod classify;
mod compare;
mod completions;
mod corpus;
#[cfg(feature = "app")]
mod devices;
mod evaluate;
#[cfg(feature = "app")]
mod install_plugins;
mod lab;
#[cfg(feature = "app")]
mod listen;
#[cfg(feature = "app")]
mod open;
mod options;
mod output;
mod progress;
mod report;
mod train;

use std::{io, process::ExitCode};

use clap::{Parser, Subcommand};

/// Shows a speaking voice, live, on maps of vowels and of emotions.
#[derive(Parser)]
#[command(version, max_term_width = 100, args_conflicts_with_subcommands = true)]
#[cfg_attr(feature = "app", command(after_help = "With no command, it opens the window on the microphone."))]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[cfg(feature = "app")]
    #[command(flatten)]
    app: open::Arguments,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "app")]
    Devices(devices::Arguments),
    #[cfg(feature = "app")]
    Listen(listen::Arguments),
    Analyze(analyze::Arguments),
    Train(train::Arguments),
    Classify(classify::Arguments),
    Corpus(corpus::Arguments),
    Compare(compare::Arguments),
    Evaluate(evaluate::Arguments),
    Plot(lab::plot::Arguments),
    Inspect(lab::inspect::Arguments),
    Monitor(lab::monitor::Arguments),
    #[cfg(feature = "app")]
    InstallPlugins(install_plugins::Arguments),
    Completions(completions::Arguments),
}

pub fn main() -> ExitCode {
    // Windows leaves it to each program to expand takes\*.wav.
    let arguments = Arguments::parse_from(wild::args_os());
    let result = match arguments.command {
        #[cfg(feature = "app")]
        None => open::run(&arguments.app),
        #[cfg(not(feature = "app"))]
        None => Err(anyhow::anyhow!("this build has no window, so it needs a command; see --help")),
        #[cfg(feature = "app")]
        Some(Command::Devices(arguments)) => devices::run(&arguments),
        #[cfg(feature = "app")]
        Some(Command::Listen(arguments)) => listen::run(&arguments),
        Some(Command::Analyze(arguments)) => analyze::run(&arguments),
        Some(Command::Train(arguments)) => train::run(&arguments),
        Some(Command::Classify(arguments)) => classify::run(&arguments),
        Some(Command::Corpus(arguments)) => corpus::run(&arguments),
        Some(Command::Compare(arguments)) => compare::run(&arguments),
        Some(Command::Evaluate(arguments)) => evaluate::run(&arguments),
        Some(Command::Plot(arguments)) => lab::plot::run(&arguments),
        Some(Command::Inspect(arguments)) => lab::inspect::run(&arguments),
        Some(Command::Monitor(arguments)) => lab::monitor::run(&arguments),
        #[cfg(feature = "app")]
        Some(Command::InstallPlugins(arguments)) => install_plugins::run(&arguments),
        Some(Command::Completions(arguments)) => completions::run(&arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as head, has all that it wants.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("voicemap: {error:#}");
            ExitCode::FAILURE
        }
    }
}
