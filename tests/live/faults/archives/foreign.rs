//! Whatever an archive holds, importing it does no harm.

use std::fs;
use std::io::{Cursor, Read, Write};

use fastrand::Rng;
use voicemap::records::{Connection, Error};

use super::{Computer, Files, assert_portable, go_on, tables, texts};
use crate::faults::fixture;
use crate::fuzzing::{damaged, rounds};

const REFUSAL: &str = "not a client or a backup from voicemap, or it is damaged";

fn backup() -> Vec<u8> {
    fs::read(fixture("backup-v1.voicemap")).unwrap()
}

fn unpacked(bytes: &[u8]) -> Files {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let count = archive.len();
    let entry = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(entry).collect()
}

fn packed(files: &Files, method: zip::CompressionMethod) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn backup_with(change: impl FnOnce(&mut Files)) -> Vec<u8> {
    let mut files = unpacked(&backup());
    change(&mut files);
    packed(&files, zip::CompressionMethod::Stored)
}

fn backup_edited(edit: impl FnOnce(&Connection)) -> Vec<u8> {
    backup_with(|files| {
        let (file, database) = (tempfile::NamedTempFile::new().unwrap(), files.get_mut("records.sqlite").unwrap());
        fs::write(&file, &database).unwrap();
        let db = Connection::open(&file).unwrap();
        db.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA ignore_check_constraints = ON; PRAGMA synchronous = OFF")
            .unwrap();
        edit(&db);
        *database = fs::read(&file).unwrap();
    })
}

#[test]
fn an_archive_writes_nothing_outside_the_records_whatever_its_names() {
    let (plain, here) = (Computer::new(), Computer::new());
    plain.import(&backup()).unwrap();
    let outside = here.disk.path().join("outside.json").display().to_string();
    let odd = ["CON", "con", "com1", "A", "a", "x:y", "../../up", "..\\..\\up", "", "deep/er"];
    let names = odd.map(|stem| format!("calibrations/{stem}.json"));
    let others = ["../up", "../../up", "audio/../../../up", "settings.json", "../settings.json", "lock", &outside];
    let archive = backup_with(|files| {
        files.extend(names.into_iter().chain(others.map(String::from)).map(|name| (name, vec![1])))
    });
    assert_eq!(here.import(&archive), Ok(0));
    let (mut files, known) = (here.contents().1, plain.contents().1);
    assert_portable(&files);
    files.retain(|name, _| !known.contains_key(name));
    let folders: Vec<_> = files.keys().map(|path| path.rsplit_once('/').unwrap().0).collect();
    assert_eq!(folders, ["user/home/calibrations"; 10]);
}

#[test]
fn rows_that_would_escape_hang_or_break_a_screen_are_refused() {
    for sql in [
        "UPDATE takes SET extension = 'wav/../../../../up'",
        "UPDATE takes SET extension = 'wav' || char(0) || '/..'",
        "UPDATE people SET born = 'last spring'",
        "UPDATE visits SET date = ''",
        "UPDATE scores SET score = '{'",
        "UPDATE corpora SET repeats = 4000000000",
        "DELETE FROM people",
        "DROP TABLE votes; CREATE VIEW votes AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
         SELECT i AS take, i AS listener, '' AS answer FROM n",
        "PRAGMA user_version = 0",
    ] {
        Computer::new().refuses(&backup_edited(|db| db.execute_batch(sql).unwrap()), REFUSAL);
    }
    Computer::new().refuses(&backup_with(|files| files.get_mut("records.sqlite").unwrap().clear()), REFUSAL);
    let newer = backup_edited(|db| db.execute_batch("PRAGMA user_version = 2").unwrap());
    Computer::new().refuses(&newer, &Error::Newer.to_string());
}

/// Sets the unpacked size in both of the first file's headers.
fn claiming(mut archive: Vec<u8>, bytes: u32) -> Vec<u8> {
    let directory = u32::from_le_bytes(*archive[archive.len() - 6..].first_chunk().unwrap()) as usize;
    for at in [22, directory + 24] {
        archive[at..at + 4].copy_from_slice(&bytes.to_le_bytes());
    }
    archive
}

#[test]
fn an_archive_that_lies_about_its_size_or_unpacks_beyond_reason_is_refused_and_an_honest_packed_one_is_not() {
    let zeros =
        |count| packed(&Files::from([("records.sqlite".to_owned(), vec![0; count])]), zip::CompressionMethod::Deflated);
    let bomb = zeros(70_000_000);
    for archive in [claiming(backup(), 4_000_000_000), claiming(backup(), 9), claiming(bomb.clone(), 900), bomb] {
        Computer::new().refuses(&archive, REFUSAL);
    }
    let [plain, again] = [(); 2].map(|()| Computer::new());
    plain.import(&backup()).unwrap();
    again.import(&packed(&unpacked(&backup()), zip::CompressionMethod::Deflated)).unwrap();
    assert!(plain.contents() == again.contents());
}

