//! The `texture` set: what any sound is like, voiced or not. It has the spectrum's shape, how that varies and how
//! fast, whether it is tonal and steady, and how rough the envelope is.
//!
//! Levels are taken against the clip's own loud parts, so the input gain changes nothing.

use crate::features::cepstra::{CEPSTRA, Cepstra};
use crate::signal::framer::Framer;
use crate::signal::spectrum::{BINS, MEL_BANDS, ShortSpectrum};
use crate::simd::{cosine, decibels, dot};
use crate::statistics::{mean, quantile, standard_deviation};

/// Anything further under the loud parts tells of the recorder, not of the sound.
const FLOOR_DB: f32 = -70.0;
/// Frames down to this far under the loud parts are the sound itself, and the others its background.
const STRONG_DB: f32 = -12.0;
/// Neighbouring mel bands are merged into this many.
const BANDS: usize = 8;
/// Changes are taken over 20, 80 and 320 ms: a flutter, a syllable and a breath.
const LAGS_FRAMES: [usize; 3] = [2, 8, 32];
/// The spectrum's grain is taken in these ranges of bins, which end at 0.5, 1, 2, 4 and 7 kHz.
const GRAIN_EDGES: [usize; 6] = [2, 16, 32, 64, 128, 224];
const GRAINS: usize = GRAIN_EDGES.len() - 1;
/// Roughness is the spread of level within a frame, over blocks of 1, 2, 4 and 8 ms.
const BLOCKS_SAMPLES: [usize; 4] = [16, 32, 64, 128];
const LEVEL_SHARES: [f32; 4] = [0.1, 0.3, 0.5, 0.7];

/// Each group of features, with its size.
const GROUPS: [(&str, usize); 16] = [
    ("shape", CEPSTRA),
    ("shape_spread", CEPSTRA),
    ("shape_change", CEPSTRA),
    ("band_level", BANDS),
    ("band_background", BANDS),
    ("band_spread", BANDS),
    ("band_change_20ms", BANDS),
    ("band_change_80ms", BANDS),
    ("band_change_320ms", BANDS),
    ("band_with_level", BANDS),
    ("tonality", GRAINS),
    ("steadiness_40ms", GRAINS),
    ("steadiness_160ms", GRAINS),
    ("roughness", BLOCKS_SAMPLES.len()),
    ("level", LEVEL_SHARES.len()),
    ("level_motion", 3),
];

pub fn names() -> Vec<String> {
    GROUPS.iter().flat_map(|&(group, size)| (1..=size).map(move |number| format!("{group}_{number}"))).collect()
}

struct Frame {
    level_db: f32,
    mel_db: [f32; MEL_BANDS],
    /// Each bin's level above those around it.
    grain_db: [f32; BINS],
    roughness_db: [f32; BLOCKS_SAMPLES.len()],
}

fn frames(samples: &[f32]) -> Vec<Frame> {
    // At a standard peak, so that the floor under digital silence is as far down at any gain.
    let peak = samples.iter().fold(1e-9f32, |peak, sample| peak.max(sample.abs()));
    let samples: Vec<f32> = samples.iter().map(|sample| sample / peak).collect();
    let (mut framer, mut spectrum, mut frames) = (Framer::default(), ShortSpectrum::default(), Vec::new());
    let mut measure = |window: crate::signal::framer::Window| {
        if window.index < 0 {
            return;
        }
        spectrum.measure(window);
        let around = |bin: usize| &spectrum.power_db[bin.saturating_sub(5)..(bin + 6).min(BINS)];
        let grain = |bin| spectrum.power_db[bin] - around(bin).iter().sum::<f32>() / around(bin).len() as f32;
        let roughness = |block: usize| {
            let levels = window.centred(512).chunks(block).map(|block| decibels(dot(block, block) + 1e-9));
            standard_deviation(&levels.collect::<Vec<_>>()).unwrap_or(0.0)
        };
        frames.push(Frame {
            level_db: spectrum.level_db,
            mel_db: spectrum.mel_db,
            grain_db: std::array::from_fn(grain),
            roughness_db: BLOCKS_SAMPLES.map(roughness),
        });
    };
    framer.push(&samples, &mut measure);
    framer.finish(&mut measure);
    frames
}

