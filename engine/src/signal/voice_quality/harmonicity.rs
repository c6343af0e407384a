//! The harmonics-to-noise ratio (Boersma 1993): a frame that repeats with correlation `r` is `r` parts periodic and
//! `1 - r` parts noise.

use super::correlation::Correlator;
use super::{RATE_HZ, peak};
use crate::statistics::mean;

/// One period of this is both the window and the longest lag.
const LOWEST_F0_HZ: f32 = 75.0;
/// A voice near or below the usual floor lowers it to this share of its median F0.
const LOW_VOICE_MARGIN: f32 = 0.9;
const SHORTEST_LAG: isize = 2;
/// As a share of the utterance's peak. Between once and twice this, a frame counts if it is periodic enough.
const SILENCE: f32 = 0.1;
/// 50 dB: beyond this the interpolation, not the voice, sets the figure.
const LEAST_NOISE: f32 = 1e-5;

/// The mean over the frames that are not silent, for samples with a peak of 1.
pub(super) fn mean_db(
    samples: &[f32],
    hop_samples: usize,
    f0_hz: Option<f32>,
    correlator: &mut Correlator,
) -> Option<f32> {
    let lowest_f0_hz = f0_hz.map_or(LOWEST_F0_HZ, |f0_hz| LOWEST_F0_HZ.min(LOW_VOICE_MARGIN * f0_hz));
    let period = ((RATE_HZ / lowest_f0_hz) as usize).min(samples.len());
    let frame_db = |start: usize| {
        let loudness = peak(samples.get(start + period / 2..start + period / 2 + period)?) / SILENCE;
        if loudness < 1.0 {
            return None;
        }
        let strength = correlator.best_match(samples, start..start + period, SHORTEST_LAG..=period as isize)?.strength;
        let noise = (1.0 - strength).abs().max(LEAST_NOISE);
        (strength > (2.0 - loudness).max(0.0)).then(|| 10.0 * (strength / noise).log10())
    };
    mean((0..samples.len()).step_by(hop_samples).filter_map(frame_db))
}
