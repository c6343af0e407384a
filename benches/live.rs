//! Plays speech through the live path in real time, and measures its delays and its cost.
//!
//! `cargo bench --bench live [-- MAP...]` measures each emotion map, by default `emotion` and `emotion-neural`. It reads
//! EmoDB from `VOICEMAP_DATA`, takes about two minutes a map, and fails if a figure misses its goal.

use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cpu_time::{ProcessTime, ThreadTime};
use voicemap::analyzer::{Event, Settings};
use voicemap::draw::{MELODY_S, MapView};
use voicemap::formats::audio;
use voicemap::live::{Action, Inlet, Listener, Message, Origin, Preferences, Session, Storage, Tap};
use voicemap::maps::MapKind;
use voicemap::signal::Resampler;
use voicemap::ui::View;
use voicemap::{catalog, live};

const RATE_HZ: u32 = 48_000;
const BLOCK: usize = 128;
const BLOCK_S: f64 = BLOCK as f64 / RATE_HZ as f64;
const SENTENCES: usize = 12;
const PAUSE_S: f32 = 0.8;
/// A recording's speech is from its first to its last 10 ms that are within 30 dB of its loudest.
const SPEECH_POWER_SHARE: f32 = 1e-3;
const REST_S: f64 = 5.0;
const SCREEN_FRAME: Duration = Duration::from_micros(16_667);

struct Speech {
    samples: Vec<f32>,
    sentences_s: Vec<Range<f64>>,
}

/// Hiss at about −65 dB.
fn room(seconds: f32) -> impl Iterator<Item = f32> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..(seconds * RATE_HZ as f32) as usize).map(move |_| (random.f32() - 0.5) * 2e-3)
}

/// Sentences from across the corpus, with a pause after each.
fn speech() -> Result<Speech> {
    let data =
        PathBuf::from(std::env::var_os("VOICEMAP_DATA").context("set VOICEMAP_DATA to the folder of test data")?);
    let mut paths: Vec<_> =
        std::fs::read_dir(data.join("emotion/emodb"))?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let mut speech = Speech { samples: room(PAUSE_S).collect(), sentences_s: Vec::new() };
    for path in paths.iter().step_by(paths.len() / SENTENCES).take(SENTENCES) {
        let sound = audio::read(path)?;
        let samples = Resampler::whole(&sound.samples, sound.rate_hz, RATE_HZ);
        let powers: Vec<f32> =
            samples.chunks(RATE_HZ as usize / 100).map(|part| part.iter().map(|x| x * x).sum()).collect();
        let least = powers.iter().copied().fold(0.0, f32::max) * SPEECH_POWER_SHARE;
        let loud: Vec<usize> = (0..powers.len()).filter(|&index| powers[index] > least).collect();
        let time_s = |index: usize| speech.samples.len() as f64 / f64::from(RATE_HZ) + index as f64 / 100.0;
        speech.sentences_s.push(time_s(loud[0])..time_s(loud[loud.len() - 1] + 1));
        speech.samples.extend(samples.iter().map(|sample| 0.5 * sample).chain(room(PAUSE_S)));
    }
    Ok(speech)
}

/// What the audio thread did.
struct Played {
    /// When each block entered the tap.
    entered: Vec<Instant>,
    callbacks_s: Vec<f64>,
    cpu: Duration,
}

impl Played {
    fn seconds_since(&self, time_s: f64, moment: Instant) -> f64 {
        moment.duration_since(self.entered[((time_s / BLOCK_S) as usize).min(self.entered.len() - 1)]).as_secs_f64()
    }
}

/// Plays the part of a sound card: stereo blocks, each at its time.
fn play(tap: &mut Tap, samples: &[f32]) -> Played {
    let (start, cpu) = (Instant::now(), ThreadTime::now());
    let (entered, callbacks_s) = (samples.chunks(BLOCK).enumerate())
        .map(|(index, block)| {
            std::thread::sleep(Duration::from_secs_f64((index + 1) as f64 * BLOCK_S).saturating_sub(start.elapsed()));
            let entered = Instant::now();
            tap.push(block.len(), 2, |frame, _| block[frame]);
            (entered, entered.elapsed().as_secs_f64())
        })
        .unzip();
    Played { entered, callbacks_s, cpu: cpu.elapsed() }
}

fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get((values.len().saturating_sub(1) as f64 * share).ceil() as usize).copied().unwrap_or(f64::INFINITY)
}

struct Figure {
    name: &'static str,
    value: f64,
    goal: f64,
    unit: &'static str,
}

fn figure(name: &'static str, value: f64, goal: f64, unit: &'static str) -> Figure {
    Figure { name, value, goal, unit }
}

/// Times each message from the tap to the view's end of the channel.
fn delays(speech: &Speech, settings: Settings) -> Vec<Figure> {
    let inlet = Inlet::default();
    let listener = Listener::start(&inlet, settings, 0.0, Arc::new(|| ()));
    let mut tap = inlet.connect(RATE_HZ, 2);
    let mut arrivals = Vec::new();
    let played = std::thread::scope(|scope| {
        let audio = scope.spawn(move || play(&mut tap, &speech.samples));
        while let Ok(Message::Event(event)) = listener.messages().recv() {
            arrivals.push((Instant::now(), event));
        }
        audio.join().expect("the audio thread ends")
    });

    let vowel_delay = |(moment, event): &(Instant, Event)| match event {
        Event::Frame(frame) if frame.vowel.is_some() => Some(played.seconds_since(frame.time_s, *moment) * 1e3),
        _ => None,
    };
    let first_point = |sentence: &Range<f64>| {
        let first = arrivals
            .iter()
            .find(|(_, event)| matches!(event, Event::Emotion(point) if point.time_s >= sentence.start - 0.1));
        first.map_or(f64::INFINITY, |(moment, _)| played.seconds_since(sentence.start, *moment))
    };
    let verdict = |sentence: &Range<f64>| {
        let overlaps = |event: &Event| matches!(event, Event::Utterance(said) if said.start_s < sentence.end && said.end_s > sentence.start);
        let last = arrivals.iter().rfind(|(_, event)| overlaps(event));
        last.map_or(f64::INFINITY, |(moment, _)| played.seconds_since(sentence.end, *moment))
    };
    let worst = |delay: &dyn Fn(&Range<f64>) -> f64| quantile(speech.sentences_s.iter().map(delay).collect(), 1.0);
    let vowel_delays: Vec<f64> = arrivals.iter().filter_map(vowel_delay).collect();
    println!(
        "  {} vowel frames: median {:.1} ms, latest {:.1} ms",
        vowel_delays.len(),
        quantile(vowel_delays.clone(), 0.5),
        quantile(vowel_delays.clone(), 1.0)
    );
    vec![
        figure("vowel frame after its centre, 99th percentile", quantile(vowel_delays, 0.99), 50.0, "ms"),
        figure("first emotion point after speech starts, worst", worst(&first_point), 0.5, "s"),
        figure("verdict after speech ends, worst", worst(&verdict), 0.5, "s"),
        figure(
            "audio callback, 99th percentile",
            quantile(played.callbacks_s.clone(), 0.99) / BLOCK_S * 100.0,
            1.0,
            "% of a block",
        ),
    ]
}

