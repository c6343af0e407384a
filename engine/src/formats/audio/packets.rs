//! FLAC, Ogg, MP3, M4A, WebM, AIFF and ADPCM WAV, which Symphonia takes apart packet by packet.

use std::fs::File;
use std::io::{ErrorKind, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters, AudioDecoder, well_known as codecs};
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::{FormatReader, TrackType, probe::Hint, well_known as containers};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;

use super::{Block, Cause, Source, cut_short_warning, lead_in, opus, unsupported_format};
use crate::formats::limits;

/// A header's length can be off by the encoder's padding, which is up to a packet.
const LENGTH_TOLERANCE_FRAMES: u64 = 1152;

pub(super) struct Reader {
    container: Box<dyn FormatReader>,
    track: Track,
    /// Decoded on opening, to show that the file can be read.
    first_block: Option<Block>,
    frames_read: u64,
    damaged_frames: u64,
    /// The length of the latest packet if it was damaged. If nothing follows, that is where the file was cut.
    gap_frames: usize,
    ending: Option<Ending>,
    /// The silence that an AAC encoder put first. It counts among `frames_read`, and is no part of the recording.
    lead_in_frames: u64,
}

#[derive(PartialEq)]
enum Ending {
    Complete,
    CutShort,
}

enum Decoder {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(opus::Decoder),
}

impl Decoder {
    fn new(parameters: &AudioCodecParameters) -> Result<Self, Cause> {
        // A decoder allocates for every channel.
        limits::check(parameters.channels.as_ref().map_or(0, |all| all.count()), limits::CHANNELS, "channels")?;
        if parameters.codec == codecs::CODEC_ID_OPUS {
            return opus::Decoder::new(parameters.extra_data.as_deref().unwrap_or_default()).map(Self::Opus);
        }
        match symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()) {
            Ok(decoder) => Ok(Self::Symphonia(decoder)),
            Err(SymphoniaError::Unsupported(_)) => Err(unsupported_format(match parameters.codec {
                codecs::CODEC_ID_AAC => "high-efficiency or surround AAC",
                codecs::CODEC_ID_AC3 | codecs::CODEC_ID_EAC3 => "Dolby Digital",
                _ => "an uncommon kind of compressed",
            })),
            Err(error) => Err(explain(error)),
        }
    }

    /// Fills an empty `block`, and gives its rate, or `None` if the packet is damaged.
    fn decode(&mut self, packet: &Packet, block: &mut Block) -> Option<u32> {
        match self {
            Self::Opus(decoder) => decoder.decode(packet, block).map(|()| opus::RATE_HZ),
            Self::Symphonia(decoder) => {
                // Damage can also look like a feature that the decoder lacks.
                let audio = decoder.decode(packet).ok()?;
                audio.copy_to_vec_interleaved(&mut block.samples);
                block.channels = audio.num_planes();
                Some(audio.spec().rate())
            }
        }
    }
}

struct Track {
    id: u32,
    codec: AudioCodecId,
    decoder: Decoder,
    rate_hz: u32,
    /// A container may count time in other ticks than samples.
    frames_per_tick: f64,
    frames: Option<u64>,
    length_is_exact: bool,
}

impl Track {
    fn find(container: &dyn FormatReader) -> Result<Self, Cause> {
        let (track, parameters) = container
            .default_track(TrackType::Audio)
            .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
            .ok_or_else(|| Cause::Unsupported("the file holds no sound that voicemap can read".into()))?;
        let decoder = Decoder::new(parameters)?;
        let (rate_hz, skipped_frames) = match &decoder {
            Decoder::Symphonia(decoder) => (decoder.codec_params().sample_rate.unwrap_or(0), 0),
            Decoder::Opus(decoder) => (opus::RATE_HZ, decoder.frames_to_skip as u64),
        };
        let tick_s = track.time_base.map(|base| f64::from(base.numer.get()) / f64::from(base.denom.get()));
        // These are bare runs of packets: unless an encoder's tag is there, the length is a guess from the bit rate.
        let bare = [containers::FORMAT_ID_MP3, containers::FORMAT_ID_ADTS].contains(&container.format_info().format);
        Ok(Self {
            id: track.id,
            codec: parameters.codec,
            decoder,
            rate_hz,
            frames_per_tick: tick_s.map_or(1.0, |tick_s| tick_s * f64::from(rate_hz)),
            frames: track.num_frames.map(|frames| frames.saturating_sub(skipped_frames)).filter(|&frames| frames > 0),
            length_is_exact: !bare || track.delay.is_some(),
        })
    }

    fn frames_in(&self, ticks: u64) -> usize {
        (ticks as f64 * self.frames_per_tick).round() as usize
    }
}

impl Reader {
    pub fn new(mut file: File) -> Result<Self, Cause> {
        let lead_in_ticks = lead_in::ticks(&file).unwrap_or(0);
        // Symphonia checks AIFF and M4A files against their length, unless it is not allowed to seek.
        file.rewind()?;
        let mut reader = contained(|| Self::start(Box::new(file.try_clone()?))).or_else(|cause| {
            file.rewind()?;
            contained(|| Self::start(Box::new(ReadOnlySource::new(file)))).map_err(|_| cause)
        })?;
        if reader.track.codec == codecs::CODEC_ID_AAC {
            reader.lead_in_frames = reader.track.frames_in(lead_in_ticks) as u64;
        }
        Ok(reader)
    }

