//! Says a recording again with another melody, pace, loudness and brightness.
//!
//! Melody and pace are changed by pitch-synchronous overlap-add (Moulines and Charpentier 1990): the sound is cut into
//! grains around its pulses, which are laid down again at other distances. The formants stay where they were.

use std::f32::consts::{PI, SQRT_2};

use super::{ANALYSIS_RATE_HZ, FRAME_S, Resampler, curves::ramp, voice_quality::pulses};
use crate::simd::{amplitude, dot};
use crate::statistics::median;

/// Sound without pulses is cut into grains this far apart.
const UNVOICED_STEP_S: f32 = 0.005;
/// Pulses further apart than this many tracked periods are not of one stretch of voice.
const LONGEST_PERIODS: f32 = 1.5;
/// The ending bends between these shares of the voiced time.
const ENDING: (f32, f32) = (0.6, 0.88);
/// Beyond these, grains leave gaps or pile up, and the voice is no longer human.
const PITCH_RATIOS: (f32, f32) = (0.55, 2.2);
const BRIGHTNESS_CORNER_HZ: f32 = 1_000.0;
const HIGHEST_PEAK: f32 = 0.98;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub shift_semitones: f32,
    /// What the melody's distances from its median are multiplied by.
    pub range_ratio: f32,
    pub ending_semitones: f32,
    pub length_ratio: f32,
    /// It is held back where the sound would clip.
    pub gain_db: f32,
    pub brightness_db: f32,
}

impl Default for Change {
    fn default() -> Self {
        Self {
            shift_semitones: 0.0,
            range_ratio: 1.0,
            ending_semitones: 0.0,
            length_ratio: 1.0,
            gain_db: 0.0,
            brightness_db: 0.0,
        }
    }
}

/// The middle of a grain.
struct Mark {
    sample: usize,
    /// Whether a period of voice lies between it and the next.
    voiced: bool,
}

impl Change {
    /// `f0_hz` is the pitch of each frame of `samples`.
    pub fn apply(&self, samples: &[f32], rate_hz: u32, f0_hz: &[Option<f32>]) -> Vec<f32> {
        let mut changed = self.overlap_add(samples, rate_hz, f0_hz);
        brighten(&mut changed, rate_hz, self.brightness_db);
        let power = |sound: &[f32]| (dot(sound, sound) / sound.len().max(1) as f32).max(1e-20);
        let peak = changed.iter().fold(1e-9, |peak, sample| sample.abs().max(peak));
        let gain = (power(samples) / power(&changed)).sqrt() * amplitude(self.gain_db);
        changed.iter().map(|sample| sample * gain.min(HIGHEST_PEAK / peak)).collect()
    }

    fn overlap_add(&self, samples: &[f32], rate_hz: u32, f0_hz: &[Option<f32>]) -> Vec<f32> {
        let (marks, ratios) = (marks(samples, rate_hz, f0_hz), self.pitch_ratios(f0_hz));
        let mut out = vec![0.0; (samples.len() as f32 * self.length_ratio) as usize];
        let (mut position, mut last_index, mut backwards) = (0.0f64, 0, false);
        while (position as usize) < out.len() && marks.len() > 2 {
            let source = (position / f64::from(self.length_ratio)) as usize;
            let index = (marks.partition_point(|mark| mark.sample <= source) - 1).clamp(1, marks.len() - 2);
            let [before, mark, after] = [&marks[index - 1], &marks[index], &marks[index + 1]];
            let ratio = ratios.get(frame_of(mark.sample, rate_hz)).filter(|_| mark.voiced).copied().unwrap_or(1.0);
            // Noise that is repeated as it is would buzz.
            backwards = !mark.voiced && !before.voiced && index == last_index && !backwards;
            let [behind, ahead] = [mark.sample - before.sample, after.sample - mark.sample];
            // A raised voice gets shorter grains, or the old period would sound on in them.
            let [behind, ahead] = [behind, ahead].map(|reach| reach as f32 / ratio.max(1.0).sqrt());
            for offset in -(behind as isize)..=ahead as isize {
                let from = mark.sample.checked_add_signed(if backwards { -offset } else { offset });
                let to = (position.round() as usize).checked_add_signed(offset);
                if let Some((sum, sample)) = to.and_then(|to| out.get_mut(to)).zip(from.and_then(|n| samples.get(n))) {
                    let reach = if offset < 0 { behind } else { ahead };
                    *sum += sample * (0.5 + 0.5 * (PI * offset as f32 / reach).cos());
                }
            }
            position += f64::from((after.sample - mark.sample) as f32 / ratio);
            last_index = index;
        }
        out
    }

