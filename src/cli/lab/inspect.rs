//! `voicemap inspect`.

use std::{io::Write, path::PathBuf};

use anyhow::{Result, bail};

use crate::catalog::{self, AnyMap};
use crate::cli::{output::Outputs, report};
use crate::draw::lab::short_number;
use crate::formats::{table_results::write_codebook, write_atomically};
use crate::maps::table::{Classifier, Domain, Input, Scaling, TableMap};
use crate::maps::{Map, Source};
use crate::som::{Lattice, Metric, Quality, Topology};

/// Say what is in a map, or export its codebook
#[derive(clap::Args)]
#[command(after_help = "Examples:
  voicemap inspect wine.vmap
  voicemap inspect wine.vmap --codebook units.csv")]
pub struct Arguments {
    /// A .vmap file, or emotion, emotion-neural, five-vowels or english-vowels
    map: String,
    /// Write each unit of a table or a sound map to this file, in the columns' own units
    #[arg(long, value_name = "CSV")]
    codebook: Option<PathBuf>,
}

/// A name, and its text or lines of text. One with no text is left out.
type Fact = (&'static str, String);

fn units(Lattice { grid, topology }: Lattice) -> String {
    let shape = if topology == Topology::Hexagonal { "hexagonal" } else { "rectangular" };
    format!("{}x{} {shape} units", grid.columns, grid.rows)
}

pub(super) fn size(map: &TableMap) -> String {
    format!("{} for {} {}", units(map.lattice()), map.parts().hits.iter().sum::<u32>(), map.items())
}

pub(super) fn score(map: &TableMap) -> Option<String> {
    let score = map.card().score?;
    let (accuracy, recall, rows) = (score.accuracy, score.mean_recall, score.rows);
    Some(format!("Accuracy {accuracy:.1} %, mean recall {recall:.1} %, by cross-validation on {rows} {}", map.items()))
}

fn errors(quality: Quality) -> String {
    format!("quantization {:.3}, topographic {:.3}", quality.quantization_error, quality.topographic_error)
}

fn sources(sources: &[Source]) -> String {
    sources.iter().map(|source| format!("{} (licence: {})\n", source.name, source.licence)).collect()
}

fn of_voice(map: &Map) -> Vec<Fact> {
    let card = map.card();
    vec![
        ("Name", card.name.clone()),
        ("Kind", format!("{} map", map.kind().name())),
        ("Size", format!("{} for {} recordings", units(map.grid().into()), map.hits().iter().sum::<u32>())),
        ("Features", format!("{} ({})", map.feature_set(), map.feature_set().size())),
        ("Labels", map.labels().join(", ")),
        ("Speakers", card.speakers.clone()),
        ("Ages", card.ages.iter().map(|[from, to]| format!("{from} to {to} years\n")).collect()),
        ("Score", card.score.map(report::score).unwrap_or_default()),
        ("Errors", card.quality.map(errors).unwrap_or_default()),
        ("Sources", sources(&card.sources)),
    ]
}

fn of_table(map: &TableMap) -> Vec<Fact> {
    let (parts, card, epochs) = (map.parts(), map.card(), &map.parts().history.epochs);
    let (z_score, online) =
        (parts.space.encoding().scaling == Scaling::ZScore, epochs.iter().any(|own| own.learning_rate.is_some()));
    let training = [
        &*format!("{} epochs", epochs.len().saturating_sub(1)),
        if online { "online" } else { "batch" },
        if card.supervised { "supervised" } else { "unsupervised" },
        if z_score { "z-score" } else { "min-max" },
        if parts.space.som().metric() == Metric::Euclidean { "Euclidean" } else { "city-block" },
    ];
    let emphasis = parts.space.emphasis().map(|own| {
        let weighed =
            own.weights.iter().any(|weight| *weight != own.weights[0]).then(|| "columns weighed by relevance".into());
        let axes = (!own.axes.is_empty()).then(|| format!("discriminant axes: {}", own.axes.len() / own.weights.len()));
        weighed.into_iter().chain(axes).collect::<Vec<String>>().join("; ")
    });
    let classifier = parts.classifier.as_ref().map(|classifier| match classifier {
        Classifier::Votes(_) => "the units' votes".into(),
        Classifier::Neighbours(own) => {
            format!("the {} nearest training {}, which the map holds", own.count, map.items())
        }
    });
    let label = |(n, label): (usize, &String)| {
        format!("{label} ({})", parts.label_hits[n..].iter().step_by(parts.labels.len()).sum::<u32>())
    };
    let column = |Input { name, domain }: &Input| match domain {
        Domain::Category { names, .. } => format!("{name}: categories {}\n", names.join(", ")),
        Domain::Number { mean, spread: 0.0 } => format!("{name}: always {}\n", short_number(*mean)),
        Domain::Number { mean, spread } => {
            format!(
                "{name}: mean {}, {} {}\n",
                short_number(*mean),
                if z_score { "deviation" } else { "range" },
                short_number(*spread)
            )
        }
    };
    vec![
        ("Name", card.name.clone()),
        ("Kind", format!("{} map", map.kind())),
        ("Size", size(map)),
        ("Training", training.join(", ")),
        ("Emphasis", emphasis.unwrap_or_default()),
        ("Labels", parts.labels.iter().enumerate().map(label).collect::<Vec<_>>().join(", ")),
        ("Told by", classifier.unwrap_or_default()),
        ("Score", score(map).unwrap_or_default()),
        ("Errors", format!("{}; a new state is beyond {:.3}", errors(parts.quality), parts.error_limit)),
        ("Sources", sources(&card.sources)),
        ("Notes", card.notes.join("\n")),
        match card.sound_set {
            Some(set) => ("Features", format!("{set} ({} in use)", map.inputs().len())),
            None => ("Columns", map.inputs().iter().map(column).collect()),
        },
    ]
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let facts = match (catalog::any_map(&arguments.map)?, &arguments.codebook) {
        (AnyMap::Voice(_), Some(_)) => {
            bail!("{}: a voice map's units are projections, and have no columns to export", arguments.map)
        }
        (AnyMap::Table(map), Some(out)) => {
            Outputs::new([out])?.spare([&arguments.map])?;
            return Ok(write_atomically(out, |file| write_codebook(file, &map))?);
        }
        (AnyMap::Voice(map), None) => of_voice(&map),
        (AnyMap::Table(map), None) => of_table(&map),
    };
    let lines = facts
        .iter()
        .flat_map(|(name, text)| text.lines().enumerate().map(move |(n, line)| (if n == 0 { name } else { "" }, line)));
    Ok(std::io::stdout()
        .write_all(lines.map(|(name, line)| format!("{name:<10}{line}\n")).collect::<String>().as_bytes())?)
}
