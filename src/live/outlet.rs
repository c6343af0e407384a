//! The way from a sound that the user asked for to an audio thread, whose end never allocates, locks or waits.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use super::lock;
use crate::signal::Resampler;

/// A host's largest blocks at a low rate fit several times.
const RING_SAMPLES: usize = 1 << 16;
/// An audio thread that takes nothing for this long has stopped. A device that has just been woken can take two seconds.
const STALL: Duration = Duration::from_secs(3);

/// Something that plays one mono sound. Dropping it ends the sound.
pub trait Output {
    fn queue(&mut self, samples: &[f32]);
    /// Keeps the device supplied. Returns how many seconds it has played, or `None` once it is gone.
    fn advance(&mut self) -> Option<f64>;
}

/// Opens an output for sound at a rate, or says why it cannot. It is called on the thread that plays.
pub type OpenOutput = Arc<dyn Fn(u32) -> Result<Box<dyn Output>, String> + Send + Sync>;

/// Where sound goes out. It outlives the streams that are connected to it.
#[derive(Clone, Default)]
pub struct Outlet(Arc<Mutex<Option<Arc<Pipe>>>>);

struct Pipe {
    rate_hz: u32,
    /// With how many samples have gone into it. The audio thread never takes this lock.
    ring: Mutex<(HeapProd<f32>, u64)>,
    /// The samples up to this one belong to a sound that has been stopped.
    stale: Arc<AtomicU64>,
}

/// The audio thread's end of one stream.
pub struct Spout {
    ring: HeapCons<f32>,
    read: u64,
    stale: Arc<AtomicU64>,
}

impl Outlet {
    /// Begins a stream, which starts silent. This allocates.
    pub fn connect(&self, rate_hz: u32) -> Spout {
        let ((producer, ring), stale) = (HeapRb::new(RING_SAMPLES).split(), Arc::<AtomicU64>::default());
        *lock(&self.0) = Some(Arc::new(Pipe { rate_hz, ring: Mutex::new((producer, 0)), stale: stale.clone() }));
        Spout { ring, read: 0, stale }
    }

    /// An output for sound at `from_hz`, if a stream is connected. It ends with that stream.
    pub fn open(&self, from_hz: u32) -> Option<Box<dyn Output>> {
        let pipe = lock(&self.0).clone().filter(|pipe| lock(&pipe.ring).0.read_is_held())?;
        let (resampler, first) = (Resampler::new(from_hz, pipe.rate_hz), lock(&pipe.ring).1);
        Some(Box::new(Flow { pipe, resampler, waiting: Vec::new(), first, last_moved: (0, Instant::now()) }))
    }
}

impl Spout {
    /// Calls `put(frame, sample)` for as many of the next `frames` as there is sound for, which is mostly none.
    pub fn pour(&mut self, frames: usize, mut put: impl FnMut(usize, f32)) {
        let stale = self.stale.load(Ordering::Relaxed).saturating_sub(self.read);
        self.read += self.ring.skip(stale as usize) as u64;
        for (frame, sample) in (0..frames).zip(self.ring.pop_iter()) {
            put(frame, sample);
            self.read += 1;
        }
    }
}

/// One sound on its way.
struct Flow {
    pipe: Arc<Pipe>,
    resampler: Resampler,
    /// Resampled, and waiting for room in the ring.
    waiting: Vec<f32>,
    /// How many samples had gone into the ring before this sound.
    first: u64,
    last_moved: (u64, Instant),
}

impl Output for Flow {
    fn queue(&mut self, samples: &[f32]) {
        self.resampler.push(samples, &mut self.waiting);
    }

    fn advance(&mut self) -> Option<f64> {
        let (ring, written) = &mut *lock(&self.pipe.ring);
        let count = ring.push_slice(&self.waiting);
        self.waiting.drain(..count);
        *written += count as u64;
        let played = (*written - ring.occupied_len() as u64).saturating_sub(self.first);
        if played != self.last_moved.0 || ring.is_empty() {
            self.last_moved = (played, Instant::now());
        }
        let is_alive = ring.read_is_held() && self.last_moved.1.elapsed() < STALL;
        is_alive.then(|| played as f64 / f64::from(self.pipe.rate_hz))
    }
}

impl Drop for Flow {
    fn drop(&mut self) {
        self.pipe.stale.store(lock(&self.pipe.ring).1, Ordering::Relaxed);
    }
}
