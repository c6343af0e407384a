//! Exports and backups, and a computer whose records can be compared whole.

mod foreign;
mod own;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use tempfile::TempDir;
use voicemap::records::{Connection, Id, Records};

use super::go_on;

/// Records whose home lies two folders deep, so that anything that gets out of it is seen.
struct Computer {
    disk: TempDir,
    records: Records,
}

type Files = BTreeMap<String, Vec<u8>>;

fn files_under(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match fs::read(entry.path()) {
            Ok(bytes) => files.extend([(name, bytes)]),
            Err(_) => files
                .extend(files_under(&entry.path()).into_iter().map(|(own, bytes)| (format!("{name}/{own}"), bytes))),
        }
    }
    files
}

fn texts(db: &Connection, sql: &str) -> Vec<String> {
    db.prepare(sql).unwrap().query_map((), |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn tables(db: &Connection) -> Vec<String> {
    texts(db, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
}

impl Computer {
    fn new() -> Self {
        let disk = tempfile::tempdir().unwrap();
        Self { records: Records::at(&disk.path().join("user/home")), disk }
    }

    fn import(&self, bytes: &[u8]) -> Result<usize, String> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        Ok(self.records.import(file.path(), &go_on)?.missing_files)
    }

    fn export(&self, person: Option<Id>) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(self.records.export(person, &folder.path().join("out"), &go_on).unwrap(), 0);
        fs::read(folder.path().join("out")).unwrap()
    }

    /// Every row of every table, and every file but the database and its lock.
    fn contents(&self) -> (Vec<String>, Files) {
        let rows_of = |db: &Connection, table: &String| {
            let mut query = db.prepare(&format!("SELECT * FROM {table}")).unwrap();
            let columns = 0..query.column_count();
            let row = |row: &rusqlite::Row| {
                Ok(format!("{table} {:?}", columns.clone().map(|at| row.get_ref_unwrap(at)).collect::<Vec<_>>()))
            };
            query.query_map((), row).unwrap().map(Result::unwrap).collect::<Vec<_>>()
        };
        let mut rows: Vec<_> =
            self.records.read(|db| Ok(tables(db).iter().flat_map(|table| rows_of(db, table)).collect())).unwrap();
        rows.sort();
        let mut files = files_under(self.disk.path());
        files
            .retain(|name, _| !["lock", "records.sqlite"].map(|own| format!("user/home/records/{own}")).contains(name));
        (rows, files)
    }

    #[track_caller]
    fn refuses(&self, bytes: &[u8], words: &str) {
        let error = self.import(bytes).unwrap_err();
        assert!(error.contains(words), "{error}");
        assert_eq!(self.contents(), Default::default());
    }
}

/// On Windows, macOS and Linux alike.
#[track_caller]
fn assert_portable(files: &Files) {
    let mut folded = std::collections::HashSet::new();
    for path in files.keys() {
        assert!(folded.insert(path.to_lowercase()), "{path} differs from another only in its letter case");
        for name in path.split('/') {
            let stem = name.split('.').next().unwrap().to_uppercase();
            let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
            assert!(is_plain && name.len() <= 255 && !name.ends_with('.'), "{path}");
            assert!(!["", "CON", "PRN", "AUX", "NUL", "COM1", "LPT1"].contains(&stem.as_str()), "{path}");
        }
    }
}
