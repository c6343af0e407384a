//! Remakes the manual's pictures of the window, by running the tests that drive it.

use std::fs;

use anyhow::{Context, Result};

use crate::{cargo, packages, root, run, target_folder};

/// Every screen is left in `target/screenshots`, in both themes. Those that the manual has replace its own.
pub fn screenshots() -> Result<()> {
    let data = root().join(std::env::var_os("VOICEMAP_DATA").context("set VOICEMAP_DATA to the data folder")?);
    packages::install(&[packages::BUILD, packages::WINDOW, packages::TESTS])?;
    let taken = target_folder().join("screenshots");
    fs::create_dir_all(&taken)?;
    let tests =
        ["test", "--workspace", "--test", "live", "--", "--include-ignored", "therapy", "emotions", "studio", "lab"];
    run(cargo().args(tests).env("VOICEMAP_DATA", data).env("VOICEMAP_SHOTS", &taken))?;
    for picture in fs::read_dir(root().join("docs/images"))? {
        let picture = picture?;
        if taken.join(picture.file_name()).exists() {
            fs::copy(taken.join(picture.file_name()), picture.path())?;
        }
    }
    Ok(())
}
