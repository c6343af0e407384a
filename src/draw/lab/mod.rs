//! The Lab's figures of a map, for the screen and for saved pictures alike.

mod atlas;
mod chart;
mod distances;
mod panels;
mod surface;
mod training;
mod trajectory;

pub use atlas::Atlas;
pub use chart::short_number;
pub use training::{Course, pictured_epochs};
pub use trajectory::Visit;

use super::{Color, Drawing, MapPlace, Palette, Pen, Rect};

const MARGIN: f32 = 28.0;
const HEADING_HEIGHT: f32 = 62.0;
/// Of one of many panels in a saved picture.
const PANEL_SIZE: [f32; 2] = [220.0, 224.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Figure {
    /// The U-matrix, with each unit's label and hits.
    #[default]
    Distances,
    /// A component plane for each column.
    Planes,
    /// Each label's hits.
    Hits,
    /// The same as surfaces.
    Surfaces,
    Curves,
    /// The units among the rows, at one epoch.
    Training,
    /// Rows in time order.
    Trajectory,
}

impl Figure {
    pub fn title(self) -> &'static str {
        match self {
            Self::Distances => "U-matrix",
            Self::Planes => "Component planes",
            Self::Hits => "Hits",
            Self::Surfaces => "Hit surfaces",
            Self::Curves => "Training curves",
            Self::Training => "Training",
            Self::Trajectory => "Trajectory",
        }
    }
}

/// A figure, and what of it is to be seen.
#[derive(Clone, Copy, Default)]
pub struct Sight<'a> {
    pub figure: Figure,
    /// Which of the [planes or labels](Atlas::panel_names).
    pub panels: &'a [usize],
    /// One of the [`pictured_epochs`].
    pub epoch: usize,
    /// Oldest first, with a gap for a row that has no reading.
    pub path: &'a [Option<Visit>],
    /// A unit to be marked.
    pub chosen: Option<usize>,
}

impl Atlas {
    /// Returns where each map that was drawn lies.
    pub fn draw(&self, pen: &mut Pen, area: Rect, sight: Sight) -> Vec<MapPlace> {
        let places = match sight.figure {
            Figure::Distances => vec![distances::draw(pen, area, self)],
            Figure::Planes => panels::planes(pen, area, self, sight.panels),
            Figure::Hits => panels::hits(pen, area, self, sight.panels),
            Figure::Surfaces => {
                panels::surfaces(pen, area, self, sight.panels);
                Vec::new()
            }
            Figure::Curves => {
                training::curves(pen, area, &self.history);
                Vec::new()
            }
            Figure::Training => Course { lattice: self.lattice, history: &self.history, styles: &self.styles }
                .draw(pen, area, sight.epoch)
                .into_iter()
                .collect(),
            Figure::Trajectory => vec![trajectory::draw(pen, area, self, sight.path)],
        };
        for (place, unit) in places.iter().filter_map(|place| Some((place, sight.chosen?))) {
            let (centre, radius) = (place.centre(unit), (0.52 * place.spacing).clamp(4.0, 32.0 * pen.scale));
            let ring: Vec<_> = (0..=24).map(|n| (n as f32 * std::f32::consts::TAU / 24.0).sin_cos()).collect();
            let ring: Vec<_> = ring.iter().map(|(y, x)| [centre[0] + radius * x, centre[1] + radius * y]).collect();
            pen.drawing.line(ring.clone(), (radius * 0.3).min(5.0) + 2.0, Color::INK);
            pen.drawing.line(ring, (radius * 0.15).min(2.5) + 0.7, Color::WHITE);
        }
        places
    }

    /// The figure on a page of its own, under a heading.
    pub fn picture(&self, sight: Sight, palette: &Palette) -> Drawing {
        let size = match sight.figure {
            Figure::Planes | Figure::Hits | Figure::Surfaces => {
                let count = sight.panels.len().max(1);
                let columns = if count <= 4 { count } else { (1.5 * count as f32).sqrt().ceil() as usize };
                let zoom = (760.0 / (columns as f32 * PANEL_SIZE[0])).clamp(1.0, 2.0);
                let flat = if sight.figure == Figure::Surfaces { 0.85 } else { 1.0 };
                [columns as f32 * PANEL_SIZE[0], count.div_ceil(columns) as f32 * PANEL_SIZE[1] * flat]
                    .map(|side| side * zoom)
            }
            Figure::Distances => {
                let [across, down] = self.lattice.extent().map(|side| side + 1.0);
                [760.0, (760.0 * down / across).clamp(300.0, 900.0) + 70.0]
            }
            Figure::Trajectory => [760.0, 700.0],
            Figure::Curves | Figure::Training => [840.0, 420.0],
        };
        let size = [size[0] + 2.0 * MARGIN, size[1] + 2.0 * MARGIN + HEADING_HEIGHT].map(f32::round);
        let mut pen = Pen::new(size, palette, 1.0);
        let mut page = pen.whole().shrink(MARGIN, MARGIN);
        let (heading, title) = (page.cut_top(HEADING_HEIGHT), format!("{}: {}", sight.figure.title(), self.name));
        pen.left(heading.at(0.0, 0.2), pen.strong(22.0).fitting(&title, page.width()), title);
        pen.left(heading.at(0.0, 0.62), pen.quiet(13.0), self.summary());
        self.draw(&mut pen, page, sight);
        pen.drawing
    }

    /// A picture for each epoch of which one was kept.
    pub fn animation(&self, palette: &Palette) -> Vec<Drawing> {
        let picture = |epoch| self.picture(Sight { figure: Figure::Training, epoch, ..Sight::default() }, palette);
        pictured_epochs(&self.history).into_iter().map(picture).collect()
    }
}

/// At most `most` letters, with an ellipsis where some are left out.
fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most { text.into() } else { text.chars().take(most.max(2) - 1).chain(['…']).collect() }
}
