//! The worker: reads the inlet, runs the analyzer, and sends what it finds to the view.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, TrySendError};

use super::lane::{Arrival, Reason};
use super::monitor::Monitor;
use super::{Hearing, Inlet, Stop, Task, Wake, catch_panic, lock};
use crate::analyzer::{Analyzer, Event, Settings};
use crate::draw::{Gap, MELODY_S};
use crate::signal::FRAME_S;

/// The audio thread may not signal the worker, so the worker looks this often. It adds to every frame's delay.
const POLL: Duration = Duration::from_millis(5);
/// A stream that gives nothing for this long has stopped, and what it was saying is brought to an end.
const STALL: Duration = Duration::from_millis(1_500);
const STALLED_POLL: Duration = Duration::from_millis(25);
/// After a fault, the sound is let pass for this long, so that one that keeps coming back does not take a whole core.
const REST_AFTER_FAULT: Duration = Duration::from_secs(1);
/// Now and then a frame of a quiet room is taken for speech. Fewer than this many in a row are not shown.
pub(super) const SHORTEST_SOUND_FRAMES: usize = 3;
const BLOCK_SAMPLES: usize = 4_096;
/// More than a minute's worth. A view that is at rest reads nothing, and then the oldest make room.
const MOST_WAITING_MESSAGES: usize = 1 << 14;

/// Times are seconds of sound, dropped sound included, counted on from the listener's `start_s`.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Event(Event),
    /// The stream broke off or ended here. If no sound was dropped, the gap has no length.
    Break(Gap),
}

/// A running worker. Dropping it joins the thread, and from then on the inlet's taps do nothing.
pub struct Listener {
    inlet: Inlet,
    messages: Receiver<Message>,
    hearing: Arc<Mutex<Hearing>>,
    faults: Receiver<String>,
    task: Task<()>,
}

impl Listener {
    /// `wake` is called whenever a view of the sound would change, and never for a quiet room.
    pub fn start(inlet: &Inlet, settings: Settings, start_s: f64, wake: Wake) -> Self {
        let (sender, messages) = crossbeam_channel::bounded(MOST_WAITING_MESSAGES);
        let hearing = Arc::<Mutex<Hearing>>::default();
        let outbox = Outbox {
            sender,
            oldest: messages.clone(),
            monitor: Monitor::default(),
            start_s,
            moving_until_s: f64::MIN,
            moved: false,
            sounding_frames: 0,
        };
        let mut worker =
            Worker { inlet: inlet.clone(), settings, run: None, outbox, hearing: hearing.clone(), wake: wake.clone() };
        inlet.set_listening(true);
        let (its_faults, faults) = crossbeam_channel::bounded(1);
        let task = Task::start("voicemap-worker", wake, move |stop| {
            flushing_denormals(|| worker.work_through_faults(stop, &its_faults));
            Ok(())
        });
        Self { inlet: inlet.clone(), messages, hearing, faults, task }
    }

    pub fn messages(&self) -> &Receiver<Message> {
        &self.messages
    }

    pub fn hearing(&self) -> Hearing {
        *lock(&self.hearing)
    }

    /// Why the analysis broke off, once for each new cause. The worker goes on trying with the sound that follows.
    pub fn failure(&self) -> Option<String> {
        self.faults.try_recv().ok().or_else(|| self.task.outcome()?.err())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.inlet.set_listening(false);
    }
}

/// Filters that ring down in silence reach numbers so small that some processors take a hundred times as long on them.
#[expect(unsafe_code, reason = "Rust has no safe way to set the processor's floating-point mode")]
pub(super) fn flushing_denormals<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: the mode is set on the worker's own thread and restored afterwards. It only turns values under 1e-38
    // into zero, and the worker has no unsafe code that relies on a floating-point result.
    unsafe { no_denormals::no_denormals(work) }
}

/// An unbroken stretch of sound. Nothing is analysed across its ends.
struct Run {
    analyzer: Analyzer,
    rate_hz: u32,
    samples: u64,
}

impl Run {
    fn length_s(&self) -> f64 {
        self.samples as f64 / f64::from(self.rate_hz)
    }
}

struct Worker {
    inlet: Inlet,
    settings: Settings,
    run: Option<Run>,
    outbox: Outbox,
    hearing: Arc<Mutex<Hearing>>,
    wake: Wake,
}

impl Worker {
    fn work_through_faults(&mut self, stop: &Stop, faults: &Sender<String>) {
        let mut told = None;
        while let Err(cause) = catch_panic(|| self.work(stop)).flatten() {
            // The analyzer may be in any state, so it is not asked to finish.
            let heard_s = self.run.take().map_or(0.0, |run| run.length_s());
            if told.as_ref() != Some(&cause) {
                faults.try_send(told.insert(cause).clone()).ok();
                (self.wake)();
            }
            let skipped_s = self.let_sound_pass(stop);
            self.outbox.gap(heard_s, skipped_s);
        }
    }

