//! Listens to a take as it grows, in constant memory: where its speech is, and what is wrong with it.

use std::ops::Range;

use crate::analyzer::{Analyzer, Event, Frame, Settings};
use crate::formats::audio::WavFormat;
use crate::live::channels::ChannelFinder;
use crate::live::monitor::CLIPPING_PEAK;
use crate::records::takes::Flags;
use crate::signal::FRAME_S;

/// Less voice than this, between pauses, is a click or a cough.
const LEAST_VOICED_FRAMES: usize = 6;
/// A whisper has no voice. Less speech than this without it is a breath or a rustle.
const LEAST_WHISPERED_FRAMES: usize = 50;
/// Longer than a stop consonant.
const PAUSE_S: f64 = 0.3;
/// The bounds lie this far outside what was heard as speech, for a weak first or last sound.
const MARGINS_S: [f64; 2] = [0.15, 0.25];
/// Speech this near to either end of the file may have gone on beyond it.
const EDGE_S: f64 = 0.04;
/// A peak of −36 dB leaves a 16-bit recording ten bits.
const QUIET_PEAK: f32 = 0.016;
const LEAST_VOICE_OVER_NOISE_DB: f32 = 20.0;
const LEAST_NOISE_FRAMES: u32 = 10;
/// A host or driver that misses a block puts zeros in its place. Longer silence is a pause behind a noise gate.
const HOLE_S: Range<f64> = 0.001..0.05;
/// A quiet 16-bit signal has runs of zeros of its own, so a hole counts only between samples above −50 dB.
const HOLE_RIM: f32 = 0.003;

/// What a take turned out to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// With margins. Absent if nothing was said.
    pub speech_s: Option<[f64; 2]>,
    pub peak: f32,
    pub voice_db: Option<f32>,
    pub noise_db: Option<f32>,
    pub flags: Flags,
}

/// How many frames had each level, by whole decibels under full scale.
struct Levels([u32; 160]);

impl Levels {
    fn add(&mut self, level_db: f32) {
        self.0[((-level_db).round() as usize).min(self.0.len() - 1)] += 1;
    }

    fn median_db(&self, least_frames: u32) -> Option<f32> {
        let (frames, mut louder) = (self.0.iter().sum::<u32>(), 0);
        let passes_half = |count: &u32| {
            louder += count;
            2 * louder >= frames
        };
        self.0.iter().position(passes_half).filter(|_| frames >= least_frames).map(|under| -(under as f32))
    }
}

struct Speech {
    /// Since the last pause, with how many of its frames were speech, and how many of those voiced.
    run: Option<(Range<f64>, [usize; 2])>,
    /// From the first run with enough of either to the last.
    span_s: Option<Range<f64>>,
    voice: Levels,
    noise: Levels,
}

impl Speech {
    fn hear(&mut self, event: Event) {
        let Event::Frame(Frame { time_s, level_db, speech, f0_hz, .. }) = event else { return };
        match (speech, f0_hz, level_db) {
            (true, Some(_), Some(level_db)) => self.voice.add(level_db),
            (false, None, Some(level_db)) => self.noise.add(level_db),
            _ => {}
        }
        self.run.take_if(|(run, _)| time_s - run.end > PAUSE_S);
        if speech {
            let (run, [spoken, voiced]) = self.run.get_or_insert((time_s..time_s, [0; 2]));
            (run.end, *spoken, *voiced) = (time_s + FRAME_S, *spoken + 1, *voiced + usize::from(f0_hz.is_some()));
            if *voiced >= LEAST_VOICED_FRAMES || *spoken >= LEAST_WHISPERED_FRAMES {
                self.span_s.get_or_insert(run.clone()).end = run.end;
            }
        }
    }
}

pub struct Inspector {
    format: WavFormat,
    analyzer: Analyzer,
    speech: Speech,
    finder: ChannelFinder,
    voice: Vec<f32>,
    samples: u64,
    peak: f32,
    last_sound: f32,
    zeros: u32,
    dropout: bool,
}

impl Inspector {
    pub fn new(format: WavFormat) -> Result<Self, String> {
        Ok(Self {
            format,
            analyzer: Analyzer::new(format.rate_hz, Settings::default()).map_err(|error| error.to_string())?,
            speech: Speech { run: None, span_s: None, voice: Levels([0; _]), noise: Levels([0; _]) },
            finder: ChannelFinder::new(format.rate_hz, format.channels),
            voice: Vec::new(),
            samples: 0,
            peak: 0.0,
            last_sound: 0.0,
            zeros: 0,
            dropout: false,
        })
    }

    /// Takes whole frames, interleaved.
    pub fn hear(&mut self, samples: &[f32]) {
        let channels = self.format.channels;
        self.samples += samples.len() as u64;
        let channel =
            self.finder.choose(samples.len() / channels, channels, |frame, at| samples[frame * channels + at]);
        self.voice.clear();
        self.voice.extend(samples.iter().skip(channel).step_by(channels));
        self.peak = self.voice.iter().fold(self.peak, |peak, sample| peak.max(sample.abs()));
        for &sample in &self.voice {
            if sample == 0.0 {
                self.zeros = self.zeros.saturating_add(1);
                continue;
            }
            self.dropout |= self.zeros > 0
                && HOLE_S.contains(&(f64::from(self.zeros) / f64::from(self.format.rate_hz)))
                && self.last_sound.abs().min(sample.abs()) > HOLE_RIM;
            (self.zeros, self.last_sound) = (0, sample);
        }
        self.analyzer.push(&self.voice, &mut |event| self.speech.hear(event));
    }

    /// What was last heard, on the channel with the voice.
    pub fn last_heard(&self) -> &[f32] {
        &self.voice
    }

    /// Says that sound is missing between what has been heard and what comes next.
    pub fn lose_sound(&mut self) {
        self.dropout |= self.samples > 0;
    }

    pub fn length_s(&self) -> f64 {
        self.format.seconds(self.samples)
    }

    pub fn speech_start_s(&self) -> Option<f64> {
        self.speech.span_s.as_ref().map(|span| span.start)
    }

    /// How long there has been no speech. A sound that may yet turn out to be speech counts as such.
    pub fn pause_s(&self) -> f64 {
        let now_s = self.length_s();
        let beginning = self.speech.run.as_ref().is_some_and(|(run, _)| now_s - run.end < 0.1);
        if beginning { 0.0 } else { now_s - self.speech.span_s.as_ref().map_or(0.0, |span| span.end) }
    }

    pub fn finish(mut self) -> Inspection {
        let length_s = self.length_s();
        self.analyzer.finish(&mut |event| self.speech.hear(event));
        let Speech { span_s, voice, noise, .. } = self.speech;
        let (voice_db, noise_db) =
            (voice.median_db(1).filter(|_| span_s.is_some()), noise.median_db(LEAST_NOISE_FRAMES));
        let flags = Flags {
            clipped: self.peak >= CLIPPING_PEAK,
            quiet: self.peak < QUIET_PEAK || span_s.is_none(),
            noisy: voice_db.zip(noise_db).is_some_and(|(voice, noise)| voice - noise < LEAST_VOICE_OVER_NOISE_DB),
            cut_off: span_s.as_ref().is_some_and(|span| span.start < EDGE_S || length_s - span.end < EDGE_S),
            dropout: self.dropout,
        };
        let speech_s =
            span_s.map(|span| [(span.start - MARGINS_S[0]).max(0.0), (span.end + MARGINS_S[1]).min(length_s)]);
        Inspection { speech_s, peak: self.peak, voice_db, noise_db, flags }
    }
}