    /// What each frame's F0 is to be multiplied by.
    fn pitch_ratios(&self, f0_hz: &[Option<f32>]) -> Vec<f32> {
        let mut voiced: Vec<f32> = f0_hz.iter().flatten().copied().collect();
        let (count, middle_hz) = (voiced.len() as f32, median(&mut voiced).unwrap_or(1.0));
        let (mut passed, mut ratio) = (0.0, 1.0);
        let ratios = f0_hz.iter().map(|hz| {
            if let Some(hz) = hz {
                passed += 1.0;
                let semitones = self.shift_semitones + self.ending_semitones * ramp(passed / count, ENDING);
                ratio = (hz / middle_hz).powf(self.range_ratio - 1.0) * (semitones / 12.0).exp2();
            }
            ratio.clamp(PITCH_RATIOS.0, PITCH_RATIOS.1)
        });
        ratios.collect()
    }
}

fn frame_of(sample: usize, rate_hz: u32) -> usize {
    (sample as f64 / f64::from(rate_hz) / FRAME_S).round() as usize
}

/// The pulses, with evenly spaced marks wherever there are none, from the first sample to the last.
fn marks(samples: &[f32], rate_hz: u32, f0_hz: &[Option<f32>]) -> Vec<Mark> {
    let found = pulses(&Resampler::whole(samples, rate_hz, ANALYSIS_RATE_HZ), f0_hz);
    let found = found.iter().map(|pulse| (pulse * f64::from(rate_hz) / f64::from(ANALYSIS_RATE_HZ)).round() as usize);
    let mut fixed: Vec<usize> = found.chain([0, samples.len()]).collect();
    fixed.sort_unstable();
    fixed.dedup();
    let between = |&[from, to]: &[usize; 2]| {
        let (hz, gap_s) = (f0_hz.get(frame_of(from, rate_hz)).copied().flatten(), (to - from) as f32 / rate_hz as f32);
        let voiced = hz.is_some_and(|hz| gap_s * hz < LONGEST_PERIODS);
        let steps = if voiced { 1 } else { (gap_s / UNVOICED_STEP_S).ceil() as usize };
        (0..steps).map(move |step| Mark { sample: from + (to - from) * step / steps, voiced })
    };
    fixed.array_windows().flat_map(between).collect()
}

/// Lifts what lies above the corner. The rest is found by a Butterworth filter run both ways, which shifts no phase.
fn brighten(samples: &mut [f32], rate_hz: u32, lift_db: f32) {
    let k = (PI * BRIGHTNESS_CORNER_HZ / rate_hz as f32).tan();
    let (norm, mut low) = (1.0 + SQRT_2 * k + k * k, samples.to_vec());
    let (b, a1, a2) = (k * k / norm, 2.0 * (k * k - 1.0) / norm, (1.0 - SQRT_2 * k + k * k) / norm);
    for _ in 0..2 {
        let mut state = [0.0; 2];
        for sample in &mut low {
            // The offset keeps the ringing clear of denormal numbers, which are slow.
            let input = *sample + 1e-18;
            *sample = b * input + state[0];
            state = [2.0 * b * input - a1 * *sample + state[1], b * input - a2 * *sample];
        }
        low.reverse();
    }
    let lift = amplitude(lift_db);
    samples.iter_mut().zip(low).for_each(|(sample, low)| *sample = low + lift * (*sample - low));
}
