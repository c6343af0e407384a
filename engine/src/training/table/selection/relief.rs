//! ReliefF (Kononenko 1994). A feature gains where it differs between a row and its nearest rows of other labels, and
//! loses where it differs among those of the same label.

use rayon::prelude::*;

use super::{Rows, nearest};
use crate::simd::city_block;

/// Of each label. Kononenko's choice.
const NEIGHBOURS: usize = 10;

pub fn weights(rows: &Rows) -> Vec<f32> {
    let count = rows.labels.len();
    let mut by_label = vec![Vec::new(); rows.labels.iter().max().map_or(0, |last| last + 1)];
    rows.labels.iter().enumerate().for_each(|(row, &label)| by_label[label].push(row));
    let pulls_on = |row: usize| {
        let (mut pulls, strangers) = (Vec::new(), count - by_label[rows.labels[row]].len());
        for (label, members) in by_label.iter().enumerate() {
            let distance =
                |&other: &usize| if other == row { f32::INFINITY } else { city_block(rows.row(row), rows.row(other)) };
            let near = nearest(&members.iter().map(distance).collect::<Vec<_>>(), NEIGHBOURS);
            let gain = if label == rows.labels[row] { -1.0 } else { members.len() as f32 / strangers as f32 };
            pulls.extend(near.iter().map(|&n| ([row, members[n]], gain / (near.len() * count) as f32)));
        }
        pulls
    };
    let (pulls, mut weights): (Vec<_>, _) =
        ((0..count).into_par_iter().flat_map_iter(pulls_on).collect(), vec![0.0; rows.width]);
    pulls.into_iter().for_each(|(pair, gain)| rows.add_difference(pair, gain, &mut weights));
    weights
}
