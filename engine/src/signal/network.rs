//! The small recurrent network behind the pitch and formant trackers. `tools/networks` trains its weights.
//!
//! Input → dense layer → gated recurrent unit → dense layer over both → output. Weights stay in bfloat16, so that
//! both networks fit a core's cache: fetching weights, not arithmetic, bounds their speed.

use pulp::{Arch, Simd, WithSimd};
use safetensors::SafeTensors;

use crate::simd::{exp, position_of_maximum, sigmoid, tanh, vectorized};

/// Four AVX2 vectors, so that a pass over the inputs reads its weights in one run, which the processor fetches ahead.
const TILE: usize = 32;
const MEMORY: usize = 64;
const WIDEST: usize = 192;
pub const OUTPUTS: usize = 128;

/// The weights of two neighbouring inputs for a tile of outputs, one in each half of a word.
#[derive(Clone)]
#[repr(align(64))]
struct WeightPairs([u32; TILE]);

struct Layer {
    bias: Vec<f32>,
    /// By tile of outputs, then by pair of inputs.
    weights: Vec<WeightPairs>,
}

impl Layer {
    /// `weights` holds a row of inputs for each output, as little-endian bfloat16.
    fn new(weights: &[u8], bias: Vec<f32>) -> Self {
        let (words, _) = weights.as_chunks::<4>();
        let pairs = words.len() / bias.len();
        let word = |output: usize, pair: usize| u32::from_le_bytes(words[output * pairs + pair]);
        let weights = (0..bias.len() / TILE * pairs)
            .map(|i| WeightPairs(std::array::from_fn(|lane| word(i / pairs * TILE + lane, i % pairs))))
            .collect();
        Self { bias, weights }
    }

    fn apply(&self, input: &[f32], output: &mut [f32]) {
        assert_eq!(self.weights.len() * 2 * TILE, input.len() * self.bias.len(), "the weights fit the input");
        Arch::new().dispatch(Apply { layer: self, input, output: &mut output[..self.bias.len()] });
    }

    fn apply_rectified(&self, input: &[f32], output: &mut [f32]) {
        self.apply(input, output);
        output[..self.bias.len()].iter_mut().for_each(|value| *value = if *value > 0.0 { *value } else { 0.0 });
    }
}

struct Apply<'a> {
    layer: &'a Layer,
    input: &'a [f32],
    output: &'a mut [f32],
}

impl WithSimd for Apply<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        const GROUP: usize = 4;
        let (pairs, _) = self.input.as_chunks::<2>();
        let (bias, _) = S::as_simd_f32s(&self.layer.bias);
        let (output, _) = S::as_mut_simd_f32s(self.output);
        let (shift, high_half) = (simd.splat_u32s(16), simd.splat_u32s(0xffff_0000));
        let vectors_per_tile = TILE / S::F32_LANES;
        for first in (0..output.len()).step_by(GROUP) {
            let tiles: [&[WeightPairs]; GROUP] = std::array::from_fn(|n| {
                &self.layer.weights[(first + n) / vectors_per_tile * pairs.len()..][..pairs.len()]
            });
            let (mut even, mut odd) = ([simd.splat_f32s(0.0); GROUP], [simd.splat_f32s(0.0); GROUP]);
            for (at, pair) in pairs.iter().enumerate() {
                let (even_input, odd_input) = (simd.splat_f32s(pair[0]), simd.splat_f32s(pair[1]));
                for n in 0..GROUP {
                    let words = S::as_simd_u32s(&tiles[n][at].0).0[(first + n) % vectors_per_tile];
                    let even_weight = simd.transmute_f32s_u32s(simd.wrapping_dyn_shl_u32s(words, shift));
                    let odd_weight = simd.transmute_f32s_u32s(simd.and_u32s(words, high_half));
                    even[n] = simd.mul_add_e_f32s(even_input, even_weight, even[n]);
                    odd[n] = simd.mul_add_e_f32s(odd_input, odd_weight, odd[n]);
                }
            }
            for n in 0..GROUP {
                output[first + n] = simd.add_f32s(simd.add_f32s(even[n], odd[n]), bias[first + n]);
            }
        }
    }
}

pub struct Network {
    entry: Layer,
    gates_from_entry: Layer,
    gates_from_memory: Layer,
    mixer: Layer,
    exit: Layer,
}

/// What a network remembers from one frame to the next.
pub struct Memory([f32; MEMORY]);

impl Default for Memory {
    fn default() -> Self {
        Self([0.0; MEMORY])
    }
}

