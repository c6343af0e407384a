//! A microphone feeding an inlet. It has no way to the speakers.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use cpal::traits::DeviceTrait;
use cpal::{FromSample, SizedSample, StreamConfig};

use super::devices::{OPEN_TIMEOUT, Vitals, Watched, with_sample_type};
use super::{Direction, SoundSystem};
use crate::live::Inlet;
use crate::ui::Device;

const RECHECK: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum MicrophoneError {
    #[error("no microphone was found")]
    Missing,
    #[error("“{name}” cannot be opened: {cause}")]
    Unusable { name: String, cause: cpal::Error },
}

pub struct Microphone {
    pub device: Device,
    stream: Watched,
    system: SoundSystem,
    wanted: Option<String>,
    checked: Instant,
}

impl Microphone {
    /// Opens the device with this id, or the default.
    pub fn open(system: SoundSystem, id: Option<&str>, inlet: &Inlet) -> Result<Self, MicrophoneError> {
        let (device, handle) = system.find(Direction::Input, id).ok_or(MicrophoneError::Missing)?;
        let stream = handle.default_input_config().and_then(|supported| {
            Watched::start(&supported, |config, vitals| {
                with_sample_type!(supported.sample_format(), build(&handle, config, inlet, vitals))
            })
        });
        match stream {
            Ok(stream) => Ok(Self { device, stream, system, wanted: id.map(str::to_owned), checked: Instant::now() }),
            // ALSA has a default device whether or not there is a card behind it.
            Err(_) if system.list(Direction::Input).is_empty() => Err(MicrophoneError::Missing),
            Err(cause) => Err(MicrophoneError::Unusable { name: device.name, cause }),
        }
    }

    /// Whether sound still comes, and from this device: when one is unplugged, a sound server moves its streams to
    /// another without a word.
    pub fn is_connected(&mut self) -> bool {
        if !self.stream.is_alive() {
            return false;
        }
        if !self.system.can_recheck() || self.checked.elapsed() < RECHECK {
            return true;
        }
        self.checked = Instant::now();
        self.system
            .find(Direction::Input, self.wanted.as_deref())
            .is_some_and(|(device, _)| device.id == self.device.id)
    }
}

fn build<T: SizedSample>(
    device: &cpal::Device,
    config: StreamConfig,
    inlet: &Inlet,
    vitals: &Arc<Vitals>,
) -> Result<cpal::Stream, cpal::Error>
where
    f32: FromSample<T>,
{
    let channels = usize::from(config.channels);
    let mut tap = inlet.connect(config.sample_rate, channels);
    let its_vitals = vitals.clone();
    let callback = move |samples: &[T], _: &cpal::InputCallbackInfo| {
        its_vitals.callbacks.fetch_add(1, Ordering::Relaxed);
        if its_vitals.overrun.swap(false, Ordering::Relaxed) {
            tap.interrupt();
        }
        tap.push(samples.len() / channels, channels, |frame, channel| samples[frame * channels + channel].to_sample());
    };
    device.build_input_stream(config, callback, vitals.on_error(), OPEN_TIMEOUT)
}
