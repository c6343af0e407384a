//! Finds the channel that holds the voice.
//!
//! One channel is taken as it is. A mix would halve a voice that is on one side, cancel one whose sides have
//! opposite polarity, and put notches among the formants when the microphones stand apart.

use super::{Block, Cause, Source};

/// The survey ends after this much sound, so that a long file is not decoded twice.
const ENOUGH_SOUND_S: f64 = 30.0;
/// -40 dB re full scale: above the noise of an idle input.
const SOUND_POWER: f64 = 1e-4;
/// A later channel must be 0.5 dB louder to win, so that a lossy copy of the first does not.
const WINNING_RATIO: f64 = 1.12;
/// A channel that is 10 dB louder than the rest has the sound to itself.
const SOLO_RATIO: f64 = 10.0;
/// Solos that add up to this share of the chosen channel's energy suggest another speaker.
const RIVAL_SHARE: f64 = 0.1;

pub(super) struct Choice {
    pub channel: usize,
    rival: Option<usize>,
}

impl Choice {
    pub fn warning(&self) -> Option<String> {
        let (chosen, rival) = (self.channel + 1, self.rival? + 1);
        Some(format!("only channel {chosen}, the loudest, was used, and channel {rival} holds a different sound"))
    }
}

/// Surveys the start of `source` for its loudest channel.
pub(super) fn choose(source: &mut dyn Source) -> Result<Choice, Cause> {
    let mut block = Block::default();
    let (mut totals, mut solos) = (Vec::new(), Vec::new());
    let mut sound_s = 0.0;
    while sound_s < ENOUGH_SOUND_S && source.read(&mut block)? {
        block.silence_invalid_samples();
        let energies: Vec<f64> = (0..block.channels).map(|channel| energy(&block, channel)).collect();
        totals.resize(totals.len().max(block.channels), 0.0);
        solos.resize(totals.len(), 0.0);
        totals.iter_mut().zip(&energies).for_each(|(total, energy)| *total += energy);
        let leader = loudest(&energies);
        if energies.iter().filter(|&energy| energy * SOLO_RATIO > energies[leader]).count() == 1 {
            solos[leader] += energies[leader];
        }
        let frames = (block.samples.len() / block.channels) as f64;
        if energies[leader] > SOUND_POWER * frames {
            sound_s += frames / f64::from(source.rate_hz());
        }
    }
    let channel = loudest(&totals);
    let rival = (0..solos.len()).find(|&other| other != channel && solos[other] > RIVAL_SHARE * totals[channel]);
    Ok(Choice { channel, rival })
}

fn loudest(energies: &[f64]) -> usize {
    (1..energies.len()).fold(0, |best, next| if energies[next] > WINNING_RATIO * energies[best] { next } else { best })
}

/// The energy about the block's mean, so that an offset does not count as sound.
fn energy(block: &Block, channel: usize) -> f64 {
    let frames = block.samples.chunks_exact(block.channels);
    let count = frames.len() as f64;
    let (sum, squares) = frames
        .map(|frame| f64::from(frame[channel]))
        .fold((0.0, 0.0), |(sum, squares), sample| (sum + sample, squares + sample * sample));
    squares - sum * sum / count
}
