//! The search that scores rows in the codebook's flat space first, and in full only where they could win.

use std::hint::select_unpredictable;
use std::iter::repeat;

use pulp::{Simd, WithSimd};

use super::screen::Screen;
use super::tiles::{Line, ROWS, TILE, TILES, Tiles, group, vectors};

const LANES: Line = Line([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0]);

pub struct Screened<'a> {
    pub codebook: &'a Tiles,
    pub screen: &'a Screen,
    pub rows: &'a [f32],
    pub winners: &'a mut [usize],
}

impl WithSimd for Screened<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (count, tiles) = (self.winners.len(), self.codebook.count());
        let mut scores = vec![Line([0.0; TILE]); ROWS * tiles];
        let mut candidates = vec![Vec::new(); tiles];
        for first in (0..count).step_by(ROWS) {
            let mut rows = group(self.rows, self.codebook.depth, first);
            let (mut places, mut slacks) = ([Line([0.0; TILE]); ROWS], [0.0; ROWS]);
            self.screen.axes.score::<S, 1>(simd, rows, 0, &mut places);
            for n in 0..ROWS {
                slacks[n] = self.screen.slack(simd, rows[n], &places[n]);
                rows[n] = &places[n].0;
            }
            for tile in (0..tiles).step_by(TILES) {
                self.screen.units.score::<S, TILES>(simd, rows, tile, &mut scores);
            }
            for n in 0..ROWS.min(count - first) {
                keep_near_best(simd, &scores[n * tiles..][..tiles], slacks[n], first + n, &mut candidates);
            }
        }
        self.settle(simd, &candidates, &mut scores);
    }
}

/// Adds the row to the candidates of each tile that has a score within `slack` of the best.
#[inline(always)]
fn keep_near_best<S: Simd>(simd: S, scores: &[Line], slack: f32, row: usize, candidates: &mut [Vec<usize>]) {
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
                let is_near = simd.greater_than_or_equal_f32s(part, floor);
                bits = simd.or_u32s(bits, simd.select_u32s(is_near, bit, simd.splat_u32s(0)));
            }
            bit = simd.add_u32s(bit, bit);
        }
        let mut near = 0;
        for lane in bytemuck::cast_slice::<_, u32>(&[bits]) {
            near |= lane;
        }
        while near != 0 {
            candidates[32 * group + near.trailing_zeros() as usize].push(row);
            near &= near - 1;
        }
    }
}

impl Screened<'_> {
    /// Scores each tile's candidates in full, by the same arithmetic as `Som::closeness`, so that ties fall the same way.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, candidates: &[Vec<usize>], scores: &mut [Line]) {
        let (depth, mut best) = (self.codebook.depth, vec![f32::MIN; self.winners.len()]);
        let beyond = simd.splat_f32s(TILE as f32);
        for (tile, group) in (0..).zip(candidates).flat_map(|(tile, rows)| repeat(tile).zip(rows.chunks(ROWS))) {
            let mut rows = [self.rows; ROWS];
            for (n, row) in rows.iter_mut().enumerate() {
                *row = &self.rows[group[n.min(group.len() - 1)] * depth..][..depth];
            }
            self.codebook.score::<S, 1>(simd, rows, tile, scores);
            for (n, &row) in group.iter().enumerate() {
                let parts = vectors::<S>(&scores[n * candidates.len() + tile]);
                let top = simd.reduce_max_f32s(parts[1..].iter().fold(parts[0], |top, &part| simd.max_f32s(top, part)));
                // Not by `first_true_m32s`, which counts from the wrong end on AVX-512.
                let mut lowest = beyond;
                for (&part, &lanes) in parts.iter().zip(vectors::<S>(&LANES)) {
                    let is_top = simd.equal_f32s(part, simd.splat_f32s(top));
                    lowest = simd.min_f32s(lowest, simd.select_f32s(is_top, lanes, beyond));
                }
                let lane = simd.reduce_min_f32s(lowest) as usize;
                let (winner, wins) = (&mut self.winners[row], (lane < TILE) & (top > best[row]));
                (*winner, best[row]) = select_unpredictable(wins, (tile * TILE + lane, top), (*winner, best[row]));
            }
        }
    }
}
