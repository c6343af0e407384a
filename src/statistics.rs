//! Summaries of a list of numbers. Each is `None` for an empty list.

/// The value that `share` of the others lie under, read between neighbours. Reorders `values`.
pub fn quantile(values: &mut [f32], share: f32) -> Option<f32> {
    let at = share * values.len().checked_sub(1)? as f32;
    let (_, &mut below, above) = values.select_nth_unstable_by(at as usize, f32::total_cmp);
    let next = above.iter().copied().reduce(f32::min).unwrap_or(below);
    Some(below + at.fract() * (next - below))
}

pub fn median(values: &mut [f32]) -> Option<f32> {
    quantile(values, 0.5)
}

/// The median as one of the values themselves: of two in the middle, the higher. Reorders `values`.
pub fn upper_median(values: &mut [f32]) -> Option<f32> {
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1)
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0usize), |(sum, count), value| (sum + f64::from(value), count + 1));
    (count > 0).then(|| (sum / count as f64) as f32)
}

pub fn standard_deviation(values: &[f32]) -> Option<f32> {
    let centre = mean(values.iter().copied())?;
    mean(values.iter().map(|value| (value - centre).powi(2))).map(f32::sqrt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summaries_match_hand_calculations() {
        let mut values = [9.0, 2.0, 4.0, 4.0, 5.0, 4.0, 7.0, 5.0];
        assert_eq!((mean(values), standard_deviation(&values)), (Some(5.0), Some(2.0)));
        assert_eq!([0.0, 0.5, 1.0].map(|share| quantile(&mut values, share)), [Some(2.0), Some(4.5), Some(9.0)]);
        assert_eq!((upper_median(&mut values), upper_median(&mut [])), (Some(5.0), None));
        assert_eq!((median(&mut []), mean([])), (None, None));
    }
}
