//! The `acoustic` set: melody, rhythm, formants and spectrum.
//!
//! Levels are taken against the utterance's own loud parts, so the input gain changes nothing. The spectrum is taken
//! only from strong voiced frames: the weak ones tell more about the room than the speaker, and maps that use them
//! fail on the next corpus.

use std::sync::LazyLock;

use super::{
    Observation,
    cepstra::{CEPSTRA, Cepstra},
    observation::{STRONG_DB, is_strong, loud_level_db, semitones},
};
use crate::signal::spectrum::MEL_BANDS;
use crate::simd::vectorized;
use crate::statistics::{mean, quantile, standard_deviation};

const ENVELOPE_FLOOR_DB: f32 = -18.0;
const SPECTRUM_FLOOR_DB: f32 = -50.0;
/// Of 1.5 semitones each, around the median.
const INTERVAL_BINS: usize = 11;
const MELODY: usize = 8 + 7 + 5 + INTERVAL_BINS;
const RHYTHM: usize = 9 + 3 + 5;
const FORMANTS: usize = 9;
const SPECTRUM: usize = MEL_BANDS + 4 * (MEL_BANDS / 2) + 2 * CEPSTRA;
pub const PROSODY: usize = MELODY + RHYTHM;
pub const SIZE: usize = PROSODY + FORMANTS + SPECTRUM;

type Measures = Vec<Option<f32>>;

pub fn of(frames: &[Observation]) -> Vec<f32> {
    let loud_db = loud_level_db(frames);
    numbers([melody(frames), rhythm(frames, loud_db), formants(frames), spectrum(frames, loud_db)])
}

pub fn prosody(frames: &[Observation]) -> Vec<f32> {
    numbers([melody(frames), rhythm(frames, loud_level_db(frames))])
}

fn numbers<const N: usize>(parts: [Measures; N]) -> Vec<f32> {
    parts.into_iter().flatten().map(|value| value.filter(|value| value.is_finite()).unwrap_or(f32::NAN)).collect()
}

/// Spreads and rates are skewed, and a projection does better with their logarithms.
fn log(floor: f32, value: Option<f32>) -> Option<f32> {
    value.map(|value| (floor + value).ln())
}

fn share(cases: impl Iterator<Item = bool>) -> Option<f32> {
    mean(cases.map(f32::from))
}

/// The means of `count` equal parts, in order.
fn contour(values: &[f32], count: usize) -> impl Iterator<Item = Option<f32>> {
    (0..count)
        .map(move |part| mean(values[part * values.len() / count..(part + 1) * values.len() / count].iter().copied()))
}

fn melody(frames: &[Observation]) -> Measures {
    let pitches = semitones(frames);
    let mut sorted = pitches.clone();
    let [low, lower, middle, upper, high] =
        [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| quantile(&mut sorted, share).unwrap_or(f32::NAN));
    let mut measures = [low, lower, middle, upper, high].map(Some).to_vec();
    measures.extend([
        log(0.3, Some(high - low)),
        log(0.2, Some(upper - lower)),
        log(0.2, standard_deviation(&pitches)),
    ]);

    let mut in_order = pitches.iter();
    let track: Vec<Option<f32>> =
        frames.iter().map(|frame| frame.is_voiced().then(|| in_order.next().copied())?).collect();
    let steps =
        |frames: usize| track.iter().zip(track.iter().skip(frames)).filter_map(|(from, to)| Some((*to)? - (*from)?));
    let slopes: Vec<f32> = steps(2).map(|step| step.clamp(-3.0, 3.0)).collect();
    let mut speeds: Vec<f32> = slopes.iter().map(|slope| slope.abs()).collect();
    let bends = track.windows(3).filter_map(|three| Some((three[0]? - 2.0 * three[1]? + three[2]?).abs().min(1.0)));
    measures.extend([
        mean(slopes.iter().copied()),
        log(0.02, mean(speeds.iter().copied())),
        log(0.02, quantile(&mut speeds, 0.5)),
        mean(slopes.iter().map(|slope| slope.max(0.0))),
        share(slopes.iter().map(|&slope| slope > 0.15)),
        log(0.01, mean(bends)),
        log(0.05, mean(steps(8).map(|step| step.abs().min(8.0)))),
    ]);
    measures.extend(contour(&pitches, 5).map(|part| Some(part? - middle)));

    let mut histogram = [0.0f32; INTERVAL_BINS];
    for pitch in &pitches {
        let bin = ((pitch - middle) / 1.5 + INTERVAL_BINS as f32 / 2.0) as usize;
        histogram[bin.min(INTERVAL_BINS - 1)] += 1.0 / pitches.len() as f32;
    }
    measures.extend(histogram.map(|share| Some(share.sqrt())));
    measures
}

