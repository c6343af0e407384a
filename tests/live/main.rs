//! The live path and its view, from the tap to the clicks, and the app on a virtual microphone.

#[cfg(target_os = "linux")]
mod alone;
#[cfg(target_os = "linux")]
mod devices;
mod emotions;
mod faults;
mod fuzzing;
mod installing;
mod lab;
#[cfg(target_os = "linux")]
mod mouse;
mod recorder;
#[cfg(target_os = "linux")]
mod room;
mod screenshot;
mod stored;
mod studio;
mod therapy;
#[cfg(target_os = "linux")]
mod usage;
mod view;
mod waiting;
mod window;
mod worker;
#[cfg(target_os = "linux")]
mod xvfb;
