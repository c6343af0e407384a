//! The `.vmap` file: a map as JSON. These types are the format, and are kept apart from the working ones so that
//! changing the code cannot change it.

use std::{collections::BTreeMap, io, path::Path};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::table_map::{SOUND_FORMAT, TABLE_FORMAT};
use super::{Cause, Error, limits, text, write_atomically};
use crate::features::Aspect;
use crate::maps::{self, Map, Parts};
use crate::som::{Grid, Quality, Som};

const FORMAT: &str = "voicemap map";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub format: String,
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u32,
    name: String,
    speakers: String,
    adults_only: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ages: Vec<[u32; 2]>,
    sources: Vec<Source>,
    score: Option<Score>,
    quantization_error: Option<f32>,
    topographic_error: Option<f32>,
    features: String,
    labels: Vec<String>,
    columns: u16,
    rows: u16,
    targets: Vec<Target>,
    /// For each label, by the names of the aspects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    norms: Vec<BTreeMap<String, Norm>>,
    speaker_fingerprints: Vec<u32>,
    projection: Projection,
    calibrated_projection: Option<Projection>,
    f0_range_hz: [f32; 2],
    unit_variance: f32,
    units: Vec<Unit>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Source {
    name: String,
    licence: String,
}

#[derive(Serialize, Deserialize)]
struct Score {
    mean_recall: f32,
    interval: Option<[f32; 2]>,
    speakers: usize,
    recordings: usize,
}

#[derive(Serialize, Deserialize)]
struct Target {
    label: usize,
    f1_hz: f32,
    f2_hz: f32,
    spread: [f32; 2],
}

#[derive(Serialize, Deserialize)]
struct Norm {
    usual: f32,
    spread: f32,
    change: f32,
    change_spread: f32,
}

#[derive(Serialize, Deserialize)]
struct Projection {
    centres: Vec<f32>,
    gains: Vec<f32>,
    weights: Vec<f32>,
    offset: Vec<f32>,
    sharpness: [f32; 2],
    furthest_distance: f32,
    strangest: f32,
}

#[derive(Serialize, Deserialize)]
struct Unit {
    vector: Vec<f32>,
    label_shares: Vec<f32>,
    hits: u32,
}

/// Converts both ways between a stored type and a working one that today has the same fields.
macro_rules! same_fields {
    ($stored:ident, $working:path, $($field:ident),+) => {
        impl From<$stored> for $working {
            fn from(stored: $stored) -> Self {
                Self { $($field: stored.$field),+ }
            }
        }
        impl From<$working> for $stored {
            fn from(working: $working) -> Self {
                Self { $($field: working.$field),+ }
            }
        }
    };
}
pub(super) use same_fields;
same_fields!(Source, maps::Source, name, licence);
same_fields!(Score, maps::Score, mean_recall, interval, speakers, recordings);
same_fields!(Target, maps::VowelTarget, label, f1_hz, f2_hz, spread);
same_fields!(Norm, maps::Norm, usual, spread, change, change_spread);
same_fields!(Projection, maps::Projection, centres, gains, weights, offset, sharpness, furthest_distance, strangest);

pub fn read(path: impl AsRef<Path>) -> Result<Map, Error> {
    read_by(path.as_ref(), parse)
}

/// Gives `parse` a map file of any kind as UTF-8, however an editor saved it.
pub(crate) fn read_by<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, Cause>) -> Result<T, Error> {
    let read = || {
        let bytes = text::read_bytes(path, limits::MAP_MEGABYTES)?;
        parse(text::decode(&bytes, "").as_ref().map_or(&bytes, |text| text.as_bytes()))
    };
    read().map_err(|cause| Error::new(path, cause))
}

