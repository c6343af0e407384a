//! The winners of many rows at once. They are exactly those that [`Som::winner`] finds, from fewer products.
//!
//! A trained codebook is nearly flat: its units lie close to a space of a few dimensions. Rows are first scored in
//! that space alone. What that leaves out is at most the row's distance from the space times a unit's, so only the
//! units within twice that of the best can win, and only their tiles of 16 are scored in full.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::{Metric, Som};
use crate::simd::{dot, dot_with};

const TILE: usize = 16;
/// Rows and tiles scored together: twelve sums, which fit the registers of every instruction set.
const ROWS: usize = 4;
const TILES: usize = 3;
const ROWS_PER_TASK: usize = 512;
/// One tile holds the flat space's axes and its centre.
const MOST_AXES: usize = TILE - 1;
/// With fewer rows, finding the flat space costs more than it saves.
const FEWEST_ROWS_TO_SCREEN: usize = 2_000;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([f32; TILE]);

const LANES: Line = Line([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0]);

/// Vectors in tiles. A tile has a line for each dimension, then one that is added to the products.
struct Tiles {
    lines: Vec<Line>,
    depth: usize,
}

impl Tiles {
    /// `value(vector, depth)` is that last line's. Places beyond `vectors` can never score highest.
    fn new(vectors: usize, depth: usize, value: impl Fn(usize, usize) -> f32) -> Self {
        let line = |index: usize| {
            let (first, d) = (index / (depth + 1) * TILE, index % (depth + 1));
            let padding = if d == depth { f32::MIN } else { 0.0 };
            Line(std::array::from_fn(|n| if first + n < vectors { value(first + n, d) } else { padding }))
        };
        Self { lines: (0..vectors.div_ceil(TILE).next_multiple_of(TILES) * (depth + 1)).map(line).collect(), depth }
    }

    fn count(&self) -> usize {
        self.lines.len() / (self.depth + 1)
    }

    #[inline(always)]
    fn tile(&self, tile: usize) -> &[Line] {
        &self.lines[tile * (self.depth + 1)..][..self.depth + 1]
    }

    /// Scores each row against `N` tiles from `first` on, into `out[row * stride + tile]`.
    #[inline(always)]
    fn score<S: Simd, const N: usize>(&self, simd: S, rows: [&[f32]; ROWS], first: usize, out: &mut [Line]) {
        let (depth, stride) = (self.depth, out.len() / ROWS);
        let rows = [&rows[0][..depth], &rows[1][..depth], &rows[2][..depth], &rows[3][..depth]];
        let mut tiles = [self.tile(first); N];
        for (n, tile) in tiles.iter_mut().enumerate() {
            *tile = self.tile(first + n);
        }
        for part in 0..TILE / S::F32_LANES {
            let mut sums = [[simd.splat_f32s(0.0); N]; ROWS];
            for d in 0..depth {
                for row in 0..ROWS {
                    let value = simd.splat_f32s(rows[row][d]);
                    for n in 0..N {
                        sums[row][n] = simd.mul_add_e_f32s(value, vectors::<S>(&tiles[n][d])[part], sums[row][n]);
                    }
                }
            }
            for row in 0..ROWS {
                for n in 0..N {
                    S::as_mut_simd_f32s(&mut out[row * stride + first + n].0).0[part] =
                        simd.add_f32s(sums[row][n], vectors::<S>(&tiles[n][depth])[part]);
                }
            }
        }
    }
}

#[inline(always)]
fn vectors<S: Simd>(line: &Line) -> &[S::f32s] {
    S::as_simd_f32s(&line.0).0
}

/// The flat space near a codebook.
struct Screen {
    /// Gives a row's place along each axis, and in the last lane its product with the centre, less half its square.
    axes: Tiles,
    /// The units' places there.
    units: Tiles,
    /// The furthest that a unit lies from the space.
    thickness: f32,
    /// The square of the longest unit.
    longest: f32,
}

