//! Where sound comes in. The audio thread's [`Tap`] sends it down two lanes: one channel to the analysis, and all to
//! the recorder, so that slow analysis cannot damage a take.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use super::channels::ChannelFinder;
use super::lane::{Arrival, Entry, Lane, Reason};
use crate::analyzer::sound_or_silence;
use crate::formats::audio::WavFormat;

/// How far each reader may fall behind before sound is dropped.
const ANALYSIS_RING_S: usize = 2;
const RECORDING_RING_S: usize = 8;
const NONE_PICKED: usize = usize::MAX;

/// It outlives the streams that are connected to it and the workers that read it.
#[derive(Clone, Default)]
pub struct Inlet {
    controls: Arc<Controls>,
    analysis: Lane,
    pub(super) recording: Lane,
}

struct Controls {
    picked_channel: AtomicUsize,
    channels: AtomicUsize,
    /// The bits of an `f32`, which sort like the number as long as it is not negative.
    peak: AtomicU32,
    own_sounds: AtomicUsize,
}

impl Default for Controls {
    fn default() -> Self {
        Self { picked_channel: NONE_PICKED.into(), channels: 0.into(), peak: 0.into(), own_sounds: 0.into() }
    }
}

/// While one of these exists, what comes in is metered, and neither analysed nor recorded.
pub(super) struct OwnSound(Arc<Controls>);

impl Drop for OwnSound {
    fn drop(&mut self) {
        self.0.own_sounds.fetch_sub(1, Ordering::Relaxed);
    }
}

/// The audio thread's end of one stream. It never allocates, locks or waits.
pub struct Tap {
    controls: Arc<Controls>,
    finder: ChannelFinder,
    analysis: Entry,
    recording: Option<Entry>,
    hears_own_sound: bool,
}

impl Inlet {
    /// Begins a stream of floats. This allocates, so it belongs where the stream is set up, not in its callback.
    pub fn connect(&self, rate_hz: u32, channels: usize) -> Tap {
        self.connect_device(WavFormat::float(rate_hz, channels))
    }

    /// Begins a stream whose takes are stored in `format`.
    pub fn connect_device(&self, format: WavFormat) -> Tap {
        let recording = (format.channels > 0).then(|| self.recording.connect(format, RECORDING_RING_S));
        Tap { recording, ..self.connect_render(format.rate_hz, format.channels) }
    }

    /// Begins a stream that can be analysed and not recorded: a host's offline render.
    pub fn connect_render(&self, rate_hz: u32, channels: usize) -> Tap {
        self.controls.channels.store(channels, Ordering::Relaxed);
        let analysis = self.analysis.connect(WavFormat::float(rate_hz, 1), ANALYSIS_RING_S);
        let finder = ChannelFinder::new(rate_hz, channels);
        Tap { controls: self.controls.clone(), finder, analysis, recording: None, hears_own_sound: false }
    }

    /// How many channels the newest stream has.
    pub fn channels(&self) -> usize {
        self.controls.channels.load(Ordering::Relaxed)
    }

    /// Listens to one channel, counted from 0. With `None`, or one that the stream lacks, the loudest is followed.
    pub fn pick_channel(&self, channel: Option<usize>) {
        self.controls.picked_channel.store(channel.unwrap_or(NONE_PICKED), Ordering::Relaxed);
    }

    /// How many samples the recorder has yet to read. A source that is faster than real time waits on this.
    pub fn unrecorded_samples(&self) -> u64 {
        self.recording.unread()
    }

    /// While no one listens, nothing goes to the analysis. Whoever starts to hears none of what was left in the rings.
    pub(super) fn set_listening(&self, listening: bool) {
        self.take_peak();
        self.analysis.set_open(listening);
    }

    pub(super) fn own_sound(&self) -> OwnSound {
        self.controls.own_sounds.fetch_add(1, Ordering::Relaxed);
        OwnSound(self.controls.clone())
    }

    pub(super) fn hears_own_sound(&self) -> bool {
        self.controls.own_sounds.load(Ordering::Relaxed) > 0
    }

    /// The largest sample on the channel that is listened to, since the last call.
    pub(super) fn take_peak(&self) -> f32 {
        f32::from_bits(self.controls.peak.swap(0, Ordering::Relaxed))
    }

    pub(super) fn read(&self, block: &mut [f32]) -> Arrival {
        self.analysis.read(block)
    }
}

