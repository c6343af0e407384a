//! How training went, epoch by epoch, for curves and for the animation.

use super::{Components, Quality, Som, Step};

/// Longer training keeps a picture of only some of its epochs.
const MOST_PICTURES: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Epoch {
    pub radius: f32,
    /// Batch training has none.
    pub learning_rate: Option<f32>,
    /// The mean distance that a unit moved. Absent at the start.
    pub change: Option<f32>,
    pub quality: Quality,
    /// Empty where no picture was kept.
    pub units: Vec<UnitSeen>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitSeen {
    /// Along the rows' first two principal components.
    pub place: [f32; 2],
    /// Its cell of the U-matrix.
    pub apart: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// The map as it was laid out, and then after each epoch.
    pub epochs: Vec<Epoch>,
    /// Some of the rows, placed as the units are, with their labels.
    pub rows: Vec<([f32; 2], Option<usize>)>,
}

/// Writes a [`History`] from the steps of one training.
pub struct Chronicler {
    pub history: History,
    sample: Vec<f32>,
    components: Components,
    last: Option<Som>,
}

impl Chronicler {
    /// The errors are measured on this many rows, evenly spaced.
    pub const SAMPLE_ROWS: usize = 400;

    pub fn new(rows: &[f32], labels: &[Option<usize>]) -> Self {
        let dimensions = rows.len() / labels.len();
        let (sample, components) =
            (super::sample(rows, dimensions, Self::SAMPLE_ROWS), Components::of(rows, dimensions));
        let places = sample.chunks(dimensions).map(|row| components.place(row));
        let rows = places.zip(super::sample(labels, 1, Self::SAMPLE_ROWS)).collect();
        Self { history: History { epochs: Vec::new(), rows }, sample, components, last: None }
    }

    pub fn record(&mut self, step: &Step) -> &mut Epoch {
        let (som, units) = (step.som(), 0..step.som.lattice.units());
        let moves = self.last.iter().flat_map(|last| units.clone().map(|unit| som.distance(last.vector(unit), unit)));
        let pictured = step.epoch.is_multiple_of(step.epochs.div_ceil(MOST_PICTURES)) || step.epoch == step.epochs;
        let seen = |(unit, apart)| UnitSeen { place: self.components.place(som.vector(unit)), apart };
        let epoch = self.history.epochs.push_mut(Epoch {
            radius: step.radius,
            learning_rate: step.learning_rate,
            change: crate::statistics::mean(moves),
            quality: som.quality(&self.sample),
            units: if pictured { som.u_matrix().units.into_iter().enumerate().map(seen).collect() } else { Vec::new() },
        });
        self.last = Some(som);
        epoch
    }
}
