//! Follows each utterance: emotion points while it lasts, and its readings and measures when it ends.

use std::ops::Range;

use super::{EmotionPoint, Event, Settings, Utterance, VoiceMeasures, age::Age, segmenter::Segmenter};
use crate::features::{
    Delivery, FeatureSet, Features, Observation, WORD_S, acoustic,
    encoded::{CHUNK_FRAMES, CHUNK_LAG_FRAMES, Encoded},
    intervals, vowel,
};
use crate::signal::{FRAME_S, HOP_SAMPLES, voice_quality::VoiceQualityMeter};

/// A point reads the last 3 s, so that it still moves late in a long utterance.
const POINT_SPAN_FRAMES: usize = 300;
const POINT_STEP_FRAMES: usize = 10;

/// What is to be reported, in order. Points wait, so that the encoder can take many chunks of a file at once.
enum Queued {
    Ready(Event),
    Point { frames: usize },
}

pub struct Utterances {
    settings: Settings,
    segmenter: Segmenter,
    age: Age,
    encoded: Option<Encoded>,
    meter: Option<VoiceQualityMeter>,
    queue: Vec<Queued>,
    frames_at_last_point: usize,
}

impl Utterances {
    pub fn new(settings: Settings) -> Self {
        let encoder = settings.encoder.clone().filter(|_| settings.feature_set() == Some(FeatureSet::Neural));
        Self {
            encoded: encoder.map(Encoded::new),
            meter: settings.voice_measures.then(VoiceQualityMeter::new),
            settings,
            segmenter: Segmenter::default(),
            age: Age::default(),
            queue: Vec::new(),
            frames_at_last_point: 0,
        }
    }

    /// Passes on an event, after any point that comes before it.
    pub fn report(&mut self, event: Event, on_event: &mut dyn FnMut(Event)) {
        if self.queue.is_empty() { on_event(event) } else { self.queue.push(Queued::Ready(event)) }
    }

    pub fn hear(&mut self, frame: Observation, samples: &[f32], on_event: &mut dyn FnMut(Event)) {
        if let Some(faint) = self.segmenter.false_start(&frame) {
            self.flush(on_event);
            self.segmenter.start_after(faint);
            self.start_afresh();
        }
        if self.segmenter.push(frame, samples) {
            return self.end(on_event);
        }
        let step = if self.encoded.is_some() { CHUNK_FRAMES } else { POINT_STEP_FRAMES };
        let frames = self.segmenter.frames().len().saturating_sub(CHUNK_LAG_FRAMES) / step * step;
        let is_due = frames > self.frames_at_last_point && frames >= CHUNK_FRAMES;
        if is_due && self.settings.emotion_map.is_some() && self.segmenter.has_utterance() {
            self.queue.push(Queued::Point { frames });
            self.frames_at_last_point = frames;
        }
    }

    /// Reports everything that is waiting.
    pub fn flush(&mut self, on_event: &mut dyn FnMut(Event)) {
        if let (Some(encoded), false) = (&mut self.encoded, self.queue.is_empty()) {
            let frames = &self.segmenter.frames()[..self.frames_at_last_point + CHUNK_LAG_FRAMES];
            encoded.hear(frames, self.segmenter.samples(), false);
        }
        for queued in std::mem::take(&mut self.queue) {
            match queued {
                Queued::Ready(event) => on_event(event),
                Queued::Point { frames } => self.point(frames).into_iter().map(Event::Emotion).for_each(&mut *on_event),
            }
        }
    }

    /// Ends the utterance, if there is one.
    pub fn end(&mut self, on_event: &mut dyn FnMut(Event)) {
        self.flush(on_event);
        if self.segmenter.has_utterance() {
            on_event(Event::Utterance(Box::new(self.conclude())));
        }
        self.segmenter.end_utterance();
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        self.encoded.iter_mut().for_each(Encoded::clear);
        self.frames_at_last_point = 0;
    }

    fn point(&self, frames: usize) -> Option<EmotionPoint> {
        let features = self.features(frames.saturating_sub(POINT_SPAN_FRAMES)..frames)?;
        let reading = self.settings.emotion_map.as_ref()?.read(&features, self.settings.baseline.as_ref());
        Some(EmotionPoint { time_s: self.segmenter.time_s(frames + CHUNK_LAG_FRAMES - 1), reading })
    }

    fn conclude(&mut self) -> Utterance {
        let (frames, samples) = (self.segmenter.frames(), self.segmenter.samples());
        self.encoded.iter_mut().for_each(|encoded| encoded.hear(frames, samples, true));
        let features = self.features(0..frames.len());
        let opening = 0..frames.len().min((f64::from(WORD_S) / FRAME_S).round() as usize);
        let opening_features = self.settings.features.and_then(|_| self.features(opening));

        let Settings { vowel_map, emotion_map, baseline, .. } = &self.settings;
        let first = frames.iter().position(|frame| frame.speech).unwrap_or(0);
        let measure = |meter| VoiceMeasures::new(&frames[first..], &samples[first * HOP_SAMPLES..], meter);
        Utterance {
            start_s: self.segmenter.time_s(first),
            end_s: self.segmenter.time_s(frames.len()),
            emotion: emotion_map.as_ref().zip(features.as_ref()).map(|(map, heard)| map.read(heard, baseline.as_ref())),
            vowel: vowel_map
                .as_ref()
                .and_then(|map| Some(map.read(&vowel::of_utterance(map.feature_set(), frames)?, None))),
            features,
            opening_features,
            delivery: self.settings.features.and_then(|_| Delivery::new(&frames[first..])),
            sounds_like_child: self.age.sounds_like_child(frames),
            measures: self.meter.as_mut().map(measure),
        }
    }

    /// Absent for a stretch with no voice.
    fn features(&self, stretch: Range<usize>) -> Option<Features> {
        let (set, frames) = (self.settings.feature_set()?, &self.segmenter.frames()[stretch.clone()]);
        frames.iter().find(|frame| frame.is_voiced())?;
        let samples = &self.segmenter.samples()[stretch.start * HOP_SAMPLES..stretch.end * HOP_SAMPLES];
        let values = match set {
            FeatureSet::Formants | FeatureSet::Contours | FeatureSet::Mfcc | FeatureSet::Plp | FeatureSet::Lpc => {
                return vowel::of_utterance(set, frames);
            }
            FeatureSet::Intervals => intervals::with_acoustics(frames, samples),
            FeatureSet::Intervals20 => intervals::histogram(frames),
            FeatureSet::Acoustic => acoustic::of(frames),
            FeatureSet::Neural => self.encoded.as_ref()?.of(self.segmenter.frames(), stretch),
        };
        Features::new(set, values, frames)
    }
}
