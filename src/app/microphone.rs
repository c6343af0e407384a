//! A microphone feeding an inlet. It has no way to the speakers.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use cpal::traits::DeviceTrait;
use cpal::{FromSample, SampleFormat, SizedSample, StreamConfig};

use super::devices::{INPUT_BLOCK_FRAMES, OPEN_TIMEOUT, Vitals, Watched, with_sample_type};
use super::{Direction, SoundSystem};
use crate::formats::audio::{Resolution, WavFormat};
use crate::live::{Inlet, Tap};
use crate::ui::Device;

const RECHECK: Duration = Duration::from_secs(1);
/// Windows refuses to open a microphone that is not allowed. macOS mostly opens it, and gives silence.
const WHY_REFUSED: &str = if cfg!(any(windows, target_os = "macos")) {
    "\nAllow voicemap to use it in the system’s settings, under Privacy & Security → Microphone, and close any other \
     program that has it to itself."
} else {
    ""
};

#[derive(Debug, thiserror::Error)]
pub enum MicrophoneError {
    #[error("no microphone was found")]
    Missing,
    #[error("“{name}” cannot be opened: {cause}{WHY_REFUSED}")]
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
        let stream = match () {
            #[cfg(target_os = "linux")]
            () if system.is_pulseaudio() => super::pulse::record(&device.id, inlet),
            () => record(&handle, inlet),
        };
        match stream {
            Ok(stream) => Ok(Self { device, stream, system, wanted: id.map(str::to_owned), checked: Instant::now() }),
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

/// What a microphone's callback holds.
pub(super) struct Capture {
    tap: Tap,
    channels: usize,
    vitals: Arc<Vitals>,
}

impl Capture {
    pub fn new(inlet: &Inlet, format: WavFormat, vitals: &Arc<Vitals>) -> Self {
        Self { tap: inlet.connect_device(format), channels: format.channels, vitals: vitals.clone() }
    }

    pub fn take<T: Copy>(&mut self, interleaved: &[T], to_float: impl Fn(T) -> f32) {
        self.vitals.callbacks.fetch_add(1, Ordering::Relaxed);
        if self.vitals.overrun.swap(false, Ordering::Relaxed) {
            self.tap.interrupt();
        }
        let channels = self.channels;
        self.tap.push(interleaved.len() / channels, channels, |frame, channel| {
            to_float(interleaved[frame * channels + channel])
        });
    }
}

fn record(device: &cpal::Device, inlet: &Inlet) -> Result<Watched, cpal::Error> {
    let supported = device.default_input_config()?;
    Watched::start(&supported, INPUT_BLOCK_FRAMES, |config, vitals| {
        with_sample_type!(supported.sample_format(), build(device, config, inlet, vitals))
    })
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
    let resolution = match T::FORMAT {
        SampleFormat::U8 | SampleFormat::I16 | SampleFormat::U16 => Resolution::Bits16,
        SampleFormat::I24 => Resolution::Bits24,
        _ => Resolution::Float,
    };
    let format = WavFormat { rate_hz: config.sample_rate, channels: config.channels.into(), resolution };
    let mut capture = Capture::new(inlet, format, vitals);
    let callback = move |samples: &[T], _: &cpal::InputCallbackInfo| capture.take(samples, T::to_sample);
    device.build_input_stream(config, callback, vitals.on_error(), OPEN_TIMEOUT)
}
