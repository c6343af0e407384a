//! Writes an archive.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use rusqlite::Connection;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::soundness::tables;
use super::{attach, check_limits, files};
use crate::formats::write_private_atomically;
use crate::records::columns::all;
use crate::records::{CALIBRATIONS, DATABASE, Error, Id, Progress, Records, Result, open, step};

impl Records {
    /// Writes all that is kept of one person, or with `None` of everyone, with the maps, lists and calibrations.
    /// Returns how many audio or map files were missing.
    pub fn export(&self, person: Option<Id>, out: &Path, progress: Progress) -> Result<usize> {
        let scratch = self.scratch()?;
        if out.canonicalize().is_ok_and(|out| self.folder.canonicalize().is_ok_and(|own| out.starts_with(own))) {
            return Err(Error::refused(format!("{} is a part of the records; choose another name", out.display())));
        }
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
        let bytes = entries.iter().flat_map(|(_, path)| path.metadata()).map(|file| file.len()).sum();
        check_limits(out, entries.len(), bytes)?;
        write_private_atomically(out, |file| {
            let mut archive = ZipWriter::new(file);
            for (done, (name, path)) in entries.iter().enumerate() {
                step(progress, done, entries.len()).map_err(io::Error::other)?;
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
            for table in tables()? {
                let filter = match person {
                    // One that is being recorded has no end yet, and on Windows its file cannot be read.
                    None if table == "takes" => "state <> 'recording'",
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
}

fn has_column(db: &Connection, table: &str, column: &str) -> Result<bool> {
    Ok(db.prepare("SELECT 1 FROM pragma_table_info(?, 'main') WHERE name = ?")?.exists([table, column])?)
}
