//! The system packages that Linux needs, by their Debian names. macOS and Windows need none.

use std::process::Command;

use anyhow::{Context, Result};

use crate::{output, run};

pub const BUILD: &[&str] = &["pkg-config", "libasound2-dev"];
/// Loaded when a window opens. The app names them too, if it cannot open one.
pub const WINDOW: &[&str] = &[include_str!("../../packaging/linux/window-libraries.txt")];
/// A virtual microphone, screen and mouse, a browser for the listening page, a PDF reader, what the VST3 host loads,
/// and a check of the desktop entry.
pub const TESTS: &[&str] = &[
    "pulseaudio",
    "pulseaudio-utils",
    "xvfb",
    "xdotool",
    "chromium",
    "chromium-driver",
    "poppler-utils",
    "libatomic1",
    "desktop-file-utils",
];
/// What the manual's pictures need besides: a window manager, a DAW, and tools for sound and pictures.
pub const PICTURES: &[&str] = &["openbox", "ardour", "jackd2", "libasound2-plugins", "sox", "imagemagick"];
pub const PYTHON: &[&str] = &["python3", "python3-venv"];

/// Installs those that are missing, saying so. Without apt it can only say what is needed.
pub fn install(groups: &[&[&str]]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let wanted: Vec<&str> = groups.concat().into_iter().flat_map(str::split_whitespace).collect();
    if output(Command::new("apt-get").arg("--version")).is_err() {
        eprintln!(
            "If what follows fails, install your system's equivalents of these Debian packages: {}",
            wanted.join(" ")
        );
        return Ok(());
    }
    let known = output(Command::new("dpkg-query").args(["--show", "--showformat=${Package} ${db:Status-Status}\n"]))?;
    let is_installed = |package: &str| known.lines().any(|line| line.split_once(' ') == Some((package, "installed")));
    let missing: Vec<&str> = wanted.into_iter().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    eprintln!("Installing the system packages that are missing: {names}");
    // One unreachable source fails the update, and the packages may still come from the others.
    if let Err(error) = run(apt_get().arg("update")) {
        eprintln!("{error}");
    }
    run(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(missing))
        .with_context(|| format!("run `apt-get install {names}` as an administrator, and try again"))
}

fn apt_get() -> Command {
    let is_root = output(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    // Standard output belongs to the command that the user asked for.
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]).stdout(std::io::stderr());
    command
}