    fn start(source: Box<dyn MediaSource>) -> Result<Self, Cause> {
        let stream = MediaSourceStream::new(source, Default::default());
        let container = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(explain)?;
        let track = Track::find(container.as_ref())?;
        let mut reader = Self {
            container,
            track,
            first_block: None,
            frames_read: 0,
            damaged_frames: 0,
            gap_frames: 0,
            ending: None,
            lead_in_frames: 0,
        };
        let mut block = Block::default();
        reader.first_block = reader.read(&mut block)?.then_some(block);
        Ok(reader)
    }

    /// Decodes the next packet into `block`, which stays empty if the packet holds no samples for us.
    fn decode_next(&mut self, block: &mut Block) -> Result<(), Cause> {
        let packet = match self.container.next_packet() {
            Ok(Some(packet)) if packet.track_id == self.track.id => packet,
            Ok(Some(_)) => return Ok(()),
            Ok(None) => {
                let promised = self.track.frames.filter(|_| self.track.length_is_exact).unwrap_or(0);
                let whole = self.gap_frames == 0 && self.frames_read + LENGTH_TOLERANCE_FRAMES >= promised;
                return self.end(if whole { Ending::Complete } else { Ending::CutShort });
            }
            // Ogg files can be joined end to end.
            Err(SymphoniaError::ResetRequired) => {
                self.track = Track { rate_hz: self.track.rate_hz, ..Track::find(self.container.as_ref())? };
                return Ok(());
            }
            Err(SymphoniaError::IoError(error)) if error.kind() != ErrorKind::UnexpectedEof => return Err(error.into()),
            // A browser writes WebM as it records, with no length and no end mark.
            Err(SymphoniaError::IoError(_)) if self.is_open_ended() => return self.end(Ending::Complete),
            Err(_) => return self.end(Ending::CutShort),
        };
        let gap_frames = std::mem::take(&mut self.gap_frames);
        match self.track.decoder.decode(&packet, block) {
            Some(rate_hz) if rate_hz != self.track.rate_hz => {
                return Err(Cause::Unsupported("the sample rate changes within the file; convert it to WAV".into()));
            }
            Some(_) => {}
            None => {
                self.gap_frames = self.track.frames_in(packet.dur.get()).clamp(1, u16::MAX.into());
                block.channels = 1;
            }
        }
        // Silence in place of a damaged packet keeps what follows at its right time.
        block.samples.splice(..0, std::iter::repeat_n(0.0, gap_frames * block.channels));
        self.damaged_frames += gap_frames as u64;
        self.frames_read += (block.samples.len() / block.channels.max(1)) as u64;
        Ok(())
    }

    fn is_open_ended(&self) -> bool {
        self.container.format_info().format == containers::FORMAT_ID_MKV
            && self.container.media_info().duration.is_none()
    }

    fn end(&mut self, ending: Ending) -> Result<(), Cause> {
        if self.frames_read == self.damaged_frames && (self.damaged_frames > 0 || ending == Ending::CutShort) {
            return Err(Cause::Malformed("the file is damaged: none of its sound can be decoded".into()));
        }
        self.ending = Some(ending);
        Ok(())
    }
}

impl Source for Reader {
    fn rate_hz(&self) -> u32 {
        self.track.rate_hz
    }

    fn frames(&self) -> Option<u64> {
        self.track.frames.map(|frames| frames.saturating_sub(self.lead_in_frames))
    }

    fn read(&mut self, block: &mut Block) -> Result<bool, Cause> {
        block.samples.clear();
        while block.samples.is_empty() && (self.first_block.is_some() || self.ending.is_none()) {
            match self.first_block.take() {
                Some(first) => *block = first,
                None => contained(|| self.decode_next(block))?,
            }
            let recorded_frames = self.frames_read.saturating_sub(self.lead_in_frames) as usize;
            block.samples.drain(..block.samples.len().saturating_sub(recorded_frames * block.channels));
        }
        Ok(!block.samples.is_empty())
    }

    fn warning(&self) -> Option<String> {
        if self.ending == Some(Ending::CutShort) {
            return Some(cut_short_warning(self.frames_read.saturating_sub(self.lead_in_frames), self.rate_hz()));
        }
        let damaged_s = self.damaged_frames as f64 / f64::from(self.rate_hz());
        (self.damaged_frames > 0).then(|| format!("{damaged_s:.2} s of the file are damaged and were read as silence"))
    }
}

/// A damaged index can make Symphonia panic, which must cost one file and not a whole batch.
fn contained<T>(work: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Cause::Malformed("the file is damaged".into())))
}

fn explain(error: SymphoniaError) -> Cause {
    match error {
        SymphoniaError::IoError(error) => error.into(),
        SymphoniaError::Unsupported(detail) if detail.contains("probe") => {
            Cause::Unsupported("this is not a WAV, FLAC, Ogg, Opus, MP3, M4A, WebM or AIFF recording".into())
        }
        SymphoniaError::Unsupported(detail) => {
            Cause::Unsupported(format!("the file is unfinished or of a kind that voicemap cannot read ({detail})"))
        }
        other => Cause::Malformed(format!("the file is damaged ({other})")),
    }
}
