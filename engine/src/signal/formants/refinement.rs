//! Moves the network's formants onto the poles of linear prediction, as far as the poles deserve.

use realfft::num_complex::Complex32;

use super::{band::Band, burg, closed_phase, predictor::Predictor};
use crate::signal::{curves::ramp, spectrum::ShortSpectrum};

/// Five formants fit under this in a vocal tract of scale 1, and a sixth does not intrude.
const CEILING_HZ: f32 = 4_600.0;
/// A pole has half its say when it is this broad, or this far (in natural logarithms) from the network's formant.
const BROAD_HZ: f32 = 500.0;
const FAR: f32 = 0.24;
/// Above F1, Burg's poles and the network err independently, so a mix beats either.
const BURG_SHARES: [f32; 4] = [1.0, 0.75, 0.75, 0.75];
/// Between these pitches, harmonics lie so far apart that Burg's poles lose most of their say.
const HIGH_F0_HZ: (f32, f32) = (260.0, 340.0);
const BURG_SHARE_WHEN_HIGH: f32 = 0.3;
/// Lower voices gain nothing from the closed phase.
const CLOSED_PHASE_FROM_HZ: f32 = 190.0;
/// Its poles count fully when it leaves the second share of Burg's error, and not at all at the first.
const ERROR_LEFT: (f32, f32) = (0.52, 0.28);
/// A voice that shows no closed phase is tried again only after this many frames.
const REST_FRAMES: u32 = 4;
const HOPELESS_ERROR_LEFT: f32 = 0.68;
/// Of the last frame's shift, which steadies the formants without delaying a glide.
const SHIFT_KEPT: f32 = 0.25;

#[derive(Default)]
pub struct Refinement {
    scratch: Vec<Complex32>,
    last_shifts: [f32; 4],
    frames_to_rest: u32,
}

/// For each formant, the logarithm of the way to its pole, and how far that pole is trusted.
fn shifts(predictor: &Predictor, rough_hz: [f32; 4]) -> [(f32, f32); 4] {
    let poles = predictor.poles_near(rough_hz);
    std::array::from_fn(|n| {
        poles[n].map_or((0.0, 0.0), |pole| {
            let shift = (pole.hz.max(1.0) / rough_hz[n]).ln();
            (shift, 1.0 / (1.0 + (pole.bandwidth_hz / BROAD_HZ).powi(6) + (shift / FAR).powi(8)))
        })
    })
}

impl Refinement {
    /// `continues` says that the frame before was voiced too.
    pub fn refine(
        &mut self,
        spectrum: &ShortSpectrum,
        rough_hz: [f32; 4],
        f0_hz: f32,
        tract_scale: f32,
        continues: bool,
    ) -> [f32; 4] {
        let band = Band::under(CEILING_HZ * tract_scale, spectrum, &mut self.scratch);
        let plain = burg::fit(&band);
        let burg_share = 1.0 - (1.0 - BURG_SHARE_WHEN_HIGH) * ramp(f0_hz, HIGH_F0_HZ);
        let by_burg = shifts(&plain, rough_hz);
        let mut moves: [f32; 4] = std::array::from_fn(|n| by_burg[n].0 * by_burg[n].1 * BURG_SHARES[n] * burg_share);

        self.frames_to_rest = self.frames_to_rest.saturating_sub(1);
        if f0_hz > CLOSED_PHASE_FROM_HZ && self.frames_to_rest == 0 {
            match closed_phase::fit(&band, &plain, f0_hz, HOPELESS_ERROR_LEFT) {
                Some((closed, error_left)) => {
                    for (own, (shift, trust)) in moves.iter_mut().zip(shifts(&closed, rough_hz)) {
                        *own += ramp(error_left, ERROR_LEFT) * trust * (shift - *own);
                    }
                }
                None => self.frames_to_rest = REST_FRAMES,
            }
        }
        let kept = if continues { SHIFT_KEPT } else { 0.0 };
        self.last_shifts = std::array::from_fn(|n| moves[n] + kept * (self.last_shifts[n] - moves[n]));
        std::array::from_fn(|n| rough_hz[n] * self.last_shifts[n].exp())
    }
}
