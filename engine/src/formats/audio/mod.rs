//! Streams a recording as mono samples, whatever its format, name or channels.

mod analysis;
mod channels;
mod lead_in;
mod opus;
mod packets;
mod recording;
mod wav;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use recording::{Resolution, WavFormat, close_wav, write_wav};

use super::{Cause, Error, limits};

/// Of the files that are offered in a list. A file is read by its contents, whatever its name.
pub const EXTENSIONS: &[&str] =
    &["wav", "flac", "ogg", "oga", "opus", "webm", "mp3", "m4a", "mp4", "aac", "aif", "aiff", "aifc"];

/// Formats that are known by a mark at a fixed offset, only so that they can be refused by name.
const FOREIGN_FORMATS: [(usize, &[u8], &str); 8] = [
    (28, b"Speex", "Speex"),
    (0, b"#!AMR", "AMR"),
    (0, b"\x30\x26\xb2\x75", "Windows Media (WMA)"),
    (0, b"caff", "Core Audio (CAF)"),
    (0, b".snd", "Sun AU"),
    (0, b"NIST_1A", "NIST SPHERE"),
    (0, b"wvpk", "WavPack"),
    (0, b"riff\x2e\x91", "Wave64"),
];

/// A whole recording, in mono.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub samples: Vec<f32>,
    pub rate_hz: u32,
}

impl Sound {
    pub fn duration_s(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate_hz)
    }

    /// The part between two times, or with `None` all of it.
    pub fn within(&self, bounds_s: Option<[f64; 2]>) -> Self {
        let sample = |time_s: f64| ((time_s * f64::from(self.rate_hz)).round() as usize).min(self.samples.len());
        let [start, end] = bounds_s.map_or([0, self.samples.len()], |bounds| bounds.map(sample));
        Self { samples: self.samples[start.min(end)..end].to_vec(), rate_hz: self.rate_hz }
    }
}

/// Reads a whole recording into memory. [`AudioFile`] streams one instead, and gives its warnings.
pub fn read(path: impl AsRef<Path>) -> Result<Sound, Error> {
    AudioFile::open(path)?.read_rest()
}

/// An open recording, read block by block in constant memory.
pub struct AudioFile {
    path: PathBuf,
    source: Box<dyn Source>,
    block: Block,
    choice: Option<channels::Choice>,
    invalid_samples: usize,
}

impl AudioFile {
    /// Opens a recording by its contents; the extension is not looked at.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let source = open_source(path).map_err(|cause| Error::new(path, cause))?;
        Ok(Self { path: path.to_owned(), source, block: Block::default(), choice: None, invalid_samples: 0 })
    }

    pub fn rate_hz(&self) -> u32 {
        self.source.rate_hz()
    }

    /// The length that the header gives, which for some MP3 files is an estimate.
    pub fn duration_s(&self) -> Option<f64> {
        self.source.frames().map(|frames| frames as f64 / f64::from(self.rate_hz()))
    }

    /// The next samples of the loudest channel, all finite, or `None` at the end.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>, Error> {
        match self.advance() {
            Ok(more) => Ok(more.then_some(&self.block.samples)),
            Err(cause) => Err(Error::new(&self.path, cause)),
        }
    }

    /// All that has not been read yet, in memory.
    pub fn read_rest(&mut self) -> Result<Sound, Error> {
        let (path, mut samples) = (self.path.clone(), Vec::new());
        let check =
            |count| limits::check(count, limits::WHOLE_SAMPLES, "samples").map_err(|why| Error::new(&path, why));
        check(self.source.frames().unwrap_or(0) as usize)?;
        while let Some(block) = self.next_block()? {
            check(samples.len() + block.len())?;
            samples.extend_from_slice(block);
        }
        Ok(Sound { samples, rate_hz: self.rate_hz() })
    }

    /// What was wrong with the part read so far, without the file's name. Ask after the last block.
    pub fn warning(&self) -> Option<String> {
        let invalid = (self.invalid_samples > 0)
            .then(|| format!("{} samples were not numbers and were read as silence", self.invalid_samples));
        let left_out = self.choice.as_ref().and_then(channels::Choice::warning);
        [self.source.warning(), invalid, left_out].into_iter().flatten().reduce(|all, next| format!("{all}; {next}"))
    }

    fn advance(&mut self) -> Result<bool, Cause> {
        if !self.source.read(&mut self.block)? {
            return Ok(false);
        }
        if self.block.channels > 1 {
            let choice = match &self.choice {
                Some(choice) => choice,
                None => self.choice.insert(channels::choose(open_source(&self.path)?.as_mut())?),
            };
            self.block.keep_channel(choice.channel);
        }
        self.invalid_samples += self.block.silence_invalid_samples();
        Ok(true)
    }
}

