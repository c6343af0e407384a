//! The way from the audio thread to the worker. The audio thread's end, the [`Tap`], never allocates, locks or waits:
//! what does not fit in the ring is dropped and counted, and the worker learns exactly where.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use super::lock;

/// How far the worker may fall behind before sound is dropped.
const RING_S: usize = 2;
/// Room for a host's largest blocks at a low rate.
const LEAST_RING_SAMPLES: usize = 1 << 16;
const MOST_PENDING_CUTS: usize = 16;
const ALL_CHANNELS: usize = usize::MAX;

/// Where sound comes in. It outlives the streams that are connected to it and the workers that read it.
#[derive(Clone, Default)]
pub struct Inlet {
    controls: Arc<Controls>,
    /// Oldest first: a stream is read to its end before the next. The audio thread never takes this lock.
    feeds: Arc<Mutex<VecDeque<Feed>>>,
}

struct Controls {
    listening: AtomicBool,
    picked_channel: AtomicUsize,
    channels: AtomicUsize,
    /// The bits of an `f32`, which sort like the number as long as it is not negative.
    peak: AtomicU32,
}

impl Default for Controls {
    fn default() -> Self {
        Self { listening: false.into(), picked_channel: ALL_CHANNELS.into(), channels: 0.into(), peak: 0.into() }
    }
}

/// A break in the stream, after `at` samples had gone into the ring.
#[derive(Clone, Copy)]
struct Cut {
    at: u64,
    dropped: u64,
}

/// The audio thread's end of one stream.
pub struct Tap {
    controls: Arc<Controls>,
    samples: HeapProd<f32>,
    cuts: HeapProd<Cut>,
    written: u64,
    /// The samples dropped in a break that the worker has not been told of yet.
    dropped: Option<u64>,
}

/// The worker's end of one stream.
struct Feed {
    rate_hz: u32,
    samples: HeapCons<f32>,
    cuts: HeapCons<Cut>,
    read: u64,
}

/// What the worker finds in the inlet.
#[derive(Debug, PartialEq)]
pub(super) enum Arrival {
    Nothing,
    Samples {
        count: usize,
        rate_hz: u32,
    },
    /// What comes next does not follow on from what came before.
    Break {
        dropped_s: f64,
    },
}

impl Inlet {
    /// Begins a stream. This allocates, so it belongs where the stream is set up, not in its callback.
    pub fn connect(&self, rate_hz: u32, channels: usize) -> Tap {
        let (samples, samples_out) = HeapRb::new((rate_hz as usize * RING_S).max(LEAST_RING_SAMPLES)).split();
        let (cuts, cuts_out) = HeapRb::new(MOST_PENDING_CUTS).split();
        let mut feeds = lock(&self.feeds);
        if !self.is_listening() {
            feeds.clear();
        }
        feeds.push_back(Feed { rate_hz, samples: samples_out, cuts: cuts_out, read: 0 });
        self.controls.channels.store(channels, Ordering::Relaxed);
        Tap { controls: self.controls.clone(), samples, cuts, written: 0, dropped: None }
    }

    /// How many channels the newest stream has.
    pub fn channels(&self) -> usize {
        self.controls.channels.load(Ordering::Relaxed)
    }

    /// Listens to one channel, counted from 0. With `None`, or one that the stream lacks, all are mixed.
    pub fn pick_channel(&self, channel: Option<usize>) {
        self.controls.picked_channel.store(channel.unwrap_or(ALL_CHANNELS), Ordering::Relaxed);
    }

    fn is_listening(&self) -> bool {
        self.controls.listening.load(Ordering::Relaxed)
    }

    /// While no one listens, taps do nothing. Whoever starts to hears none of what was left in the rings.
    pub(super) fn set_listening(&self, listening: bool) {
        if listening {
            for feed in lock(&self.feeds).iter_mut() {
                feed.read += feed.samples.clear() as u64;
                feed.cuts.clear();
            }
            self.take_peak();
        }
        self.controls.listening.store(listening, Ordering::Relaxed);
    }

    /// The largest sample on any channel that is listened to, since the last call.
    pub(super) fn take_peak(&self) -> f32 {
        f32::from_bits(self.controls.peak.swap(0, Ordering::Relaxed))
    }

    pub(super) fn read(&self, block: &mut [f32]) -> Arrival {
        let mut feeds = lock(&self.feeds);
        let replaced = feeds.len() > 1;
        let Some(feed) = feeds.front_mut() else { return Arrival::Nothing };
        // In this order: a tap's last samples are in the ring before it lets go, and a cut before the samples after it.
        let ended = replaced || !feed.samples.write_is_held();
        let mut count = feed.samples.occupied_len().min(block.len());
        if let Some(&cut) = feed.cuts.try_peek() {
            if cut.at <= feed.read {
                feed.cuts.skip(1);
                return Arrival::Break { dropped_s: cut.dropped as f64 / f64::from(feed.rate_hz) };
            }
            count = count.min((cut.at - feed.read) as usize);
        }
        if count > 0 {
            feed.read += feed.samples.pop_slice(&mut block[..count]) as u64;
            Arrival::Samples { count, rate_hz: feed.rate_hz }
        } else if ended {
            feeds.pop_front();
            Arrival::Break { dropped_s: 0.0 }
        } else {
            Arrival::Nothing
        }
    }
}

