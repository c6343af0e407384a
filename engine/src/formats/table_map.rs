//! The `.vmap` file of a table or a sound map. These types are the format, and are kept apart from the working ones so
//! that changing the code cannot change it.

use std::{io, io::Write, path::Path};

use serde::{Deserialize, Serialize};

use super::vmap::{self, Header, Source};
use super::{Cause, Error};
use crate::maps::table::{self as maps, Classifier, Domain, TableCard, TableMap, TableParts};
use crate::som::{self, Grid, History, Lattice, Metric, Quality, Som, Topology, UnitSeen};

pub(super) const TABLE_FORMAT: &str = "voicemap table map";
pub(super) const SOUND_FORMAT: &str = "voicemap sound map";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u32,
    name: String,
    sources: Vec<Source>,
    notes: Vec<String>,
    score: Option<Score>,
    quantization_error: f32,
    topographic_error: f32,
    error_limit: f32,
    features: Option<String>,
    label_column: Option<String>,
    name_column: Option<String>,
    group_column: Option<String>,
    group_fingerprints: Vec<u32>,
    labels: Vec<String>,
    supervised: bool,
    columns: u16,
    rows: u16,
    rectangular: bool,
    city_block: bool,
    min_max: bool,
    inputs: Vec<Input>,
    emphasis: Option<Emphasis>,
    units: Vec<Unit>,
    votes: Option<Votes>,
    neighbours: Option<Neighbours>,
    epochs: Vec<Epoch>,
    pictured_rows: Vec<([f32; 2], Option<usize>)>,
}

#[derive(Serialize, Deserialize)]
struct Score {
    accuracy: f32,
    mean_recall: f32,
    rows: usize,
}

/// Its numbers are text, which every reader of JSON takes back to the same bits.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Input {
    Number { name: String, mean: String, spread: String },
    Category { name: String, categories: Vec<String>, shares: Vec<f32> },
}

