//! The encoder's weights, from the tensors of a `whisper-tiny` checkpoint.

use std::fmt;

use safetensors::{Dtype, SafeTensors};

use super::WIDTH;
use super::block::Block;
use super::linear::Linear;
use super::mel::BANDS;
use super::vector::LayerNorm;

pub(super) const BLOCKS: usize = 2;
pub(super) const TAPS: usize = 3;
const POSITIONS: usize = 1500;
const EXPANDED_WIDTH: usize = 4 * WIDTH;
const PREFIX: &str = "model.encoder.";

/// The weights, which any number of [`EncoderStream`](super::EncoderStream)s can share.
pub struct Encoder {
    pub(super) first_convolution: Linear,
    pub(super) second_convolution: Linear,
    pub(super) positions: Vec<f32>,
    pub(super) blocks: Vec<Block>,
}

#[derive(Debug, thiserror::Error)]
pub enum WeightsError {
    #[error("this is not a complete safetensors file ({0})")]
    Format(#[from] safetensors::SafeTensorError),
    #[error("this is not whisper-tiny: it has no 32-bit tensor {name} of shape {shape:?}")]
    Tensor { name: String, shape: Vec<usize> },
}

impl Encoder {
    /// Takes a whole checkpoint, or one cut down to the tensors that [`Encoder::uses_tensor`] names.
    pub fn from_safetensors(bytes: &[u8]) -> Result<Self, WeightsError> {
        let checkpoint = SafeTensors::deserialize(bytes)?;
        Self::from_tensors(&|name, shape| {
            let name = format!("{PREFIX}{name}");
            match checkpoint.tensor(&name) {
                Ok(tensor) if tensor.dtype() == Dtype::F32 && tensor.shape() == shape => {
                    Ok(tensor.data().as_chunks().0)
                }
                _ => Err(WeightsError::Tensor { name, shape: shape.to_vec() }),
            }
        })
    }

    /// Whether a checkpoint's tensor belongs to the part of Whisper that is run here.
    pub fn uses_tensor(name: &str) -> bool {
        let parts = ["conv1.", "conv2.", "embed_positions.", "layers.0.", "layers.1."];
        name.strip_prefix(PREFIX).is_some_and(|name| parts.iter().any(|part| name.starts_with(part)))
    }

    pub(super) fn from_tensors<'a>(
        tensor: &impl Fn(&str, &[usize]) -> Result<&'a [[u8; 4]], WeightsError>,
    ) -> Result<Self, WeightsError> {
        let numbers = |name: &str, shape: &[usize]| -> Result<Vec<f32>, WeightsError> {
            Ok(tensor(name, shape)?.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
        };
        let linear = |name: &str, shape: &[usize]| -> Result<Linear, WeightsError> {
            // Keys have no bias, since the softmax would cancel it.
            let is_key = name.ends_with("k_proj");
            let bias = if is_key { vec![0.0; WIDTH] } else { numbers(&format!("{name}.bias"), &shape[..1])? };
            Ok(Linear::new(tensor(&format!("{name}.weight"), shape)?, bias))
        };
        let norm = |name: &str| -> Result<LayerNorm, WeightsError> {
            let [gain, bias] = ["weight", "bias"].map(|part| numbers(&format!("{name}.{part}"), &[WIDTH]));
            Ok(LayerNorm { gain: gain?, bias: bias? })
        };
        let block = |index: usize| -> Result<Block, WeightsError> {
            let projection = |name: &str| linear(&format!("layers.{index}.self_attn.{name}_proj"), &[WIDTH, WIDTH]);
            Ok(Block {
                attention_norm: norm(&format!("layers.{index}.self_attn_layer_norm"))?,
                query: projection("q")?,
                key: projection("k")?,
                value: projection("v")?,
                attention_out: projection("out")?,
                feed_forward_norm: norm(&format!("layers.{index}.final_layer_norm"))?,
                expand: linear(&format!("layers.{index}.fc1"), &[EXPANDED_WIDTH, WIDTH])?,
                contract: linear(&format!("layers.{index}.fc2"), &[WIDTH, EXPANDED_WIDTH])?,
            })
        };
        Ok(Self {
            first_convolution: linear("conv1", &[WIDTH, BANDS, TAPS])?,
            second_convolution: linear("conv2", &[WIDTH, WIDTH, TAPS])?,
            positions: numbers("embed_positions.weight", &[POSITIONS, WIDTH])?,
            blocks: (0..BLOCKS).map(block).collect::<Result<_, _>>()?,
        })
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Encoder").finish_non_exhaustive()
    }
}
