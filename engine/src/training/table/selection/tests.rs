use super::*;

/// Features 3 and 17 give the label only together, as an exclusive or. The others are noise.
fn exclusive_or(width: usize) -> Rows {
    let mut random = fastrand::Rng::with_seed(5);
    let values: Vec<f32> = (0..400 * width).map(|_| random.f32()).collect();
    let labels = values.chunks(width).map(|row| usize::from((row[3] > 0.5) != (row[17] > 0.5))).collect();
    Rows { values, width, labels, folds: (0..400).map(|row| row % FOLDS).collect() }
}

fn best_two(weights: &[f32]) -> [usize; 2] {
    let order = ranking(weights);
    [order[0].min(order[1]), order[0].max(order[1])]
}

#[test]
fn both_selectors_find_two_features_that_say_nothing_alone() {
    let rows = exclusive_or(30);
    let relief = relief::weights(&rows);
    assert_eq!(best_two(&relief), [3, 17]);
    assert!(relief.iter().filter(|&&weight| weight < 0.0).count() >= 8, "{relief:?}");
    let nca = nca::weights(&rows, 0, &|| Ok(())).unwrap();
    assert_eq!(best_two(&nca), [3, 17]);
    assert!(nca[ranking(&nca)[2]] < 0.2 * nca[3].min(nca[17]), "{nca:?}");
}

#[test]
fn relief_weights_match_a_hand_calculation() {
    // Each row has one neighbour of its label, 0.1 and 1 away, and two of the other, on average 0.9 and 0.5 away.
    let values = vec![0.0, 0.0, 0.1, 1.0, 0.9, 0.0, 1.0, 1.0];
    let weights = relief::weights(&Rows { values, width: 2, labels: vec![0, 0, 1, 1], folds: vec![0, 1, 2, 3] });
    assert!((weights[0] - 0.8).abs() < 1e-6 && (weights[1] + 0.5).abs() < 1e-6, "{weights:?}");
}

#[test]
fn the_chain_keeps_the_useful_features_among_many() {
    let (mut rows, useful) = (exclusive_or(300), (0..300).step_by(25));
    for (row, &label) in rows.values.chunks_mut(300).zip(&rows.labels) {
        useful.clone().for_each(|feature| row[feature] = 0.7 * row[feature] + 0.3 * label as f32);
    }
    let (kept, _) = choose(&rows, 0, &|| Ok(())).unwrap();
    assert!((FEWEST..150).contains(&kept.len()), "{} features", kept.len());
    assert!(useful.into_iter().all(|feature| kept[..16].contains(&feature)), "{kept:?}");
}
