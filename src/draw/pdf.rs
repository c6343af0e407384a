//! Drawings as the pages of a PDF, with their text as text.

use std::f32::consts::TAU;
use std::io;

use krilla::color::rgb;
use krilla::geom::{PathBuilder, Size, Transform};
use krilla::image::Image;
use krilla::metadata::Metadata;
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineJoin, Stroke};
use krilla::surface::Surface;
use krilla::text::{Font, TextDirection};

use super::lettering::{BASELINE_DROP, typefaces};
use super::{Align, Color, Drawing, Point, Rect, Shape, hexagon_corners};

/// Straight pieces in a quarter of a circle, which is smooth at the sizes on a page.
const ARC_STEPS: usize = 10;

pub fn write_pdf(pages: &[Drawing], title: &str, out: &mut dyn io::Write) -> io::Result<()> {
    let fonts: Option<Vec<Font>> = typefaces().into_iter().map(|bytes| Font::new(bytes.into(), 0)).collect();
    let fonts = fonts.ok_or_else(|| io::Error::other("the typefaces cannot be read"))?;
    let mut document = krilla::Document::new();
    document.set_metadata(Metadata::new().title(title.to_owned()).creator("voicemap".to_owned()));
    for drawing in pages {
        let size = PageSettings::from_wh(drawing.size[0], drawing.size[1]);
        let mut page = document.start_page_with(size.ok_or_else(|| io::Error::other("a page has no size"))?);
        let mut surface = page.surface();
        drawing.shapes.iter().for_each(|shape| draw(&mut surface, shape, &fonts));
    }
    out.write_all(&document.finish().map_err(|error| io::Error::other(format!("{error:?}")))?)
}

fn draw(surface: &mut Surface, shape: &Shape, fonts: &[Font]) {
    match shape {
        Shape::Rect { rect, corner_radius, fill } => {
            let radius = corner_radius.min(rect.width() / 2.0).min(rect.height() / 2.0);
            area(surface, &rounded(rect.shrink(radius, radius), [radius; 2]), *fill);
        }
        Shape::Ellipse { centre, radii, fill } => area(surface, &rounded(Rect::new(*centre, [0.0; 2]), *radii), *fill),
        Shape::Hexagon { centre, radius, fill } => area(surface, &hexagon_corners(*centre, *radius), *fill),
        Shape::Polygon { corners, fill } => area(surface, corners, *fill),
        Shape::Line { points, width, color } => {
            let Fill { paint, opacity, .. } = fill(*color);
            surface.set_fill(None);
            surface.set_stroke(Some(Stroke {
                paint,
                opacity,
                width: *width,
                line_join: LineJoin::Round,
                ..Stroke::default()
            }));
            trace(surface, points);
            surface.set_stroke(None);
        }
        Shape::Text { at: [x, y], align, font, text } => {
            let before = match align {
                Align::Left => 0.0,
                Align::Centre => 0.5,
                Align::Right => 1.0,
            };
            let mut start =
                krilla::geom::Point::from_xy(x - before * font.measure(text), y + font.size * BASELINE_DROP);
            surface.set_fill(Some(fill(font.color)));
            for (typeface, run, width) in font.runs(text) {
                surface.draw_text(start, fonts[typeface].clone(), font.size, &run, false, TextDirection::Auto);
                start.x += width;
            }
        }
        Shape::Wash { rect, color: Color([red, green, blue, _]), columns, opacities } => {
            let pixels = opacities.iter().flat_map(|&opacity| [*red, *green, *blue, opacity]).collect();
            let image = Image::from_rgba8(pixels, *columns as u32, (opacities.len() / columns) as u32);
            surface.push_transform(&Transform::from_translate(rect.left, rect.top));
            Size::from_wh(rect.width(), rect.height())
                .into_iter()
                .for_each(|size| surface.draw_image(image.clone(), size));
            surface.pop();
        }
    }
}

/// The outline of `core` grown by `radii`.
fn rounded(core: Rect, radii: [f32; 2]) -> Vec<Point> {
    let corners = [core.at(1.0, 1.0), core.at(0.0, 1.0), core.at(0.0, 0.0), core.at(1.0, 0.0)];
    let arc = |(quarter, [x, y]): (usize, Point)| {
        (0..=ARC_STEPS).map(move |step| {
            let angle = TAU / 4.0 * (quarter as f32 + step as f32 / ARC_STEPS as f32);
            [x + radii[0] * angle.cos(), y + radii[1] * angle.sin()]
        })
    };
    corners.into_iter().enumerate().flat_map(arc).collect()
}

fn fill(Color([red, green, blue, alpha]): Color) -> Fill {
    let opacity = NormalizedF32::new(f32::from(alpha) / 255.0).unwrap_or(NormalizedF32::ONE);
    Fill { paint: rgb::Color::new(red, green, blue).into(), opacity, ..Fill::default() }
}

fn area(surface: &mut Surface, corners: &[Point], color: Color) {
    surface.set_fill(Some(fill(color)));
    trace(surface, corners);
}

fn trace(surface: &mut Surface, points: &[Point]) {
    let mut path = PathBuilder::new();
    for (number, &[x, y]) in points.iter().enumerate() {
        if number == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.finish().iter().for_each(|path| surface.draw_path(path));
}
