//! The true width of text in the embedded typefaces, and text broken into lines.

use std::sync::LazyLock;

use ttf_parser::Face;

use super::{Font, Typefaces};

/// From the middle of a line of the typeface down to its baseline, as a share of its size.
pub(super) const BASELINE_DROP: f32 = 0.388;

/// Regular, bold, and the one for what those lack.
pub(super) fn typefaces() -> [&'static [u8]; 3] {
    let Typefaces { regular, bold, signs } = Typefaces::embedded();
    [regular, bold, signs]
}

static FACES: LazyLock<[Face; 3]> =
    LazyLock::new(|| typefaces().map(|bytes| Face::parse(bytes, 0).expect("the embedded typefaces are sound")));

/// Whether every letter can be drawn.
pub fn can_draw(text: &str) -> bool {
    text.chars().all(|letter| letter.is_whitespace() || FACES.iter().any(|face| face.glyph_index(letter).is_some()))
}

impl Font {
    /// The stretches of `text` that one typeface draws, each with that one's number and its width.
    pub(super) fn runs(self, text: &str) -> Vec<(usize, String, f32)> {
        let mut runs: Vec<(usize, String, f32)> = Vec::new();
        for letter in text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }) {
            let own =
                Some(usize::from(self.bold)).filter(|&face| FACES[face].glyph_index(letter).is_some()).unwrap_or(2);
            // A phrase that runs from right to left must stay in one piece to come out in order.
            let number = runs.last().filter(|_| letter == ' ').map_or(own, |run| run.0);
            let face = &FACES[number];
            let advance = face.glyph_hor_advance(face.glyph_index(letter).unwrap_or_default()).unwrap_or(0);
            let width = self.size * f32::from(advance) / f32::from(face.units_per_em());
            match runs.last_mut().filter(|run| run.0 == number) {
                Some(run) => {
                    run.1.push(letter);
                    run.2 += width;
                }
                None => runs.push((number, letter.into(), width)),
            }
        }
        runs
    }

    pub fn measure(self, text: &str) -> f32 {
        self.runs(text).iter().map(|run| run.2).sum()
    }

    /// Breaks between words, and within one that is too long for a line.
    pub fn lines(self, text: &str, width: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let (mut line, mut used) = (String::new(), 0.0);
            for word in paragraph.split_inclusive(' ') {
                let fits = self.measure(word.trim_end()) <= width;
                for piece in word.split_inclusive(|_| !fits) {
                    if used + self.measure(piece.trim_end()) > width && !line.is_empty() {
                        lines.push(std::mem::take(&mut line));
                        used = 0.0;
                    }
                    line += piece;
                    used += self.measure(piece);
                }
            }
            lines.push(line);
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::Color;

    #[test]
    fn lines_fit_and_lose_nothing() {
        let (font, text) =
            (Font::regular(10.0, Color::INK), format!("Říká „pes“ už lépe, {} ɝ → мама", "x".repeat(40)));
        let lines = font.lines(&text, 80.0);
        assert!(lines.len() > 3 && lines.iter().all(|line| font.measure(line.trim_end()) <= 80.0), "{lines:?}");
        assert_eq!(lines.concat(), text);
        assert!(can_draw(&text) && !can_draw("語"));
    }
}
