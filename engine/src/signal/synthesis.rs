//! A vowel synthesizer: glottal pulses through a cascade of resonators. It voices the demo, the five-vowel map's
//! training set and the tests.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;

use super::Resampler;

const RATE_HZ: u32 = 24_000;
const SAMPLES_PER_MS: usize = RATE_HZ as usize / 1_000;
const PEAK: f32 = 0.3;

/// F1 to F3 of a, e, i, o and u for an average man, between the published means for Spanish, Greek and Hebrew.
pub const FIVE_VOWELS: [(&str, [f32; 3]); 5] = [
    ("a", [700.0, 1_310.0, 2_500.0]),
    ("e", [470.0, 1_880.0, 2_520.0]),
    ("i", [305.0, 2_220.0, 2_900.0]),
    ("o", [475.0, 960.0, 2_450.0]),
    ("u", [330.0, 860.0, 2_380.0]),
];

/// What stays the same while someone speaks.
#[derive(Clone, Copy, Debug)]
pub struct Voice {
    /// Places the formants above F3: 1 for an average man.
    pub tract_scale: f32,
    /// The share of a period for which the glottis is open. More is softer.
    pub open_share: f32,
    pub bandwidth_scale: f32,
    /// The standard deviation of periods, as a share of their length.
    pub jitter: f32,
    pub breathiness: f32,
    pub seed: u64,
}

impl Default for Voice {
    fn default() -> Self {
        Self { tract_scale: 1.0, open_share: 0.62, bandwidth_scale: 1.0, jitter: 0.003, breathiness: 0.004, seed: 0 }
    }
}

/// A state of the voice, reached by a glide from the one before.
#[derive(Clone, Copy, Debug)]
pub struct Gesture {
    pub seconds: f32,
    pub f0_hz: f32,
    pub formants_hz: [f32; 3],
    /// From 0 to 1.
    pub loudness: f32,
}

impl Gesture {
    /// A vowel that swells, holds for `seconds` while gliding to `end`, and dies away.
    pub fn syllable(seconds: f32, start: (f32, [f32; 3]), end: (f32, [f32; 3])) -> [Self; 4] {
        let at = |seconds, (f0_hz, formants_hz), loudness| Self { seconds, f0_hz, formants_hz, loudness };
        [at(0.01, start, 0.0), at(0.02, start, 1.0), at((seconds - 0.06).max(0.0), end, 0.9), at(0.03, end, 0.0)]
    }

    pub fn pause(self, seconds: f32) -> Self {
        Self { seconds, loudness: 0.0, ..self }
    }

    fn towards(self, next: Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        Self {
            seconds: 0.0,
            f0_hz: between(self.f0_hz, next.f0_hz),
            formants_hz: std::array::from_fn(|n| between(self.formants_hz[n], next.formants_hz[n])),
            loudness: between(self.loudness, next.loudness),
        }
    }
}

/// A standard normal number, near enough.
pub fn normal(random: &mut Rng) -> f32 {
    (random.f32() + random.f32() + random.f32() - 1.5) * 2.0
}

impl Voice {
    pub fn speak(&self, rate_hz: u32, gestures: &[Gesture]) -> Vec<f32> {
        let starts = gestures.iter().take(1).chain(gestures);
        let states = starts.zip(gestures).flat_map(|(from, to)| {
            let milliseconds = (to.seconds * 1_000.0).round();
            (0..milliseconds as usize).map(move |ms| from.towards(*to, ms as f32 / milliseconds))
        });
        let mut glottis = Glottis { random: Rng::with_seed(self.seed), phase: 0.0, stretch: 1.0, flow: 0.0 };
        let mut resonators = vec![[0.0; 2]; (11.0 / self.tract_scale).max(4.0) as usize];
        let mut samples = Vec::new();
        for state in states {
            let mut block: [f32; SAMPLES_PER_MS] = std::array::from_fn(|_| glottis.next(self, state));
            let f4_hz = (3_450.0 * self.tract_scale).max(state.formants_hz[2] + 450.0);
            for (n, memory) in resonators.iter_mut().enumerate().rev() {
                let above_f3 = || f4_hz + (n - 3) as f32 * 1_000.0 * self.tract_scale;
                let hz = state.formants_hz.get(n).copied().unwrap_or_else(above_f3);
                resonate(&mut block, hz, self.bandwidth_scale * (45.0 + 0.03 * hz + 5e-6 * hz * hz), memory);
            }
            samples.extend(block);
        }
        let gain = PEAK / samples.iter().fold(1e-9, |peak, sample| sample.abs().max(peak));
        samples.iter_mut().for_each(|sample| *sample *= gain);
        Resampler::whole(&samples, RATE_HZ, rate_hz)
    }
}

