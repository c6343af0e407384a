//! The map's figures, with the controls that each one needs, and the clicks on its units.

use std::sync::Arc;

use egui::{Align, Button, Layout, Sense, Slider, Ui, vec2};

use super::Errand;
use crate::draw::lab::{Course, Figure, Sight, pictured_epochs};
use crate::draw::{Drawing, MapPlace, plain_styles};
use crate::live::lab::{Lab, News, Placed, Shown};
use crate::ui::canvas;
use crate::ui::layout::invitation;
use crate::ui::theme::Look;
use crate::ui::widgets::{primary_button, switch};

const PANELS_PER_PAGE: usize = 15;
const EPOCHS_PER_S: f32 = 10.0;
const CONTROLS_HEIGHT: f32 = 30.0;
/// A voice map has the first four.
const FIGURES: [(Figure, &str, &str); 7] = [
    (Figure::Distances, "U-matrix", "Distances between neighbouring units, with their labels and hits"),
    (Figure::Planes, "Planes", "Each column’s value across the map"),
    (Figure::Hits, "Hits", "Where each label’s rows land"),
    (Figure::Surfaces, "Surfaces", "The same hits as a landscape"),
    (Figure::Curves, "Curves", "Learning rate, radius, weight change and errors"),
    (Figure::Training, "Training", "The units among the rows, epoch by epoch"),
    (Figure::Trajectory, "Trajectory", "Rows in time order, and new states"),
];

/// All that a drawing depends on, but for the map.
#[derive(Clone, Copy, PartialEq)]
struct Key(Figure, usize, Option<usize>, [f32; 2], Look);

#[derive(Default)]
pub struct Figures {
    pub figure: Figure,
    pub chosen: Option<usize>,
    page: usize,
    /// Among the pictured epochs.
    playhead: f32,
    /// The figure to turn to once training has been played to its end.
    playing: Option<Figure>,
    /// How many of the followed rows are left off the end.
    rewound: usize,
    drawn: Option<(Key, Drawing, Vec<MapPlace>)>,
}

impl Figures {
    pub fn turn_to(&mut self, news: News) {
        *self = match news {
            News::Opened => Self::default(),
            // Training that was too quick to watch is played now.
            News::Trained => Self {
                figure: Figure::Training,
                playhead: self.playhead,
                playing: Some(Figure::Distances),
                ..Self::default()
            },
            News::Followed => Self { figure: Figure::Trajectory, ..Self::default() },
        };
    }

