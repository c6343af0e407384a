//! As much of a DAW as it takes to run the built plugin in both of its formats.

pub mod clap;
#[cfg(target_os = "linux")]
pub mod screen;
#[cfg(target_os = "linux")]
pub mod vst3;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

pub const LARGEST_BLOCK: usize = 8_192;

/// One instance, on a stereo track. Dropping it removes it.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "the editor is tested on X11"))]
pub trait Hosted {
    /// Deactivates it first, if it is active.
    fn activate(&mut self, rate_hz: u32, offline: bool);
    fn process(&mut self, input: &mut [Vec<f32>], output: &mut [Vec<f32>]);
    fn save_project(&mut self) -> String;
    /// Says whether the plugin took it.
    fn load_project(&mut self, state: &[u8]) -> bool;
    fn editor_size(&mut self) -> [u32; 2];
    /// At the smallest size. Says whether it opened.
    fn open_editor(&mut self, parent: u32) -> bool;
    fn close_editor(&mut self);
    /// Does what the plugin has asked to have done on the main thread.
    fn idle(&mut self);
}

#[cfg(target_os = "linux")]
pub type Load = fn() -> Box<dyn Hosted>;

#[cfg(target_os = "linux")]
pub const FORMATS: [(&str, Load); 2] =
    [("CLAP", || Box::new(clap::Clap::load())), ("VST3", || Box::new(vst3::Vst3::load(&library())))];

pub fn library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}voicemap_plugin{DLL_SUFFIX}"))
}