impl Tap {
    /// Takes in a block of `frames`, of which `sample(frame, channel)` gives each sample.
    pub fn push(&mut self, frames: usize, channels: usize, sample: impl Fn(usize, usize) -> f32) {
        if channels == 0 {
            return;
        }
        let own_sound = self.controls.own_sounds.load(Ordering::Relaxed) > 0;
        if own_sound && !self.hears_own_sound {
            // The empty block tells the readers at once, so that what was being said comes to its end.
            for entry in self.entries() {
                entry.interrupt(Reason::OwnSound);
                entry.push(0, |_, _| 0.0);
            }
        }
        self.hears_own_sound = own_sound;
        if let Some(recording) = self.recording.as_mut().filter(|_| !own_sound) {
            recording.push(frames, |frame, channel| sound_or_silence(sample(frame, channel.min(channels - 1))));
        }
        if !self.analysis.is_open() {
            return;
        }
        let picked = self.controls.picked_channel.load(Ordering::Relaxed);
        let channel = if picked < channels { picked } else { self.finder.choose(frames, channels, &sample) };
        let mut peak = 0.0_f32;
        let mut metered = |frame, _| {
            let sample = sound_or_silence(sample(frame, channel));
            peak = peak.max(sample.abs());
            sample
        };
        if own_sound {
            for frame in 0..frames {
                metered(frame, 0);
            }
        } else {
            self.analysis.push(frames, metered);
        }
        self.controls.peak.fetch_max(peak.to_bits(), Ordering::Relaxed);
    }

    pub fn push_mono(&mut self, samples: &[f32]) {
        self.push(samples.len(), 1, |frame, _| samples[frame]);
    }

    /// Says that the next block does not follow on from the last, as when a host's play head jumps.
    pub fn interrupt(&mut self) {
        self.entries().for_each(|entry| entry.interrupt(Reason::Lost));
    }

    fn entries(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.recording.iter_mut().chain([&mut self.analysis])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::live::lane::LEAST_RING_FRAMES;

    fn listening() -> Inlet {
        let inlet = Inlet::default();
        inlet.set_listening(true);
        inlet
    }

    fn samples(inlet: &Inlet) -> Vec<f32> {
        let mut block = vec![0.0; LEAST_RING_FRAMES];
        let Arrival::Samples { count, .. } = inlet.read(&mut block) else { panic!("no samples came") };
        block.truncate(count);
        block
    }

    #[test]
    fn the_picked_channel_or_else_the_loudest_is_heard_and_metered() {
        let inlet = listening();
        let mut tap = inlet.connect(8_000, 2);
        let channels = [[0.25, 0.0, 0.0, 0.0, -0.25], [-1.0, 0.0, 0.0, 0.0, 0.5]];
        for (picked, heard, peak) in [(None, 1, 1.0), (Some(0), 0, 0.25), (Some(1), 1, 1.0), (Some(2), 1, 1.0)] {
            inlet.pick_channel(picked);
            tap.push(5, 2, |frame, channel| channels[channel][frame]);
            assert_eq!((samples(&inlet), inlet.take_peak()), (channels[heard].into(), peak), "channel {picked:?}");
        }
    }

    #[test]
    fn samples_that_are_not_numbers_become_silence() {
        let inlet = listening();
        let mut tap = inlet.connect(8_000, 1);
        tap.push_mono(&[f32::NAN, 0.5, f32::INFINITY]);
        assert_eq!((samples(&inlet), inlet.take_peak()), (vec![0.0, 0.5, 0.0], 0.5));
    }

    #[test]
    fn what_does_not_fit_is_counted_and_reported_where_it_fell_out() {
        let inlet = listening();
        let mut tap = inlet.connect(8_000, 1);
        tap.push_mono(&[0.1; LEAST_RING_FRAMES]);
        tap.push_mono(&[0.2; 3_000]);
        tap.push_mono(&[0.2; 1_000]);
        let mut most = vec![0.0; LEAST_RING_FRAMES - 2];
        inlet.read(&mut most);
        tap.push_mono(&[0.3]);

        assert_eq!(samples(&inlet), [0.1, 0.1]);
        assert_eq!(inlet.read(&mut most), Arrival::Break { dropped_s: 0.5, reason: Reason::Lost });
        assert_eq!(samples(&inlet), [0.3]);
    }

    #[test]
    fn nothing_is_kept_while_no_one_listens() {
        let inlet = Inlet::default();
        let mut tap = inlet.connect(8_000, 1);
        tap.push_mono(&[0.5]);
        assert_eq!((inlet.read(&mut [0.0]), inlet.take_peak()), (Arrival::Nothing, 0.0));
    }

    #[test]
    fn a_stream_is_read_to_its_end_before_the_next() {
        let inlet = listening();
        inlet.connect(8_000, 1).push_mono(&[0.1]);
        let mut second = inlet.connect(48_000, 1);
        second.push_mono(&[0.2]);
        let arrivals = [(); 4].map(|()| inlet.read(&mut [0.0; 8]));
        let one_at = |rate_hz| Arrival::Samples { count: 1, format: WavFormat::float(rate_hz, 1) };
        let ended = Arrival::Break { dropped_s: 0.0, reason: Reason::StreamEnded };
        assert_eq!(arrivals, [one_at(8_000), ended, one_at(48_000), Arrival::Nothing]);
    }
}
