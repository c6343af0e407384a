//! The flat space that a codebook lies close to, and how much a score in it can be off.

use pulp::Simd;

use super::tiles::{Line, TILE, Tiles};
use crate::simd::{dot, dot_with};
use crate::som::Som;

/// One tile holds the flat space's axes and its centre.
const MOST_AXES: usize = TILE - 1;

/// The flat space near a codebook.
pub struct Screen {
    /// Gives a row's place along each axis, and in the last lane its product with the centre, less half its square.
    pub axes: Tiles,
    /// The units' places there.
    pub units: Tiles,
    /// The furthest that a unit lies from the space.
    thickness: f32,
    /// The square of the longest unit.
    longest: f32,
}

impl Screen {
    /// Adds the direction of the unit that is furthest off, for as long as that saves work on rows like `sample`.
    pub fn new(som: &Som, sample: &[f32]) -> Option<Self> {
        let (units, dimensions) = (som.lattice.units(), som.dimensions);
        let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let mut rests: Vec<f64> = som.codebook.iter().chain(sample).map(|&value| value.into()).collect();
        let mean = |d: usize| rests[d..].iter().step_by(dimensions).take(units).sum::<f64>() / units as f64;
        let centre: Vec<f64> = (0..dimensions).map(mean).collect();
        rests.iter_mut().zip(centre.iter().cycle()).for_each(|(value, centre)| *value -= centre);
        let squares =
            |rests: &[f64]| -> Vec<f64> { rests.chunks(dimensions).map(|rest| product(rest, rest)).collect() };
        let from_centre = squares(&rests);
        let steps = (1..units).map(|unit| som.distance(som.vector(unit - 1), unit).powi(2));
        let spacing = f64::from(crate::statistics::median(&mut steps.collect::<Vec<_>>())?);

        let (tiles, mut axes, mut places) = (units.div_ceil(TILE) as f64, Vec::new(), Vec::new());
        let (mut least_work, mut best) = (0.8 * tiles * dimensions as f64, None);
        let mut left = from_centre.clone();
        while axes.len() < MOST_AXES {
            let furthest = (0..units).max_by(|&a, &b| left[a].total_cmp(&left[b]))?;
            if left[furthest] <= 1e-12 * from_centre[furthest] {
                break;
            }
            let rest = &rests[furthest * dimensions..][..dimensions];
            let axis: Vec<f64> = rest.iter().map(|value| value / left[furthest].sqrt()).collect();
            let take_out = |rest: &mut [f64]| {
                let place = product(rest, &axis);
                rest.iter_mut().zip(&axis).for_each(|(value, axis)| *value -= place * axis);
                place
            };
            places.push(rests.chunks_mut(dimensions).map(take_out).collect::<Vec<_>>());
            axes.push(axis);
            left = squares(&rests);
            let thickness = left[..units].iter().copied().fold(0.0, f64::max).sqrt();
            let row_distance = (left[units..].iter().sum::<f64>() / (left.len() - units) as f64).sqrt();
            let candidates = (1.0 + 3.0 * row_distance * thickness / spacing).min(tiles);
            let work = tiles * axes.len() as f64 + 2.0 * dimensions as f64 * candidates;
            if work < least_work {
                (least_work, best) = (work, Some((axes.len(), thickness)));
            }
        }
        let (rank, thickness) = best?;
        let axis = |lane: usize, d: usize| match (axes[..rank].get(lane), d < dimensions) {
            (Some(axis), true) => axis[d],
            (Some(axis), false) => -product(axis, &centre),
            (None, _) if lane < MOST_AXES => 0.0,
            (None, true) => centre[d],
            (None, false) => -product(&centre, &centre) / 2.0,
        };
        let place = |unit: usize, d: usize| if d < rank { places[d][unit] } else { -from_centre[unit] / 2.0 };
        Some(Self {
            axes: Tiles::new(TILE, dimensions, |lane, d| axis(lane, d) as f32),
            units: Tiles::new(units, rank, |unit, d| place(unit, d) as f32),
            thickness: thickness as f32,
            longest: som.codebook.chunks(dimensions).map(|unit| dot(unit, unit)).fold(0.0, f32::max),
        })
    }

    /// How far under the best score in the flat space the winner's can be, with room for every rounding.
    #[inline(always)]
    pub fn slack<S: Simd>(&self, simd: S, row: &[f32], Line(place): &Line) -> f32 {
        let square = dot_with(simd, row, row);
        let rounding = (row.len() + 32) as f32 * f32::EPSILON * 2.0 * (square + self.longest);
        let off = square - 2.0 * place[MOST_AXES] - dot_with(simd, &place[..MOST_AXES], place);
        2.0 * (off.max(0.0) + 8.0 * rounding).sqrt() * self.thickness + 4.0 * rounding
    }
}
