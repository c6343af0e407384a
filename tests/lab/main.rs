//! Table and sound maps, through the command line.

mod common;
#[path = "../common/desk.rs"]
mod desk;
mod files;
mod monitoring;
mod pictures;
mod recorded;
mod sounds;
mod tables;
