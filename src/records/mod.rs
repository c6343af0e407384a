//! What users keep: people, their takes, prompt lists and maps. The facts are in SQLite and the audio is in ordinary
//! files, in a folder that only the user can read.

mod archive;
mod columns;
pub mod corpora;
pub mod emotions;
mod error;
pub mod exercises;
pub mod maps;
pub mod people;
pub mod prompt_lists;
pub mod references;
pub mod scores;
pub mod takes;
pub mod visits;

use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use archive::Brought;
pub use columns::{Id, local_date, today};
pub use error::{Error, Result};
pub use rusqlite::{Connection, Transaction};
use rusqlite_migration::{M, Migrations};

use crate::formats;

/// One for each released version of the records, which is never changed afterwards.
const MIGRATIONS: &[M] = &[M::up(concat!(
    include_str!("schema/people.sql"),
    include_str!("schema/therapy.sql"),
    include_str!("schema/emotions.sql"),
    include_str!("schema/studio.sql"),
))];

/// Beside the records, and a part of their backup.
pub(crate) const CALIBRATIONS: &str = "calibrations";
const DATABASE: &str = "records.sqlite";
const AUDIO: &str = "audio";
const MAPS: &str = "maps";
const SCRATCH: &str = "scratch";
/// The lock file's length counts the changes, up to this.
const STAMPS: u64 = 4_096;
/// A scratch folder that nothing has been put into for this long was left by a program that ended.
const ABANDONED: Duration = Duration::from_secs(24 * 3_600);

/// Is told the share that is done, and says whether to go on.
type Progress<'a> = &'a dyn Fn(f32) -> ControlFlow<()>;

fn step(progress: Progress, done: usize, of: usize) -> Result<()> {
    if progress(done as f32 / of as f32).is_break() { Err(Error::refused("it was cancelled")) } else { Ok(()) }
}

/// The way to the records. It holds nothing open, so any number of threads and programs can use them at once.
#[derive(Clone, Debug)]
pub struct Records {
    home: PathBuf,
    folder: PathBuf,
    /// The files that the change under way has added. Only the holder of the lock uses it.
    new_files: Arc<Mutex<Vec<PathBuf>>>,
}

impl Records {
    /// The records in a user's [`home`](crate::catalog::home). Nothing is made there until they are used.
    pub fn at(home: &Path) -> Self {
        Self { home: home.to_owned(), folder: home.join("records"), new_files: Arc::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Waits for any other user of the records. `work` must not itself read or write them.
    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let _lock = self.lock()?;
        work(&self.connect()?)
    }

    /// The same, for a change that happens whole or not at all. The files of deleted rows are then removed.
    pub fn write<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let lock = self.lock()?;
        let mut db = self.connect()?;
        let transaction = db.transaction()?;
        self.new_files().clear();
        let outcome = work(&transaction).and_then(|outcome| Ok(transaction.commit().map(|()| outcome)?));
        // Without their rows, no deletion would ever find them.
        self.new_files().drain(..).filter(|_| outcome.is_err()).for_each(|file| drop(fs::remove_file(file)));
        let outcome = outcome?;
        lock.set_len((self.stamp() + 1) % STAMPS).ok();
        // The change stands in any case, and the next one tries again.
        self.sweep(&mut db).ok();
        Ok(outcome)
    }

    /// A number that is different after each change, whichever program made it. It never waits.
    pub fn stamp(&self) -> u64 {
        fs::metadata(self.folder.join("lock")).map_or(0, |lock| lock.len())
    }

    /// A private folder that goes when it is dropped, from which files can be moved into the records.
    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        let folder = self.make_folder(SCRATCH)?;
        let is_abandoned = |old: &fs::DirEntry| {
            old.metadata().and_then(|own| own.modified()).is_ok_and(|at| at.elapsed().is_ok_and(|age| age > ABANDONED))
        };
        for old in fs::read_dir(&folder).into_iter().flatten().flatten().filter(is_abandoned) {
            fs::remove_dir_all(old.path()).ok();
        }
        tempfile::tempdir_in(&folder).map_err(at(&folder))
    }

    /// Moves a file into place as a part of the change under way. It goes again if that fails.
    fn move_in(&self, from: &Path, to: &Path) -> Result<()> {
        fs::rename(from, to).map_err(at(to))?;
        self.new_files().push(to.to_owned());
        Ok(())
    }

    fn new_files(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.new_files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn make_folder(&self, name: &str) -> Result<PathBuf> {
        let (folder, mut builder) = (self.folder.join(name), fs::DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).map_err(at(&folder))?;
        Ok(folder)
    }

    /// A DAW that loads both plugins holds two copies of SQLite in one process, which defeats SQLite's own locks.
    fn lock(&self) -> Result<File> {
        self.make_folder(AUDIO)?;
        let path = self.folder.join("lock");
        let file = File::options().create(true).truncate(false).write(true).open(&path).map_err(at(&path))?;
        file.lock().map_err(at(&path))?;
        Ok(file)
    }

    fn connect(&self) -> Result<Connection> {
        let path = self.folder.join(DATABASE);
        // SQLite takes an empty file for a new database, and every client would be gone without a word.
        let has_audio = || fs::read_dir(self.folder.join(AUDIO)).is_ok_and(|mut files| files.next().is_some());
        if path.metadata().is_ok_and(|file| file.len() == 0) && has_audio() {
            return Err(Error::damaged());
        }
        open(&path)
    }

    /// Rows go first and files after, so that an end in between leaves no row without its file.
    fn sweep(&self, db: &mut Connection) -> Result<()> {
        let doomed: Vec<String> = columns::all(db, "SELECT file FROM doomed", (), |row| row.get(0))?;
        let transaction = db.transaction()?;
        for file in doomed {
            let path = self.folder.join(&file);
            if fs::remove_file(&path).is_ok() || !path.exists() {
                transaction.execute("DELETE FROM doomed WHERE file = ?", [file])?;
            }
        }
        Ok(transaction.commit()?)
    }

    /// After a deletion, makes sure that no file of what was deleted is left.
    fn leave_no_files(&self) -> Result<()> {
        // An export or an import that was cut short may have left a copy there.
        fs::remove_dir_all(self.folder.join(SCRATCH)).ok();
        match self.read(|db| columns::all(db, "SELECT file FROM doomed", (), |row| row.get::<_, String>(0)))?.first() {
            Some(file) => Err(Error::Refused(format!(
                "{} could not be removed; close any program that has it open, and voicemap will try again",
                self.folder.join(file).display()
            ))),
            None => Ok(()),
        }
    }
}

/// Opens a database of records, and brings it up to date.
fn open(path: &Path) -> Result<Connection> {
    let mut db = Connection::open(path)?;
    // Deleted text is overwritten, and the journal is not kept, so that nothing of a deleted person stays behind.
    db.execute_batch("PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY")?;
    // Without this, a Mac reports as stored what a power cut can still scramble.
    db.execute_batch("PRAGMA fullfsync = ON")?;
    Migrations::from_slice(MIGRATIONS).to_latest(&mut db)?;
    db.execute_batch("PRAGMA foreign_keys = ON")?;
    Ok(db)
}

/// Turns the system's refusal into an error that names the file.
fn at(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| formats::Error::new(path, error).into()
}
