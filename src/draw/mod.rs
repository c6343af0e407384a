//! Maps and charts as shapes, for the screen and for saved pictures alike. Knows nothing of egui.

mod animation;
mod board;
mod confusion;
mod emotion;
mod formant_chart;
pub mod lab;
mod labels;
mod lettering;
mod map;
mod measures;
mod melody;
mod pdf;
mod picture;
mod practice;
mod scene;
mod shapes;
mod studio;
mod theme;
#[cfg(feature = "records")]
pub mod therapy;
mod trail;
mod vowels;
mod waveform;

pub use animation::write_gif;
pub use board::{Board, Card, Pen, or_dash};
pub use confusion::{confusion_picture, evaluation_picture};
pub use emotion::{arousal_level, capitalised, child_on_adult_map, emotion_headline, percent};
pub use labels::{LabelStyle, label_styles, plain_styles};
pub use lettering::can_draw;
pub use map::{MapArt, MapPlace, Shading};
pub use measures::shown_measures;
pub use melody::{MELODY_S, pitch_span, shown_note};
pub use pdf::write_pdf;
pub use picture::PictureFormat;
pub use practice::{Aim, Duet, tries_chart};
pub use scene::{EmotionStep, Gap, Heard, MapView, Scene};
pub use shapes::{Align, Drawing, Font, Point, Rect, Shape, between, distance, hexagon_corners};
pub use studio::{emotion_card, units_with_hits};
pub use theme::{Color, Palette, Typefaces};
pub use trail::{TRAIL_S, TrailPoint, dot, trail};
pub use vowels::shown_vowel;
pub use waveform::Outline;
