//! Vectors laid out so that several rows are scored against many of them at once.

use pulp::Simd;

pub const TILE: usize = 16;
/// Rows and tiles scored together: twelve sums, which fit the registers of every instruction set.
pub const ROWS: usize = 4;
pub const TILES: usize = 3;

#[derive(Clone, Copy)]
#[repr(align(64))]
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
pub fn vectors<S: Simd>(line: &Line) -> &[S::f32s] {
    S::as_simd_f32s(&line.0).0
}
