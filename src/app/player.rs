//! Plays a recording or the demo, to the speakers and into the inlet in step. With no speakers, the clock sets the pace.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Instant;

use super::speakers::Speakers;
use crate::formats::{self, audio::AudioFile};
use crate::live::{Inlet, Output, Tap};
use crate::signal::synthesis;

const DEMO_RATE_HZ: u32 = 48_000;
/// How far decoding keeps ahead of what is heard.
const LEAD_S: f64 = 0.4;
/// Silence for the speakers after the end, which brings the last of the sound out of their resampler.
const TAIL_S: f64 = 0.1;

enum Reel {
    File(Box<AudioFile>),
    Loop(Vec<f32>),
}

pub(super) struct Player {
    reel: Reel,
    rate_hz: u32,
    decoded_all: bool,
    /// Decoded, and not yet heard.
    ahead: VecDeque<f32>,
    tap: Tap,
    /// The samples heard since the speakers were opened.
    heard: u64,
    speakers: Option<Speakers>,
    played_s: f64,
    last_advance: Instant,
}

impl Player {
    pub fn of_file(path: &Path, inlet: &Inlet) -> Result<Self, formats::Error> {
        let file = AudioFile::open(path)?;
        Ok(Self::new(file.rate_hz(), Reel::File(Box::new(file)), inlet))
    }

    pub fn of_demo(inlet: &Inlet) -> Self {
        Self::new(DEMO_RATE_HZ, Reel::Loop(synthesis::demo(DEMO_RATE_HZ)), inlet)
    }

    fn new(rate_hz: u32, reel: Reel, inlet: &Inlet) -> Self {
        Self {
            reel,
            rate_hz,
            decoded_all: false,
            ahead: VecDeque::new(),
            tap: inlet.connect(rate_hz, 1),
            heard: 0,
            speakers: None,
            played_s: 0.0,
            last_advance: Instant::now(),
        }
    }

    /// Goes on from where it is, on the output with this id or the default.
    pub fn use_output(&mut self, id: Option<&str>) {
        self.speakers = None;
        self.speakers = Speakers::open(id, self.rate_hz);
        (self.heard, self.played_s, self.last_advance) = (0, 0.0, Instant::now());
        if let Some(speakers) = &mut self.speakers {
            speakers.queue(self.ahead.make_contiguous());
        }
        if self.decoded_all {
            self.queue_tail();
        }
    }

    /// What was wrong with the file, if it could be played all the same.
    pub fn warning(&self) -> Option<String> {
        if let Reel::File(file) = &self.reel { file.warning() } else { None }
    }

    /// To be called every few milliseconds. Returns whether there is more to play.
    pub fn advance(&mut self) -> Result<bool, formats::Error> {
        self.decode_ahead()?;
        let elapsed_s = std::mem::replace(&mut self.last_advance, Instant::now()).elapsed().as_secs_f64();
        self.played_s = self.speakers.as_mut().and_then(Speakers::advance).unwrap_or_else(|| {
            self.speakers = None;
            self.played_s + elapsed_s.min(LEAD_S)
        });
        let due = (self.samples(self.played_s) as u64).saturating_sub(self.heard).min(self.ahead.len() as u64) as usize;
        self.tap.push(due, 1, |frame, _| self.ahead[frame]);
        self.ahead.drain(..due);
        self.heard += due as u64;
        Ok(!(self.decoded_all && self.ahead.is_empty()))
    }

    fn decode_ahead(&mut self) -> Result<(), formats::Error> {
        while !self.decoded_all && self.ahead.len() < self.samples(LEAD_S) {
            let block = match &mut self.reel {
                Reel::File(file) => file.next_block()?,
                Reel::Loop(samples) => Some(&samples[..]),
            };
            if let Some(block) = block {
                self.ahead.extend(block);
                self.speakers.iter_mut().for_each(|speakers| speakers.queue(block));
            } else {
                self.decoded_all = true;
                self.queue_tail();
            }
        }
        Ok(())
    }

    fn queue_tail(&mut self) {
        let silence = vec![0.0; self.samples(TAIL_S)];
        self.speakers.iter_mut().for_each(|speakers| speakers.queue(&silence));
    }

    fn samples(&self, seconds: f64) -> usize {
        (seconds * f64::from(self.rate_hz)) as usize
    }
}
