//! `voicemap evaluate`.

use std::{
    collections::HashSet,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    calibration::Calibration,
    classify, lab,
    options::{InputOptions, Kind, RecipeOptions},
    output::{Outputs, deliver},
    progress::Progress,
    report, train,
};
use crate::catalog::{self, AnyMap};
use crate::draw::{Palette, PictureFormat, confusion_picture};
use crate::formats::{has_extension, manifest::Entry};
use crate::maps::{Map, speaker_fingerprint};
use crate::training::{Answer, Evaluation, cross_validate};

/// Score a map, or a way of training one, on speakers or rows that it has not met
#[derive(clap::Args)]
#[command(after_help = "Examples:
  voicemap evaluate takes.csv --map emotion
  voicemap evaluate takes.csv --map emotion --calibration neutral.csv --out confusions.png
  voicemap evaluate takes.csv --train emotion --features neural --json
  voicemap evaluate wine.csv --train table")]
pub struct Arguments {
    /// A CSV file with the columns path, speaker and label; or a table with labels
    #[arg(value_name = "INPUT")]
    manifest: PathBuf,
    /// The map to score: a .vmap file, or emotion, emotion-neural, five-vowels or english-vowels
    #[arg(long, required_unless_present = "train", conflicts_with_all = ["train", "folds"])]
    map: Option<String>,
    /// A manifest of neutral sentences by each speaker. They are not scored
    #[arg(long, value_name = "MANIFEST", conflicts_with = "train")]
    calibration: Option<PathBuf>,
    /// The speakers are not those that the map was trained on, even where their names are the same
    #[arg(long, conflicts_with = "train")]
    new_speakers: bool,
    /// Train maps of this kind on the manifest, leaving out each group of speakers in turn
    #[arg(long, value_name = "KIND")]
    train: Option<Kind>,
    /// The most groups to split the speakers, or the rows, into
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    /// Score only the first 0.6 s of speech in each recording, as if it were one word
    #[arg(long)]
    words: bool,
    /// Print JSON in place of text
    #[arg(long, conflicts_with = "out")]
    json: bool,
    /// Write to a .txt or .json file, or draw the confusions in an .svg or .png file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reader: InputOptions,
    #[command(flatten)]
    recipe: RecipeOptions,
}

enum Form {
    Text,
    Json,
    Picture(PictureFormat),
}

#[derive(serde::Serialize)]
struct Report<'a> {
    /// Of rows or clips.
    #[serde(skip_serializing_if = "Option::is_none")]
    accuracy: Option<f32>,
    #[serde(flatten)]
    evaluation: &'a Evaluation,
}

fn form_of(out: &Path) -> Result<Form> {
    let picture = PictureFormat::of(out).map(Form::Picture);
    let form = picture.or(has_extension(out, &["txt"]).then_some(Form::Text));
    let form = form.or(has_extension(out, &["json"]).then_some(Form::Json));
    form.with_context(|| format!("{}: the name must end in .txt, .json, .svg or .png", out.display()))
}

/// Keeps the entries that it is fair to score, and says which were dropped.
fn fair_entries(
    arguments: &Arguments,
    map: &Map,
    calibration: Option<&Calibration>,
    mut entries: Vec<Entry>,
) -> Result<Vec<Entry>> {
    let place = arguments.manifest.display();
    ensure!(!map.labels().is_empty(), "the map \"{}\" has no labels, so it cannot be scored", map.card().name);
    if let Some(entry) = entries.iter().find(|entry| entry.label.is_none()) {
        bail!("{place}: line {} has no label to score against", entry.line);
    }
    let mut drop = |reason: &str, unfair: &dyn Fn(&Entry) -> bool| {
        let before = entries.len();
        entries.retain(|entry| !unfair(entry));
        ensure!(!entries.is_empty(), "{place}: nothing is left to score without the recordings {reason}");
        if entries.len() < before {
            eprintln!("voicemap: left out {} recordings {reason}", before - entries.len());
        }
        Ok(())
    };
    let known = |name: &String| map.card().speaker_fingerprints.contains(&speaker_fingerprint(name));
    drop("by speakers that the map was trained on (use --new-speakers if only the names are the same)", &|entry| {
        !arguments.new_speakers && entry.speaker.as_ref().is_some_and(known)
    })?;
    drop(&format!("whose labels are not among the map's ({})", map.labels().join(", ")), &|entry| {
        entry.label.as_ref().is_none_or(|label| !map.labels().contains(&map.kind().label(label)))
    })?;
    if let Some(calibration) = calibration {
        let neutral: HashSet<_> = calibration.listed.iter().flat_map(|entry| entry.path.canonicalize()).collect();
        drop("used for calibration", &|entry| entry.path.canonicalize().is_ok_and(|path| neutral.contains(&path)))?;
    }
    Ok(entries)
}

