//! The `wavelets` set: local dual octal patterns of a clip and of its seven sym8 approximations.
//!
//! The eight samples before a sample make one byte, and the eight after it another: a bit is set where a sample is
//! not below the centre, and the earliest is the highest bit. That rule is ours. The histograms hold shares, so that
//! a clip's length does not count.

use crate::simd::weighted_sum;

const LEVELS: usize = 7;
const SIDE: usize = 8;
const PATTERNS: usize = 256;

/// The symlet 8 low-pass filter, last tap first.
const SYM8: [f32; 16] = [
    0.001_889_950_3,
    -0.000_302_920_5,
    -0.014_952_258,
    0.003_808_752,
    0.049_137_18,
    -0.027_219_03,
    -0.051_945_84,
    0.364_441_9,
    0.777_185_74,
    0.481_359_66,
    -0.061_273_36,
    -0.143_294_24,
    0.007_607_487_3,
    0.031_695_087,
    -0.000_542_132_3,
    -0.003_382_416,
];

pub fn names() -> Vec<String> {
    let name = |n: usize| {
        format!("level{}_{}_{:08b}", n / (2 * PATTERNS), ["before", "after"][n / PATTERNS % 2], n % PATTERNS)
    };
    (0..(LEVELS + 1) * 2 * PATTERNS).map(name).collect()
}

pub fn of(samples: &[f32]) -> Vec<f32> {
    let signals = std::iter::successors(Some(samples.to_vec()), |signal| Some(approximation(signal)));
    signals.take(LEVELS + 1).flat_map(|signal| patterns(&signal)).collect()
}

/// The lower half of the band at half the rate. The signal is mirrored at both ends, as MATLAB and PyWavelets do.
fn approximation(signal: &[f32]) -> Vec<f32> {
    if signal.is_empty() {
        return Vec::new();
    }
    let (length, reach) = (signal.len() as isize, SYM8.len() as isize - 1);
    let mirrored = |n: isize| {
        let n = n.rem_euclid(2 * length);
        signal[n.min(2 * length - 1 - n) as usize]
    };
    let padded: Vec<f32> = (-reach..length + reach).map(mirrored).collect();
    let mut filtered = vec![0.0; (length + reach) as usize];
    weighted_sum(&SYM8, &padded, 1, &mut filtered);
    filtered.into_iter().skip(1).step_by(2).collect()
}

fn patterns(signal: &[f32]) -> [f32; 2 * PATTERNS] {
    let mut counts = [0u32; 2 * PATTERNS];
    for block in signal.array_windows::<{ 2 * SIDE + 1 }>() {
        let byte = |side: &[f32]| side.iter().fold(0, |byte, &sample| byte << 1 | usize::from(sample >= block[SIDE]));
        counts[byte(&block[..SIDE])] += 1;
        counts[PATTERNS + byte(&block[SIDE + 1..])] += 1;
    }
    counts.map(|count| count as f32 / signal.len().saturating_sub(2 * SIDE) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are from `pywt.dwt(signal, "sym8", "symmetric")[0]` in PyWavelets 1.8.
    #[test]
    fn approximations_are_those_of_pywavelets() {
        let agree = |own: &[f32], expected: &[f32]| {
            assert_eq!(own.len(), expected.len());
            assert!(own.iter().zip(expected).all(|(own, expected)| (own - expected).abs() < 2e-4), "{own:?}");
        };
        let signal: Vec<f32> = (0..37).map(|n| ((7 * n * n + 3 * n) % 23 - 11) as f32).collect();
        let first = [
            -2.48531, -5.03474, -5.34804, -12.35762, -2.17225, -8.67123, 5.88322, 7.30223, 6.47711, -7.92733, -1.20757,
            -12.15011, 3.37101, 2.95217, -5.89084, -4.14263, -7.54983, -1.67943, 7.39164, 9.05216, -1.19605, -9.32419,
            -7.9735, 5.40846, 7.43349, 6.46199,
        ];
        agree(&approximation(&signal), &first);
        let seventh = [
            -39.33606, -36.94782, -39.35893, -39.27068, -36.9969, -44.73413, -20.03169, 10.31935, 14.89692, 12.46057,
            5.40151, 9.3199, 14.01336, 13.80217, 6.08003,
        ];
        agree(&(0..LEVELS).fold(signal, |signal, _| approximation(&signal)), &seventh);
        agree(&approximation(&[1.0, -2.0, 4.0]), &[-0.45175, 3.99355, 0.70084].repeat(3));
    }

    #[test]
    fn a_block_gives_a_byte_for_either_side_and_too_short_a_signal_gives_none() {
        let block = [9, 0, 0, 0, 0, 0, 5, 9, 5, 0, 9, 9, 0, 0, 0, 0, 0].map(|sample| sample as f32);
        let (features, names) = (of(&block), names());
        let counted: Vec<&str> = (0..2 * PATTERNS).filter(|&n| features[n] == 1.0).map(|n| names[n].as_str()).collect();
        assert_eq!(counted, ["level0_before_10000011", "level0_after_01100000"]);
        assert!(features.len() == 4_096 && features[2 * PATTERNS].is_nan());
    }
}
