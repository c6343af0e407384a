//! Takes one speaker through what they have left to record.

use std::collections::VecDeque;

use crate::live::{Cue, Ending, Recording, Session};
use crate::records::Id;
use crate::records::corpora::takes::{self, Slot};
use crate::records::corpora::{Corpus, Plan};

pub struct Prompter {
    pub person: Id,
    /// The first is on show.
    queue: VecDeque<Slot>,
    /// The take for the first.
    cued: Option<Id>,
    /// Whether each take is followed by the next without a click.
    running: bool,
    last: Option<(Id, Slot)>,
    /// Why the last take came to nothing.
    trouble: Option<String>,
}

impl Prompter {
    /// Begins with `first`, which may have a take already, or else where the speaker stopped.
    pub fn new(corpus: &Corpus, person: Id, first: Option<Slot>) -> Self {
        let mut queue = VecDeque::from(corpus.left_to_record(person));
        if let Some(first) = first {
            queue.retain(|slot| *slot != first);
            queue.push_front(first);
        }
        Self { person, queue, cued: None, running: false, last: None, trouble: None }
    }

    pub fn current(&self) -> Option<&Slot> {
        self.queue.front()
    }

    pub fn left(&self) -> usize {
        self.queue.len()
    }

    pub fn last_take(&self) -> Option<Id> {
        self.last.as_ref().map(|(id, _)| *id)
    }

    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    pub fn is_running(&self) -> bool {
        self.running
    }

    pub fn stage(&self, session: &Session) -> Recording {
        match (self.cued, session.recording()) {
            (None, _) => Recording::Idle,
            (Some(_), Recording::Idle) => Recording::Saving,
            (Some(_), stage) => stage,
        }
    }

    /// Whether the prompt can be changed without losing any speech.
    pub fn is_between_takes(&self, session: &Session) -> bool {
        matches!(self.stage(session), Recording::Idle | Recording::Waiting)
    }

    /// Moves on when a take has been kept. Call it before each look.
    pub fn update(&mut self, session: &mut Session, plan: &Plan) {
        if let Some((id, outcome)) = self.cued.and_then(|id| Some((id, session.take_outcome(id)?))) {
            self.cued = None;
            self.last = outcome.is_ok().then(|| Some((id, self.queue.pop_front()?))).flatten().or(self.last.take());
            self.trouble = outcome.err();
        }
        self.running &= self.trouble.is_none() && !self.queue.is_empty();
        if self.running {
            self.cue(session, plan);
        }
    }

    pub fn start(&mut self, session: &mut Session, plan: &Plan) {
        session.stop_playing();
        (self.running, self.trouble) = (plan.hands_free, None);
        self.cue(session, plan);
    }

    /// Keeps a take that has begun.
    pub fn stop(&mut self, session: &mut Session) {
        self.running = false;
        match self.stage(session) {
            Recording::Waiting => self.withdraw_cue(session),
            Recording::Speaking { .. } => session.finish_take(),
            Recording::Idle | Recording::Saving => {}
        }
    }

    /// Goes back to the last prompt. Its take stays, and the new one will count.
    pub fn redo(&mut self, session: &mut Session) {
        if let Some((_, slot)) = self.last.take() {
            self.withdraw_cue(session);
            self.queue.push_front(slot);
        }
    }

    /// Leaves the prompt for the end.
    pub fn skip(&mut self, session: &mut Session) {
        self.withdraw_cue(session);
        self.queue.rotate_left(1.min(self.queue.len()));
    }

    /// Puts what is left into a plan's order, after that has changed.
    pub fn reorder(&mut self, plan: &Plan) {
        let order = plan.slots(self.person);
        self.queue.make_contiguous().sort_by_cached_key(|slot| order.iter().position(|own| own == slot));
    }

    fn cue(&mut self, session: &mut Session, plan: &Plan) {
        let (None, Some(slot)) = (self.cued, self.current().cloned()) else { return };
        let ending = if plan.hands_free { Ending::AfterPause { pause_s: plan.pause_s } } else { Ending::ByHand };
        let prompt = slot.prompt.clone();
        let cue = Cue::new(self.person, &prompt, ending, move |db, take| takes::attach(db, take, &slot));
        self.cued = Some(session.record(cue));
    }

    fn withdraw_cue(&mut self, session: &mut Session) {
        if self.cued.take().is_some() {
            session.cancel_take();
        }
    }
}
