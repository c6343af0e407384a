//! The Map section: training a map on the corpus, and what came of it.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Rect, Ui};

use super::{Dialog, StudioScreen, counted};
use crate::draw::{MapArt, units_with_hits};
use crate::features::FeatureSet;
use crate::formats::vmap;
use crate::live::studio::{Job, Overview};
use crate::live::{Action, Query, download_size, portable};
use crate::maps::{Map, MapKind};
use crate::records::Id;
use crate::ui::layout::{LIST_ITEM_HEIGHT, beside, caption, card, invitation, list_item, rows, split_row};
use crate::ui::widgets::{primary_button, switch};
use crate::ui::{Stage, canvas};

#[derive(Default)]
pub(super) struct MapSection {
    pub shown: Option<Id>,
    features: Option<FeatureSet>,
    art: Query<Id, Option<MapArt>>,
}

impl StudioScreen {
    pub(super) fn show_maps(&mut self, ui: &mut Ui, area: Rect, stage: &mut Stage, overview: &Overview) {
        let (look, maps) = (stage.look, &overview.corpus.maps);
        let shown = maps.iter().find(|map| Some(map.id) == self.maps.shown).or(maps.first()).map(|map| map.id);
        let (left, right) = beside(area, look, 260.0 * look.scale);
        card(ui, look, "training", left, |ui| {
            self.show_training(ui, stage, overview);
            if !maps.is_empty() {
                ui.add_space(10.0 * look.scale);
                caption(ui, look, "Maps of this corpus");
            }
            rows(ui, "maps", LIST_ITEM_HEIGHT * look.scale, maps.len(), |ui, index| {
                if list_item(ui, look, Some(maps[index].id) == shown, &maps[index].name, "").clicked() {
                    self.maps.shown = Some(maps[index].id);
                }
            });
        });
        card(ui, look, "map", right, |ui| match shown {
            Some(id) => self.show_map(ui, stage, id),
            None => {
                let words = "A map that is trained on your own language and microphone knows them far better than a built-in one.";
                invitation(ui, look, "No map yet", words, |_| ());
            }
        });
    }

    fn show_training(&mut self, ui: &mut Ui, stage: &Stage, overview: &Overview) {
        let (look, session) = (stage.look, &*stage.session);
        let slots: Vec<_> =
            overview.corpus.kept().map(|take| &take.slot).filter(|slot| !slot.emotion.is_empty()).collect();
        let speakers = slots.iter().map(|slot| slot.person).collect::<HashSet<_>>().len();
        let emotions = slots.iter().map(|slot| &slot.emotion).collect::<HashSet<_>>().len();
        caption(ui, look, "A new map");
        ui.label(format!(
            "From {} by {}, in {}.",
            counted(slots.len(), "kept take"),
            counted(speakers, "speaker"),
            counted(emotions, "emotion")
        ));
        let features =
            self.maps.features.unwrap_or(if session.has_encoder() { FeatureSet::Neural } else { FeatureSet::Acoustic });
        let kinds = [(FeatureSet::Acoustic, "Standard", ""), (FeatureSet::Neural, "Neural", "")];
        ui.horizontal(|ui| self.maps.features = switch(ui, look, features, &kinds).or(self.maps.features));
        ui.label(
            look.muted(match (features, session.has_encoder()) {
                (FeatureSet::Neural, true) => {
                    "It listens with a speech model, and is usually right more often.".to_owned()
                }
                (FeatureSet::Neural, false) => format!(
                    "It is usually right more often. Its speech model ({}) is downloaded if it is not here yet.",
                    download_size()
                ),
                _ => "It listens to melody, pace, loudness and timbre, and needs no download.".to_owned(),
            })
            .small(),
        );
        let button = primary_button(look, "Train a map on this corpus").min_size(egui::vec2(0.0, 34.0 * look.scale));
        if ui.add_enabled(emotions > 1, button).clicked() {
            self.job = Some(Job::train(session, overview.corpus.plan.id, features));
        }
        if emotions < 2 {
            ui.label(look.warning("It needs takes of two emotions or more.").small());
        }
    }

    fn show_map(&mut self, ui: &mut Ui, stage: &mut Stage, id: Id) {
        let (look, clerk) = (stage.look, stage.session.clerk());
        let art = self.maps.art.get(clerk, id, |records, id| {
            // It is gone for a moment before the list of maps knows.
            let path = Some(records.map_path(id)).filter(|path| path.exists());
            Ok(path.map(vmap::read).transpose()?.map(|map| MapArt::new(Arc::new(map))))
        });
        let Some(Some(art)) = art.as_deref() else { return };
        let (name, (headline, detail)) = (portable(&clerk.records().map_path(id)), score_in_words(&art.map));
        split_row(
            ui,
            |ui| drop(ui.label(look.bold(headline, 17.0))),
            |ui| {
                if stage.session.map_in_use(MapKind::Emotion) == name {
                    ui.label("✓ In use");
                } else {
                    if ui.add(primary_button(look, "Use this map")).clicked() {
                        stage.act(Action::ChooseMap(MapKind::Emotion, name));
                    }
                    if ui.button("Delete…").clicked() {
                        self.dialog = Some(Dialog::DeleteMap(id));
                    }
                }
            },
        );
        ui.label(look.muted(detail));
        let words = "The map’s units, each with its emotion and its number of takes";
        canvas::draw(ui, look, ui.available_size(), words, |pen, _| units_with_hits(pen, art));
    }
}

fn score_in_words(map: &Map) -> (String, String) {
    let Some(score) = map.card().score else {
        return (
            "No score".to_owned(),
            "A score takes two named speakers or more, so that some can be left out of training.".to_owned(),
        );
    };
    let caution = match score.interval {
        _ if score.speakers < 5 => format!("With only {} speakers, this is a rough figure.", score.speakers),
        Some([low, high]) => format!("The true figure is likely between {low:.0} and {high:.0} %."),
        None => String::new(),
    };
    let chance = 100.0 / map.labels().len() as f32;
    (
        format!("{:.0} % right on voices it had not heard", score.mean_recall),
        format!("The mean over the emotions, where guessing gets {chance:.0} %. {caution}"),
    )
}
