//! Recording an assessment, take by take.

use crate::live::{Cue, Ending, Recording, Report, Session};
use crate::practice::therapy::{Assessment, Outcome};
use crate::records::{Id, visits};

/// Long enough for a stop consonant or a breath within a word, and short enough to keep a child's pace.
const ENDING_PAUSE_S: f32 = 0.7;

#[derive(Default)]
pub struct Sitting {
    /// The number of the item that the child is shown. Until one is chosen, the first that is left to do.
    prompted: Option<usize>,
    /// The number of the item whose take the therapist is shown.
    reviewed: Option<usize>,
    /// The take that is under way, and its item's number.
    take: Option<(Id, usize)>,
}

/// The first item after `done` that is left to do, going round to the start.
fn next_to_do(assessment: &Assessment, done: Option<usize>) -> Option<usize> {
    let (count, start) = (assessment.items.len(), done.map_or(0, |done| done + 1));
    let mut others = (start..start + count).map(|item| item % count).filter(|item| Some(*item) != done);
    others.find(|&item| assessment.items[item].outcome() == Outcome::NotRecorded)
}

impl Sitting {
    pub fn prompted(&self, assessment: &Assessment) -> usize {
        self.prompted.or_else(|| next_to_do(assessment, None)).unwrap_or(0)
    }

    pub fn reviewed(&self, assessment: &Assessment) -> usize {
        self.reviewed.unwrap_or_else(|| self.prompted(assessment))
    }

    pub fn choose(&mut self, item: usize) {
        if self.take.is_none() {
            (self.prompted, self.reviewed) = (Some(item), None);
        }
    }

    pub fn is_recording(&self) -> bool {
        self.take.is_some()
    }

    /// Waits for the child to speak. An earlier take of the item is kept, and no longer counts.
    pub fn record(&mut self, session: &mut Session, assessment: &Assessment, number: usize) {
        let (item, ending) = (assessment.items[number].id, Ending::AfterPause { pause_s: ENDING_PAUSE_S });
        let cue = Cue::new(assessment.visit.person, &assessment.items[number].prompt.text, ending, move |db, take| {
            visits::set_unable(db, item, false)?;
            visits::attach(db, take, item)
        });
        (self.prompted, self.take) = (Some(number), Some((session.record(cue), number)));
    }

    /// Keeps what has been said, if anything has.
    pub fn stop(&mut self, session: &mut Session) {
        if session.recording() == Recording::Waiting {
            session.cancel_take();
            self.take = None;
        } else if self.take.is_some() {
            session.finish_take();
        }
    }

    pub fn set_unable(&mut self, session: &Session, assessment: &Assessment, number: usize, unable: bool) {
        let item = assessment.items[number].id;
        session.clerk().change("That was not saved", move |db| visits::set_unable(db, item, unable));
        if unable {
            self.move_on(assessment, number);
        }
    }

    /// Moves on to the next prompt once a take is in the records.
    pub fn update(&mut self, session: &mut Session, assessment: &Assessment) {
        let Some((outcome, number)) = self.take.and_then(|(take, number)| Some((session.take_outcome(take)?, number)))
        else {
            return;
        };
        self.take = None;
        match outcome {
            Ok(()) => self.move_on(assessment, number),
            Err(cause) if session.report().is_none() => session.tell(Report::failure("No take was made", cause)),
            Err(_) => {}
        }
    }

    fn move_on(&mut self, assessment: &Assessment, done: usize) {
        (self.prompted, self.reviewed) = (Some(next_to_do(assessment, Some(done)).unwrap_or(done)), Some(done));
    }
}
