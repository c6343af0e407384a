//! The two convolutions and first two blocks of the `openai/whisper-tiny` encoder, streamed.
//!
//! Whisper (Radford et al. 2022) looks at 30 s at once. To follow a live voice, this version departs from it:
//!
//! - Nothing is padded to 30 s, and positions restart with each utterance.
//! - The rows of a 200 ms chunk attend to that chunk and to the 2 s before it, so a row is never revised.
//! - The log-mel input has a fixed floor, not one that hangs from the recording's peak. The caller sets the level.
//! - There is silence, not a mirror image, before and after the utterance.
//!
//! Every matrix product has the shape of one chunk, however many chunks are at hand. That makes the output the same,
//! bit for bit, at any block size, whichever kernels the matrix library picks for other shapes.

mod block;
mod linear;
mod mel;
mod stream;
#[cfg(test)]
mod tests;
mod vector;
mod weights;

pub use stream::EncoderStream;
pub use weights::{Encoder, WeightsError};

/// Values in an output row.
pub const WIDTH: usize = 384;

const CHUNK_ROWS: usize = 10;
const CHUNK_VALUES: usize = CHUNK_ROWS * WIDTH;
