//! The report for parents and the file, as pages. It states no diagnosis and no severity.

use jiff::civil::Date;

use super::{ScorerArt, trends};
use crate::draw::{Drawing, Font, Palette, Pen, Rect, can_draw};
use crate::practice::therapy::{Assessment, Comparison, Trend};
use crate::records::people::Person;
use crate::words;

const A4: [f32; 2] = [595.0, 842.0];
const MARGIN: f32 = 48.0;
/// Type is smaller on paper than on a screen.
const SCALE: f32 = 0.8;

pub struct Report<'a> {
    pub client: &'a Person,
    pub art: &'a ScorerArt,
    pub visit: &'a Assessment,
    /// The one that it is compared with.
    pub earlier: Option<&'a Assessment>,
    pub trend: &'a Trend,
}

/// Pages that are filled from the top.
struct Pages {
    done: Vec<Drawing>,
    pen: Pen<'static>,
    free: Rect,
}

impl Pages {
    fn blank() -> (Pen<'static>, Rect) {
        (Pen::new(A4, &Palette::LIGHT, SCALE), Rect::new([0.0; 2], A4).shrink(MARGIN, MARGIN))
    }

    /// Turns the page unless there is this much room.
    fn keep(&mut self, height: f32) {
        if self.free.height() < height {
            let (pen, free) = Self::blank();
            self.done.push(std::mem::replace(&mut self.pen, pen).drawing);
            self.free = free;
        }
    }

    fn block(&mut self, height: f32) -> Rect {
        self.keep(height);
        self.free.cut_top(height)
    }

    fn write(&mut self, font: Font, text: &str) {
        for line in font.lines(text, self.free.width()) {
            let at = self.block(font.size * 1.45).at(0.0, 0.5);
            self.pen.left(at, font, line);
        }
        self.free.cut_top(3.0);
    }

    fn body(&mut self, text: &str) {
        self.write(Font::regular(10.0, self.pen.palette.text), text);
    }

    fn small(&mut self, text: &str) {
        self.write(Font::regular(8.5, self.pen.palette.muted), text);
    }

    /// It stays with the `below` points that follow it.
    fn heading(&mut self, text: &str, below: f32) {
        self.free.cut_top(10.0);
        self.keep(22.0 + below);
        self.write(Font::bold(13.0, self.pen.palette.text), text);
    }
}

fn long_date(date: Date) -> String {
    date.strftime("%-d %B %Y").to_string()
}

impl Report<'_> {
    /// Whether the typefaces have every letter of what was typed.
    pub fn is_legible(&self) -> bool {
        can_draw(&self.client.name) && can_draw(&self.visit.visit.notes)
    }

    pub fn pages(&self) -> Vec<Drawing> {
        let (pen, free) = Pages::blank();
        let mut pages = Pages { done: Vec::new(), pen, free };
        let (client, visit) = (self.client, &self.visit.visit);
        pages.write(Font::bold(22.0, Palette::LIGHT.text), &client.name);
        let age = client.age_months(visit.date).map(|months| format!(", at {}", words::age(months)));
        pages.write(
            Font::regular(11.0, Palette::LIGHT.muted),
            &format!("Vowel assessment on {}{}", long_date(visit.date), age.unwrap_or_default()),
        );

        for caution in self.art.scorer.cautions(client, visit.date) {
            pages.write(Font::regular(10.0, Palette::LIGHT.warning), &caution);
        }

        let comparison = self.earlier.map(|earlier| Comparison::new(earlier, self.visit));
        self.maps(&mut pages, comparison.as_ref());
        let summary = self.visit.summary();
        let height = 50.0 + (summary.vowels.len() as f32 * 20.0).min(190.0);
        pages.heading("Vowel by vowel, at this visit", height);
        let area = pages.block(height);
        self.art.draw_rates(&mut pages.pen, area, &summary);
        pages.free.cut_top(4.0);
        let remarks = summary.remarks().iter().map(|remark| format!(" {remark}.")).collect::<String>();
        pages.small(&format!("A dot is the share that landed as intended, and its bar is the likely range.{remarks}"));

        if self.trend.points.len() > 1 {
            pages.heading("Over time", 150.0);
            let area = pages.block(120.0);
            trends(&mut pages.pen, area, self.trend, 3);
            pages.free.cut_top(6.0);
            pages.small(&format!(
                "On the {} prompts that these {} visits share. A larger vowel space and a lower centralization mean that \
                 a, i and u lie further apart. The vowel space also shrinks as a child grows.",
                self.trend.prompts,
                self.trend.points.len()
            ));
            let said = comparison.map(|own| own.cautions).unwrap_or_default();
            self.trend
                .cautions
                .iter()
                .filter(|caution| !said.contains(caution))
                .for_each(|caution| pages.small(caution));
        }
        if !visit.notes.trim().is_empty() {
            pages.heading("The therapist’s notes", 30.0);
            pages.body(visit.notes.trim());
        }
        self.about(&mut pages);
        self.numbered(pages)
    }

    fn maps(&self, pages: &mut Pages, comparison: Option<&Comparison>) {
        pages.heading(if comparison.is_some() { "Then and now" } else { "Where the vowels landed" }, 0.0);
        let compared = comparison.filter(|own| !own.visits[0].items.is_empty());
        let visits: Vec<&Assessment> = compared.map_or(vec![self.visit], |own| own.visits.iter().collect());
        let map = self.art.main_map(&self.visit.items);
        let only =
            self.art.scorer.maps[map].0.map_or(String::new(), |kind| format!(" Only {}s are drawn.", kind.name()));
        pages.body(&format!(
            "Each colour is where the map’s speakers say one vowel, and each circle is one recording.{only}"
        ));
        let mut row = pages.block(226.0);
        let width = row.width() / visits.len() as f32;
        for visit in visits {
            let mut cell = row.cut_left(width);
            let percent =
                visit.summary().overall.percent().map_or(String::new(), |percent| format!(": {percent:.0} %"));
            let font = pages.pen.strong(13.0);
            pages.pen.centre(cell.cut_top(24.0).centre(), font, long_date(visit.visit.date) + &percent);
            self.art.draw_marks(&mut pages.pen, cell.shrink(6.0, 0.0), map, &visit.items, false);
        }
        let key = pages.block(26.0);
        ScorerArt::draw_key(&mut pages.pen, key);
        if let Some(comparison) = comparison {
            pages.body(&comparison.words());
            comparison.cautions.iter().for_each(|caution| pages.small(caution));
        }
    }

    fn about(&self, pages: &mut Pages) {
        let scorer = &self.art.scorer;
        pages.heading("About these figures", 64.0);
        pages.small(&format!("The map {}", scorer.about()));
        pages.small(&format!(
            "A computer measured these vowels, and it can mishear. The figures are no diagnosis, say nothing of how \
             severe any difficulty is, and have not been clinically validated. Every visit here was scored by the same \
             map, version {}.",
            scorer.version
        ));
    }

    fn numbered(&self, pages: Pages) -> Vec<Drawing> {
        let mut all = [pages.done, vec![pages.pen.drawing]].concat();
        let (count, font) = (all.len(), Font::regular(8.0, Palette::LIGHT.muted));
        for (number, page) in (1..).zip(&mut all) {
            let foot = format!("{}, {}  ·  page {number} of {count}", self.client.name, self.visit.visit.date);
            page.text([A4[0] - MARGIN, A4[1] - MARGIN / 1.6], crate::draw::Align::Right, font, foot);
        }
        all
    }
}