#[derive(Serialize, Deserialize)]
struct Emphasis {
    weights: Vec<f32>,
    axes: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Unit {
    vector: Vec<f32>,
    hits: u32,
    label_hits: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct Votes {
    falloff: f32,
    weights: Vec<f32>,
    offsets: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Neighbours {
    count: usize,
    rows: Vec<f32>,
    labels: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Epoch {
    radius: f32,
    learning_rate: Option<f32>,
    change: Option<f32>,
    quantization_error: f32,
    topographic_error: f32,
    /// Each unit's place, and its cell of the U-matrix.
    units: Vec<[f32; 3]>,
}

vmap::same_fields!(Score, maps::TableScore, accuracy, mean_recall, rows);
vmap::same_fields!(Emphasis, maps::Emphasis, weights, axes);
vmap::same_fields!(Votes, maps::Votes, falloff, weights, offsets);
vmap::same_fields!(Neighbours, maps::Neighbours, count, rows, labels);

fn is_ours(format: &str) -> bool {
    [TABLE_FORMAT, SOUND_FORMAT].contains(&format)
}

/// Whether these are the bytes of a table or a sound map, and not of a voice map or of something else.
pub fn is_one(bytes: &[u8]) -> bool {
    serde_json::from_slice::<Header>(bytes).is_ok_and(|header| is_ours(&header.format))
}

pub fn read(path: impl AsRef<Path>) -> Result<TableMap, Error> {
    vmap::read_by(path.as_ref(), parse)
}

pub fn parse(bytes: &[u8]) -> Result<TableMap, Cause> {
    let header = serde_json::from_slice::<Header>(bytes).ok().filter(|header| is_ours(&header.format));
    let Some(Header { version, .. }) = header else {
        let kind = vmap::parse(bytes)?.kind().name();
        return Err(Cause::Unsupported(format!(
            "this is a voice map, of {kind}s; a table or a sound map is needed here"
        )));
    };
    if version != VERSION {
        return Err(vmap::newer(format!("it is in format {version}, and this one reads {VERSION}")));
    }
    let file: File = serde_json::from_slice(bytes).map_err(|error| vmap::damaged(&error))?;
    let set = |name: &String| name.parse().map_err(|_| vmap::newer(format!("it uses the features \"{name}\"")));
    let sound_set = file.features.as_ref().map(set).transpose()?;
    working(file, sound_set).map_err(|why| vmap::damaged(&why))
}

fn working(file: File, sound_set: Option<crate::features::clip::SoundSet>) -> Result<TableMap, &'static str> {
    let grid = Grid { columns: file.columns.into(), rows: file.rows.into() };
    let dimensions = file.units.first().map_or(0, |unit| unit.vector.len());
    let fits = |unit: &Unit| unit.vector.len() == dimensions && unit.vector.iter().all(|value| value.is_finite());
    if file.units.len() != grid.units() || dimensions == 0 || !file.units.iter().all(fits) {
        return Err("its units do not fit its grid");
    }
    let som = Som::on(
        Lattice { grid, topology: if file.rectangular { Topology::Rectangular } else { Topology::Hexagonal } },
        if file.city_block { Metric::CityBlock } else { Metric::Euclidean },
        file.units.iter().flat_map(|unit| &unit.vector).copied().collect(),
    );
    let number = |text: String| text.parse().ok().filter(|own: &f64| own.is_finite()).ok_or("a column has no scale");
    let input = |input| {
        Ok(match input {
            Input::Number { name, mean, spread } => {
                maps::Input { name, domain: Domain::Number { mean: number(mean)?, spread: number(spread)? } }
            }
            Input::Category { name, categories, shares } => {
                maps::Input { name, domain: Domain::Category { names: categories, shares } }
            }
        })
    };
    let encoding = maps::Encoding {
        scaling: if file.min_max { maps::Scaling::MinMax } else { maps::Scaling::ZScore },
        inputs: file.inputs.into_iter().map(input).collect::<Result<_, &str>>()?,
    };
    let epoch = |Epoch { radius, learning_rate, change, quantization_error, topographic_error, units }| som::Epoch {
        radius,
        learning_rate,
        change,
        quality: Quality { quantization_error, topographic_error },
        units: units.into_iter().map(|[x, y, apart]| UnitSeen { place: [x, y], apart }).collect(),
    };
    let votes = file.votes.map(|votes| Classifier::Votes(votes.into()));
    TableMap::new(TableParts {
        card: TableCard {
            name: file.name,
            sources: file.sources.into_iter().map(Into::into).collect(),
            sound_set,
            label_column: file.label_column,
            name_column: file.name_column,
            group_column: file.group_column,
            group_fingerprints: file.group_fingerprints,
            supervised: file.supervised,
            notes: file.notes,
            score: file.score.map(Into::into),
        },
        space: maps::Space::new(encoding, file.emphasis.map(Into::into), som)?,
        labels: file.labels,
        classifier: votes.or(file.neighbours.map(|neighbours| Classifier::Neighbours(neighbours.into()))),
        hits: file.units.iter().map(|unit| unit.hits).collect(),
        label_hits: file.units.into_iter().flat_map(|unit| unit.label_hits).collect(),
        quality: Quality { quantization_error: file.quantization_error, topographic_error: file.topographic_error },
        error_limit: file.error_limit,
        history: History { epochs: file.epochs.into_iter().map(epoch).collect(), rows: file.pictured_rows },
    })
}

pub fn write(path: impl AsRef<Path>, map: &TableMap) -> Result<(), Error> {
    vmap::write_by(path.as_ref(), |out| {
        serde_json::to_writer(&mut *out, &stored(map)?)?;
        writeln!(out)
    })
}

fn stored(map: &TableMap) -> io::Result<File> {
    let (parts, card, lattice) = (map.parts(), map.card().clone(), map.lattice());
    let (space, labels) = (&parts.space, parts.labels.len());
    let input = |maps::Input { name, domain }| match domain {
        Domain::Number { mean, spread } => {
            Input::Number { name, mean: format!("{mean:?}"), spread: format!("{spread:?}") }
        }
        Domain::Category { names, shares } => Input::Category { name, categories: names, shares },
    };
    let unit = |unit: usize| Unit {
        vector: space.som().vector(unit).to_vec(),
        hits: parts.hits[unit],
        label_hits: parts.label_hits[unit * labels..][..labels].to_vec(),
    };
    let epoch = |epoch: &som::Epoch| Epoch {
        radius: epoch.radius,
        learning_rate: epoch.learning_rate,
        change: epoch.change,
        quantization_error: epoch.quality.quantization_error,
        topographic_error: epoch.quality.topographic_error,
        units: epoch.units.iter().map(|&UnitSeen { place: [x, y], apart }| [x, y, apart]).collect(),
    };
    let (votes, neighbours) = match parts.classifier.clone() {
        Some(Classifier::Votes(votes)) => (Some(votes.into()), None),
        Some(Classifier::Neighbours(neighbours)) => (None, Some(neighbours.into())),
        None => (None, None),
    };
    Ok(File {
        format: if card.sound_set.is_some() { SOUND_FORMAT } else { TABLE_FORMAT }.into(),
        version: VERSION,
        name: card.name,
        sources: card.sources.into_iter().map(Into::into).collect(),
        notes: card.notes,
        score: card.score.map(Into::into),
        quantization_error: parts.quality.quantization_error,
        topographic_error: parts.quality.topographic_error,
        error_limit: parts.error_limit,
        features: card.sound_set.map(|set| set.name().into()),
        label_column: card.label_column,
        name_column: card.name_column,
        group_column: card.group_column,
        group_fingerprints: card.group_fingerprints,
        labels: parts.labels.clone(),
        supervised: card.supervised,
        columns: lattice.grid.columns.try_into().map_err(io::Error::other)?,
        rows: lattice.grid.rows.try_into().map_err(io::Error::other)?,
        rectangular: lattice.topology == Topology::Rectangular,
        city_block: space.som().metric() == Metric::CityBlock,
        min_max: space.encoding().scaling == maps::Scaling::MinMax,
        inputs: map.inputs().iter().cloned().map(input).collect(),
        emphasis: space.emphasis().cloned().map(Into::into),
        units: (0..lattice.units()).map(unit).collect(),
        votes,
        neighbours,
        epochs: parts.history.epochs.iter().map(epoch).collect(),
        pictured_rows: parts.history.rows.clone(),
    })
}
