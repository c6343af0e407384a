//! Reads the recording lane, and cuts takes out of it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::inspector::Inspector;
use super::scribe::{Draft, Piece};
use super::{Attach, Clip, Desk, Ending, NO_SOUND, Recording, SO_FAR_KEPT};
use crate::formats::audio::{Sound, WavFormat};
use crate::live::lane::{Arrival, Lane, Reason};
use crate::live::{Report, Task, lock};
use crate::records::{Id, takes::Take};

const POLL: Duration = Duration::from_millis(15);
const RESTING_POLL: Duration = Duration::from_millis(100);
const BLOCK_SAMPLES: usize = 4_096;
/// Before the speech of a hands-free take.
const PRE_ROLL_S: f64 = 0.5;
/// Before and after the clicks of a take by hand. More could bring in someone else's words.
const HAND_ROLL_S: f64 = 0.3;
/// The pre-roll, and the time that it takes to be sure of speech.
const RECENT_S: f64 = 3.0;
/// How long the post-roll is waited for, if the sound stops coming.
const POST_ROLL_PATIENCE: Duration = Duration::from_millis(600);
const LONGEST_CLIP_S: f64 = 120.0;
const STREAM_ENDED: &str = "The microphone was disconnected, the sample rate changed, or the sound stopped.";

pub enum Command {
    Begin(Box<Order>),
    Finish,
    Cancel,
}

/// With the lane's position, so that it takes effect at that sample however late it is read.
pub type Timed = (u64, Command);

pub struct Order {
    pub id: Id,
    pub ending: Ending,
    pub channel: Option<usize>,
    /// Absent for a clip.
    pub take: Option<(Take, Attach)>,
}

enum Phase {
    Idle,
    /// For speech, or for the first sound. The inspector listens for speech from the order on.
    Waiting(Box<Order>, Option<Box<Inspector>>),
    Rolling(Box<Roll>),
}

/// A take that has begun.
struct Roll {
    id: Id,
    ending: Ending,
    /// Of the stream, and those of its channels that are recorded.
    stream: WavFormat,
    channels: Range<usize>,
    inspector: Inspector,
    sink: Sink,
    /// Once it has been finished by hand: the samples of post-roll still to come, and when it was.
    post_roll: Option<(usize, Instant)>,
}

enum Sink {
    Scribe(Sender<Piece>),
    Memory(Vec<f32>),
}

impl Roll {
    fn hear(&mut self, samples: &[f32]) {
        let own = picked(samples, self.stream, &self.channels);
        self.inspector.hear(&own);
        match &mut self.sink {
            Sink::Scribe(scribe) => drop(scribe.send(Piece::Sound(own))),
            Sink::Memory(clip) => clip.extend(self.inspector.last_heard()),
        }
    }

    fn is_over(&self) -> bool {
        let paused =
            matches!(self.ending, Ending::AfterPause { pause_s } if self.inspector.pause_s() >= f64::from(pause_s));
        let full = matches!(self.sink, Sink::Memory(_)) && self.inspector.length_s() > LONGEST_CLIP_S;
        paused || full || self.post_roll.is_some_and(|(left, _)| left == 0)
    }
}

fn picked(samples: &[f32], stream: WavFormat, channels: &Range<usize>) -> Vec<f32> {
    samples.chunks(stream.channels).flat_map(|frame| &frame[channels.clone()]).copied().collect()
}

pub struct Cutter {
    desk: Desk,
    scribes: Arc<Mutex<Vec<Task<()>>>>,
    phase: Phase,
    /// The last unbroken sound that belongs to no take, with all its channels.
    recent: VecDeque<f32>,
}

impl Cutter {
    pub fn new(desk: Desk, scribes: Arc<Mutex<Vec<Task<()>>>>) -> Self {
        Self { desk, scribes, phase: Phase::Idle, recent: VecDeque::new() }
    }

