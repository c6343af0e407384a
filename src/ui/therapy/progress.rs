//! Two visits side by side, and each measure over time.

use std::sync::Arc;

use egui::{Ui, vec2};

use super::{Desk, Page};
use crate::draw::or_dash;
use crate::draw::therapy::{ScorerArt, trends};
use crate::live::Query;
use crate::live::therapy::{Output, ProgressFile};
use crate::practice::therapy::{Assessment, Comparison, Trend};
use crate::records::Id;
use crate::ui::Stage;
use crate::ui::canvas::draw;
use crate::ui::date_field::short_date;
use crate::ui::layout::{above, beside, caption, card, heading, scrolling, waiting};
use crate::ui::theme::Look;
use crate::ui::widgets::{menu, picker, primary_button};

pub(super) struct ProgressPage {
    client: Id,
    file: Query<Option<Id>, Option<ProgressFile>>,
    /// The earlier visit and the later one. Until they are chosen, the last two.
    chosen: [Option<Id>; 2],
}

impl ProgressPage {
    pub fn new(client: Id) -> Self {
        Self { client, file: Query::default(), chosen: [None; 2] }
    }

    /// The numbers of the two visits. They are the same if there is only one.
    fn pair(&self, file: &ProgressFile) -> [usize; 2] {
        let number = |side: usize| file.visits.iter().position(|own| Some(own.visit.id) == self.chosen[side]);
        let later = number(1).unwrap_or(file.visits.len() - 1);
        [number(0).filter(|&earlier| earlier < later).unwrap_or(later.saturating_sub(1)), later]
    }

    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, desk: &mut Desk) {
        let (look, client, scorers) = (stage.look, self.client, desk.scorers.clone());
        let loaded: Option<Arc<_>> = self.file.get(stage.session.clerk(), self.chosen[1], move |records, later| {
            ProgressFile::load(records, &scorers, client, later)
        });
        let file = loaded.as_deref().and_then(Option::as_ref);
        let title = file.map_or(String::new(), |file| format!("{}: progress", file.client.name));
        if heading(ui, look, Some("Clients"), &title, |ui| {
            file.into_iter().for_each(|file| self.controls(ui, look, desk, file))
        }) {
            desk.next = Some(Page::Clients);
        }
        let area = ui.available_rect_before_wrap();
        let Some(file) = file else {
            return card(ui, look, "waiting", area, |ui| waiting(ui, look, "Scoring the recordings…"));
        };
        let [earlier, later] = self.pair(file);
        let comparison = Comparison::new(&file.visits[earlier], &file.visits[later]);
        let trend = Trend::new(&file.visits, &file.visits[later]);
        let (top, bottom) = above(area, look, -150.0 * look.scale);
        let (maps, words) = beside(top, look, -230.0 * look.scale);
        card(ui, look, "visits", maps, |ui| self.side_by_side(ui, look, file, &comparison));
        card(ui, look, "words", words, |ui| scrolling(ui, "words", |ui| explain(ui, look, file, &comparison, &trend)));
        card(ui, look, "trend", bottom, |ui| {
            let rates: Vec<String> =
                trend.points.iter().map(|(_, own)| or_dash(own.overall.percent(), 0, " %")).collect();
            let words = format!("Over time: {}", rates.join(", "));
            draw(ui, look, ui.available_size(), &words, |pen, area| trends(pen, area, &trend, 5));
        });
    }

    fn controls(&self, ui: &mut Ui, look: Look, desk: &mut Desk, file: &ProgressFile) {
        let [earlier, later] = self.pair(file).map(|number| &file.visits[number].visit);
        let report =
            ui.add(primary_button(look, "Report…")).clicked().then_some(Output::Report { earlier: Some(earlier.id) });
        let table =
            menu(ui, "Numbers (CSV)", &[(Output::Visits, "Each visit and vowel…"), (Output::Takes, "Each take…")]);
        report.or(table).into_iter().for_each(|output| desk.save(&file.client.name, later, output));
    }

    fn side_by_side(&mut self, ui: &mut Ui, look: Look, file: &ProgressFile, comparison: &Comparison) {
        let (pair, key_height) = (self.pair(file), 18.0 * look.scale);
        let (map, height) = (
            file.art.main_map(&comparison.visits[1].items),
            ui.available_height() - key_height - ui.spacing().item_spacing.y,
        );
        let sides = if pair[0] == pair[1] { 1..2 } else { 0..2 };
        ui.columns(sides.len(), |columns| {
            for (ui, side) in columns.iter_mut().zip(sides) {
                let (visit, bottom) = (&comparison.visits[side], ui.cursor().top() + height);
                let percent = look.bold(or_dash(visit.summary().overall.percent(), 0, " %"), 20.0);
                ui.horizontal(|ui| {
                    ui.add_space(ui.available_width() / 2.0 - 100.0 * look.scale);
                    self.visit_picker(ui, look, file, side, visit);
                    ui.label(percent);
                });
                let size = vec2(ui.available_width(), bottom - ui.cursor().top());
                draw(ui, look, size, &format!("The map on {}", short_date(visit.visit.date)), |pen, area| {
                    file.art.draw_marks(pen, area, map, &visit.items, false);
                });
            }
        });
        let size = vec2(ui.available_width(), key_height);
        draw(ui, look, size, "White is as intended, and black is not", ScorerArt::draw_key);
    }

    fn visit_picker(&mut self, ui: &mut Ui, look: Look, file: &ProgressFile, side: usize, shown: &Assessment) {
        let offered =
            if side == 0 { &file.visits[..self.pair(file)[1]] } else { &file.visits[(file.visits.len() - 1).min(1)..] };
        picker(ui, ["Earlier visit", "Later visit"][side], &short_date(shown.visit.date), 130.0 * look.scale, |ui| {
            for Assessment { visit, .. } in offered.iter().rev() {
                if ui
                    .selectable_label(
                        visit.id == shown.visit.id,
                        format!("{}, {}", short_date(visit.date), visit.list_name),
                    )
                    .clicked()
                {
                    self.chosen[side] = Some(visit.id);
                }
            }
        });
    }
}

fn explain(ui: &mut Ui, look: Look, file: &ProgressFile, comparison: &Comparison, trend: &Trend) {
    let alone = file.visits.len() == 1;
    caption(ui, look, if alone { "One visit so far" } else { "What changed" });
    ui.label(if alone {
        "Assess again in three or four months, with the same prompts and microphone.".to_owned()
    } else {
        comparison.words()
    });
    let (scorer, later) = (&file.art.scorer, &comparison.visits[1].visit);
    let in_trend = trend
        .cautions
        .iter()
        .filter(|_| comparison.cautions.is_empty())
        .map(|caution| format!("Over all visits: {caution}"));
    let changes = comparison.cautions.iter().cloned().chain(in_trend).filter(|_| !alone);
    for caution in changes.chain(scorer.cautions(&file.client, later.date)) {
        ui.label(look.warning(caution).small());
    }
    let scored = if file.rescored { "Every visit was scored again from its recordings. " } else { "" };
    let left_out = if trend.left_out > 0 {
        format!(", and leave out {} with other prompts", trend.left_out)
    } else {
        String::new()
    };
    let charts = format!("The charts use the {} prompts that the visits share{left_out}.", trend.prompts);
    ui.label(look.muted(format!("{scored}{charts} The map {}", scorer.about())).small());
}
