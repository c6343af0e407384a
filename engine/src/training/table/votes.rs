//! Fits the units' votes by kernel ridge regression, with the units as the kernel's centres (Nyström's method).
//!
//! A vote by the winner alone would cut the space at the units' borders. Fitted together, a few units draw a border
//! where the training rows put it.

use nalgebra::DMatrix;

use crate::maps::table::Votes;
use crate::som::{Som, sample};

/// The fit takes the cube of this, so on a larger map only some of the units vote.
const MOST_VOTERS: usize = 1_024;
/// Keeps the votes of nearly equal units from growing without bound in opposite directions.
const JITTER: f64 = 1e-4;
const BLOCK_ROWS: usize = 1_024;

/// The units that vote.
pub struct Voters<'a> {
    som: &'a Som,
    units: Vec<usize>,
}

/// The normal equations for one falloff.
pub struct Equations {
    gram: DMatrix<f64>,
    among_units: DMatrix<f64>,
    targets: DMatrix<f64>,
    /// Each label's share of the rows.
    pub priors: Vec<f32>,
}

/// The says that `separations` make, in the same places.
pub fn says(separations: &DMatrix<f32>, falloff: f32) -> DMatrix<f32> {
    let mut says = separations.clone();
    Votes::says(says.as_mut_slice(), falloff);
    says
}

impl<'a> Voters<'a> {
    pub fn new(som: &'a Som) -> Self {
        Self { som, units: sample(&(0..som.lattice().units()).collect::<Vec<_>>(), 1, MOST_VOTERS) }
    }

    /// A column for each point, with its separation from each voter.
    pub fn separations(&self, points: &[f32]) -> DMatrix<f32> {
        let mut values = Vec::new();
        for point in points.chunks(self.som.dimensions()) {
            let all = self.som.separations(point);
            values.extend(self.units.iter().map(|&unit| all[unit]));
        }
        DMatrix::from_vec(self.units.len(), values.len() / self.units.len(), values)
    }

    pub fn separations_among(&self) -> DMatrix<f32> {
        self.separations(&self.units.iter().flat_map(|&unit| self.som.vector(unit)).copied().collect::<Vec<_>>())
    }

    /// `weights` has a column for each label. Totals are multiplied by `sharpness` before they become probabilities.
    pub fn votes(&self, falloff: f32, weights: &DMatrix<f32>, priors: &[f32], sharpness: f32) -> Votes {
        let units = self.som.lattice().units();
        let mut all = vec![0.0; units * priors.len()];
        for (all, own) in all.chunks_mut(units).zip(weights.column_iter()) {
            self.units.iter().zip(&own).for_each(|(&unit, weight)| all[unit] = sharpness * weight);
        }
        Votes { falloff, weights: all, offsets: priors.iter().map(|prior| sharpness * prior).collect() }
    }
}

impl Equations {
    pub fn new(
        rows: &DMatrix<f32>,
        among_units: &DMatrix<f32>,
        labels: &[usize],
        classes: usize,
        falloff: f32,
    ) -> Self {
        let (voters, mut priors) = (rows.nrows(), vec![0.0; classes]);
        labels.iter().for_each(|&label| priors[label] += 1.0 / labels.len() as f32);
        let (mut gram, mut targets) = (DMatrix::zeros(voters, voters), DMatrix::zeros(voters, classes));
        for (block, labels) in labels.chunks(BLOCK_ROWS).enumerate() {
            let says = says(&rows.columns(block * BLOCK_ROWS, labels.len()).into(), falloff).cast::<f64>();
            let wanted =
                DMatrix::from_fn(labels.len(), classes, |row, c| f64::from(f32::from(labels[row] == c) - priors[c]));
            gram.gemm(1.0, &says, &says.transpose(), 1.0);
            targets.gemm(1.0, &says, &wanted, 1.0);
        }
        let among_units = says(among_units, falloff).cast::<f64>() + DMatrix::identity(voters, voters) * JITTER;
        Self { gram, among_units, targets, priors }
    }

    /// A column of votes for each label. More `ridge` gives smoother borders.
    pub fn solve(&self, ridge: f64) -> DMatrix<f32> {
        let mut system = &self.gram + &self.among_units * ridge;
        // Rounding can leave the system a hair short of positive.
        for extra in [1e-4, 1e-2, 1.0, 0.0] {
            if let Some(factors) = system.clone().cholesky() {
                return factors.solve(&self.targets).cast();
            }
            system += DMatrix::identity(system.nrows(), system.ncols()) * extra;
        }
        DMatrix::zeros(self.targets.nrows(), self.targets.ncols())
    }
}
