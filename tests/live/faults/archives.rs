//! Exports and backups: whatever goes in comes out, and whatever a file holds, importing it does no harm.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use fastrand::Rng;
use tempfile::TempDir;
use voicemap::formats::audio::{Sound, write_wav};
use voicemap::records::corpora::{self, Plan, listeners, speakers};
use voicemap::records::people::{self, Person, Role};
use voicemap::records::prompt_lists::{self, Kind, Medium, Prompt};
use voicemap::records::takes::Take;
use voicemap::records::visits::{self, Ruling, Visit};
use voicemap::records::{Connection, Error, Id, Records, Transaction, emotions, today};

use super::{fixture, go_on};
use crate::fuzzing::{damaged, rounds};

const REFUSAL: &str = "not a client or a backup from voicemap, or it is damaged";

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

/// What people type, and what has broken other programs.
const AWKWARD: [&str; 20] = [
    "'); DROP TABLE takes;--",
    "\"",
    "?1",
    "%_",
    "../../..",
    "/",
    "\\",
    "C:",
    "CON",
    "nul.",
    "a\0b",
    "<>|*?",
    " ",
    "\n",
    "Ελένη",
    "АННА",
    "анна",
    "雨",
    "e\u{301}",
    "𝒜𝒜𝒜𝒜𝒜𝒜𝒜𝒜",
];

fn text(random: &mut Rng) -> String {
    let text: String = (0..random.u8(1..4)).map(|_| random.choice(AWKWARD).unwrap()).collect();
    text.repeat(if random.u8(..5) == 0 { 40 } else { 1 })
}

/// Fills the records with awkward text, and returns the clients and the corpus.
fn fill(records: &Records, random: &mut Rng) -> (Vec<Person>, Plan) {
    let scratch = records.scratch().unwrap();
    let person = |role, random: &mut Rng| Person {
        name: text(random),
        language: text(random),
        notes: text(random),
        born: random.bool().then(today),
        ..Person::new(role)
    };
    let add_take = |db: &Transaction, person: Id, prompt: &str, random: &mut Rng| {
        let (file, samples) =
            (scratch.path().join("take"), (0..random.usize(400..800)).map(|_| random.f32()).collect());
        write_wav(&mut fs::File::create(&file).unwrap(), &Sound { samples, rate_hz: 8_000 }).unwrap();
        let (microphone, bounds_s) = (Some(text(random)), random.bool().then(|| [random.f64() / 100.0, 0.04]));
        let take = Take { microphone, bounds_s, ..Take::of_file(person, prompt, text(random).as_ref()) };
        records.adopt(db, &take, &file).map(|()| take.id)
    };
    let clients: Vec<Person> = (0..random.u8(1..4)).map(|_| person(Role::Client, random)).collect();
    let emotions = vec![text(random).to_lowercase() + "x", "anger".to_owned()];
    let plan =
        Plan { name: text(random), emotions, prompts: vec![text(random)], licence: text(random), ..Plan::new("") };
    let filling = |db: &Transaction| {
        let prompts = [(); 2].map(|()| Prompt::new(&text(random), &text(random), Kind::Word));
        prompt_lists::save(db, Id::random(), &text(random), &prompts)?;
        prompt_lists::set_medium(db, prompts[0].id, Medium::Picture, Some(text(random).as_bytes()))?;
        for client in &clients {
            people::save(db, client)?;
            let visit = Visit { notes: text(random), ..Visit::new(client.id, today(), &text(random), &text(random)) };
            visits::save(db, &visit)?;
            for prompt in &prompts[..random.usize(..=2)] {
                let take = add_take(db, client.id, &prompt.text, random)?;
                visits::attach(db, take, visits::add_item(db, &visit, prompt)?)?;
                visits::set_ruling(db, take, Some(&Ruling::Heard(text(random))))?;
            }
            emotions::add(db, add_take(db, client.id, "", random)?, emotions::Purpose::Say, &text(random))?;
        }
        corpora::create(db, &plan)?;
        let (speaker, listener) =
            (person(Role::Speaker, random), listeners::Listener { id: Id::random(), name: text(random) });
        speakers::save(db, plan.id, &speaker, &text(random))?;
        listeners::add(db, plan.id, &listener)?;
        for slot in plan.slots(speaker.id) {
            let take = add_take(db, speaker.id, &slot.prompt, random)?;
            corpora::takes::attach(db, take, &slot)?;
            listeners::vote(db, listener.id, take, &slot.emotion)?;
        }
        Ok(())
    };
    records.write(filling).unwrap();
    (clients, plan)
}

