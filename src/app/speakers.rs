//! An output device that plays what it is given, and says how much of it has been played.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use cpal::traits::DeviceTrait;
use cpal::{FromSample, SizedSample, StreamConfig};

use super::devices::{OPEN_TIMEOUT, Vitals, Watched, with_sample_type};
use super::{Direction, SoundSystem};
use crate::live::{Outlet, Output, Spout};

/// About 20 ms: long enough not to crackle, and short enough for the picture, which moves a block at a time.
const BLOCK_FRAMES: u32 = 1_024;

pub(super) struct Speakers {
    stream: Watched,
    output: Box<dyn Output>,
}

impl Speakers {
    /// Opens the device with this id, or else the default, for mono sound at `from_hz`.
    pub fn open(id: Option<&str>, from_hz: u32) -> Option<Self> {
        let (system, outlet) = (SoundSystem::connect(), Outlet::default());
        let (_, device) = system.find(Direction::Output, id).or_else(|| system.find(Direction::Output, None))?;
        let supported = device.default_output_config().ok()?;
        let stream = Watched::start(&supported, BLOCK_FRAMES, |config, vitals| {
            let spout = outlet.connect(config.sample_rate);
            with_sample_type!(supported.sample_format(), build(&device, config, spout, vitals))
        });
        Some(Self { stream: stream.ok()?, output: outlet.open(from_hz)? })
    }
}

impl Output for Speakers {
    fn queue(&mut self, samples: &[f32]) {
        self.output.queue(samples);
    }

    fn advance(&mut self) -> Option<f64> {
        self.output.advance().filter(|_| self.stream.is_alive())
    }
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut spout: Spout,
    vitals: &Arc<Vitals>,
) -> Result<cpal::Stream, cpal::Error> {
    let channels = usize::from(config.channels);
    let its_vitals = vitals.clone();
    let callback = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
        its_vitals.callbacks.fetch_add(1, Ordering::Relaxed);
        samples.fill(T::EQUILIBRIUM);
        spout.pour(samples.len() / channels, |frame, sample| {
            samples[frame * channels..][..channels].fill(T::from_sample(sample));
        });
    };
    device.build_output_stream(config, callback, vitals.on_error(), OPEN_TIMEOUT)
}
