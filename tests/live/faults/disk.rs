//! A disk that fills, and a program that is killed while it writes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use voicemap::app::{AppSettings, SettingsKeeper};
use voicemap::formats::audio;
use voicemap::live::{Action, Ending, Export, Recording};
use voicemap::records::people::{self, Person, Role};
use voicemap::records::takes::{self, Flags, Take};
use voicemap::records::{Records, corpora, maps};

use super::{fixture, go_on};
use crate::alone::{again, is_alone, passes};
use crate::recorder::{HANDS_FREE, between_pauses, quiet};
use crate::waiting::wait_until;
use crate::window::{RATE_HZ, Setting, Window, sentence, spoken, with_hiss};
use crate::xvfb::Running;

const FULL: &str = "the disk is full";

/// A real file system of 8 MB, which holds all of the process's temporary folders.
struct SmallDisk(PathBuf);

impl SmallDisk {
    /// Absent in the first process, which has then run the test in another.
    fn mounted() -> Option<Self> {
        if is_alone() {
            return Some(Self(std::env::temp_dir().join("ballast")));
        }
        let (folder, script) =
            (tempfile::tempdir().unwrap(), r#"mount -t tmpfs -o size=8m none "$TMPDIR" && exec "$0" "$@""#);
        passes(again(&["unshare", "--map-root-user", "--mount", "sh", "-c", script]).env("TMPDIR", folder.path()));
        None
    }

    fn leave_free(&self, bytes: u64) {
        assert_eq!(fs::write(&self.0, vec![1; 9_000_000]).unwrap_err().kind(), std::io::ErrorKind::StorageFull);
        let ballast = fs::File::options().write(true).open(&self.0).unwrap();
        ballast.set_len(ballast.metadata().unwrap().len() - bytes).unwrap();
    }

    fn make_room(&self) {
        fs::remove_file(&self.0).unwrap();
    }
}

#[test]
#[ignore = "needs user namespaces"]
fn a_disk_that_fills_in_the_middle_of_a_take_loses_no_sample() {
    let Some(disk) = SmallDisk::mounted() else { return };
    let (mut window, input) = (Window::open(), with_hiss(quiet(20.0)));
    let id = window.start_take(Ending::ByHand);
    disk.leave_free(500_000);
    window.feed(&input);
    window.with_session(|session| session.finish_take());
    window.expect(FULL);
    disk.make_room();
    window.click("Try again");
    assert!(window.samples_of(&window.outcome_of(id).unwrap()) == input);
}

#[test]
#[ignore = "needs user namespaces"]
fn on_a_full_disk_settings_a_calibration_and_a_table_are_reported_and_saved_once_there_is_room() {
    let Some(disk) = SmallDisk::mounted() else { return };
    let mut window = Window::open();
    let (home, first) =
        (window.home.path().to_owned(), AppSettings { input: Some("old".into()), ..Default::default() });
    let (second, table) = (AppSettings { input: Some("new".into()), ..first.clone() }, home.join("frames.csv"));
    first.save(&home).unwrap();
    fs::write(&table, "earlier").unwrap();
    disk.leave_free(0);

    let mut keeper = SettingsKeeper::new(&home, first.clone());
    assert!(keeper.follow(second.clone()).unwrap().detail.contains(FULL));
    assert_eq!((keeper.follow(second.clone()), AppSettings::load(&home)), (None, (first, None)));
    window.with_session(|session| session.apply(Action::Save(table.clone(), Export::Frames)));
    window.expect(&format!("frames.csv: {FULL}"));
    assert_eq!(fs::read_to_string(table).unwrap(), "earlier");
    let (speaker, microphone) = ("A-17".to_owned(), "Desk".to_owned());
    window.with_session(|session| session.apply(Action::StartCalibration { speaker, microphone }));
    (0..3).for_each(|_| window.say(&sentence()));
    window.expect(&format!(".json: {FULL}"));

    disk.make_room();
    window.click("Try again");
    assert_eq!(window.session().calibration_in_use().unwrap().speaker, "A-17");
    keeper.close(second.clone());
    assert_eq!(AppSettings::load(&home), (second, None));
}

fn count_files(folder: &Path) -> usize {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| if path.is_dir() { count_files(&path) } else { 1 }).sum()
}

