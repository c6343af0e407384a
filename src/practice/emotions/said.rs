//! A recording with its melody and delivery, which can be said again in another way.

use super::hints::{Everyday, closing, gaps};
use super::melody::Melody;
use crate::analyzer::{Analyzer, Event, Settings};
use crate::features::{Delivery, FeatureSet};
use crate::formats::audio::Sound;
use crate::maps::Norms;
use crate::signal::{FRAME_S, resynthesis::Change};
use crate::training::spoken;

pub struct Said {
    pub sound: Sound,
    pub melody: Melody,
    pub delivery: Delivery,
}

impl Said {
    /// Absent if it holds no speech.
    pub fn new(sound: Sound) -> Option<Self> {
        // Any feature set brings the delivery with it, and this one costs least.
        let settings = Settings { features: Some(FeatureSet::Intervals20), ..Settings::default() };
        let (mut analyzer, mut frames, mut utterances) =
            (Analyzer::new(sound.rate_hz, settings).ok()?, Vec::new(), Vec::new());
        let mut keep = |event| match event {
            Event::Frame(frame) => frames.push(frame),
            Event::Utterance(utterance) => utterances.push(*utterance),
            Event::Spectrum(_) | Event::Emotion(_) => {}
        };
        analyzer.push(&sound.samples, &mut keep);
        analyzer.finish(&mut keep);
        let utterances = spoken(&utterances);
        let delivery = Delivery::joined(utterances.iter().filter_map(|utterance| utterance.delivery))?;
        Some(Self { sound, melody: Melody::new(&frames, &utterances)?, delivery })
    }

    pub fn changed(&self, change: &Change) -> Sound {
        let before = vec![None; (self.melody.frames[0].time_s / FRAME_S).round() as usize];
        let f0_hz: Vec<_> = before.into_iter().chain(self.melody.frames.iter().map(|frame| frame.f0_hz)).collect();
        Sound { samples: change.apply(&self.sound.samples, self.sound.rate_hz, &f0_hz), rate_hz: self.sound.rate_hz }
    }

    /// These plain words with the melody, pace, loudness and brightness that are typical of an emotion.
    pub fn with_emotion(&self, norms: &[Norms], emotion: usize) -> Option<Self> {
        let gaps = gaps(&self.delivery, Everyday::like(&self.delivery), norms, emotion);
        (!gaps.is_empty()).then(|| Self::new(self.changed(&closing(&gaps))))?
    }
}
