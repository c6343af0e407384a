//! Remakes the manual's pictures.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{cargo, data_folder, packages, release, root, run, target_folder};

const GROUPS: [&str; 4] = ["tabs", "plots", "app", "ardour"];

/// `names` picks some of the groups. None means all.
pub fn screenshots(names: &[String]) -> Result<()> {
    ensure!(names.iter().all(|name| GROUPS.contains(&name.as_str())), "the groups are {}", GROUPS.join(", "));
    let data = data_folder()?;
    packages::install(&[packages::BUILD, packages::WINDOW, packages::TESTS, packages::PICTURES])?;
    let script = |name: &str| {
        let mut command = Command::new(root().join("tools/pictures").join(name));
        command.env("VOICEMAP_DATA", &data);
        command
    };
    for group in GROUPS.into_iter().filter(|group| names.is_empty() || names.iter().any(|name| name == group)) {
        match group {
            "tabs" => tabs()?,
            "plots" => run(script("plots.sh").arg(release::program()?))?,
            _ => {
                let plugin = release::bundle(&[])?.join("voicemap.vst3");
                run(script("windows.sh").arg(release::program()?).arg(plugin).arg(group))?;
            }
        }
    }
    Ok(())
}

/// Runs the tests that drive the window. Every screen is left in `target/screenshots`, in both themes, and those that
/// the manual has replace its own.
fn tabs() -> Result<()> {
    let taken = target_folder().join("screenshots");
    fs::create_dir_all(&taken)?;
    let tests = ["test", "--workspace", "--test", "live", "--", "--include-ignored"];
    let filters = ["therapy::", "emotions::", "studio::", "lab::", "installing::"];
    run(cargo().args(tests).args(filters).env("VOICEMAP_DATA", data_folder()?).env("VOICEMAP_SHOTS", &taken))?;
    for picture in fs::read_dir(root().join("docs/images"))? {
        let picture = picture?;
        if taken.join(picture.file_name()).exists() {
            fs::copy(taken.join(picture.file_name()), picture.path())?;
        }
    }
    Ok(())
}
