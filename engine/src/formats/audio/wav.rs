//! Uncompressed and G.711 WAV, with its big-endian (RIFX) and 64-bit (RF64) forms.
//!
//! Symphonia reads neither form, nor odd sample widths, nor a file whose recorder died before writing its length.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use super::{Block, Cause, Source, cut_short_warning, unsupported_format};
use crate::formats::limits;

const BLOCK_BYTES: usize = 1 << 15;
const MOST_EMPTY_CHUNKS: usize = 10_000;
/// What recorders leave in the length field until they finish: 0, or about 2 or 4 GiB.
const PLACEHOLDER_BYTES: [u64; 6] = [0, 0x7fff_0000, 0x7fff_f000, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff];

#[derive(Clone, Copy)]
enum Codec {
    Integer,
    Float,
    ALaw,
    MuLaw,
}

#[derive(Clone, Copy)]
struct Encoding {
    rate_hz: u32,
    channels: usize,
    sample_bytes: usize,
    codec: Codec,
    big_endian: bool,
}

/// How the samples are stored, and where.
pub(super) struct Layout {
    encoding: Encoding,
    start: u64,
    frames: u64,
    cut_short: bool,
}

impl Layout {
    /// Reads the chunks that follow a file's first 12 bytes. Gives `None` for the codecs that Symphonia decodes.
    pub fn read(file: &File, big_endian: bool) -> Result<Option<Self>, Cause> {
        let file_bytes = file.metadata()?.len();
        let mut reader = BufReader::with_capacity(512, file);
        let (mut encoding, mut long_data_bytes, mut empty_chunks) = (None, None, 0);
        let mut start = reader.seek(SeekFrom::Start(12))?;
        let stated_bytes = loop {
            let (name, bytes) = chunk_header(&mut reader, big_endian)?;
            start += 8;
            // A recorder that died can leave a long run of zeros, each eight of which would pass for a chunk.
            if name == [0; 4] && bytes == 0 {
                empty_chunks += 1;
            }
            if empty_chunks > MOST_EMPTY_CHUNKS {
                return Err(damaged("has only zeros where its samples should begin"));
            }
            if &name == b"data" {
                break long_data_bytes.unwrap_or(bytes);
            }
            let mut body = [0; 26];
            reader.read_exact(&mut body[..bytes.min(26) as usize])?;
            match &name {
                b"fmt " => match Encoding::parse(&body, big_endian)? {
                    None => return Ok(None),
                    parsed => encoding = parsed,
                },
                b"ds64" => long_data_bytes = Some(number(&body[8..16], big_endian)),
                _ => {}
            }
            start = reader.seek(SeekFrom::Start(start + bytes + bytes % 2))?;
        };
        let encoding = encoding.ok_or_else(|| damaged("does not say how its samples are stored"))?;

        let present_bytes = file_bytes.saturating_sub(start);
        let cut_short = stated_bytes > present_bytes && !PLACEHOLDER_BYTES.contains(&stated_bytes);
        let complete = stated_bytes <= present_bytes && data_ends_at(&mut reader, start + stated_bytes, big_endian)?;
        let frames = if complete { stated_bytes } else { present_bytes } / encoding.frame_bytes() as u64;
        Ok(Some(Self { encoding, start, frames, cut_short }))
    }
}

