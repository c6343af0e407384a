//! One client, or everything, in a single file: a ZIP archive laid out as the records' folder is.

mod export;
mod import;
mod soundness;

use std::path::Path;

pub use import::Brought;
use rusqlite::Connection;

use super::columns::all;
use super::takes::Take;
use super::{Result, maps};
use crate::formats::{self, Cause};

/// Ten years of a clinic with 2,000 visits a year, at 40 takes of 300 kB each, are 800,000 files and 240 GB.
const MOST_FILES: usize = 2_000_000;
const MOST_BYTES: u64 = 1_000_000_000_000;

fn check_limits(archive: &Path, files: usize, bytes: u64) -> Result<()> {
    if files <= MOST_FILES && bytes <= MOST_BYTES {
        return Ok(());
    }
    let problem = "this is more than an archive can hold, which is 2,000,000 files and 1 TB";
    Err(formats::Error::new(archive, Cause::Unsupported(problem.into())).into())
}

fn attach(db: &Connection, path: &Path) -> Result<()> {
    db.execute("ATTACH ? AS other", [path.as_os_str().as_encoded_bytes()])?;
    Ok(())
}

/// The audio and map files that a database's rows stand for, within the records' folder.
fn files(db: &Connection) -> Result<Vec<String>> {
    let takes = all(db, "SELECT * FROM main.takes", (), |row| Ok(Take::from_row(row)?.file()))?;
    let maps = all(db, "SELECT id FROM main.maps", (), |row| row.get(0).map(maps::file))?;
    Ok([takes, maps].concat())
}
