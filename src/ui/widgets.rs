//! The controls that the screens share. All of them work by mouse alone, since DAWs swallow keys.

use egui::{Align, Button, ComboBox, Id, Layout, Rect, Response, RichText, Role, Sense, Stroke, Ui};
use egui::{UiBuilder, WidgetInfo, vec2};

use super::theme::{Look, color32};
use crate::live::{Hearing, METER_STEPS, Problem};

/// Lays out a row of controls in a rectangle.
pub fn row_in(ui: &mut Ui, name: &str, rect: Rect, layout: fn(Align) -> Layout) -> Ui {
    ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(layout(Align::Center)))
}

/// The button for the obvious next step.
pub fn primary_button<'a>(look: Look, text: &str) -> Button<'a> {
    Button::new(look.bold(text, 13.0).color(color32(look.palette.card))).fill(color32(look.palette.accent))
}

/// A few choices side by side, each with its value, its name and a hint. Returns the one that was clicked.
pub fn switch<T: Copy + PartialEq>(ui: &mut Ui, look: Look, current: T, choices: &[(T, &str, &str)]) -> Option<T> {
    let palette = look.palette;
    let track = egui::Frame::new().fill(color32(palette.well)).corner_radius(8.0 * look.scale).inner_margin(2.0);
    let backwards = ui.layout().prefer_right_to_left();
    let mut clicked = None;
    let segments = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.y = 2.0;
        ui.spacing_mut().interact_size.y = 24.0 * look.scale;
        ui.visuals_mut().selection.bg_fill =
            color32(if palette.dark { palette.line.towards(palette.text, 0.1) } else { palette.card });
        for index in 0..choices.len() {
            let (value, name, hint) = choices[if backwards { choices.len() - 1 - index } else { index }];
            let text = if value == current { RichText::new(name) } else { look.muted(name) };
            let response = ui.add(Button::selectable(value == current, text));
            if response.clicked() {
                clicked = Some(value);
            }
            if !hint.is_empty() {
                response.on_hover_text(hint);
            }
        }
    };
    let size = vec2(ui.available_width(), 28.0 * look.scale);
    ui.allocate_ui_with_layout(size, *ui.layout(), |ui| track.show(ui, segments));
    clicked
}

/// A drop-down list called `name`, which shows `current`.
pub fn picker(ui: &mut Ui, name: &str, current: &str, width: f32, list: impl FnOnce(&mut Ui)) -> Response {
    let chevron = |ui: &Ui, rect: Rect, visuals: &egui::style::WidgetVisuals, _| {
        let (centre, reach) = (rect.center(), rect.width() * 0.25);
        let points = [vec2(-reach, -reach / 2.0), vec2(0.0, reach / 2.0), vec2(reach, -reach / 2.0)];
        ui.painter().line(points.map(|offset| centre + offset).into(), visuals.fg_stroke);
    };
    let combo = ComboBox::from_id_salt(name).selected_text(current).width(width).truncate().icon(chevron);
    let list = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        list(ui);
    };
    let size = vec2(width, ui.spacing().interact_size.y);
    let placed =
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| combo.show_ui(ui, list).response);
    placed.inner.accessible_name(name)
}

pub fn text_field(ui: &mut Ui, look: Look, name: &str, text: &mut String) -> Response {
    field(ui, look, name, egui::TextEdit::singleline(text))
}

/// The same for one that has a hint, or several lines.
pub fn field(ui: &mut Ui, look: Look, name: &str, field: egui::TextEdit) -> Response {
    ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 5.0) * look.scale)).accessible_name(name)
}

/// Filled to `share` of its width.
pub fn bar(look: Look, share: f32) -> egui::ProgressBar {
    egui::ProgressBar::new(share).fill(color32(look.palette.accent)).desired_height((8.0 * look.scale).round())
}

/// The input level in steps. When the sound clips, they all turn red, and a notice says so in words.
pub fn meter(ui: &mut Ui, look: Look, hearing: Hearing) {
    const LOUD_STEPS: u8 = 2;
    let palette = look.palette;
    let (pitch, height) = (8.0 * look.scale, 18.0 * look.scale);
    let (rect, response) = ui.allocate_exact_size(vec2(pitch * f32::from(METER_STEPS), height), Sense::hover());
    let clipping = hearing.problem == Some(Problem::Clipping);
    for step in 0..METER_STEPS {
        let color = match (step < hearing.level_steps, clipping, step >= METER_STEPS - LOUD_STEPS) {
            (true, true, _) | (_, true, true) => palette.danger,
            (true, _, true) => palette.warning,
            (true, _, false) => palette.good,
            (false, ..) => palette.line,
        };
        let step = Rect::from_min_size(rect.min + vec2(pitch * f32::from(step), 0.0), vec2(pitch * 0.62, height));
        ui.painter().rect_filled(step, 2.0, color32(color));
    }
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Meter, true, format!("Level {} of {METER_STEPS}", hearing.level_steps))
    });
    response.on_hover_text("Input level");
}

/// Gives a screen reader the words for a drawn area.
pub fn describe(ui: &Ui, name: &str, rect: Rect, words: impl Fn() -> String) -> Response {
    let response = ui.interact(rect, Id::unique(name), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, words()));
    response
}

/// A disc with a sign in it, so that a notice's kind is not told by colour alone.
pub fn badge(ui: &mut Ui, look: Look, sign: &str, color: crate::draw::Color) {
    let (rect, _) = ui.allocate_exact_size(vec2(24.0, 24.0) * look.scale, Sense::hover());
    ui.painter().circle(rect.center(), rect.width() / 2.0, color32(color), Stroke::NONE);
    let font = egui::FontId::new((14.0 * look.scale).round(), super::theme::family(true));
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, sign, font, color32(look.palette.card));
}

/// A button that opens a list of things to do. Returns the one that was clicked.
pub fn menu<T: Clone>(ui: &mut Ui, name: &str, items: &[(T, impl AsRef<str>)]) -> Option<T> {
    let button = ui.add(Button::new(name).right_text("▾")).accessible_name(name);
    menu_under(&button, items)
}

pub fn menu_under<T: Clone>(button: &Response, items: &[(T, impl AsRef<str>)]) -> Option<T> {
    let mut clicked = None;
    egui::Popup::menu(button).gap(4.0).style(egui::style::StyleModifier::default()).show(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (item, name) in items {
            if ui.selectable_label(false, name.as_ref()).clicked() {
                clicked = Some(item.clone());
            }
        }
    });
    clicked
}
