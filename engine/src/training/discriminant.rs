//! Linear discriminant analysis with shrinkage, and with the differences between corpora taken out.

use nalgebra::{DMatrix, DVector};

use super::Error;
use crate::maps::Projection;

/// Directions in which labels differ by less than this share of the strongest are noise in the arithmetic.
const LEAST_SEPARATION: f64 = 1e-6;

pub struct Labelled<'a> {
    /// A column of scaled features for each row.
    pub data: DMatrix<f32>,
    pub labels: &'a [usize],
    pub corpora: &'a [usize],
    /// They add up to 1.
    pub weights: &'a [f32],
}

/// A space in which every label's rows scatter by about 1 in each direction, and only differences of label remain.
pub struct Discriminant {
    /// Dimensions by features.
    pub weights: DMatrix<f64>,
    pub offset: DVector<f64>,
    /// A column for each label. Their mean is the origin.
    pub means: DMatrix<f64>,
}

impl Labelled<'_> {
    /// `shrinkage` is the variance added to each feature's scatter.
    pub fn discriminant(mut self, shrinkage: Vec<f64>) -> Result<Discriminant, Error> {
        // A label that only one corpus has must not come to mean that corpus's microphone. So each row is read as
        // its label's mean plus its corpus's shift, and the shifts count as scatter.
        let (mut means, mut shifts) = (self.take_out(self.labels), self.take_out(self.corpora));
        for _ in 0..if shifts.ncols() > 1 { 12 } else { 0 } {
            means += self.take_out(self.labels);
            shifts += self.take_out(self.corpora);
        }
        for (mut column, weight) in self.data.column_iter_mut().zip(self.weights) {
            column *= weight.sqrt();
        }
        let mut scatter = (&self.data * self.data.transpose()).cast::<f64>();
        scatter += &shifts * shifts.transpose() / shifts.ncols() as f64;
        scatter += DMatrix::from_diagonal(&shrinkage.into());

        let centre = means.column_mean();
        means.column_iter_mut().for_each(|mut mean| mean -= &centre);
        let directions = scatter.cholesky().ok_or(Error::NoVariation)?.solve(&means);
        let eigen = (means.transpose() * &directions).symmetric_eigen();
        let least = (LEAST_SEPARATION * eigen.eigenvalues.max()).max(1e-12);
        let kept = eigen.eigenvalues.iter().zip(eigen.eigenvectors.column_iter()).filter(|(value, _)| **value > least);
        let axes: Vec<_> = kept.map(|(value, axis)| (&directions * axis / value.sqrt()).transpose()).collect();
        if axes.is_empty() {
            return Err(Error::NoVariation);
        }
        let weights = DMatrix::from_rows(&axes);
        Ok(Discriminant { offset: -(&weights * centre), means: &weights * means, weights })
    }

    /// Subtracts each group's mean from its rows, and returns the means.
    fn take_out(&mut self, groups: &[usize]) -> DMatrix<f64> {
        let count = groups.iter().max().map_or(0, |last| last + 1);
        let (mut means, mut totals) = (DMatrix::<f32>::zeros(self.data.nrows(), count), vec![1e-30; count]);
        for ((column, &group), &weight) in self.data.column_iter().zip(groups).zip(self.weights) {
            means.column_mut(group).axpy(weight, &column, 1.0);
            totals[group] += weight;
        }
        means.column_iter_mut().zip(totals).for_each(|(mut mean, total)| mean /= total);
        self.data.column_iter_mut().zip(groups).for_each(|(mut column, &group)| column -= means.column(group));
        means.cast()
    }
}

impl Discriminant {
    /// As a projection that follows the scaling it was fitted with.
    pub fn after(&self, scaling: Projection) -> Projection {
        let narrow = |values: &[f64]| values.iter().map(|&value| value as f32).collect();
        Projection { weights: narrow(self.weights.as_slice()), offset: narrow(self.offset.as_slice()), ..scaling }
    }

    /// The same decisions between the same labels, made in `other`'s space, so that both can share one map.
    pub fn into_space_of(self, other: &Self) -> Result<Self, Error> {
        let half_norms = |means: &DMatrix<f64>| {
            DVector::from_iterator(means.ncols(), means.column_iter().map(|mean| mean.norm_squared() / 2.0))
        };
        let from_scores = other.means.transpose().pseudo_inverse(1e-9).map_err(|_| Error::NoVariation)?;
        // Scaled so that the labels' means land near the other's.
        let gain = other.means.norm_squared() / self.means.norm_squared();
        let turn = &from_scores * self.means.transpose() * gain;
        let shift = &from_scores * (half_norms(&other.means) - half_norms(&self.means) * gain);
        Ok(Self { weights: &turn * self.weights, offset: &turn * self.offset + shift, means: other.means.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_that_one_corpus_alone_has_does_not_come_to_mean_that_corpus() {
        // The first feature is the label's. The second is the corpus's, and label 2 is only in corpus 1.
        let cases = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 1)].repeat(200);
        let (labels, corpora): (Vec<usize>, Vec<usize>) = cases.iter().copied().unzip();
        let mut random = fastrand::Rng::with_seed(1);
        let data = DMatrix::from_fn(2, cases.len(), |d, row| [labels[row], 3 * corpora[row]][d] as f32 + random.f32());
        let weights = &vec![1.0 / cases.len() as f32; cases.len()];
        let found = Labelled { data, labels: &labels, corpora: &corpora, weights }.discriminant(vec![1e-3; 2]).unwrap();
        let pull = found.means.column(2).transpose() * found.weights;
        assert!(pull[0] > 5.0 && pull[1].abs() < 0.01 * pull[0], "{pull}");
    }
}
