//! The maps that are compiled into the program, and maps in files.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use crate::formats::{self, table_map, vmap};
use crate::maps::{Map, MapKind, table::TableMap};

pub struct ShippedMap {
    /// As it is typed on the command line and stored in settings.
    pub name: &'static str,
    pub title: &'static str,
    pub kind: MapKind,
    file: &'static [u8],
}

macro_rules! shipped {
    ($name:literal, $title:literal, $kind:ident) => {
        ShippedMap {
            name: $name,
            title: $title,
            kind: MapKind::$kind,
            file: include_bytes!(concat!("../../../assets/maps/", $name, ".vmap")),
        }
    };
}

pub const SHIPPED_MAPS: &[ShippedMap] = &[
    shipped!("five-vowels", "Five vowels", Vowel),
    shipped!("english-vowels", "English vowels", Vowel),
    shipped!("emotion", "Emotions", Emotion),
    shipped!("emotion-neural", "Emotions, neural", Emotion),
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}: there is no such map file; the built-in maps are {names}", names = shipped_names())]
    NoSuchMap(String),
    #[error(transparent)]
    File(#[from] formats::Error),
}

fn shipped_names() -> String {
    SHIPPED_MAPS.iter().map(|map| map.name).collect::<Vec<_>>().join(", ")
}

/// A shipped map by its name, or else the map in a file.
pub fn map(name_or_path: &str) -> Result<Arc<Map>, Error> {
    static PARSED: [OnceLock<Arc<Map>>; SHIPPED_MAPS.len()] = [const { OnceLock::new() }; SHIPPED_MAPS.len()];
    match SHIPPED_MAPS.iter().zip(&PARSED).find(|(map, _)| map.name == name_or_path) {
        Some((map, parsed)) => {
            Ok(parsed.get_or_init(|| Arc::new(vmap::parse(map.file).expect("shipped maps are sound"))).clone())
        }
        None if matches!(Path::new(name_or_path).try_exists(), Ok(false)) => Err(Error::NoSuchMap(name_or_path.into())),
        None => Ok(Arc::new(vmap::read(name_or_path)?)),
    }
}

/// A map of any kind.
#[derive(Clone)]
pub enum AnyMap {
    Voice(Arc<Map>),
    /// Of a table, or of sounds.
    Table(Arc<TableMap>),
}

/// As [`map`], but a file may also hold a table or a sound map.
pub fn any_map(name_or_path: &str) -> Result<AnyMap, Error> {
    if SHIPPED_MAPS.iter().any(|map| map.name == name_or_path) || !Path::new(name_or_path).exists() {
        return map(name_or_path).map(AnyMap::Voice);
    }
    Ok(vmap::read_by(name_or_path.as_ref(), |bytes| match table_map::is_one(bytes) {
        true => Ok(AnyMap::Table(table_map::parse(bytes)?.into())),
        false => Ok(AnyMap::Voice(vmap::parse(bytes)?.into())),
    })?)
}
