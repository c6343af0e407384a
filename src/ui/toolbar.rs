//! The bar along the top: the tabs, the source, its level, and Freeze, Save and Settings.

use egui::{Button, Layout, Rect, Ui, vec2};

use super::layout::on_window;
use super::theme::color32;
use super::widgets::{menu_under, meter, primary_button, row_in};
use super::{Errand, Opening, Outcome, SourceRequest, SourceState, Stage, Tab};
use crate::draw::PictureFormat;
use crate::live::Action;

const SAVED_FORMS: [(Errand, &str); 4] = [
    (Errand::NewPicture(PictureFormat::Png), "Picture (PNG)"),
    (Errand::NewPicture(PictureFormat::Svg), "Picture for print (SVG)"),
    (Errand::NewFramesTable, "Table of pitch and vowels (CSV)"),
    (Errand::NewUtterancesTable, "Table of utterances (CSV)"),
];

const TABS: [(Tab, &str); 5] = [
    (Tab::Live, "Live"),
    (Tab::Therapy, "Therapy"),
    (Tab::Emotions, "Emotions"),
    (Tab::Studio, "Studio"),
    (Tab::Lab, "Lab"),
];
/// In a narrower bar, the product's name makes way for the controls.
const ROOMY_WIDTH: f32 = 980.0;

pub(super) fn show(ui: &mut Ui, bar: Rect, stage: &mut Stage) {
    let (look, scale) = (stage.look, stage.look.scale);
    // The screen below has a margin of its own.
    let bar = bar.shrink2(vec2(10.0 * scale, 0.0)).translate(vec2(0.0, 5.0 * scale));
    let mut ui = row_in(ui, "toolbar", bar, Layout::left_to_right);
    on_window(&mut ui, look);
    if bar.width() > ROOMY_WIDTH * scale {
        ui.add_space(14.0 * scale);
        ui.label(look.bold("voicemap", 19.0));
        ui.add_space(10.0 * scale);
    }
    ui.scope(|ui| tabs(ui, stage));

    let Stage { session, sources, outcome, .. } = stage;
    ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
        if ui.button("Settings").clicked() {
            outcome.opening = Some(Opening::Settings);
        }
        if stage.tab == Tab::Live {
            save_menu(ui, outcome);
            let (button, action) = match session.scrub_s() {
                Some(_) => (primary_button(look, "Resume"), Action::Resume),
                None => (Button::new("Freeze"), Action::Freeze),
            };
            if ui.add(button.min_size(vec2(80.0 * scale, 0.0))).clicked() {
                outcome.actions.push(action);
            }
        }
        ui.add_space(4.0 * scale);
        match sources.map(|sources| &sources.state) {
            Some(SourceState::Played(path)) => {
                outcome.requests.extend(ui.button("Play again").clicked().then(|| SourceRequest::Play(path.clone())));
            }
            _ => meter(ui, look, session.hearing()),
        }
        if let Some(sources) = sources {
            sources.input_picker(ui, (ui.available_width() - 8.0 * scale).min(230.0 * scale), outcome);
        }
    });
}

fn tabs(ui: &mut Ui, stage: &mut Stage) {
    let look = stage.look;
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = 11.0 * look.scale;
    ui.visuals_mut().selection.bg_fill = color32(look.palette.window.towards(look.palette.accent, 0.26));
    for (tab, name) in TABS.into_iter().filter(|(tab, _)| *tab != Tab::Lab || stage.sources.is_some()) {
        let color = if tab == stage.tab { look.palette.text } else { look.palette.muted };
        if ui.add(Button::selectable(tab == stage.tab, look.bold(name, 14.0).color(color32(color)))).clicked() {
            stage.tab = tab;
            // The other screens go by the present.
            stage.outcome.actions.push(Action::Resume);
        }
    }
}

/// Opening it freezes the picture, so that what is saved is what the user saw.
fn save_menu(ui: &mut Ui, outcome: &mut Outcome) {
    let button = ui.button("Save…");
    if button.clicked() {
        outcome.actions.push(Action::Freeze);
    }
    menu_under(&button, &SAVED_FORMS).into_iter().for_each(|errand| outcome.browse(errand));
}