struct Glottis {
    random: Rng,
    phase: f32,
    stretch: f32,
    flow: f32,
}

impl Glottis {
    /// The slope of a cubic pulse of air, and the noise of breath.
    fn next(&mut self, voice: &Voice, state: Gesture) -> f32 {
        let step = state.f0_hz * self.stretch / RATE_HZ as f32;
        self.phase += step;
        if self.phase >= 1.0 {
            (self.phase, self.stretch) = (self.phase - 1.0, 1.0 + voice.jitter * normal(&mut self.random));
        }
        let open = (self.phase / voice.open_share).min(1.0);
        let before = std::mem::replace(&mut self.flow, open * open * (1.0 - open) * voice.open_share);
        state.loudness * ((self.flow - before) / step + voice.breathiness * normal(&mut self.random))
    }
}

fn resonate(block: &mut [f32], hz: f32, bandwidth_hz: f32, [last, before]: &mut [f32; 2]) {
    let radius = (-PI * bandwidth_hz / RATE_HZ as f32).exp();
    let (b, c) = (2.0 * radius * (TAU * hz / RATE_HZ as f32).cos(), -radius * radius);
    for sample in block {
        *sample = (1.0 - b - c) * *sample + b * *last + c * *before;
        // Ringing would otherwise decay into denormal numbers, which are slow.
        (*last, *before) = (if sample.abs() < 1e-12 { 0.0 } else { *sample }, *last);
    }
}

/// One steady vowel. The speaker's size follows from F3.
pub fn vowel(rate_hz: u32, seconds: f32, f0_hz: f32, formants_hz: [f32; 3]) -> Vec<f32> {
    let usual_f3_hz = 2_450f32.max(1.1 * formants_hz[1]);
    let voice = Voice { tract_scale: (formants_hz[2] / usual_f3_hz).clamp(0.95, 1.6), ..Voice::default() };
    voice.speak(rate_hz, &Gesture::syllable(seconds, (f0_hz, formants_hz), (f0_hz, formants_hz)))
}

/// About 20 seconds in which a woman says the five vowels, glides through them, and babbles two phrases.
pub fn demo(rate_hz: u32) -> Vec<f32> {
    const SCALE: f32 = 1.16;
    let [a, e, i, o, u] = FIVE_VOWELS.map(|(_, formants_hz)| formants_hz.map(|hz| hz * SCALE));
    let hz = |semitones: f32| 196.0 * (semitones / 12.0).exp2();
    let mut gestures = Vec::new();
    let mut say = |syllable: &[Gesture], pause_s: f32| {
        gestures.extend(syllable);
        gestures.extend(syllable.last().map(|last| last.pause(pause_s)));
    };
    for (vowel, note) in [(a, 0.0), (e, 2.0), (i, 4.0), (o, 2.0), (u, 0.0)] {
        say(&Gesture::syllable(0.8, (hz(note + 0.7), vowel), (hz(note - 0.7), vowel)), 0.5);
    }
    let glide = [(i, 0.0), (e, 4.0), (a, 7.0), (o, 4.0), (u, 0.0)].map(|(formants_hz, note)| Gesture {
        seconds: 0.85,
        f0_hz: hz(note),
        formants_hz,
        loudness: 1.0,
    });
    let onset = [glide[0].pause(0.01), Gesture { seconds: 0.03, ..glide[0] }];
    say(&[&onset[..], &glide, &[glide[4].pause(0.05)]].concat(), 0.7);
    let lively = [(a, 5.0, 9.0), (i, 12.0, 14.0), (o, 9.0, 5.0), (e, 7.0, 12.0), (a, 14.0, 7.0), (u, 5.0, 9.0)];
    let weary = [(o, 0.0, -1.0), (u, -1.0, -2.0), (e, -1.0, -3.0), (a, -2.0, -4.0), (o, -3.0, -5.0), (u, -4.0, -6.0)];
    for (phrase, syllable_s, repeats) in [(lively, 0.2, 2), (weary, 0.45, 1)] {
        for (n, (vowel, from, to)) in phrase.repeat(repeats).into_iter().enumerate() {
            let pause_s = if n + 1 == phrase.len() * repeats { 0.9 } else { 0.05 };
            say(&Gesture::syllable(syllable_s, (hz(from), vowel), (hz(to), vowel)), pause_s);
        }
    }
    Voice { tract_scale: SCALE, ..Voice::default() }.speak(rate_hz, &gestures)
}
