//! A dense layer whose weights are laid out for products with a few rows at a time.

use crate::simd::{PANEL, add_product};

/// One input's weights in a panel, aligned so that no vector straddles two cache lines.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([f32; PANEL]);

pub(super) struct Linear {
    /// Panel after panel of outputs, a line for each input.
    lines: Vec<Line>,
    inputs: usize,
    bias: Vec<f32>,
}

impl Linear {
    /// `weights` holds little-endian numbers, output by output.
    pub fn new(weights: &[[u8; 4]], bias: Vec<f32>) -> Self {
        let inputs = weights.len() / bias.len();
        let mut lines = Vec::with_capacity(weights.len() / PANEL);
        for panel in weights.chunks_exact(PANEL * inputs) {
            let line = |input| Line(std::array::from_fn(|output| f32::from_le_bytes(panel[output * inputs + input])));
            lines.extend((0..inputs).map(line));
        }
        Self { lines, inputs, bias }
    }

    /// Appends a row to `output` for each row of `input`.
    pub fn append(&self, input: &[f32], output: &mut Vec<f32>) {
        let start = output.len();
        for _ in 0..input.len() / self.inputs {
            output.extend_from_slice(&self.bias);
        }
        self.accumulate(input, &mut output[start..]);
    }

    /// Adds the layer's output to `output`, as a residual connection does.
    pub fn add(&self, input: &[f32], output: &mut [f32]) {
        for row in output.chunks_exact_mut(self.bias.len()) {
            row.iter_mut().zip(&self.bias).for_each(|(value, bias)| *value += bias);
        }
        self.accumulate(input, output);
    }

    /// One chunk's products wait on memory for the weights. With several at hand, a panel is fetched once for all.
    fn accumulate(&self, input: &[f32], output: &mut [f32]) {
        for (index, panel) in self.lines.chunks_exact(self.inputs).enumerate() {
            let out = (output.get_mut(index * PANEL..).unwrap_or_default(), self.bias.len());
            add_product(input, self.inputs, (bytemuck::cast_slice(panel), PANEL), out);
        }
    }
}
