//! Recording and playback, in a host that has loaded both the CLAP and the VST3, and so two copies of SQLite.

use std::time::{Duration, Instant};

use voicemap::formats::audio;
use voicemap::records::takes::{self, Take};

use crate::daw::clap::Clap;
use crate::daw::screen::Screen;
use crate::daw::vst3::Vst3;
use crate::daw::{Hosted, library};
use crate::mouse::{Mouse, SPEAKER, press, unseen_view};
use crate::waiting::wait_until;

const RATE_HZ: u32 = 44_100;
const BLOCK_FRAMES: usize = 701;

/// A plugin on a track of its own, with faint noise in both channels.
struct Track {
    plugin: Box<dyn Hosted>,
    window: u32,
    random: fastrand::Rng,
    input: Vec<f32>,
    /// What the plugin has added to its input, from the first sample that it changed.
    added: Vec<f32>,
}

struct Daw {
    tracks: [Track; 2],
    screen: Screen,
}

impl Daw {
    fn run_block(&mut self) {
        for track in &mut self.tracks {
            let block: Vec<f32> = (0..BLOCK_FRAMES).map(|_| 2e-3 * (track.random.f32() - 0.5)).collect();
            let mut output = vec![vec![0.5; BLOCK_FRAMES]; 2];
            track.plugin.idle();
            track.plugin.process(&mut [block.clone(), block.clone()], &mut output);
            let added = output[1].iter().zip(&block).map(|(output, input)| output - input);
            let is_silent = track.added.is_empty();
            track.added.extend(added.skip_while(|&added| is_silent && added == 0.0));
            track.input.extend(block);
        }
    }

    fn run_until(&mut self, what: &str, happened: impl Fn(&Self) -> bool) {
        wait_until(what, || {
            self.run_block();
            happened(self)
        });
    }

    /// For showing that nothing happens.
    fn run_for_a_while(&mut self) {
        let start = Instant::now();
        self.run_until("time has passed", |_| start.elapsed() > Duration::from_millis(1_500));
    }

    fn activate(&mut self, offline: bool) {
        self.tracks.iter_mut().for_each(|track| track.plugin.activate(RATE_HZ, offline));
        self.run_block();
    }

    fn close_editors(&mut self) {
        for track in &mut self.tracks {
            track.plugin.close_editor();
            let project = track.plugin.save_project();
            assert!(project.len() < 600 && ![SPEAKER, "Pilot"].iter().any(|name| project.contains(name)), "{project}");
        }
    }

    /// Brings each editor to the front in turn.
    fn in_each_editor<T>(&mut self, mut work: impl FnMut(&mut Self) -> T) -> [T; 2] {
        [0, 1].map(|track| {
            self.screen.raise(self.tracks[track].window);
            work(self)
        })
    }

    fn click_in_each_editor(&mut self, mouse: &Mouse, place: egui::Pos2) {
        self.in_each_editor(|daw| {
            mouse.click(place);
            daw.run_block();
        });
    }

    /// Both are recording when this returns.
    fn begin_takes(&mut self, mouse: &Mouse) -> [Take; 2] {
        let takes = self.in_each_editor(|daw| mouse.begin_take(&mut || daw.run_block()));
        (0..30).for_each(|_| self.run_block());
        takes
    }

    /// Each take is an unbroken stretch of its track's input. Says how many samples came after each.
    fn samples_after(&self, mouse: &Mouse, takes: &[Take; 2]) -> [usize; 2] {
        [0, 1].map(|track| {
            let (input, sound) =
                (&self.tracks[track].input, audio::read(mouse.records.audio_path(&takes[track])).unwrap());
            let first = input.windows(8).position(|part| part == &sound.samples[..8]).unwrap();
            assert!(sound.samples == input[first..][..sound.samples.len()] && sound.samples.len() > 30 * BLOCK_FRAMES);
            assert_eq!(sound.rate_hz, RATE_HZ);
            input.len() - first - sound.samples.len()
        })
    }
}

#[test]
fn both_plugins_record_at_once_and_neither_records_nor_plays_in_an_offline_render() {
    crate::editor::with_screen(|| {
        let home = voicemap::catalog::home();
        let mouse = Mouse::in_new_corpus(&home, &std::env::var("DISPLAY").unwrap());
        let [.., record, play] = mouse.places;
        let screen = Screen::connect();
        let copy = home.join("voicemap-vst3.so");
        std::fs::copy(library(), &copy).unwrap();
        let plugins: [Box<dyn Hosted>; 2] = [Box::new(Clap::load()), Box::new(Vst3::load(&copy))];
        let tracks = plugins.map(|mut plugin| {
            let window = screen.new_window();
            plugin.activate(RATE_HZ, false);
            assert!(plugin.open_editor(window));
            Track {
                plugin,
                window,
                random: fastrand::Rng::with_seed(window.into()),
                input: Vec::new(),
                added: Vec::new(),
            }
        });
        let mut daw = Daw { tracks, screen };

        let takes = daw.begin_takes(&mouse);
        daw.click_in_each_editor(&mouse, record);
        daw.run_until("both takes are kept", |_| mouse.kept().len() == 2);
        daw.samples_after(&mouse, &takes);
        assert!(daw.tracks.iter().all(|track| track.added.is_empty()));

        let sounds = takes.each_ref().map(|take| mouse.records.sound(take).unwrap().samples);
        daw.run_for_a_while();
        daw.click_in_each_editor(&mouse, play);
        daw.run_until("both have played", |daw| {
            (0..2).all(|track| daw.tracks[track].added.len() > sounds[track].len())
        });
        for (track, sound) in daw.tracks.iter().zip(&sounds) {
            assert!(track.added.iter().zip(sound).all(|(added, sample)| (added - sample).abs() < 1e-8));
        }

        daw.run_for_a_while();
        daw.activate(true);
        daw.tracks.iter_mut().for_each(|track| track.added.clear());
        daw.click_in_each_editor(&mouse, record);
        daw.run_for_a_while();
        assert_eq!((mouse.kept().len(), mouse.records.read(takes::unfinished).unwrap()), (2, Vec::new()));

        daw.activate(false);
        let takes = daw.begin_takes(&mouse);
        daw.close_editors();
        wait_until("closing the editors has kept both takes", || mouse.kept().len() == 4);
        assert_eq!(daw.samples_after(&mouse, &takes), [0, 0]);

        daw.tracks.iter_mut().for_each(|track| assert!(track.plugin.open_editor(track.window)));
        let takes = daw.begin_takes(&mouse);
        daw.tracks.iter_mut().for_each(|track| track.plugin.activate(96_000, false));
        wait_until("a change of rate has kept both takes", || mouse.kept().len() == 6);
        assert_eq!(daw.samples_after(&mouse, &takes), [0, 0]);
        daw.close_editors();

        daw.activate(true);
        daw.tracks.iter_mut().for_each(|track| assert!(track.plugin.open_editor(track.window)));
        daw.run_for_a_while();
        daw.click_in_each_editor(&mouse, play);
        daw.run_for_a_while();
        assert!(daw.tracks.iter().all(|track| track.added.is_empty()));
        daw.close_editors();

        let mut app = unseen_view(&home);
        for label in ["Studio", "neutral, Two: 1 of 1, flagged", "Take 2"] {
            press(&mut app, label);
        }
    });
}
