//! The hot loops, vectorised with the instruction set chosen at run time. Each is tested against a plain version.

mod elementary;
#[cfg(test)]
mod tests;

pub use elementary::{amplitude, decibels, exp, sigmoid, tanh};
use pulp::{Arch, Simd, WithSimd};

/// Runs plain loops compiled for the best instruction set. `work` must be `#[inline(always)]` to benefit.
#[inline]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

/// The sum of products over the length of the shorter slice.
#[inline(always)]
pub fn dot_with<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let len = a.len().min(b.len());
    let ((a, a_tail), (b, b_tail)) = (S::as_simd_f32s(&a[..len]), S::as_simd_f32s(&b[..len]));
    let mut sum = simd.splat_f32s(0.0);
    if !a_tail.is_empty() {
        sum = simd.mul_f32s(simd.partial_load_f32s(a_tail), simd.partial_load_f32s(b_tail));
    }
    for (&a, &b) in a.iter().zip(b) {
        sum = simd.mul_add_e_f32s(a, b, sum);
    }
    simd.reduce_sum_f32s(sum)
}

/// The sum of products over the length of the shorter slice.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    struct Dot<'a>(&'a [f32], &'a [f32]);
    impl WithSimd for Dot<'_> {
        type Output = f32;
        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f32 {
            dot_with(simd, self.0, self.1)
        }
    }
    Arch::new().dispatch(Dot(a, b))
}

/// The cosine of the angle between two vectors of one length, and 0 if either is silent.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    struct Cosine<'a>(&'a [f32], &'a [f32]);
    impl WithSimd for Cosine<'_> {
        type Output = f32;
        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f32 {
            let Self(a, b) = self;
            dot_with(simd, a, b) / ((dot_with(simd, a, a) * dot_with(simd, b, b)).sqrt() + 1e-16)
        }
    }
    Arch::new().dispatch(Cosine(a, b))
}

/// The sum of absolute differences between two vectors of one length.
pub fn city_block(a: &[f32], b: &[f32]) -> f32 {
    struct CityBlock<'a>(&'a [f32], &'a [f32]);
    impl WithSimd for CityBlock<'_> {
        type Output = f32;
        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f32 {
            let ((a, a_tail), (b, b_tail)) = (S::as_simd_f32s(self.0), S::as_simd_f32s(self.1));
            let mut sum = simd.abs_f32s(simd.sub_f32s(simd.partial_load_f32s(a_tail), simd.partial_load_f32s(b_tail)));
            for (&a, &b) in a.iter().zip(b) {
                sum = simd.add_f32s(sum, simd.abs_f32s(simd.sub_f32s(a, b)));
            }
            simd.reduce_sum_f32s(sum)
        }
    }
    Arch::new().dispatch(CityBlock(a, b))
}

/// `out[k] = Σ weights[i] · values[k + i · stride]`.
///
/// With a stride of 1 this is a correlation, or a filter. With the length of a row as the stride, it multiplies a
/// matrix by a vector.
pub fn weighted_sum(weights: &[f32], values: &[f32], stride: usize, out: &mut [f32]) {
    struct WeightedSum<'a>(&'a [f32], &'a [f32], usize, &'a mut [f32]);
    impl WithSimd for WeightedSum<'_> {
        type Output = ();
        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) {
            let Self(weights, values, stride, out) = self;
            let (vectors, tail) = S::as_mut_simd_f32s(out);
            let mut done = sum_in_groups::<S, 7>(simd, weights, values, stride, vectors, 0);
            done = sum_in_groups::<S, 5>(simd, weights, values, stride, vectors, done);
            done = sum_in_groups::<S, 2>(simd, weights, values, stride, vectors, done);
            done = sum_in_groups::<S, 1>(simd, weights, values, stride, vectors, done);
            if !tail.is_empty() {
                let mut sum = simd.splat_f32s(0.0);
                for (i, &weight) in weights.iter().enumerate() {
                    let piece = simd.partial_load_f32s(&values[done * S::F32_LANES + i * stride..][..tail.len()]);
                    sum = simd.mul_add_e_f32s(simd.splat_f32s(weight), piece, sum);
                }
                simd.partial_store_f32s(tail, sum);
            }
        }
    }
    Arch::new().dispatch(WeightedSum(weights, values, stride, out));
}

/// Fills `out` from vector `done` on, `N` vectors at a time so that their sums overlap. Returns how far it got.
#[inline(always)]
fn sum_in_groups<S: Simd, const N: usize>(
    simd: S,
    weights: &[f32],
    values: &[f32],
    stride: usize,
    out: &mut [S::f32s],
    mut done: usize,
) -> usize {
    while done + N <= out.len() {
        let mut sums = [simd.splat_f32s(0.0); N];
        for (i, &weight) in weights.iter().enumerate() {
            let (row, _) = S::as_simd_f32s(&values[done * S::F32_LANES + i * stride..][..N * S::F32_LANES]);
            let weight = simd.splat_f32s(weight);
            for n in 0..N {
                sums[n] = simd.mul_add_e_f32s(weight, row[n], sums[n]);
            }
        }
        out[done..done + N].copy_from_slice(&sums);
        done += N;
    }
    done
}

/// The largest value, or minus infinity if there is none.
pub fn maximum(values: &[f32]) -> f32 {
    struct Maximum<'a>(&'a [f32]);
    impl WithSimd for Maximum<'_> {
        type Output = f32;
        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f32 {
            let (vectors, tail) = S::as_simd_f32s(self.0);
            let mut largest = simd.splat_f32s(f32::NEG_INFINITY);
            for &vector in vectors {
                largest = simd.max_f32s(largest, vector);
            }
            tail.iter().fold(simd.reduce_max_f32s(largest), |a, &b| a.max(b))
        }
    }
    Arch::new().dispatch(Maximum(values))
}

/// Where the first of the largest values is.
pub fn position_of_maximum(values: &[f32]) -> usize {
    let largest = maximum(values);
    // A fold has no early exit, so whole groups are passed over at once.
    let lacks_it = |group: &&[f32; 16]| group.iter().fold(true, |all, &value| all & (value != largest));
    let start = 16 * values.as_chunks().0.iter().take_while(lacks_it).count();
    values[start..].iter().position(|&value| value == largest).map_or(0, |place| start + place)
}
