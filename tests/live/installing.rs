//! A first start, and the Install plugins button.

use egui_kittest::kittest::Queryable;

use crate::window::Window;

#[test]
fn a_copy_without_the_plugins_says_where_to_get_them() {
    let mut window = Window::open();
    window.harness.run();
    window.click("Settings");
    window.screenshot("settings");
    window.harness.get_by_label("Install plugins").click();
    window.expect("came without the plugins");
}

#[test]
fn the_first_clients_name_can_be_typed_at_once() {
    let mut window = Window::open();
    window.harness.run();
    ["Therapy", "New client"].into_iter().for_each(|button| window.click(button));
    window.harness.event(egui::Event::Text("A-17".into()));
    window.harness.run();
    window.click("Save");
    assert!(window.harness.query_all_by_label("A-17").count() > 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_that_cannot_open_is_explained_in_plain_words() {
    let room = crate::room::Room::without_microphone();
    let said = |command: &mut std::process::Command| String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(said(&mut room.voicemap(&[])).starts_with("voicemap: there is no screen"));
    let (_screen, display) = crate::xvfb::start_screen();
    let no_drivers = ["LIBGL_DRIVERS_PATH", "__EGL_VENDOR_LIBRARY_DIRS"].map(|name| (name, room.folder.path()));
    let words = said(room.voicemap(&[]).env("DISPLAY", display).envs(no_drivers));
    assert!(
        words.contains("It needs OpenGL 2") && words.contains("libgl1-mesa-dri") && !words.contains(".rs:"),
        "{words}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_user_who_has_never_played_a_sound_finds_the_microphone() {
    let (room, home) = (crate::room::Room::with_microphone(), tempfile::tempdir().unwrap());
    let mut devices = room.voicemap(&["devices"]);
    devices.env("HOME", home.path()).env("PULSE_SERVER", room.open_to_anyone()).env_remove("PULSE_COOKIE");
    let listing = devices.output().unwrap();
    assert!(String::from_utf8_lossy(&listing.stdout).contains("Virtual-microphone"), "{listing:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_sound_system_there_are_no_devices_and_no_pages_of_errors() {
    let mut room = crate::room::Room::without_microphone();
    room.stop_server();
    let listing = room.voicemap(&["devices"]).output().unwrap();
    assert_eq!(
        [listing.stdout, listing.stderr].map(|text| String::from_utf8(text).unwrap()),
        ["Inputs\n  none\nOutputs\n  none\n", ""]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_windowed_app_installs_the_plugins_beside_it() {
    use std::fs;
    use voicemap::live::SMALLEST_WINDOW;

    use crate::mouse::{press, unseen_view_with};
    use crate::xvfb::{Running, start_screen};

    let (room, (_screen, display)) = (crate::room::Room::without_microphone(), start_screen());
    let (home, package) = (room.folder.path(), tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    let app = package.path().join("voicemap-app");
    fs::hard_link(env!("CARGO_BIN_EXE_voicemap-app"), &app).unwrap();
    fs::create_dir_all(package.path().join("plugins/voicemap.vst3/Contents")).unwrap();
    fs::write(package.path().join("plugins/voicemap.vst3/Contents/code"), "vst3").unwrap();
    fs::write(package.path().join("plugins/voicemap.clap"), "clap").unwrap();
    let settings = serde_json::json!({"version": 1, "preferences": {"window_size": SMALLEST_WINDOW}});
    fs::write(home.join("settings.json"), settings.to_string()).unwrap();

    let mut view = unseen_view_with(home, Some(Default::default()));
    let places = ["Settings", "Install plugins"].map(|label| press(&mut view, label));
    let _app = Running(room.command(app.to_str().unwrap()).env("DISPLAY", &display).spawn().unwrap());
    let installed = home.join(".vst3/voicemap.vst3/Contents/code");
    crate::waiting::wait_until("the plugins are installed", || {
        for place in places {
            crate::mouse::click(&display, place);
            std::thread::sleep(std::time::Duration::from_millis(700));
        }
        installed.exists()
    });
    assert_eq!([home.join(".clap/voicemap.clap"), installed].map(|path| fs::read(path).unwrap()), [b"clap", b"vst3"]);
}
