//! Scores in words and tables.

use crate::maps::Score;
use crate::training::Evaluation;

pub fn score(score: Score) -> String {
    let Score { mean_recall, interval, speakers, recordings } = score;
    let interval = interval.map_or(String::new(), |[low, high]| format!(" (95 % interval {low:.1} to {high:.1})"));
    let speakers = if speakers == 1 { String::new() } else { format!(" by {speakers} unseen speakers") };
    format!("Mean recall {mean_recall:.1} %{interval}, on {recordings} recordings{speakers}.")
}

/// The share that is right, in per cent.
pub fn accuracy(evaluation: &Evaluation) -> f32 {
    let right: usize = evaluation.confusion.iter().enumerate().map(|(label, counts)| counts[label]).sum();
    100.0 * right as f32 / evaluation.score.recordings as f32
}

/// `items` is what was scored, such as "Rows", where it was not speech.
pub fn evaluation(evaluation: &Evaluation, items: Option<&str>) -> String {
    let Evaluation { verdicts_given, labels, confusion, .. } = evaluation;
    let (mut lines, noun) = (vec![score(evaluation.score)], items.unwrap_or("recordings").to_lowercase());
    if items.is_some() {
        lines[0] = format!("Accuracy {:.1} %. {}", accuracy(evaluation), lines[0].replace("recordings", &noun));
    }
    let right =
        evaluation.verdicts_right.map_or(String::new(), |right| format!(", and {right:.1} % of those were right"));
    lines.push(format!("{verdicts_given:.1} % got a verdict{right}."));
    lines.extend(evaluation.calibration_error.map(|error| format!("Calibration error {error:.1} points.")));
    lines.extend(evaluation.quality.map(|quality| {
        format!(
            "Quantization error {:.3}, topographic error {:.3}.",
            quality.quantization_error, quality.topographic_error
        )
    }));

    let header = [if items.is_some() { "label \\ predicted" } else { "meant \\ heard" }]
        .into_iter()
        .chain(labels.iter().map(String::as_str))
        .chain(["nothing", "recall"]);
    let mut matrix = vec![header.map(String::from).collect()];
    for (label, counts) in confusion.iter().enumerate().filter(|(_, counts)| counts.iter().any(|&count| count > 0)) {
        let recall = format!("{:.1}", 100.0 * counts[label] as f32 / counts.iter().sum::<usize>() as f32);
        matrix.push(
            [labels[label].clone()].into_iter().chain(counts.iter().map(usize::to_string)).chain([recall]).collect(),
        );
    }
    let mut speakers = vec![["speaker", &noun, "mean recall"].map(String::from).to_vec()];
    speakers.extend(evaluation.per_speaker.iter().map(|result| {
        let name = result.speaker.clone().unwrap_or_else(|| "not named".into());
        vec![name, result.recordings.to_string(), format!("{:.1}", result.mean_recall)]
    }));
    let speakers =
        if items.is_none() || speakers.len() > 2 { format!("\n{}", table(&speakers)) } else { String::new() };
    format!("{}\n\n{}{speakers}", lines.join("\n"), table(&matrix))
}

/// The first column to the left, the others to the right.
fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let cell = |(column, text): (usize, &String)| match column {
        0 => format!("{text}{}", " ".repeat(widths[0] - text.chars().count())),
        _ => format!("  {}{text}", " ".repeat(widths[column] - text.chars().count())),
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>() + "\n").collect()
}
