//! Runs the encoder over an utterance as its samples arrive.

use std::sync::Arc;

use super::block::{Context, Scratch};
use super::mel::{BANDS, MelStream};
use super::vector::gelu;
use super::weights::{BLOCKS, TAPS};
use super::{CHUNK_ROWS, CHUNK_VALUES, Encoder, WIDTH};

/// The second convolution has a stride of two frames.
const CHUNK_FRAMES: usize = 2 * CHUNK_ROWS;
/// Through both convolutions, a chunk reaches two frames back and one ahead.
const FRAMES_BEHIND: usize = 2;
const FRAMES_AHEAD: usize = 1;
/// What the second convolution needs of the first: the chunk's own frames and the one before.
const CONVOLVED_FRAMES: usize = CHUNK_FRAMES + 1;
/// 1.6 s: enough chunks to share the fetching of the weights, and few enough for their rows to stay in the cache.
const BATCH_SAMPLES: usize = 25_600;

/// Turns an utterance's 16 kHz samples into a row of [`WIDTH`] values for each 20 ms.
pub struct EncoderStream {
    encoder: Arc<Encoder>,
    mel: MelStream,
    /// From `FRAMES_BEHIND` before the next chunk on.
    frames: Vec<[f32; BANDS]>,
    chunks_done: usize,
    contexts: [Context; BLOCKS],
    patches: Vec<f32>,
    rows: Vec<f32>,
    scratch: Scratch,
}

impl EncoderStream {
    pub fn new(encoder: Arc<Encoder>) -> Self {
        Self {
            encoder,
            mel: MelStream::new(),
            frames: vec![[0.0; BANDS]; FRAMES_BEHIND],
            chunks_done: 0,
            contexts: Default::default(),
            patches: Vec::new(),
            rows: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    /// Gives a chunk's ten rows once the 12.5 ms after it are in. Longer blocks cost less and give the same rows.
    pub fn push(&mut self, samples_16k: &[f32], on_row: &mut impl FnMut(&[f32])) {
        for samples in samples_16k.chunks(BATCH_SAMPLES) {
            self.mel.push(samples, &mut self.frames);
            let chunks = (self.frames.len() - FRAMES_BEHIND).saturating_sub(FRAMES_AHEAD) / CHUNK_FRAMES;
            self.encode(chunks * CHUNK_FRAMES).chunks_exact(WIDTH).for_each(&mut *on_row);
        }
    }

    /// Gives the utterance's last rows, and gets ready for the next utterance.
    pub fn finish(&mut self, on_row: &mut impl FnMut(&[f32])) {
        self.mel.finish(&mut self.frames);
        let frames = self.frames.len() - FRAMES_BEHIND;
        self.frames.resize(FRAMES_BEHIND + frames.next_multiple_of(CHUNK_FRAMES) + FRAMES_AHEAD, [0.0; BANDS]);
        self.encode(frames).chunks_exact(WIDTH).for_each(on_row);
        self.restart();
    }

    /// Gives up the utterance, and gets ready for the next.
    pub fn restart(&mut self) {
        self.mel.finish(&mut self.frames);
        self.frames.clear();
        self.frames.resize(FRAMES_BEHIND, [0.0; BANDS]);
        self.chunks_done = 0;
        self.contexts.iter_mut().for_each(|context| context.keep_latest(0));
    }

    /// The rows for the next `frames` frames, which are whole chunks except at the end of an utterance.
    fn encode(&mut self, frames: usize) -> &[f32] {
        if frames == 0 {
            return &[];
        }
        let (chunks, real_rows) = (frames.div_ceil(CHUNK_FRAMES), frames.div_ceil(2));
        self.convolve(chunks, frames);
        // Whisper has positions for 30 s, after which they start again.
        let positions = self.encoder.positions.chunks_exact(CHUNK_VALUES).cycle().skip(self.chunks_done);
        for (chunk, positions) in self.rows.chunks_exact_mut(CHUNK_VALUES).zip(positions) {
            chunk.iter_mut().zip(positions).for_each(|(value, position)| *value += position);
        }
        for (block, context) in self.encoder.blocks.iter().zip(&mut self.contexts) {
            block.apply(&mut self.rows, real_rows, context, &mut self.scratch);
        }
        self.frames.drain(..chunks * CHUNK_FRAMES);
        self.chunks_done += chunks;
        &self.rows[..real_rows * WIDTH]
    }

    /// Leaves the output of both convolutions in `rows`.
    fn convolve(&mut self, chunks: usize, real_frames: usize) {
        self.patches.clear();
        for chunk in 0..chunks {
            let windows = self.frames[chunk * CHUNK_FRAMES..].array_windows();
            windows.take(CONVOLVED_FRAMES).for_each(|window| append_patch(window, &mut self.patches));
        }
        self.rows.clear();
        self.encoder.first_convolution.append(&self.patches, CONVOLVED_FRAMES, &mut self.rows);
        gelu(&mut self.rows);

        // The second convolution sees zeros beyond both ends of the utterance.
        let convolved = self.rows.as_chunks_mut::<WIDTH>().0;
        if self.chunks_done == 0 {
            convolved[0].fill(0.0);
        }
        let real = convolved.len() - (chunks * CHUNK_FRAMES - real_frames);
        convolved[real..].as_flattened_mut().fill(0.0);

        self.patches.clear();
        for chunk in convolved.chunks_exact(CONVOLVED_FRAMES) {
            chunk.array_windows().step_by(2).for_each(|window| append_patch(window, &mut self.patches));
        }
        self.rows.clear();
        self.encoder.second_convolution.append(&self.patches, CHUNK_ROWS, &mut self.rows);
        gelu(&mut self.rows);
    }
}

/// Lays out what a convolution sees in the order of its weights: channel by channel, and tap by tap within each.
fn append_patch<const CHANNELS: usize>(window: &[[f32; CHANNELS]; TAPS], patches: &mut Vec<f32>) {
    patches.extend((0..CHANNELS).flat_map(|channel| window.each_ref().map(|frame| frame[channel])));
}
