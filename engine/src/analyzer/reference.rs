//! The speaker's reference F0, from which intervals are counted: a running median that starts afresh for a new voice.

/// The first frames of a voice get an exact median, so that a misread onset leaves no trace.
const OPENING_FRAMES: usize = 100;
/// Once settled it moves by a semitone a second of voicing: too slowly to chase a melody.
const SETTLED_STEP_OCTAVES: f32 = 0.01 / 12.0;
/// A frame is another speaker's if both the vocal tract and the pitch differ by this much. Either alone does so
/// within one voice.
const OTHER_SCALE_RATIO: f32 = 1.12;
const OTHER_PITCH_OCTAVES: f32 = 0.25;
const FRAMES_TO_CHANGE: u32 = 8;
/// Speakers change only in this much voice after a pause. Later it is the same speaker, raising their voice.
const TURN_OPENING_FRAMES: u32 = 25;

#[derive(Default)]
pub struct Reference {
    octaves: f32,
    /// In order of pitch.
    opening: Vec<f32>,
    tract_scale: f32,
    frames: u32,
    frames_of_other: u32,
    frames_since_pause: u32,
}

impl Reference {
    /// Takes a frame without speech.
    pub fn pause(&mut self) {
        self.frames_since_pause = 0;
    }

    /// Takes a voiced frame of speech.
    pub fn hear(&mut self, f0_hz: f32, tract_scale: Option<f32>) {
        let (octaves, scale) = (f0_hz.log2(), tract_scale.unwrap_or(1.0));
        let ratio = scale / self.tract_scale;
        let higher = ratio > OTHER_SCALE_RATIO && octaves > self.octaves + OTHER_PITCH_OCTAVES;
        let lower = ratio < 1.0 / OTHER_SCALE_RATIO && octaves < self.octaves - OTHER_PITCH_OCTAVES;
        self.frames_since_pause = self.frames_since_pause.saturating_add(1);
        let is_other = (higher || lower) && self.frames_since_pause <= TURN_OPENING_FRAMES;
        self.frames_of_other = if is_other { self.frames_of_other + 1 } else { 0 };
        if self.frames == 0 || self.frames_of_other >= FRAMES_TO_CHANGE {
            *self = Self { octaves, tract_scale: scale, ..Self::default() };
        }
        self.frames = self.frames.saturating_add(1);
        if self.opening.len() < OPENING_FRAMES {
            self.opening.insert(self.opening.partition_point(|&other| other < octaves), octaves);
            self.octaves = self.opening[self.opening.len() / 2];
        } else {
            let step = (0.25 / self.frames as f32).max(SETTLED_STEP_OCTAVES);
            self.octaves += (octaves - self.octaves).clamp(-step, step);
        }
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
        assert!(reference.hz().unwrap() < 210.0, "without a pause it is the same speaker");
        reference.pause();
        (0..10).for_each(|_| reference.hear(310.0, Some(1.4)));
        assert!((reference.hz().unwrap() - 310.0).abs() < 1.0, "{:?}", reference.hz());
    }
}
