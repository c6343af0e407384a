//! An output device that plays what it is given, and says how much of it has been played.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use cpal::traits::DeviceTrait;
use cpal::{FromSample, SizedSample, StreamConfig};
use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use super::devices::{OPEN_TIMEOUT, Vitals, Watched, with_sample_type};
use super::{Direction, SoundSystem};
use crate::signal::Resampler;

/// About 20 ms: long enough not to crackle, and short enough for the picture, which moves a block at a time.
const BLOCK_FRAMES: u32 = 1_024;

pub(super) struct Speakers {
    stream: Watched,
    _system: SoundSystem,
    rate_hz: u32,
    resampler: Resampler,
    /// Resampled, and waiting for room in the ring.
    waiting: Vec<f32>,
    ring: HeapProd<f32>,
    written: u64,
}

impl Speakers {
    /// Opens the device with this id, or else the default, for mono sound at `from_hz`.
    pub fn open(id: Option<&str>, from_hz: u32) -> Option<Self> {
        let system = SoundSystem::connect();
        let (_, device) = system.find(Direction::Output, id).or_else(|| system.find(Direction::Output, None))?;
        let supported = device.default_output_config().ok()?;
        let rate_hz = supported.sample_rate();
        let mut ring = None;
        let stream = Watched::start(&supported, BLOCK_FRAMES, |config, vitals| {
            let (producer, consumer) = HeapRb::new(rate_hz as usize).split();
            ring = Some(producer);
            with_sample_type!(supported.sample_format(), build(&device, config, consumer, vitals))
        });
        let resampler = Resampler::new(from_hz, rate_hz);
        Some(Self {
            stream: stream.ok()?,
            _system: system,
            rate_hz,
            resampler,
            waiting: Vec::new(),
            ring: ring?,
            written: 0,
        })
    }

    pub fn queue(&mut self, samples: &[f32]) {
        self.resampler.push(samples, &mut self.waiting);
    }

    /// Keeps the device supplied. Returns how many seconds it has played, or `None` once it is gone.
    pub fn advance(&mut self) -> Option<f64> {
        let count = self.ring.push_slice(&self.waiting);
        self.waiting.drain(..count);
        self.written += count as u64;
        let played = self.written - self.ring.occupied_len() as u64;
        self.stream.is_alive().then(|| played as f64 / f64::from(self.rate_hz))
    }
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut ring: HeapCons<f32>,
    vitals: &Arc<Vitals>,
) -> Result<cpal::Stream, cpal::Error> {
    let channels = usize::from(config.channels);
    let its_vitals = vitals.clone();
    let callback = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
        its_vitals.callbacks.fetch_add(1, Ordering::Relaxed);
        for frame in samples.chunks_mut(channels) {
            frame.fill(T::from_sample(ring.try_pop().unwrap_or(0.0)));
        }
    };
    device.build_output_stream(config, callback, vitals.on_error(), OPEN_TIMEOUT)
}
