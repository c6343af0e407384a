//! Writes WAV files as the sound comes. Such a file can be read at any moment, also if its writer dies.

use std::io::{self, Read, Seek, SeekFrom, Write};

use super::Sound;

/// RIFF, room for RF64's long lengths, the format, and the head of the data.
const HEADER_BYTES: u64 = 80;
const FRAME_BYTES_OFFSET: usize = 68;
/// In a length field: "not known yet", or in RF64 "see the long lengths".
const NO_LENGTH: u32 = u32::MAX;

/// How finely samples are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    Bits16,
    Bits24,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WavFormat {
    pub rate_hz: u32,
    pub channels: usize,
    pub resolution: Resolution,
}

impl WavFormat {
    pub fn float(rate_hz: u32, channels: usize) -> Self {
        Self { rate_hz, channels, resolution: Resolution::Float }
    }

    /// How long this many interleaved samples last.
    pub fn seconds(self, samples: u64) -> f64 {
        samples as f64 / self.channels as f64 / f64::from(self.rate_hz)
    }

    /// How many interleaved samples last this long, in whole frames.
    pub fn samples(self, seconds: f64) -> usize {
        (seconds * f64::from(self.rate_hz)).round() as usize * self.channels
    }

    /// The start of a file whose length is not known yet. [`close_wav`] fills it in.
    pub fn header(self) -> Vec<u8> {
        let (codec, sample_bytes): (u16, u16) = match self.resolution {
            Resolution::Bits16 => (1, 2),
            Resolution::Bits24 => (1, 3),
            Resolution::Float => (3, 4),
        };
        let frame_bytes = sample_bytes * self.channels as u16;
        let fields: [&[u8]; 15] = [
            b"RIFF",
            &NO_LENGTH.to_le_bytes(),
            b"WAVEJUNK",
            &28_u32.to_le_bytes(),
            &[0; 28],
            b"fmt ",
            &16_u32.to_le_bytes(),
            &codec.to_le_bytes(),
            &(self.channels as u16).to_le_bytes(),
            &self.rate_hz.to_le_bytes(),
            &(self.rate_hz * u32::from(frame_bytes)).to_le_bytes(),
            &frame_bytes.to_le_bytes(),
            &(8 * sample_bytes).to_le_bytes(),
            b"data",
            &NO_LENGTH.to_le_bytes(),
        ];
        fields.concat()
    }

    /// Appends interleaved samples to `bytes`. Those that came from integers of this resolution become them again.
    pub fn encode(self, samples: &[f32], bytes: &mut Vec<u8>) {
        let integer = |sample: f32, full: f32| ((sample * full).round().clamp(-full, full - 1.0) as i32).to_le_bytes();
        for &sample in samples {
            match self.resolution {
                Resolution::Bits16 => bytes.extend(&integer(sample, 32_768.0)[..2]),
                Resolution::Bits24 => bytes.extend(&integer(sample, 8_388_608.0)[..3]),
                Resolution::Float => bytes.extend(sample.to_le_bytes()),
            }
        }
    }

    /// Writes a whole file of interleaved samples.
    pub fn write(self, out: &mut (impl Write + ?Sized), samples: &[f32]) -> io::Result<()> {
        let mut file = io::Cursor::new(self.header());
        self.encode(samples, file.get_mut());
        close_wav(&mut file)?;
        out.write_all(file.get_ref())
    }
}

/// Writes a whole sound, at the lowest resolution that changes none of its samples.
pub fn write_wav(out: &mut (impl Write + ?Sized), sound: &Sound) -> io::Result<()> {
    let fits =
        |full: f32| sound.samples.iter().all(|&sample| (sample * full).fract() == 0.0 && (-1.0..1.0).contains(&sample));
    let resolution = match () {
        () if fits(32_768.0) => Resolution::Bits16,
        () if fits(8_388_608.0) => Resolution::Bits24,
        () => Resolution::Float,
    };
    WavFormat { rate_hz: sound.rate_hz, channels: 1, resolution }.write(out, &sound.samples)
}

/// Writes the lengths into a file that begins with [`WavFormat::header`]. Past 4 GiB it becomes RF64.
pub fn close_wav(file: &mut (impl Read + Write + Seek)) -> io::Result<()> {
    let mut header = [0; HEADER_BYTES as usize];
    file.rewind()?;
    file.read_exact(&mut header)?;
    let frame_bytes = u64::from(u16::from_le_bytes([header[FRAME_BYTES_OFFSET], header[FRAME_BYTES_OFFSET + 1]]));
    let file_bytes = file.seek(SeekFrom::End(0))?;
    let frames = (file_bytes - HEADER_BYTES).checked_div(frame_bytes).ok_or(io::ErrorKind::InvalidData)?;
    let (riff_bytes, data_bytes) = (file_bytes - 8, frames * frame_bytes);
    if let Ok(riff_bytes) = u32::try_from(riff_bytes) {
        header[4..8].copy_from_slice(&riff_bytes.to_le_bytes());
        header[76..].copy_from_slice(&(data_bytes as u32).to_le_bytes());
    } else {
        header[..4].copy_from_slice(b"RF64");
        header[12..16].copy_from_slice(b"ds64");
        header[20..44].copy_from_slice([riff_bytes, data_bytes, frames].map(u64::to_le_bytes).as_flattened());
    }
    file.rewind()?;
    file.write_all(&header)
}
