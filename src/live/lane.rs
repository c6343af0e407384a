//! A one-way road for samples from the audio thread. Its entry never allocates, locks or waits: what does not fit in the
//! ring is dropped and counted, and the reader learns exactly where.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use super::lock;
use crate::formats::audio::WavFormat;

/// Room for a host's largest blocks at a low rate.
pub(super) const LEAST_RING_FRAMES: usize = 1 << 16;
const MOST_PENDING_CUTS: usize = 16;

/// The reader's end. It outlives the streams that are connected to it and the threads that read it.
#[derive(Clone, Default)]
pub(super) struct Lane {
    open: Arc<AtomicBool>,
    /// The audio thread never takes this lock.
    feeds: Arc<Mutex<Feeds>>,
}

#[derive(Default)]
struct Feeds {
    /// Oldest first: a stream is read to its end before the next.
    queue: VecDeque<Feed>,
    /// The samples and breaks read from all streams so far.
    read: u64,
}

struct Feed {
    format: WavFormat,
    samples: HeapCons<f32>,
    cuts: HeapCons<Cut>,
    read: u64,
}

/// Why what comes next does not follow on from what came before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reason {
    /// The ring was full, the device lost sound, or a host's play head jumped.
    Lost,
    /// What the microphone heard of voicemap's own sound was left out.
    OwnSound,
    StreamEnded,
}

/// A break in the stream, after `at` samples had gone into the ring.
#[derive(Clone, Copy)]
struct Cut {
    at: u64,
    dropped: u64,
    reason: Reason,
}

#[derive(Debug, PartialEq)]
pub(super) enum Arrival {
    Nothing,
    /// Whole frames, interleaved.
    Samples {
        count: usize,
        format: WavFormat,
    },
    Break {
        dropped_s: f64,
        reason: Reason,
    },
}

impl Lane {
    /// Begins a stream, whose reader may fall `ring_s` behind. This allocates.
    pub fn connect(&self, format: WavFormat, ring_s: usize) -> Entry {
        let frames = (format.rate_hz as usize * ring_s).max(LEAST_RING_FRAMES);
        let (samples, samples_out) = HeapRb::new(frames * format.channels).split();
        let (cuts, cuts_out) = HeapRb::new(MOST_PENDING_CUTS).split();
        let mut feeds = lock(&self.feeds);
        if !self.open.load(Ordering::Relaxed) {
            feeds.queue.clear();
        }
        feeds.queue.push_back(Feed { format, samples: samples_out, cuts: cuts_out, read: 0 });
        Entry { open: self.open.clone(), channels: format.channels, samples, cuts, written: 0, cut: None }
    }

    /// While a lane is closed, its entries do nothing. Whoever opens it hears none of what was left in the rings.
    pub fn set_open(&self, open: bool) {
        if open {
            for feed in &mut lock(&self.feeds).queue {
                feed.read += feed.samples.clear() as u64;
                feed.cuts.clear();
            }
        }
        self.open.store(open, Ordering::Relaxed);
    }

    pub fn has_stream(&self) -> bool {
        lock(&self.feeds).queue.back().is_some_and(|feed| feed.samples.write_is_held())
    }

    /// Counting the samples and breaks of all streams so far: how many have been read, and how many have come in.
    pub fn position(&self) -> std::ops::Range<u64> {
        let feeds = lock(&self.feeds);
        let waiting = feeds.queue.iter().rev().enumerate().map(|(newer, feed)| {
            let ended = newer > 0 || !feed.samples.write_is_held();
            feed.samples.occupied_len() + feed.cuts.occupied_len() + usize::from(ended)
        });
        feeds.read..feeds.read + waiting.sum::<usize>() as u64
    }

    pub fn unread(&self) -> u64 {
        let position = self.position();
        position.end - position.start
    }

    pub fn read(&self, block: &mut [f32]) -> Arrival {
        let feeds = &mut *lock(&self.feeds);
        let replaced = feeds.queue.len() > 1;
        let Some(feed) = feeds.queue.front_mut() else { return Arrival::Nothing };
        // In this order: a stream's last samples are in the ring before it lets go, and a cut before the samples after it.
        let ended = replaced || !feed.samples.write_is_held();
        let waiting = feed.samples.occupied_len();
        let mut count = waiting.min(block.len() / feed.format.channels * feed.format.channels);
        if let Some(&cut) = feed.cuts.try_peek() {
            if cut.at <= feed.read {
                feed.cuts.skip(1);
                feeds.read += 1;
                return Arrival::Break { dropped_s: feed.format.seconds(cut.dropped), reason: cut.reason };
            }
            count = count.min((cut.at - feed.read) as usize);
        }
        if count > 0 {
            feed.read += feed.samples.pop_slice(&mut block[..count]) as u64;
            feeds.read += count as u64;
            Arrival::Samples { count, format: feed.format }
        } else if ended && waiting == 0 {
            feeds.queue.pop_front();
            feeds.read += 1;
            Arrival::Break { dropped_s: 0.0, reason: Reason::StreamEnded }
        } else {
            Arrival::Nothing
        }
    }
}

/// The audio thread's end of one stream.
pub(super) struct Entry {
    open: Arc<AtomicBool>,
    channels: usize,
    samples: HeapProd<f32>,
    cuts: HeapProd<Cut>,
    written: u64,
    /// A break that the reader has not been told of yet.
    cut: Option<Cut>,
}

impl Entry {
    /// Takes in a block of `frames`, of which `sample(frame, channel)` gives each sample.
    pub fn push(&mut self, frames: usize, mut sample: impl FnMut(usize, usize) -> f32) {
        if !self.is_open() {
            return;
        }
        let (channels, count) = (self.channels, frames * self.channels);
        if self.make_way(count) {
            // Counted up, since dividing would cost more than all the rest.
            let (mut frame, mut channel) = (0, 0);
            let samples = (0..count).map(|_| {
                let next = sample(frame, channel);
                (frame, channel) = if channel + 1 == channels { (frame + 1, 0) } else { (frame, channel + 1) };
                next
            });
            self.written += self.samples.push_iter(samples) as u64;
        } else {
            self.cut(Reason::Lost).dropped += count as u64;
        }
    }

    /// Whether anyone reads the lane. If not, there is no break to tell of either.
    pub fn is_open(&mut self) -> bool {
        let open = self.open.load(Ordering::Relaxed);
        self.cut.take_if(|_| !open);
        open
    }

    /// Says that the next block does not follow on from the last.
    pub fn interrupt(&mut self, reason: Reason) {
        self.cut(reason);
    }

    fn cut(&mut self, reason: Reason) -> &mut Cut {
        self.cut.get_or_insert(Cut { at: self.written, dropped: 0, reason })
    }

    /// Whether a block may go in, having told the reader of any break before it.
    fn make_way(&mut self, count: usize) -> bool {
        let room = self.samples.vacant_len();
        let Some(cut) = self.cut else { return room >= count };
        // Waiting for half the ring makes one clean gap of what would be many small ones.
        let caught_up = cut.dropped == 0 || room >= self.samples.capacity().get() / 2;
        let told = room >= count && caught_up && self.cuts.try_push(cut).is_ok();
        if told {
            self.cut = None;
        }
        told
    }
}
