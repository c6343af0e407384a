//! The speaker's reference F0, from which intervals are counted: a running median that starts afresh for a new voice.

/// Once settled it moves by a semitone a second of voicing: too slowly to chase a melody.
const SETTLED_STEP_OCTAVES: f32 = 0.01 / 12.0;
/// A frame is another speaker's if both the vocal tract and the pitch differ by this much. Either alone does so
/// within one voice.
const OTHER_SCALE_RATIO: f32 = 1.09;
const OTHER_PITCH_OCTAVES: f32 = 0.25;
const FRAMES_TO_CHANGE: u32 = 8;

#[derive(Default)]
pub struct Reference {
    octaves: f32,
    tract_scale: f32,
    frames: u32,
    frames_of_other: u32,
}

impl Reference {
    /// Takes a voiced frame of speech.
    pub fn hear(&mut self, f0_hz: f32, tract_scale: Option<f32>) {
        let (octaves, scale) = (f0_hz.log2(), tract_scale.unwrap_or(1.0));
        let ratio = scale / self.tract_scale;
        let higher = ratio > OTHER_SCALE_RATIO && octaves > self.octaves + OTHER_PITCH_OCTAVES;
        let lower = ratio < 1.0 / OTHER_SCALE_RATIO && octaves < self.octaves - OTHER_PITCH_OCTAVES;
        self.frames_of_other = if higher || lower { self.frames_of_other + 1 } else { 0 };
        if self.frames == 0 || self.frames_of_other >= FRAMES_TO_CHANGE {
            *self = Self { octaves, tract_scale: scale, ..Self::default() };
        }
        self.frames = self.frames.saturating_add(1);
        let step = (0.25 / self.frames as f32).max(SETTLED_STEP_OCTAVES);
        self.octaves += (octaves - self.octaves).clamp(-step, step);
        self.tract_scale += (scale - self.tract_scale) / self.frames.min(200) as f32;
    }

    pub fn hz(&self) -> Option<f32> {
        (self.frames > 0).then(|| self.octaves.exp2())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_melody_leaves_it_near_the_median_and_a_new_speaker_resets_it() {
        let mut reference = Reference::default();
        (0..600).for_each(|frame| reference.hear([200.0, 180.0, 300.0][frame / 10 % 3], Some(1.17)));
        assert!((reference.hz().unwrap() - 200.0).abs() < 6.0, "{:?}", reference.hz());
        (0..10).for_each(|_| reference.hear(310.0, Some(1.4)));
        assert!((reference.hz().unwrap() - 310.0).abs() < 1.0, "{:?}", reference.hz());
    }
}
