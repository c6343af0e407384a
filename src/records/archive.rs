//! One client, or everything, in a single file: a ZIP archive laid out as the records' folder is.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::ops::ControlFlow;
use std::path::Path;

use rusqlite::Connection;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::columns::all;
use super::takes::Take;
use super::{DATABASE, Error, Id, MAPS, Records, Result, at, maps, open};
use crate::formats::{self, Cause, write_private_atomically};

const CALIBRATIONS: &str = "calibrations";

/// What an archive added to the records.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brought {
    /// Everyone in it, whether or not they were here already.
    pub people: Vec<Id>,
    pub new_takes: usize,
}

/// Is told the share that is done, and says whether to go on.
type Progress<'a> = &'a dyn Fn(f32) -> ControlFlow<()>;

impl Records {
    /// Writes all that is kept of one person, or with `None` of everyone, with the maps, lists and calibrations.
    /// Returns how many audio or map files were missing.
    pub fn export(&self, person: Option<Id>, out: &Path, progress: Progress) -> Result<usize> {
        let scratch = self.scratch()?;
        let copy = scratch.path().join(DATABASE);
        let files = self.copy_rows(person, &copy)?;
        let mut entries = vec![(DATABASE.to_owned(), copy)];
        entries.extend(files.into_iter().map(|file| (file.clone(), self.folder.join(file))));
        if person.is_none() {
            let calibrations = fs::read_dir(self.home.join(CALIBRATIONS)).into_iter().flatten().flatten();
            let named = |file: fs::DirEntry| (format!("{CALIBRATIONS}/{}", file.file_name().display()), file.path());
            entries.extend(calibrations.map(named));
        }
        let wanted = entries.len();
        entries.retain(|(_, path)| path.is_file());
        write_private_atomically(out, |file| {
            let mut archive = ZipWriter::new(file);
            for (done, (name, path)) in entries.iter().enumerate() {
                if progress(done as f32 / entries.len() as f32).is_break() {
                    return Err(io::Error::other("it was cancelled"));
                }
                let mut source = File::open(path)?;
                let large = source.metadata()?.len() >= zip::ZIP64_BYTES_THR;
                let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
                archive.start_file(name, options.large_file(large))?;
                io::copy(&mut source, &mut archive)?;
            }
            archive.finish().map(drop).map_err(io::Error::from)
        })?;
        Ok(wanted - entries.len())
    }

    /// Makes a database of the rows to export, and returns the files that they stand for.
    fn copy_rows(&self, person: Option<Id>, copy: &Path) -> Result<Vec<String>> {
        let mut out = open(copy)?;
        out.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF")?;
        self.read(|_| {
            attach(&out, &self.folder.join(DATABASE))?;
            let rows = out.transaction()?;
            for table in tables(&rows)? {
                let filter = match person {
                    None => "1",
                    Some(_) if table == "people" => "id = ?1",
                    // A take may have been deleted because it is of someone else.
                    Some(_) if table == "takes" => "person = ?1 AND state = 'kept'",
                    Some(_) if has_column(&rows, &table, "person")? => "person = ?1",
                    Some(_) if has_column(&rows, &table, "take")? => {
                        "take IN (SELECT id FROM other.takes WHERE person = ?1 AND state = 'kept')"
                    }
                    Some(_) => continue,
                };
                let sql = format!("INSERT INTO main.{table} SELECT * FROM other.{table} WHERE {filter}");
                rows.execute(&sql, rusqlite::params_from_iter(person))?;
            }
            rows.commit()?;
            Ok(out.execute_batch("DETACH other")?)
        })?;
        // Such as a person's part in a map, which stays here.
        for (table, row) in
            all(&out, "PRAGMA foreign_key_check", (), |row| Ok((row.get::<_, String>(0)?, row.get::<_, i64>(1)?)))?
        {
            out.execute(&format!("DELETE FROM {table} WHERE rowid = ?"), [row])?;
        }
        files(&out)
    }