impl Tap {
    /// Takes in a block of `frames`, of which `sample(frame, channel)` gives each sample.
    pub fn push(&mut self, frames: usize, channels: usize, sample: impl Fn(usize, usize) -> f32) {
        if !self.controls.listening.load(Ordering::Relaxed) || channels == 0 {
            self.dropped = None;
            return;
        }
        if !self.make_way(frames) {
            *self.dropped.get_or_insert(0) += frames as u64;
            return;
        }
        let picked = self.controls.picked_channel.load(Ordering::Relaxed);
        let heard = if picked < channels { picked..picked + 1 } else { 0..channels };
        let share = 1.0 / heard.len() as f32;
        let mut peak = 0.0_f32;
        self.written += self.samples.push_iter((0..frames).map(|frame| {
            let samples = heard.clone().map(|channel| sample(frame, channel)).filter(|sample| sample.is_finite());
            samples.inspect(|sample| peak = peak.max(sample.abs())).sum::<f32>() * share
        })) as u64;
        self.controls.peak.fetch_max(peak.to_bits(), Ordering::Relaxed);
    }

    pub fn push_mono(&mut self, samples: &[f32]) {
        self.push(samples.len(), 1, |frame, _| samples[frame]);
    }

    /// Says that the next block does not follow on from the last, as when a host's play head jumps.
    pub fn interrupt(&mut self) {
        self.dropped.get_or_insert(0);
    }

    /// Whether a block may go in, having told the worker of any break before it.
    fn make_way(&mut self, frames: usize) -> bool {
        let room = self.samples.vacant_len();
        let Some(dropped) = self.dropped else { return room >= frames };
        // Waiting for half the ring makes one clean gap of what would be many small ones.
        let caught_up = dropped == 0 || room >= self.samples.capacity().get() / 2;
        let told = room >= frames && caught_up && self.cuts.try_push(Cut { at: self.written, dropped }).is_ok();
        if told {
            self.dropped = None;
        }
        told
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listening() -> Inlet {
        let inlet = Inlet::default();
        inlet.set_listening(true);
        inlet
    }

    fn samples(inlet: &Inlet) -> Vec<f32> {
        let mut block = vec![0.0; LEAST_RING_SAMPLES];
        let Arrival::Samples { count, .. } = inlet.read(&mut block) else { panic!("no samples came") };
        block.truncate(count);
        block
    }

    #[test]
    fn channels_are_mixed_or_picked_and_metered_before_the_mix() {
        let inlet = listening();
        let mut tap = inlet.connect(8_000, 2);
        for (picked, sample, peak) in
            [(None, -0.25, 1.0), (Some(0), 0.5, 0.5), (Some(1), -1.0, 1.0), (Some(2), -0.25, 1.0)]
        {
            inlet.pick_channel(picked);
            tap.push(1, 2, |_, channel| [0.5, -1.0][channel]);
            assert_eq!((samples(&inlet), inlet.take_peak()), (vec![sample], peak), "channel {picked:?}");
        }
    }

    #[test]
    fn samples_that_are_not_numbers_become_silence() {
        let inlet = listening();
        let mut tap = inlet.connect(8_000, 1);
        tap.push_mono(&[f32::NAN, 0.5, f32::INFINITY]);
        assert_eq!((samples(&inlet), inlet.take_peak()), (vec![0.0, 0.5, 0.0], 0.5));
    }

    #[test]
    fn what_does_not_fit_is_counted_and_reported_where_it_fell_out() {
        let inlet = listening();
        let mut tap = inlet.connect(8_000, 1);
        tap.push_mono(&[0.1; LEAST_RING_SAMPLES]);
        tap.push_mono(&[0.2; 3_000]);
        tap.push_mono(&[0.2; 1_000]);
        let mut most = vec![0.0; LEAST_RING_SAMPLES - 2];
        inlet.read(&mut most);
        tap.push_mono(&[0.3]);

        assert_eq!(samples(&inlet), [0.1, 0.1]);
        assert_eq!(inlet.read(&mut most), Arrival::Break { dropped_s: 0.5 });
        assert_eq!(samples(&inlet), [0.3]);
    }

    #[test]
    fn nothing_is_kept_while_no_one_listens() {
        let inlet = Inlet::default();
        let mut tap = inlet.connect(8_000, 1);
        tap.push_mono(&[0.5]);
        assert_eq!((inlet.read(&mut [0.0]), inlet.take_peak()), (Arrival::Nothing, 0.0));
    }

    #[test]
    fn a_stream_is_read_to_its_end_before_the_next() {
        let inlet = listening();
        inlet.connect(8_000, 1).push_mono(&[0.1]);
        let mut second = inlet.connect(48_000, 1);
        second.push_mono(&[0.2]);
        let arrivals = [(); 4].map(|()| inlet.read(&mut [0.0; 8]));
        let one_at = |rate_hz| Arrival::Samples { count: 1, rate_hz };
        assert_eq!(arrivals, [one_at(8_000), Arrival::Break { dropped_s: 0.0 }, one_at(48_000), Arrival::Nothing]);
    }
}
