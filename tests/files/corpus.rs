//! `voicemap corpus`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::desk::Desk;

type Row = HashMap<String, String>;

impl Desk {
    /// A recording that is like no other.
    fn record_noise(&self, name: &str) {
        self.record(name, &(0..800).map(|_| fastrand::f32() - 0.5).collect::<Vec<_>>());
    }

    /// All that it printed, as an error if it failed.
    fn corpus(&self, arguments: &str) -> Result<String, String> {
        self.run(&format!("corpus {arguments}")).map(|said| said.out + &said.messages)
    }

    /// Exports into a folder, and gives its manifest's rows.
    fn export(&self, name: &str, out: &str) -> Vec<Row> {
        self.corpus(&format!("export {name} --out {out}")).unwrap();
        self.rows(&format!("{out}/manifest.csv"))
    }
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn an_import_and_an_export_give_the_same_files_and_labels_and_no_name() {
    let desk = Desk::new();
    let sources = ["a/Secret.wav", "b/Secret.wav", "Secret.mp3", "Secret.aiff", "a/Secret.wav"];
    sources[..2].iter().for_each(|name| desk.record_noise(name));
    desk.write(sources[2], include_bytes!("tones/tone.mp3"));
    desk.write(sources[3], include_bytes!("tones/tone.aiff"));
    let labels = ["Anger", "anger", "../../joy", "", "Anger"];
    desk.write(
        "list.csv",
        "Path;Speaker;Label;Text;Votes anger\r\na/Secret.wav;Secret 1;Anger;=1+1;2\r\nb/Secret.wav;Secret 2;anger;Oh, \"no\";\r\n\
         Secret.mp3;Secret 3;../../joy;;\r\nSecret.aiff;;;;\r\na/Secret.wav;Secret 1;Anger;=1+1;\r\n",
    );
    desk.corpus("import list.csv --name First").unwrap();
    let rows = desk.export("first", "out");
    assert_eq!(column(&rows, "label"), labels);
    assert_eq!(column(&rows, "text"), ["'=1+1", "Oh, \"no\"", "", "", "'=1+1"]);
    assert_eq!(column(&rows, "votes_anger"), ["2", "0", "0", "0", "0"]);
    for (row, source) in rows.iter().zip(sources) {
        let path = desk.path("out").join(&row["path"]);
        assert!(fs::read(&path).unwrap() == fs::read(desk.path(source)).unwrap(), "{source}");
        assert!(
            fs::read_to_string(path.with_extension("TextGrid"))
                .unwrap()
                .contains(&format!("text = \"{}\"", row["label"]))
        );
    }
    let speakers = column(&rows, "speaker");
    assert!(speakers[0] == speakers[4] && speakers[0] != speakers[1] && speakers[3].is_empty());
    let files = files_in(&desk.path("out"));
    assert_eq!(files.len(), 2 * 5 + 4, "{files:?}");
    for file in files {
        assert!(
            !format!("{file:?}{}", String::from_utf8_lossy(&fs::read(&file).unwrap())).contains("Secret"),
            "{file:?}"
        );
    }
    let tested = desk.rows("out/test/metadata.csv");
    assert_eq!(format!("test/{}", column(&tested, "file_name").concat()), rows[2]["path"]);

    desk.corpus("import out --name Second").unwrap();
    let again = desk.export("Second", "again");
    ["label", "text", "split", "votes_anger"]
        .iter()
        .for_each(|name| assert_eq!(column(&again, name), column(&rows, name)));
    for source in ["list.csv", "out"] {
        assert!(desk.corpus(&format!("import {source} --name First")).unwrap().contains(": 0. Already in it: 5."));
    }
    assert!(desk.corpus("list").unwrap().contains("4      5  Second"));
}

#[test]
fn a_speaker_stays_in_one_split_as_others_are_added() {
    let desk = Desk::new();
    let import = |speakers: std::ops::Range<usize>, out: &str| {
        let mut manifest = "path,speaker,label\n".to_owned();
        for (speaker, label) in speakers.flat_map(|speaker| [(speaker, "anger"), (speaker, "fear")]) {
            desk.record_noise(&format!("{speaker}{label}.wav"));
            manifest += &format!("{speaker}{label}.wav,{speaker},{label}\n");
        }
        desk.write("list.csv", manifest);
        desk.corpus("import list.csv --name Growing").unwrap();
        desk.export("Growing", out)
    };
    let (few, all) = (import(7..11, "few"), import(1..7, "all"));
    assert_eq!(few, all[..8]);
    assert!(all.chunks(2).all(|own| own[0]["speaker"] == own[1]["speaker"] && own[0]["split"] == own[1]["split"]));
    assert_eq!(
        ["train", "validation", "test"].map(|split| desk.rows(&format!("all/{split}/metadata.csv")).len()),
        [16, 2, 2]
    );
}

#[test]
fn a_downloaded_emodb_folder_is_read_by_its_file_names() {
    let desk = Desk::new();
    ["wav/03a01Fa.wav", "wav/16b10Td.wav", "wav/notes.wav", "silb/03a01Fa.silb"]
        .iter()
        .for_each(|name| desk.record_noise(&format!("berlin/{name}")));
    desk.corpus("import berlin").unwrap();
    let rows = desk.export("berlin", "out");
    assert_eq!((column(&rows, "label"), column(&rows, "sex")), (vec!["pleasure", "sadness"], vec!["m", "f"]));
    assert!(rows[0]["text"].starts_with("Der Lappen"));
}

#[test]
fn a_bad_file_is_named_and_loses_no_other_and_nothing_is_overwritten() {
    let desk = Desk::new();
    desk.record_noise("good.wav");
    desk.write("notes.wav", "not sound");
    desk.write("list.csv", "path,label\nnotes.wav,anger\ngood.wav,anger\nmissing.wav,fear\n");
    let message = desk.corpus("import list.csv --name Some").unwrap_err();
    assert!(message.contains("notes.wav: ") && message.contains("missing.wav: there is no such file"), "{message}");
    assert_eq!(desk.export("Some", "out").len(), 1);
    assert!(desk.corpus("export Some --out out").unwrap_err().contains("not empty"));
    assert!(desk.corpus("export Other --out new").unwrap_err().contains("no corpus is called “Other”"));

    desk.write("list.csv", "path,votes_anger\ngood.wav,1.5\n");
    assert!(desk.corpus("import list.csv --name Other").unwrap_err().contains("line 2"));
    desk.write("list.csv", "path\nnotes.wav\n");
    assert!(desk.corpus("import list.csv --name Other").unwrap_err().contains("none of the recordings"));
    assert!(!desk.corpus("list").unwrap().contains("Other") && !desk.path("new").exists());
}

#[test]
fn a_recording_that_is_cut_short_is_imported_and_named() {
    let desk = Desk::new();
    desk.record_noise("cut.wav");
    fs::File::options().write(true).open(desk.path("cut.wav")).unwrap().set_len(900).unwrap();
    fs::write(desk.path("list.csv"), "path,label\ncut.wav,anger\n").unwrap();
    let said = desk.corpus("import list.csv --name Cut").unwrap();
    assert!(said.contains("cut.wav: the file is cut short") && said.contains("“Cut”: 1."), "{said}");
}