fn rhythm(frames: &[Observation], loud_db: f32) -> Measures {
    let count = |holds: &dyn Fn(&Observation) -> bool| frames.iter().filter(|frame| holds(frame)).count() as f32;
    let (strong, voiced, spoken) = (count(&|f| is_strong(f, loud_db)), count(&|f| f.is_voiced()), count(&|f| f.speech));
    let envelope: Vec<f32> = frames.iter().map(|frame| (frame.level_db - loud_db).max(ENVELOPE_FLOOR_DB)).collect();
    let changes = || envelope.windows(2).map(|pair| pair[1] - pair[0]);
    let steepness = |sign: f32| (changes().map(|change| (sign * change).max(0.0).powi(2)).sum::<f32>() / strong).sqrt();
    let voiced_levels: Vec<f32> = frames.iter().filter(|f| f.is_voiced()).map(|f| f.level_db - loud_db).collect();
    let runs = frames.chunk_by(|a, b| a.is_voiced() == b.is_voiced()).filter(|run| run[0].is_voiced()).count() as f32;

    let mut measures = vec![
        Some(count(&|frame| frame.level_db > loud_db - 3.0) / strong),
        Some(count(&|frame| frame.level_db > loud_db - 7.0) / strong),
        envelope.iter().copied().reduce(f32::max),
        mean(voiced_levels.iter().copied().filter(|&level_db| level_db > STRONG_DB)),
        Some(changes().map(f32::abs).sum::<f32>() / strong),
        Some(steepness(1.0)),
        Some(steepness(-1.0)),
        share(changes().filter(|&change| change != 0.0).map(|change| change > 0.0)),
        Some(strong / frames.len() as f32),
    ];
    measures.extend(contour(&voiced_levels, 3));
    let vowels = count(&Observation::is_vowel);
    measures.extend(
        [voiced / spoken, spoken / frames.len() as f32, runs / spoken, (voiced / runs).ln(), vowels / voiced].map(Some),
    );
    measures
}

fn formants(frames: &[Observation]) -> Measures {
    let vowels = || frames.iter().filter(|frame| frame.is_vowel());
    let logs: [Vec<f32>; 3] =
        [0, 1, 2].map(|n| vowels().filter_map(|frame| frame.formants.hz[n]).map(f32::ln).collect());
    let mut measures: Measures =
        logs.iter().flat_map(|own| [mean(own.iter().copied()), standard_deviation(own)]).collect();
    measures.extend(logs[..2].iter().map(|own| mean(own.windows(2).map(|pair| (pair[1] - pair[0]).abs()))));
    measures.push(log(0.0, mean(frames.iter().filter_map(|frame| frame.formants.tract_scale))));
    measures
}

/// A frame's mel bands, then their cepstra.
const SHAPE: usize = MEL_BANDS + CEPSTRA;
type Shape = [f32; SHAPE];

static TRANSFORM: LazyLock<Cepstra> = LazyLock::new(|| Cepstra::new(MEL_BANDS));

fn spectrum(frames: &[Observation], loud_db: f32) -> Measures {
    let mut shapes: Vec<(usize, f32, Shape)> = Vec::new();
    let mut peaks = [SPECTRUM_FLOOR_DB; MEL_BANDS];
    for (index, frame) in frames.iter().enumerate().filter(|(_, frame)| frame.speech) {
        let bands = frame
            .mel_db
            .map(|band_db| if band_db - loud_db > SPECTRUM_FLOOR_DB { band_db - loud_db } else { SPECTRUM_FLOOR_DB });
        peaks = std::array::from_fn(|band| if bands[band] > peaks[band] { bands[band] } else { peaks[band] });
        if is_strong(frame, loud_db) {
            let mut shape = [0.0; SHAPE];
            shape[..MEL_BANDS].copy_from_slice(&bands);
            shape[MEL_BANDS..].copy_from_slice(&TRANSFORM.of(&bands));
            shapes.push((index, frame.level_db - loud_db, shape));
        }
    }
    let levels: Vec<f32> = shapes.iter().map(|(_, level_db, _)| *level_db).collect();
    let (level_mean, level_spread) =
        (mean(levels.iter().copied()).unwrap_or(0.0), standard_deviation(&levels).unwrap_or(0.0));
    let [means, spreads, changes, with_level] = vectorized(
        #[inline(always)]
        || {
            let means = average(shapes.iter().map(|(.., shape)| *shape));
            let centred = |shape: &Shape| -> Shape { std::array::from_fn(|n| shape[n] - means[n]) };
            let unbroken = shapes.windows(3).filter(|three| three[2].0 == three[0].0 + 2);
            [
                means,
                average(shapes.iter().map(|(.., shape)| centred(shape).map(|value| value * value))).map(f32::sqrt),
                average(unbroken.map(|three| std::array::from_fn(|n| (three[2].2[n] - three[0].2[n]).abs()))),
                // How far each band rises when the voice gets louder: a pressed voice brightens.
                average(
                    shapes
                        .iter()
                        .map(|(_, level_db, shape)| centred(shape).map(|value| value * (level_db - level_mean))),
                )
                .map(|covariance| covariance / (level_spread.powi(2) + 1.0)),
            ]
        },
    );
    let mut measures: Measures = means[..MEL_BANDS].iter().copied().map(Some).collect();
    for bands in [&spreads[..MEL_BANDS], &changes[..MEL_BANDS], &with_level[..MEL_BANDS], &peaks] {
        measures.extend(bands.chunks(2).map(|pair| Some((pair[0] + pair[1]) / 2.0)));
    }
    measures.extend(spreads[MEL_BANDS..].iter().chain(&changes[MEL_BANDS..]).map(|&value| log(0.05, Some(value))));
    measures
}

/// NaN if there are none.
#[inline(always)]
fn average(shapes: impl Iterator<Item = Shape>) -> Shape {
    let (mut sums, mut count) = ([0.0; SHAPE], 0.0);
    for shape in shapes {
        sums.iter_mut().zip(shape).for_each(|(sum, value)| *sum += value);
        count += 1.0;
    }
    sums.map(|sum| sum / count)
}