#[test]
#[ignore = "needs user namespaces"]
fn wherever_the_disk_runs_out_in_work_on_the_records_it_says_so_and_leaves_all_as_it_was() {
    let Some(disk) = SmallDisk::mounted() else { return };
    let home = tempfile::tempdir().unwrap();
    let (records, backup, data) = (Records::at(home.path()), home.path().join("backup"), home.path().join("data"));
    let map = voicemap::catalog::map("five-vowels").unwrap();
    let client = Person { notes: "Long notes. ".repeat(3_000), ..Person::new(Role::Client) };
    records.read(|_| Ok(())).unwrap();
    fs::write(&backup, "").unwrap();
    let corpus = || records.read(corpora::plans).unwrap()[0].id;
    let jobs: [(&str, &dyn Fn() -> voicemap::records::Result<()>); 7] = [
        ("restoring", &|| records.import(&fixture("backup-v1.voicemap"), &go_on).map(drop)),
        ("saving a client", &|| records.write(|db| people::save(db, &client))),
        ("keeping a map", &|| records.write(|db| records.keep_map(db, &map, &[client.id], true)).map(drop)),
        ("backing up", &|| records.export(None, &backup, &go_on).map(drop)),
        ("exporting a corpus", &|| corpora::export(&records, corpus(), &data, &go_on).map(drop)),
        ("importing a corpus", &|| corpora::import(&records, &data.join("manifest.csv"), "Copy", &go_on).map(drop)),
        ("deleting a client", &|| people::delete(&records, client.id, true)),
    ];
    let state = || {
        let rows = records.read(|db| Ok((people::list(db, Role::Client)?, maps::listed(db)?, corpora::plans(db)?)));
        (rows.unwrap(), count_files(home.path()), fs::read(&backup).unwrap())
    };
    for (name, job) in jobs {
        let (before, mut free_bytes, mut refusals) = (state(), 0, 0);
        disk.leave_free(0);
        while let Err(error) = job() {
            assert!(error.to_string().contains(FULL), "{name} with {free_bytes} bytes free: {error}");
            assert!(state() == before, "{name} with {free_bytes} bytes free");
            (free_bytes, refusals) = (free_bytes + 4_096 * (1 + refusals / 6), refusals + 1);
            disk.leave_free(free_bytes);
        }
        println!("{name} was refused {refusals} times");
        assert!(refusals > 0 && state() != before, "{name}");
        disk.make_room();
    }
}

#[test]
fn a_full_disk_gives_a_message_and_keeps_the_take_for_another_try() {
    let mut window = Window::open();
    let cue = window.cue(HANDS_FREE);
    let take = Take::new(cue.person, "");
    let id = window.with_session(|session| session.record(cue));
    let path = window.kept_records().audio_path(&Take { id, ..take });
    std::os::unix::fs::symlink("/dev/full", &path).unwrap();
    window.feed(&with_hiss([quiet(0.5), spoken("a"), quiet(1.2)].concat()));
    window.expect("the disk is full");
    window.click("Try again");
    window.expect("the disk is full");
    assert_eq!((window.session().recording(), window.session().take_outcome(id)), (Recording::Saving, None));

    std::fs::remove_file(path).unwrap();
    window.click("Try again");
    let take = window.outcome_of(id).unwrap();
    assert!(window.samples_of(&take).len() > 2 * RATE_HZ as usize && take.flags == Flags::default());
}

/// Records a whole take and most of another, says so, and waits to be killed.
fn record_until_killed(input: &[f32]) {
    let mut window = Window::open();
    window.take_of(|window| window.feed(input));
    let id = window.start_take(Ending::ByHand);
    window.feed(input);
    let path = window.kept_records().audio_path(&Take { id, ..Take::new(id, "") });
    wait_until("it is on the disk", || audio::read(&path).is_ok_and(|sound| sound.samples.len() == input.len()));
    println!("\nrecording {id} in {}", window.home.path().display());
    // The kill most likely comes in the middle of a change to the records.
    loop {
        window.cue(Ending::ByHand);
    }
}

#[test]
fn a_killed_program_loses_no_finished_take_and_its_last_is_offered_at_the_next_start() {
    let input = between_pauses(&spoken("a"));
    if is_alone() {
        return record_until_killed(&input);
    }
    let outer = tempfile::tempdir().unwrap();
    let mut program = Running(again(&[]).env("TMPDIR", outer.path()).stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(program.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let line = lines.find_map(|line| Some(line.strip_prefix("recording ")?.to_owned())).unwrap();
    let (id, its_home) = line.split_once(" in ").unwrap();
    let home = Arc::new(tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(format!("{its_home}/records"), home.path().join("records")).unwrap();
    let open = || {
        let mut window = Setting { home: home.clone(), ..Setting::default() }.open();
        window.take_of(|window| window.feed(&input));
        window.harness.run();
        window
    };
    assert!(open().session().interrupted_takes().is_empty(), "a take that is being recorded is not interrupted");

    drop(program);
    let mut window = open();
    window.expect("It saved 1.8 s");
    window.screenshot("interrupted");
    window.click("Keep it");
    window.settle();
    let take = window.kept_records().read(|db| takes::get(db, id.parse().unwrap())).unwrap();
    assert!(take.state == takes::State::Kept && take.flags.cut_off && window.samples_of(&take) == input);
    for file in std::fs::read_dir(window.kept_records().folder().join("audio")).unwrap() {
        assert_eq!(hound::WavReader::open(file.unwrap().path()).unwrap().duration() as usize, input.len());
    }
    assert_eq!((window.audio_files(), window.kept_records().read(takes::unfinished).unwrap()), (4, Vec::new()));
}
