//! The tap and the worker.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use voicemap::analyzer::{Analyzer, Event, Settings};
use voicemap::catalog;
use voicemap::draw::{Gap, MELODY_S};
use voicemap::live::{Inlet, Listener, Message, Problem, Storage, Tap};
use voicemap::signal::synthesis::{FIVE_VOWELS, demo, vowel};

use crate::waiting::{PATIENCE, wait_until};

fn everything() -> Settings {
    Settings {
        vowel_map: Some(catalog::map("five-vowels").unwrap()),
        emotion_map: Some(catalog::map("emotion").unwrap()),
        spectrogram: true,
        voice_measures: true,
        ..Settings::default()
    }
}

/// A worker, and the stream into it.
struct Line {
    listener: Listener,
    tap: Option<Tap>,
    rate_hz: u32,
    pushed: usize,
    analysed_s: f64,
    events: Vec<Event>,
    wakes: Arc<AtomicUsize>,
}

impl Line {
    fn open(rate_hz: u32, settings: Settings) -> Self {
        let (inlet, wakes) = (Inlet::default(), Arc::<AtomicUsize>::default());
        let counter = wakes.clone();
        let listener =
            Listener::start(&inlet, settings, 0.0, Arc::new(move || _ = counter.fetch_add(1, Ordering::Relaxed)));
        Self {
            listener,
            tap: Some(inlet.connect(rate_hz, 1)),
            rate_hz,
            pushed: 0,
            analysed_s: 0.0,
            events: Vec::new(),
            wakes,
        }
    }

    /// Pushes as fast as the worker can take it.
    fn push(&mut self, samples: &[f32], block_size: usize) {
        for block in samples.chunks(block_size) {
            self.tap.as_mut().unwrap().push_mono(block);
            self.pushed += block.len();
            while self.analysed_s < self.pushed as f64 / f64::from(self.rate_hz) - 0.3 {
                assert_eq!(self.receive(), None);
            }
        }
    }

    /// Takes one message, and returns it if it is a break.
    fn receive(&mut self) -> Option<Gap> {
        match self.listener.messages().recv_timeout(PATIENCE).unwrap() {
            Message::Break(gap) => return Some(gap),
            Message::Event(event) => {
                if let Event::Frame(frame) = &event {
                    self.analysed_s = frame.time_s;
                }
                self.events.push(event);
            }
        }
        None
    }

