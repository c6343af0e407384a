//! Turns a recording into features, through the one analyzer.

use std::{collections::HashMap, path::Path, sync::Arc};

use rayon::prelude::*;

use crate::analyzer::{self, Analyzer, Event, Settings, Utterance};
use crate::features::{Delivery, FeatureSet, Features, neural::Encoder, observation::FAINT_DB};
use crate::formats::{self, audio::AudioFile, manifest::Entry};
use crate::maps::{Baseline, MapKind};

/// The features of one recording. Absent where it holds no speech, or no vowel.
#[derive(Clone, Debug, Default)]
pub struct Heard {
    /// An emotion set pools all the speech. The vowel set takes the longest vowel.
    pub whole: Option<Features>,
    /// Of the first word's length of speech.
    pub opening: Option<Features>,
    pub delivery: Option<Delivery>,
    pub sounds_like_child: bool,
    /// What was wrong with a file that could still be read.
    pub warning: Option<String>,
}

/// A calibration that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ListeningError {
    #[error(transparent)]
    File(#[from] formats::Error),
    #[error("there is no speech in the calibration recordings{}", .0.as_ref().map_or(String::new(), |name| format!(" of \"{name}\"")))]
    NoSpeech(Option<String>),
}

pub struct Listener {
    settings: Settings,
    set: FeatureSet,
}

impl Listener {
    pub fn new(set: FeatureSet, encoder: Option<Arc<Encoder>>) -> Result<Self, analyzer::Error> {
        let settings = Settings { features: Some(set), encoder, ..Settings::default() };
        settings.check()?;
        Ok(Self { settings, set })
    }

    pub fn hear_file(&self, path: &Path) -> Result<Heard, formats::Error> {
        let (mut file, mut utterances) = (AudioFile::open(path)?, Vec::new());
        file.analyze(self.settings.clone(), |event| {
            keep_utterance(event, &mut utterances);
            Ok::<_, formats::Error>(())
        })?;
        Ok(Heard { warning: file.warning(), ..self.summarise(&utterances) })
    }

    pub fn hear_entry(&self, entry: &Entry) -> Result<Heard, formats::Error> {
        if entry.bounds_s.is_none() {
            return self.hear_file(&entry.path);
        }
        let sound = formats::audio::read(&entry.path)?.within(entry.bounds_s);
        let heard = self.hear(&sound.samples, sound.rate_hz);
        heard.map_err(|error| formats::Error::new(&entry.path, formats::Cause::Unsupported(error.to_string())))
    }

    pub fn hear(&self, samples: &[f32], rate_hz: u32) -> Result<Heard, analyzer::Error> {
        let (mut analyzer, mut utterances) = (Analyzer::new(rate_hz, self.settings.clone())?, Vec::new());
        analyzer.push(samples, &mut |event| keep_utterance(event, &mut utterances));
        analyzer.finish(&mut |event| keep_utterance(event, &mut utterances));
        Ok(self.summarise(&utterances))
    }

    /// Each speaker's baseline, from neutral recordings. Those with no speaker make one of their own.
    /// `on_heard` is told of each recording, for its warning.
    pub fn baselines(
        &self,
        neutral: &[Entry],
        on_heard: impl Fn(&Entry, &Heard) + Sync,
    ) -> Result<HashMap<Option<String>, Baseline>, ListeningError> {
        let hear = |entry: &Entry| self.hear_file(&entry.path).inspect(|heard| on_heard(entry, heard));
        let heard: Vec<Heard> = neutral.par_iter().map(hear).collect::<Result<_, _>>()?;
        let mut by_speaker: HashMap<_, Vec<Features>> = HashMap::new();
        for (entry, heard) in neutral.iter().zip(heard) {
            by_speaker.entry(entry.speaker.clone()).or_default().extend(heard.whole);
        }
        let baseline = |(speaker, takes): (_, Vec<Features>)| match Baseline::new(self.set, &takes) {
            Some(baseline) => Ok((speaker, baseline)),
            None => Err(ListeningError::NoSpeech(speaker)),
        };
        by_speaker.into_iter().map(baseline).collect()
    }

    fn summarise(&self, utterances: &[Utterance]) -> Heard {
        let utterances = spoken(utterances);
        let features = || utterances.iter().filter_map(|utterance| utterance.features.as_ref());
        let seconds = |child: bool| -> f64 {
            utterances.iter().filter(|heard| heard.sounds_like_child == child).map(|u| u.end_s - u.start_s).sum()
        };
        let (whole, opening) = match MapKind::of(self.set) {
            MapKind::Vowel => (features().max_by(|a, b| a.speech_s.total_cmp(&b.speech_s)).cloned(), None),
            MapKind::Emotion => {
                (Features::pooled(features()), utterances.iter().find_map(|heard| heard.opening_features.clone()))
            }
        };
        let delivery = Delivery::joined(utterances.iter().filter_map(|heard| heard.delivery));
        Heard { whole, opening, delivery, sounds_like_child: seconds(true) > seconds(false), warning: None }
    }
}

/// A recording's utterances without the faint ones. A breath before the first word can pass for an utterance, until
/// there is speech to compare it with.
pub fn spoken(utterances: &[Utterance]) -> Vec<&Utterance> {
    let level_db = |utterance: &Utterance| utterance.delivery.map_or(f32::MIN, |delivery| delivery.level_db);
    let least_db = utterances.iter().map(level_db).fold(f32::MIN, f32::max) - FAINT_DB;
    utterances.iter().filter(|utterance| level_db(utterance) >= least_db).collect()
}

fn keep_utterance(event: Event, utterances: &mut Vec<Utterance>) {
    if let Event::Utterance(utterance) = event {
        utterances.push(*utterance);
    }
}
