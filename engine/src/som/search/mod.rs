//! The winners of many rows at once. They are exactly those that [`Som::winner`] finds, from fewer products.
//!
//! A trained codebook is nearly flat: its units lie close to a space of a few dimensions. Rows are first scored in
//! that space alone. What that leaves out is at most the row's distance from the space times a unit's, so only the
//! units within twice that of the best can win, and only their tiles of 16 are scored in full.

mod screen;
mod screened;
mod tiles;
mod whole;

use pulp::Arch;
use rayon::prelude::*;

use super::{Metric, Som};
use screen::Screen;
use screened::Screened;
use tiles::Tiles;
use whole::Whole;

const ROWS_PER_TASK: usize = 512;
/// With fewer rows, finding the flat space costs more than it saves.
const FEWEST_ROWS_TO_SCREEN: usize = 2_000;

impl Som {
    /// Each row's winner. `rows` holds one row after another. Work is spread over the caller's rayon pool.
    pub fn winners(&self, rows: &[f32]) -> Vec<usize> {
        let (dimensions, mut winners) = (self.dimensions, vec![0; rows.len() / self.dimensions]);
        let count = winners.len();
        let tasks = winners.par_chunks_mut(ROWS_PER_TASK).zip(rows.par_chunks(ROWS_PER_TASK * dimensions));
        if self.metric == Metric::CityBlock {
            tasks.for_each_init(Vec::new, |closeness, (winners, rows)| {
                for (winner, row) in winners.iter_mut().zip(rows.chunks(dimensions)) {
                    *winner = self.winner(row, closeness);
                }
            });
            return winners;
        }
        let units = self.lattice.units();
        let value =
            |unit: usize, d| if d < dimensions { self.planes[d * units + unit] } else { -self.half_norms[unit] };
        let codebook = &Tiles::new(units, dimensions, value);
        let screen = (count >= FEWEST_ROWS_TO_SCREEN).then(|| Screen::new(self, &super::sample(rows, dimensions, 32)));
        let screen = screen.flatten();
        tasks.for_each(|(winners, rows)| match &screen {
            Some(screen) => Arch::new().dispatch(Screened { codebook, screen, rows, winners }),
            None => Arch::new().dispatch(Whole { codebook, rows, winners }),
        });
        winners
    }
}

#[cfg(test)]
mod tests {
    use pulp::{Simd, WithSimd};

    use super::*;
    use crate::som::Grid;

    #[derive(Clone, Copy)]
    struct Searches<'a> {
        codebook: &'a Tiles,
        screen: &'a Screen,
        rows: &'a [f32],
    }

    impl WithSimd for Searches<'_> {
        type Output = [Vec<usize>; 2];

        fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
            let Self { codebook, screen, rows } = self;
            let [mut screened, mut whole] = [(); 2].map(|()| vec![0; rows.len() / codebook.depth]);
            Screened { codebook, screen, rows, winners: &mut screened }.with_simd(simd);
            Whole { codebook, rows, winners: &mut whole }.with_simd(simd);
            [screened, whole]
        }
    }

    #[test]
    fn screened_winners_are_those_of_the_exhaustive_search_with_and_without_vectors() {
        let (grid, mut random) = (Grid { columns: 25, rows: 23 }, fastrand::Rng::with_seed(3));
        for (dimensions, offset) in [(29, 0.0), (70, 40.0), (300, 0.0)] {
            // A bent sheet with a little noise, and some units twice over, so that there are ties.
            let mut codebook = Vec::new();
            for unit in 0..grid.units() {
                let [x, y] = grid.position(unit);
                let sheet = |d: f32| x * d.sin() + y * (2.0 * d).cos() + (x * y / 90.0).sin() * (5.0 * d).sin();
                codebook.extend((0..dimensions).map(|d| offset + sheet(d as f32) + 0.05 * random.f32()));
            }
            codebook.copy_within(..40 * dimensions, 300 * dimensions);
            let som = Som::new(grid, codebook);
            let mut rows = som.codebook.repeat(4);
            rows[som.codebook.len()..].iter_mut().for_each(|value| *value += 6.0 * (random.f32() - 0.5));
            rows.truncate(rows.len() - dimensions);

            let screen = Screen::new(&som, &rows[rows.len() - 32 * dimensions..]).expect("the sheet is flat");
            assert!(screen.units.depth < 8);
            let exhaustive: Vec<_> = rows.chunks(dimensions).map(|row| som.winner(row, &mut Vec::new())).collect();
            assert_eq!(som.winners(&rows), exhaustive);
            assert_eq!(som.winners(&rows[..101 * dimensions]), exhaustive[..101]);

            let value = |unit, d| if d < dimensions { som.vector(unit)[d] } else { -som.half_norms[unit] };
            let codebook = &Tiles::new(grid.units(), dimensions, value);
            let search = Searches { codebook, screen: &screen, rows: &rows };
            let [screened, whole] = pulp::Scalar::new().vectorize(search);
            assert!(screened == whole, "without vectors");
            // These two fuse their products and sums, and so round alike.
            let [screened, whole] = pulp::Scalar512b.vectorize(search);
            assert!(screened == whole, "with a tile to a register");
            assert!(pulp::Scalar128b.vectorize(search) == [screened, whole], "with a tile to four registers");
        }
    }
}
