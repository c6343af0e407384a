mod band;
mod evidence;
pub use evidence::PitchEvidence;
