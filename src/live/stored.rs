//! JSON that carries the version of its layout, for what is kept between sessions.

use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::formats::{self, Cause, write_private_atomically};

/// A field with a default can be added within a version. Any other change needs a new one, and a reader for the old.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

pub fn to_json(content: &impl Serialize) -> Value {
    serde_json::json!(Versioned { version: VERSION, content })
}

/// An error says whether the text is damaged or comes from a newer version.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let damaged = |error| format!("it is damaged ({error})");
    let json: Value = serde_json::from_str(text).map_err(damaged)?;
    if json["version"].as_u64().is_some_and(|version| version > u64::from(VERSION)) {
        return Err("a newer voicemap saved it".to_owned());
    }
    Versioned::deserialize(json).map(|stored| stored.content).map_err(damaged)
}

/// `None` if there is no such file. An error names the file and the cause.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, String> {
    let content = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => Err(Cause::Io(error)),
        Ok(bytes) => parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(Cause::Malformed),
    };
    content.map(Some).map_err(|cause| formats::Error::new(path, cause).to_string())
}

/// A new file can be read by its owner alone, since it may name a person.
pub fn write(path: &Path, content: &impl Serialize) -> Result<(), String> {
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| formats::Error::new(path, error));
    made.and_then(|()| {
        write_private_atomically(path, |file| Ok(serde_json::to_writer_pretty(file, &to_json(content))?))
    })
    .map_err(|error| error.to_string())
}
