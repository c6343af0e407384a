//! Records takes. One thread reads the recording lane and decides where each take begins and ends, and each take has
//! another that writes it, so that neither the analysis, nor a slow disk, nor a closed window can damage one.

mod cutter;
mod inspector;
mod interrupted;
mod scribe;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crossbeam_channel::Sender;
use cutter::{Command, Cutter, Order, Timed};
pub use inspector::Inspection;
pub use interrupted::Interrupted;
use scribe::Draft;

use super::lane::Lane;
use super::{Report, Task, Wake, lock};
use crate::formats::audio::Sound;
use crate::records::{self, Id, Records, Transaction, takes::Take};

const NO_SOUND: &str = "No sound is coming in. Plug in a microphone, or in a DAW switch the track on.";
const SO_FAR_KEPT: &str = "What came before is kept.";

/// Adds a view's own rows for a take, in the transaction that adds the take. After a failure it is called again.
pub type Attach = Box<dyn Fn(&Transaction, Id) -> records::Result<()> + Send>;

/// A take to record.
pub struct Cue {
    pub person: Id,
    pub prompt: String,
    pub ending: Ending,
    pub attach: Attach,
}

impl Cue {
    pub fn new(
        person: Id,
        prompt: &str,
        ending: Ending,
        attach: impl Fn(&Transaction, Id) -> records::Result<()> + Send + 'static,
    ) -> Self {
        Self { person, prompt: prompt.to_owned(), ending, attach: Box::new(attach) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// It begins at once, and ends when it is finished.
    ByHand,
    /// It begins with the next speech, and ends after a pause.
    AfterPause { pause_s: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recording {
    Idle,
    /// For speech.
    Waiting,
    Speaking {
        seconds: f32,
    },
    /// Also while a take that could not be saved waits for another try.
    Saving,
}

/// Sound that is kept in memory only, in mono.
pub(super) struct Clip {
    pub sound: Sound,
    pub inspection: Inspection,
}

/// What the recorder's threads tell the session.
#[derive(Default)]
struct Board {
    /// Oldest first.
    under_way: Vec<(Id, Recording)>,
    outcomes: HashMap<Id, Result<Option<Clip>, String>>,
    /// With why they could not be saved.
    unsaved: Vec<(Draft, String)>,
    report: Option<Report>,
}

/// What the threads share.
#[derive(Clone)]
struct Desk {
    board: Arc<Mutex<Board>>,
    records: Records,
    wake: Wake,
}

impl Desk {
    fn set_stage(&self, id: Id, stage: Recording) {
        let mut board = lock(&self.board);
        let Some((_, shown)) = board.under_way.iter_mut().find(|(own, _)| *own == id) else { return };
        if std::mem::replace(shown, stage) != stage {
            drop(board);
            (self.wake)();
        }
    }

    fn conclude(&self, id: Id, outcome: Result<Option<Clip>, String>) {
        let mut board = lock(&self.board);
        board.under_way.retain(|(own, _)| *own != id);
        board.outcomes.insert(id, outcome);
        drop(board);
        (self.wake)();
    }

    fn tell(&self, report: Report) {
        lock(&self.board).report = Some(report);
        (self.wake)();
    }
}

pub(super) struct Recorder {
    lane: Lane,
    desk: Desk,
    cutter: Option<(Sender<Timed>, Task<()>)>,
    /// The threads that write. Only the session's thread joins them.
    scribes: Arc<Mutex<Vec<Task<()>>>>,
    search: Option<Task<Vec<Interrupted>>>,
    pub interrupted: Vec<Interrupted>,
}

impl Recorder {
    pub fn new(lane: Lane, records: Records, wake: Wake) -> Self {
        let desk = Desk { board: Arc::default(), records, wake };
        Self { lane, desk, cutter: None, scribes: Arc::default(), search: None, interrupted: Vec::new() }
    }

    /// While it listens, it holds the last moment of sound in memory. When it stops, a take under way is kept.
    pub fn set_listening(&mut self, listening: bool) {
        self.cutter = None;
        self.lane.set_open(listening);
        if listening {
            let (sender, commands) = crossbeam_channel::unbounded();
            let (lane, desk, scribes) = (self.lane.clone(), self.desk.clone(), self.scribes.clone());
            let task = Task::start("voicemap-recorder", self.desk.wake.clone(), move |_| {
                super::listener::flushing_denormals(|| Cutter::new(desk, scribes).run(&lane, &commands));
                Ok(())
            });
            self.cutter = Some((sender, task));
            let records = self.desk.records.clone();
            let search = move |stop: &_| Ok(interrupted::find(&records, stop)?);
            self.search.get_or_insert_with(|| Task::start("voicemap-search", self.desk.wake.clone(), search));
        }
    }

    /// Begins a take, or without one a clip. Whatever was under way ends here.
    pub fn begin(&mut self, ending: Ending, channel: Option<usize>, take: Option<(Take, Attach)>) -> Id {
        let id = take.as_ref().map_or_else(Id::random, |(take, _)| take.id);
        let stage = if ending == Ending::ByHand { Recording::Speaking { seconds: 0.0 } } else { Recording::Waiting };
        lock(&self.desk.board).under_way.push((id, stage));
        if !(self.lane.has_stream() && self.send(Command::Begin(Box::new(Order { id, ending, channel, take })))) {
            self.desk.conclude(id, Err(NO_SOUND.to_owned()));
        }
        id
    }

    pub fn finish(&self) {
        self.send(Command::Finish);
    }

    pub fn cancel(&self) {
        self.send(Command::Cancel);
    }

    fn send(&self, command: Command) -> bool {
        self.cutter.as_ref().is_some_and(|(commands, _)| commands.send((self.lane.position().end, command)).is_ok())
    }

    pub fn recording(&self) -> Recording {
        lock(&self.desk.board).under_way.last().map_or(Recording::Idle, |(_, stage)| *stage)
    }

    pub fn outcome(&self, id: Id) -> Option<Result<Option<Clip>, String>> {
        lock(&self.desk.board).outcomes.remove(&id)
    }

    /// Why a take could not be saved, while one waits for another try.
    pub fn unsaved(&self) -> Option<String> {
        lock(&self.desk.board).unsaved.first().map(|(_, cause)| cause.clone())
    }

    /// Tries to save those takes again, or gives them up.
    pub fn settle_unsaved(&self, keep: bool) {
        for (draft, _) in std::mem::take(&mut lock(&self.desk.board).unsaved) {
            lock(&self.scribes)
                .push(draft.start(&self.desk, move |draft| if keep { draft.keep() } else { draft.discard() }));
        }
    }

    /// Takes in what the threads have come up with, and gives what the user should be told.
    pub fn update(&mut self) -> Option<Report> {
        lock(&self.scribes).retain(|scribe| scribe.outcome().is_none());
        if let Some(found) = self.search.as_ref().and_then(Task::outcome) {
            self.search = None;
            // Records that cannot be read are reported by the screens that need them.
            self.interrupted = found.unwrap_or_default();
        }
        if let Some(Err(cause)) = self.cutter.as_ref().and_then(|(_, task)| task.outcome()) {
            self.start_anew(&cause);
        }
        lock(&self.desk.board).report.take()
    }

    /// After the cutter has died of `cause`.
    fn start_anew(&mut self, cause: &str) {
        let why = format!("It was stopped by {cause}.");
        self.desk.tell(Report::failure("The recorder had to start again", format!("{why} {SO_FAR_KEPT}")));
        // With no more sound to come, they keep what they have.
        lock(&self.scribes).clear();
        let board = lock(&self.desk.board);
        let is_lost = |id: &Id| board.unsaved.iter().all(|(draft, _)| draft.id() != *id);
        let lost: Vec<Id> = board.under_way.iter().map(|(id, _)| *id).filter(is_lost).collect();
        drop(board);
        lost.into_iter().for_each(|id| self.desk.conclude(id, Err(why.clone())));
        self.set_listening(true);
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.set_listening(false);
        lock(&self.scribes).clear();
        self.settle_unsaved(true);
        lock(&self.scribes).clear();
    }
}
