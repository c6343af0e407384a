//! Fits a trained emotion map to one speaker, from a few takes of each emotion.
//!
//! The units and their labels stay. The projection is corrected so that each take lands in the middle of its emotion:
//! by a shift for what all the takes miss by, and by ridge regression on the features for the rest.

use nalgebra::{DMatrix, DVector};

use super::{Error, fit::into_map, rows::FAMILIAR_MARGIN};
use crate::features::Features;
use crate::maps::{Baseline, Map, Parts, Projection};

/// Against the mean square of the scaled features. From 0.03 to 0.3 did alike on corpora left out of training.
const RIDGE: f64 = 0.2;
/// For a sentence. A map that is cautious with strangers may be surer of a voice that it knows: adapted from CREMA-D
/// to EmoDB's speakers, the acoustic features did best at 1.7 and the neural at 1.2.
const LEAST_SHARPNESS: f32 = 1.5;
/// A speaker's other takes may lie this many times above or under the pitches of those given.
const PITCH_MARGIN: f32 = 1.4;

/// `takes` have the map's features and the numbers of its labels. The adapted map is to be read with the same baseline.
pub fn adapt(map: &Map, takes: &[(Features, usize)], baseline: Option<&Baseline>) -> Result<Map, Error> {
    let mut parts = map.parts().clone();
    let centres: Vec<DVector<f64>> = (0..map.labels().len()).map(|label| centre_of(&parts, label)).collect();
    let set = parts.feature_set;
    let correct = |projection: &mut Projection, rows: Vec<Vec<f32>>| {
        let labels: Vec<usize> = takes.iter().map(|(_, label)| *label).collect();
        correct(projection, &rows, &labels, &centres, |feature| set.caution(feature % set.size()))
    };
    let compared = baseline.and_then(|own| takes.iter().map(|(features, _)| own.compare(features)).collect());
    match parts.calibrated.as_mut().zip(compared) {
        Some((projection, rows)) => correct(projection, rows)?,
        None => correct(&mut parts.projection, takes.iter().map(|(features, _)| features.values.clone()).collect())?,
    }
    for (features, _) in takes {
        let [lowest_hz, highest_hz] = parts.f0_range_hz;
        parts.f0_range_hz =
            [lowest_hz.min(features.f0_hz / PITCH_MARGIN), highest_hz.max(features.f0_hz * PITCH_MARGIN)];
    }
    // Its score was for strangers, and it now knows this voice whatever its age.
    (parts.card.adults_only, parts.card.score) = (false, None);
    into_map(parts)
}

/// The mean of the units, each counting by its share of a label.
fn centre_of(parts: &Parts, label: usize) -> DVector<f64> {
    let shares = || parts.label_shares.iter().skip(label).step_by(parts.labels.len()).enumerate();
    let total: f32 = shares().map(|(_, share)| share).sum();
    let mean = |d: usize| shares().map(|(unit, share)| share * parts.som.vector(unit)[d]).sum::<f32>() / total;
    DVector::from_fn(parts.som.dimensions(), |d, _| f64::from(mean(d)))
}

fn correct(
    projection: &mut Projection,
    rows: &[Vec<f32>],
    labels: &[usize],
    centres: &[DVector<f64>],
    caution: impl Fn(usize) -> f64,
) -> Result<(), Error> {
    if labels.iter().all(|&label| label == labels[0]) {
        return Err(Error::TooFewRecordings);
    }
    let column = |values: Vec<f32>| DVector::from_vec(values).cast::<f64>();
    let (mut scaled, mut misses) = (Vec::new(), Vec::new());
    for (row, &label) in rows.iter().zip(labels) {
        let (point, strangeness) = projection.apply(row);
        projection.strangest = projection.strangest.max(FAMILIAR_MARGIN * strangeness);
        scaled.push(column(projection.scale(row)));
        misses.push(&centres[label] - column(point));
    }
    // Every label counts the same, however many takes it has.
    let share = |&label: &usize| 1.0 / labels.iter().filter(|&&other| other == label).count() as f64;
    let shares = DVector::from_iterator(labels.len(), labels.iter().map(share));
    let [(scaled, middle), (misses, shift)] = [scaled, misses].map(|columns| {
        let mut matrix = DMatrix::from_columns(&columns);
        let mean = &matrix * &shares / shares.sum();
        matrix.column_iter_mut().for_each(|mut column| column -= &mean);
        (matrix, mean)
    });
    let trusted = scaled.map_with_location(|feature, _, value| value / caution(feature) / scaled.nrows() as f64);
    let likeness = scaled.transpose() * &trusted + DMatrix::identity(rows.len(), rows.len()) * RIDGE;
    let pulls = (trusted * likeness.cholesky().ok_or(Error::NoVariation)?.solve(&misses.transpose())).transpose();
    let shift = shift - &pulls * middle;
    let sharpening = (LEAST_SHARPNESS / projection.sharpness[1]).max(1.0);
    projection.sharpness = projection.sharpness.map(|sharpness| sharpening * sharpness);
    projection.weights.iter_mut().zip(pulls.iter()).for_each(|(weight, pull)| *weight += *pull as f32);
    projection.offset.iter_mut().zip(shift.iter()).for_each(|(offset, shift)| *offset += *shift as f32);
    Ok(())
}
