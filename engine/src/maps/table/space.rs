//! Where a table's rows lie: scaled, given the emphasis that their labels called for, and placed among the units.

use std::borrow::Cow;

use rayon::prelude::*;

use super::{Domain, EncodedRows, Encoding};
use crate::simd::dot;
use crate::som::Som;

/// Makes the differences that tell labels apart count for more.
#[derive(Clone, Debug, PartialEq)]
pub struct Emphasis {
    /// One for each scaled dimension, above 0.
    pub weights: Vec<f32>,
    /// Axis after axis: directions along which a row's place is appended to it.
    pub axes: Vec<f32>,
}

impl Emphasis {
    /// `rows` holds one scaled row after another.
    pub fn apply<'a>(emphasis: Option<&Self>, rows: &'a [f32]) -> Cow<'a, [f32]> {
        let Some(Self { weights, axes }) = emphasis else { return rows.into() };
        let mut points = Vec::with_capacity(rows.len() / weights.len() * (weights.len() + axes.len() / weights.len()));
        for row in rows.chunks(weights.len()) {
            points.extend(row.iter().zip(weights).map(|(value, weight)| value * weight));
            points.extend(axes.chunks(weights.len()).map(|axis| dot(axis, row)));
        }
        points.into()
    }

    /// A map's units as scaled rows.
    pub fn taken_off(&self, som: &Som) -> Som {
        let unit = |unit| som.vector(unit).iter().zip(&self.weights).map(|(value, weight)| value / weight);
        Som::on(som.lattice(), som.metric(), (0..som.lattice().units()).flat_map(unit).collect())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Space {
    encoding: Encoding,
    emphasis: Option<Emphasis>,
    som: Som,
    /// The same units with the emphasis taken off.
    scaled: Som,
}

impl Space {
    /// # Errors
    /// Says which part does not fit the others.
    pub fn new(encoding: Encoding, emphasis: Option<Emphasis>, som: Som) -> Result<Self, &'static str> {
        let width = encoding.dimensions();
        let named = encoding.inputs.iter().all(|input| match &input.domain {
            Domain::Category { names, shares } => names.len() == shares.len(),
            Domain::Number { spread, .. } => *spread >= 0.0,
        });
        let fits = |Emphasis { weights, axes }: &Emphasis| {
            weights.len() == width && weights.iter().all(|&weight| weight > 0.0) && axes.len().is_multiple_of(width)
        };
        if !named || width == 0 || !emphasis.iter().all(fits) {
            return Err("its columns do not fit together");
        }
        if som.dimensions() != width + emphasis.as_ref().map_or(0, |own| own.axes.len() / width) {
            return Err("its units do not fit its columns");
        }
        let scaled = emphasis.as_ref().map_or_else(|| som.clone(), |emphasis| emphasis.taken_off(&som));
        Ok(Self { encoding, emphasis, som, scaled })
    }

    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    pub fn emphasis(&self) -> Option<&Emphasis> {
        self.emphasis.as_ref()
    }

    /// Its vectors have the emphasis.
    pub fn som(&self) -> &Som {
        &self.som
    }

    pub fn scaled(&self) -> &Som {
        &self.scaled
    }

    /// The rows as [`Space::som`] takes them.
    pub fn points<'a>(&self, rows: &'a EncodedRows) -> Cow<'a, [f32]> {
        Emphasis::apply(self.emphasis(), &rows.values)
    }

    /// For each row, its distance from the unit that is most like it: its quantization error. Only the
    /// cells that it has count, and without emphasis, so that a fault shows in any column alike.
    pub fn errors(&self, rows: &EncodedRows, winners: &[usize]) -> Vec<f32> {
        let (som, metric, spans) = (&self.scaled, self.scaled.metric(), self.encoding.spans());
        let nearest: Cow<[usize]> =
            if self.emphasis.is_some() { som.winners(&rows.values).into() } else { winners.into() };
        let error = |(n, row): (usize, &[f32])| {
            if rows.gaps[n].is_empty() {
                return som.distance(row, nearest[n]);
            }
            let absent = || rows.gaps[n].iter().flat_map(|gap| spans[gap.input].clone());
            let excused = |unit| absent().map(|d| metric.term(som.vector(unit)[d])).sum::<f32>();
            let present = som.separations(row).into_iter().enumerate().map(|(unit, whole)| whole - excused(unit));
            metric.distance(present.fold(f32::MAX, f32::min).max(0.0))
        };
        rows.values.par_chunks(som.dimensions()).enumerate().map(error).collect()
    }
}