pub fn of(samples: &[f32]) -> Vec<f32> {
    let frames = frames(samples);
    let loud_db = quantile(&mut frames.iter().map(|frame| frame.level_db).collect::<Vec<_>>(), 0.95).unwrap_or(0.0);
    let relative = |level_db: f32| (level_db - loud_db).max(FLOOR_DB);
    let levels: Vec<f32> = frames.iter().map(|frame| relative(frame.level_db)).collect();
    let strong = || (0..frames.len()).filter(|&frame| levels[frame] > STRONG_DB);
    let pairs = |lag: usize| strong().filter(move |&frame| frame >= lag).map(move |frame| (frame - lag, frame));
    let transform = Cepstra::new(MEL_BANDS);
    let cepstra: Vec<_> = frames.iter().map(|frame| transform.of(&frame.mel_db.map(relative))).collect();
    let shapes: [Vec<f32>; CEPSTRA] = std::array::from_fn(|n| cepstra.iter().map(|frame| frame[n]).collect());
    let bands: [Vec<f32>; BANDS] = std::array::from_fn(|band| {
        let merged = |frame: &Frame| mean(frame.mel_db.as_chunks::<{ MEL_BANDS / BANDS }>().0[band].map(relative));
        frames.iter().filter_map(merged).collect()
    });

    // Spreads and rates are skewed, and their logarithms are not.
    let log = |value: Option<f32>| value.map(|value| (0.2 + value).ln());
    let strong_of = |track: &Vec<f32>| -> Vec<f32> { strong().map(|frame| track[frame]).collect() };
    let change = |track: &Vec<f32>, lag| log(mean(pairs(lag).map(|(from, to)| (track[to] - track[from]).abs())));
    let centred = |track: &[f32]| -> Vec<f32> {
        let centre = mean(track.iter().copied()).unwrap_or(0.0);
        track.iter().map(|value| value - centre).collect()
    };
    let grain = |frame: usize, range: usize| &frames[frame].grain_db[GRAIN_EDGES[range]..GRAIN_EDGES[range + 1]];

    let mut values: Vec<Option<f32>> = shapes.iter().map(|track| mean(strong_of(track))).collect();
    values.extend(shapes.iter().map(|track| log(standard_deviation(&strong_of(track)))));
    values.extend(shapes.iter().map(|track| change(track, LAGS_FRAMES[0])));
    values.extend(bands.iter().map(|track| mean(strong_of(track))));
    values.extend(bands.iter().map(|track| quantile(&mut track.clone(), 0.1)));
    values.extend(bands.iter().map(|track| log(standard_deviation(track))));
    values.extend(LAGS_FRAMES.iter().flat_map(|&lag| bands.iter().map(move |track| change(track, lag))));
    values.extend(bands.iter().map(|track| (!track.is_empty()).then(|| cosine(&centred(track), &centred(&levels)))));
    let tonality = |range| log(mean(strong().filter_map(|frame| standard_deviation(grain(frame, range)))));
    values.extend((0..GRAINS).map(tonality));
    for lag in [4, 16] {
        let steadiness = |range| mean(pairs(lag).map(|(from, to)| cosine(grain(from, range), grain(to, range))));
        values.extend((0..GRAINS).map(steadiness));
    }
    values.extend((0..BLOCKS_SAMPLES.len()).map(|n| log(mean(strong().map(|frame| frames[frame].roughness_db[n])))));
    values.extend(LEVEL_SHARES.map(|share| log(quantile(&mut levels.clone(), share).map(|level| 1.0 - level))));
    let steps = || levels.array_windows().map(|[from, _, to]| to - from);
    values.extend([1.0, -1.0].map(|sign: f32| log(steps().map(|step| (sign * step).max(0.0)).reduce(f32::max))));
    values.push(mean(steps().map(|step| f32::from(step > 0.0))));
    values.into_iter().map(|value| value.unwrap_or(f32::NAN)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buzz_is_steadier_than_a_hiss_and_the_gain_changes_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        let hiss: Vec<f32> = (0..8_000).map(|_| random.f32() - 0.5).collect();
        let buzz: Vec<f32> = hiss.iter().enumerate().map(|(n, hiss)| (n % 100) as f32 / 100.0 + 0.01 * hiss).collect();
        let steadiness = names().iter().position(|name| name == "steadiness_160ms_3").unwrap();
        assert!(of(&buzz)[steadiness] > 0.8 && of(&hiss)[steadiness].abs() < 0.2);
        let quiet: Vec<f32> = buzz.iter().map(|sample| sample / 64.0).collect();
        assert_eq!(of(&quiet), of(&buzz));
        assert!(of(&[]).len() == names().len() && of(&[]).iter().all(|value| value.is_nan()));
    }
}
