//! Finds the channel that holds the voice, as the sound comes. It never allocates once it is made.
//!
//! One channel is taken as it is, as from a file. A mix would weaken a voice that is on one input of many, add the
//! others' noise to it, and cancel it where two have opposite polarity.

use crate::analyzer::sound_or_silence;

/// Short, so that a second speaker at a second microphone is followed within a syllable.
const MEMORY_S: f64 = 0.5;
/// Another channel must be 3 dB louder to take over, so that the two sides of one microphone do not take turns.
const WINNING_RATIO: f64 = 2.0;
/// −50 dB re full scale: above the noise of an idle input.
const SOUND_POWER: f64 = 1e-5;
/// A level needs only some of the samples.
const SURVEY_STEP: usize = 4;

pub(super) struct ChannelFinder {
    memory_frames: f64,
    /// Each channel's sum and sum of squares, and how many samples those are of. All fade with time.
    sums: Vec<[f64; 2]>,
    count: f64,
    chosen: usize,
    /// From then on, a noisy idle input does not take over in the pauses.
    has_sounded: bool,
}

impl ChannelFinder {
    pub fn new(rate_hz: u32, channels: usize) -> Self {
        let memory_frames = MEMORY_S * f64::from(rate_hz);
        Self { memory_frames, sums: vec![[0.0; 2]; channels], count: 0.0, chosen: 0, has_sounded: false }
    }

    /// The channel to take this block from. `sample(frame, channel)` gives each of its samples.
    pub fn choose(&mut self, frames: usize, channels: usize, sample: impl Fn(usize, usize) -> f32) -> usize {
        let channels = channels.min(self.sums.len());
        if channels < 2 {
            return 0;
        }
        let kept = self.memory_frames / (self.memory_frames + frames as f64);
        let surveyed = (0..frames).step_by(SURVEY_STEP);
        self.count = kept * self.count + surveyed.len() as f64;
        for (channel, [sum, squares]) in self.sums[..channels].iter_mut().enumerate() {
            (*sum, *squares) = surveyed
                .clone()
                .map(|frame| f64::from(sound_or_silence(sample(frame, channel)).clamp(-1.0, 1.0)))
                .fold((kept * *sum, kept * *squares), |(sum, squares), value| (sum + value, squares + value * value));
        }
        // About the mean, so that an offset does not count as sound.
        let power = |channel: usize| self.sums[channel][1] / self.count - (self.sums[channel][0] / self.count).powi(2);
        let loudest = (1..channels).fold(0, |best, next| if power(next) > power(best) { next } else { best });
        let sounds = power(loudest) > SOUND_POWER;
        if self.chosen >= channels
            || (sounds || !self.has_sounded) && power(loudest) > WINNING_RATIO * power(self.chosen)
        {
            self.chosen = loudest;
        }
        self.has_sounded |= sounds;
        self.chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The choice after each stretch of seconds, in which each channel has a tone of this height over an offset.
    fn choices(offsets: [f32; 2], stretches: &[(f32, [f32; 2])]) -> Vec<usize> {
        let mut finder = ChannelFinder::new(8_000, 2);
        let mut stretch = |&(seconds, heights): &(f32, [f32; 2])| {
            let sample = |frame, channel: usize| offsets[channel] + heights[channel] * (frame as f32 * 0.3).sin();
            (0..(seconds * 100.0) as usize).fold(0, |_, _| finder.choose(80, 2, sample))
        };
        stretches.iter().map(&mut stretch).collect()
    }

    #[test]
    fn neither_an_offset_nor_a_noisy_idle_input_takes_the_voices_place() {
        let (room, voice) = ([2e-3, 3e-4], [2e-3, 0.1]);
        assert_eq!(choices([0.3, 0.0], &[(5.0, room), (0.01, voice), (1.0, voice), (60.0, room)]), [0, 1, 1, 1]);
    }

    #[test]
    fn a_second_speaker_is_followed_and_the_sides_of_one_microphone_are_not() {
        let stretches = [(2.0, [0.1, 0.12]), (2.0, [0.12, 0.1]), (0.7, [0.0, 0.0]), (0.3, [0.01, 0.1])];
        assert_eq!(choices([0.0; 2], &stretches), [0, 0, 0, 1]);
    }
}
