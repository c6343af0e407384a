//! A session's worker, and what it has heard.

use super::Session;
use crate::analyzer::{Event, Settings};
use crate::draw::Heard;
use crate::live::{Hearing, History, Listener, Message, Problem, Report};

pub(super) struct Frozen {
    pub history: History,
    pub back_s: f64,
}

impl Session {
    pub fn hearing(&self) -> Hearing {
        self.listener.as_ref().map(Listener::hearing).unwrap_or_default()
    }

    /// What is to be shown: the present, or the moment that the user froze or scrubbed to.
    pub fn heard(&self) -> Heard<'_> {
        self.shown_history().heard(self.frozen.as_ref().map_or(0.0, |frozen| frozen.back_s))
    }

    /// When frozen: how far back the shown moment is, and how far back it can be.
    pub fn scrub_s(&self) -> Option<(f64, f64)> {
        self.frozen.as_ref().map(|frozen| (frozen.back_s, frozen.history.length_s()))
    }

    pub(super) fn shown_history(&self) -> &History {
        self.frozen.as_ref().map_or(&self.history, |frozen| &frozen.history)
    }

    pub(super) fn histories(&mut self) -> impl Iterator<Item = &mut History> {
        self.frozen.iter_mut().map(|frozen| &mut frozen.history).chain([&mut self.history])
    }

    /// What the live sound is analysed with.
    pub fn settings(&self) -> Settings {
        Settings {
            voice: self.preferences.voice,
            pitch_range_hz: self.preferences.pitch_range_hz,
            vowel_map: Some(self.vowels.map.clone()),
            emotion_map: Some(self.lens.as_ref().map_or(&self.emotions.map, |lens| &lens.map).clone()),
            encoder: self.encoder.clone().filter(|_| self.emotions.map.needs_encoder()),
            baseline: self.lens.as_ref().map_or_else(|| self.baseline().cloned(), |lens| lens.baseline.clone()),
            spectrogram: true,
            voice_measures: true,
            ..Settings::default()
        }
    }

    pub(super) fn update_analysis(&mut self) {
        self.take_messages();
        if let Some(cause) = self.listener.as_ref().and_then(Listener::failure) {
            self.history.drop_unfinished();
            let detail = format!("It starts again by itself as soon as it can. The cause: {cause}.");
            self.warn(Report::failure("The analysis was interrupted", detail));
        }
    }

    pub(super) fn take_messages(&mut self) {
        let Some(listener) = &self.listener else { return };
        let hearing = listener.hearing();
        // No more than are there now: a host that renders offline could keep them coming for ever.
        for message in listener.messages().try_iter().take(listener.messages().len()) {
            if let (Some(calibrating), Message::Event(Event::Utterance(utterance))) = (&mut self.calibrating, &message)
            {
                calibrating.hear(utterance, hearing.problem == Some(Problem::Clipping));
            }
            self.history.add(message);
        }
    }

    pub(super) fn stop(&mut self) {
        self.take_messages();
        self.listener = None;
        self.history.drop_unfinished();
    }

    /// Puts new settings into effect.
    pub(super) fn restart(&mut self) {
        self.stop();
        if self.listening {
            self.listener =
                Some(Listener::start(&self.inlet, self.settings(), self.history.next_s(), self.wake.clone()));
        }
    }
}
