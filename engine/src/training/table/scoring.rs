//! Scores a table map, or a way of training one, on rows that it has not seen.

use super::folds::split;
use super::{Data, Error, Progress, TableRecipe, Watch, fit::train_on};
use crate::features::table::{Column, find_name};
use crate::maps::table::{RowReading, TableMap, TableScore};
use crate::statistics::mean;
use crate::training::{Answer, Evaluation};

/// From each row's label and the one predicted.
pub fn score(pairs: &[(usize, usize)], labels: usize) -> Option<TableScore> {
    let right = |of: &dyn Fn(usize) -> bool| {
        mean(pairs.iter().filter(|pair| of(pair.0)).map(|(label, predicted)| 100.0 * f32::from(label == predicted)))
    };
    let recalls = (0..labels).filter_map(|label| right(&|own| own == label));
    Some(TableScore { accuracy: right(&|_| true)?, mean_recall: mean(recalls)?, rows: pairs.len() })
}

/// What was meant and what the map made of it, for those of the rows that have a label.
pub fn answers<'a>(
    map: &TableMap,
    readings: impl Iterator<Item = (usize, &'a Option<RowReading>)>,
    labels: &Column,
    groups: Option<&Column>,
) -> Vec<Answer> {
    let answer = |(row, reading): (usize, &Option<RowReading>)| {
        let label = labels.text(row).filter(|label| label != "NA")?;
        let known = find_name(map.labels().iter().map(String::as_str), &label);
        let predicted = |own: &RowReading| own.predicted.map(|n| (map.labels()[n].clone(), own.probabilities[n]));
        Some(Answer {
            label: known.map_or(label, |known| map.labels()[known].clone()),
            speaker: groups.and_then(|groups| groups.text(row)),
            predicted: reading.as_ref().and_then(predicted),
            sure: reading.as_ref().is_some_and(|reading| reading.verdict.is_some()),
        })
    };
    readings.filter_map(answer).collect()
}

/// Leaves out each of up to `folds` parts in turn. Every choice, the selection of columns too, is made again without it.
pub fn cross_validate(data: &Data, recipe: &TableRecipe, folds: usize, watch: Watch) -> Result<Evaluation, Error> {
    let labels = data.label_column.ok_or(Error::CannotLeaveOut)?;
    // Rows with no values are left in, and count as wrong.
    let rows = data.labelled(&(0..data.table.rows()).collect::<Vec<_>>()).0;
    let (fold_of, mut all) = (data.folds(&rows, folds, 0), Vec::new());
    for fold in (0..folds).filter(|fold| fold_of.contains(fold)) {
        let [mut kept, left_out] = split(&rows, &fold_of, fold);
        kept.retain(|row| data.rows.binary_search(row).is_ok());
        if kept.len() < 2 {
            return Err(Error::CannotLeaveOut);
        }
        let watch = |progress: Progress| {
            let share = if let Progress::Choosing { share } = progress { share } else { 1.0 };
            watch(Progress::Choosing { share: (fold as f32 + share) / folds as f32 })
        };
        let map = train_on(data, &kept, recipe, None, &watch)?;
        let readings = map.read_rows(data.table, &left_out).expect("the map is of this table's columns");
        all.extend(answers(&map, left_out.into_iter().zip(&readings), labels, data.group_column));
    }
    Ok(Evaluation::new(&all))
}
