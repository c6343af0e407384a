//! Gets the neural encoder without holding up the view: from the cache, from a folder, or by download.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::{Task, Wake};
use crate::catalog;
use crate::features::neural::Encoder;

/// Is told how many bytes have come and how many there are, and can break the download off.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>;

/// Where a session keeps things and finds the encoder.
#[derive(Clone)]
pub struct Storage {
    pub home: PathBuf,
    pub cached_encoder: fn() -> Result<Option<Arc<Encoder>>, String>,
    pub download_encoder: fn(Progress) -> Result<Arc<Encoder>, String>,
}

impl Storage {
    pub fn of_user() -> Self {
        Self {
            home: catalog::home(),
            cached_encoder: || catalog::encoder::cached().map_err(|error| error.to_string()),
            download_encoder: |progress| match catalog::encoder::cached() {
                Ok(Some(encoder)) => Ok(encoder),
                _ => catalog::encoder::download(progress).map_err(|error| error.to_string()),
            },
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum EncoderSource {
    Cache,
    Folder(PathBuf),
    Download,
}

pub(super) struct EncoderJob {
    pub source: EncoderSource,
    /// Whether the user asked for the encoder, rather than a map that needs it being loaded.
    pub asked_for: bool,
    pub task: Task<Option<Arc<Encoder>>>,
    percent: Arc<AtomicU32>,
}

impl EncoderJob {
    pub fn start(source: EncoderSource, asked_for: bool, storage: &Storage, wake: &Wake) -> Self {
        let percent = Arc::<AtomicU32>::default();
        let (its_source, its_percent, its_wake, storage) =
            (source.clone(), percent.clone(), wake.clone(), storage.clone());
        let task = Task::start("voicemap-encoder", wake.clone(), move |stop| match its_source {
            EncoderSource::Cache => (storage.cached_encoder)(),
            EncoderSource::Folder(folder) => {
                catalog::encoder::from_folder(&folder).map(Some).map_err(|error| error.to_string())
            }
            EncoderSource::Download => (storage.download_encoder)(&mut |done, total| {
                let now = (100 * done / total.max(1)) as u32;
                if its_percent.swap(now, Ordering::Relaxed) != now {
                    its_wake();
                }
                if stop.requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
            .map(Some),
        });
        Self { source, asked_for, task, percent }
    }

    pub fn download_percent(&self) -> Option<u32> {
        (self.source == EncoderSource::Download).then(|| self.percent.load(Ordering::Relaxed))
    }
}