impl Screen {
    /// Adds the direction of the unit that is furthest off, for as long as that saves work on rows like `sample`.
    fn new(som: &Som, sample: &[f32]) -> Option<Self> {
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
    fn slack<S: Simd>(&self, simd: S, row: &[f32], Line(place): &Line) -> f32 {
        let square = dot_with(simd, row, row);
        let rounding = (row.len() + 32) as f32 * f32::EPSILON * 2.0 * (square + self.longest);
        let off = square - 2.0 * place[MOST_AXES] - dot_with(simd, &place[..MOST_AXES], place);
        2.0 * (off.max(0.0) + 8.0 * rounding).sqrt() * self.thickness + 4.0 * rounding
    }
}

struct Search<'a> {
    codebook: &'a Tiles,
    screen: Option<&'a Screen>,
    rows: &'a [f32],
    winners: &'a mut [usize],
}

impl WithSimd for Search<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (count, tiles) = (self.winners.len(), self.codebook.count());
        let mut scores = vec![Line([0.0; TILE]); ROWS * tiles];
        let mut candidates = Vec::with_capacity(4 * count);
        for first in (0..count).step_by(ROWS) {
            let mut rows = [self.row(first); ROWS];
            for (n, row) in rows.iter_mut().enumerate() {
                *row = self.row((first + n).min(count - 1));
            }
            let (mut places, mut slacks, mut units) = ([Line([0.0; TILE]); ROWS], [0.0; ROWS], self.codebook);
            if let Some(screen) = self.screen {
                screen.axes.score::<S, 1>(simd, rows, 0, &mut places);
                for n in 0..ROWS {
                    slacks[n] = screen.slack(simd, rows[n], &places[n]);
                    rows[n] = &places[n].0;
                }
                units = &screen.units;
            }
            for tile in (0..tiles).step_by(TILES) {
                units.score::<S, TILES>(simd, rows, tile, &mut scores);
            }
            for n in 0..ROWS.min(count - first) {
                keep_near_best(simd, &scores[n * tiles..][..tiles], slacks[n], first + n, &mut candidates);
            }
        }
        self.settle(simd, &candidates);
    }
}

/// Adds the row with each tile that has a score within `slack` of the best.
#[inline(always)]
fn keep_near_best<S: Simd>(simd: S, scores: &[Line], slack: f32, row: usize, candidates: &mut Vec<(usize, usize)>) {
    let mut best = [simd.splat_f32s(f32::MIN); TILES];
    for lines in scores.as_chunks::<TILES>().0 {
        for n in 0..TILES {
            for &part in vectors::<S>(&lines[n]) {
                best[n] = simd.max_f32s(best[n], part);
            }
        }
    }
    let floor = simd.splat_f32s(simd.reduce_max_f32s(simd.max_f32s(best[0], simd.max_f32s(best[1], best[2]))) - slack);
    for (group, lines) in scores.chunks(32).enumerate() {
        let (mut bits, mut bit) = (simd.splat_u32s(0), simd.splat_u32s(1));
        for line in lines {
            for &part in vectors::<S>(line) {
                bits = simd.select_u32s(simd.greater_than_or_equal_f32s(part, floor), simd.or_u32s(bits, bit), bits);
            }
            bit = simd.add_u32s(bit, bit);
        }
        let mut near = 0;
        for lane in bytemuck::cast_slice::<_, u32>(&[bits]) {
            near |= lane;
        }
        while near != 0 {
            candidates.push((row, 32 * group + near.trailing_zeros() as usize));
            near &= near - 1;
        }
    }
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn row(&self, row: usize) -> &'a [f32] {
        &self.rows[row * self.codebook.depth..][..self.codebook.depth]
    }

    /// Scores the candidates in full, by the same arithmetic as [`Som::closeness`], so that ties fall the same way.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, candidates: &[(usize, usize)]) {
        let (depth, mut best) = (self.codebook.depth, vec![f32::MIN; self.winners.len()]);
        let beyond = simd.splat_f32s(TILE as f32);
        for group in candidates.chunks(ROWS) {
            let (mut rows, mut tiles) = ([self.row(0); ROWS], [self.codebook.tile(0); ROWS]);
            for n in 0..ROWS {
                let (row, tile) = group[n.min(group.len() - 1)];
                (rows[n], tiles[n]) = (self.row(row), self.codebook.tile(tile));
            }
            for part in 0..TILE / S::F32_LANES {
                let mut sums = [simd.splat_f32s(0.0); ROWS];
                for d in 0..depth {
                    for n in 0..ROWS {
                        let units = vectors::<S>(&tiles[n][d])[part];
                        sums[n] = simd.mul_add_e_f32s(simd.splat_f32s(rows[n][d]), units, sums[n]);
                    }
                }
                for (n, &(row, tile)) in group.iter().enumerate() {
                    let scores = simd.add_f32s(sums[n], vectors::<S>(&tiles[n][depth])[part]);
                    let top = simd.reduce_max_f32s(scores);
                    // Not by `first_true_m32s`, which counts from the wrong end on AVX-512.
                    let is_top = simd.equal_f32s(scores, simd.splat_f32s(top));
                    let lane =
                        simd.reduce_min_f32s(simd.select_f32s(is_top, vectors::<S>(&LANES)[part], beyond)) as usize;
                    let (unit, winner) = (tile * TILE + lane, &mut self.winners[row]);
                    let wins = (lane < TILE) & ((top > best[row]) | (top == best[row]) & (unit < *winner));
                    (*winner, best[row]) = std::hint::select_unpredictable(wins, (unit, top), (*winner, best[row]));
                }
            }
        }
    }
}

