//! Alters a recording as another room, microphone and speaker size would, so that a map learns to ignore them.

use fastrand::Rng;
use realfft::{RealFftPlanner, num_complex::Complex32};

use crate::signal::{ANALYSIS_RATE_HZ, Resampler, curves::interpolate, synthesis::normal};
use crate::simd::{amplitude, dot};

const RATE_HZ: f32 = ANALYSIS_RATE_HZ as f32;
const VOICES_IN_BABBLE: usize = 12;

/// One set of conditions. All of a speaker's recordings get the same, as they would in one sitting.
pub struct Conditions {
    /// In twentieths: whole ratios resample quickly.
    speed: u32,
    /// The direct sound, then the room's tail.
    response: Vec<f32>,
    /// The microphone's gain at octaves from 62.5 Hz.
    octave_gains_db: [f32; 8],
    noise_gain: f32,
    babble: bool,
}

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

fn root_mean_square(samples: &[f32]) -> f32 {
    (dot(samples, samples) / samples.len().max(1) as f32).sqrt().max(1e-12)
}

impl Conditions {
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let length = between(random, 0.15, 0.9) * RATE_HZ;
        let (mut smoothed, darkness) = (0.0, between(random, 0.0, 0.8));
        let mut response: Vec<f32> = (0..length as usize)
            .map(|n| {
                smoothed = darkness * smoothed + normal(random);
                if n < 40 { 0.0 } else { smoothed * amplitude(-60.0 * n as f32 / length) }
            })
            .collect();
        let tail_gain = amplitude(-between(random, 2.0, 26.0)) / dot(&response, &response).sqrt();
        response.iter_mut().for_each(|tap| *tap *= tail_gain);
        response[0] = 1.0;
        let tilt_db = 0.8 * normal(random);
        // A laptop's microphone has little bass, which also raises the F1 that is measured.
        let (bass_octaves, bass_loss_db) = (between(random, 0.0, 3.5), between(random, 0.0, 12.0));
        let slope_db = |octave: f32| tilt_db * (octave - 3.0) - bass_loss_db * (bass_octaves - octave).max(0.0);
        Self {
            speed: random.u32(18..=22),
            response,
            octave_gains_db: std::array::from_fn(|octave| 2.5 * normal(random) + slope_db(octave as f32)),
            noise_gain: amplitude(-between(random, 15.0, 50.0)),
            babble: random.bool(),
        }
    }

    /// All at 16 kHz. Babble is mixed from `chatter`.
    pub fn apply(&self, samples: &[f32], chatter: &[f32], seed: u64) -> Vec<f32> {
        let mut samples = self.filter(&Resampler::whole(samples, self.speed, 20));
        let (random, mut noise) = (&mut Rng::with_seed(seed), vec![0.0; samples.len()]);
        if self.babble && !chatter.is_empty() {
            for _ in 0..VOICES_IN_BABBLE {
                let voice = chatter[random.usize(..chatter.len())..].iter().chain(chatter.iter().cycle());
                noise.iter_mut().zip(voice).for_each(|(sum, sample)| *sum += sample);
            }
        } else {
            let (mut rumble, darkness) = (0.0, between(random, 0.0, 0.97));
            noise.fill_with(|| {
                rumble = darkness * rumble + random.f32() - 0.5;
                rumble
            });
        }
        let noise_gain = self.noise_gain * root_mean_square(&samples) / root_mean_square(&noise);
        samples.iter_mut().zip(noise).for_each(|(sample, noise)| *sample += noise_gain * noise);
        samples
    }

    fn filter(&self, samples: &[f32]) -> Vec<f32> {
        thread_local!(static PLANNER: std::cell::RefCell<RealFftPlanner<f32>> = RealFftPlanner::new().into());
        let size = (samples.len() + self.response.len()).next_power_of_two();
        let (forward, inverse) =
            PLANNER.with_borrow_mut(|plan| (plan.plan_fft_forward(size), plan.plan_fft_inverse(size)));
        let [mut spectrum, room] = [samples, &self.response].map(|signal| {
            let (mut padded, mut spectrum) = (signal.to_vec(), forward.make_output_vec());
            padded.resize(size, 0.0);
            forward.process(&mut padded, &mut spectrum).expect("the sizes match");
            spectrum
        });
        let gains = self.octave_gains_db.map(|db| amplitude(db) / size as f32);
        for (bin, (value, room)) in spectrum.iter_mut().zip(room).enumerate() {
            *value *= room * interpolate(&gains, (bin as f32 * RATE_HZ / size as f32 / 62.5).log2());
        }
        (spectrum[0], spectrum[size / 2]) = (Complex32::ZERO, Complex32::ZERO);
        let mut filtered = inverse.make_output_vec();
        inverse.process(&mut spectrum, &mut filtered).expect("the sizes match");
        filtered.truncate(samples.len());
        filtered
    }
}
