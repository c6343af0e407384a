//! JSON that carries the version of its layout, for what is kept between sessions.

use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::formats;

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

pub fn from_json<T: DeserializeOwned>(json: &Value) -> Result<T, String> {
    if json["version"].as_u64().is_some_and(|version| version > u64::from(VERSION)) {
        return Err("a newer voicemap saved it".to_owned());
    }
    Versioned::deserialize(json).map(|stored| stored.content).map_err(|error| error.to_string())
}

/// `None` if there is no such file. An error names the file and the cause.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, String> {
    let content = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => Err(error.to_string()),
        Ok(bytes) => {
            serde_json::from_slice(&bytes).map_err(|error| error.to_string()).and_then(|json| from_json(&json))
        }
    };
    content.map(Some).map_err(|cause| format!("{}: {cause}", path.display()))
}

pub fn write(path: &Path, content: &impl Serialize) -> Result<(), String> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    formats::write_atomically(path, |file| Ok(serde_json::to_writer_pretty(file, &to_json(content))?))
        .map_err(|error| error.to_string())
}
