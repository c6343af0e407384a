//! The analyzer and the commands that work on files: on synthesized voices, and with `VOICEMAP_DATA` on real ones.

mod common;
mod formants;
mod invariance;
mod pitch;
mod properties;
mod recorded_emotions;
mod recorded_voices;
mod utterances;

#[cfg(feature = "cli")]
mod centralised;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
#[path = "../common/desk.rs"]
mod desk;
#[cfg(feature = "records")]
mod practice;
