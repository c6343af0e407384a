//! The search that scores every unit in full, where no flat space saves work.

use pulp::{Simd, WithSimd};

use super::tiles::{Line, ROWS, TILE, TILES, Tiles, group};
use crate::simd::position_of_maximum;

/// So many dimensions of the tiles stay in the nearest cache while a block of rows is scored against them.
const SPAN: usize = 128;
const BLOCK_ROWS: usize = 16 * ROWS;

pub struct Whole<'a> {
    pub codebook: &'a Tiles,
    pub rows: &'a [f32],
    pub winners: &'a mut [usize],
}

impl WithSimd for Whole<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (depth, tiles) = (self.codebook.depth, self.codebook.count());
        let mut scores = Vec::new();
        for (winners, rows) in self.winners.chunks_mut(BLOCK_ROWS).zip(self.rows.chunks(BLOCK_ROWS * depth)) {
            scores.resize(winners.len().next_multiple_of(ROWS) * tiles, Line([0.0; TILE]));
            for start in (0..depth).step_by(SPAN) {
                for tile in (0..tiles).step_by(TILES) {
                    for (number, scores) in scores.chunks_mut(ROWS * tiles).enumerate() {
                        let (rows, span) = (group(rows, depth, number * ROWS), start..depth.min(start + SPAN));
                        self.codebook.score_span::<S, TILES>(simd, rows, tile, span, scores);
                    }
                }
            }
            for (winner, scores) in winners.iter_mut().zip(scores.chunks(tiles)) {
                *winner = position_of_maximum(bytemuck::cast_slice(scores));
            }
        }
    }
}
