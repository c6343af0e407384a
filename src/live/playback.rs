//! Plays one sound at a time. From the request until its echo has died away, the microphone is not listened to.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Inlet, OpenOutput, Output, Stop, Task, Wake};
use crate::formats::audio::AudioFile;

const STEP: Duration = Duration::from_millis(10);
/// How far decoding keeps ahead of what is heard.
const LEAD_S: f64 = 0.5;
/// Silence after the end, which brings the last of the sound out of the resampler and the device's own buffer.
const TAIL_S: f64 = 0.1;
/// A room's ringing, and the delays of the speakers and the microphone.
const ECHO: Duration = Duration::from_millis(350);

pub(super) enum Piece {
    Samples(Arc<[f32]>, u32),
    /// A file, and the seconds of it that are wanted if not all.
    File(PathBuf, Option<[f64; 2]>),
}

struct Playing {
    task: Task<()>,
    /// Ends the sound and still waits for its echo, which cancelling the task does not.
    silenced: Arc<AtomicBool>,
}

pub(super) struct Playback {
    pub output: OpenOutput,
    playing: Option<Playing>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { output: Arc::new(|_| Err("There are no speakers to play it on.".to_owned())), playing: None }
    }
}

impl Playback {
    /// Plays what `find` comes up with on the playing thread, in place of any sound that is playing.
    pub fn play(&mut self, inlet: &Inlet, wake: &Wake, find: impl FnOnce() -> Result<Piece, String> + Send + 'static) {
        let (own_sound, earlier) = (inlet.own_sound(), self.playing.take());
        let silenced = Arc::<AtomicBool>::default();
        let (its_silenced, open) = (silenced.clone(), self.output.clone());
        let task = Task::start("voicemap-playback", wake.clone(), move |stop| {
            // Joined here, since it may be waiting for a device.
            drop(earlier);
            let played = pour(find()?, &open, &|| stop.requested() || its_silenced.load(Ordering::Relaxed));
            wait_for_echo(stop);
            drop(own_sound);
            played
        });
        self.playing = Some(Playing { task, silenced });
    }

    pub fn stop(&self) {
        self.playing.iter().for_each(|playing| playing.silenced.store(true, Ordering::Relaxed));
    }

    /// Why the last sound could not be played, once.
    pub fn failure(&self) -> Option<String> {
        self.playing.as_ref()?.task.outcome()?.err()
    }
}

fn wait_for_echo(stop: &Stop) {
    let ended = Instant::now();
    while !stop.requested() && ended.elapsed() < ECHO {
        std::thread::sleep(STEP);
    }
}

fn pour(piece: Piece, open: &OpenOutput, stopped: &dyn Fn() -> bool) -> Result<(), String> {
    match piece {
        Piece::Samples(samples, rate_hz) => {
            let mut stream = Stream { output: open(rate_hz)?, rate_hz, queued_s: 0.0, stopped };
            stream.play(&samples)?;
            stream.finish()
        }
        Piece::File(path, wanted_s) => {
            let mut file = AudioFile::open(path).map_err(|error| error.to_string())?;
            let rate_hz = file.rate_hz();
            let mut stream = Stream { output: open(rate_hz)?, rate_hz, queued_s: 0.0, stopped };
            let [first, last] =
                wanted_s.unwrap_or([0.0, f64::MAX]).map(|time_s| (time_s * f64::from(rate_hz)).round() as usize);
            let mut passed = 0;
            while passed < last && !stopped() {
                let Some(block) = file.next_block().map_err(|error| error.to_string())? else { break };
                let [start, end] = [first.min(last), last].map(|at| at.saturating_sub(passed).min(block.len()));
                stream.play(&block[start..end])?;
                passed += block.len();
            }
            stream.finish()
        }
    }
}

struct Stream<'a> {
    output: Box<dyn Output>,
    rate_hz: u32,
    queued_s: f64,
    stopped: &'a dyn Fn() -> bool,
}

impl Stream<'_> {
    fn play(&mut self, samples: &[f32]) -> Result<(), String> {
        let stopped = self.stopped;
        for part in samples.chunks(4_096).take_while(|_| !stopped()) {
            self.output.queue(part);
            self.queued_s += part.len() as f64 / f64::from(self.rate_hz);
            self.wait_until(self.queued_s - LEAD_S)?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(), String> {
        self.output.queue(&vec![0.0; (2.0 * TAIL_S * f64::from(self.rate_hz)) as usize]);
        self.wait_until(self.queued_s + TAIL_S)
    }

    fn wait_until(&mut self, played_s: f64) -> Result<(), String> {
        const GONE: &str = "The speakers have stopped taking sound. In a DAW, check that the track is switched on.";
        while !(self.stopped)() && self.output.advance().ok_or(GONE)? < played_s {
            std::thread::sleep(STEP);
        }
        Ok(())
    }
}
