//! The window alone, for an icon to start. On Windows, `voicemap` would open a console behind it.

#![windows_subsystem = "windows"]

use std::process::ExitCode;

use voicemap::ui::SourceRequest;

fn main() -> ExitCode {
    let recording = std::env::args_os().nth(1).map(|path| SourceRequest::Play(path.into()));
    let Err(error) = voicemap::app::run(recording) else { return ExitCode::SUCCESS };
    tell(&voicemap::draw::capitalised(&error));
    ExitCode::FAILURE
}

#[cfg(any(windows, target_os = "macos"))]
fn tell(words: &str) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("voicemap").set_description(words).show();
}

#[cfg(not(any(windows, target_os = "macos")))]
fn tell(words: &str) {
    eprintln!("{words}");
}