    /// Those that the figure is of.
    pub fn rows<'a>(&self, lab: &'a Lab) -> Option<&'a Arc<Placed>> {
        lab.followed().filter(|_| self.figure == Figure::Trajectory).or(lab.shown()?.rows.as_ref())
    }

    fn with_sight<T>(&self, lab: &Lab, shown: &Shown, draw: impl FnOnce(Sight) -> T) -> T {
        let panels: Vec<usize> =
            (self.page * PANELS_PER_PAGE..shown.atlas.panel_names(self.figure).len()).take(PANELS_PER_PAGE).collect();
        let epoch =
            pictured_epochs(&shown.atlas.history).into_iter().take(self.playhead as usize + 1).next_back().unwrap_or(0);
        let path =
            self.rows(lab).map_or(&[][..], |rows| &rows.visits[..rows.visits.len().saturating_sub(self.rewound)]);
        draw(Sight { figure: self.figure, panels: &panels, epoch, path, chosen: self.chosen })
    }

    pub fn picture(&self, lab: &Lab, look: Look) -> Option<Drawing> {
        let shown = lab.shown()?;
        Some(self.with_sight(lab, shown, |sight| shown.atlas.picture(Sight { chosen: None, ..sight }, look.palette)))
    }

    /// Returns whether a unit was clicked.
    pub fn show(&mut self, ui: &mut Ui, look: Look, lab: &Lab, errand: &mut Option<Errand>) -> bool {
        let status = lab.status().map(|(status, _)| status);
        if let Some((lattice, history, labels)) = status.as_ref().and_then(|status| status.course.as_deref()) {
            let (epochs, styles) = (pictured_epochs(history), &plain_styles(labels));
            self.advance(ui, epochs.len());
            let epoch = epochs.get(self.playhead as usize).copied().unwrap_or(0);
            canvas::draw(ui, look, ui.available_size(), "The map as it is being trained", |pen, area| {
                Course { lattice: *lattice, history, styles }.draw(pen, area, epoch);
            });
            return false;
        }
        let is_training = status.is_some_and(|status| status.is_training);
        let Some(shown) = lab.shown().filter(|_| !is_training) else {
            self.playhead = 0.0;
            let (title, words) = match is_training {
                true => ("Getting ready", "The map appears here as it is trained."),
                false => ("Ready to train", "The settings suit most data as they are. Press Train."),
            };
            invitation(ui, look, title, words, |_| {});
            return false;
        };

        let figures = &FIGURES[..if shown.map.is_some() { FIGURES.len() } else { 4 }];
        if let Some(figure) = ui.horizontal(|ui| switch(ui, look, self.figure, figures)).inner {
            *self = Self {
                figure,
                chosen: self.chosen,
                playing: Some(figure).filter(|own| *own == Figure::Training),
                ..Self::default()
            };
        }
        if self.figure == Figure::Trajectory && self.rows(lab).is_none() {
            let words =
                "Drop a file of rows in time order here, to see their path and any state that training never saw.";
            invitation(ui, look, "Follow rows over the map", words, |ui| {
                *errand =
                    ui.add(primary_button(look, "Follow a file…")).clicked().then_some(Errand::Follow).or(*errand);
            });
            return false;
        }
        ui.with_layout(Layout::bottom_up(Align::Min), |ui| {
            let size = vec2(ui.available_width(), CONTROLS_HEIGHT * look.scale);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                ui.set_min_height(size.y);
                self.controls(ui, look, lab, shown, errand);
            });
            self.figure(ui, look, lab, shown)
        })
        .inner
    }

    /// Moves on through `count` pictured epochs, and says whether the last is reached.
    fn advance(&mut self, ui: &Ui, count: usize) -> bool {
        let last = count.saturating_sub(1) as f32;
        self.playhead = (self.playhead + EPOCHS_PER_S * ui.input(|input| input.stable_dt)).min(last);
        if self.playhead < last {
            ui.ctx().request_repaint();
        }
        self.playhead == last
    }

    /// Laid out from the right.
    fn controls(&mut self, ui: &mut Ui, look: Look, lab: &Lab, shown: &Shown, errand: &mut Option<Errand>) {
        let slider = |ui: &mut Ui, name: &str, value: &mut usize, last: usize| {
            ui.spacing_mut().slider_width = ui.available_width() - 8.0;
            ui.add(Slider::new(value, 0..=last).show_value(false).smart_aim(false)).accessible_name(name).changed()
        };
        match self.figure {
            Figure::Training => {
                let count = pictured_epochs(&shown.atlas.history).len();
                if let Some(next) = self.playing.filter(|_| self.advance(ui, count)) {
                    (self.figure, self.playing) = (next, None);
                    ui.ctx().request_repaint();
                }
                let button = Button::new(if self.playing.is_some() { "Pause" } else { "Play" })
                    .min_size(vec2(64.0 * look.scale, 0.0));
                if ui.add(button).clicked() {
                    self.playing = self.playing.xor(Some(Figure::Training));
                    self.playhead = if self.playhead as usize + 1 >= count { 0.0 } else { self.playhead };
                }
                let mut frame = self.playhead as usize;
                if slider(ui, "Epoch", &mut frame, count.saturating_sub(1)) {
                    (self.playhead, self.playing) = (frame as f32, None);
                }
            }
            Figure::Trajectory => {
                *errand = ui.button("Follow a file…").clicked().then_some(Errand::Follow).or(*errand);
                let count = self.rows(lab).map_or(0, |rows| rows.visits.len());
                let mut seen = count.saturating_sub(self.rewound);
                slider(ui, "Rows followed", &mut seen, count);
                self.rewound = count - seen;
            }
            figure => {
                let pages = shown.atlas.panel_names(figure).len().div_ceil(PANELS_PER_PAGE);
                if pages > 1 {
                    self.page += usize::from(ui.add_enabled(self.page + 1 < pages, Button::new("Next")).clicked());
                    ui.label(look.muted(format!("{} of {pages}", self.page + 1)));
                    self.page -= usize::from(ui.add_enabled(self.page > 0, Button::new("Previous")).clicked());
                }
                let hint = match self.rows(lab) {
                    _ if matches!(figure, Figure::Surfaces | Figure::Curves) => "",
                    Some(rows) if !rows.sounds.is_empty() => "Click a unit to hear its sounds.",
                    Some(_) => "Click a unit to see its rows.",
                    None => "Click a unit to see its values.",
                };
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.label(look.muted(hint).small()));
            }
        }
    }

    fn figure(&mut self, ui: &mut Ui, look: Look, lab: &Lab, shown: &Shown) -> bool {
        let moment = self.page + self.playhead as usize + self.rewound;
        let key = Key(self.figure, moment, self.chosen, ui.available_size().floor().into(), look);
        let drawn = self.drawn.take().filter(|drawn| drawn.0 == key).unwrap_or_else(|| {
            let mut pen = look.pen(key.3.into());
            let area = pen.whole();
            let places = self.with_sight(lab, shown, |sight| shown.atlas.draw(&mut pen, area, sight));
            (key, pen.drawing, places)
        });
        let (_, drawing, places) = self.drawn.insert(drawn);
        let response =
            canvas::figure(ui, &format!("{}: {}", self.figure.title(), shown.atlas.summary()), drawing, Sense::click());
        let unit_at = |at: egui::Pos2| places.iter().find_map(|place| place.unit_at((at - response.rect.min).into()));
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked()).map(unit_at);
        if let Some(unit) = response.hover_pos().and_then(unit_at) {
            let label =
                shown.atlas.unit_label(unit).map(|label| format!(", mostly {}", shown.atlas.styles[label].text));
            let words = format!("Unit {unit}. Hits: {}{}", shown.atlas.hits[unit], label.unwrap_or_default());
            response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text_at_pointer(words);
        }
        if let Some(unit) = clicked {
            self.chosen = unit;
            ui.ctx().request_repaint();
        }
        clicked.flatten().is_some()
    }
}
