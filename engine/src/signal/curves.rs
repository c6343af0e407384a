//! Reading between sampled values.

/// Reads `values` at a fractional index, on a straight line between its neighbours.
pub fn interpolate(values: &[f32], at: f32) -> f32 {
    let at = at.clamp(0.0, (values.len() - 1) as f32);
    let below = at as usize;
    values[below] + (at - below as f32) * (values[(below + 1).min(values.len() - 1)] - values[below])
}

/// The offset and height of the top of the parabola through three neighbouring values.
pub fn parabola_top(before: f32, middle: f32, after: f32) -> (f32, f32) {
    let curvature = before - 2.0 * middle + after;
    let offset = if curvature < 0.0 { (0.5 * (before - after) / curvature).clamp(-0.5, 0.5) } else { 0.0 };
    (offset, middle - 0.25 * (before - after) * offset)
}

/// From 0 at `from` to 1 at `to`.
pub fn ramp(value: f32, (from, to): (f32, f32)) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
