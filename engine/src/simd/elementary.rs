//! Elementary functions without branches or library calls, so that loops over them vectorise.

use std::f32::consts::{LN_2, LOG2_E, LOG10_E};

/// `e^x`, to about one part in a million, for `x` held within ±80.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding this rounds to a whole number and leaves that number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.clamp(-80.0, 80.0);
    let shifted = x * LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// `10 · log10(power)`, to a thousandth of a decibel. Silence gives -200.
#[inline(always)]
pub fn decibels(power: f32) -> f32 {
    const SQRT_HALF_BITS: u32 = 0x3f35_04f3;
    let bits = (power + 1e-20).to_bits();
    let exponent = bits.wrapping_sub(SQRT_HALF_BITS).cast_signed() >> 23;
    let mantissa = f32::from_bits(bits.wrapping_sub((exponent << 23).cast_unsigned()));
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let ln_mantissa = 2.0 * z * (1.0 + z * z * (1.0 / 3.0 + z * z * 0.2));
    10.0 * LOG10_E * (ln_mantissa + exponent as f32 * LN_2)
}

/// The factor by which a gain in decibels multiplies samples.
pub fn amplitude(gain_db: f32) -> f32 {
    10f32.powf(gain_db / 20.0)
}
