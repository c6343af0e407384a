//! The bar along the top: the source, its level, and Freeze, Save and Settings.

use egui::{Button, Layout, Popup, Rect, Ui, vec2};

use super::theme::{Look, color32};
use super::widgets::{meter, primary_button, row_in};
use super::{Files, Opening, Outcome, SourceRequest, SourceState, Sources};
use crate::draw::PictureFormat;
use crate::live::{Action, Session};

const SAVED_FORMS: [(&str, Files); 4] = [
    ("Picture (PNG)", Files::NewPicture(PictureFormat::Png)),
    ("Picture for print (SVG)", Files::NewPicture(PictureFormat::Svg)),
    ("Table of pitch and vowels (CSV)", Files::NewFramesTable),
    ("Table of utterances (CSV)", Files::NewUtterancesTable),
];

pub(super) fn show(
    ui: &mut Ui,
    bar: Rect,
    look: Look,
    session: &Session,
    sources: Option<&Sources>,
    outcome: &mut Outcome,
) {
    let scale = look.scale;
    // The board below has a margin of its own.
    let bar = bar.shrink2(vec2(10.0 * scale, 0.0)).translate(vec2(0.0, 5.0 * scale));
    let mut ui = row_in(ui, "toolbar", bar, Layout::left_to_right);
    ui.spacing_mut().interact_size.y = 32.0 * scale;
    ui.spacing_mut().button_padding = vec2(14.0, 6.0) * scale;
    if !look.palette.dark {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = color32(look.palette.card);
    }
    ui.add_space(14.0 * scale);
    ui.label(look.bold("voicemap", 19.0));
    ui.add_space(14.0 * scale);
    if let Some(sources) = sources {
        sources.input_picker(&mut ui, look, outcome);
        ui.add_space(4.0 * scale);
    }
    meter(&mut ui, look, session.hearing());
    if let Some(SourceState::Played(path)) = sources.map(|sources| &sources.state)
        && ui.button("Play again").clicked()
    {
        outcome.requests.push(SourceRequest::Play(path.clone()));
    }

    ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
        if ui.button("Settings").clicked() {
            outcome.opening = Some(Opening::Settings);
        }
        save_menu(ui, outcome);
        let (button, action) = match session.scrub_s() {
            Some(_) => (primary_button(look, "Resume"), Action::Resume),
            None => (Button::new("Freeze"), Action::Freeze),
        };
        if ui.add(button.min_size(vec2(80.0 * scale, 0.0))).clicked() {
            outcome.actions.push(action);
        }
    });
}

/// Opening it freezes the picture, so that what is saved is what the user saw.
fn save_menu(ui: &mut Ui, outcome: &mut Outcome) {
    let button = ui.button("Save…");
    if button.clicked() {
        outcome.actions.push(Action::Freeze);
    }
    Popup::menu(&button).gap(4.0).style(egui::style::StyleModifier::default()).show(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (name, files) in SAVED_FORMS {
            if ui.selectable_label(false, name).clicked() {
                outcome.browse(files);
            }
        }
    });
}
