//! What follows from each thing that the user does in the Studio. None of it needs a window.

mod jobs;
mod listening;
mod overview;
mod prompter;
mod sound_check;

pub use jobs::{Done, Job};
pub use listening::ListeningTest;
pub use overview::Overview;
pub use prompter::Prompter;
pub use sound_check::{Finding, SoundCheck};
