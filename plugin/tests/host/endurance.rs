//! What hosts do to a plugin over a long day, and what careless ones do. VOICEMAP_ENDURANCE gives the full counts.

use clack_extensions::gui::PluginGui;

use crate::alone::{again, is_alone, passes};
use crate::daw::clap::{Clap, EMBEDDED};
use crate::daw::screen::Screen;
use crate::daw::vst3::{self, Vst3};
use crate::daw::{FORMATS, Hosted, library};
use crate::editor::{threads, with_screen};
use crate::fuzzing::rounds;
use crate::usage::Usage;
use crate::waiting::wait_until;
use crate::{PROJECT_V1, preferences_in};

/// Mesa keeps about this much for each OpenGL context and display that it has ever made.
const DRIVER_KB: usize = 12;

fn passes_sound(plugin: &mut dyn Hosted, samples: &[f32]) {
    let (mut input, mut output) = (vec![samples.to_vec(); 2], vec![vec![0.5; samples.len()]; 2]);
    plugin.process(&mut input, &mut output);
    plugin.idle();
    assert!(output.iter().all(|channel| channel == samples));
}

fn voice() -> Vec<f32> {
    voicemap::signal::synthesis::vowel(48_000, 0.1, 130.0, [700.0, 1_200.0, 2_500.0])
}

/// In a window of its own, until it has drawn itself.
fn open_editor(plugin: &mut dyn Hosted, screen: &Screen, sound: &[f32]) -> u32 {
    let window = screen.new_window();
    assert!(plugin.open_editor(window));
    wait_until("the editor is drawn", || {
        passes_sound(plugin, sound);
        screen.shows_toolbar()
    });
    window
}

#[test]
fn loading_activating_saving_and_unloading_leaks_nothing() {
    if !is_alone() {
        return drop(passes(&mut again(&[])));
    }
    for (format, load) in FORMATS {
        let round = |number: u64| {
            let mut plugin = load();
            assert!(plugin.load_project(PROJECT_V1.as_bytes()));
            plugin.activate([44_100, 48_000, 192_000][number as usize % 3], number.is_multiple_of(5));
            passes_sound(&mut *plugin, &[0.25; 64]);
            assert_eq!(preferences_in(&plugin.save_project()), preferences_in(PROJECT_V1));
        };
        (0..100).for_each(round);
        let before = Usage::now();
        let loads = rounds(200, 10_000);
        (0..loads).for_each(round);
        before.assert_kept(&format!("{format}, {loads} loads"), 32);
    }
}

#[test]
fn opening_and_closing_the_editor_leaks_nothing_of_ours() {
    with_screen(|| {
        let (screen, voice) = (Screen::connect(), voice());
        for (format, load) in FORMATS {
            let open_and_close = |times| {
                let mut plugin = load();
                plugin.activate(48_000, false);
                for _ in 0..times {
                    let window = open_editor(&mut *plugin, &screen, &voice[..480]);
                    plugin.close_editor();
                    assert!(!screen.has_children(window), "the editor outlives its closing");
                    screen.destroy(window);
                    wait_until("the editor is gone", || !screen.shows_toolbar());
                }
            };
            open_and_close(rounds(1, 3));
            let (before, times) = (Usage::now(), rounds(2, 100));
            open_and_close(times);
            before.assert_kept(&format!("{format}, {times} editors"), 150 + DRIVER_KB * times as usize);
        }
    });
}

#[test]
fn many_instances_run_at_once_and_leave_nothing_behind() {
    with_screen(|| {
        let (screen, voice) = (Screen::connect(), voice());
        let session = |instances: usize, editors: usize| {
            let mut plugins: Vec<_> = (0..instances).map(|number| FORMATS[number % 2].1()).collect();
            plugins.iter_mut().for_each(|plugin| plugin.activate(48_000, false));
            let windows: Vec<u32> =
                plugins[..editors].iter_mut().map(|plugin| open_editor(&mut **plugin, &screen, &voice)).collect();
            for _ in 0..10 {
                plugins.iter_mut().for_each(|plugin| passes_sound(&mut **plugin, &voice));
            }
            assert_eq!(threads("voicemap-worker"), editors);
            println!("{instances} instances and {editors} editors: {}", Usage::now());
            plugins[..editors].iter_mut().for_each(|plugin| plugin.close_editor());
            windows.into_iter().for_each(|window| screen.destroy(window));
        };
        session(2, 2);
        let (before, editors) = (Usage::now(), rounds(2, 16) as usize);
        session(16, editors);
        before.assert_kept("16 instances", 200 + DRIVER_KB * editors);
    });
}

#[test]
fn a_host_may_close_the_editor_at_once_or_take_its_window_away_first() {
    with_screen(|| {
        let (screen, mut clap) = (Screen::connect(), Clap::load());
        let gui: PluginGui = clap.instance.plugin_handle().get_extension().unwrap();
        for _ in 0..rounds(5, 100) {
            gui.create(&clap.instance.plugin_handle(), EMBEDDED).unwrap();
            clap.close_editor();
        }
        for (_, load) in FORMATS {
            let mut plugin = load();
            plugin.activate(48_000, false);
            let window = open_editor(&mut *plugin, &screen, &[0.0; 64]);
            screen.destroy(window);
            for _ in 0..10 {
                passes_sound(&mut *plugin, &voice());
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            plugin.close_editor();
            let window = open_editor(&mut *plugin, &screen, &[0.0; 64]);
            plugin.close_editor();
            screen.destroy(window);
        }
        wait_until("every thread has ended", || threads("voicemap-") == 0);
    });
}

#[test]
fn without_a_screen_the_editor_is_refused_and_the_sound_goes_on() {
    if !is_alone() {
        let home = tempfile::tempdir().unwrap();
        return drop(passes(again(&[]).env_remove("DISPLAY").env("VOICEMAP_HOME", home.path())));
    }
    for (_, load) in FORMATS {
        let mut plugin = load();
        plugin.activate(48_000, false);
        assert!(!plugin.open_editor(1));
        plugin.close_editor();
        passes_sound(&mut *plugin, &voice());
    }
}

#[test]
fn a_project_may_be_loaded_on_another_thread_just_before_the_plugin_is_removed() {
    if !is_alone() {
        return drop(passes(&mut again(&[])));
    }
    drop(Vst3::load(&library()));
    let before = Usage::now();
    for _ in 0..rounds(200, 5_000) {
        // The first outlives the second, and shares a thread of nice-plug's with it.
        let [_first, second] = [(); 2].map(|()| Vst3::load(&library()));
        let component = second.component.clone();
        drop(second);
        let load_and_remove = move || vst3::load_project(&component, PROJECT_V1.as_bytes());
        assert!(std::thread::spawn(load_and_remove).join().unwrap());
    }
    // The first panic's backtrace reads the library's symbols, and keeps them.
    before.assert_kept("loading on other threads", 100_000);
}
