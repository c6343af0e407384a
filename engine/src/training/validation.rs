//! Trains a map, and learns how far to trust it from speakers and corpora that are left out.

use rayon::prelude::*;

use super::{
    Answer, Error, Evaluation, Examples, Recipe,
    examples::Example,
    fit::{fit, into_map},
    norms::norms,
};
use crate::maps::{Card, Located, Map, MapKind, Parts, speaker_fingerprint};
use crate::signal::curves::parabola_top;

const FOLDS: usize = 5;
/// The sharpness is tried at this many steps of √2, from 1/64 up, and read between the best.
const SHARPNESS_STEPS: usize = 24;

/// A map fitted without some of the recordings.
struct Fold {
    map: Map,
    left_out: Vec<bool>,
}

impl Fold {
    fn rows<'a>(&'a self, all: &'a Examples) -> impl Iterator<Item = &'a Example> {
        all.rows.iter().filter(|example| self.left_out[example.recording])
    }

    /// The number of a row's label on this map, which lacks any label that only the left-out recordings have.
    fn label(&self, all: &Examples, example: &Example) -> Option<usize> {
        self.map.labels().iter().position(|label| *label == all.labels[all.of(example).label])
    }
}

/// Leaves out each group of recordings in turn. A group without which no map can be fitted is skipped.
fn folds(all: &Examples, recipe: &Recipe, count: usize, group_of: impl Fn(usize) -> usize + Sync) -> Vec<Fold> {
    let fold = |group: usize| {
        let left_out: Vec<bool> = (0..all.recordings.len()).map(|recording| group_of(recording) == group).collect();
        let map = fit(all, |example| !left_out[example.recording], recipe).and_then(into_map).ok()?;
        Some(Fold { map, left_out })
    };
    (0..count).into_par_iter().filter_map(fold).collect()
}

fn by_speaker(all: &Examples, recipe: &Recipe, most: usize) -> Vec<Fold> {
    let count = if all.speakers.len() > 1 { all.speakers.len() } else { all.recordings.len() }.min(most);
    folds(all, recipe, count, |row| if all.speakers.len() > 1 { all.recordings[row].speaker } else { row } % count)
}

/// The sharpness, for words and for sentences, that makes the left-out labels likeliest.
fn fitted_sharpness(all: &Examples, folds: &[Fold], calibrated: bool) -> Option<[f32; 2]> {
    let sharpness = |step: f32| (step / 2.0 - 6.0).exp2();
    let best = |opening: bool, for_word: Option<f32>| {
        let mut losses = [0.0f32; SHARPNESS_STEPS];
        for fold in folds.iter().filter(|fold| !calibrated || fold.map.can_be_calibrated()) {
            let rows = fold.rows(all).filter(|row| row.opening == opening && (!calibrated || row.baseline.is_some()));
            let rows: Vec<(Located, usize, &Example)> = rows
                .filter_map(|row| {
                    let baseline = row.baseline.as_deref().filter(|_| calibrated);
                    Some((fold.map.locate(&row.features, baseline).0, fold.label(all, row)?, row))
                })
                .collect();
            let mut totals = vec![1e-30; all.labels.len()];
            rows.iter().for_each(|(_, label, row)| totals[*label] += row.weight);
            for (step, loss) in losses.iter_mut().enumerate() {
                let surprises = rows.iter().map(|(located, label, row)| {
                    // As it will be read: a short sentence is partly a word.
                    let tried = sharpness(step as f32);
                    let own = row.features.sharpness([for_word.unwrap_or(tried), tried]);
                    -(located.probabilities(own)[*label] + 1e-3).ln() * row.weight / totals[*label]
                });
                *loss += surprises.sum::<f32>();
            }
        }
        let step = (1..SHARPNESS_STEPS - 1).min_by(|&a, &b| losses[a].total_cmp(&losses[b]))?;
        let (offset, _) = parabola_top(-losses[step - 1], -losses[step], -losses[step + 1]);
        (losses != [0.0; SHARPNESS_STEPS]).then(|| sharpness(step as f32 + offset))
    };
    // Recordings that are all single words say nothing of sentences.
    let has_sentences = all.rows.iter().any(|row| row.features.sharpness([0.0, 1.0]) > 0.5);
    let for_word = best(true, None);
    let for_sentence = best(false, for_word.filter(|_| has_sentences))?;
    Some([for_word.unwrap_or(for_sentence), for_sentence])
}

