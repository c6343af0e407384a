//! A take's way from the click on Record to its verdict.

use super::{Exercise, Practice};
use crate::live::calibration::{TOO_LOUD, TOO_SHORT};
use crate::live::{CALIBRATION_SENTENCES, Cue, Ending, Recording, Report, Session};
use crate::practice::emotions::hints::is_word;
use crate::records::emotions::{self, Purpose};
use crate::records::{Id, takes};

/// Long enough for a pause in the middle of a sad sentence.
const ENDING_PAUSE_S: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Taking {
    Waiting,
    Speaking,
    Judging,
}

#[derive(Clone, Copy)]
pub(super) enum Take {
    /// It starts once its learner is in the records.
    Wanted(Purpose),
    Recording(Id, Purpose),
    Kept(Id, Purpose),
}

impl Practice {
    /// What a take that was started now would be for.
    pub fn purpose(&self) -> Purpose {
        match self.exercise {
            _ if self.everyday_sentences.is_some() => Purpose::Everyday,
            Exercise::Copy if self.needs_plain_take() => Purpose::Plain,
            Exercise::Copy => Purpose::Copy,
            _ => Purpose::Say,
        }
    }

    pub fn taking(&self, session: &Session) -> Option<Taking> {
        Some(match (self.take?, session.recording()) {
            (Take::Kept(..), _) | (_, Recording::Saving) => Taking::Judging,
            (_, Recording::Speaking { .. }) => Taking::Speaking,
            _ => Taking::Waiting,
        })
    }

    pub(super) fn drop_take(&mut self, session: &mut Session) {
        match (self.take.take(), session.recording()) {
            (Some(Take::Recording(..)), Recording::Waiting) => session.cancel_take(),
            (Some(Take::Recording(..)), Recording::Speaking { .. }) => session.finish_take(),
            _ => {}
        }
    }

    pub(super) fn follow_take(&mut self, session: &mut Session) {
        let (Some(take), Some((learner, is_kept))) = (self.take, &self.learner) else { return };
        match take {
            Take::Wanted(purpose) if *is_kept => {
                let is_plain = matches!(purpose, Purpose::Plain | Purpose::Everyday);
                let emotion = if is_plain { "neutral".to_owned() } else { self.emotion.clone() };
                let ending = Ending::AfterPause { pause_s: ENDING_PAUSE_S };
                let cue = Cue::new(learner.id, self.prompt(), ending, move |db, take| {
                    emotions::add(db, take, purpose, &emotion)
                });
                self.trail_since_s = session.heard().now_s;
                self.take = Some(Take::Recording(session.record(cue), purpose));
            }
            // The records have refused the learner, and have said why.
            Take::Wanted(_) if self.clients.is_fresh() => self.take = None,
            Take::Wanted(_) => {}
            Take::Recording(id, purpose) => {
                let steps = session.heard().emotions.iter().filter(|step| step.time_s > self.trail_since_s);
                self.trail = steps.filter_map(|step| Some(step.reading.as_ref()?.point)).collect();
                match session.take_outcome(id) {
                    None => {}
                    Some(Ok(())) => {
                        self.take = Some(Take::Kept(id, purpose));
                        session.wake()();
                    }
                    Some(Err(cause)) => {
                        self.take = None;
                        session.tell(Report::failure("Nothing was recorded", cause));
                    }
                }
            }
            Take::Kept(id, purpose) => self.judge_take(session, id, purpose),
        }
    }

    fn judge_take(&mut self, session: &mut Session, id: Id, purpose: Purpose) {
        let Some(diary) = self.diary.clone().filter(|_| self.diaries.is_fresh()) else { return };
        if self.measuring.left(&diary).iter().any(|take| take.id == id) {
            return;
        }
        let entry = diary.tries.iter().map(|own| &own.entry).chain(&diary.references).find(|own| own.take.id == id);
        let is_reference = matches!(purpose, Purpose::Plain | Purpose::Everyday);
        self.take = None;
        self.advice = match entry.and_then(|entry| Some((entry.measures.as_ref()?, entry.take.flags))) {
            None => Some("No words were heard in that. Come closer to the microphone, and try again."),
            Some((_, flags)) if is_reference && flags.clipped => Some(TOO_LOUD),
            Some((measures, _)) if purpose == Purpose::Everyday && is_word(&measures.delivery) => Some(TOO_SHORT),
            Some(_) => None,
        };
        if self.advice.is_some() && entry.is_some_and(|entry| entry.measured) {
            session.clerk().change("A failed take was not removed", move |db| takes::erase(db, id));
        }
        if self.advice.is_some() || is_reference {
            self.trail.clear();
        }
        match (purpose, self.advice) {
            (Purpose::Everyday, _) => self.go_on_with_everyday_voice(session),
            (Purpose::Plain, None) => self.copying.plays_when_ready = true,
            (Purpose::Say | Purpose::Copy, None) => self.shown = Some(id),
            (_, Some(_)) => {}
        }
    }

    /// One click starts all three sentences, unless one has to be said again.
    fn go_on_with_everyday_voice(&mut self, session: &mut Session) {
        let Some(said) = self.everyday_sentences.filter(|_| self.advice.is_none()) else { return };
        self.everyday_sentences = Some(said + 1).filter(|&said| said < CALIBRATION_SENTENCES.len());
        if self.everyday_sentences.is_some() {
            self.take = Some(Take::Wanted(Purpose::Everyday));
            self.follow_take(session);
        } else {
            let detail = "Takes at this microphone are now judged against it, the earlier ones too.";
            session.tell(Report::success("Your everyday voice is kept", detail));
        }
    }
}