#[test]
fn an_archive_of_too_many_bytes_is_refused_by_name() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    (0..300)
        .for_each(|number| archive.start_file(number.to_string(), zip::write::SimpleFileOptions::default()).unwrap());
    let mut bytes = archive.finish().unwrap().into_inner();
    for at in 0..bytes.len() - 28 {
        let size_at = match &bytes[at..at + 4] {
            b"PK\x03\x04" => at + 22,
            b"PK\x01\x02" => at + 24,
            _ => continue,
        };
        bytes[size_at..size_at + 4].copy_from_slice(&4_000_000_000_u32.to_le_bytes());
    }
    Computer::new().refuses(&bytes, "2,000,000 files and 1 TB");
}

#[test]
fn an_archive_of_too_many_files_is_refused_by_name_before_they_are_listed() {
    const FILES: u64 = 2_000_001;
    // Only the first entry of the table of contents is begun, so reading it would find damage.
    let contents = [&b"PK\x01\x02"[..], &vec![0; 46 * FILES as usize]].concat();
    let (count, length) = (FILES.to_le_bytes(), (contents.len() as u64).to_le_bytes());
    let zip64_end = [&b"PK\x06\x06\x2c\0\0\0\0\0\0\0\x2d\0\x2d\0"[..], &[0; 8], &count, &count, &length, &[0; 8]];
    let locator = [&b"PK\x06\x07\0\0\0\0"[..], &length, &[1, 0, 0, 0]];
    let end = [&b"PK\x05\x06\0\0\0\0"[..], &[0xff; 12], &[0; 2]];
    let archive = [contents, zip64_end.concat(), locator.concat(), end.concat()].concat();
    Computer::new().refuses(&archive, "2,000,000 files and 1 TB");
}

#[test]
fn missing_sound_is_counted_and_an_export_never_replaces_the_records() {
    let here = Computer::new();
    assert_eq!(here.import(&backup_with(|files| drop(files.pop_first()))), Ok(1));
    let before = here.contents();
    assert!(here.records.export(None, &here.records.folder().join("records.sqlite"), &go_on).is_err());
    assert!(here.contents() == before);
}

/// Puts an odd value into one column of one table.
fn spoil_a_column(db: &Connection, random: &mut Rng) {
    let table = random.choice(tables(db)).unwrap();
    let column = random.choice(texts(db, &format!("SELECT name FROM pragma_table_info('{table}')"))).unwrap();
    let values = [
        "NULL",
        "0",
        "-1",
        "300",
        "9223372036854775807",
        "1e308",
        "''",
        "'..'",
        "'[1]'",
        "x'ff'",
        "CAST(x'ff' AS TEXT)",
    ];
    db.execute(&format!("UPDATE {table} SET \"{column}\" = {}", random.choice(values).unwrap()), ()).ok();
}

#[test]
fn a_damaged_archive_is_refused_whole_or_leaves_records_that_can_be_backed_up_and_restored() {
    let (good, clean) = (backup(), Computer::new());
    clean.import(&good).unwrap();
    let (clean, mut outcomes) = (clean.contents(), [0; 2]);
    for seed in 0..rounds(60, 6_000) {
        let (here, random) = (Computer::new(), &mut Rng::with_seed(seed));
        let archive = match seed % 4 {
            0 => damaged(&good, random),
            // The table of contents.
            1 => [&good[..good.len() - 500], &damaged(&good[good.len() - 500..], random)].concat(),
            2 => backup_with(|files| {
                drop(files.insert("records.sqlite".into(), damaged(&files["records.sqlite"], random)))
            }),
            _ => backup_edited(|db| spoil_a_column(db, random)),
        };
        let outcome = here.import(&archive);
        outcomes[usize::from(outcome.is_ok())] += 1;
        match outcome {
            Err(error) => {
                assert!(error.contains(REFUSAL) || error == Error::Newer.to_string(), "seed {seed}: {error}");
                assert!(here.contents() == Default::default(), "seed {seed}");
            }
            Ok(_) if seed % 4 < 2 => assert!(here.contents() == clean, "seed {seed}"),
            Ok(_) => {
                let (there, out) = (Computer::new(), here.disk.path().join("out"));
                here.records.export(None, &out, &go_on).unwrap();
                assert!(there.import(&fs::read(out).unwrap()).is_ok(), "seed {seed}");
            }
        }
    }
    println!("refused and accepted: {outcomes:?}");
    assert!(outcomes.iter().all(|&count| count > 5));
}