/// Runs the whole view as a window would, short of handing its triangles to the graphics card.
fn costs(speech: &Speech, map: &str, cpu_goal_percent: f64) -> Result<Vec<Figure>> {
    let (inlet, context, home) = (Inlet::default(), egui::Context::default(), tempfile::tempdir()?);
    let (wake, woken) = crossbeam_channel::bounded(1);
    let repaint: live::Wake = Arc::new(move || _ = wake.try_send(()));
    let its_repaint = repaint.clone();
    context.set_request_repaint_callback(move |_| its_repaint());
    let preferences = Preferences { emotion_map: map.to_owned(), ..Preferences::default() };
    let storage = Storage { home: home.path().to_owned(), ..Storage::of_user() };
    let mut session =
        Session::new(inlet.clone(), Origin::Host, preferences, storage, repaint).map_err(anyhow::Error::msg)?;
    while session.is_getting_encoder() {
        woken.recv()?;
        session.update();
    }
    ensure!(session.map_in_use(MapKind::Emotion) == map, "{:?}", session.report());
    session.set_listening(true);

    let speech_s = speech.samples.len() as f64 / f64::from(RATE_HZ);
    let rest_from_s = speech_s + f64::from(MELODY_S) + 1.0;
    let mut tap = inlet.connect(RATE_HZ, 2);
    let (mut view, mut builds_ms, mut repaints_at_rest) = (View::default(), Vec::new(), 0);
    let (start, process_cpu, view_cpu) = (Instant::now(), ProcessTime::now(), ThreadTime::now());
    let mut cpu_without_view = None;
    let played = std::thread::scope(|scope| {
        let audio = scope.spawn(|| {
            let played = play(&mut tap, &speech.samples);
            play(&mut tap, &room((rest_from_s + REST_S - speech_s) as f32).collect::<Vec<_>>());
            played
        });
        while !audio.is_finished() {
            if woken.recv_timeout(Duration::from_millis(100)).is_err() {
                continue;
            }
            let (now_s, frame_start, build) = (start.elapsed().as_secs_f64(), Instant::now(), ThreadTime::now());
            // Each way of showing the maps has its turn.
            let shown = [MapView::Regions, MapView::Distances, MapView::Visits, MapView::Formants]
                [(now_s / speech_s * 4.0).min(3.0) as usize];
            session.apply(Action::Prefer(Preferences {
                vowel_view: shown,
                emotion_view: shown,
                ..session.preferences().clone()
            }));
            let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1_920.0, 1_080.0)));
            let input = egui::RawInput { screen_rect, time: Some(now_s), ..Default::default() };
            let mut output = context.run_ui(input, |ui| drop(view.show(ui, &mut session, None)));
            output.textures_delta.clear();
            std::hint::black_box(context.tessellate(output.shapes, output.pixels_per_point));
            if now_s < speech_s {
                builds_ms.push(build.elapsed().as_secs_f64() * 1e3);
            } else {
                cpu_without_view.get_or_insert_with(|| process_cpu.elapsed() - view_cpu.elapsed());
                repaints_at_rest += u32::from(now_s > rest_from_s);
            }
            std::thread::sleep(SCREEN_FRAME.saturating_sub(frame_start.elapsed()));
        }
        audio.join().expect("the audio thread ends")
    });
    // The stand-in for the sound card is not part of the live path, but what it spent in the tap is.
    let worker = cpu_without_view.context("the view stopped early")?.saturating_sub(played.cpu);
    let path_s = worker.as_secs_f64() + played.callbacks_s.iter().sum::<f64>();
    Ok(vec![
        figure("tap and worker", path_s / speech_s * 100.0, cpu_goal_percent, "% of a core"),
        figure("building a 1920×1080 frame, 99th percentile", quantile(builds_ms, 0.99), 4.0, "ms"),
        figure("repaints in 5 s of a quiet room", repaints_at_rest.into(), 0.0, ""),
    ])
}

fn main() -> Result<()> {
    let mut maps: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if maps.is_empty() {
        maps = vec![Preferences::default().emotion_map, live::NEURAL_MAP.to_owned()];
    }
    let speech = speech()?;
    let mut missed = 0;
    for name in maps {
        println!("{name}");
        let map = catalog::map(&name)?;
        let encoder = map
            .needs_encoder()
            .then(|| (Storage::of_user().download_encoder)(&mut |_, _| ControlFlow::Continue(())))
            .transpose()
            .map_err(anyhow::Error::msg)?;
        let cpu_goal_percent = if encoder.is_some() { 4.0 } else { 2.0 };
        let vowel_map = Some(catalog::map(&Preferences::default().vowel_map)?);
        let settings = Settings {
            vowel_map,
            emotion_map: Some(map),
            encoder,
            spectrogram: true,
            voice_measures: true,
            ..Settings::default()
        };
        for Figure { name, value, goal, unit } in
            delays(&speech, settings).into_iter().chain(costs(&speech, &name, cpu_goal_percent)?)
        {
            println!(
                "  {name:<48}{value:>7.2} {unit:<13} goal {goal:<4}{}",
                if value <= goal { "" } else { "  MISSED" }
            );
            missed += u32::from(value > goal);
        }
    }
    ensure!(missed == 0, "{missed} figures missed their goals");
    Ok(())
}
