//! The last minute of what the worker found, and how often the voice has been on each unit of the maps.

use super::Message;
use super::listener::SHORTEST_SOUND_FRAMES;
use crate::analyzer::{Event, Frame, Spectrum, Utterance};
use crate::draw::{EmotionStep, Gap, Heard};
use crate::maps::{Map, MapKind};
use crate::signal::FRAME_S;

/// How far back the user can scrub.
const HISTORY_S: f64 = 60.0;
/// What is too old is let go in batches, since that moves all the rest.
const PRUNE_EVERY_S: f64 = 1.0;

/// Every list is oldest first.
#[derive(Clone, Default)]
pub struct History {
    now_s: f64,
    frames: Vec<Frame>,
    /// Of speech only.
    spectra: Vec<Spectrum>,
    emotions: Vec<EmotionStep>,
    utterances: Vec<Utterance>,
    gaps: Vec<Gap>,
    vowel_visits: Vec<u32>,
    emotion_visits: Vec<u32>,
}

impl History {
    /// Where a new worker's times should start, to come after all that is here.
    pub(super) fn next_s(&self) -> f64 {
        self.frames.last().map_or(0.0, |last| last.time_s + 2.0 * FRAME_S)
    }

    /// How much there is to scrub through.
    pub fn length_s(&self) -> f64 {
        self.frames.first().map_or(0.0, |first| (self.now_s - first.time_s).min(HISTORY_S))
    }

    /// What had been heard `back_s` ago.
    pub fn heard(&self, back_s: f64) -> Heard<'_> {
        fn until<T>(items: &[T], now_s: f64, time_s: impl Fn(&T) -> f64) -> &[T] {
            &items[..items.partition_point(|item| time_s(item) <= now_s)]
        }
        let now_s = self.now_s - back_s;
        Heard {
            now_s,
            frames: until(&self.frames, now_s, |frame| frame.time_s),
            spectra: until(&self.spectra, now_s, |spectrum| spectrum.time_s),
            emotions: until(&self.emotions, now_s, |step| step.time_s),
            utterances: until(&self.utterances, now_s, |utterance| utterance.end_s.min(self.now_s)),
            gaps: until(&self.gaps, now_s, |gap| gap.start_s),
            vowel_visits: &self.vowel_visits,
            emotion_visits: &self.emotion_visits,
        }
    }

    pub(super) fn add(&mut self, message: Message) {
        match message {
            Message::Event(Event::Frame(frame)) => {
                self.now_s = frame.time_s;
                if let Some(vowel) = frame.vowel {
                    self.vowel_visits[vowel.unit] += 1;
                }
                self.frames.push(frame);
                self.prune();
            }
            // It comes right after its frame.
            Message::Event(Event::Spectrum(spectrum)) => {
                if self.frames.iter().rev().take(SHORTEST_SOUND_FRAMES).all(|frame| frame.speech) {
                    self.spectra.push(*spectrum);
                }
            }
            Message::Event(Event::Emotion(point)) => {
                self.emotion_visits[point.reading.unit] += 1;
                self.emotions.push(EmotionStep { time_s: self.now_s, reading: Some(point.reading), last: false });
            }
            Message::Event(Event::Utterance(utterance)) => {
                // A cough does not wipe the last verdict away, unless it had already moved the dot.
                if utterance.emotion.is_some() || self.is_mid_utterance() {
                    self.emotions.push(EmotionStep {
                        time_s: self.now_s,
                        reading: utterance.emotion.clone(),
                        last: true,
                    });
                }
                self.utterances.push(*utterance);
            }
            Message::Break(gap) if gap.end_s > gap.start_s => self.gaps.push(gap),
            Message::Break(_) => {}
        }
    }

    fn is_mid_utterance(&self) -> bool {
        self.emotions.last().is_some_and(|step| !step.last)
    }

    /// Forgets the readings of an utterance that will never get its verdict, because the worker was stopped.
    pub(super) fn drop_unfinished(&mut self) {
        while self.is_mid_utterance() {
            self.emotions.pop();
        }
    }

    /// Makes ready for a new map: places on the old one mean nothing on it.
    pub(super) fn change_map(&mut self, map: &Map) {
        let visits = vec![0; map.grid().units()];
        if map.kind() == MapKind::Vowel {
            self.vowel_visits = visits;
            self.frames.iter_mut().for_each(|frame| frame.vowel = None);
            self.utterances.iter_mut().for_each(|utterance| utterance.vowel = None);
        } else {
            self.emotion_visits = visits;
            self.emotions.clear();
            self.utterances.iter_mut().for_each(|utterance| utterance.emotion = None);
        }
    }

    pub(super) fn clear_visits(&mut self, kind: MapKind) {
        if kind == MapKind::Vowel { &mut self.vowel_visits } else { &mut self.emotion_visits }.fill(0);
    }

    fn prune(&mut self) {
        let oldest_s = self.now_s - HISTORY_S;
        if self.frames[0].time_s > oldest_s - PRUNE_EVERY_S {
            return;
        }
        self.frames.retain(|frame| frame.time_s >= oldest_s);
        self.spectra.retain(|spectrum| spectrum.time_s >= oldest_s);
        self.gaps.retain(|gap| gap.end_s >= oldest_s);
        // The last verdict and measures stay on show however long the silence.
        let all_but_last = |old: usize, count: usize| ..old.min(count.saturating_sub(1));
        self.emotions
            .drain(all_but_last(self.emotions.partition_point(|step| step.time_s < oldest_s), self.emotions.len()));
        let old = self.utterances.partition_point(|utterance| utterance.end_s < oldest_s);
        self.utterances.drain(all_but_last(old, self.utterances.len()));
    }
}