    /// Returns how much did. A new stream gets its chance at once.
    fn let_sound_pass(&self, stop: &Stop) -> f64 {
        let (start, mut block, mut skipped_s) = (Instant::now(), vec![0.0; BLOCK_SAMPLES], 0.0);
        while !stop.requested() && start.elapsed() < REST_AFTER_FAULT {
            match self.inlet.read(&mut block) {
                Arrival::Samples { count, format } => skipped_s += format.seconds(count as u64),
                Arrival::Break { reason: Reason::StreamEnded, .. } => break,
                Arrival::Break { dropped_s, .. } => skipped_s += dropped_s,
                Arrival::Nothing => stop.rest(STALLED_POLL),
            }
        }
        skipped_s
    }

    fn work(&mut self, stop: &Stop) -> Result<(), String> {
        let mut block = vec![0.0; BLOCK_SAMPLES];
        let started = Instant::now();
        let mut last_samples = started;
        while !stop.requested() {
            let arrival = self.inlet.read(&mut block);
            let now = Instant::now();
            let stalled = now - last_samples > STALL;
            match arrival {
                Arrival::Samples { count, format } => {
                    self.analyse(&block[..count], format.rate_hz)?;
                    last_samples = Instant::now();
                }
                Arrival::Break { dropped_s, .. } => self.end_run(dropped_s),
                Arrival::Nothing if stalled => self.end_run(0.0),
                Arrival::Nothing => {}
            }
            let hearing = self.outbox.monitor.hearing((now - started).as_secs_f64(), self.inlet.take_peak());
            let changed = std::mem::replace(&mut *lock(&self.hearing), hearing) != hearing;
            if std::mem::take(&mut self.outbox.moved) || changed {
                (self.wake)();
            }
            if arrival == Arrival::Nothing {
                stop.rest(if stalled { STALLED_POLL } else { POLL });
            }
        }
        Ok(())
    }

    fn analyse(&mut self, samples: &[f32], rate_hz: u32) -> Result<(), String> {
        let run = match &mut self.run {
            Some(run) => run,
            none => {
                let analyzer = Analyzer::new(rate_hz, self.settings.clone()).map_err(|error| error.to_string())?;
                none.insert(Run { analyzer, rate_hz, samples: 0 })
            }
        };
        run.samples += samples.len() as u64;
        run.analyzer.push(samples, &mut |event| self.outbox.event(event));
        Ok(())
    }

    fn end_run(&mut self, dropped_s: f64) {
        let heard_s = match self.run.take() {
            Some(run) => {
                let length_s = run.length_s();
                run.analyzer.finish(&mut |event| self.outbox.event(event));
                length_s
            }
            None if dropped_s > 0.0 => 0.0,
            None => return,
        };
        if dropped_s > 0.0 {
            self.outbox.monitor.dropped();
        }
        self.outbox.gap(heard_s, dropped_s);
    }
}

struct Outbox {
    sender: Sender<Message>,
    oldest: Receiver<Message>,
    monitor: Monitor,
    /// When the current run began.
    start_s: f64,
    /// When the last thing worth seeing will have scrolled out of view.
    moving_until_s: f64,
    moved: bool,
    sounding_frames: usize,
}

impl Outbox {
    fn event(&mut self, mut event: Event) {
        match &mut event {
            Event::Frame(frame) => {
                frame.time_s += self.start_s;
                self.monitor.frame(frame);
                self.sounding_frames = if frame.speech || frame.f0_hz.is_some() { self.sounding_frames + 1 } else { 0 };
                if self.sounding_frames >= SHORTEST_SOUND_FRAMES {
                    self.keep_moving(frame.time_s);
                }
                self.moved |= frame.time_s <= self.moving_until_s;
            }
            Event::Spectrum(spectrum) => spectrum.time_s += self.start_s,
            Event::Emotion(point) => point.time_s += self.start_s,
            Event::Utterance(utterance) => {
                utterance.start_s += self.start_s;
                utterance.end_s += self.start_s;
                self.moved = true;
            }
        }
        self.send(Message::Event(event));
    }

    fn gap(&mut self, heard_s: f64, dropped_s: f64) {
        let gap = Gap { start_s: self.start_s + heard_s, end_s: self.start_s + heard_s + dropped_s };
        // The next run's frames fall on the same 10 ms grid, and after this run's last.
        self.start_s = ((gap.end_s / FRAME_S).floor() + 1.0) * FRAME_S;
        if dropped_s > 0.0 {
            self.keep_moving(gap.end_s);
        }
        self.send(Message::Break(gap));
    }

    fn keep_moving(&mut self, from_s: f64) {
        self.moving_until_s = from_s + f64::from(MELODY_S) + 2.0 * FRAME_S;
    }

    fn send(&self, message: Message) {
        if let Err(TrySendError::Full(message)) = self.sender.try_send(message) {
            self.oldest.try_recv().ok();
            self.sender.try_send(message).ok();
        }
    }
}
