//! What a map says about itself: whose voices it learnt from, and how well it does on others.

use crate::som::Quality;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub name: String,
    /// Who spoke the training recordings, in words.
    pub speakers: String,
    /// Their [`speaker_fingerprint`]s, by which scoring leaves them out.
    pub speaker_fingerprints: Vec<u32>,
    pub adults_only: bool,
    /// The ranges of their ages, in whole years. Empty if they are not known.
    pub ages: Vec<[u32; 2]>,
    pub sources: Vec<Source>,
    /// Absent if the recordings had no labels, or too few named speakers to leave some out.
    pub score: Option<Score>,
    pub quality: Option<Quality>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub name: String,
    pub licence: String,
}

/// On speakers that the map was not trained on, in per cent.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Score {
    pub mean_recall: f32,
    /// 95 %, from resampling the speakers. Absent for a single speaker.
    pub interval: Option<[f32; 2]>,
    pub speakers: usize,
    pub recordings: usize,
}

/// Stands in for a speaker's name, so that a shared map lists no names. It is FNV-1a, and never changes.
pub fn speaker_fingerprint(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
