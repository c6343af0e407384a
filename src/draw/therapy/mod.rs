//! The pictures of therapy: an assessment on its map, its rates, trends, the practice game, and the report.

mod marks;
mod playground;
mod rates;
mod report;
mod standing;
mod trend;

pub use marks::mark;
pub use playground::Playground;
pub use report::Report;
pub use standing::draw_standing;
pub use trend::trends;

use super::{Color, LabelStyle, MapArt};
use crate::practice::therapy::{Outcome, Scorer};

/// A scorer, ready to be drawn.
pub struct ScorerArt {
    pub scorer: Scorer,
    arts: Vec<MapArt>,
}

impl ScorerArt {
    pub fn new(scorer: Scorer) -> Self {
        Self { arts: scorer.maps.iter().map(|(_, map)| MapArt::new(map.clone())).collect(), scorer }
    }

    /// How a vowel is written and coloured, even one that the maps lack.
    pub fn style(&self, vowel: &str) -> LabelStyle {
        let own = |art: &MapArt| Some(art.styles[art.map.labels().iter().position(|label| label == vowel)?].clone());
        let plain = || LabelStyle { text: vowel.to_owned(), key_word: None, color: Color::hex(0x8f9cb0) };
        self.arts.iter().find_map(own).unwrap_or_else(plain)
    }

    pub fn outcome_words(&self, outcome: &Outcome) -> String {
        match outcome {
            Outcome::NotRecorded => "Not recorded".to_owned(),
            Outcome::Excluded => "Excluded".to_owned(),
            Outcome::Unmeasured(reason) => format!("Not counted: {reason}"),
            Outcome::Right => "As intended".to_owned(),
            Outcome::Wrong(Some(vowel)) => format!("Heard as {}", self.style(vowel).text),
            Outcome::Wrong(None) => "No clear vowel".to_owned(),
            Outcome::Unable => "Not yet produced".to_owned(),
        }
    }
}
