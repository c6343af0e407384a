//! The project's chores: `cargo xtask run`, `test`, `lint`, `bundle`, `screenshots` and `train-maps`. Each installs what
//! it lacks first.

mod packages;
mod python;
mod screenshots;
mod train_maps;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "\
Usage: cargo xtask <chore>

  run [ARGS]   Build and start the app, or one of its commands: cargo xtask run --demo
  test         Run every test. With VOICEMAP_DATA set, also those on real recordings
  lint         Check formatting, and run clippy, ruff and mypy
  bundle       Build the CLAP and VST3 plugins into target/bundled
  screenshots  Remake the manual's pictures of the window, with the recordings in VOICEMAP_DATA
  train-maps   Rebuild the shipped maps, or those named, from the recordings in VOICEMAP_DATA";

const PLUGIN: &str = "voicemap-plugin";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (chore, rest) = arguments.split_first().map_or(("", &[][..]), |(chore, rest)| (chore.as_str(), rest));
    match chore {
        "run" => start_app(rest),
        "test" => test(),
        "lint" => lint(),
        "bundle" => bundle(rest),
        "screenshots" => screenshots::screenshots(),
        "train-maps" => train_maps::train_maps(rest),
        _ => bail!("{USAGE}"),
    }
}

/// Stays in the caller's folder, which the paths in `arguments` are relative to.
fn start_app(arguments: &[String]) -> Result<()> {
    packages::install(&[packages::BUILD, packages::WINDOW])?;
    run(cargo()
        .current_dir(std::env::current_dir()?)
        .args(["run", "--release", "--package", "voicemap", "--"])
        .args(arguments))
}

fn test() -> Result<()> {
    packages::install(&[packages::BUILD, packages::WINDOW, packages::TESTS, packages::PYTHON])?;
    // The whole workspace each time: asking for less would change the features, and build the dependencies again.
    run(cargo().args(["build", "--workspace", "--all-targets"]))?;
    let bundles = make_bundles(&[])?;

    let mut tests = cargo();
    tests.args(["test", "--workspace", "--no-fail-fast"]).env("VOICEMAP_CLAP", bundles.join("voicemap.clap"));
    if let Some(data) = std::env::var_os("VOICEMAP_DATA") {
        tests.env("VOICEMAP_DATA", root().join(data)).args(["--", "--include-ignored"]);
    }
    run(&mut tests)?;
    run(python::with_tools()?.arg("plugin/tests/vst3_host.py").arg(bundles.join("voicemap.vst3")))
}

fn lint() -> Result<()> {
    packages::install(&[packages::BUILD, packages::PYTHON])?;
    run(cargo().args(["fmt", "--all", "--check"]))?;
    python::lint()?;
    run(cargo().args(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]))
}

/// `arguments` go to `cargo build`, such as a `--target`.
fn bundle(arguments: &[String]) -> Result<()> {
    packages::install(&[packages::BUILD, packages::WINDOW])?;
    let arguments = [&["--release".to_owned()], arguments].concat();
    run(cargo().args(["build", "--package", PLUGIN]).args(&arguments))?;
    let bundles = make_bundles(&arguments)?;
    eprintln!("Copy voicemap.clap or voicemap.vst3 from {} into your DAW's plugin folder.", bundles.display());
    Ok(())
}

/// Bundles the plugin that a build with these arguments made. Returns the folder.
fn make_bundles(build_arguments: &[String]) -> Result<PathBuf> {
    let target = target_folder();
    // The bundler looks for bundler.toml in the current folder.
    std::env::set_current_dir(root())?;
    nice_plug_xtask::bundle(&target, PLUGIN, build_arguments, false)?;
    Ok(target.join("bundled"))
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
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}
