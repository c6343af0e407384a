use voicemap::formats::manifest::{self, Entry};

use crate::saved;

const CLEAN: &str = "path,speaker,label,weight\ntakes/a 1.wav,Žofie,hId,0.5\ntakes/b.wav,,hid,\n";

/// The entries, with their paths relative to the manifest again, or the error.
fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Entry>, String> {
    let (folder, path) = saved("list.csv", bytes);
    let relative = |entry: Entry| Entry { path: entry.path.strip_prefix(folder.path()).unwrap().into(), ..entry };
    Ok(manifest::read(path).map_err(|error| error.to_string())?.into_iter().map(relative).collect())
}

#[test]
fn cells_become_fields_and_empty_ones_are_absent() {
    let entries = read(CLEAN).unwrap();
    let first = Entry {
        path: "takes/a 1.wav".into(),
        written_path: "takes/a 1.wav".into(),
        speaker: Some("Žofie".into()),
        label: Some("hId".into()),
        weight: Some(0.5),
        corpus: None,
        line: 2,
        bounds_s: None,
    };
    assert_eq!(entries[0], first);
    assert_eq!((entries.len(), &entries[1].speaker, entries[1].weight), (2, &None, None));
    assert_eq!(read("path\na.wav").unwrap()[0].written_path, "a.wav");
}

#[test]
fn a_manifest_as_people_save_it_reads_like_a_clean_one() {
    let meaning = |entries: Vec<Entry>| {
        entries.into_iter().map(|entry| Entry { written_path: String::new(), line: 0, ..entry }).collect::<Vec<_>>()
    };
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    let variants: [Vec<u8>; 12] = [
        CLEAN.replace('Ž', "Z\u{30c}").into(),
        CLEAN.replace(',', ";").replace("0.5", "0,5").into(),
        format!("\u{feff}{CLEAN}").into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        CLEAN.replace('\n', "\r\n").replace('/', "\\").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace("path,speaker", "Path,SPEAKER").into(),
        CLEAN.replace(',', " , ").replace("hId ", "\"hId\"").into(),
        CLEAN.replace('\n', ",,\n\n,,,\n").into(),
        format!("Recordings; May, June\n\n{CLEAN}").into(),
        CLEAN.replace("weight", "weight,notes").replace("0.5", "0.5,\"loud,\nfast\"").into(),
        CLEAN.replace("0.5\n", "0.5\npath,speaker,label,weight\n").into(),
    ];
    for variant in variants {
        assert_eq!(read(&variant).map(meaning), read(CLEAN).map(meaning), "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_named_with_its_line() {
    let cases: [(&[u8], &str); 11] = [
        (b"file,label\na.wav,x\n", "a column called \"path\""),
        (b"path,label\n", "lists no recordings"),
        (b"path,label,Label\na.wav,x,y\n", "line 1: two columns are called \"label\""),
        (b"title\r\n\r\npath,label\r\n\r\n\r\n,x\r\n", "line 6: the path is empty"),
        (b"path,weight\na.wav,0,5\n", "line 2: there are 3 cells"),
        (b"path,weight\na.wav,heavy\n", "line 2: \"heavy\" under \"weight\" is not a number"),
        (b"path,weight\na.wav,NaN\n", "line 2: \"NaN\" under \"weight\" is not a number"),
        (b"path,weight\na.wav,-1\n", "line 2: the weight is negative"),
        (b"path,weight\na.wav,\"1,250\"\n", "line 2: \"1,250\" under \"weight\" is ambiguous"),
        (b"path,notes\na.wav,\"loud\nb.wav,soft\n", "line 2: a quotation mark"),
        (b"path,speaker\na.wav,x\nb.wav,Ren\xe9e\n", "line 3: this is not UTF-8"),
    ];
    for (bytes, cause) in cases {
        let message = read(bytes).unwrap_err();
        assert!(message.contains("list.csv: ") && message.contains(cause), "{message}");
    }
}