    /// Returns once no more commands can come, with all the sound up to then in its take.
    pub fn run(mut self, lane: &Lane, commands: &Receiver<Timed>) {
        let (mut block, mut queue, mut closed_at) = (vec![0.0; BLOCK_SAMPLES], VecDeque::new(), None);
        let mut wait = Duration::ZERO;
        loop {
            // The position is taken first, so that a command is seen before any sound that came after it.
            let position = lane.position();
            match commands.recv_timeout(std::mem::take(&mut wait)) {
                Ok(command) => {
                    queue.push_back(command);
                    continue;
                }
                Err(RecvTimeoutError::Disconnected) => drop(closed_at.get_or_insert(lane.position().end)),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let until = queue.front().map(|(at, _)| *at).or(closed_at).unwrap_or(position.end);
            let room = until.saturating_sub(position.start).min(BLOCK_SAMPLES as u64) as usize;
            match if room > 0 { lane.read(&mut block[..room]) } else { Arrival::Nothing } {
                Arrival::Samples { count, format } => self.hear(&block[..count], format),
                Arrival::Break { reason, .. } => self.note_break(reason),
                Arrival::Nothing => match queue.pop_front() {
                    Some((_, command)) => self.obey(command),
                    None if closed_at.is_some() => return self.end("The window was closed."),
                    None if lane.unread() == 0 => wait = self.rest(),
                    None => {}
                },
            }
        }
    }

    fn rest(&mut self) -> Duration {
        let overdue = |roll: &Roll| roll.post_roll.is_some_and(|(_, since)| since.elapsed() > POST_ROLL_PATIENCE);
        if matches!(&self.phase, Phase::Rolling(roll) if overdue(roll)) {
            self.end("");
        }
        if matches!(self.phase, Phase::Idle) { RESTING_POLL } else { POLL }
    }

    fn obey(&mut self, command: Command) {
        match (command, &mut self.phase) {
            (Command::Begin(order), _) => {
                self.end("Nothing was said.");
                self.phase = Phase::Waiting(order, None);
            }
            (Command::Finish, Phase::Rolling(roll)) => {
                roll.post_roll.get_or_insert((roll.stream.samples(HAND_ROLL_S), Instant::now()));
                self.desk.set_stage(roll.id, Recording::Saving);
            }
            (Command::Finish, Phase::Waiting(order, _)) if order.ending == Ending::ByHand => self.end(NO_SOUND),
            (Command::Finish, _) => self.end("Nothing was said."),
            (Command::Cancel, _) => match std::mem::replace(&mut self.phase, Phase::Idle) {
                Phase::Idle => {}
                Phase::Waiting(order, _) => self.desk.conclude(order.id, Err(super::scribe::CANCELLED.to_owned())),
                Phase::Rolling(roll) => match roll.sink {
                    Sink::Scribe(scribe) => drop(scribe.send(Piece::Discard)),
                    Sink::Memory(_) => self.desk.conclude(roll.id, Err(super::scribe::CANCELLED.to_owned())),
                },
            },
        }
    }

    fn hear(&mut self, samples: &[f32], stream: WavFormat) {
        if let Phase::Rolling(roll) = &mut self.phase {
            let mut count = samples.len();
            if let Some((left, _)) = &mut roll.post_roll {
                count = count.min(*left);
                *left -= count;
            }
            roll.hear(&samples[..count]);
            if roll.is_over() {
                self.end("");
            } else if roll.post_roll.is_none() {
                let seconds = (10.0 * roll.inspector.length_s()).floor() as f32 / 10.0;
                self.desk.set_stage(roll.id, Recording::Speaking { seconds });
            }
            return;
        }
        self.recent.drain(..self.recent.len().saturating_sub(stream.samples(RECENT_S)));
        self.recent.extend(samples);
        if let Err(cause) = self.begin_if_due(samples, stream) {
            self.end(&cause);
        }
    }

    /// `samples` are the newest of the recent ones.
    fn begin_if_due(&mut self, samples: &[f32], stream: WavFormat) -> Result<(), String> {
        let Phase::Waiting(order, watcher) = &mut self.phase else { return Ok(()) };
        let channels =
            order.channel.filter(|&own| own < stream.channels).map_or(0..stream.channels, |own| own..own + 1);
        let format = WavFormat { channels: channels.len(), ..stream };
        let lead = if order.ending == Ending::ByHand {
            stream.samples(HAND_ROLL_S) + samples.len()
        } else {
            let watcher = match watcher {
                Some(watcher) => watcher,
                none => none.insert(Box::new(Inspector::new(format)?)),
            };
            watcher.hear(&picked(samples, stream, &channels));
            let Some(start_s) = watcher.speech_start_s() else { return Ok(()) };
            stream.samples(watcher.length_s() - start_s + PRE_ROLL_S)
        };
        let inspector = Inspector::new(format)?;
        let sink = order.take.take().map_or(Sink::Memory(Vec::new()), |(take, attach)| {
            let (sender, pieces) = crossbeam_channel::unbounded();
            let draft = Draft::new(self.desk.records.clone(), take, attach, format);
            lock(&self.scribes).push(draft.start(&self.desk, move |draft| draft.follow(&pieces)));
            Sink::Scribe(sender)
        });
        let mut roll = Roll { id: order.id, ending: order.ending, stream, channels, inspector, sink, post_roll: None };
        let recent = self.recent.make_contiguous();
        roll.hear(&recent[recent.len().saturating_sub(lead)..]);
        self.recent.clear();
        self.desk.set_stage(roll.id, Recording::Speaking { seconds: 0.0 });
        self.phase = Phase::Rolling(Box::new(roll));
        Ok(())
    }

    fn note_break(&mut self, reason: Reason) {
        self.recent.clear();
        match (reason, &mut self.phase) {
            (Reason::StreamEnded, phase) => {
                if matches!(phase, Phase::Rolling(roll) if roll.post_roll.is_none()) {
                    self.desk
                        .tell(Report::failure("The recording ended early", format!("{STREAM_ENDED} {SO_FAR_KEPT}")));
                }
                self.end(STREAM_ENDED);
            }
            (_, Phase::Waiting(_, watcher)) => *watcher = None,
            (Reason::Lost, Phase::Rolling(roll)) => roll.inspector.lose_sound(),
            _ => {}
        }
    }

    /// Keeps a take that has begun. One that has not ends with `why`.
    fn end(&mut self, why: &str) {
        match std::mem::replace(&mut self.phase, Phase::Idle) {
            Phase::Idle => {}
            Phase::Waiting(order, _) => self.desk.conclude(order.id, Err(why.to_owned())),
            Phase::Rolling(roll) => {
                self.desk.set_stage(roll.id, Recording::Saving);
                let inspection = roll.inspector.finish();
                match roll.sink {
                    Sink::Scribe(scribe) => drop(scribe.send(Piece::End(inspection))),
                    Sink::Memory(samples) => {
                        let sound = Sound { samples, rate_hz: roll.stream.rate_hz }.within(inspection.speech_s);
                        self.desk.conclude(roll.id, Ok(Some(Clip { sound, inspection })));
                    }
                }
            }
        }
    }
}
