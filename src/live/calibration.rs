//! Speakers' neutral voices: measured from three sentences, kept per speaker and microphone, and changed only by
//! calibrating again.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::stored;
use crate::analyzer::Utterance;
use crate::features::Features;
use crate::formats;
use crate::maps::Baseline;
use crate::records::CALIBRATIONS;

/// Nothing in them invites a feeling, and together they take about ten seconds.
pub const CALIBRATION_SENTENCES: [&str; 3] =
    ["The cups are on the second shelf.", "The bus stops beside the library.", "There is a table under the window."];

pub(super) const TOO_SHORT: &str = "That was too short. Say the whole sentence in one go.";
pub(super) const TOO_LOUD: &str = "That was too loud for the microphone. Move back a little and say it again.";

/// Anything shorter is a word or a cough.
const SHORTEST_SENTENCE_S: f64 = 0.8;

/// One file in the calibrations folder, named after its `id`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Calibration {
    #[serde(skip)]
    pub id: String,
    pub speaker: String,
    pub microphone: String,
    /// At most one for each feature set.
    pub baselines: Vec<Baseline>,
}

pub(super) struct Calibrations {
    folder: PathBuf,
    pub all: Vec<Calibration>,
}

impl Calibrations {
    pub fn new(home: &Path) -> Self {
        Self { folder: home.join(CALIBRATIONS), all: Vec::new() }
    }

    /// Reads the folder, which the app and other plugin instances share. A file that cannot be read is left as it is
    /// and reported, and the others are still read.
    pub fn reload(&mut self) -> Result<(), String> {
        self.all.clear();
        let mut outcome = Ok(());
        let paths = std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")) {
            match stored::read::<Calibration>(&path) {
                Ok(calibration) => self.all.extend(calibration.map(|calibration| Calibration {
                    id: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                    ..calibration
                })),
                Err(error) => outcome = Err(error),
            }
        }
        self.all.sort_by(|a, b| (&a.speaker, &a.microphone).cmp(&(&b.speaker, &b.microphone)));
        outcome
    }

    pub fn of(&self, speaker: &str, microphone: &str) -> Option<&Calibration> {
        let speaker = speaker.to_lowercase();
        self.all.iter().find(|known| known.speaker.to_lowercase() == speaker && known.microphone == microphone)
    }

    /// Keeps a baseline, in place of any that this speaker had for this microphone and feature set. Returns the id.
    pub fn keep(&mut self, speaker: &str, microphone: &str, baseline: Baseline) -> Result<String, String> {
        let mut calibration = self.of(speaker, microphone).cloned().unwrap_or_else(|| Calibration {
            id: format!("{:016x}", fastrand::u64(..)),
            speaker: speaker.to_owned(),
            microphone: microphone.to_owned(),
            baselines: Vec::new(),
        });
        calibration.baselines.retain(|old| old.feature_set != baseline.feature_set);
        calibration.baselines.push(baseline);
        stored::write(&self.path(&calibration.id), &calibration)?;
        self.all.retain(|old| old.id != calibration.id);
        self.all.push(calibration.clone());
        Ok(calibration.id)
    }

    pub fn remove(&mut self, id: &str) -> Result<(), String> {
        let path = self.path(id);
        std::fs::remove_file(&path).map_err(|error| formats::Error::new(&path, error).to_string())?;
        self.all.retain(|old| old.id != id);
        Ok(())
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }
}

/// A calibration in progress.
pub struct Calibrating {
    pub(super) speaker: String,
    pub(super) microphone: String,
    /// Each accepted sentence's features.
    pub(super) sentences: Vec<Features>,
    /// Speech that began before this is not one of the sentences.
    pub(super) since_s: f64,
    /// Why the last thing heard was not accepted.
    pub advice: Option<&'static str>,
}

impl Calibrating {
    pub fn sentences_heard(&self) -> usize {
        self.sentences.len()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.sentences.len() == CALIBRATION_SENTENCES.len()
    }

    pub(super) fn hear(&mut self, utterance: &Utterance, clipped: bool) {
        let Some(features) = &utterance.features else { return };
        if utterance.start_s < self.since_s || self.is_complete() {
            return;
        }
        self.advice = if utterance.end_s - utterance.start_s < SHORTEST_SENTENCE_S {
            Some(TOO_SHORT)
        } else if clipped {
            Some(TOO_LOUD)
        } else {
            self.sentences.push(features.clone());
            None
        };
    }
}
