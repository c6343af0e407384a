//! One transformer block, whose chunks attend to themselves and to the rows just before them.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use super::linear::Linear;
use super::vector::{LayerNorm, gelu, softmax};
use super::{CHUNK_ROWS, CHUNK_VALUES, WIDTH};

const HEAD_WIDTH: usize = 64;
/// 2 s.
const CONTEXT_ROWS: usize = 100;

pub(super) struct Block {
    pub attention_norm: LayerNorm,
    pub query: Linear,
    pub key: Linear,
    pub value: Linear,
    pub attention_out: Linear,
    pub feed_forward_norm: LayerNorm,
    pub expand: Linear,
    pub contract: Linear,
}

/// The keys and values of the latest rows.
#[derive(Default)]
pub(super) struct Context {
    keys: Vec<f32>,
    values: Vec<f32>,
}

/// Buffers that are kept so that they are allocated once.
#[derive(Default)]
pub(super) struct Scratch {
    normalised: Vec<f32>,
    queries: Vec<f32>,
    scores: Vec<f32>,
    expanded: Vec<f32>,
}

impl Block {
    /// Transforms whole chunks in place. Rows from `real_rows` on only fill the last chunk, and are not attended to.
    pub fn apply(&self, rows: &mut [f32], real_rows: usize, context: &mut Context, scratch: &mut Scratch) {
        let Scratch { normalised, queries, scores, expanded } = scratch;
        let earlier_rows = context.keys.len() / WIDTH;
        self.attention_norm.apply(rows, normalised);
        queries.clear();
        self.query.append(normalised, CHUNK_ROWS, queries);
        self.key.append(normalised, CHUNK_ROWS, &mut context.keys);
        self.value.append(normalised, CHUNK_ROWS, &mut context.values);
        for (chunk, queries) in queries.chunks_exact_mut(CHUNK_VALUES).enumerate() {
            let start = earlier_rows + chunk * CHUNK_ROWS;
            let end = (start + CHUNK_ROWS).min(earlier_rows + real_rows);
            let seen = start.saturating_sub(CONTEXT_ROWS) * WIDTH..end * WIDTH;
            attend(queries, &context.keys[seen.clone()], &context.values[seen], scores);
        }
        self.attention_out.add(queries, CHUNK_ROWS, rows);
        context.keep_latest(CONTEXT_ROWS);

        self.feed_forward_norm.apply(rows, normalised);
        expanded.clear();
        self.expand.append(normalised, CHUNK_ROWS, expanded);
        gelu(expanded);
        self.contract.add(expanded, CHUNK_ROWS, rows);
    }
}

impl Context {
    pub fn keep_latest(&mut self, rows: usize) {
        for buffer in [&mut self.keys, &mut self.values] {
            buffer.drain(..buffer.len().saturating_sub(rows * WIDTH));
        }
    }
}

/// Replaces a chunk's queries by the values that they attend to.
fn attend(queries: &mut [f32], keys: &[f32], values: &[f32], scores: &mut Vec<f32>) {
    let seen = keys.len() / WIDTH;
    scores.resize(seen * CHUNK_ROWS, 0.0);
    let mut queries = MatMut::from_column_major_slice_mut(queries, WIDTH, CHUNK_ROWS);
    for head in (0..WIDTH).step_by(HEAD_WIDTH) {
        let [keys, values] =
            [keys, values].map(|rows| MatRef::from_column_major_slice(rows, WIDTH, seen).subrows(head, HEAD_WIDTH));
        let queries = queries.as_mut().subrows_mut(head, HEAD_WIDTH);
        let products = MatMut::from_column_major_slice_mut(scores, seen, CHUNK_ROWS);
        matmul(products, Accum::Replace, keys.transpose(), queries.as_ref(), 1.0, Par::Seq);
        softmax(scores, seen, (HEAD_WIDTH as f32).sqrt().recip());
        matmul(
            queries,
            Accum::Replace,
            values,
            MatRef::from_column_major_slice(scores, seen, CHUNK_ROWS),
            1.0,
            Par::Seq,
        );
    }
}