impl Network {
    /// Reads weights that are compiled into the program.
    pub fn embedded(safetensors: &[u8]) -> Self {
        let tensors = SafeTensors::deserialize(safetensors).expect("embedded weights are well formed");
        let bytes = |name: String| tensors.tensor(&name).expect("embedded weights hold every layer").data();
        let layer = |name: &str| {
            let bias = bytes(format!("{name}.bias")).as_chunks().0.iter().map(|&b| f32::from_le_bytes(b)).collect();
            Layer::new(bytes(format!("{name}.weight")), bias)
        };
        Self {
            entry: layer("entry"),
            gates_from_entry: layer("gates_from_entry"),
            gates_from_memory: layer("gates_from_memory"),
            mixer: layer("mixer"),
            exit: layer("exit"),
        }
    }

    pub fn step(&self, input: &[f32], Memory(memory): &mut Memory) -> [f32; OUTPUTS] {
        let width = self.entry.bias.len();
        let mut entered = [0.0; WIDEST + MEMORY];
        self.entry.apply_rectified(input, &mut entered);

        let (mut new, mut old) = ([0.0; 3 * MEMORY], [0.0; 3 * MEMORY]);
        self.gates_from_entry.apply(&entered[..width], &mut new);
        self.gates_from_memory.apply(memory, &mut old);
        vectorized(
            #[inline(always)]
            || {
                for (i, remembered) in memory.iter_mut().enumerate() {
                    let (reset, keep) = (sigmoid(new[i] + old[i]), sigmoid(new[MEMORY + i] + old[MEMORY + i]));
                    let candidate = tanh(new[2 * MEMORY + i] + reset * old[2 * MEMORY + i]);
                    *remembered = candidate + keep * (*remembered - candidate);
                }
            },
        );
        entered[width..][..MEMORY].copy_from_slice(memory);

        let (mut mixed, mut output) = ([0.0; WIDEST], [0.0; OUTPUTS]);
        self.mixer.apply_rectified(&entered[..width + MEMORY], &mut mixed);
        self.exit.apply(&mixed[..self.mixer.bias.len()], &mut output);
        output
    }
}

/// A network's belief about a frequency, given as logits over log-spaced bins.
#[derive(Clone, Copy)]
pub struct FrequencyBins {
    pub lowest_hz: f32,
    pub highest_hz: f32,
    pub count: usize,
}

impl FrequencyBins {
    fn step(self) -> f32 {
        (self.highest_hz / self.lowest_hz).ln() / (self.count - 1) as f32
    }

    /// The fractional bin of a frequency.
    pub fn position(self, hz: f32) -> f32 {
        (hz / self.lowest_hz).ln() / self.step()
    }

    /// The centre of the highest peak among the `allowed` bins, and the probability within `reach` bins of it.
    /// A mean over all bins would fall between two rival readings.
    pub fn read(self, logits: &[f32], allowed: std::ops::Range<usize>, reach: usize) -> (f32, f32) {
        let top = allowed.start + position_of_maximum(&logits[allowed]);
        let mut weights = [0.0; OUTPUTS];
        let top_logit = logits[top];
        vectorized(
            #[inline(always)]
            || weights.iter_mut().zip(logits).for_each(|(weight, logit)| *weight = exp(logit - top_logit)),
        );
        let near = top.saturating_sub(reach)..(top + reach + 1).min(self.count);
        let mass: f32 = weights[near.clone()].iter().sum();
        let centre = near.map(|bin| bin as f32 * weights[bin]).sum::<f32>() / mass;
        (
            self.lowest_hz * (centre * self.step()).exp(),
            mass / crate::simd::dot(&weights[..logits.len()], &[1.0; OUTPUTS]),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_layer_matches_a_plain_matrix_product() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut values = |count: usize| (0..count).map(|_| random.i8(..) as f32 / 64.0).collect::<Vec<_>>();
        let (weights, bias, input) = (values(128 * 10), values(128), values(10));
        let bytes: Vec<u8> =
            weights.iter().flat_map(|weight| ((weight.to_bits() >> 16) as u16).to_le_bytes()).collect();
        let mut output = [0.0; 128];
        Layer::new(&bytes, bias.clone()).apply(&input, &mut output);
        for (unit, row) in weights.chunks(10).enumerate() {
            assert_eq!(output[unit], bias[unit] + row.iter().zip(&input).map(|(w, x)| w * x).sum::<f32>());
        }
    }

    #[test]
    fn two_rival_peaks_give_the_higher_one_and_half_the_confidence() {
        let mut logits = [-30.0; 13];
        (logits[0], logits[12]) = (0.0, 0.001);
        let (hz, confidence) = FrequencyBins { lowest_hz: 100.0, highest_hz: 200.0, count: 13 }.read(&logits, 0..13, 2);
        assert!((hz - 200.0).abs() < 0.01 && (confidence - 0.5).abs() < 0.01, "{hz} Hz, {confidence}");
    }
}
