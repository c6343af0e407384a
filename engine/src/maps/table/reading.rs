//! Reads a table's rows on a map: where each lands, which label it has, and whether it is a state not seen before.

use rayon::prelude::*;

use super::{MissingColumns, TableMap, encoding::Gap};
use crate::features::table::Table;
use crate::maps::SURE_PROBABILITY;
use crate::simd::position_of_maximum;

const MOST_BLAMED: usize = 3;

/// What a map makes of one row.
#[derive(Clone, Debug, PartialEq)]
pub struct RowReading {
    /// The winner.
    pub unit: usize,
    /// For each label.
    pub probabilities: Vec<f32>,
    /// The likeliest label.
    pub predicted: Option<usize>,
    /// The same, if it is likely enough and the row is no new state.
    pub verdict: Option<usize>,
    /// The quantization error: the scaled row's distance from the unit that is most like it.
    pub error: f32,
    /// For a new state, the [inputs](TableMap::inputs) most to blame, worst first. Otherwise empty.
    pub blamed: Vec<usize>,
}

impl RowReading {
    /// Whether the error is beyond what training saw, or a cell holds what training never saw.
    pub fn is_new_state(&self) -> bool {
        !self.blamed.is_empty()
    }
}

impl TableMap {
    /// A reading for each row, but for those with no value in any of the map's columns. Columns are matched by name,
    /// and no row's reading depends on another row. Work is spread over the caller's rayon pool.
    pub fn read(&self, table: &Table) -> Result<Vec<Option<RowReading>>, MissingColumns> {
        self.read_rows(table, &(0..table.rows()).collect::<Vec<_>>())
    }

    pub fn read_rows(&self, table: &Table, rows: &[usize]) -> Result<Vec<Option<RowReading>>, MissingColumns> {
        let space = &self.parts.space;
        let rows = space.encoding().encode(table, rows)?;
        let points = space.points(&rows);
        let winners = space.som().winners(&points);
        let errors = space.errors(&rows, &winners);
        let seen: f32 = self.parts.label_hits.iter().map(|&count| count as f32).sum();
        let read = |(n, (row, point)): (usize, (&[f32], &[f32]))| {
            let (gaps, error) = (&rows.gaps[n], errors[n]);
            if gaps.iter().filter(|gap| !gap.unseen).count() == self.inputs().len() {
                return None;
            }
            let classify = |own: &super::Classifier| own.probabilities(space, row, point, self.labels().len());
            let mut probabilities = self.parts.classifier.as_ref().map(classify).unwrap_or_default();
            // Laplace's rule: a few hundred rows without a mistake do not make a label certain.
            probabilities.iter_mut().for_each(|own| *own = (*own * seen + 1.0) / (seen + self.labels().len() as f32));
            let predicted = (!probabilities.is_empty()).then(|| position_of_maximum(&probabilities));
            let mut blamed: Vec<usize> = gaps.iter().filter(|gap| gap.unseen).map(|gap| gap.input).collect();
            if error > self.parts.error_limit {
                blamed.extend(self.blame(row, gaps));
            }
            blamed.truncate(MOST_BLAMED);
            let verdict = predicted.filter(|&label| blamed.is_empty() && probabilities[label] >= SURE_PROBABILITY);
            Some(RowReading { unit: winners[n], probabilities, predicted, verdict, error, blamed })
        };
        let both = rows.values.par_chunks(space.scaled().dimensions()).zip(points.par_chunks(space.som().dimensions()));
        Ok(both.enumerate().map(read).collect())
    }

    /// The names of the columns that a reading blames.
    pub fn blamed_names(&self, reading: &RowReading) -> Vec<&str> {
        reading.blamed.iter().map(|&input| self.inputs()[input].name.as_str()).collect()
    }

    /// The inputs without which a row would be most like some unit, one after another until the rest is a known state.
    /// The differences from its nearest unit would not do: one wild cell drags that unit away from all the others.
    fn blame(&self, row: &[f32], gaps: &[Gap]) -> Vec<usize> {
        let (som, spans) = (self.parts.space.scaled(), self.parts.space.encoding().spans());
        let mut present: Vec<usize> =
            (0..spans.len()).filter(|&input| gaps.iter().all(|gap| gap.input != input)).collect();
        let (mut blamed, mut parts) = (Vec::new(), Vec::new());
        while blamed.len() < MOST_BLAMED && !present.is_empty() {
            let mut without = vec![f64::MAX; present.len()];
            for unit in (0..som.lattice().units()).map(|unit| som.vector(unit)) {
                let part =
                    |&input: &usize| som.metric().separation(&row[spans[input].clone()], &unit[spans[input].clone()]);
                parts.clear();
                parts.extend(present.iter().map(part).map(f64::from));
                let total: f64 = parts.iter().sum();
                without.iter_mut().zip(&parts).for_each(|(least, part)| *least = least.min(total - part));
            }
            let worst = (0..present.len()).min_by(|&a, &b| without[a].total_cmp(&without[b])).unwrap_or(0);
            blamed.push(present.remove(worst));
            if som.metric().distance(without[worst].max(0.0) as f32) <= self.parts.error_limit {
                break;
            }
        }
        blamed
    }
}
