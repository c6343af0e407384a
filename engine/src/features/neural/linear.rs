//! A dense layer whose weights are laid out for products with a few rows at a time.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};

/// Outputs per slab: four AVX-512 registers, and small enough that a slab stays in the level-2 cache.
const SLAB_OUTPUTS: usize = 64;

pub(super) struct Linear {
    /// Each is contiguous in the order that the kernel reads it.
    slabs: Vec<Mat<f32>>,
    bias: Vec<f32>,
}

impl Linear {
    /// `weights` holds little-endian numbers, output by output.
    pub fn new(weights: &[[u8; 4]], bias: Vec<f32>) -> Self {
        let inputs = weights.len() / bias.len();
        let slab = |weights: &[[u8; 4]]| {
            Mat::from_fn(SLAB_OUTPUTS, inputs, |output, input| f32::from_le_bytes(weights[output * inputs + input]))
        };
        Self { slabs: weights.chunks_exact(SLAB_OUTPUTS * inputs).map(slab).collect(), bias }
    }

    /// Appends a row to `output` for each row of `input`, multiplying `group_rows` at a time.
    pub fn append(&self, input: &[f32], group_rows: usize, output: &mut Vec<f32>) {
        let start = output.len();
        for _ in 0..input.len() / self.inputs() {
            output.extend_from_slice(&self.bias);
        }
        self.accumulate(input, group_rows, &mut output[start..]);
    }

    /// Adds the layer's output to `output`, as a residual connection does.
    pub fn add(&self, input: &[f32], group_rows: usize, output: &mut [f32]) {
        for row in output.chunks_exact_mut(self.bias.len()) {
            row.iter_mut().zip(&self.bias).for_each(|(value, bias)| *value += bias);
        }
        self.accumulate(input, group_rows, output);
    }

    fn inputs(&self) -> usize {
        self.slabs[0].ncols()
    }

    /// One chunk's products wait on memory for the weights. With several at hand, a slab is fetched once for all.
    fn accumulate(&self, input: &[f32], group_rows: usize, output: &mut [f32]) {
        let (inputs, outputs) = (self.inputs(), self.bias.len());
        for (index, slab) in self.slabs.iter().enumerate() {
            let groups = input.chunks_exact(group_rows * inputs).zip(output.chunks_exact_mut(group_rows * outputs));
            for (input, output) in groups {
                let input = MatRef::from_column_major_slice(input, inputs, group_rows);
                let output = MatMut::from_column_major_slice_mut(output, outputs, group_rows);
                matmul(output.subrows_mut(index * SLAB_OUTPUTS, SLAB_OUTPUTS), Accum::Add, slab, input, 1.0, Par::Seq);
            }
        }
    }
}
