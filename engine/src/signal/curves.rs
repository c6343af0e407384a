//! Reading between sampled values, and finding their peaks.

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

/// For each peak of a curve, the place of the lowest point since the last peak. A peak stands more than `dip` above
/// what parts it from the next, or above `floor` if it is the last.
pub fn valleys_before_peaks(curve: impl Iterator<Item = f32>, floor: f32, dip: f32) -> Vec<usize> {
    let (mut valleys, mut rising, mut turn, mut valley) = (Vec::new(), true, (0, floor), 0);
    for (place, value) in curve.enumerate() {
        let onwards = if rising { value - turn.1 } else { turn.1 - value };
        if onwards > 0.0 {
            turn = (place, value);
        } else if onwards < -dip {
            if rising {
                valleys.push(valley)
            } else {
                valley = turn.0
            }
            (rising, turn) = (!rising, (place, value));
        }
    }
    valleys.extend((rising && turn.1 > floor + dip).then_some(valley));
    valleys
}
