//! What a user downloads: the app, both plugins, the manual and the licences, in this system's usual form.

mod licences;
mod manual;
mod systems;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{output, release, target_folder};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const COMPLETIONS: [(&str, &str); 4] =
    [("bash", "voicemap.bash"), ("zsh", "_voicemap"), ("fish", "voicemap.fish"), ("powershell", "voicemap.ps1")];

pub fn package() -> Result<()> {
    let programs = release::build(&["--lib", "--bins"])?;
    let folder = gather(&programs, &release::bundle(&[])?)?;
    let wrap = match OS {
        "windows" => systems::windows_installer,
        "macos" => systems::macos_disk_image,
        _ => systems::linux_archive,
    };
    eprintln!("Made {}", wrap(&folder)?.display());
    Ok(())
}

/// Puts the package's files in a new folder, and returns it.
pub fn gather(programs: &Path, bundles: &Path) -> Result<PathBuf> {
    let folder = programs.join("package").join(format!("voicemap-{VERSION}-{OS}-{ARCH}"));
    fresh_folder(&folder)?;
    let program = |name: &str| programs.join(format!("{name}{EXE_SUFFIX}"));
    copy_into(&folder, &program("voicemap"))?;
    if OS == "linux" {
        systems::add_linux_files(&folder)?;
    } else {
        copy_into(&folder, &program("voicemap-app"))?;
    }
    for plugin in ["voicemap.clap", "voicemap.vst3"] {
        copy_into(&folder.join("plugins"), &bundles.join(plugin))?;
    }
    fs::create_dir(folder.join("completions"))?;
    for (shell, name) in COMPLETIONS {
        let script = output(Command::new(program("voicemap")).args(["completions", shell]))?;
        fs::write(folder.join("completions").join(name), script)?;
    }
    manual::write(&folder.join("manual"))?;
    licences::write(&folder.join("licences"))?;
    Ok(folder)
}

/// The finished package's path: `folder`'s name and this ending, in `target/package`.
fn finished(folder: &Path, ending: &str) -> Result<PathBuf> {
    let packages = target_folder().join("package");
    fs::create_dir_all(&packages)?;
    Ok(packages.join(format!("{}{ending}", name(folder))))
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn fresh_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

/// Copies a file, or a folder with all that it holds.
fn copy_into(folder: &Path, source: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    fs_extra::copy_items(&[source], folder, &fs_extra::dir::CopyOptions::new())
        .with_context(|| format!("cannot copy {}", source.display()))?;
    Ok(())
}
