//! An assessment in figures: each vowel's success rate with its interval, and what was heard instead.

use super::ScorerArt;
use crate::draw::{Color, Font, Pen, Rect, or_dash};
use crate::practice::therapy::{Summary, Tally, VowelResult};

const TALLEST_ROW: f32 = 34.0;

impl Tally {
    /// Such as "9 of 12, likely range 47 to 91 %".
    pub fn words(self) -> String {
        let range =
            |[low, high]: [f32; 2]| format!("{} of {}, likely range {low:.0} to {high:.0} %", self.right, self.counted);
        self.interval().map_or("nothing has been scored".to_owned(), range)
    }
}

impl Summary {
    pub fn space_words(&self) -> [(&'static str, String); 2] {
        [("Vowel space", or_dash(self.area_khz2, 2, " kHz²")), ("Centralization", or_dash(self.centralization, 2, ""))]
    }
}

impl ScorerArt {
    /// The overall rate and the size of the vowel space, over a row for each vowel.
    pub fn draw_rates(&self, pen: &mut Pen, mut area: Rect, summary: &Summary) {
        let scale = pen.scale;
        let mut head = area.cut_top(60.0 * scale);
        for (name, value) in summary.space_words().into_iter().rev() {
            let cell = head.cut_right(96.0 * scale);
            pen.right(cell.at(1.0, 0.32), pen.strong(16.0), value);
            pen.right(cell.at(1.0, 0.76), pen.quiet(12.0), name);
        }
        pen.left(head.at(0.0, 0.28), pen.strong(32.0), or_dash(summary.overall.percent(), 0, " %"));
        let words = summary.overall.words();
        pen.left(head.at(0.0, 0.76), pen.quiet(12.0).fitting(&words, head.width() * 1.1), words);

        let height = (area.height() / summary.vowels.len() as f32).min(TALLEST_ROW * scale);
        for result in &summary.vowels {
            self.draw_row(pen, area.cut_top(height), result);
        }
    }

    fn draw_row(&self, pen: &mut Pen, mut row: Rect, result: &VowelResult) {
        let (scale, style, tally) = (pen.scale, self.style(&result.vowel), result.tally);
        let size = (row.height() * 0.6).min(13.0 * scale).round();
        let chip = Rect::around(row.cut_left(30.0 * scale).centre(), [30.0 * scale, row.height() * 0.84]);
        pen.drawing.rect(chip, 5.0 * scale, style.color);
        pen.centre(chip.at(0.5, 0.46), Font::bold(size, Color::INK).fitting(&style.text, chip.width()), &style.text);
        if let Some(word) = style.key_word {
            pen.left(row.cut_left(54.0 * scale).at(0.14, 0.5), Font::regular(size, pen.palette.muted), word);
        }
        let count = if tally.counted == 0 { "–".to_owned() } else { format!("{} of {}", tally.right, tally.counted) };
        pen.right(row.cut_left(56.0 * scale).at(1.0, 0.5), Font::regular(size, pen.palette.text), count);

        let track = row.cut_left(row.width() * 0.46).shrink(14.0 * scale, 0.0);
        let bar = |[from, to]: [f32; 2]| {
            let (left, right) = (track.at(from / 100.0, 0.0)[0], track.at(to / 100.0, 0.0)[0]);
            Rect { left, right, ..Rect::around(track.centre(), [0.0, 6.0 * scale]) }
        };
        pen.drawing.rect(bar([0.0, 100.0]), 3.0 * scale, pen.palette.well);
        if let Some((percent, interval)) = tally.percent().zip(tally.interval()) {
            pen.drawing.rect(bar(interval), 3.0 * scale, pen.palette.card.towards(style.color, 0.6));
            pen.drawing.disc(track.at(percent / 100.0, 0.5), 4.5 * scale, pen.palette.text);
        }
        let words = self.confusion_words(result);
        pen.left(row.at(0.0, 0.5), Font::regular(size, pen.palette.muted).fitting(&words, row.width() * 1.1), words);
    }

    pub fn confusion_words(&self, result: &VowelResult) -> String {
        let times = |what: String, count: usize| if count > 1 { format!("{what} ×{count}") } else { what };
        let heard = result.confusions.iter().map(|(heard, count)| {
            times(heard.as_ref().map_or("unclear".to_owned(), |vowel| self.style(vowel).text), *count)
        });
        let heard = heard.reduce(|all, next| format!("{all}, {next}")).map(|list| format!("heard as {list}"));
        let unable = (result.unable > 0).then(|| times("not yet produced".to_owned(), result.unable));
        [heard, unable].into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}
