//! `voicemap evaluate` for tables and sounds.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{rows::Rows, train::with_job};
use crate::cli::options::{InputOptions, Kind, RecipeOptions};
use crate::cli::output::Outputs;
use crate::cli::progress::Progress;
use crate::formats::limits;
use crate::maps::{speaker_fingerprint, table::TableMap};
use crate::training::Evaluation;
use crate::training::table::{answers, cross_validate};

/// Leaves out the speakers that the map was trained on, unless they are `new_speakers` of the same names.
pub fn of_map(
    path: &Path,
    map: &TableMap,
    new_speakers: bool,
    outputs: &Outputs,
    reader: &InputOptions,
) -> Result<(Evaluation, Progress)> {
    let (card, place) = (map.card(), path.display());
    let label = card
        .label_column
        .as_ref()
        .with_context(|| format!("the map \"{}\" has no labels, so it cannot be scored", card.name))?;
    let Rows { table, readings, progress } = Rows::read(path, map, outputs, reader)?;
    let labels = table
        .column(label)
        .with_context(|| format!("{place}: there is no column called \"{label}\" to score against"))?;
    let count = labels.to_categories().names().len();
    ensure!(count <= limits::LABELS, "{place}: \"{label}\" has {count} different values, too many for labels");
    let groups = card.group_column.as_ref().and_then(|name| table.column(name));
    let mut answers = answers(map, readings.iter().enumerate(), labels, groups);
    ensure!(!answers.is_empty(), "{place}: no row has a label to score against");
    if answers.len() < table.rows() {
        eprintln!("voicemap: left out {} rows that have no label", table.rows() - answers.len());
    }

    let (labelled, known) =
        (answers.len(), |name: &String| card.group_fingerprints.contains(&speaker_fingerprint(name)));
    answers.retain(|answer| new_speakers || !answer.speaker.as_ref().is_some_and(known));
    let reason = "of speakers that the map was trained on (use --new-speakers if only the names are the same)";
    ensure!(!answers.is_empty(), "{place}: nothing is left to score without the rows {reason}");
    if answers.len() < labelled {
        eprintln!("voicemap: left out {} rows {reason}", labelled - answers.len());
    }
    let mut hits = vec![0; map.lattice().units()];
    readings.iter().flatten().for_each(|reading| hits[reading.unit] += 1);
    if hits == map.parts().hits {
        eprintln!(
            "voicemap: the map was trained on these rows, so this score flatters it; --train {} gives a fair one",
            map.kind()
        );
    }
    Ok((Evaluation::new(&answers), progress))
}

pub fn of_recipe(
    kind: Kind,
    path: &Path,
    options: &RecipeOptions,
    folds: usize,
    outputs: &Outputs,
    reader: &InputOptions,
) -> Result<(Evaluation, Progress)> {
    with_job(kind, path, options, outputs, reader, |job| cross_validate(&job.data, &job.recipe, folds, job.watch))
}
