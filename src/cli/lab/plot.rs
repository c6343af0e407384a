//! `voicemap plot`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::rows::Rows;
use crate::catalog::{self, AnyMap};
use crate::cli::options::InputOptions;
use crate::draw::lab::{Atlas, Figure, Sight, Visit, pictured_epochs};
use crate::draw::{Palette, PictureFormat, write_gif};
use crate::features::table::{find_name, same_name};
use crate::formats::{has_extension, write_atomically};
use crate::maps::table::TableMap;

/// More would be too small to read.
const MOST_PANELS: usize = 60;

/// Draw a map as an SVG or a PNG, or its training as a GIF
#[derive(clap::Args)]
#[command(after_help = "Examples:
  voicemap plot wine.vmap --out wine.png
  voicemap plot wine.vmap --kind planes --only alcohol,hue --out planes.svg
  voicemap plot wine.vmap --out training.gif")]
pub struct Arguments {
    /// A .vmap file, or emotion, emotion-neural, five-vowels or english-vowels
    map: String,
    /// What to draw [default: u-matrix, or training for a GIF]
    #[arg(long)]
    kind: Option<Kind>,
    /// The columns or labels to draw a panel for [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// A table or a manifest whose rows are drawn, in place of the training rows
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Draw on a dark ground
    #[arg(long)]
    dark: bool,
    /// An .svg, .png or .gif file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    reader: InputOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Distances between neighbouring units, with their labels and hits
    UMatrix,
    /// A component plane for each column
    Planes,
    /// Each label's hits
    Hits,
    /// The same as surfaces
    Surfaces,
    /// Learning rate, radius, weight change and errors, by epoch
    Curves,
    /// The units among the rows
    Training,
    /// The path of the rows of --data, in their order
    Trajectory,
}

impl From<Kind> for Figure {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::UMatrix => Self::Distances,
            Kind::Planes => Self::Planes,
            Kind::Hits => Self::Hits,
            Kind::Surfaces => Self::Surfaces,
            Kind::Curves => Self::Curves,
            Kind::Training => Self::Training,
            Kind::Trajectory => Self::Trajectory,
        }
    }
}

/// The panels that `only` names, or all of them. A column of categories has one for each.
fn panels(atlas: &Atlas, figure: Figure, only: &[String]) -> Result<Vec<usize>> {
    let (names, mut panels) = (atlas.panel_names(figure), Vec::new());
    for wanted in only.iter().map(|name| name.trim()) {
        let of_column = |n: &usize| names[*n].split_once('=').is_some_and(|(column, _)| same_name(column, wanted));
        let found = find_name(names.iter().copied(), wanted)
            .map_or_else(|| (0..names.len()).filter(of_column).collect(), |own| vec![own]);
        ensure!(
            !found.is_empty(),
            "this figure has no panel called \"{wanted}\"; voicemap inspect lists the columns and labels"
        );
        panels.extend(found);
    }
    panels.extend((0..names.len()).filter(|_| only.is_empty()));
    if panels.len() > MOST_PANELS {
        eprintln!("voicemap: the first {MOST_PANELS} of {} panels are drawn; choose others with --only", panels.len());
        panels.truncate(MOST_PANELS);
    }
    Ok(panels)
}

/// A row counts for its own label, or where the rows have none, for the one predicted.
fn count_hits(atlas: &mut Atlas, map: &TableMap, Rows { table, readings, .. }: &Rows) {
    let labels = map.card().label_column.as_ref().and_then(|name| table.column(name));
    let labels = labels.filter(|labels| (0..table.rows()).any(|row| labels.has(row)));
    let own = |row| find_name(map.labels().iter().map(String::as_str), &labels?.text(row)?);
    let read = readings.iter().enumerate().filter_map(|(row, reading)| Some((row, reading.as_ref()?)));
    atlas.count_hits(
        read.map(|(row, reading)| (reading.unit, if labels.is_some() { own(row) } else { reading.predicted })),
    );
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { map: name, data, out, reader, .. } = arguments;
    let animated = has_extension(out, &["gif"]);
    let format = PictureFormat::of(out);
    ensure!(animated || format.is_some(), "{}: the name must end in .svg, .png or .gif", out.display());
    let figure = arguments.kind.map_or(if animated { Figure::Training } else { Figure::Distances }, Into::into);
    ensure!(
        !animated || figure == Figure::Training,
        "only training is animated; write this figure to an .svg or a .png"
    );
    let outputs = reader.resources.outputs([out])?;
    outputs.spare([name])?;

    let (mut path, mut progress) = (Vec::new(), None);
    let atlas = match catalog::any_map(name)? {
        AnyMap::Voice(_)
            if data.is_some() || matches!(figure, Figure::Curves | Figure::Training | Figure::Trajectory) =>
        {
            bail!(
                "{name}: this is a voice map, of which the u-matrix, planes, hits and surfaces can be drawn, without --data"
            )
        }
        AnyMap::Voice(map) => Atlas::of_voice(&map),
        AnyMap::Table(map) => {
            let mut atlas = Atlas::of_table(&map);
            let rows = data.as_ref().map(|data| Rows::read(data, &map, &outputs, reader)).transpose()?;
            if figure == Figure::Trajectory {
                let rows =
                    rows.as_ref().context("a trajectory needs rows in time order; name their file with --data")?;
                path = rows.readings.iter().map(|reading| Some(Visit::new(&map, reading.as_ref()?))).collect();
            } else if let Some(rows) = &rows {
                count_hits(&mut atlas, &map, rows);
            }
            progress = rows.map(|rows| rows.progress);
            atlas
        }
    };
    let (palette, panels) =
        (if arguments.dark { &Palette::DARK } else { &Palette::LIGHT }, panels(&atlas, figure, &arguments.only)?);
    let epoch = pictured_epochs(&atlas.history).pop().unwrap_or(0);
    write_atomically(out, |file| match format {
        Some(format) => atlas
            .picture(Sight { figure, panels: &panels, epoch, path: &path, chosen: None }, palette)
            .write(format, file),
        None => write_gif(&atlas.animation(palette), file),
    })?;
    progress.map_or(Ok(()), |progress| progress.finish())
}
