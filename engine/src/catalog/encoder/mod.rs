//! Gets the neural encoder's weights: from the cache, from a folder, or from Hugging Face.
//!
//! The maps were trained on one exact set of weights, so all three sources are held to the same checksum.

mod checkpoint;
mod fetch;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::folders;
use crate::features::neural::Encoder;
use crate::formats::{self, Cause};

/// What [`download`] transfers: the checkpoint's index, and the eighth of it that is used.
pub const DOWNLOAD_BYTES: u64 = checkpoint::INDEX_BYTES + 18_640_896;

const MODEL: &str = "openai/whisper-tiny";
const VARIABLE: &str = "VOICEMAP_ENCODER";
const FILE_NAME: &str = "model.safetensors";
/// SHA-256 of the data of the tensors that are used, in the order of their names.
const SHA256: &str = "b794aa76fd3291259a82e794c42174c127eedb4034b38ae07cdc36497a04ecdd";
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] formats::Error),
    #[error("the encoder could not be downloaded from {url}: {problem}")]
    Download { url: String, problem: String },
    #[error("the encoder's download was cancelled")]
    Cancelled,
}

/// The encoder in the folder that `VOICEMAP_ENCODER` names, or else in the cache. Never uses the network.
///
/// A damaged cache counts as an empty one, which [`download`] replaces.
pub fn cached() -> Result<Option<Arc<Encoder>>, Error> {
    if let Some(folder) = folders::variable(VARIABLE) {
        return from_folder(&folder).map(Some);
    }
    let path = cache_path();
    read_cache(&path, SHA256)?.map(|weights| load(&weights, &path)).transpose()
}

/// The encoder in a folder that holds whisper-tiny's `model.safetensors`. The file itself may be named instead.
pub fn from_folder(folder: &Path) -> Result<Arc<Encoder>, Error> {
    let path = file_in(folder);
    load(&read_checkpoint(&path, SHA256)?, &path)
}

/// The file that is read for `folder`, or without one by [`cached`].
pub fn file(folder: Option<&Path>) -> PathBuf {
    folder.or(folders::variable(VARIABLE).as_deref()).map_or_else(cache_path, file_in)
}

fn file_in(folder: &Path) -> PathBuf {
    if folder.is_dir() { folder.join(FILE_NAME) } else { folder.to_owned() }
}

/// Downloads the encoder into the cache, from `HF_ENDPOINT` if that is set.
///
/// `progress` gets the bytes done and the total about 20 times a second, even while the server is silent, and can
/// cancel. That takes effect at once, except that a name lookup or an attempt to connect (5 s at most) runs out first.
pub fn download(progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>) -> Result<Arc<Encoder>, Error> {
    let endpoint = std::env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
    let endpoint = endpoint.as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/');
    let url = format!("{endpoint}/{MODEL}/resolve/main/{FILE_NAME}");
    let path = cache_path();
    load(&fill_cache(&fetch::Origin { url, sha256: SHA256, patience: PATIENCE }, &path, progress)?, &path)
}

fn cache_path() -> PathBuf {
    folders::cache().join("whisper-tiny-encoder.safetensors")
}

fn read_cache(path: &Path, sha256: &str) -> Result<Option<Vec<u8>>, formats::Error> {
    match fs::read(path) {
        Ok(weights) => Ok(checkpoint::has_checksum(&weights, sha256).then_some(weights)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(formats::Error::new(path, error)),
    }
}

/// Only checked weights reach the disk, and in one step, so processes that download at once need no lock.
fn fill_cache(
    origin: &fetch::Origin,
    path: &Path,
    progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<u8>, Error> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| formats::Error::new(folder, error))?;
    }
    let weights = origin.fetch(progress)?;
    formats::write_atomically(path, |file| file.write_all(&weights))?;
    Ok(weights)
}

fn read_checkpoint(path: &Path, sha256: &str) -> Result<Vec<u8>, formats::Error> {
    let extract = || {
        let mut file = File::open(path)?;
        checkpoint::extract(sha256, |range, bytes| {
            file.seek(SeekFrom::Start(range.start))?;
            (&file).take(range.end - range.start).read_to_end(bytes).map(drop)
        })
    };
    extract().map_err(|cause| formats::Error::new(path, cause))
}

fn load(weights: &[u8], path: &Path) -> Result<Arc<Encoder>, Error> {
    let encoder = Encoder::from_safetensors(weights);
    Ok(Arc::new(encoder.map_err(|error| formats::Error::new(path, Cause::Malformed(error.to_string())))?))
}
