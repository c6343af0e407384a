//! The winners of many rows at once. They are exactly those that [`Som::winner`] finds, from fewer products.
//!
//! A trained codebook is nearly flat: its units lie close to a space of a few dimensions. Rows are first scored in
//! that space alone. What that leaves out is at most the row's distance from the space times a unit's, so only the
//! units within twice that of the best can win, and only their tiles of 16 are scored in full.

mod screen;
mod tiles;

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::{Metric, Som};
use screen::Screen;
use tiles::{Line, ROWS, TILE, TILES, Tiles, vectors};

const ROWS_PER_TASK: usize = 512;
/// With fewer rows, finding the flat space costs more than it saves.
const FEWEST_ROWS_TO_SCREEN: usize = 2_000;

const LANES: Line = Line([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0]);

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