/// Writes no map that is too large to be read again.
pub(super) fn write_by(path: &Path, serialize: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<(), Error> {
    let mut bytes = Vec::new();
    serialize(&mut bytes).map_err(|error| Error::new(path, error))?;
    limits::check_size(bytes.len() as u64, limits::MAP_MEGABYTES).map_err(|cause| Error::new(path, cause))?;
    write_atomically(path, |out| out.write_all(&bytes))
}

pub(super) fn damaged(why: &dyn std::fmt::Display) -> Cause {
    Cause::Malformed(format!("the map is damaged: {why}"))
}

pub(super) fn newer(what: String) -> Cause {
    Cause::Unsupported(format!("the map needs a newer voicemap: {what}"))
}

pub fn parse(bytes: &[u8]) -> Result<Map, Cause> {
    let file = match serde_json::from_slice::<File>(bytes) {
        Ok(file) if file.format == FORMAT && file.version == VERSION => file,
        other => {
            return Err(match (serde_json::from_slice::<Header>(bytes), other) {
                (Ok(header), _) if header.format == FORMAT && header.version != VERSION => {
                    newer(format!("it is in format {}, and this one reads {VERSION}", header.version))
                }
                (Ok(header), Err(error)) if header.format == FORMAT => damaged(&error),
                (Ok(Header { format, .. }), _) if [TABLE_FORMAT, SOUND_FORMAT].contains(&format.as_str()) => {
                    let kind = if format == TABLE_FORMAT { "table" } else { "sound" };
                    Cause::Unsupported(format!(
                        "this is a {kind} map, from the Lab; a vowel or an emotion map is needed here"
                    ))
                }
                (Err(error), _) if error.is_eof() => damaged(&"it ends too early"),
                _ => Cause::Malformed("this is not a voicemap map".into()),
            });
        }
    };
    let feature_set =
        file.features.parse().map_err(|_| newer(format!("it uses the features \"{}\"", file.features)))?;
    let grid = Grid { columns: file.columns.into(), rows: file.rows.into() };
    let dimensions = file.projection.offset.len();
    let fits = |unit: &Unit| {
        (unit.vector.len(), unit.label_shares.len()) == (dimensions, file.labels.len())
            && unit.vector.iter().all(|value| value.is_finite())
    };
    if file.units.len() != grid.units() || grid.units() * dimensions == 0 || !file.units.iter().all(fits) {
        return Err(damaged(&"its units do not fit its grid"));
    }
    let errors = file.quantization_error.zip(file.topographic_error);
    let card = maps::Card {
        name: file.name,
        speakers: file.speakers,
        speaker_fingerprints: file.speaker_fingerprints,
        adults_only: file.adults_only,
        ages: file.ages,
        sources: file.sources.into_iter().map(Into::into).collect(),
        score: file.score.map(Into::into),
        quality: errors
            .map(|(quantization_error, topographic_error)| Quality { quantization_error, topographic_error }),
    };
    let norms = |mut named: BTreeMap<String, Norm>| {
        let found = Aspect::ALL.iter().map(|aspect| named.remove(aspect.name()).map(maps::Norm::from));
        found.collect::<Option<Vec<_>>>()?.try_into().ok()
    };
    let norms = file.norms.into_iter().map(norms).collect::<Option<_>>().ok_or_else(|| damaged(&"it lacks a norm"))?;
    Map::new(Parts {
        norms,
        card,
        feature_set,
        labels: file.labels,
        projection: file.projection.into(),
        calibrated: file.calibrated_projection.map(Into::into),
        som: Som::new(grid, file.units.iter().flat_map(|unit| &unit.vector).copied().collect()),
        label_shares: file.units.iter().flat_map(|unit| &unit.label_shares).copied().collect(),
        hits: file.units.iter().map(|unit| unit.hits).collect(),
        f0_range_hz: file.f0_range_hz,
        unit_variance: file.unit_variance,
        targets: file.targets.into_iter().map(Into::into).collect(),
    })
    .map_err(|why| damaged(&why))
}

pub fn write(path: impl AsRef<Path>, map: &Map) -> Result<(), Error> {
    write_by(path.as_ref(), |out| serialize(out, map))
}

/// Tells a map from every other, and from other versions of itself.
pub fn fingerprint(map: &Map) -> String {
    let mut bytes = Vec::new();
    serialize(&mut bytes, map).ok();
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn serialize(out: &mut Vec<u8>, map: &Map) -> io::Result<()> {
    let (parts, grid) = (map.parts().clone(), map.grid());
    let labels = parts.labels.len();
    let unit = |unit: usize| Unit {
        vector: parts.som.vector(unit).to_vec(),
        label_shares: parts.label_shares[unit * labels..][..labels].to_vec(),
        hits: parts.hits[unit],
    };
    let units = (0..grid.units()).map(unit).collect();
    let named = |norms: maps::Norms| Aspect::ALL.iter().zip(norms).map(|(own, norm)| (own.name().into(), norm.into()));
    let file = File {
        norms: parts.norms.into_iter().map(|norms| named(norms).collect()).collect(),
        format: FORMAT.into(),
        version: VERSION,
        name: parts.card.name,
        speakers: parts.card.speakers,
        adults_only: parts.card.adults_only,
        ages: parts.card.ages,
        sources: parts.card.sources.into_iter().map(Into::into).collect(),
        score: parts.card.score.map(Into::into),
        quantization_error: parts.card.quality.map(|quality| quality.quantization_error),
        topographic_error: parts.card.quality.map(|quality| quality.topographic_error),
        features: parts.feature_set.name().into(),
        labels: parts.labels,
        columns: grid.columns.try_into().map_err(io::Error::other)?,
        rows: grid.rows.try_into().map_err(io::Error::other)?,
        targets: parts.targets.into_iter().map(Into::into).collect(),
        speaker_fingerprints: parts.card.speaker_fingerprints,
        projection: parts.projection.into(),
        calibrated_projection: parts.calibrated.map(Into::into),
        f0_range_hz: parts.f0_range_hz,
        unit_variance: parts.unit_variance,
        units,
    };
    serde_json::to_writer(&mut *out, &file)?;
    out.push(b'\n');
    Ok(())
}
