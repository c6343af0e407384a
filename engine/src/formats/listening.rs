//! The web page of a listening test, and the file of answers that it saves.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Cause, Error, limits, text};

const PAGE: &str = include_str!("../../../assets/listening/page.html");
const FORMAT: &str = "voicemap-answers";
const VERSION: u32 = 1;

/// The page expects each of `takes` beside it, as `audio/<take>.wav`.
pub fn page(corpus: &str, emotions: &[String], takes: &[String]) -> String {
    let test = serde_json::json!({ "corpus": corpus, "emotions": emotions, "takes": takes });
    // No text can then end the script element that it stands in.
    PAGE.replacen(">TEST<", &format!(">{}<", test.to_string().replace('<', "\\u003c")), 1)
}

#[derive(Debug, Deserialize)]
pub struct Answers {
    pub corpus: String,
    pub listener: String,
    /// The emotion heard in each take, or `None` for "none of these".
    pub answers: BTreeMap<String, Option<String>>,
}

pub fn read_answers(path: &Path) -> Result<Answers, Error> {
    let foreign =
        || Cause::Malformed("this is not a file of answers that a listening page saved, or it is damaged".into());
    let read = || {
        let bytes = text::read_bytes(path, limits::LIST_MEGABYTES)?;
        let text = text::decode(&bytes, "").map_err(|_| foreign())?;
        let json: serde_json::Value = serde_json::from_str(&text).map_err(|_| foreign())?;
        match json["version"].as_u64().filter(|_| json["format"] == FORMAT).ok_or_else(foreign)? {
            version if version > u64::from(VERSION) => Err(Cause::Unsupported("a newer voicemap made its page".into())),
            _ => Answers::deserialize(json).ok().filter(|own| !own.listener.trim().is_empty()).ok_or_else(foreign),
        }
    };
    read().map_err(|cause| Error::new(path, cause))
}
