//! Training. In a batch epoch every unit moves to the mean of the rows won near it, under a Gaussian that shrinks.

use std::{borrow::Cow, convert::Infallible};

use nalgebra::{DMatrix, DVector};

use super::{Components, Grid, Lattice, Metric, Som, Topology};
use crate::simd::vectorized;

/// How the units are laid out before training: on a plane through the rows' mean.
#[derive(Clone, Copy, Debug)]
pub enum Start<'a> {
    /// Along the first two principal components, with their signs fixed.
    PrincipalComponents,
    /// The same, found by [`Components`] from some of the rows, which is far quicker on large tables.
    SampledComponents,
    /// So that each row lies near its given place, with x to the right and y down. The places also guide the
    /// training, as labels do, which keeps the map oriented.
    Chart(&'a [[f32; 2]]),
}

#[derive(Clone, Copy, Debug)]
pub struct Training<'a> {
    pub grid: Grid,
    pub epochs: usize,
    /// One row after another.
    pub rows: &'a [f32],
    /// One for each row.
    pub weights: &'a [f32],
    /// Each row's class, for supervised training. One-hot labels are appended to the rows while training.
    pub labels: Option<&'a [usize]>,
    pub start: Start<'a>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    #[default]
    Batch,
    /// One row at a time, in an order that the seed shuffles.
    Online,
}

/// The default is what voice maps are trained by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    pub algorithm: Algorithm,
    pub topology: Topology,
    pub metric: Metric,
    /// Of the neighbourhood, in unit spacings. Less makes units that are closer to their rows and less orderly.
    pub last_radius: f32,
    pub seed: u64,
}

impl Default for Method {
    fn default() -> Self {
        let (algorithm, topology, metric) = Default::default();
        Self { algorithm, topology, metric, last_radius: 1.0, seed: 0 }
    }
}

/// Where training has got to. Epoch 0 is the map as it is laid out.
pub struct Step<'a> {
    pub epoch: usize,
    pub epochs: usize,
    pub radius: f32,
    pub learning_rate: Option<f32>,
    pub(super) som: &'a Som,
    dimensions: usize,
}

impl Step<'_> {
    pub fn som(&self) -> Som {
        self.som.cut_to(self.dimensions)
    }
}

/// The online learning rate falls from the one to the other by equal ratios.
const LEARNING_RATES: [f32; 2] = [0.5, 0.01];
/// What is appended to the rows, against their own total spread. More makes purer regions of less faithful units.
const LABEL_WEIGHT: f32 = 0.5;
const CHART_WEIGHT: f32 = 1.0;

