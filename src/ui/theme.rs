//! The look of the widgets, made from the same palette and typefaces as the drawings.

use std::sync::Arc;

use egui::{Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Id, Margin, Shadow, Stroke};
use egui::{RichText, Style, TextStyle, Visuals, vec2};

use crate::draw::{Color, Palette, Pen, Typefaces};
use crate::live::Theme;

pub fn color32(Color([red, green, blue, alpha]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn family(bold: bool) -> FontFamily {
    if bold { FontFamily::Name("bold".into()) } else { FontFamily::Proportional }
}

/// The colours and sizes in force.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub palette: &'static Palette,
    pub scale: f32,
}

impl Look {
    pub fn new(theme: Theme, scale: f32) -> Self {
        Self { palette: if theme == Theme::Dark { &Palette::DARK } else { &Palette::LIGHT }, scale }
    }

    /// Makes this the look of `context`. Returns false the first time, when its typefaces will only be there for the
    /// next pass and nothing should be drawn.
    pub fn install(self, context: &Context) -> bool {
        let id = Id::unique("voicemap look");
        let before = context.data(|data| data.get_temp::<Self>(id));
        if before != Some(self) {
            context.data_mut(|data| data.insert_temp(id, self));
            context.all_styles_mut(|style| self.restyle(style));
        }
        if before.is_none() {
            context.set_fonts(fonts());
            context.request_repaint();
        }
        before.is_some()
    }

    pub fn bold(self, text: impl Into<String>, size: f32) -> RichText {
        RichText::new(text).font(FontId::new((size * self.scale).round(), family(true)))
    }

    pub fn muted(self, text: impl Into<String>) -> RichText {
        RichText::new(text).color(color32(self.palette.muted))
    }

    pub fn warning(self, text: impl Into<String>) -> RichText {
        RichText::new(text).color(color32(self.palette.warning))
    }

    pub fn pen(self, size: egui::Vec2) -> Pen<'static> {
        Pen::new(size.into(), self.palette, self.scale)
    }

    /// The plate that a dialog or a notice lies on.
    pub fn plate(self, margin: f32) -> egui::Frame {
        egui::Frame::new()
            .fill(color32(self.palette.card))
            .stroke(Stroke::new(1.0, color32(self.palette.line)))
            .corner_radius(12.0 * self.scale)
            .inner_margin(margin * self.scale)
            .shadow(self.shadow())
    }

    fn shadow(self) -> Shadow {
        let color = Color32::from_black_alpha(if self.palette.dark { 110 } else { 36 });
        Shadow { offset: [0, 6], blur: 24, spread: 0, color }
    }

    fn restyle(self, style: &mut Style) {
        let scale = self.scale;
        let font = |size: f32, bold| FontId::new((size * scale).round(), family(bold));
        style.text_styles = [
            (TextStyle::Small, font(12.0, false)),
            (TextStyle::Body, font(14.0, false)),
            (TextStyle::Monospace, font(14.0, false)),
            (TextStyle::Button, font(13.0, false)),
            (TextStyle::Heading, font(20.0, true)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(8.0, 8.0) * scale;
        style.spacing.button_padding = vec2(10.0, 4.0) * scale;
        style.spacing.interact_size = vec2(28.0, 28.0) * scale;
        style.spacing.menu_margin = Margin::from(6.0 * scale);
        style.spacing.icon_width = 16.0 * scale;
        style.spacing.icon_width_inner = 9.0 * scale;
        style.spacing.combo_height = 360.0 * scale;
        style.spacing.slider_rail_height = 6.0 * scale;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.visuals = self.visuals();
    }

    fn visuals(self) -> Visuals {
        let palette = self.palette;
        let mut visuals = if palette.dark { Visuals::dark() } else { Visuals::light() };
        let text = Stroke::new(1.5, color32(palette.text));
        let widgets = &mut visuals.widgets;
        for (widget, lift) in [
            (&mut widgets.noninteractive, 0.0),
            (&mut widgets.inactive, 0.0),
            (&mut widgets.hovered, 0.08),
            (&mut widgets.open, 0.08),
            (&mut widgets.active, 0.16),
        ] {
            widget.weak_bg_fill = color32(palette.well.towards(palette.text, lift));
            widget.bg_fill = color32(palette.line.towards(palette.text, lift));
            widget.bg_stroke = Stroke::NONE;
            widget.fg_stroke = text;
            widget.corner_radius = CornerRadius::from(7.0 * self.scale);
            widget.expansion = 0.0;
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, color32(palette.well));
        visuals.selection.bg_fill = color32(palette.card.towards(palette.accent, 0.3));
        visuals.selection.stroke = text;
        visuals.weak_text_color = Some(color32(palette.muted));
        visuals.panel_fill = color32(palette.window);
        visuals.extreme_bg_color = color32(palette.window);
        visuals.window_fill = color32(palette.card);
        visuals.window_stroke = Stroke::new(1.0, color32(palette.line));
        visuals.menu_corner_radius = CornerRadius::from(10.0 * self.scale);
        visuals.popup_shadow = self.shadow();
        visuals.handle_shape = egui::style::HandleShape::Circle;
        visuals.text_cursor.blink = false;
        visuals
    }
}

fn fonts() -> FontDefinitions {
    let Typefaces { regular, bold, signs } = Typefaces::embedded();
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [("regular", regular), ("bold", bold), ("signs", signs)] {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
    }
    for (family, weight) in [(family(false), "regular"), (FontFamily::Monospace, "regular"), (family(true), "bold")] {
        fonts.families.insert(family, vec![weight.to_owned(), "signs".to_owned()]);
    }
    fonts
}
