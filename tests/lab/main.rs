//! Table and sound maps, through the command line.

mod desk;
mod files;
mod monitoring;
mod pictures;
mod recorded;
mod sounds;
mod tables;