impl Training<'_> {
    /// Returns the map, and the unit that each row had when the labels still counted.
    ///
    /// # Panics
    /// If there are no rows.
    pub fn run(&self) -> (Som, Vec<usize>) {
        let Ok(trained) = self.run_by(Method::default(), |_| Ok::<_, Infallible>(()));
        trained
    }

    /// As [`Training::run`], by any method. It stops at the first error from `on_step`. The map is the same on any
    /// number of threads.
    pub fn run_by<E>(
        &self,
        method: Method,
        mut on_step: impl FnMut(&Step) -> Result<(), E>,
    ) -> Result<(Som, Vec<usize>), E> {
        let (count, epochs) = (self.weights.len(), self.epochs);
        let (dimensions, guided) = (self.rows.len() / count, self.with_guides());
        let mut som = self.plane(&guided, dimensions, method);
        let first_radius = (self.grid.columns.max(self.grid.rows) as f32 / 4.0).max(1.0) / method.last_radius;
        // The last quarter of the epochs settle at the last radius.
        let radius =
            |epoch: f32| method.last_radius * first_radius.powf(1.0 - (epoch / (0.75 * epochs as f32)).min(1.0));
        let rate = |epoch: f32| LEARNING_RATES[0] * (LEARNING_RATES[1] / LEARNING_RATES[0]).powf(epoch / epochs as f32);
        let (online, mut random) = (method.algorithm == Algorithm::Online, fastrand::Rng::with_seed(method.seed));
        let heaviest = self.weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for epoch in 0..=epochs {
            if epoch > 0 && online {
                let mut order: Vec<usize> = (0..count).collect();
                random.shuffle(&mut order);
                let pull = |(shown, row): (usize, usize)| {
                    let epoch = (epoch - 1) as f32 + shown as f32 / count as f32;
                    (row, rate(epoch) * self.weights[row] / heaviest, radius(epoch))
                };
                som = som.pulled(&guided, order.into_iter().enumerate().map(pull));
            } else if epoch > 0 {
                som = self.epoch(&som, &guided, radius(epoch as f32));
            }
            let learning_rate = online.then(|| rate(epoch as f32));
            on_step(&Step { epoch, epochs, radius: radius(epoch as f32), learning_rate, som: &som, dimensions })?;
        }
        Ok((som.cut_to(dimensions), som.winners(&guided)))
    }

    /// Row after row: its data, then its place on the chart, then its label.
    fn with_guides(&self) -> Cow<'_, [f32]> {
        if self.labels.is_none() && !matches!(self.start, Start::Chart(_)) {
            return self.rows.into();
        }
        let data = DMatrix::from_column_slice(self.rows.len() / self.weights.len(), self.weights.len(), self.rows);
        let spread = data.column_variance().sum().sqrt().max(1e-6);
        let mut guided = data;
        let mut append = |guide: DMatrix<f32>| {
            let at = guided.nrows();
            guided.resize_vertically_mut(at + guide.nrows(), 0.0);
            guided.rows_mut(at, guide.nrows()).copy_from(&guide);
        };
        if let Start::Chart(places) = self.start {
            let places = DMatrix::from_column_slice(2, places.len(), places.as_flattened());
            for axis in places.row_iter() {
                let gain = CHART_WEIGHT * spread / (2.0 * axis.variance()).sqrt().max(1e-6);
                append(DMatrix::from_fn(1, axis.len(), |_, row| gain * axis[row]));
            }
        }
        if let Some(labels) = self.labels {
            let classes = labels.iter().max().map_or(0, |last| last + 1);
            append(DMatrix::from_fn(classes, labels.len(), |c, row| {
                LABEL_WEIGHT * spread * f32::from(labels[row] == c)
            }));
        }
        Vec::from(guided.data).into()
    }

    fn plane(&self, guided: &[f32], dimensions: usize, method: Method) -> Som {
        let (lattice, width) =
            (Lattice { grid: self.grid, topology: method.topology }, guided.len() / self.weights.len());
        let ranks = if self.grid.columns >= self.grid.rows { [0, 1] } else { [1, 0] };
        let moments = || {
            let guided = DMatrix::from_column_slice(width, self.weights.len(), guided);
            let mean = guided.column_mean();
            let centred = DMatrix::from_fn(guided.nrows(), guided.ncols(), |d, row| guided[(d, row)] - mean[d]);
            (&centred * centred.transpose() / guided.ncols() as f32, mean)
        };
        let (axes, mean) = match self.start {
            Start::SampledComponents => {
                let Components { mean, axes, spreads } = Components::of(guided, width);
                (ranks.map(|rank| DVector::from_column_slice(&axes[rank]) * spreads[rank]), mean.into())
            }
            Start::Chart(_) => {
                let (covariance, mean) = moments();
                let axis = |d| covariance.column(d) / covariance[(d, d)].sqrt().max(1e-6);
                ([dimensions, dimensions + 1].map(axis), mean)
            }
            Start::PrincipalComponents => {
                let (covariance, mean) = moments();
                let eigen = covariance.symmetric_eigen();
                let mut order: Vec<usize> = (0..mean.len()).collect();
                order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
                let axes = ranks.map(|rank| match order.get(rank) {
                    Some(&component) => {
                        let axis = eigen.eigenvectors.column(component);
                        axis * axis[axis.iamax()].signum() * eigen.eigenvalues[component].max(0.0).sqrt()
                    }
                    None => &mean * 0.0,
                });
                (axes, mean)
            }
        };
        let mut codebook = Vec::new();
        for unit in 0..self.grid.units() {
            let [x, y] = [0, 1].map(|d| 3.0 * (lattice.position(unit)[d] / lattice.extent()[d].max(1.0) - 0.5));
            codebook.extend(&(&mean + &axes[0] * x + &axes[1] * y));
        }
        Som::on(lattice, method.metric, codebook)
    }

    fn epoch(&self, som: &Som, rows: &[f32], radius: f32) -> Som {
        let dimensions = som.dimensions;
        // Each unit's sum of rows, followed by its sum of weights.
        let mut sums = vec![0.0; self.grid.units() * (dimensions + 1)];
        let winners = som.winners(rows);
        vectorized(
            #[inline(always)]
            || {
                for ((row, winner), weight) in rows.chunks(dimensions).zip(winners).zip(self.weights) {
                    let sum = &mut sums[winner * (dimensions + 1)..][..dimensions + 1];
                    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
                    sum[dimensions] += weight;
                }
            },
        );
        let mut codebook = som.codebook.clone();
        let smoothed = som.lattice.smooth(&sums, radius);
        for (vector, sum) in codebook.chunks_mut(dimensions).zip(smoothed.chunks(dimensions + 1)) {
            // A unit with no rows in reach stays where it is.
            if sum[dimensions] > 1e-12 {
                vector.iter_mut().zip(sum).for_each(|(value, total)| *value = total / sum[dimensions]);
            }
        }
        som.with_codebook(codebook)
    }
}
