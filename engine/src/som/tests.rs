use super::*;

const GRID: Grid = Grid { columns: 9, rows: 7 };

fn square_of_points(count: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..2 * count).map(|_| random.f32()).collect()
}

fn train(rows: &[f32], labels: Option<&[usize]>, start: Start) -> (Som, Vec<usize>) {
    Training { grid: GRID, epochs: 20, rows, weights: &vec![1.0; rows.len() / 2], labels, start }.run()
}

#[test]
fn inner_units_have_six_neighbours_and_points_fall_in_the_nearest_hexagon() {
    assert_eq!(GRID.neighbours(10).collect::<Vec<_>>(), [1, 2, 9, 11, 19, 20]);
    assert_eq!(GRID.neighbours(0).collect::<Vec<_>>(), [1, 9]);
    for point in square_of_points(500).chunks(2) {
        let point = [8.5 * point[0], 5.2 * point[1]];
        let distance = |unit: &usize| grid::squared_distance(point, GRID.position(*unit));
        assert_eq!(Some(GRID.nearest(point)), (0..GRID.units()).min_by(|a, b| distance(a).total_cmp(&distance(b))));
    }
}

#[test]
fn the_vectorised_winner_is_the_one_a_plain_search_finds() {
    for dimensions in [1, 4, 29] {
        let values = square_of_points(100 * dimensions);
        let (codebook, rows) = values.split_at(GRID.units() * dimensions);
        let som = Som::new(GRID, codebook.to_vec());
        for row in rows.chunks(dimensions) {
            let nearest = (0..GRID.units()).map(|unit| som.distance(row, unit)).fold(f32::MAX, f32::min);
            assert!(som.distance(row, som.winner(row, &mut Vec::new())).powi(2) <= nearest.powi(2) + 1e-6);
        }
    }
}

#[test]
fn errors_and_u_matrix_match_a_hand_calculation() {
    let som = Som::new(Grid { columns: 3, rows: 1 }, vec![0.0, 10.0, 2.0]);
    // 0.5 is won by unit 0, then by unit 2, which is no neighbour. 8.5 is won by unit 1, then by unit 2.
    assert_eq!(som.quality(&[0.5, 8.5]), Quality { quantization_error: 1.0, topographic_error: 0.5 });
    assert_eq!(som.u_matrix(), UMatrix { units: vec![10.0, 9.0, 8.0], edges: vec![(0, 1, 10.0), (1, 2, 8.0)] });
}

#[test]
fn a_map_spreads_over_a_square_without_folding() {
    let rows = square_of_points(3_000);
    let quality = train(&rows, None, Start::PrincipalComponents).0.quality(&rows);
    // 63 ideal hexagons over a unit square would leave a mean distance of 0.048.
    assert!(quality.quantization_error < 0.075 && quality.topographic_error < 0.05, "{quality:?}");
}

#[test]
fn labels_part_classes_that_overlap_and_a_chart_orients_the_map() {
    let rows = square_of_points(2_000);
    let labels: Vec<usize> =
        rows.chunks(2).map(|row| usize::from(row[0] + 0.1 * (row[1] * 99.0).sin() > 0.5)).collect();
    let places: Vec<[f32; 2]> = rows.chunks(2).map(|row| [-row[0], row[1]]).collect();
    let mixed_units = |labelled: Option<&[usize]>| {
        let (som, winners) = train(&rows, labelled, Start::Chart(&places));
        assert!(som.vector(0)[0] > 0.7 && som.vector(0)[1] < 0.3, "the top left unit is {:?}", som.vector(0));
        let holds = |unit, label| winners.iter().zip(&labels).any(|pair| pair == (&unit, &label));
        (0..GRID.units()).filter(|&unit| holds(unit, 0) && holds(unit, 1)).count()
    };
    assert!(2 * mixed_units(Some(&labels)) < mixed_units(None));
}

fn train_by(rows: &[f32], method: Method) -> Som {
    let weights = &vec![1.0; rows.len() / 2];
    let training = Training { grid: GRID, epochs: 10, rows, weights, labels: None, start: Start::SampledComponents };
    training.run_by(method, |_| Ok::<_, ()>(())).unwrap().0
}

#[test]
fn squares_have_four_neighbours_and_city_blocks_choose_another_winner() {
    let lattice = Lattice { grid: GRID, topology: Topology::Rectangular };
    assert_eq!(lattice.neighbours(10).collect::<Vec<_>>(), [1, 9, 11, 19]);
    assert_eq!([[1.4, 0.6], [-3.0, 99.0]].map(|point| lattice.nearest(point)), [10, 54]);
    // From the origin, (3, 3) is 4.2 away in a straight line and 6 by the streets; (5, 0) is 5 either way.
    let som = |metric| Som::on(Grid { columns: 2, rows: 1 }.into(), metric, vec![3.0, 3.0, 5.0, 0.0]);
    assert_eq!([Metric::Euclidean, Metric::CityBlock].map(|metric| som(metric).winners(&[0.0; 2])[0]), [0, 1]);
    assert_eq!(som(Metric::Euclidean).separations(&[1.0, 0.0]), [13.0, 16.0]);
    assert_eq!(som(Metric::CityBlock).separations(&[1.0, 0.0]), [5.0, 4.0]);
}

#[test]
fn every_method_spreads_a_map_over_a_square() {
    let rows = square_of_points(1_000);
    for algorithm in [Algorithm::Batch, Algorithm::Online] {
        for topology in [Topology::Hexagonal, Topology::Rectangular] {
            for (metric, most) in [(Metric::Euclidean, 0.08), (Metric::CityBlock, 0.1)] {
                let method = Method { algorithm, topology, metric, ..Method::default() };
                let quality = train_by(&rows, method).quality(&rows);
                assert!(quality.quantization_error < most && quality.topographic_error < 0.1, "{method:?} {quality:?}");
            }
        }
    }
}

#[test]
fn sampled_components_are_the_directions_that_the_rows_were_spread_along() {
    // Uniform over 12 along (0.6, 0.8, 0), and over 3 along (0, 0, 1).
    let row = |point: &[f32]| [7.2 * point[0], 9.6 * point[0], 3.0 * point[1]];
    let found = Components::of(&square_of_points(5_000).chunks(2).flat_map(row).collect::<Vec<_>>(), 3);
    let expected = [0.6, 0.8, 0.0, 0.0, 0.0, 1.0, 12.0 / 12f32.sqrt(), 3.0 / 12f32.sqrt()];
    let values = found.axes.iter().flatten().chain(&found.spreads);
    assert!(values.zip(expected).all(|(own, expected)| (own - expected).abs() < 0.06), "{found:?}");
}