impl Som {
    /// Each row's winner. `rows` holds one row after another. Work is spread over the caller's rayon pool.
    pub fn winners(&self, rows: &[f32]) -> Vec<usize> {
        let (dimensions, mut winners) = (self.dimensions, vec![0; rows.len() / self.dimensions]);
        let count = winners.len();
        let tasks = winners.par_chunks_mut(ROWS_PER_TASK).zip(rows.par_chunks(ROWS_PER_TASK * dimensions));
        if self.metric == Metric::CityBlock {
            tasks.for_each_init(Vec::new, |closeness, (winners, rows)| {
                for (winner, row) in winners.iter_mut().zip(rows.chunks(dimensions)) {
                    *winner = self.winner(row, closeness);
                }
            });
            return winners;
        }
        let value = |unit, d| if d < dimensions { self.vector(unit)[d] } else { -self.half_norms[unit] };
        let codebook = &Tiles::new(self.lattice.units(), dimensions, value);
        let screen = (count >= FEWEST_ROWS_TO_SCREEN).then(|| Screen::new(self, &super::sample(rows, dimensions, 32)));
        let screen = screen.flatten();
        tasks.for_each(|(winners, rows)| {
            Arch::new().dispatch(Search { codebook, screen: screen.as_ref(), rows, winners })
        });
        winners
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::som::Grid;

    #[test]
    fn screened_winners_are_those_of_the_exhaustive_search_with_and_without_vectors() {
        let (grid, mut random) = (Grid { columns: 25, rows: 23 }, fastrand::Rng::with_seed(3));
        for (dimensions, offset) in [(29, 0.0), (70, 40.0)] {
            // A bent sheet with a little noise, and some units twice over, so that there are ties.
            let mut codebook = Vec::new();
            for unit in 0..grid.units() {
                let [x, y] = grid.position(unit);
                let sheet = |d: f32| x * d.sin() + y * (2.0 * d).cos() + (x * y / 90.0).sin() * (5.0 * d).sin();
                codebook.extend((0..dimensions).map(|d| offset + sheet(d as f32) + 0.05 * random.f32()));
            }
            codebook.copy_within(..40 * dimensions, 300 * dimensions);
            let som = Som::new(grid, codebook);
            let mut rows = som.codebook.repeat(4);
            rows[som.codebook.len()..].iter_mut().for_each(|value| *value += 6.0 * (random.f32() - 0.5));
            rows.truncate(rows.len() - dimensions);

            let screen = Screen::new(&som, &rows[rows.len() - 32 * dimensions..]).expect("the sheet is flat");
            assert!(screen.units.depth < 8);
            let exhaustive: Vec<_> = rows.chunks(dimensions).map(|row| som.winner(row, &mut Vec::new())).collect();
            assert_eq!(som.winners(&rows), exhaustive);
            assert_eq!(som.winners(&rows[..101 * dimensions]), exhaustive[..101]);

            let value = |unit, d| if d < dimensions { som.vector(unit)[d] } else { -som.half_norms[unit] };
            let codebook = &Tiles::new(grid.units(), dimensions, value);
            let [screened, whole] = [Some(&screen), None].map(|screen| {
                let mut winners = vec![0; exhaustive.len()];
                pulp::Scalar::new().vectorize(Search { codebook, screen, rows: &rows, winners: &mut winners });
                winners
            });
            assert_eq!(screened, whole);
        }
    }
}
