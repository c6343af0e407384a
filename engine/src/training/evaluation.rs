//! Scores a map's answers. A recording with no answer counts as a wrong one.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::maps::{Map, Reading, Score};
use crate::som::Quality;
use crate::statistics::{mean, quantile};

const RESAMPLES: usize = 1_000;
const CONFIDENCE_BINS: usize = 10;

/// What was meant by one recording, and what a map made of it.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub label: String,
    pub speaker: Option<String>,
    /// With its probability.
    pub predicted: Option<(String, f32)>,
    pub sure: bool,
}

impl Answer {
    pub fn read(&mut self, map: &Map, reading: &Reading) {
        self.predicted = reading.predicted.map(|label| (map.labels()[label].clone(), reading.probabilities[label]));
        self.sure = reading.verdict.is_some();
    }

    fn is_right(&self) -> bool {
        self.predicted.as_ref().is_some_and(|(label, _)| *label == self.label)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SpeakerResult {
    pub speaker: Option<String>,
    pub recordings: usize,
    pub mean_recall: f32,
}

/// Shares are in per cent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    #[serde(flatten)]
    pub score: Score,
    pub verdicts_given: f32,
    pub verdicts_right: Option<f32>,
    /// The mean gap between the probability given and the share right, over ten bands of probability.
    pub calibration_error: Option<f32>,
    pub labels: Vec<String>,
    /// A row for each label meant, with a count for each label heard and a last one for no answer.
    pub confusion: Vec<Vec<usize>>,
    pub per_speaker: Vec<SpeakerResult>,
    /// Of a recipe's map on its own training rows.
    #[serde(flatten)]
    pub quality: Option<Quality>,
}

/// For each label, how many were right and how many there were.
type Tally = Vec<[usize; 2]>;

fn mean_recall<'a>(tallies: impl Iterator<Item = &'a Tally>, labels: usize) -> f32 {
    let mut sums = vec![[0; 2]; labels];
    for tally in tallies {
        sums.iter_mut().zip(tally).for_each(|(sum, [right, all])| *sum = [sum[0] + right, sum[1] + all]);
    }
    mean(sums.iter().filter(|[_, all]| *all > 0).map(|&[right, all]| 100.0 * right as f32 / all as f32)).unwrap_or(0.0)
}

fn per_cent(cases: impl Iterator<Item = bool>) -> Option<f32> {
    mean(cases.map(|holds| if holds { 100.0 } else { 0.0 }))
}

impl Evaluation {
    pub fn new(answers: &[Answer]) -> Self {
        let predicted = || answers.iter().filter_map(|answer| Some((answer, answer.predicted.as_ref()?)));
        let names = answers.iter().map(|answer| &answer.label).chain(predicted().map(|(_, (label, _))| label));
        let labels: Vec<String> = names.cloned().collect::<BTreeSet<_>>().into_iter().collect();
        let number = |name: &String| labels.partition_point(|label| label < name);
        let mut confusion = vec![vec![0; labels.len() + 1]; labels.len()];
        let mut by_speaker: BTreeMap<&Option<String>, Tally> = BTreeMap::new();
        for answer in answers {
            let meant = number(&answer.label);
            confusion[meant][answer.predicted.as_ref().map_or(labels.len(), |(label, _)| number(label))] += 1;
            let counts = &mut by_speaker.entry(&answer.speaker).or_insert_with(|| vec![[0; 2]; labels.len()])[meant];
            *counts = [counts[0] + usize::from(answer.is_right()), counts[1] + 1];
        }

        let mut gaps = [0.0f32; CONFIDENCE_BINS];
        for (answer, (_, probability)) in predicted() {
            let bin = ((probability * CONFIDENCE_BINS as f32) as usize).min(CONFIDENCE_BINS - 1);
            gaps[bin] += probability - f32::from(answer.is_right());
        }
        let (total_gap, answered) = (gaps.iter().map(|gap| gap.abs()).sum::<f32>(), predicted().count());

        let (tallies, mut random) = (by_speaker.values().collect::<Vec<_>>(), fastrand::Rng::with_seed(0));
        let mut resample = || mean_recall(tallies.iter().map(|_| tallies[random.usize(..tallies.len())]), labels.len());
        let mut resampled: Vec<f32> = (0..if tallies.len() > 1 { RESAMPLES } else { 0 }).map(|_| resample()).collect();
        let interval = quantile(&mut resampled, 0.025).zip(quantile(&mut resampled, 0.975)).map(Into::into);
        let per_speaker = by_speaker.iter().map(|(&speaker, tally)| SpeakerResult {
            speaker: speaker.clone(),
            recordings: tally.iter().map(|[_, all]| all).sum(),
            mean_recall: mean_recall([tally].into_iter(), labels.len()),
        });
        Self {
            score: Score {
                mean_recall: mean_recall(by_speaker.values(), labels.len()),
                interval,
                speakers: tallies.len(),
                recordings: answers.len(),
            },
            verdicts_given: per_cent(answers.iter().map(|answer| answer.sure)).unwrap_or(0.0),
            verdicts_right: per_cent(answers.iter().filter(|answer| answer.sure).map(Answer::is_right)),
            calibration_error: (answered > 0).then(|| 100.0 * total_gap / answered as f32),
            per_speaker: per_speaker.collect(),
            labels,
            confusion,
            quality: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_match_a_hand_calculation() {
        let answer = |label: &str, speaker: &str, predicted: Option<(&str, f32)>| Answer {
            label: label.into(),
            speaker: Some(speaker.into()),
            predicted: predicted.map(|(label, probability)| (label.into(), probability)),
            sure: predicted.is_some_and(|(_, probability)| probability > 0.7),
        };
        let result = Evaluation::new(&[
            answer("a", "one", Some(("a", 0.75))),
            answer("a", "one", Some(("a", 0.75))),
            answer("a", "two", Some(("b", 0.75))),
            answer("a", "two", None),
            answer("b", "two", Some(("b", 0.5))),
        ]);
        assert_eq!(result.confusion, [[2, 1, 1], [0, 1, 0]]);
        assert_eq!((result.score.mean_recall, result.score.interval), (75.0, Some([50.0, 100.0])));
        assert_eq!(result.per_speaker.iter().map(|own| own.mean_recall).collect::<Vec<_>>(), [100.0, 50.0]);
        assert_eq!((result.verdicts_given, result.verdicts_right.map(f32::round)), (60.0, Some(67.0)));
        // The gaps are 2.25 - 2 and 1 - 0.5, over four answers.
        assert_eq!(result.calibration_error, Some(18.75));
    }
}
