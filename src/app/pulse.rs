//! Records from PulseAudio or PipeWire. For short blocks cpal also asks the server for a queue of just one block, and a
//! busy computer then loses a tenth of the sound without a word. This asks for short blocks and the usual long queue.

use std::ffi::CString;

use cpal::ErrorKind;
use futures::executor::block_on;
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{RecordStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{Client, RecordStream};

use super::devices::{INPUT_BLOCK_FRAMES, Watched};
use super::microphone::Capture;
use crate::formats::audio::{Resolution, WavFormat};
use crate::live::Inlet;

pub(super) fn record(source: &str, inlet: &Inlet) -> Result<Watched, cpal::Error> {
    let name = CString::new(source).map_err(|_| ErrorKind::DeviceNotAvailable)?;
    let client = Client::from_env(c"voicemap")?;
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
    let mut capture = Capture::new(inlet, format, &vitals);
    let callback = move |bytes: &[u8]| capture.take(bytes.as_chunks().0, f32::from_le_bytes);
    let stream: RecordStream = block_on(client.create_record_stream(parameters, callback))?;
    Ok(Watched::new((stream, client), vitals))
}
