//! The system packages that Linux needs, by their Debian names. macOS and Windows need none.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::run;

pub const BUILD: &[&str] = &["pkg-config", "libasound2-dev"];
/// Loaded when a window opens.
pub const WINDOW: &[&str] = &[
    "libegl1",
    "libgl1",
    "libgl1-mesa-dri",
    "libx11-xcb1",
    "libxcursor1",
    "libxi6",
    "libxkbcommon-x11-0",
    "libxrandr2",
];
/// A virtual microphone, screen and mouse, a browser for the listening page, a PDF reader, and what the VST3 host loads.
pub const TESTS: &[&str] = &[
    "pulseaudio",
    "pulseaudio-utils",
    "xvfb",
    "xdotool",
    "chromium",
    "chromium-driver",
    "poppler-utils",
    "libatomic1",
];
pub const PYTHON: &[&str] = &["python3", "python3-venv"];

/// Installs those that are missing, saying so. Without apt it can only say what is needed.
pub fn install(groups: &[&[&str]]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let wanted = groups.concat();
    if output(Command::new("apt-get").arg("--version")).is_none() {
        eprintln!(
            "If what follows fails, install your system's equivalents of these Debian packages: {}",
            wanted.join(" ")
        );
        return Ok(());
    }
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

fn is_installed(package: &str) -> bool {
    let statuses = output(Command::new("dpkg-query").args(["--show", "--showformat=${db:Status-Status}\n", package]));
    statuses.is_some_and(|statuses| statuses.lines().any(|status| status == "installed"))
}

fn apt_get() -> Command {
    let is_root = output(Command::new("id").arg("-u")).is_some_and(|id| id.trim() == "0");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    // Standard output belongs to the command that the user asked for.
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]).stdout(std::io::stderr());
    command
}

fn output(command: &mut Command) -> Option<String> {
    let output = command.stderr(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}
