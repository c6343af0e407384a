//! Which maps a session uses, and getting the encoder for those that need it.

use std::sync::Arc;

use super::{Action, EncoderJob, EncoderSource, Report, Session};
use crate::catalog;
use crate::draw::MapArt;
use crate::features::neural::Encoder;
use crate::live::{NEURAL_MAP, Preferences, expanded, lock, portable};
use crate::maps::{Map, MapKind};
use crate::practice::emotions::Lens;
use crate::records::{self, maps::KeptMap};

pub(super) fn load(kind: MapKind, name: &str) -> Result<Arc<Map>, String> {
    let map = catalog::map(&expanded(name).to_string_lossy()).map_err(|error| error.to_string())?;
    if map.kind() == kind { Ok(map) } else { Err(format!("{name} is not a map of {}s", kind.name())) }
}

impl Session {
    pub fn map(&self, kind: MapKind) -> &MapArt {
        if kind == MapKind::Vowel { &self.vowels } else { &self.emotions }
    }

    /// The name or path of the map in use.
    pub fn map_in_use(&self, kind: MapKind) -> &str {
        if kind == MapKind::Vowel { &self.vowel_map_in_use } else { &self.emotion_map_in_use }
    }

    /// Those that were trained in the window, once they have been looked up.
    pub fn kept_maps(&self) -> Option<Arc<Vec<KeptMap>>> {
        lock(&self.kept_maps).get(&self.clerk, (), |records, ()| records.read(records::maps::listed))
    }

    pub fn encoder(&self) -> Option<Arc<Encoder>> {
        self.encoder.clone()
    }

    /// Reads the live emotion by a learner's version of the map in use, and their baseline. `None` ends that.
    pub(in crate::live) fn read_emotion_through(&mut self, lens: Option<&Lens>) {
        if self.lens.as_ref() != lens {
            self.lens = lens.cloned();
            self.restart();
        }
    }

    pub fn has_encoder(&self) -> bool {
        self.encoder.is_some()
    }

    /// How far a download has come, if there is one that has not been cancelled.
    pub fn download_percent(&self) -> Option<u32> {
        self.encoder_job.as_ref().filter(|job| !job.task.is_cancelled())?.download_percent()
    }

    pub fn is_getting_encoder(&self) -> bool {
        self.encoder_job.is_some()
    }

    pub(super) fn choose_map(&mut self, kind: MapKind, name: String) {
        match load(kind, &name) {
            Ok(map) => {
                *self.preferences.map_mut(kind) = name.clone();
                self.reports.dismiss();
                self.use_map_if_able(name, map);
            }
            Err(cause) => self.tell(Report::failure("That map cannot be used", cause)),
        }
    }

    /// The preference is kept when its map is missing, so that a project finds the map again once it is back.
    pub(super) fn use_preferred_map(&mut self, kind: MapKind) {
        let name = self.preferences.map(kind).to_owned();
        match load(kind, &name) {
            Ok(map) => self.use_map_if_able(name, map),
            Err(cause) => {
                self.warn(Report::failure("A map is missing, so the built-in one is shown", cause));
                let embedded = Preferences::default().map(kind).to_owned();
                if let Ok(map) = load(kind, &embedded) {
                    self.use_map_if_able(embedded, map);
                }
            }
        }
    }

    /// A map that needs the encoder has to wait for it, and until then the old map goes on working.
    fn use_map_if_able(&mut self, name: String, map: Arc<Map>) {
        if map.needs_encoder() && self.encoder.is_none() {
            let folder = self.preferences.encoder_folder.as_deref().map(expanded);
            return self.get_encoder(folder.map_or(EncoderSource::Cache, EncoderSource::Folder), false);
        }
        self.stop();
        self.histories().for_each(|history| history.change_map(&map));
        if map.kind() == MapKind::Vowel {
            (self.vowels, self.vowel_map_in_use) = (MapArt::new(map), name);
        } else {
            (self.emotions, self.emotion_map_in_use, self.lens) = (MapArt::new(map), name, None);
            // Sentences heard with one map's features are no use to another.
            self.calibrating.iter_mut().for_each(|calibrating| calibrating.sentences.clear());
        }
        self.restart();
    }

    pub(super) fn get_encoder(&mut self, source: EncoderSource, asked_for: bool) {
        if self.encoder_job.is_none() {
            self.encoder_job = Some(EncoderJob::start(source, asked_for, &self.storage, &self.wake));
        }
    }

    pub(super) fn finish_encoder_job(&mut self) {
        let Some(outcome) = self.encoder_job.as_ref().and_then(|job| job.task.outcome()) else { return };
        let Some(job) = self.encoder_job.take() else { return };
        let download = format!("Download {}", download_size());
        match outcome {
            Ok(Some(encoder)) => {
                self.encoder = Some(encoder);
                if job.asked_for {
                    self.switch_to_neural(&job.source);
                } else {
                    self.use_preferred_map(MapKind::Emotion);
                }
            }
            Err(_) if job.task.is_cancelled() => {}
            Ok(None) => self.tell(
                Report::failure(
                    "This map needs a download",
                    "It listens with a speech model, which then stays on this computer.",
                )
                .offering(download, Action::DownloadEncoder),
            ),
            Err(cause) if job.source == EncoderSource::Download => self.tell(
                Report::failure("The download failed. The present map still works", cause)
                    .offering("Try again", Action::DownloadEncoder),
            ),
            Err(cause) => {
                self.tell(
                    Report::failure("The speech model cannot be read", cause)
                        .offering(download, Action::DownloadEncoder),
                );
            }
        }
    }

    fn switch_to_neural(&mut self, source: &EncoderSource) {
        self.preferences.encoder_folder = match source {
            EncoderSource::Folder(folder) => Some(portable(folder)),
            EncoderSource::Cache | EncoderSource::Download => None,
        };
        // A neural map of the user's own may have been waiting for the encoder.
        if !load(MapKind::Emotion, &self.preferences.emotion_map).is_ok_and(|map| map.needs_encoder()) {
            self.preferences.emotion_map = NEURAL_MAP.to_owned();
        }
        let detail = "It runs on this computer, and no sound is sent anywhere.";
        self.tell(Report::success("Now using the neural emotion map", detail));
        self.use_preferred_map(MapKind::Emotion);
    }
}

/// The size of the encoder's download, for a button.
pub fn download_size() -> String {
    format!("{:.0} MB", catalog::encoder::DOWNLOAD_BYTES as f64 / 1e6)
}
