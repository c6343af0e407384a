//! FLAC, Ogg Vorbis, MP3, M4A, AIFF and compressed WAV, decoded packet by packet by Symphonia.

use std::fs::File;
use std::io::ErrorKind;

use symphonia::core::codecs::audio::{AudioDecoder, well_known as codecs};
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::{FormatReader, TrackType, probe::Hint, well_known as containers};
use symphonia::core::io::MediaSourceStream;

use super::{Block, Cause, Source, cut_short_warning, unsupported_format};

/// Encoders pad and trim by up to a few packets, so a smaller shortfall does not show that a file was cut.
const LENGTH_TOLERANCE_FRAMES: u64 = 4096;

pub(super) struct Reader {
    container: Box<dyn FormatReader>,
    track: Track,
    frames_read: u64,
    damaged_frames: u64,
    ending: Option<Ending>,
}

#[derive(PartialEq)]
enum Ending {
    Complete,
    CutShort,
}

struct Track {
    id: u32,
    decoder: Box<dyn AudioDecoder>,
    rate_hz: u32,
    frames: Option<u64>,
    length_is_exact: bool,
}

impl Track {
    fn find(container: &dyn FormatReader) -> Result<Self, Cause> {
        let (track, parameters) = container
            .default_track(TrackType::Audio)
            .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
            .ok_or_else(|| Cause::Unsupported("the file holds no sound that voicemap can read".into()))?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(
            |error| match (error, parameters.codec) {
                (SymphoniaError::Unsupported(_), codec) => unsupported_format(match codec {
                    codecs::CODEC_ID_OPUS => "Opus",
                    codecs::CODEC_ID_AAC => "high-efficiency or surround AAC",
                    codecs::CODEC_ID_AC3 | codecs::CODEC_ID_EAC3 => "Dolby Digital",
                    codecs::CODEC_ID_MP1 | codecs::CODEC_ID_MP2 => "MPEG layer 1 or 2",
                    _ => "an uncommon kind of compressed",
                }),
                (error, _) => explain(error),
            },
        )?;
        // These are bare runs of packets: unless an encoder's tag is there, the length is a guess from the bit rate.
        let bare = [containers::FORMAT_ID_MP3, containers::FORMAT_ID_ADTS].contains(&container.format_info().format);
        Ok(Self {
            id: track.id,
            rate_hz: decoder.codec_params().sample_rate.unwrap_or(0),
            decoder,
            frames: track.num_frames,
            length_is_exact: !bare || track.delay.is_some(),
        })
    }
}

impl Reader {
    pub fn new(file: File) -> Result<Self, Cause> {
        let stream = MediaSourceStream::new(Box::new(file), Default::default());
        let container = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(explain)?;
        let track = Track::find(container.as_ref())?;
        Ok(Self { container, track, frames_read: 0, damaged_frames: 0, ending: None })
    }

    /// Decodes the next packet into `block`, which stays empty if the packet holds no samples for us.
    fn decode_next(&mut self, block: &mut Block) -> Result<(), Cause> {
        let packet = match self.container.next_packet() {
            Ok(Some(packet)) if packet.track_id == self.track.id => packet,
            Ok(Some(_)) => return Ok(()),
            Ok(None) => {
                let promised = self.track.frames.filter(|_| self.track.length_is_exact).unwrap_or(0);
                let whole = self.frames_read + LENGTH_TOLERANCE_FRAMES >= promised;
                return self.end(if whole { Ending::Complete } else { Ending::CutShort });
            }
            // Ogg files can be joined end to end.
            Err(SymphoniaError::ResetRequired) => {
                self.track = Track { rate_hz: self.track.rate_hz, ..Track::find(self.container.as_ref())? };
                return Ok(());
            }
            Err(SymphoniaError::IoError(error)) if error.kind() != ErrorKind::UnexpectedEof => return Err(error.into()),
            Err(_) => return self.end(Ending::CutShort),
        };
        match self.track.decoder.decode(&packet) {
            Ok(audio) if audio.spec().rate() != self.track.rate_hz => {
                return Err(Cause::Unsupported("the sample rate changes within the file; convert it to WAV".into()));
            }
            Ok(audio) => {
                audio.copy_to_vec_interleaved(&mut block.samples);
                block.channels = audio.num_planes();
                self.frames_read += audio.frames() as u64;
            }
            // Silence in place of a damaged packet keeps what follows at its right time.
            Err(SymphoniaError::DecodeError(_) | SymphoniaError::IoError(_)) => {
                let frames = packet.dur.get().clamp(1, u64::from(u16::MAX));
                block.samples.resize(frames as usize, 0.0);
                block.channels = 1;
                self.frames_read += frames;
                self.damaged_frames += frames;
            }
            Err(error) => return Err(explain(error)),
        }
        Ok(())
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
        self.track.frames
    }

    fn read(&mut self, block: &mut Block) -> Result<bool, Cause> {
        block.samples.clear();
        while block.samples.is_empty() && self.ending.is_none() {
            self.decode_next(block)?;
        }
        Ok(!block.samples.is_empty())
    }

    fn warning(&self) -> Option<String> {
        if self.ending == Some(Ending::CutShort) {
            return Some(cut_short_warning(self.frames_read, self.rate_hz()));
        }
        let damaged_s = self.damaged_frames as f64 / f64::from(self.rate_hz());
        (self.damaged_frames > 0).then(|| format!("{damaged_s:.2} s of the file are damaged and were read as silence"))
    }
}

fn explain(error: SymphoniaError) -> Cause {
    match error {
        SymphoniaError::IoError(error) => error.into(),
        SymphoniaError::Unsupported(detail) if detail.contains("probe") => {
            Cause::Unsupported("this is not a WAV, FLAC, Ogg, MP3, M4A or AIFF recording".into())
        }
        SymphoniaError::Unsupported(detail) => {
            Cause::Unsupported(format!("the file is unfinished or of a kind that voicemap cannot read ({detail})"))
        }
        other => Cause::Malformed(format!("the file is damaged ({other})")),
    }
}
