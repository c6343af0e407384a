//! The list that a map is chosen from, wherever one can be.

use egui::Ui;

use super::widgets::picker;
use super::{Errand, Outcome};
use crate::catalog::SHIPPED_MAPS;
use crate::live::{Action, Session, portable};
use crate::maps::MapKind;

/// A map's name as users see it. `name` is what it was chosen by.
pub(super) fn title<'a>(name: &str, map: &'a crate::maps::Map) -> &'a str {
    SHIPPED_MAPS.iter().find(|shipped| shipped.name == name).map_or(&map.card().name, |shipped| shipped.title)
}

/// Chooses the session's map: a shipped one, one that was trained in the window, or a file.
pub(super) fn show(ui: &mut Ui, kind: MapKind, width: f32, session: &Session, outcome: &mut Outcome) {
    let (in_use, map) = (session.map_in_use(kind), &session.map(kind).map);
    let name = if kind == MapKind::Vowel { "Vowel map" } else { "Emotion map" };
    let response = picker(ui, name, title(in_use, map), width, |ui| {
        let shipped = SHIPPED_MAPS.iter().filter(|map| map.kind == kind).map(|map| (map.name.to_owned(), map.title));
        let (kept, records) = (session.kept_maps().unwrap_or_default(), session.clerk().records());
        let kept = kept.iter().filter(|map| map.kind == kind);
        for (name, title) in shipped.chain(kept.map(|map| (portable(&records.map_path(map.id)), map.name.as_str()))) {
            if ui.selectable_label(name == in_use, title).clicked() {
                outcome.actions.push(Action::ChooseMap(kind, name));
            }
        }
        ui.separator();
        if ui.selectable_label(false, "A map of your own…").clicked() {
            outcome.browse(Errand::Map(kind));
        }
    });
    response.on_hover_text(format!("Made from the voices of {}", map.card().speakers));
}
