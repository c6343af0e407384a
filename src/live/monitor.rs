//! Watches the incoming sound for its level and for what would spoil the analysis.

use crate::analyzer::Frame;
use crate::signal::FRAME_S;

/// The meter has this many steps, up to full scale.
pub const METER_STEPS: u8 = 12;
const METER_STEP_DB: f32 = 4.0;
const METER_FALL_DB_PER_S: f32 = 30.0;
/// A lit step stays lit until the level is this far below it, so that a steady room does not make it flicker.
const METER_HOLD_DB: f32 = 6.0;

/// A 16-bit converter's largest sample is just under 1.
pub(super) const CLIPPING_PEAK: f32 = 0.99;
/// Less than the hiss of any microphone that is switched on.
const SILENT_PEAK: f32 = 1e-4;
/// A noise gate gives silence between sentences, so more of it is borne once something has been heard.
const SILENCE_S: f64 = 2.0;
const SILENCE_AFTER_SOUND_S: f64 = 15.0;
/// Long enough to read the warning.
const WARNING_S: f64 = 4.0;
/// The room is noisy when the voice is this little above it.
const LEAST_VOICE_OVER_NOISE_DB: f32 = 12.0;
/// Before anyone has spoken, the voice is taken to be at a usual recording level.
const USUAL_VOICE_DB: f32 = -24.0;
const NOISE_CLEARS_DB: f32 = 3.0;
const LEVEL_MEMORY_S: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// No sound comes, or only digital silence.
    NoSignal,
    Clipping,
    /// The worker fell behind, and sound was dropped.
    Overloaded,
    NoisyRoom,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hearing {
    /// How many of the meter's steps are lit.
    pub level_steps: u8,
    pub problem: Option<Problem>,
}

/// A mean over the last seconds of frames, known once there have been enough.
#[derive(Default)]
struct Level {
    mean_db: f32,
    frames: u32,
}

impl Level {
    const FRAMES: u32 = (LEVEL_MEMORY_S / FRAME_S) as u32;

    fn add(&mut self, level_db: f32) {
        self.frames = (self.frames + 1).min(Self::FRAMES);
        self.mean_db += (level_db - self.mean_db) / self.frames as f32;
    }

    fn after(&self, frames: u32) -> Option<f32> {
        (self.frames >= frames).then_some(self.mean_db)
    }
}

/// Its times are seconds on the clock since it was made, since they must pass when no sound comes.
#[derive(Default)]
pub(super) struct Monitor {
    now_s: f64,
    /// The falling peak, in decibels above the foot of the meter.
    meter_db: f32,
    level_steps: u8,
    sounded_s: Option<f64>,
    clipped_s: Option<f64>,
    dropped_s: Option<f64>,
    voice: Level,
    noise: Level,
    noisy: bool,
}

impl Monitor {
    pub fn frame(&mut self, frame: &Frame) {
        let Some(level_db) = frame.level_db else { return };
        match (frame.speech, frame.f0_hz) {
            (true, Some(_)) => self.voice.add(level_db),
            (false, None) => self.noise.add(level_db),
            _ => {}
        }
    }

    pub fn dropped(&mut self) {
        self.dropped_s = Some(self.now_s);
    }

    /// `peak` is the largest sample since the last call.
    pub fn hearing(&mut self, now_s: f64, peak: f32) -> Hearing {
        self.move_meter((now_s - self.now_s) as f32, peak);
        self.now_s = now_s;
        if peak > SILENT_PEAK {
            self.sounded_s = Some(now_s);
        }
        if peak >= CLIPPING_PEAK {
            self.clipped_s = Some(now_s);
        }
        let voice_db = self.voice.after(Level::FRAMES / 4).unwrap_or(USUAL_VOICE_DB);
        let needed_db = LEAST_VOICE_OVER_NOISE_DB + if self.noisy { NOISE_CLEARS_DB } else { 0.0 };
        self.noisy = self.noise.after(Level::FRAMES).is_some_and(|noise_db| voice_db - noise_db < needed_db);

        let lately = |time_s: Option<f64>| time_s.is_some_and(|time_s| now_s - time_s < WARNING_S);
        let silent = now_s > self.sounded_s.map_or(SILENCE_S, |sounded_s| sounded_s + SILENCE_AFTER_SOUND_S);
        let problems = [
            (silent, Problem::NoSignal),
            (lately(self.clipped_s), Problem::Clipping),
            (lately(self.dropped_s), Problem::Overloaded),
            (self.noisy, Problem::NoisyRoom),
        ];
        let problem = problems.into_iter().find_map(|(present, problem)| present.then_some(problem));
        Hearing { level_steps: self.level_steps, problem }
    }

    fn move_meter(&mut self, elapsed_s: f32, peak: f32) {
        let peak_db = 20.0 * peak.log10() + f32::from(METER_STEPS) * METER_STEP_DB;
        self.meter_db = peak_db.max(self.meter_db - METER_FALL_DB_PER_S * elapsed_s).max(-METER_HOLD_DB);
        let steps = |level_db: f32| ((level_db / METER_STEP_DB).ceil() as u8).min(METER_STEPS);
        self.level_steps = self.level_steps.clamp(steps(self.meter_db), steps(self.meter_db + METER_HOLD_DB));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hear(monitor: &mut Monitor, seconds: f64, level_db: f32, voiced: bool) {
        let frame =
            Frame { level_db: Some(level_db), speech: voiced, f0_hz: voiced.then_some(120.0), ..Frame::default() };
        (0..(seconds / FRAME_S) as usize).for_each(|_| monitor.frame(&frame));
    }

    #[test]
    fn silence_is_reported_soon_at_first_and_late_after_sound() {
        let mut monitor = Monitor::default();
        let problems = [(1.0, 0.0), (2.5, 0.0), (3.0, 0.1), (12.0, 0.0), (19.0, 0.0)]
            .map(|(s, peak)| monitor.hearing(s, peak).problem);
        assert_eq!(problems, [None, Some(Problem::NoSignal), None, None, Some(Problem::NoSignal)]);
    }

    #[test]
    fn one_clipped_sample_fills_the_meter_and_warns_for_a_while() {
        let mut monitor = Monitor::default();
        assert_eq!(monitor.hearing(0.1, 1.0), Hearing { level_steps: METER_STEPS, problem: Some(Problem::Clipping) });
        assert_eq!(monitor.hearing(3.0, 0.1).problem, Some(Problem::Clipping));
        assert_eq!(monitor.hearing(5.0, 0.001), Hearing { level_steps: 0, problem: None });
    }

    #[test]
    fn a_level_that_wavers_around_a_step_leaves_the_meter_still() {
        let mut monitor = Monitor::default();
        let steps = [(0.1, 0.012), (0.2, 0.008), (0.3, 0.012), (0.4, 0.008)]
            .map(|(s, peak)| monitor.hearing(s, peak).level_steps);
        assert_eq!(steps, [3; 4]);
    }

    #[test]
    fn a_room_is_noisy_by_how_little_the_voice_is_above_it() {
        for (voice_db, problem) in [(-20.0, None), (-37.0, Some(Problem::NoisyRoom))] {
            let mut monitor = Monitor::default();
            hear(&mut monitor, 3.0, -45.0, false);
            hear(&mut monitor, 6.0, voice_db, true);
            assert_eq!(monitor.hearing(9.0, 0.1).problem, problem);
        }
    }
}
