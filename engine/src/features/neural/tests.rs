use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use super::*;
use crate::catalog;

/// An encoder of the right shape with random weights.
static UNTRAINED: LazyLock<Arc<Encoder>> = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(1);
    let numbers: Vec<[u8; 4]> = (0..700_000).map(|_| (0.2 * random.f32() - 0.1).to_le_bytes()).collect();
    let encoder = Encoder::from_tensors(&|name, shape| Ok(&numbers[997 * name.len()..][..shape.iter().product()]));
    Arc::new(encoder.unwrap())
});

/// A buzz that rises in pitch and pauses once, as in `tools/encoder_reference.py`.
fn signal(samples: usize) -> Vec<f32> {
    let sample = |index: usize| {
        let time_s = index as f64 / 16_000.0;
        let phase = std::f64::consts::TAU * (110.0 * time_s + 15.0 * time_s * time_s);
        let buzz: f64 = (1..=36).map(f64::from).map(|harmonic| (harmonic * phase).sin() / harmonic).sum();
        if (1.0..1.3).contains(&time_s) { 0.0 } else { (0.1 * buzz * (1.2 + (9.0 * time_s).sin())) as f32 }
    };
    (0..samples).map(sample).collect()
}

fn encode(stream: &mut EncoderStream, samples: &[f32], block_samples: usize) -> Vec<f32> {
    let mut rows = Vec::new();
    let mut keep = |row: &[f32]| rows.extend_from_slice(row);
    samples.chunks(block_samples).for_each(|block| stream.push(block, &mut keep));
    stream.finish(&mut keep);
    rows
}

#[test]
fn rows_are_identical_at_any_block_size_and_in_a_reused_stream() {
    let samples = signal(48_170);
    let mut stream = EncoderStream::new(UNTRAINED.clone());
    let whole = encode(&mut stream, &samples, usize::MAX);
    for block_samples in [1, 160, 3_201, 10_000] {
        assert!(encode(&mut stream, &samples, block_samples) == whole, "blocks of {block_samples}");
    }
}

#[test]
fn there_is_a_row_for_each_20_ms() {
    let mut stream = EncoderStream::new(UNTRAINED.clone());
    for (samples, rows) in [(0, 0), (159, 0), (160, 1), (320, 1), (3_200, 10), (3_360, 11), (3_400, 11), (6_400, 20)] {
        assert_eq!(encode(&mut stream, &signal(samples), 500).len(), rows * WIDTH, "{samples} samples");
    }
}

#[test]
fn a_chunk_comes_out_200_samples_after_its_end() {
    let mut stream = EncoderStream::new(UNTRAINED.clone());
    let mut rows = 0;
    stream.push(&signal(3_399), &mut |_| rows += 1);
    assert_eq!(rows, 0);
    stream.push(&[0.0], &mut |_| rows += 1);
    assert_eq!(rows, 10);
}

#[test]
fn samples_that_are_not_finite_do_not_spread() {
    let mut samples = signal(8_000);
    (samples[1_000], samples[2_000], samples[3_000]) = (f32::NAN, f32::INFINITY, f32::MAX);
    let rows = encode(&mut EncoderStream::new(UNTRAINED.clone()), &samples, 8_000);
    assert!(rows.iter().all(|value| value.is_finite()));
}

#[test]
fn other_files_are_refused_with_the_reason() {
    let reason = |bytes: &[u8]| Encoder::from_safetensors(bytes).unwrap_err().to_string();
    assert!(reason(b"<html>").contains("not a complete safetensors file"));
    assert!(reason(b"\x02\0\0\0\0\0\0\0{}").contains("no 32-bit tensor model.encoder.conv1.bias"));
}

#[test]
#[ignore = "needs VOICEMAP_DATA"]
fn the_real_weights_give_the_rows_that_transformers_gives() {
    let cached = catalog::encoder::cached().unwrap();
    let encoder = cached.unwrap_or_else(|| catalog::encoder::download(&mut |_, _| ControlFlow::Continue(())).unwrap());
    let rows = encode(&mut EncoderStream::new(encoder), &signal(52_700), 4_000);
    assert_eq!(rows.len(), 165 * WIDTH);
    // Every eleventh value: that meets every row and every column.
    let reference = include_bytes!("reference.f32").as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    assert_eq!(reference.len(), rows.len() / 11);
    let worst =
        rows.iter().step_by(11).zip(reference).map(|(ours, theirs)| (ours - theirs).abs()).max_by(f32::total_cmp);
    assert!(worst.unwrap() < 1e-3, "the largest difference is {worst:?}");
}