    /// Adds what an export or a backup holds and these records lack. What is here already stays as it is.
    pub fn import(&self, path: &Path, progress: Progress) -> Result<Brought> {
        let foreign = || {
            formats::Error::new(
                path,
                Cause::Malformed("this is not a client or a backup from voicemap, or it is damaged".into()),
            )
        };
        let file = File::open(path).map_err(at(path))?;
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|_| foreign())?;
        let calibrations: Vec<String> = (0..archive.len())
            .filter_map(|index| Some(archive.by_index_raw(index).ok()?.enclosed_name()?.to_str()?.replace('\\', "/")))
            .filter(|name| Path::new(name).parent() == Some(Path::new(CALIBRATIONS)))
            .collect();
        let scratch = self.scratch()?;
        let mut staged = Vec::new();
        let mut unpack = |name: &str| -> Result<Option<_>> {
            let Ok(mut entry) = archive.by_name(name) else { return Ok(None) };
            // Nothing in the archive has a say in where it is unpacked.
            let to = scratch.path().join(Id::random().to_string());
            let mut file = File::create_new(&to).map_err(at(&to))?;
            match io::copy(&mut entry, &mut file).and_then(|_| file.sync_all()) {
                Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(foreign().into()),
                copied => copied.map(|()| Some(to)).map_err(at(path)),
            }
        };
        let copy = unpack(DATABASE)?.ok_or_else(foreign)?;
        let wanted = open(&copy).and_then(|db| files(&db));
        let wanted =
            wanted.map_err(|error| if matches!(error, Error::Database(_)) { foreign().into() } else { error })?;
        let places =
            wanted.iter().map(|name| (name, &self.folder)).chain(calibrations.iter().map(|name| (name, &self.home)));
        for (done, (name, folder)) in places.enumerate() {
            if progress(done as f32 / (wanted.len() + calibrations.len()) as f32).is_break() {
                return Err(Error::refused("it was cancelled"));
            }
            if !folder.join(name).exists() {
                staged.extend(unpack(name)?.map(|from| (from, folder.join(name))));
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
            staged.iter().try_for_each(|(from, to)| fs::rename(from, to).map_err(at(to)))?;
            Ok(brought)
        })
    }

    /// Makes way for a backup. The damaged file is kept, since it may hold later work that can be rescued.
    fn set_aside_if_damaged(&self) -> Result<()> {
        let _lock = self.lock()?;
        let check =
            self.connect().and_then(|db| Ok(db.query_row("PRAGMA quick_check", (), |row| row.get::<_, String>(0))?));
        if check.map_or_else(|error| error.is_damage(), |verdict| verdict != "ok") {
            let aside = self.folder.join(format!("damaged-{}.sqlite", Id::random()));
            fs::rename(self.folder.join(DATABASE), &aside).map_err(at(&aside))?;
        }
        Ok(())
    }
}

/// Adds the rows of the attached database that the main one lacks.
fn merge(db: &Connection) -> Result<Brought> {
    db.execute_batch("PRAGMA defer_foreign_keys = ON")?;
    let mut brought = Brought { people: all(db, "SELECT id FROM other.people", (), |row| row.get(0))?, new_takes: 0 };
    for table in tables(db)? {
        let added = db.execute(
            &format!("INSERT INTO main.{table} SELECT * FROM other.{table} WHERE 1 ON CONFLICT DO NOTHING"),
            (),
        )?;
        if table == "takes" {
            brought.new_takes = added;
        }
    }
    for file in files(db)? {
        db.prepare_cached("DELETE FROM doomed WHERE file = ?")?.execute([file])?;
    }
    Ok(brought)
}

fn attach(db: &Connection, path: &Path) -> Result<()> {
    db.execute("ATTACH ? AS other", [path.to_string_lossy()])?;
    Ok(())
}

fn tables(db: &Connection) -> Result<Vec<String>> {
    all(db, "SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name <> 'doomed'", (), |row| row.get(0))
}

fn has_column(db: &Connection, table: &str, column: &str) -> Result<bool> {
    Ok(db.prepare("SELECT 1 FROM pragma_table_info(?, 'main') WHERE name = ?")?.exists([table, column])?)
}

/// The audio and map files that a database's rows stand for, within the records' folder.
fn files(db: &Connection) -> Result<Vec<String>> {
    let takes = all(db, "SELECT * FROM main.takes WHERE extension NOT GLOB '*[^a-z0-9]*'", (), Take::from_row)?;
    let maps = all(db, "SELECT id FROM main.maps", (), |row| row.get(0).map(maps::file))?;
    Ok(takes.iter().map(Take::file).chain(maps).collect())
}
