//! Opus, the codec of voice notes and of browsers' recordings. Symphonia finds its packets but has no decoder for it.

use opus_pure::{MAX_PACKET_SAMPLES, OpusDecoder};
use symphonia::core::packet::Packet;

use super::{Block, Cause, unsupported_format};

/// Whatever was recorded, Opus counts its time at this rate.
pub(super) const RATE_HZ: u32 = 48_000;

pub(super) struct Decoder {
    codec: Box<OpusDecoder>,
    decoded: Vec<f32>,
    /// What is left of the encoder's delay, which is not part of the recording.
    pub frames_to_skip: usize,
}

impl Decoder {
    /// `head` is the identification header of RFC 7845.
    pub fn new(head: &[u8]) -> Result<Self, Cause> {
        let damaged = || Cause::Malformed("the file is damaged: its Opus header is incomplete".into());
        let &[version, channels, skip_0, skip_1, _, _, _, _, gain_0, gain_1, family, ref mapping @ ..] =
            head.get(8..).unwrap_or_default()
        else {
            return Err(damaged());
        };
        if channels > 2 || family != 0 && mapping.first() != Some(&1) {
            return Err(unsupported_format("surround Opus"));
        }
        // MP4 has its own version of the header, with the bytes the other way round.
        let number = if version == 0 { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut codec = Box::new(OpusDecoder::new(RATE_HZ as i32, channels.into()).map_err(|_| damaged())?);
        codec.gain_q8 = number([gain_0, gain_1]).cast_signed().into();
        let decoded = vec![0.0; MAX_PACKET_SAMPLES * usize::from(channels)];
        Ok(Self { codec, decoded, frames_to_skip: number([skip_0, skip_1]).into() })
    }

    /// Gives `None` for a damaged packet.
    pub fn decode(&mut self, packet: &Packet, block: &mut Block) -> Option<()> {
        // For an empty packet, the codec would make up a sound.
        let data = Some(&packet.data).filter(|data| !data.is_empty())?;
        let frames = self.codec.decode(data, MAX_PACKET_SAMPLES, &mut self.decoded).ok()?;
        let end = frames.saturating_sub(packet.trim_end.get() as usize);
        let start = self.frames_to_skip.min(end);
        self.frames_to_skip -= start;
        block.channels = self.codec.channels();
        block.samples.extend_from_slice(&self.decoded[start * block.channels..end * block.channels]);
        Some(())
    }
}
