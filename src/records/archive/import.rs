//! Reads an archive, which may be anything at all, into the records.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

use super::soundness::{self, tables};
use super::{attach, check_limits, files};
use crate::formats::{self, Cause};
use crate::records::columns::all;
use crate::records::{CALIBRATIONS, DATABASE, Error, Id, MAPS, Progress, Records, Result, at, open, step};

/// voicemap does not compress, but a user may have packed the folder again. Sound then shrinks to no less than a
/// third, and a nearly empty database to almost nothing.
const MOST_GROWTH: u64 = 20;
const FREE_GROWTH_BYTES: u64 = 64_000_000;

/// What an archive added to the records.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brought {
    /// Everyone in it, whether or not they were here already.
    pub people: Vec<Id>,
    pub new_takes: usize,
    /// The audio and map files that its rows stand for, and that are neither in it nor here.
    pub missing_files: usize,
}

fn foreign(archive: &Path) -> Error {
    let problem = "this is not a client or a backup from voicemap, or it is damaged";
    formats::Error::new(archive, Cause::Malformed(problem.into())).into()
}

/// An open archive whose table of contents is within the limits, and true to the file.
struct Archive<'a> {
    path: &'a Path,
    zip: ZipArchive<BufReader<File>>,
}

impl<'a> Archive<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).map_err(at(path))?;
        let file_bytes = file.metadata().map_err(at(path))?.len();
        // Counted first, since the table of contents is held in memory.
        let files = ZipIterable::try_new(&file, Default::default()).map_err(|_| foreign(path))?.len();
        check_limits(path, files, 0)?;
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|_| foreign(path))?;
        zip.validate_header_consistency().map_err(|_| foreign(path))?;
        let sizes = (0..zip.len()).flat_map(|index| zip.by_index_data(index)).map(|entry| entry.size());
        let bytes = sizes.fold(0, u64::saturating_add);
        check_limits(path, files, bytes)?;
        if bytes > MOST_GROWTH * file_bytes + FREE_GROWTH_BYTES { Err(foreign(path)) } else { Ok(Self { path, zip }) }
    }

    /// The name of each calibration in it, with the one that it gets here.
    fn calibrations(&self) -> Vec<(String, String)> {
        let own_name = |name: &str| {
            let stem = name.strip_prefix(CALIBRATIONS)?.strip_prefix('/')?.strip_suffix(".json")?;
            let stem = if is_safe_name(stem) { stem.to_owned() } else { Id::of(stem.as_bytes()).to_string() };
            Some((name.to_owned(), format!("{CALIBRATIONS}/{stem}.json")))
        };
        self.zip.file_names().flatten().filter_map(|name| own_name(&name)).collect()
    }

    /// Nothing in the archive has a say in where it is unpacked. Absent if it has no such file.
    fn unpack(&mut self, name: &str, scratch: &Path) -> Result<Option<PathBuf>> {
        let Some(index) = self.zip.index_for_name(name) else { return Ok(None) };
        let entry = self.zip.by_index(index).map_err(|_| foreign(self.path))?;
        let (to, stated_bytes) = (scratch.join(Id::random().to_string()), entry.size());
        let mut file = File::create_new(&to).map_err(at(scratch))?;
        match io::copy(&mut entry.take(stated_bytes + 1), &mut file) {
            Ok(bytes) if bytes == stated_bytes => file.sync_all().map(|()| Some(to)).map_err(at(self.path)),
            Err(error) if error.raw_os_error().is_some() => Err(at(self.path)(error)),
            _ => Err(foreign(self.path)),
        }
    }
}

/// Whether every system takes it for a file's name, and for no other's. Windows keeps some names for devices.
fn is_safe_name(stem: &str) -> bool {
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&stem.trim_end_matches(char::is_numeric));
    let is_plain = stem.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
    is_plain && !is_device && (1..=64).contains(&stem.len())
}

impl Records {
    /// Adds what an export or a backup holds and these records lack. What is here already stays as it is.
    pub fn import(&self, path: &Path, progress: Progress) -> Result<Brought> {
        let (mut archive, scratch) = (Archive::open(path)?, self.scratch()?);
        let copy = archive.unpack(DATABASE, scratch.path())?.ok_or_else(|| foreign(path))?;
        let wanted = files_of_sound_database(&copy).map_err(|error| {
            if matches!(error, Error::Newer) || error.is_of_the_disk() { error } else { foreign(path) }
        })?;
        let calibrations = archive.calibrations();
        let places = (wanted.iter().map(|name| (name, self.folder.join(name))))
            .chain(calibrations.iter().map(|(name, own_name)| (name, self.home.join(own_name))));
        let (mut staged, mut missing_files) = (Vec::new(), 0);
        for (done, (name, place)) in places.enumerate().filter(|(_, (_, place))| !place.exists()) {
            step(progress, done, wanted.len() + calibrations.len())?;
            match archive.unpack(name, scratch.path())? {
                Some(unpacked) => staged.push((unpacked, place)),
                None => missing_files += 1,
            }
        }
        self.set_aside_if_damaged()?;
        self.make_folder(MAPS)?;
        if !calibrations.is_empty() {
            fs::create_dir_all(self.home.join(CALIBRATIONS)).map_err(at(&self.home))?;
        }
        self.write(|db| {
            attach(db, &copy)?;
            let brought = merge(db)?;
            // Another window may have brought the same in meanwhile.
            staged.iter().filter(|(_, to)| !to.exists()).try_for_each(|(from, to)| self.move_in(from, to))?;
            Ok(Brought { missing_files, ..brought })
        })
    }

    /// Makes way for a backup. The damaged file is kept, since it may hold later work that can be rescued.
    fn set_aside_if_damaged(&self) -> Result<()> {
        let _lock = self.lock()?;
        let is_intact = self.connect().and_then(|db| soundness::is_intact(&db));
        if is_intact.map_or_else(|error| error.is_damage(), |is_intact| !is_intact) {
            let aside = self.folder.join(format!("damaged-{}.sqlite", Id::random()));
            fs::rename(self.folder.join(DATABASE), &aside).map_err(at(&aside))?;
        }
        Ok(())
    }
}

fn files_of_sound_database(path: &Path) -> Result<Vec<String>> {
    // Opening would make empty records of any other program's database.
    if Connection::open(path)?.query_row("PRAGMA user_version", (), |row| row.get::<_, i32>(0))? < 1 {
        return Err(Error::damaged());
    }
    let db = open(path)?;
    soundness::check(&db)?;
    files(&db)
}

/// Adds the rows of the attached database that the main one lacks.
fn merge(db: &Connection) -> Result<Brought> {
    db.execute_batch("PRAGMA defer_foreign_keys = ON")?;
    let mut brought =
        Brought { people: all(db, "SELECT id FROM other.people", (), |row| row.get(0))?, ..Brought::default() };
    for table in tables()? {
        let sql = format!("INSERT INTO main.{table} SELECT * FROM other.{table} WHERE 1 ON CONFLICT DO NOTHING");
        let added = db.execute(&sql, ())?;
        if table == "takes" {
            brought.new_takes = added;
        }
    }
    for file in files(db)? {
        db.prepare_cached("DELETE FROM doomed WHERE file = ?")?.execute([file])?;
    }
    Ok(brought)
}