    fn next_break(&mut self) -> Gap {
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    fn close(mut self) -> Vec<Event> {
        self.tap = None;
        self.next_break();
        self.events
    }
}

fn assert_live_equals_file(samples: &[f32], rate_hz: u32, settings: &Settings, block_sizes: &[usize]) {
    let mut from_file = Vec::new();
    let mut analyzer = Analyzer::new(rate_hz, settings.clone()).unwrap();
    analyzer.push(samples, &mut |event| from_file.push(event));
    analyzer.finish(&mut |event| from_file.push(event));
    assert!(from_file.iter().any(|event| matches!(event, Event::Frame(frame) if frame.vowel.is_some())));
    assert!(from_file.iter().any(|event| matches!(event, Event::Utterance(_))));

    for &block_size in block_sizes {
        let mut line = Line::open(rate_hz, settings.clone());
        line.push(samples, block_size);
        let live = line.close();
        let difference = live.iter().zip(&from_file).find(|(live, file)| live != file);
        assert_eq!((difference, live.len()), (None, from_file.len()), "blocks of {block_size} at {rate_hz} Hz");
    }
}

#[test]
fn live_sound_gives_what_a_file_gives_at_any_block_size() {
    for rate_hz in [44_100, 48_000, 96_000] {
        let samples = &demo(rate_hz)[10 * rate_hz as usize..16 * rate_hz as usize];
        assert_live_equals_file(samples, rate_hz, &everything(), &[1, 7, 128, 441, 8_192]);
    }
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn a_real_recording_gives_the_same_live_with_either_emotion_map() {
    let sound = crate::window::recording("emotion/emodb/03a01Wa.flac");
    let encoder = (Storage::of_user().download_encoder)(&mut |_, _| std::ops::ControlFlow::Continue(())).unwrap();
    let neural =
        Settings { emotion_map: Some(catalog::map("emotion-neural").unwrap()), encoder: Some(encoder), ..everything() };
    for settings in [everything(), neural] {
        assert_live_equals_file(&sound.samples, sound.rate_hz, &settings, &[1, 128, 8_192]);
    }
}

#[test]
fn the_audio_thread_allocates_nothing_even_when_sound_is_dropped() {
    let mut line = Line::open(48_000, everything());
    let mut tap = line.tap.take().unwrap();
    let too_much = 3 * 48_000;
    let allocations = allocation_counter::measure(|| {
        for frames in [1, 128, 8_192, too_much, 128] {
            tap.push(frames, 2, |frame, channel| ((frame + channel) % 100) as f32 / 200.0);
        }
        tap.interrupt();
        tap.push_mono(&[0.5; 64]);
    });
    assert_eq!((allocations.count_total, allocations.count_current), (0, 0));
    let gap = line.next_break();
    assert!((gap.end_s - gap.start_s - 3.0).abs() < 1e-9, "the blocks did go through the tap: {gap:?}");
}

#[test]
fn dropped_sound_leaves_a_gap_that_nothing_is_analysed_across() {
    let mut line = Line::open(16_000, everything());
    let ah = vowel(16_000, 7.0, 130.0, FIVE_VOWELS[0].1);
    line.push(&ah[..16_000], 160);
    let tap = line.tap.as_mut().unwrap();
    tap.push_mono(&ah[16_000..96_000]);
    tap.push_mono(&ah[96_000..]);

    assert_eq!(line.next_break(), Gap { start_s: 1.0, end_s: 6.0 });
    let events = line.close();
    let frames_between = |from_s, to_s| {
        events
            .iter()
            .filter(|event| matches!(event, Event::Frame(frame) if from_s < frame.time_s && frame.time_s < to_s))
            .count()
    };
    assert_eq!(frames_between(1.001, 6.0), 0);
    assert!(frames_between(6.0, 7.1) >= 99);
    let in_first_stretch = |event: &Event| match event {
        Event::Utterance(utterance) => Some((utterance.start_s < 1.0, utterance.end_s < 1.1)),
        _ => None,
    };
    assert_eq!(events.iter().filter_map(in_first_stretch).collect::<Vec<_>>(), [(true, true), (false, false)]);
}

#[test]
fn a_quiet_room_wakes_no_one_once_the_last_speech_has_scrolled_away() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut room =
        |seconds: f32| -> Vec<f32> { (0..(seconds * 16e3) as usize).map(|_| (random.f32() - 0.5) * 2e-3).collect() };
    let mut line = Line::open(16_000, everything());
    line.push(&[room(0.5), vowel(16_000, 0.5, 130.0, FIVE_VOWELS[0].1), room(MELODY_S + 1.0)].concat(), 160);
    wait_until("the meter has fallen", || {
        line.push(&room(0.1), 160);
        line.listener.hearing().level_steps == 0
    });
    line.push(&room(1.0), 160);
    assert!(line.wakes.swap(0, Ordering::Relaxed) > 0);

    line.push(&room(5.0), 160);
    assert_eq!(line.wakes.load(Ordering::Relaxed), 0);
}

#[test]
fn a_stream_that_never_starts_is_reported() {
    let line = Line::open(48_000, Settings::default());
    wait_until("no signal is reported", || line.listener.hearing().problem == Some(Problem::NoSignal));
}

#[test]
fn a_rate_that_cannot_be_analysed_stops_the_worker_with_the_reason() {
    let mut line = Line::open(1_000, Settings::default());
    line.tap.as_mut().unwrap().push_mono(&[0.1; 100]);
    let mut reason = None;
    wait_until("the worker stops", || {
        reason = line.listener.failure();
        reason.is_some()
    });
    assert!(reason.unwrap().contains("Hz"));
}
