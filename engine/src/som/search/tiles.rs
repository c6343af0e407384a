//! Vectors laid out so that several rows are scored against many of them at once.

use std::ops::Range;

use pulp::Simd;

pub const TILE: usize = 16;
/// Rows and tiles scored together.
pub const ROWS: usize = 4;
pub const TILES: usize = 3;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [f32; TILE]);

/// Vectors in tiles. A tile has a line for each dimension, then one that is added to the products.
pub struct Tiles {
    lines: Vec<Line>,
    pub depth: usize,
}

impl Tiles {
    /// `value(vector, depth)` is that last line's. Places beyond `vectors` can never score highest.
    pub fn new(vectors: usize, depth: usize, value: impl Fn(usize, usize) -> f32) -> Self {
        let line = |index: usize| {
            let (first, d) = (index / (depth + 1) * TILE, index % (depth + 1));
            let padding = if d == depth { f32::MIN } else { 0.0 };
            Line(std::array::from_fn(|n| if first + n < vectors { value(first + n, d) } else { padding }))
        };
        Self { lines: (0..vectors.div_ceil(TILE).next_multiple_of(TILES) * (depth + 1)).map(line).collect(), depth }
    }

    pub fn count(&self) -> usize {
        self.lines.len() / (self.depth + 1)
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> &[Line] {
        &self.lines[tile * (self.depth + 1)..][..self.depth + 1]
    }

    /// Scores each row against `N` tiles from `first` on, into `out[row * stride + tile]`.
    #[inline(always)]
    pub fn score<S: Simd, const N: usize>(&self, simd: S, rows: [&[f32]; ROWS], first: usize, out: &mut [Line]) {
        self.score_span::<S, N>(simd, rows, first, 0..self.depth, out);
    }

    /// The same for some of the dimensions, going on from the sums of those before.
    #[inline(always)]
    pub fn score_span<S: Simd, const N: usize>(
        &self,
        simd: S,
        rows: [&[f32]; ROWS],
        first: usize,
        span: Range<usize>,
        out: &mut [Line],
    ) {
        let per_tile = TILE / S::F32_LANES;
        let vectors = first * per_tile..(first + N) * per_tile;
        // Twelve sums would spill out of sixteen registers, and take twice as long as eight do.
        if S::REGISTER_COUNT >= 32 && (N * per_tile).is_multiple_of(3) {
            for vector in vectors.step_by(3) {
                self.score_vectors::<S, 3>(simd, rows, vector, span.clone(), out);
            }
        } else if per_tile > 1 {
            for vector in vectors.step_by(2) {
                self.score_vectors::<S, 2>(simd, rows, vector, span.clone(), out);
            }
        } else {
            for vector in vectors {
                self.score_vectors::<S, 1>(simd, rows, vector, span.clone(), out);
            }
        }
    }

    /// The same for `V` registers' worth of the tiles, counted through all of them.
    #[inline(always)]
    fn score_vectors<S: Simd, const V: usize>(
        &self,
        simd: S,
        rows: [&[f32]; ROWS],
        first: usize,
        Range { start, end }: Range<usize>,
        out: &mut [Line],
    ) {
        let (length, stride, per_tile) = (end - start, out.len() / ROWS, TILE / S::F32_LANES);
        let rows = [&rows[0][start..end], &rows[1][start..end], &rows[2][start..end], &rows[3][start..end]];
        let (mut tiles, mut sums) = ([&self.lines[..length]; V], [[simd.splat_f32s(0.0); V]; ROWS]);
        for n in 0..V {
            let (tile, part) = ((first + n) / per_tile, (first + n) % per_tile);
            tiles[n] = &self.tile(tile)[start..end];
            for row in 0..if start > 0 { ROWS } else { 0 } {
                sums[row][n] = vectors::<S>(&out[row * stride + tile])[part];
            }
        }
        for d in 0..length {
            for row in 0..ROWS {
                let value = simd.splat_f32s(rows[row][d]);
                for n in 0..V {
                    let units = vectors::<S>(&tiles[n][d])[(first + n) % per_tile];
                    sums[row][n] = simd.mul_add_e_f32s(value, units, sums[row][n]);
                }
            }
        }
        for n in 0..V {
            let (tile, part) = ((first + n) / per_tile, (first + n) % per_tile);
            let last = if end == self.depth { &self.tile(tile)[end] } else { &Line([0.0; TILE]) };
            for (row, sums) in sums.iter().enumerate() {
                S::as_mut_simd_f32s(&mut out[row * stride + tile].0).0[part] =
                    simd.add_f32s(sums[n], vectors::<S>(last)[part]);
            }
        }
    }
}

/// The rows from `first` on, with the last one over again where they run out.
#[inline(always)]
pub fn group(rows: &[f32], depth: usize, first: usize) -> [&[f32]; ROWS] {
    let mut group = [rows; ROWS];
    for (n, row) in group.iter_mut().enumerate() {
        *row = &rows[((first + n) * depth).min(rows.len() - depth)..][..depth];
    }
    group
}

#[inline(always)]
pub fn vectors<S: Simd>(line: &Line) -> &[S::f32s] {
    S::as_simd_f32s(&line.0).0
}
