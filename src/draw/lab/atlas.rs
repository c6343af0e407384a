//! What the figures show of a map, whichever kind it is.

use crate::draw::place::stretch;
use crate::draw::{Color, LabelStyle, Palette, label_styles, plain_styles};
use crate::maps::Map;
use crate::maps::table::{Input, TableMap};
use crate::simd::position_of_maximum;
use crate::som::{History, Lattice, UMatrix};

use super::Figure;

pub struct Atlas {
    pub name: String,
    pub lattice: Lattice,
    pub styles: Vec<LabelStyle>,
    pub hits: Vec<u32>,
    pub history: History,
    /// What a hit is, in the plural.
    pub(super) items: &'static str,
    /// Label after label, its hits on each unit.
    pub(super) label_hits: Vec<Vec<f32>>,
    /// Scaled to 0..1 from this range.
    pub(super) distances: (UMatrix, [f32; 2]),
    /// Each dimension's name, and its value at each unit.
    pub(super) planes: Vec<(String, Vec<f64>)>,
    pub(super) error_limit: Option<f32>,
}

fn stretched(mut distances: UMatrix) -> (UMatrix, [f32; 2]) {
    // One wide gap is not to wash out the others.
    let range = stretch(&mut distances, 0.98);
    (distances, range)
}

impl Atlas {
    pub fn of_table(map: &TableMap) -> Self {
        let (parts, units) = (map.parts(), 0..map.lattice().units());
        let values: Vec<Vec<f64>> = units.map(|unit| map.unit_values(unit)).collect();
        let plane = |(dimension, name)| (name, values.iter().map(|unit: &Vec<f64>| unit[dimension]).collect());
        let own_hits =
            |label| parts.label_hits[label..].iter().step_by(parts.labels.len()).map(|&n| n as f32).collect();
        Self {
            name: parts.card.name.clone(),
            lattice: map.lattice(),
            styles: plain_styles(map.labels()),
            hits: parts.hits.clone(),
            history: parts.history.clone(),
            items: map.items(),
            label_hits: (0..parts.labels.len()).map(own_hits).collect(),
            distances: stretched(parts.space.som().u_matrix()),
            planes: map.inputs().iter().flat_map(Input::dimension_names).enumerate().map(plane).collect(),
            error_limit: Some(parts.error_limit),
        }
    }

    /// A voice map keeps no history, and a unit's hits are shared out by its labels' probabilities.
    pub fn of_voice(map: &Map) -> Self {
        let (som, units) = (&map.parts().som, || 0..map.grid().units());
        let own_hits =
            |label| units().map(|unit| map.hits()[unit] as f32 * map.unit_probabilities(unit)[label]).collect();
        let plane =
            |d: usize| (format!("dimension {}", d + 1), units().map(|unit| som.vector(unit)[d].into()).collect());
        Self {
            name: map.card().name.clone(),
            lattice: map.grid().into(),
            styles: label_styles(map),
            hits: map.hits().to_vec(),
            history: History::default(),
            items: "recordings",
            label_hits: (0..map.labels().len()).map(own_hits).collect(),
            distances: stretched(map.u_matrix()),
            planes: (0..som.dimensions()).map(plane).collect(),
            error_limit: None,
        }
    }

    /// Shows the hits of other rows in place of the training rows'. Each is a winner, with its label if it has one.
    pub fn count_hits(&mut self, rows: impl Iterator<Item = (usize, Option<usize>)>) {
        self.hits.fill(0);
        self.label_hits.iter_mut().for_each(|hits| hits.fill(0.0));
        for (unit, label) in rows {
            self.hits[unit] += 1;
            label.iter().for_each(|&label| self.label_hits[label][unit] += 1.0);
        }
    }

    /// The panels that a figure can have. Without labels, the hits are one panel.
    pub fn panel_names(&self, figure: Figure) -> Vec<&str> {
        match figure {
            Figure::Planes => self.planes.iter().map(|(name, _)| name.as_str()).collect(),
            Figure::Hits | Figure::Surfaces if self.styles.is_empty() => vec!["All"],
            Figure::Hits | Figure::Surfaces => self.styles.iter().map(|style| style.text.as_str()).collect(),
            _ => Vec::new(),
        }
    }

    /// The colour and the hits of a panel of hits.
    pub(super) fn panel_hits(&self, panel: usize, palette: &Palette) -> (Color, Vec<f32>) {
        match self.styles.get(panel) {
            Some(style) => (style.color, self.label_hits[panel].clone()),
            None => (palette.accent, self.hits.iter().map(|&count| count as f32).collect()),
        }
    }

    /// The label that most of a unit's hits have.
    pub fn unit_label(&self, unit: usize) -> Option<usize> {
        let counts: Vec<f32> = self.label_hits.iter().map(|hits| hits[unit]).collect();
        counts.iter().any(|&count| count > 0.0).then(|| position_of_maximum(&counts))
    }

    /// Each plane's name, and its value at a unit.
    pub fn unit_values(&self, unit: usize) -> Vec<(&str, f64)> {
        self.planes.iter().map(|(name, values)| (name.as_str(), values[unit])).collect()
    }

    pub fn summary(&self) -> String {
        let grid = self.lattice.grid;
        format!("{} × {} units, {} {}", grid.columns, grid.rows, self.hits.iter().sum::<u32>(), self.items)
    }
}
