//! The rules of exercises, assessments, hints and listening tests. None of it needs a window or a microphone.

pub mod emotions;
pub mod therapy;