/// Whether what lies at `end` is a tag or another chunk, and not samples that came after the length was last written.
fn data_ends_at(reader: &mut BufReader<&File>, end: u64, big_endian: bool) -> io::Result<bool> {
    let file_bytes = reader.get_ref().metadata()?.len();
    // Not every writer pads a chunk to an even length.
    for next in [end + end % 2, end] {
        if next + 8 > file_bytes {
            return Ok(true);
        }
        reader.seek(SeekFrom::Start(next))?;
        let (name, bytes) = chunk_header(reader, big_endian)?;
        let is_chunk = name.iter().all(|byte| (b' '..=b'~').contains(byte)) && next + bytes <= file_bytes;
        if is_chunk || [b"ID3", b"TAG", b"APE", b"LIS"].iter().any(|tag| name.starts_with(*tag)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn chunk_header(reader: &mut impl Read, big_endian: bool) -> io::Result<([u8; 4], u64)> {
    let mut fields = [[0; 4]; 2];
    reader.read_exact(fields.as_flattened_mut())?;
    Ok((fields[0], number(&fields[1], big_endian)))
}

pub(super) fn number(bytes: &[u8], big_endian: bool) -> u64 {
    let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
    if big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) }
}

fn damaged(problem: &str) -> Cause {
    Cause::Malformed(format!("this WAV file is damaged: it {problem}"))
}

impl Encoding {
    fn parse(chunk: &[u8; 26], big_endian: bool) -> Result<Option<Self>, Cause> {
        const EXTENSIBLE: u64 = 0xfffe;
        let field = |start: usize, bytes: usize| number(&chunk[start..start + bytes], big_endian);
        let codec = match if field(0, 2) == EXTENSIBLE { field(24, 2) } else { field(0, 2) } {
            1 => Codec::Integer,
            3 => Codec::Float,
            6 => Codec::ALaw,
            7 => Codec::MuLaw,
            // Microsoft's and the IMA's ADPCM.
            2 | 0x11 => return Ok(None),
            0x31 => return Err(unsupported_format("GSM-compressed WAV")),
            0x55 => return Err(unsupported_format("MP3-compressed WAV")),
            codec => return Err(unsupported_format(&format!("compressed WAV (codec {codec:#06x})"))),
        };
        let (channels, frame_bytes, bits) = (field(2, 2) as usize, field(12, 2) as usize, field(14, 2) as usize);
        if channels == 0 {
            return Err(damaged("has no channels"));
        }
        limits::check(channels, limits::CHANNELS, "channels")?;
        let sample_bytes = bits.div_ceil(8).max(frame_bytes / channels);
        if !matches!(
            (codec, sample_bytes),
            (Codec::Integer, 1..=4) | (Codec::Float, 4 | 8) | (Codec::ALaw | Codec::MuLaw, 1)
        ) {
            return Err(unsupported_format(&format!("{}-bit WAV", 8 * sample_bytes)));
        }
        Ok(Some(Self { rate_hz: field(4, 4) as u32, channels, sample_bytes, codec, big_endian }))
    }

    fn frame_bytes(self) -> usize {
        self.channels * self.sample_bytes
    }

    /// Integers narrower than their bytes are stored in the high bits, so only the number of bytes matters.
    fn decode(self, bytes: &mut [u8], samples: &mut Vec<f32>) {
        fn convert<const N: usize>(bytes: &[u8], samples: &mut Vec<f32>, sample: impl Fn([u8; N]) -> f32) {
            samples.extend(bytes.as_chunks().0.iter().map(|&bytes| sample(bytes)));
        }
        if self.big_endian {
            bytes.chunks_exact_mut(self.sample_bytes).for_each(<[u8]>::reverse);
        }
        let integer = |bytes| i32::from_le_bytes(bytes) as f32 / 2_147_483_648.0;
        samples.clear();
        match (self.codec, self.sample_bytes) {
            (Codec::ALaw, _) => convert(bytes, samples, a_law),
            (Codec::MuLaw, _) => convert(bytes, samples, mu_law),
            (Codec::Float, 4) => convert(bytes, samples, f32::from_le_bytes),
            (Codec::Float, _) => convert(bytes, samples, |bytes| f64::from_le_bytes(bytes) as f32),
            (Codec::Integer, 1) => convert(bytes, samples, |[byte]| f32::from(byte) / 128.0 - 1.0),
            (Codec::Integer, 2) => convert(bytes, samples, |bytes| f32::from(i16::from_le_bytes(bytes)) / 32_768.0),
            (Codec::Integer, 3) => convert(bytes, samples, |[low, middle, high]| integer([0, low, middle, high])),
            (Codec::Integer, _) => convert(bytes, samples, integer),
        }
    }
}

/// G.711 stores a sign, a three-bit exponent and a four-bit fraction. A-law inverts every other bit.
fn a_law([byte]: [u8; 1]) -> f32 {
    let (exponent, fraction) = ((byte ^ 0x55) >> 4 & 7, u16::from((byte ^ 0x55) & 15));
    let magnitude = if exponent == 0 { 2 * fraction + 1 } else { (2 * fraction + 33) << (exponent - 1) };
    f32::from(magnitude) / if byte < 0x80 { -4096.0 } else { 4096.0 }
}

/// µ-law inverts every bit.
fn mu_law([byte]: [u8; 1]) -> f32 {
    let (exponent, fraction) = (!byte >> 4 & 7, u16::from(!byte & 15));
    f32::from(((2 * fraction + 33) << exponent) - 33) / if byte < 0x80 { -8192.0 } else { 8192.0 }
}

pub(super) struct Reader {
    file: File,
    layout: Layout,
    frames_left: u64,
    bytes: Vec<u8>,
}

impl Reader {
    pub fn new(mut file: File, layout: Layout) -> io::Result<Self> {
        file.seek(SeekFrom::Start(layout.start))?;
        Ok(Self { file, frames_left: layout.frames, layout, bytes: Vec::new() })
    }
}

impl Source for Reader {
    fn rate_hz(&self) -> u32 {
        self.layout.encoding.rate_hz
    }

    fn frames(&self) -> Option<u64> {
        Some(self.layout.frames)
    }

    fn read(&mut self, block: &mut Block) -> Result<bool, Cause> {
        let encoding = self.layout.encoding;
        let frames = self.frames_left.min(BLOCK_BYTES.div_ceil(encoding.frame_bytes()) as u64);
        self.bytes.resize(frames as usize * encoding.frame_bytes(), 0);
        self.file.read_exact(&mut self.bytes)?;
        self.frames_left -= frames;
        encoding.decode(&mut self.bytes, &mut block.samples);
        block.channels = encoding.channels;
        Ok(frames > 0)
    }

    fn warning(&self) -> Option<String> {
        self.layout.cut_short.then(|| cut_short_warning(self.layout.frames, self.rate_hz()))
    }
}
