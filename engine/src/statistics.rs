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

/// The 95 % interval of a share, from 0 to 1, by Wilson's method, which holds for few trials too.
pub fn wilson_interval(successes: usize, trials: usize) -> Option<[f32; 2]> {
    const Z: f32 = 1.96;
    let (share, weight) = (successes as f32 / trials as f32, Z * Z / trials as f32);
    let reach = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
    (trials > 0).then(|| [-reach, reach].map(|side| ((share + weight / 2.0 + side) / (1.0 + weight)).clamp(0.0, 1.0)))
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

    #[test]
    fn intervals_match_newcombes_examples() {
        let per_mille = |successes, trials| Some(wilson_interval(successes, trials)?.map(|end| (1e3 * end).round()));
        assert_eq!(
            [per_mille(81, 263), per_mille(0, 20), per_mille(0, 0)],
            [Some([255.0, 366.0]), Some([0.0, 161.0]), None]
        );
    }
}
