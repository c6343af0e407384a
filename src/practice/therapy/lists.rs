//! The prompt lists that come with voicemap, and lists from files.

use std::path::Path;

use crate::formats::{self, Cause, prompts};
use crate::records::prompt_lists::{self, Kind, Prompt, PromptList};
use crate::records::{Records, Result};

/// The English words end in a voiced sound, as those that its map learnt from do: before any other, a vowel is shorter.
const SHIPPED: [(&str, &str); 3] = [
    ("English", include_str!("../../../assets/prompts/english.csv")),
    ("Czech", include_str!("../../../assets/prompts/czech.csv")),
    ("Spanish", include_str!("../../../assets/prompts/spanish.csv")),
];

/// The therapist's own, and then the shipped ones.
pub fn all(records: &Records) -> Result<Vec<PromptList>> {
    let shipped = SHIPPED.map(|(name, table)| PromptList {
        id: None,
        name: name.to_owned(),
        prompts: prompts::parse(table, true).and_then(with_vowels).expect("shipped lists are sound"),
    });
    Ok([records.read(prompt_lists::list)?, shipped.to_vec()].concat())
}

pub fn read(path: &Path) -> std::result::Result<Vec<Prompt>, formats::Error> {
    with_vowels(prompts::read(path)?).map_err(|cause| formats::Error::new(path, cause))
}

/// A prompt with no vowel gets an empty one, for the therapist to choose.
fn with_vowels(written: Vec<prompts::Prompt>) -> std::result::Result<Vec<Prompt>, Cause> {
    let prompt = |written: prompts::Prompt| {
        let vowel = written.vowel.unwrap_or_default();
        let usual = if written.text.to_lowercase() == vowel { Kind::Vowel } else { Kind::Word };
        let kind = written.kind.as_deref().map_or(Some(usual), Kind::named);
        let problem =
            || Cause::Line { line: written.line, problem: "the kind should be vowel, syllable or word".into() };
        Ok(Prompt { syllable: written.syllable, ..Prompt::new(&written.text, &vowel, kind.ok_or_else(problem)?) })
    };
    written.into_iter().map(prompt).collect()
}
