//! The computer's sound devices: listing them, finding one, and opening a stream that is watched for signs of life.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, StreamConfig, SupportedBufferSize, SupportedStreamConfig};

use crate::live::lock;
use crate::ui::Device;

/// About 10 ms. Left to itself, a sound server may hand over two seconds at a time.
pub(super) const INPUT_BLOCK_FRAMES: u32 = 512;
/// An unplugged device may simply stop calling back. One that has just been woken can take two seconds to begin.
const SILENT_DEVICE: Duration = Duration::from_secs(3);
pub(super) const OPEN_TIMEOUT: Option<Duration> = Some(Duration::from_secs(3));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
}

/// A connection to the sound system. Ask for it anew after a failure, since a sound server may have restarted.
#[derive(Clone)]
pub struct SoundSystem(Arc<cpal::Host>);

impl SoundSystem {
    /// A connection to PulseAudio stays open when it is dropped, and the server takes only 64 from all programs
    /// together. So one is used for as long as it works.
    pub fn connect() -> Self {
        static SHARED: Mutex<Option<SoundSystem>> = Mutex::new(None);
        #[cfg(target_os = "linux")]
        {
            super::pulse::provide_cookie();
            // With no sound card, ALSA would print a page of errors at every look for one.
            alsa::Output::local_error_handler().ok();
        }
        let mut shared = lock(&SHARED);
        shared.take_if(|system| system.is_alsa() || system.0.devices().is_err());
        shared.get_or_insert_with(|| Self(Arc::new(cpal::default_host()))).clone()
    }

    /// The devices that a user would recognise.
    pub fn list(&self, direction: Direction) -> Vec<Device> {
        let mut devices: Vec<Device> = self.all(direction).into_iter().map(|(device, _)| device).collect();
        if self.is_alsa() {
            // ALSA offers each card many times over, and its plugins as if they were devices.
            let numbered =
                |id: &str| id.split_once("CARD=").is_some_and(|(_, card)| card.starts_with(char::is_numeric));
            devices.retain(|device| device.id.starts_with("plughw:") && !numbered(&device.id));
            // It has a default whether or not there is anything behind it.
            let opens = |(_, device): &(Device, cpal::Device)| match direction {
                Direction::Input => device.default_input_config().is_ok(),
                Direction::Output => device.default_output_config().is_ok(),
            };
            devices.splice(0..0, self.find(direction, None).filter(opens).map(|(device, _)| device));
        }
        devices.retain(|device| !is_monitor(device));
        devices
    }

    /// The system's default, unless that is only a copy of what the speakers play, as it is with no microphone.
    pub fn default_device(&self, direction: Direction) -> Option<Device> {
        self.find(direction, None).map(|(device, _)| device)
    }

    /// The device with this id, or the default.
    pub(super) fn find(&self, direction: Direction, id: Option<&str>) -> Option<(Device, cpal::Device)> {
        if let Some(id) = id {
            return self
                .all(direction)
                .into_iter()
                .chain(self.find(direction, None))
                .find(|(device, _)| device.id == id);
        }
        let default = match direction {
            Direction::Input => self.0.default_input_device(),
            Direction::Output => self.0.default_output_device(),
        };
        let real = |(device, _): &(Device, _)| !is_monitor(device);
        let default = described(default?)?;
        if real(&default) { Some(default) } else { self.all(direction).into_iter().find(real) }
    }

    /// Whether a device that is in use can be looked up again. ALSA would try to open it, and find it busy.
    pub(super) fn can_recheck(&self) -> bool {
        !self.is_alsa()
    }

    #[cfg(target_os = "linux")]
    pub(super) fn is_pulseaudio(&self) -> bool {
        self.0.id() == cpal::HostId::PulseAudio
    }

    fn is_alsa(&self) -> bool {
        self.0.id().name().eq_ignore_ascii_case("alsa")
    }

    fn all(&self, direction: Direction) -> Vec<(Device, cpal::Device)> {
        let goes_this_way = |device: &cpal::Device| match direction {
            Direction::Input => device.supports_input(),
            Direction::Output => device.supports_output(),
        };
        self.0.devices().into_iter().flatten().filter(goes_this_way).filter_map(described).collect()
    }
}

fn described(device: cpal::Device) -> Option<(Device, cpal::Device)> {
    Some((Device { id: device.id().ok()?.id().to_owned(), name: device.description().ok()?.name().to_owned() }, device))
}

fn is_monitor(device: &Device) -> bool {
    device.id.ends_with(".monitor")
}

/// What a stream's callbacks tell the thread that owns it.
#[derive(Default)]
pub(super) struct Vitals {
    pub callbacks: AtomicU64,
    /// The device lost some sound.
    pub overrun: AtomicBool,
    failed: AtomicBool,
}

impl Vitals {
    pub fn on_error(self: &Arc<Self>) -> impl FnMut(cpal::Error) + Send + 'static {
        let vitals = self.clone();
        move |error| match error.kind() {
            ErrorKind::Xrun | ErrorKind::DeviceChanged => vitals.overrun.store(true, Ordering::Relaxed),
            ErrorKind::RealtimeDenied => {}
            _ => vitals.failed.store(true, Ordering::Relaxed),
        }
    }
}

/// A running stream.
pub(super) struct Watched {
    _stream: Box<dyn Any>,
    vitals: Arc<Vitals>,
    last_seen: (u64, Instant),
}

impl Watched {
    pub fn new(stream: impl Any, vitals: Arc<Vitals>) -> Self {
        Self { _stream: Box::new(stream), vitals, last_seen: (0, Instant::now()) }
    }

    /// Has `build` make a stream with blocks of `frames`, or with the device's own if it refuses those, and starts it.
    pub fn start(
        supported: &SupportedStreamConfig,
        frames: u32,
        mut build: impl FnMut(StreamConfig, &Arc<Vitals>) -> Result<cpal::Stream, cpal::Error>,
    ) -> Result<Self, cpal::Error> {
        let frames = match *supported.buffer_size() {
            SupportedBufferSize::Range { min, max } => frames.max(min).min(max),
            SupportedBufferSize::Unknown => frames,
        };
        let vitals = Arc::default();
        let short = StreamConfig { buffer_size: BufferSize::Fixed(frames), ..supported.config() };
        let stream = build(short, &vitals).or_else(|_| build(supported.config(), &vitals))?;
        stream.play()?;
        Ok(Self::new(stream, vitals))
    }

    pub fn is_alive(&mut self) -> bool {
        let callbacks = self.vitals.callbacks.load(Ordering::Relaxed);
        if callbacks != self.last_seen.0 {
            self.last_seen = (callbacks, Instant::now());
        }
        !self.vitals.failed.load(Ordering::Relaxed) && self.last_seen.1.elapsed() < SILENT_DEVICE
    }
}

/// Calls the generic function `$build` with the sample type that `$format` names.
macro_rules! with_sample_type {
    ($format:expr, $build:ident($($argument:expr),*)) => {
        match $format {
            cpal::SampleFormat::U8 => $build::<u8>($($argument),*),
            cpal::SampleFormat::I16 => $build::<i16>($($argument),*),
            cpal::SampleFormat::U16 => $build::<u16>($($argument),*),
            cpal::SampleFormat::I24 => $build::<cpal::I24>($($argument),*),
            cpal::SampleFormat::I32 => $build::<i32>($($argument),*),
            _ => $build::<f32>($($argument),*),
        }
    };
}
pub(super) use with_sample_type;
