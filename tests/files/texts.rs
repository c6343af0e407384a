//! Tables, prompt lists, TextGrids, speakers' details, answers and maps as people save them.

use voicemap::features::table::Cells;
use voicemap::formats::table::{self, Kind};
use voicemap::formats::{listening, manifest, prompts, speaker_details, textgrid, vmap};

use crate::{fixture, saved, utf16};

/// What any text file may have been through.
fn resaved(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    [
        format!("\u{feff}{text}").into(),
        utf16(&windows),
        windows.into(),
        text.replace('\n', "\r").into(),
        format!("{text}\n \n").into(),
    ]
}

/// The same, and what a spreadsheet does to a table with commas between its cells.
fn resaved_table(text: &str) -> Vec<Vec<u8>> {
    let (header, body) = text.split_once('\n').unwrap();
    let more = [
        text.replace(',', ";").replace(".5", ",5").into(),
        utf16(&text.replace(',', "\t").replace(".5", ",5")),
        format!("sep=;\n{}", text.replace(',', ";")).into(),
        format!("Our clinic\n\n{}\n{body}", header.to_uppercase()).into(),
        text.replace(',', " , ").replace('\n', " \n,,\n").into(),
    ];
    [resaved(text), more].concat()
}

fn first_column(text: &str) -> Result<Vec<f64>, String> {
    let (_folder, path) = saved("t.xls", text);
    let table = table::read(&path, None, |names| vec![Kind::Either; names.len()]).map_err(|error| error.to_string())?;
    let Cells::Numbers(numbers) = &table.columns()[0].cells else { return Err("text".into()) };
    Ok(numbers.clone())
}

#[test]
fn three_digits_after_a_mark_are_decimals_only_if_no_other_cell_speaks_against_it() {
    for decimal in [
        "a,b\n1.250,\"1,5\"\n2,3\n",
        "a;b\n1,250;x\n2;y\n",
        "a;b\n1.250;x\n2;y\n",
        "a\tb\n1,250\t0,5\n2\t3\n",
        "a,b\n\"1,250\",x\n\"2,0\",y\n",
        "a;b\n1.250;0,5\n2.0;3\n",
        "a\n1,250\n2,0\n",
    ] {
        assert_eq!(first_column(decimal), Ok(vec![1.25, 2.0]), "{decimal}");
    }
    for (ambiguous, advice) in [
        ("a;b\n1.250;0,5\n987;3\n", "write 1250 or 1,250"),
        ("a;b\n1.250;x\n1.250.000;y\n", "write 1250 or 1,250"),
        ("a,b\n1.250,x\n\"9,5\",y\n", "write 1250 or 1,250"),
        ("a;b\n1,250;0.5\n987;3\n", "write 1250 or 1.250"),
        ("a\tb\n1,250\tx\n987\ty\n", "write 1250 or 1.250"),
    ] {
        let message = first_column(ambiguous).expect_err(ambiguous);
        assert!(message.contains("line 2: ") && message.ends_with(advice), "{ambiguous}: {message}");
    }
    assert_eq!(first_column("a,b\n\"1,250\",1\nsome,2\nmany,3\n"), Err("text".into()));
}

#[test]
fn a_prompt_list_reads_the_same_however_it_was_saved() {
    let read = |name, bytes: &[u8]| {
        let prompts = prompts::read(&saved(name, bytes).1).unwrap().into_iter();
        prompts.map(|prompt| (prompt.text, prompt.vowel, prompt.syllable)).collect::<Vec<_>>()
    };
    let expected = [("máma".to_owned(), Some("a".to_owned()), Some(1)), ("hid".into(), Some("hId".into()), None)];
    for bytes in resaved_table("prompt,vowel,syllable\nma\u{301}ma,a,1\nhid,hId,\n") {
        assert_eq!(read("list.CSV", &bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
    for bytes in resaved("Well; yes, \"no\".\n\n  máma \n") {
        assert_eq!(read("list.txt", &bytes), ["Well; yes, \"no\".", "máma"].map(|text| (text.to_owned(), None, None)));
    }
    assert_eq!(read("list.xlsx", &fixture("files/sheets/takes.xlsx"))[0].0, "máma");
}

#[test]
fn speakers_details_read_the_same_however_they_were_saved() {
    let mut files = resaved_table("path,age,sex,prompt\na.wav,4.5,F,máma\nb.wav,,boy,\n");
    files.push(fixture("files/sheets/takes.xlsx"));
    for bytes in files {
        let rows = speaker_details::read(&saved("list.csv", &bytes).1).unwrap();
        let rows: Vec<_> = rows.iter().map(|(entry, own)| (&*entry.written_path, own.age_years, own.female)).collect();
        assert_eq!(rows, [("a.wav", Some(4.5), Some(true)), ("b.wav", None, Some(false))]);
    }
}

#[test]
fn a_manifest_finds_a_file_whose_accents_a_mac_stored_apart() {
    let (folder, recording) = saved("ma\u{301}ma.wav", "");
    std::fs::write(folder.path().join("list.csv"), "path\n.\\máma.wav\n").unwrap();
    let found = &manifest::read(folder.path().join("list.csv")).unwrap()[0].path;
    assert_eq!(found.canonicalize().unwrap(), recording.canonicalize().unwrap());
}

#[test]
fn a_textgrid_reads_the_same_however_it_was_saved() {
    let tiers = [textgrid::Tier { name: "words".into(), intervals: vec![(0.5, 1.5, "máma".into())] }];
    let mut clean = Vec::new();
    textgrid::write(&mut clean, 2.0, &tiers).unwrap();
    let clean = String::from_utf8(clean).unwrap();
    let edited = [clean.replace(".5", ",5"), clean.replace('\n', " \n\n"), clean.replace("máma", " ma\u{301}ma ")];
    for bytes in resaved(&clean).into_iter().chain(edited.map(String::into_bytes)) {
        assert_eq!(textgrid::read(&saved("a.textgrid", &bytes).1).unwrap(), tiers);
    }
}

#[test]
fn answers_and_maps_survive_a_text_editor() {
    let answers = "{\"format\": \"voicemap-answers\", \"version\": 1,\n\"corpus\": \"c\", \"listener\": \"Ž-4\", \"answers\": {\"t\": null}}";
    for bytes in resaved(answers) {
        let read = listening::read_answers(&saved("a.json", bytes).1).unwrap();
        assert_eq!((&*read.listener, &read.answers["t"]), ("Ž-4", &None));
    }
    let clean = fixture("analysis/format-1-contours.vmap");
    for bytes in resaved(str::from_utf8(&clean).unwrap()) {
        assert!(vmap::read(saved("a.vmap", bytes).1).unwrap() == vmap::parse(&clean).unwrap());
    }
}