fn score_map(arguments: &Arguments, map: &Map, outputs: &Outputs) -> Result<(Evaluation, Progress)> {
    let Arguments { manifest, calibration, words, reader: InputOptions { resources, .. }, .. } = arguments;
    let calibration = calibration.as_ref().map(|path| Calibration::read(path, map, outputs)).transpose()?;
    let entries = fair_entries(arguments, map, calibration.as_ref(), arguments.reader.manifest(manifest, outputs)?)?;
    if entries.iter().any(|entry| entry.speaker.is_none()) {
        eprintln!("voicemap: not every speaker is named, so nothing shows that the map has not heard them");
    }
    let (readings, progress) = classify::readings(&entries, map, calibration.as_ref(), *words, resources)?;
    let answer = |(entry, reading): (Entry, Option<_>)| {
        let label = map.kind().label(&entry.label.unwrap_or_default());
        let mut answer = Answer { label, speaker: entry.speaker, ..Answer::default() };
        reading.iter().for_each(|reading| answer.read(map, reading));
        answer
    };
    Ok((Evaluation::new(&entries.into_iter().zip(readings).map(answer).collect::<Vec<_>>()), progress))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { manifest, out, reader: InputOptions { resources, .. }, .. } = arguments;
    let form = out.as_deref().map_or(Ok(if arguments.json { Form::Json } else { Form::Text }), form_of)?;
    let outputs = resources.outputs(out)?;
    outputs.spare(&arguments.map)?;
    ensure!(
        arguments.train.is_some() || !arguments.recipe.are_given(),
        "options for training cannot be used with --map"
    );
    let map = arguments.map.as_deref().map(catalog::any_map).transpose()?;
    let kind = match &map {
        Some(AnyMap::Table(map)) => Some(if map.card().sound_set.is_some() { Kind::Sound } else { Kind::Table }),
        _ => arguments.train,
    };
    let (items, folds) = (kind.and_then(Kind::items), arguments.folds.into());
    ensure!(
        items.is_none() || !arguments.words && arguments.calibration.is_none(),
        "--words and --calibration are for voice maps"
    );
    let (evaluation, progress) = match (&map, kind) {
        (Some(AnyMap::Voice(map)), _) => score_map(arguments, map, &outputs)?,
        (Some(AnyMap::Table(map)), _) => {
            lab::of_map(manifest, map, arguments.new_speakers, &outputs, &arguments.reader)?
        }
        (None, Some(kind)) if items.is_some() => {
            lab::of_recipe(kind, manifest, &arguments.recipe, folds, &outputs, &arguments.reader)?
        }
        (None, kind) => resources.on_all_jobs(|| {
            let recipe = arguments.recipe.recipe(kind.context("name a map with --map, or a kind with --train")?)?;
            let (examples, progress) =
                train::examples(manifest, &arguments.reader.manifest(manifest, &outputs)?, &recipe, resources)?;
            let evaluation = cross_validate(&examples, &recipe, folds, arguments.words);
            Ok((evaluation.context(manifest.display().to_string())?, progress))
        })?,
    };
    let write = |to: &mut dyn Write| match form {
        Form::Text => write!(to, "{}", report::evaluation(&evaluation, items)),
        Form::Json => {
            let report = Report { accuracy: items.map(|_| report::accuracy(&evaluation)), evaluation: &evaluation };
            writeln!(to, "{}", serde_json::to_string_pretty(&report)?)
        }
        Form::Picture(format) => confusion_picture(&evaluation, items, &Palette::LIGHT).write(format, to),
    };
    deliver(out.as_deref(), &progress, write)?;
    progress.finish().context("recordings that could not be read count as wrong")
}
