//! The chores that need an optimised build: starting the app, and bundling and installing the plugins.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{cargo, packages, root, run, target_folder};

const PLUGIN: &str = "voicemap-plugin";

/// `arguments` say which targets. Both packages are always named, so that every chore gives the dependencies the same
/// features and none builds them again.
pub fn build(arguments: &[impl AsRef<std::ffi::OsStr>]) -> Result<PathBuf> {
    packages::install(&[packages::BUILD, packages::WINDOW])?;
    run(cargo().args(["build", "--release", "--package", "voicemap", "--package", PLUGIN]).args(arguments))?;
    Ok(target_folder().join("release"))
}

/// Builds the `voicemap` command, and returns its path.
pub fn program() -> Result<PathBuf> {
    Ok(build(&["--bin", "voicemap"])?.join(format!("voicemap{EXE_SUFFIX}")))
}

/// Stays in the caller's folder, which the paths in `arguments` are relative to.
pub fn start_app(arguments: &[String]) -> Result<()> {
    run(Command::new(program()?).args(arguments))
}

/// `arguments` go to `cargo build`, such as a `--target`. Returns the bundles' folder.
pub fn bundle(arguments: &[String]) -> Result<PathBuf> {
    build(&[&["--lib".to_owned()], arguments].concat())?;
    make_bundles(&[&["--release".to_owned()], arguments].concat())
}

pub fn install() -> Result<()> {
    bundle(&[])?;
    run(Command::new(program()?).arg("install-plugins"))
}

/// Bundles the plugin that a build with these arguments made. Returns the folder.
pub fn make_bundles(build_arguments: &[String]) -> Result<PathBuf> {
    let target = target_folder();
    // The bundler looks for bundler.toml in the current folder.
    std::env::set_current_dir(root())?;
    nice_plug_xtask::bundle(&target, PLUGIN, build_arguments, false)?;
    Ok(target.join("bundled"))
}
