//! What a corpus is imported from: a manifest, or the folder that EmoDB unpacks to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::delimited::Sheet;
use super::manifest::{self, Entry};
use super::speaker_details::is_female;
use super::{Cause, Error, has_extension};

/// The columns whose names begin so count the listeners who heard the emotion that the rest names.
pub const VOTES_PREFIX: &str = "votes_";
pub const MANIFEST: &str = "manifest.csv";
/// How far inside the chosen folder EmoDB's recordings are looked for.
const EMODB_DEPTH: usize = 3;
const EMODB_MEN: [&str; 5] = ["03", "10", "11", "12", "15"];
/// What the codes in its file names stand for (Burkhardt et al. 2005).
const EMODB_EMOTIONS: [(&str, &str); 7] = [
    ("W", "anger"),
    ("L", "boredom"),
    ("E", "disgust"),
    ("A", "fear"),
    ("F", "pleasure"),
    ("T", "sadness"),
    ("N", "neutral"),
];
const EMODB_TEXTS: [(&str, &str); 10] = [
    ("a01", "Der Lappen liegt auf dem Eisschrank."),
    ("a02", "Das will sie am Mittwoch abgeben."),
    ("a04", "Heute abend könnte ich es ihm sagen."),
    ("a05", "Das schwarze Stück Papier befindet sich da oben neben dem Holzstück."),
    ("a07", "In sieben Stunden wird es soweit sein."),
    ("b01", "Was sind denn das für Tüten, die da unter dem Tisch stehen?"),
    ("b02", "Sie haben es gerade hochgetragen und jetzt gehen sie wieder runter."),
    ("b03", "An den Wochenenden bin ich jetzt immer nach Hause gefahren und habe Agnes besucht."),
    ("b09", "Ich will das eben wegbringen und dann mit Karl was trinken gehen."),
    ("b10", "Die wird auf dem Platz sein, wo wir sie immer hinlegen."),
];

/// One recording, with what is known of it. Text that is not known is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listed {
    pub entry: Entry,
    pub text: String,
    pub female: Option<bool>,
    /// In small letters.
    pub split: String,
    /// By what follows [`VOTES_PREFIX`], in small letters. No count is 0.
    pub votes: BTreeMap<String, u32>,
}

pub fn read(source: &Path) -> Result<Vec<Listed>, Error> {
    if !source.is_dir() {
        return from_manifest(source);
    }
    if source.join(MANIFEST).is_file() {
        return from_manifest(&source.join(MANIFEST));
    }
    let mut folders = vec![source.to_owned()];
    for _ in 0..=EMODB_DEPTH {
        let inside: Vec<Vec<PathBuf>> = folders.iter().map(|folder| contents(folder)).collect();
        let recordings =
            |paths: &Vec<PathBuf>| paths.iter().filter_map(|path| from_emodb_name(path)).collect::<Vec<_>>();
        if let Some(listed) = inside.iter().map(recordings).find(|listed| !listed.is_empty()) {
            return Ok(listed);
        }
        folders = inside.concat().into_iter().filter(|path| path.is_dir() && !path.is_symlink()).collect();
    }
    let problem = format!("this folder holds neither a {MANIFEST} nor EmoDB’s recordings; choose a manifest in it");
    Err(Error::new(source, Cause::Malformed(problem)))
}

fn contents(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path()).collect();
    paths.sort();
    paths
}

/// A name such as `03a01Fa.wav` gives the speaker, the sentence, the emotion and the version.
fn from_emodb_name(path: &Path) -> Option<Listed> {
    let name = path.file_name()?.to_str()?;
    let stem = path.file_stem()?.to_str().filter(|stem| stem.len() == 7 && stem.is_ascii())?;
    let speaker = Some(&stem[..2]).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_digit()))?;
    has_extension(path, &["wav", "flac"]).then_some(())?;
    let meaning = |table: &[(&str, &str)], code: &str| {
        table.iter().find(|(known, _)| known.eq_ignore_ascii_case(code)).map(|(_, meaning)| (*meaning).to_owned())
    };
    let entry = Entry {
        path: path.to_owned(),
        written_path: name.to_owned(),
        speaker: Some(format!("emodb_{speaker}")),
        label: Some(meaning(&EMODB_EMOTIONS, &stem[5..6])?),
        ..Entry::default()
    };
    let female = Some(!EMODB_MEN.contains(&speaker));
    Some(Listed { entry, text: meaning(&EMODB_TEXTS, &stem[2..5])?, female, ..Listed::default() })
}

fn from_manifest(path: &Path) -> Result<Vec<Listed>, Error> {
    let (sheet, entries) = manifest::read_with_sheet(path)?;
    with_details(&sheet, entries).map_err(|cause| Error::new(path, cause))
}

fn with_details(sheet: &Sheet, entries: Vec<Entry>) -> Result<Vec<Listed>, Cause> {
    let text = sheet.column("text")?.or(sheet.column("prompt")?);
    let (sex, split) = (sheet.column("sex")?, sheet.column("split")?);
    let answers: Vec<Option<String>> = sheet.header.cells.iter().map(|name| answer_counted_by(name)).collect();
    let listed = sheet.rows.iter().zip(entries).map(|(row, entry)| {
        let cell = |column: Option<usize>| column.map_or_else(String::new, |column| row.cells[column].nfc().collect());
        let mut votes = BTreeMap::new();
        for (column, answer) in answers.iter().enumerate().filter_map(|(column, name)| Some((column, name.as_ref()?))) {
            let count = sheet.number(row, column)?.unwrap_or(0.0);
            if count != f64::from(count as u16) {
                return Err(row.problem(format!(
                    "\"{}\" under \"{VOTES_PREFIX}{answer}\" is no count of votes",
                    row.cells[column]
                )));
            }
            votes.extend((count > 0.0).then(|| (answer.clone(), count as u32)));
        }
        Ok(Listed { entry, text: cell(text), female: is_female(&cell(sex)), split: cell(split).to_lowercase(), votes })
    });
    listed.collect()
}

/// The answer whose votes are in the column of this name, if it is such a column.
fn answer_counted_by(column: &str) -> Option<String> {
    let column: String = column.to_lowercase().nfc().collect();
    let answer = column.strip_prefix(VOTES_PREFIX.trim_end_matches('_'))?.strip_prefix(['_', ' ', '-'])?;
    (!["total", "count", "sum", "all"].contains(&answer)).then(|| answer.to_owned())
}
