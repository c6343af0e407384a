//! The project's chores. Each installs the system packages that it lacks first.

mod cross;
mod package;
mod packages;
mod python;
mod release;
mod screenshots;
mod train_maps;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "\
Usage: cargo xtask <chore>

  run [ARGS]   Build and start the app, or one of its commands: cargo xtask run --demo
  test         Run every test. With VOICEMAP_DATA set, also those on real recordings
  lint         Check formatting, and run clippy, ruff and mypy
  cross-check  Check that the code compiles for Windows and macOS
  bundle       Build the CLAP and VST3 plugins into target/bundled
  install      Build the plugins, and put them where DAWs look
  package      Make this system's archive, installer or disk image in target/package
  screenshots  Remake the manual's pictures, with the recordings in VOICEMAP_DATA
  train-maps   Rebuild the shipped maps, or those named, from the recordings in VOICEMAP_DATA";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (chore, rest) = arguments.split_first().map_or(("", &[][..]), |(chore, rest)| (chore.as_str(), rest));
    match chore {
        "run" => release::start_app(rest),
        "test" => test(),
        "lint" => lint(),
        "cross-check" => cross::cross_check(),
        "bundle" => release::bundle(rest).map(drop),
        "install" => release::install(),
        "package" => package::package(),
        "screenshots" => screenshots::screenshots(rest),
        "train-maps" => train_maps::train_maps(rest),
        _ => bail!("{USAGE}"),
    }
}

fn test() -> Result<()> {
    packages::install(&[packages::BUILD, packages::WINDOW, packages::TESTS, packages::PYTHON])?;
    let (programs, bundles) = build_for_tests()?;

    let mut tests = cargo();
    tests.args(["test", "--workspace", "--no-fail-fast"]).env("VOICEMAP_CLAP", bundles.join("voicemap.clap"));
    if let Ok(data) = data_folder() {
        tests.env("VOICEMAP_DATA", data).args(["--", "--include-ignored"]);
    }
    run(&mut tests)?;
    run(python::with_tools()?.arg("plugin/tests/vst3_host.py").arg(bundles.join("voicemap.vst3")))?;
    if cfg!(target_os = "linux") {
        run(Command::new(root().join("packaging/linux/try.sh")).arg(package::gather(&programs, &bundles)?))?;
    }
    Ok(())
}

/// Returns the folders of the programs and of the plugins.
fn build_for_tests() -> Result<(PathBuf, PathBuf)> {
    // The whole workspace each time: asking for less would change the features, and build the dependencies again.
    run(cargo().args(["build", "--workspace", "--lib", "--bins", "--tests"]))?;
    Ok((target_folder().join("debug"), release::make_bundles(&[])?))
}

fn lint() -> Result<()> {
    packages::install(&[packages::BUILD, packages::PYTHON])?;
    run(cargo().args(["fmt", "--all", "--check"]))?;
    python::lint()?;
    run(cargo().args(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]))
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

fn target_folder() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(root());
    // Cargo describes xtask in these. Build scripts that watch them would run again after every plain `cargo build`.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo.env_remove(name);
        }
    }
    cargo
}

fn run(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// Runs a command that must succeed, and returns what it printed.
fn output(command: &mut Command) -> Result<String> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let output = command.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start `{line}`"))?;
    ensure!(output.status.success(), "`{line}` failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// The folder of real recordings.
fn data_folder() -> Result<PathBuf> {
    Ok(root().join(std::env::var_os("VOICEMAP_DATA").context("set VOICEMAP_DATA to the data folder")?))
}
