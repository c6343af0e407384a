//! Wraps the package's folder for each system, with that system's own tools.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{VERSION, copy_into, finished, fresh_folder, name};
use crate::{root, run};

pub fn add_linux_files(folder: &Path) -> Result<()> {
    copy_into(folder, &root().join("packaging/linux/install.sh"))?;
    copy_into(folder, &root().join("packaging/linux/voicemap.desktop"))?;
    fs::copy(root().join("assets/icon.svg"), folder.join("voicemap.svg"))?;
    Ok(())
}

pub fn linux_archive(folder: &Path) -> Result<PathBuf> {
    let archive = finished(folder, ".tar.gz")?;
    let mut tar = Command::new("tar");
    tar.current_dir(folder.join("..")).args(["--create", "--gzip", "--owner=0", "--group=0", "--file"]);
    run(tar.arg(&archive).arg(name(folder)))?;
    Ok(archive)
}

pub fn windows_installer(folder: &Path) -> Result<PathBuf> {
    let installer = finished(folder, "-setup.exe")?;
    let values =
        [format!("VERSION={VERSION}"), format!("FOLDER={}", folder.display()), format!("OUT={}", installer.display())];
    let script = root().join("packaging").join("windows").join("installer.nsi");
    run(Command::new("makensis").args(values.map(|value| format!("-D{value}"))).arg(script))
        .context("the installer is made by NSIS, whose folder must be on PATH")?;
    Ok(installer)
}

/// The app is signed as `VOICEMAP_SIGNING_IDENTITY`, or else with no identity, which is enough to ask for the microphone.
pub fn macos_disk_image(folder: &Path) -> Result<PathBuf> {
    let (disk, own) = (folder.with_file_name("disk"), root().join("packaging/macos"));
    fresh_folder(&disk)?;
    let app = disk.join("voicemap.app");
    let (programs, resources) = (app.join("Contents/MacOS"), app.join("Contents/Resources"));
    for program in ["voicemap", "voicemap-app"] {
        copy_into(&programs, &folder.join(program))?;
    }
    for part in ["plugins", "completions", "licences"] {
        copy_into(&resources, &folder.join(part))?;
    }
    copy_into(&disk, &folder.join("manual"))?;
    fs::write(
        app.join("Contents/Info.plist"),
        fs::read_to_string(own.join("Info.plist"))?.replace("@VERSION@", VERSION),
    )?;
    let mut icon = Command::new("sips");
    icon.args(["--setProperty", "format", "icns"]).arg(root().join("assets/icon.png"));
    run(icon.arg("--out").arg(resources.join("voicemap.icns")))?;
    run(Command::new("ln").args(["-s", "/Applications"]).arg(disk.join("Applications")))?;

    let identity = std::env::var("VOICEMAP_SIGNING_IDENTITY").unwrap_or_else(|_| "-".to_owned());
    // From the inside out, since a signature covers those within it.
    let plugins = ["clap", "vst3"].map(|format| resources.join(format!("plugins/voicemap.{format}")));
    for part in plugins.into_iter().chain([programs.join("voicemap"), app]) {
        let mut sign = Command::new("codesign");
        sign.args(["--force", "--options", "runtime", "--sign", &identity, "--entitlements"]);
        run(sign.arg(own.join("entitlements.plist")).arg(part))?;
    }

    let image = finished(folder, ".dmg")?;
    let create = ["create", "-ov", "-format", "UDZO", "-volname", "voicemap", "-srcfolder"];
    run(Command::new("hdiutil").args(create).arg(disk).arg(&image))?;
    Ok(image)
}
