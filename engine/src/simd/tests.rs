use super::*;

fn noise(len: usize, seed: u64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| random.f32() - 0.5).collect()
}

#[test]
fn dot_and_maximum_match_plain_loops_at_every_length() {
    for len in 1..200 {
        let (a, b) = (noise(len, 1), noise(len + 3, 2));
        let plain: f32 = a.iter().zip(&b).map(|(a, b)| a * b).sum();
        assert!((dot(&a, &b) - plain).abs() < 1e-5, "length {len}");
        assert!((cosine(&a, &a.iter().map(|a| -3.0 * a).collect::<Vec<_>>()) + 1.0).abs() < 1e-5, "length {len}");
        let plain: f32 = a.iter().zip(&b).map(|(a, b)| (a - b).abs()).sum();
        assert!((city_block(&a, &b[..len]) - plain).abs() < 1e-4, "length {len}");
        assert_eq!(a[position_of_maximum(&a)], a.iter().copied().fold(f32::MIN, f32::max));
    }
}

#[test]
fn correlations_and_matrix_products_match_plain_loops_at_every_length() {
    for len in 1..260 {
        for stride in [1, len] {
            let (weights, values) = (noise(33, 3), noise(32 * stride + len, 4));
            let mut fast = vec![0.0; len];
            weighted_sum(&weights, &values, stride, &mut fast);
            for (k, fast) in fast.iter().enumerate() {
                let plain: f32 = weights.iter().enumerate().map(|(i, w)| w * values[k + i * stride]).sum();
                assert!((fast - plain).abs() < 1e-5, "length {len}, stride {stride}, output {k}");
            }
        }
    }
}

#[test]
fn elementary_functions_match_the_standard_library() {
    for step in -3000..3000 {
        let x = step as f32 / 100.0;
        assert!((exp(x) / x.exp() - 1.0).abs() < 1e-5, "exp {x}");
        assert!((tanh(x) - x.tanh()).abs() < 1e-6, "tanh {x}");
        assert!((decibels(x.exp()) - 10.0 * x.exp().log10()).abs() < 1e-3, "decibels {x}");
    }
}
