//! The product of two matrices, a panel of columns at a time.

use pulp::{Arch, Simd, WithSimd};

/// Four AVX-512 registers, and narrow enough that a panel of weights stays in the level-2 cache.
pub const PANEL: usize = 64;
/// With the four or two vectors of each row, their sums fill most of 32 or of 16 registers.
const ROWS: usize = 5;

/// Adds `left · right` to the first [`PANEL`] columns of `out`.
///
/// `left` holds rows of `depth` values. `right` and `out` are given with the distance from one row to the next. Every
/// sum is taken in the same order, so a row's result does not depend on how many rows there are.
pub fn add_product(left: &[f32], depth: usize, right: (&[f32], usize), out: (&mut [f32], usize)) {
    Arch::new().dispatch(Product { left, depth, right, out });
}

struct Product<'a> {
    left: &'a [f32],
    depth: usize,
    right: (&'a [f32], usize),
    out: (&'a mut [f32], usize),
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        if S::REGISTER_COUNT >= 32 { self.add::<S, 4>(simd) } else { self.add::<S, 2>(simd) }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn add<S: Simd, const VECTORS: usize>(&mut self, simd: S) {
        let rows = self.left.len() / self.depth;
        for column in (0..PANEL).step_by(VECTORS * S::F32_LANES) {
            for row in (0..rows - rows % ROWS).step_by(ROWS) {
                self.add_tile::<S, ROWS, VECTORS>(simd, row, column);
            }
            for row in rows - rows % ROWS..rows {
                self.add_tile::<S, 1, VECTORS>(simd, row, column);
            }
        }
    }

    #[inline(always)]
    fn add_tile<S: Simd, const R: usize, const V: usize>(&mut self, simd: S, first_row: usize, column: usize) {
        let (depth, width) = (self.depth, V * S::F32_LANES);
        let mut left = [&self.left[..depth]; R];
        for (row, values) in left.iter_mut().enumerate() {
            *values = &self.left[(first_row + row) * depth..][..depth];
        }
        let mut sums = [[simd.splat_f32s(0.0); V]; R];
        for d in 0..depth {
            let (right, _) = S::as_simd_f32s(&self.right.0[d * self.right.1 + column..][..width]);
            for (sums, left) in sums.iter_mut().zip(left) {
                let value = simd.splat_f32s(left[d]);
                for (sum, &right) in sums.iter_mut().zip(right) {
                    *sum = simd.mul_add_e_f32s(value, right, *sum);
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            let (out, _) = S::as_mut_simd_f32s(&mut self.out.0[(first_row + row) * self.out.1 + column..][..width]);
            for (out, sum) in out.iter_mut().zip(sums) {
                *out = simd.add_f32s(*out, sum);
            }
        }
    }
}