#[test]
fn any_records_come_through_a_backup_unchanged_and_a_client_comes_alone() {
    for seed in 0..rounds(10, 500) {
        let [here, restored, colleague] = [(); 3].map(|()| Computer::new());
        let (clients, _) = fill(&here.records, &mut Rng::with_seed(seed));
        let (backup, (rows, files)) = (here.export(None), here.contents());
        for _ in 0..2 {
            assert_eq!(restored.import(&backup), Ok(0), "seed {seed}");
            assert!(restored.contents() == (rows.clone(), files.clone()), "seed {seed}");
        }

        assert_eq!(colleague.import(&here.export(Some(clients[0].id))), Ok(0));
        assert_eq!(colleague.records.read(|db| people::list(db, Role::Client)).unwrap(), clients[..1]);
        // What came is exactly what deleting that client takes away.
        people::delete(&here.records, clients[0].id, true).unwrap();
        let [(mut left_rows, mut left_files), (came_rows, came_files)] = [here.contents(), colleague.contents()];
        left_rows.extend(came_rows);
        left_rows.sort();
        left_files.extend(came_files);
        assert!((left_rows, left_files) == (rows, files), "seed {seed}");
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

#[test]
fn no_ones_text_decides_where_a_file_goes_or_makes_a_name_that_a_system_refuses() {
    for seed in 0..rounds(20, 500) {
        let here = Computer::new();
        let (_, plan) = fill(&here.records, &mut Rng::with_seed(seed));
        let desk = here.disk.path().join("user/desk");
        let [data, page] = [corpora::export, corpora::export_page].map(|export| {
            let out = corpora::unused_folder(&desk, &plan.name);
            assert_eq!((export(&here.records, plan.id, &out, &go_on).unwrap().takes, out.parent()), (2, Some(&*desk)));
            files_under(&out).len()
        });
        let (_, files) = here.contents();
        assert_portable(&files);
        let others = files.keys().filter(|path| !path.starts_with("user/home/records/audio/"));
        assert_eq!((others.count(), data, page), (10, 7, 3), "seed {seed}");
    }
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
fn an_archive_beyond_the_limit_is_refused_by_name() {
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
fn missing_sound_is_counted_and_an_export_never_replaces_the_records() {
    let here = Computer::new();
    assert_eq!(here.import(&backup_with(|files| drop(files.pop_first()))), Ok(1));
    let before = here.contents();
    assert!(here.records.export(None, &here.records.folder().join("records.sqlite"), &go_on).is_err());
    assert!(here.contents() == before);
}

#[test]
fn a_change_that_fails_leaves_none_of_its_files() {
    let (here, map) = (Computer::new(), voicemap::catalog::map("five-vowels").unwrap());
    let (client, scratch) = (Person::new(Role::Client), here.records.scratch().unwrap());
    let staged = scratch.path().join("take");
    fs::write(&staged, "sound").unwrap();
    let failure = here.records.write(|db| {
        people::save(db, &client)?;
        here.records.adopt(db, &Take::new(client.id, ""), &staged)?;
        here.records.keep_map(db, &map, &[client.id], true)?;
        Err::<(), _>(Error::refused("too late"))
    });
    assert_eq!((failure.unwrap_err().to_string(), here.contents()), ("too late".to_owned(), Default::default()));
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
