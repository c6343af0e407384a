//! What the formant network is shown of a voiced frame: its spectrum, the envelope through its harmonics, and F0.

use std::sync::LazyLock;

use crate::signal::{
    curves::parabola_top,
    spectrum::{BIN_HZ, BINS, ShortSpectrum, mel_spaced_hz},
};
use crate::simd::maximum;

/// From 62 Hz to 4 kHz.
const FINE_BINS: std::ops::Range<usize> = 2..130;
const ENVELOPE_POINTS: usize = 96;
const ENVELOPE_RANGE_HZ: (f32, f32) = (150.0, 7_000.0);
const LOW_HARMONICS: usize = 8;
/// Overlapping triangles on a log scale, from 60 Hz up in steps of a fifth of an octave.
const F0_STEPS: usize = 20;
pub const INPUTS: usize = 256;
const RANGE_DB: f32 = 75.0;

static ENVELOPE_BINS: LazyLock<[f32; ENVELOPE_POINTS]> = LazyLock::new(|| {
    std::array::from_fn(|point| mel_spaced_hz(ENVELOPE_RANGE_HZ, point as f32 / (ENVELOPE_POINTS - 1) as f32) / BIN_HZ)
});

/// What is known of a voiced frame besides its spectrum.
#[derive(Clone, Copy)]
pub struct Voicing {
    pub f0_hz: f32,
    /// How far the frame's level lies under the recent peak.
    pub under_peak_db: f32,
    /// Frames since the last voiced one: 1 within a syllable.
    pub frames_since_voiced: u32,
    /// The vocal-tract scale, if the user has said what kind of voice it is.
    pub told_scale: Option<f32>,
}

pub fn formant_evidence(spectrum: &ShortSpectrum, voicing: Voicing) -> [f32; INPUTS] {
    let mut inputs = [0.0; INPUTS];
    let (levels, rest) = inputs.split_at_mut(FINE_BINS.len() + ENVELOPE_POINTS + LOW_HARMONICS);
    let (fine, harmonic) = levels.split_at_mut(FINE_BINS.len());
    fine.copy_from_slice(&spectrum.power_db[FINE_BINS]);
    let top_db = maximum(fine);
    let (envelope, low_harmonics) = harmonic.split_at_mut(ENVELOPE_POINTS);
    trace_harmonics(&spectrum.power_db, voicing.f0_hz / BIN_HZ, envelope, low_harmonics);
    for level in levels {
        *level = (*level - top_db).clamp(-RANGE_DB, 20.0) * (5.0 / RANGE_DB) + 2.0;
    }

    let (f0_steps, context) = rest.split_at_mut(F0_STEPS);
    let f0_step = 5.0 * (voicing.f0_hz / 60.0).log2();
    for (step, value) in f0_steps.iter_mut().enumerate() {
        *value = (3.0 - 1.5 * (f0_step - step as f32).abs()).max(0.0);
    }
    context.copy_from_slice(&[
        voicing.under_peak_db.min(50.0) / 10.0,
        (voicing.frames_since_voiced.clamp(1, 100) as f32).ln(),
        voicing.told_scale.map_or(0.0, |_| 1.0),
        voicing.told_scale.map_or(0.0, |scale| 10.0 * (scale / 1.2).ln()),
    ]);
    inputs
}

/// Joins the tops of the harmonics by straight lines, since only they sample the vocal tract's response.
fn trace_harmonics(power_db: &[f32; BINS], spacing: f32, envelope: &mut [f32], low_harmonics: &mut [f32]) {
    let harmonic_db = |number: usize| {
        let first = (((number as f32 - 0.5) * spacing) as usize + 1).min(BINS - 2);
        let last = (((number as f32 + 0.5) * spacing) as usize).clamp(first, BINS - 2);
        let top = (first + 1..=last).fold(first, |top, bin| if power_db[bin] > power_db[top] { bin } else { top });
        // A Hann window loses 1.4 dB at most between two bins.
        parabola_top(power_db[top - 1], power_db[top], power_db[top + 1]).1.min(power_db[top] + 1.5)
    };
    low_harmonics.iter_mut().enumerate().for_each(|(i, level)| *level = harmonic_db(i + 1));
    let (mut number, mut below, mut above) = (1, low_harmonics[0], low_harmonics[1]);
    for (level, bin) in envelope.iter_mut().zip(ENVELOPE_BINS.iter()) {
        let position = (bin / spacing).max(1.0);
        if position as usize != number {
            let next = position as usize;
            (below, above) = (if next == number + 1 { above } else { harmonic_db(next) }, harmonic_db(next + 1));
            number = next;
        }
        *level = below + (position - number as f32) * (above - below);
    }
}
