//! Records from PulseAudio or PipeWire. For short blocks cpal also asks the server for a queue of just one block, and a
//! busy computer then loses a tenth of the sound without a word. This asks for short blocks and the usual long queue.

use std::ffi::CString;
use std::io::Read;
use std::sync::{Arc, Mutex};

use cpal::ErrorKind;
use futures::executor::block_on;
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{RecordStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{Client, RecordStream};

use super::devices::{INPUT_BLOCK_FRAMES, Watched};
use super::microphone::Capture;
use crate::formats::audio::{Resolution, WavFormat};
use crate::formats::write_private_atomically;
use crate::live::{Inlet, lock};

const COOKIE_BYTES: u64 = 256;

/// The same for every stream while it works, for the reason that [`super::SoundSystem::connect`] gives.
fn client() -> Result<Client, cpal::Error> {
    static SHARED: Mutex<Option<Client>> = Mutex::new(None);
    let mut shared = lock(&SHARED);
    let working = shared.take().filter(|client| block_on(client.server_info()).is_ok());
    Ok(shared.insert(working.map_or_else(|| Client::from_env(c"voicemap"), Ok)?).clone())
}

/// A server turns away a client that has no cookie, even if it would take any. PulseAudio's own library makes one for a
/// new user, and the one used here does not.
pub(super) fn provide_cookie() -> Option<()> {
    pulseaudio::socket_path_from_env().filter(|_| pulseaudio::cookie_path_from_env().is_none())?;
    let folder = std::env::home_dir()?.join(".config/pulse");
    std::fs::create_dir_all(&folder).ok()?;
    // A server that this user starts later takes it as its secret, so it must be truly random.
    let mut random = std::fs::File::open("/dev/urandom").ok()?.take(COOKIE_BYTES);
    write_private_atomically(&folder.join("cookie"), |file| std::io::copy(&mut random, file).map(drop)).ok()
}

pub(super) fn record(source: &str, inlet: &Inlet) -> Result<Watched, cpal::Error> {
    let name = CString::new(source).map_err(|_| ErrorKind::DeviceNotAvailable)?;
    let client = client()?;
    let info = block_on(client.source_info_by_name(name))?;
    let sample_spec = SampleSpec { format: SampleFormat::Float32Le, ..info.sample_spec };
    let fragment_size = INPUT_BLOCK_FRAMES * u32::from(sample_spec.channels) * size_of::<f32>() as u32;
    let parameters = RecordStreamParams {
        sample_spec,
        channel_map: info.channel_map,
        source_index: Some(info.index),
        buffer_attr: BufferAttr { fragment_size, ..Default::default() },
        // Moved to another source when its own is unplugged, the stream would put that one's sound into a take.
        flags: StreamFlags { adjust_latency: true, no_move: true, ..Default::default() },
        ..Default::default()
    };
    let vitals = Default::default();
    let resolution = match info.sample_spec.format {
        SampleFormat::S16Le | SampleFormat::S16Be | SampleFormat::U8 => Resolution::Bits16,
        SampleFormat::S24Le | SampleFormat::S24Be | SampleFormat::S24In32Le | SampleFormat::S24In32Be => {
            Resolution::Bits24
        }
        _ => Resolution::Float,
    };
    let format = WavFormat { rate_hz: sample_spec.sample_rate, channels: sample_spec.channels.into(), resolution };
    let capture = Arc::new(Mutex::new(Capture::new(inlet, format, &vitals)));
    // The client never drops the callback of a stream that the server has ended, and a take ends only with its tap.
    // Nothing else takes this lock.
    let lent = Arc::downgrade(&capture);
    let callback = move |bytes: &[u8]| {
        lent.upgrade().into_iter().for_each(|capture| lock(&capture).take(bytes.as_chunks().0, f32::from_le_bytes));
    };
    let stream: RecordStream = block_on(client.create_record_stream(parameters, callback))?;
    Ok(Watched::new((stream, capture), vitals))
}
