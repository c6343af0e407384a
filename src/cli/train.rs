//! `voicemap train`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{
    lab,
    options::{InputOptions, Kind, RecipeOptions, Resources},
    progress::Progress,
    report,
};
use crate::formats::{manifest::Entry, stem, vmap};
use crate::maps::{Card, MapKind, Source, table::TableCard};
use crate::training::{self, Examples, Recipe};

/// Train a map on your own recordings, or on a table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  voicemap train vowel children.csv --out clinic.vmap
  voicemap train emotion actors.csv --features neural --out actors.vmap
  voicemap train sound snores.csv --out snores.vmap
  voicemap train table wine.csv --out wine.vmap")]
pub struct Arguments {
    kind: Kind,
    /// A CSV file with the columns path, speaker and label; or for a table, any CSV, TSV or spreadsheet
    #[arg(value_name = "INPUT")]
    manifest: PathBuf,
    /// The map file to write
    #[arg(long, value_name = "X.vmap")]
    out: PathBuf,
    /// Who the speakers are, for the map to tell its users
    #[arg(long, value_name = "TEXT")]
    speakers: Option<String>,
    /// The speakers' ages in years, so that Therapy can say when a child is outside them
    #[arg(long, value_name = "FROM-TO", value_parser = ages, value_delimiter = ',')]
    ages: Vec<[u32; 2]>,
    /// Where the recordings come from, and their licence. Repeat it for each source
    #[arg(long, value_name = "NAME=LICENCE", value_parser = source)]
    source: Vec<Source>,
    #[command(flatten)]
    reader: InputOptions,
    #[command(flatten)]
    recipe: RecipeOptions,
}

pub fn ages(text: &str) -> Result<[u32; 2]> {
    let (from, to) = text.split_once(['-', '–']).unwrap_or((text, text));
    let range = from.trim().parse().ok().zip(to.trim().parse().ok()).filter(|(from, to)| from <= to);
    range.map(Into::into).context("write it like 4-6, or 4-6,18-60")
}

fn source(text: &str) -> Result<Source> {
    let (name, licence) = text.split_once('=').context("write it like \"Our recordings=CC BY 4.0\"")?;
    Ok(Source { name: name.trim().into(), licence: licence.trim().into() })
}

/// Listens to a manifest's recordings. The progress knows whether any failed.
pub fn examples(
    manifest: &Path,
    entries: &[Entry],
    recipe: &Recipe,
    resources: &Resources,
) -> Result<(Examples, Progress)> {
    let mut examples = Examples::new(entries, MapKind::of(recipe.features)).context(manifest.display().to_string())?;
    let (listener, progress) = (resources.listener(recipe.features)?, Progress::new("Listening", entries.len()));
    examples.listen(entries, &listener, recipe, &|entry, heard| progress.heard(&entry.path, heard));
    progress.bar.finish_and_clear();
    Ok((examples, progress))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { manifest, out, reader: InputOptions { resources, .. }, .. } = arguments;
    let unstated = || vec![Source { name: stem(manifest), licence: "not stated".into() }];
    let card = Card {
        name: stem(out),
        speakers: arguments.speakers.clone().unwrap_or_default(),
        ages: arguments.ages.clone(),
        sources: if arguments.source.is_empty() { unstated() } else { arguments.source.clone() },
        ..Card::default()
    };
    if arguments.kind.items().is_some() {
        ensure!(card.speakers.is_empty() && card.ages.is_empty(), "--speakers and --ages are for voice maps");
        let card = TableCard { name: card.name, sources: card.sources, ..TableCard::default() };
        return lab::train(arguments.kind, manifest, &arguments.recipe, card, out, &arguments.reader);
    }
    let (recipe, entries) =
        (arguments.recipe.recipe(arguments.kind)?, arguments.reader.manifest(manifest, &resources.outputs([out])?)?);
    resources.on_all_jobs(|| {
        let (examples, progress) = examples(manifest, &entries, &recipe, resources)?;
        let map = training::train(&examples, &recipe, card).context(manifest.display().to_string())?;
        vmap::write(out, &map)?;
        eprintln!("Wrote {}.", out.display());
        match map.card().score {
            Some(score) => eprintln!("{}", report::score(score)),
            None => eprintln!("It has no score, which takes labels and at least two named speakers."),
        }
        progress.finish().context("the map was trained without some recordings")
    })
}
