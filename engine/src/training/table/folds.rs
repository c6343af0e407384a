//! Splits rows for cross-validation so that related ones stay on one side.

use super::Data;

pub const FOLDS: usize = 5;
/// Neighbours in a file often share a source, so a label's rows are dealt out in runs of up to this many.
/// Clips, of which hundreds can be cut from one recording, are dealt in one run to a fold.
const LONGEST_RUN: usize = 32;

impl Data<'_> {
    /// Each row's fold, by its group if there are several. Otherwise deal 0 goes by runs, which tests a map on new
    /// sources, and later deals go row by row, which tests it on more from the same.
    pub(super) fn folds(&self, rows: &[usize], folds: usize, deal: usize) -> Vec<usize> {
        if let Some(column) = self.group_column {
            let (groups, mut order) = (column.to_categories(), Vec::new());
            order.extend(rows.iter().map(|&row| groups.code(row)));
            order.sort_unstable();
            order.dedup();
            if order.len() > 1 {
                let fold = |rank: usize| (rank + deal * (rank / folds)) % folds;
                return rows.iter().map(|&row| fold(order.partition_point(|own| *own < groups.code(row)))).collect();
            }
        }
        let (label, mut counts) = (|row: usize| self.label_of[row].unwrap_or(0), vec![0; self.labels.len()]);
        rows.iter().for_each(|&row| counts[label(row)] += 1);
        let mut dealt = vec![0; counts.len()];
        let fold = |&row: &usize| {
            let (count, own): (usize, _) = (counts[label(row)], &mut dealt[label(row)]);
            let runs = if self.of_clips { folds } else { count.div_ceil(LONGEST_RUN).next_multiple_of(folds) };
            *own += 1;
            let turn = if deal == 0 { (*own - 1) * runs / count } else { *own + (deal - 1) * (*own / folds) };
            (turn + label(row)) % folds
        };
        rows.iter().map(fold).collect()
    }
}

/// The rows to train on, and those that `fold` leaves out.
pub fn split(rows: &[usize], folds: &[usize], fold: usize) -> [Vec<usize>; 2] {
    let side =
        |left_out| rows.iter().zip(folds).filter(move |(_, own)| (**own == fold) == left_out).map(|(row, _)| *row);
    [false, true].map(|left_out| side(left_out).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::table::{Column, Table};
    use crate::training::table::Roles;

    #[test]
    fn a_speaker_stays_in_one_fold_and_without_speakers_each_label_is_cut_into_runs() {
        let mut columns = vec![
            Column::numbers("x", (0..40).map(|row| f64::from(row % 3))),
            Column::categories("label", (0..40).map(|row| Some(["a", "b"][row / 20]))),
        ];
        let folds = |columns: &[Column], deal| {
            let table = Table::new(columns.to_vec());
            let data = Data::new(&table, &Roles::default()).unwrap();
            data.folds(&data.rows, FOLDS, deal)
        };
        assert_eq!(folds(&columns, 0)[..20], [0, 1, 2, 3, 4].map(|fold| [fold; 4]).concat());
        assert_eq!(folds(&columns, 1)[..6], [1, 2, 3, 4, 0, 1]);
        columns.push(Column::categories("speaker", (0..40).map(|row| Some(format!("A-{}", row % 7)))));
        for folds in [0, 1, 2].map(|deal| folds(&columns, deal)) {
            assert!((7..40).all(|row| folds[row] == folds[row - 7]) && (0..FOLDS).all(|fold| folds.contains(&fold)));
        }
    }
}
