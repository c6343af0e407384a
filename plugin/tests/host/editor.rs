//! The editor's life in a host's window.

use clack_extensions::gui::{GuiSize, PluginGui, Window};
use serde_json::json;
use x11rb::protocol::xproto::ConnectionExt;

use crate::alone::{again, is_alone, passes};
use crate::daw::clap::{Clap, EMBEDDED};
use crate::daw::screen::Screen;
use crate::daw::vst3::Vst3;
use crate::daw::{Hosted, library};
use crate::mouse::{click, press, unseen_view};
use crate::waiting::wait_until;
use crate::{PROJECT_V1, preferences_in, xvfb};

#[test]
fn the_editor_analyses_only_while_open_and_keeps_its_size() {
    with_screen(open_resize_and_close);
}

#[test]
fn the_vst3_editor_asks_for_a_size_through_the_hosts_run_loop() {
    with_screen(|| {
        let mut view = unseen_view(&voicemap::catalog::home());
        let [settings, medium] = ["Settings", "Medium"].map(|label| press(&mut view, label));
        let (screen, mut plugin) = (Screen::connect(), Vst3::load(&library()));
        assert!(plugin.open_editor(screen.new_window()));
        wait_until("the editor has its smallest size", || {
            preferences_in(&plugin.save_project())["window_size"] == json!([900, 600])
        });
        wait_until("the host is asked", || {
            for place in [settings, medium] {
                click(&std::env::var("DISPLAY").unwrap(), place);
                std::thread::sleep(std::time::Duration::from_millis(700));
                plugin.idle();
            }
            plugin.asked_size() == Some([1_120, 720])
        });
        plugin.close_editor();
    });
}

/// The editor finds its screen and its folder in the environment, so the test runs again in a process that has them.
pub fn with_screen(test: fn()) {
    if is_alone() {
        return test();
    }
    let ((_screen, display), home) = (xvfb::start_screen(), tempfile::tempdir().unwrap());
    let errors = passes(again(&[]).env("DISPLAY", display).env("VOICEMAP_HOME", home.path()));
    assert!(!errors.contains("panicked"), "{errors}");
}

fn workers() -> usize {
    threads("voicemap-worker")
}

pub fn threads(prefix: &str) -> usize {
    let names = std::fs::read_dir("/proc/self/task")
        .unwrap()
        .flat_map(|task| std::fs::read_to_string(task?.path().join("comm")));
    names.filter(|name| name.starts_with(prefix)).count()
}

/// The project's emotion map does not exist, which must not stop any of this.
#[expect(unsafe_code, reason = "a host hands the plugin a window by its number")]
fn open_resize_and_close() {
    let (screen, mut plugin) = (Screen::connect(), Clap::load());
    let (connection, parent) = (&screen.x11, screen.new_window());
    assert!(plugin.load_project(PROJECT_V1.as_bytes()));
    plugin.assert_transparent(2, 48_000.0, [128].into_iter());
    assert_eq!(workers(), 0);

    let gui: PluginGui = plugin.instance.plugin_handle().get_extension().unwrap();
    for size in [[1_200, 700], [940, 620]] {
        let handle = plugin.instance.plugin_handle();
        gui.create(&handle, EMBEDDED).unwrap();
        // SAFETY: the window lasts as long as the connection, which outlives the editor.
        unsafe { gui.set_parent(&handle, Window::from_x11_handle(parent.into())) }.unwrap();
        // Hosts take their time here, and the editor must still draw.
        std::thread::sleep(std::time::Duration::from_millis(200));
        gui.show(&handle).unwrap();
        gui.set_size(&handle, GuiSize { width: size[0], height: size[1] }).unwrap();
        wait_until("the worker runs and the size is stored", || {
            plugin.idle();
            workers() == 1 && preferences_in(&plugin.save_project())["window_size"] == json!(size)
        });
        // Far faster than real time, so the tap is also made to drop sound.
        plugin.assert_transparent(2, 96_000.0, (1..=8_192).step_by(37));

        connection.unmap_window(parent).unwrap().check().unwrap();
        wait_until("hiding the host's window, as Ardour does, ends the worker", || workers() == 0);
        connection.map_window(parent).unwrap().check().unwrap();
        wait_until("showing the host's window starts the worker", || workers() == 1);
        gui.hide(&plugin.instance.plugin_handle()).unwrap();
        wait_until("hiding ends the worker", || workers() == 0);
        gui.show(&plugin.instance.plugin_handle()).unwrap();
        wait_until("showing starts the worker", || workers() == 1);
        gui.destroy(&plugin.instance.plugin_handle());
        wait_until("closing ends every thread", || threads("voicemap-") == 0);

        let mut expected = preferences_in(PROJECT_V1);
        expected["window_size"] = json!(size);
        assert_eq!((plugin.editor_size(), preferences_in(&plugin.save_project())), (size, expected));
    }
}
