//! Measurements of sound: framing, spectrum, pitch, formants and voice quality. And a synthesizer.

pub mod curves;
pub mod formants;
pub mod framer;
pub mod music;
mod network;
pub mod pitch;
mod resampler;
pub mod resynthesis;
pub mod spectrum;
pub mod synthesis;
pub mod voice_quality;

pub use resampler::Resampler;

/// Every input is resampled to this rate, so that results do not depend on the rate it came at.
pub const ANALYSIS_RATE_HZ: u32 = 16_000;
pub const HOP_SAMPLES: usize = 160;
/// The time from one frame to the next.
pub const FRAME_S: f64 = HOP_SAMPLES as f64 / ANALYSIS_RATE_HZ as f64;
