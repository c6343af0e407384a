//! The Studio's first screen: the list of corpora, or how to begin one.

use std::sync::Arc;

use egui::Ui;

use super::plan_form::PlanForm;
use super::{Dialog, Errand, StudioScreen, counted};
use crate::live::Session;
use crate::records::corpora::{self, Plan};
use crate::ui::Stage;
use crate::ui::layout::{LIST_ITEM_HEIGHT, card, heading, invitation, list_item, rows};
use crate::ui::theme::Look;
use crate::ui::widgets::primary_button;

impl StudioScreen {
    pub(super) fn plans(&mut self, session: &Session) -> Option<Arc<Vec<Plan>>> {
        self.plans.get(session.clerk(), (), |records, ()| records.read(corpora::plans))
    }

    pub(super) fn show_corpora(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let (look, Some(plans)) = (stage.look, self.plans(stage.session)) else {
            return crate::ui::notices::awaiting_records(ui, stage, ui.available_rect_before_wrap());
        };
        if let (false, Some(latest)) = (std::mem::replace(&mut self.resumed, true), plans.first()) {
            self.open(Some(latest.id));
            return ui.ctx().request_repaint();
        }
        if plans.is_empty() {
            let words = "A corpus is a set of sentences, spoken in several emotions by several speakers. \
                         Record one, let listeners rate it, and train an emotion map on your own voices.";
            return card(ui, look, "begin", ui.available_rect_before_wrap(), |ui| {
                invitation(ui, look, "Record emotional speech", words, |ui| self.ways_to_begin(ui, look, &plans));
            });
        }
        heading(ui, look, None, "Corpora", |ui| self.ways_to_begin(ui, look, &plans));
        card(ui, look, "corpora", ui.available_rect_before_wrap(), |ui| {
            rows(ui, "corpora", LIST_ITEM_HEIGHT * look.scale, plans.len(), |ui, index| {
                let Plan { id, name, emotions, prompts, .. } = &plans[index];
                let note = format!("{}, {}", counted(emotions.len(), "emotion"), counted(prompts.len(), "prompt"));
                if list_item(ui, look, false, name, &note).clicked() {
                    self.open(Some(*id));
                }
            });
        });
    }

    fn ways_to_begin(&mut self, ui: &mut Ui, look: Look, plans: &[Plan]) {
        if ui.add(primary_button(look, "New corpus")).clicked() {
            self.dialog = Some(Dialog::Plan(Box::new(PlanForm::new(plans))));
        }
        if ui.button("Import recordings…").clicked() {
            self.ask_for(Errand::Import);
        }
    }
}
