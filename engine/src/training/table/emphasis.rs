//! Learns from the labels which differences between rows should count for more.

use nalgebra::DMatrix;

use crate::maps::table::{Emphasis, Encoding};
use crate::simd::dot;
use crate::training::discriminant::Labelled;

/// A column that says nothing of the labels keeps this share of the most telling one's weight in the separation.
const LEAST_RELEVANCE: f32 = 0.02;
/// Discriminant analysis takes the cube of this.
const MOST_DIMENSIONS: usize = 1_500;

/// What kind of [`Emphasis`] is to be learnt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stress {
    /// Whether each column is weighed by the share of its variance that the labels explain.
    pub by_relevance: bool,
    /// The share of the rows' spread that goes to the directions which part the labels best.
    pub discriminant_share: f32,
}

impl Stress {
    pub const NONE: Self = Self { by_relevance: false, discriminant_share: 0.0 };

    /// `rows` holds one scaled row after another. They spread as much with the emphasis as without.
    pub fn learn(self, encoding: &Encoding, rows: &[f32], labels: &[usize]) -> Option<Emphasis> {
        let (width, count) = (encoding.dimensions(), labels.len() as f32);
        if self == Self::NONE || labels.is_empty() {
            return None;
        }
        let classes = labels.iter().max()? + 1;
        let (mut sums, mut sizes, mut variances) =
            (vec![0.0; classes * width], vec![0.0f32; classes], vec![0.0; width]);
        for (row, &label) in rows.chunks(width).zip(labels) {
            sums[label * width..].iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
            variances.iter_mut().zip(row).for_each(|(variance, value)| *variance += value * value / count);
            sizes[label] += 1.0;
        }
        let total: f32 = variances.iter().sum();
        let mut squares = vec![1.0; width];
        if self.by_relevance {
            for span in encoding.spans() {
                let of_label =
                    |(sum, size): (&[f32], &f32)| dot(&sum[span.clone()], &sum[span.clone()]) / size.max(1.0);
                let between = sums.chunks(width).zip(&sizes).map(of_label).sum::<f32>() / count;
                let explained = between / variances[span.clone()].iter().sum::<f32>().max(1e-12);
                // So much would be explained by chance.
                squares[span].fill((explained - (classes - 1) as f32 / count).max(0.0));
            }
            let most = squares.iter().copied().fold(1e-6, f32::max);
            squares.iter_mut().for_each(|square| *square = *square / most + LEAST_RELEVANCE);
        }

        let mut axes = Vec::new();
        if self.discriminant_share > 0.0 && width <= MOST_DIMENSIONS {
            let data = DMatrix::from_column_slice(width, labels.len(), rows);
            let (corpora, weights) = (&vec![0; labels.len()], &vec![1.0 / count; labels.len()]);
            // More columns and fewer rows call for more caution.
            let shrinkage = f64::from(total / width as f32 * (0.02 + 2.0 * width as f32 / count));
            let found = Labelled { data, labels, corpora, weights }.discriminant(vec![shrinkage; width]).ok()?;
            axes = found.weights.transpose().iter().map(|&value| value as f32).collect();
            let squared_places =
                rows.chunks(width).flat_map(|row| axes.chunks(width).map(|axis| dot(axis, row).powi(2)));
            let gain = (self.discriminant_share * total * count / squared_places.sum::<f32>()).sqrt();
            axes.iter_mut().for_each(|value| *value *= gain);
        }
        let share = if axes.is_empty() { 1.0 } else { 1.0 - self.discriminant_share };
        let gain = share * total / dot(&squares, &variances);
        let weights: Vec<f32> = squares.iter().map(|square| (gain * square).sqrt()).collect();
        weights.iter().chain(&axes).all(|value| value.is_finite()).then_some(Emphasis { weights, axes })
    }
}
