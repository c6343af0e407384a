//! Export, import, backup and deletion, and the records' folder.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use voicemap::records::people::{self, Role};
use voicemap::records::{Error, Records, today};

use super::{FIVE, add_client, add_visit};
use crate::window::Window;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn holds(file: &Path, text: &str) -> bool {
    std::fs::read(file).unwrap().windows(text.len()).any(|bytes| bytes == text.as_bytes())
}

fn audio(records: &Records) -> Vec<Vec<u8>> {
    let mut all: Vec<_> =
        files_under(&records.folder().join("audio")).iter().map(|file| std::fs::read(file).unwrap()).collect();
    all.sort();
    all
}

fn names(records: &Records) -> Vec<String> {
    records.read(|db| people::list(db, Role::Client)).unwrap().into_iter().map(|client| client.name).collect()
}

const AWKWARD_NAME: &str = "=A'); DROP TABLE people;--/..";

/// The first client has a visit with one error, and the second one with a single take.
fn clinic() -> Window {
    let mut window = Window::in_therapy();
    let records = window.stored();
    add_visit(&records, &add_client(&records, AWKWARD_NAME), today(), ["a", "e", "i", "o", "o"], "Rare microphone");
    add_visit(&records, &add_client(&records, "Bystander"), today(), ["u", "-", "-", "-", "-"], "Desk");
    window.open_client(AWKWARD_NAME);
    window
}

#[test]
fn an_exported_client_arrives_whole_and_alone_on_another_computer() {
    let (mut here, mut there) = (clinic(), Window::in_therapy());
    let file = here.home.path().join("client.voicemap");
    here.open_visit(today());
    here.click("Takes");
    here.choose_from("This take", "Delete this take");
    here.click("‹ Clients");
    here.click("OK");
    here.choose_from("More", "Export to a file…");
    here.give_file(&file, "Save", "Saved ");
    assert!(!holds(&file, "Bystander"));
    for report in ["Brought in 4 new takes", "Brought in 0 new takes"] {
        there.choose_from("Records", "Import a client…");
        there.give_file(&file, "Open", report);
    }
    assert_eq!(names(&there.stored()), [AWKWARD_NAME]);
    assert_eq!(audio(&there.stored()).len(), 4, "the deleted take stayed behind");
    assert!(audio(&there.stored()).iter().all(|take| audio(&here.stored()).contains(take)));
    there.open_client(AWKWARD_NAME);
    there.open_visit(today());
    there.click("Result");
    assert!(there.shows("As intended: 3 of 4"));
}

#[test]
fn nothing_remains_of_a_deleted_client_and_the_maps_trained_on_them_are_named() {
    let calibration = include_str!("../fixtures/calibration-v1.json").replace("Client 7", AWKWARD_NAME);
    let mut window = clinic();
    let folder = window.home.path().join("calibrations");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("0123456789abcdef.json"), calibration).unwrap();
    [false, true].into_iter().for_each(|listening| window.harness.state_mut().session.set_listening(listening));
    let records = window.stored();
    let client = records.read(|db| people::list(db, Role::Client)).unwrap().remove(0);
    let map = voicemap::catalog::map("five-vowels").unwrap();
    let kept = records.write(|db| records.keep_map(db, &map, &[client.id], true)).unwrap();
    window.open_visit(today());
    window.click("‹ Clients");
    window.choose_from("More", "Delete…");
    assert!(window.shows("These maps were trained on their voice: five-vowels."));
    window.click("Delete these maps too");
    window.screenshot("therapy-delete");
    window.click("Delete for good");
    window.dismiss_report("Deleted");

    assert_eq!((names(&records), audio(&records).len()), (vec!["Bystander".to_owned()], 1));
    assert!(!records.map_path(kept).exists());
    for file in files_under(window.home.path()) {
        assert!(!holds(&file, "DROP TABLE people") && !holds(&file, "Rare microphone"), "{}", file.display());
    }
}

#[test]
fn a_backup_restores_records_that_have_been_destroyed() {
    let mut window = clinic();
    let (records, elsewhere) = (window.stored(), tempfile::tempdir().unwrap());
    let (backup, before) = (elsewhere.path().join("all.voicemap"), audio(&records));
    let calibration = window.home.path().join("calibrations/kept.json");
    std::fs::create_dir(calibration.parent().unwrap()).unwrap();
    std::fs::write(&calibration, "{}").unwrap();
    window.choose_from("Records", "Back up everything…");
    window.give_file(&backup, "Save", "Saved ");

    std::fs::remove_dir_all(records.folder().join("audio")).unwrap();
    std::fs::remove_file(&calibration).unwrap();
    std::fs::write(records.folder().join("records.sqlite"), [7; 9_000]).unwrap();
    window.session().clerk().refresh();
    window.dismiss_report("the records are damaged; restore a backup");
    window.choose_from("Records", "Restore a backup…");
    window.give_file(&backup, "Open", "Brought in 6 new takes");
    assert_eq!((names(&records).len(), audio(&records), calibration.exists()), (2, before, true));
    assert!(window.shows("Bystander"));
}

#[test]
fn a_cut_or_foreign_archive_changes_nothing() {
    let (here, there) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (records, file, go_on) = (Records::at(here.path()), here.path().join("all"), |_| ControlFlow::Continue(()));
    add_visit(&records, &add_client(&records, "A-1"), today(), FIVE, "Desk");
    records.export(None, &file, &go_on).unwrap();
    let whole = std::fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() - 5_000] ^= 1;
    for bytes in [&whole[..whole.len() / 2], &flipped, b"path,label"] {
        std::fs::write(&file, bytes).unwrap();
        let target = Records::at(there.path());
        let error = target.import(&file, &go_on).unwrap_err().to_string();
        assert!(error.contains("not a client or a backup from voicemap, or it is damaged"), "{error}");
        assert_eq!((names(&target), audio(&target)), (vec![], vec![]));
    }
}

#[test]
fn records_of_a_newer_version_are_left_alone() {
    let home = tempfile::tempdir().unwrap();
    let records = Records::at(home.path());
    records.write(|db| Ok(db.execute_batch("PRAGMA user_version = 99")?)).unwrap();
    let before = std::fs::read(records.folder().join("records.sqlite")).unwrap();
    assert!(matches!(records.write(|_| Ok(())), Err(Error::Newer)));
    assert_eq!(std::fs::read(records.folder().join("records.sqlite")).unwrap(), before);
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_the_records_and_their_exports() {
    use std::os::unix::fs::PermissionsExt;
    let home = tempfile::tempdir().unwrap();
    let (records, file) = (Records::at(home.path()), home.path().join("all"));
    records.export(None, &file, &|_| ControlFlow::Continue(())).unwrap();
    assert_eq!(
        [records.folder(), &file].map(|path| path.metadata().unwrap().permissions().mode() & 0o777),
        [0o700, 0o600]
    );
}
