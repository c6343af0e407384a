//! An assessment's result: the child's vowels on the reference map, and the figures beside it.

use egui::{Sense, Ui, vec2};

use super::Desk;
use super::group::GroupDialog;
use crate::draw::therapy::ScorerArt;
use crate::live::therapy::VisitFile;
use crate::practice::therapy::Tally;
use crate::records::prompt_lists::Kind;
use crate::records::visits::Item;
use crate::ui::Stage;
use crate::ui::canvas::{draw, figure, on_screen};
use crate::ui::dialogs::{button_row, dialog};
use crate::ui::layout::{above, beside, caption, card, invitation, scrolling, split_row};
use crate::ui::theme::Look;
use crate::ui::widgets::{primary_button, switch};

const KINDS: [(Kind, &str, &str); 3] =
    [(Kind::Vowel, "Vowels", ""), (Kind::Syllable, "Syllables", ""), (Kind::Word, "Words", "")];
const RATES_HINT: &str = "A dot is the share that landed as intended, and its bar the likely range (95 %).\n\
    Vowel space and centralization say how far apart a, i and u lie: a larger space and a lower ratio are further.";

#[derive(Default)]
pub(super) struct ResultTab {
    /// The kind of utterance that is drawn, where each has maps of its own.
    kind: Option<Kind>,
    shows_codings: bool,
    group: Option<GroupDialog>,
}

impl ResultTab {
    /// Returns the number of an item whose mark was clicked.
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, desk: &Desk, file: &VisitFile) -> Option<usize> {
        let (look, area) = (stage.look, ui.available_rect_before_wrap());
        if file.summary.overall.counted == 0 {
            let words = "Record the prompts under Takes, or import recordings under More.";
            card(ui, look, "empty", area, |ui| invitation(ui, look, "Nothing has been scored yet", words, |_| ()));
            return None;
        }
        let (top, bottom) = above(area, look, -92.0 * look.scale);
        let (left, right) = beside(top, look, top.width() * 0.47);
        let clicked = card(ui, look, "picture", left, |ui| self.picture(ui, look, file));
        card(ui, look, "rates", right, |ui| rates(ui, look, file));
        let (words, buttons) = beside(bottom, look, -220.0 * look.scale);
        card(ui, look, "speakers", words, |ui| {
            scrolling(ui, "speakers", |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                if !file.cautions.is_empty() {
                    ui.label(look.warning(file.cautions.join(" ")).small());
                }
                ui.label(look.muted(file.art.scorer.about()).small());
            });
        });
        card(ui, look, "buttons", buttons, |ui| {
            ui.centered_and_justified(|ui| {
                if ui.button("Compare with a group…").clicked() {
                    self.group = Some(GroupDialog::new(file));
                }
            });
        });
        self.group.take_if(|group| group.show(ui, stage, desk, file));
        if self.shows_codings {
            self.codings(ui, look, file);
        }
        clicked
    }

    fn shown_maps(&self, file: &VisitFile) -> Vec<usize> {
        let (art, items) = (&file.art, &file.assessment.items);
        let kind = self.kind.or(art.scorer.maps[art.main_map(items)].0);
        Some(art.scorer.maps_for(kind.unwrap_or(Kind::Word))).filter(|maps| !maps.is_empty()).unwrap_or(vec![0])
    }

    fn picture(&mut self, ui: &mut Ui, look: Look, file: &VisitFile) -> Option<usize> {
        let (scorer, items, map) = (&file.art.scorer, &file.assessment.items, self.shown_maps(file)[0]);
        if let Some(kind) = scorer.maps[map].0 {
            let kinds: Vec<_> = KINDS.into_iter().filter(|own| !scorer.maps_for(own.0).is_empty()).collect();
            let mut chosen = None;
            split_row(
                ui,
                |ui| chosen = switch(ui, look, kind, &kinds),
                |ui| self.shows_codings |= ui.button("Details").clicked(),
            );
            self.kind = chosen.or(self.kind);
        }
        let mut pen = look.pen(ui.available_size());
        let mut area = pen.whole();
        let key = area.cut_bottom(22.0 * look.scale);
        ScorerArt::draw_key(&mut pen, key);
        let marks = file.art.draw_marks(&mut pen, area, map, items, false);
        let origin =
            figure(ui, &format!("The map, with {} takes marked", marks.len()), &pen.drawing, Sense::hover()).rect.min;
        let mut clicked = None;
        for (number, rect) in marks {
            let words = format!("{}: {}", items[number].prompt.text, file.art.outcome_words(&items[number].outcome()));
            let response = ui.interact(on_screen(rect, origin), ui.scope_id().with(number), Sense::CLICK);
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &words));
            clicked = clicked.or(response
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .on_hover_text(words)
                .clicked()
                .then_some(number));
        }
        clicked
    }

    /// The three maps of a reference, each as it alone heard the takes.
    fn codings(&mut self, ui: &Ui, look: Look, file: &VisitFile) {
        let (maps, art, items) = (self.shown_maps(file), &file.art, &file.assessment.items);
        let mut done = false;
        done |= dialog(ui, look, "The three maps behind the score", 780.0, |ui| {
            ui.label(look.muted(
                "Each hears the spectrum in its own way, and the score is their vote. Your rulings do not count here.",
            ));
            ui.columns(maps.len(), |columns| {
                for (place, (ui, &map)) in columns.iter_mut().zip(&maps).enumerate() {
                    let own = items.iter().filter(|item| art.scorer.maps_for(item.prompt.kind) == maps);
                    let is_right = |item: &Item| Some(item.verdict()?.landings.get(place)?.heard == item.prompt.vowel);
                    let (tally, name) = (
                        Tally::of(own.filter_map(is_right)),
                        art.scorer.maps[map].1.feature_set().name().to_uppercase(),
                    );
                    caption(ui, look, &format!("{name}: {}", crate::draw::or_dash(tally.percent(), 0, " %")));
                    draw(ui, look, vec2(1.0, 0.88) * ui.available_width(), &format!("The {name} map"), |pen, area| {
                        art.draw_marks(pen, area, map, items, true);
                    });
                    ui.label(look.muted(tally.words()).small());
                }
            });
            button_row(ui, look, |ui| done |= ui.add(primary_button(look, "Done")).clicked());
        });
        self.shows_codings = !done;
    }
}

fn rates(ui: &mut Ui, look: Look, file: &VisitFile) {
    let (summary, remarks) = (&file.summary, file.summary.remarks().join("  ·  "));
    let foot = if remarks.is_empty() { 0.0 } else { 22.0 * look.scale };
    let space = summary.space_words().map(|(name, value)| format!("{name} {value}")).join(". ");
    let vowels = summary.vowels.iter().map(|own| {
        format!(
            " {}: {} of {} {}.",
            file.art.style(&own.vowel).text,
            own.tally.right,
            own.tally.counted,
            file.art.confusion_words(own)
        )
    });
    let words = format!("As intended: {}. {space}.{}", summary.overall.words(), vowels.collect::<String>());
    let size = ui.available_size() - vec2(0.0, foot);
    draw(ui, look, size, &words, |pen, area| file.art.draw_rates(pen, area, summary)).on_hover_text(RATES_HINT);
    if foot > 0.0 {
        ui.add(egui::Label::new(look.muted(remarks).small()).truncate());
    }
}