/// A decoder of one family of formats.
trait Source: Send {
    fn rate_hz(&self) -> u32;
    fn frames(&self) -> Option<u64>;
    /// Replaces `block` with at least one frame, or returns `false` at the end.
    fn read(&mut self, block: &mut Block) -> Result<bool, Cause>;
    fn warning(&self) -> Option<String>;
}

/// Interleaved samples.
#[derive(Default)]
struct Block {
    samples: Vec<f32>,
    channels: usize,
}

impl Block {
    fn keep_channel(&mut self, channel: usize) {
        // A joined-up MP3 can change its number of channels on the way.
        let channel = channel.min(self.channels - 1);
        let frames = self.samples.len() / self.channels;
        for frame in 0..frames {
            self.samples[frame] = self.samples[frame * self.channels + channel];
        }
        self.samples.truncate(frames);
        self.channels = 1;
    }

    /// Returns how many samples were NaN or infinite.
    fn silence_invalid_samples(&mut self) -> usize {
        // A fold has no early exit, so this pass over every sample is vectorised.
        if self.samples.iter().fold(true, |all, sample| all & sample.is_finite()) {
            return 0;
        }
        self.samples.iter_mut().filter(|sample| !sample.is_finite()).map(|sample| *sample = 0.0).count()
    }
}

fn open_source(path: &Path) -> Result<Box<dyn Source>, Cause> {
    let file = File::open(path)?;
    let mut start = Vec::new();
    (&file).take(64).read_to_end(&mut start)?;
    if start.is_empty() {
        return Err(Cause::Malformed("the file is empty".into()));
    }
    let has = |offset: usize, mark: &[u8]| start.get(offset..).is_some_and(|rest| rest.starts_with(mark));
    if let Some((.., name)) = FOREIGN_FORMATS.iter().find(|(offset, mark, _)| has(*offset, mark)) {
        return Err(unsupported_format(name));
    }
    let layout = if has(8, b"WAVE") { wav::Layout::read(&file, has(0, b"RIFX"))? } else { None };
    let source: Box<dyn Source> = match layout {
        Some(layout) => Box::new(wav::Reader::new(file, layout)?),
        None => Box::new(packets::Reader::new(file)?),
    };
    if !limits::RATES_HZ.contains(&source.rate_hz()) {
        let [own, least, most] = [source.rate_hz(), *limits::RATES_HZ.start(), *limits::RATES_HZ.end()]
            .map(|hz| limits::with_commas(hz as usize));
        return Err(Cause::Unsupported(format!("the sample rate is {own} Hz, and voicemap reads {least} to {most}")));
    }
    Ok(source)
}

fn unsupported_format(name: &str) -> Cause {
    Cause::Unsupported(format!("this is {name} audio, which voicemap cannot read; convert it to WAV or FLAC"))
}

fn cut_short_warning(frames: u64, rate_hz: u32) -> String {
    format!("the file is cut short; the {:.2} s that are there were read", frames as f64 / f64::from(rate_hz))
}
