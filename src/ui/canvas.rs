//! Paints a drawing on the screen.

use egui::{Align2, Color32, ColorImage, FontId, Painter, Pos2, Stroke, TextureHandle, TextureOptions, Vec2, pos2};

use super::theme::{color32, family};
use crate::draw::{Align, Color, Drawing, Point, Rect, Shape, hexagon_corners};

/// Where a drawing's rectangle is on the screen, when the drawing's corner is at `origin`.
pub fn on_screen(rect: Rect, origin: Pos2) -> egui::Rect {
    egui::Rect::from_min_max(pos2(rect.left, rect.top), pos2(rect.right, rect.bottom)).translate(origin.to_vec2())
}

/// One mesh for a run of hexagons. A map has thousands, and as separate polygons they take most of a frame's time.
fn hexagons(run: &[Shape], origin: Pos2, pixels_per_point: f32) -> egui::Shape {
    // Each fades out over one pixel, between an inner and an outer ring of corners.
    let feather = 0.58 / pixels_per_point;
    let inside = (1..5).flat_map(|corner| [0, corner, corner + 1]);
    let rim = (0..6)
        .flat_map(|corner| [corner, corner + 6, (corner + 1) % 6, (corner + 1) % 6, corner + 6, (corner + 1) % 6 + 6]);
    let triangles: Vec<u32> = inside.chain(rim).collect();
    let mut mesh = egui::Mesh::default();
    mesh.reserve_vertices(12 * run.len());
    mesh.reserve_triangles(triangles.len() / 3 * run.len());
    for shape in run {
        let Shape::Hexagon { centre, radius, fill } = *shape else { continue };
        let first = mesh.vertices.len() as u32;
        mesh.indices.extend(triangles.iter().map(|corner| first + corner));
        for (radius, color) in [(radius - feather, color32(fill)), (radius + feather, egui::Color32::TRANSPARENT)] {
            hexagon_corners(centre, radius)
                .into_iter()
                .for_each(|at| mesh.colored_vertex(origin + Vec2::from(at), color));
        }
    }
    mesh.into()
}

/// Holds the textures of a drawing's washes from one frame to the next.
#[derive(Default)]
pub struct Canvas {
    textures: Vec<TextureHandle>,
}

impl Canvas {
    pub fn paint(&mut self, painter: &Painter, origin: Pos2, drawing: &Drawing) {
        let place = |point: Point| origin + Vec2::from(point);
        let mut shapes = Vec::new();
        let mut washes = 0;
        for run in drawing.shapes.chunk_by(|a, b| matches!((a, b), (Shape::Hexagon { .. }, Shape::Hexagon { .. }))) {
            shapes.push(match &run[0] {
                Shape::Rect { rect, corner_radius, fill } => {
                    egui::Shape::rect_filled(on_screen(*rect, origin), *corner_radius, color32(*fill))
                }
                Shape::Hexagon { .. } => hexagons(run, origin, painter.pixels_per_point()),
                Shape::Polygon { corners, fill } => {
                    let corners = corners.iter().copied().map(place).collect();
                    egui::Shape::convex_polygon(corners, color32(*fill), Stroke::NONE)
                }
                Shape::Ellipse { centre, radii, fill } => {
                    egui::Shape::ellipse_filled(place(*centre), radii.into(), color32(*fill))
                }
                Shape::Line { points, width, color } => {
                    egui::Shape::line(points.iter().copied().map(place).collect(), Stroke::new(*width, color32(*color)))
                }
                Shape::Text { at, align, font, text } => {
                    let anchor = match align {
                        Align::Left => Align2::LEFT_CENTER,
                        Align::Centre => Align2::CENTER_CENTER,
                        Align::Right => Align2::RIGHT_CENTER,
                    };
                    let color = color32(font.color);
                    let galley = painter.layout_no_wrap(text.clone(), FontId::new(font.size, family(font.bold)), color);
                    egui::Shape::galley(anchor.anchor_size(place(*at), galley.size()).min, galley, color)
                }
                Shape::Wash { rect, color, columns, opacities } => {
                    let texture = self.upload(painter, washes, wash_image(*color, *columns, opacities));
                    washes += 1;
                    let whole = egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                    egui::Shape::image(texture, on_screen(*rect, origin), whole, Color32::WHITE)
                }
            });
        }
        painter.extend(shapes);
    }

    fn upload(&mut self, painter: &Painter, index: usize, image: ColorImage) -> egui::TextureId {
        match self.textures.get_mut(index) {
            Some(texture) => texture.set(image, TextureOptions::LINEAR),
            None => self.textures.push(painter.ctx().load_texture("wash", image, TextureOptions::LINEAR)),
        }
        self.textures[index].id()
    }
}

fn wash_image(Color([red, green, blue, _]): Color, columns: usize, opacities: &[u8]) -> ColorImage {
    let shades: [Color32; 256] = std::array::from_fn(|opacity| color32(Color([red, green, blue, opacity as u8])));
    ColorImage::new(
        [columns, opacities.len() / columns],
        opacities.iter().map(|&opacity| shades[usize::from(opacity)]).collect(),
    )
}