/// Sets the sharpness. Another corpus is a harder and truer test than other speakers of the same one.
fn sharpen(parts: &mut Parts, all: &Examples, recipe: &Recipe, speaker_folds: &[Fold]) {
    let corpora = if all.corpora > 1 { all.corpora } else { 0 };
    let corpus_folds = folds(all, recipe, corpora, |row| all.recordings[row].corpus);
    let projections = [Some(&mut parts.projection), parts.calibrated.as_mut()];
    for (calibrated, projection) in [false, true].into_iter().zip(projections) {
        let fitted = [&corpus_folds, speaker_folds].into_iter().find_map(|own| fitted_sharpness(all, own, calibrated));
        if let Some((projection, sharpness)) = projection.zip(fitted) {
            projection.sharpness = sharpness;
        }
    }
}

fn evaluation(all: &Examples, folds: &[Fold], words: bool, sharpness: [f32; 2]) -> Evaluation {
    let mut answers: Vec<Answer> = all
        .recordings
        .iter()
        .map(|own| Answer {
            label: all.labels[own.label].clone(),
            speaker: Some(all.speakers[own.speaker].clone()),
            ..Answer::default()
        })
        .collect();
    for fold in folds {
        for row in fold.rows(all).filter(|row| !row.altered && row.opening == words) {
            answers[row.recording]
                .read(&fold.map, &fold.map.locate(&row.features, None).0.read(row.features.sharpness(sharpness)));
        }
    }
    Evaluation::new(&answers)
}

/// Scores a recipe by leaving out up to `folds` groups of speakers in turn. With `words`, only the first word's
/// length of each left-out recording is heard.
pub fn cross_validate(all: &Examples, recipe: &Recipe, folds: usize, words: bool) -> Result<Evaluation, Error> {
    if all.labels.is_empty() || all.speakers.len() < 2 {
        return Err(Error::CannotLeaveOut);
    }
    let whole = fit(all, |example| example.opening == words, recipe)?;
    let folds = by_speaker(all, recipe, folds);
    let sharpness = fitted_sharpness(all, &folds, false).unwrap_or([1.0; 2]);
    Ok(Evaluation { quality: whole.card.quality, ..evaluation(all, &folds, words, sharpness) })
}

/// Trains a map on all the examples. The name, sources and any description of the speakers come from `card`.
pub fn train(all: &Examples, recipe: &Recipe, card: Card) -> Result<Map, Error> {
    let mut parts = fit(all, |_| true, recipe)?;
    if let Some(label) = all.labels.iter().find(|label| !parts.labels.contains(label)) {
        return Err(Error::EmptyLabel(label.clone()));
    }
    if MapKind::of(recipe.features) == MapKind::Emotion {
        parts.norms = norms(all);
    }
    let mut score = None;
    if !all.labels.is_empty() {
        let folds = by_speaker(all, recipe, FOLDS);
        sharpen(&mut parts, all, recipe, &folds);
        score = (all.speakers.len() > 1).then(|| evaluation(all, &folds, false, parts.projection.sharpness).score);
    }
    let counted = match all.speakers.len() {
        0 => "speakers not named".into(),
        1 => "one speaker".into(),
        count => format!("{count} speakers"),
    };
    parts.card = Card {
        speakers: if card.speakers.is_empty() { counted } else { card.speakers },
        speaker_fingerprints: all.speakers.iter().map(|name| speaker_fingerprint(name)).collect(),
        adults_only: !all.has_children,
        score,
        quality: parts.card.quality,
        ..card
    };
    into_map(parts)
}
