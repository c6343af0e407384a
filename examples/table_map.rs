//! Trains a map of a table, saves it with a picture, and reads other rows on it.
//!
//! `cargo run --release --example table-map -- wine.csv new-wines.csv`

use std::{error::Error, path::Path};

use voicemap::draw::lab::{Atlas, Sight};
use voicemap::draw::{Palette, PictureFormat};
use voicemap::formats::{table, table_map, write_atomically};
use voicemap::maps::table::TableCard;
use voicemap::training::table::{Data, Roles, TableRecipe, train, unwatched};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, known, unknown] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("name a table to train on, and one to classify".into());
    };

    let roles = Roles::default();
    let rows = roles.read(known, None)?;
    let card = TableCard { name: "example".into(), ..TableCard::default() };
    let map = train(&Data::new(&rows, &roles)?, &TableRecipe::default(), card, &unwatched)?;
    table_map::write(Path::new(known).with_added_extension("vmap"), &map)?;

    let picture = Atlas::of_table(&map).picture(Sight::default(), &Palette::LIGHT);
    write_atomically(Path::new(known).with_added_extension("svg"), |file| picture.write(PictureFormat::Svg, file))?;

    for reading in map.read(&table::read_for(unknown, None, &map)?)?.iter().flatten() {
        let verdict = reading.verdict.map_or("no verdict", |label| &map.labels()[label]);
        println!("unit {}: {verdict} {}", reading.unit, map.blamed_names(reading).join(", "));
    }
    Ok(())
}
