//! Paints a drawing on the screen.

use std::sync::Arc;

use egui::{Align2, Color32, ColorImage, Context, FontId, Id, Pos2, Response, Role, Sense, Stroke, TextureHandle};
use egui::{TextureOptions, Ui, Vec2, WidgetInfo, pos2};

use super::theme::{Look, color32, family};
use crate::draw::{Align, Color, Drawing, Pen, Point, Rect, Shape, hexagon_corners};
use crate::formats::photo::Photo;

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

/// egui smooths an outline by offsetting its corners, which shoots a spike out of a very sharp one. A sliver is
/// therefore drawn with hard edges.
fn polygon(corners: Vec<Pos2>, fill: Color32) -> egui::Shape {
    let side = |n: usize| (corners[(n + 1) % corners.len()] - corners[n % corners.len()]).normalized();
    if (0..corners.len()).all(|n| side(n).dot(side(n + 1)) > -0.9) {
        return egui::Shape::convex_polygon(corners, fill, Stroke::NONE);
    }
    let mut mesh = egui::Mesh::default();
    corners.iter().for_each(|&corner| mesh.colored_vertex(corner, fill));
    (2..corners.len() as u32).for_each(|corner| mesh.add_triangle(0, corner - 1, corner));
    mesh.into()
}

/// Paints a drawing with its corner at `origin`. `name` tells its textures from those of other drawings on screen.
pub fn paint(ui: &Ui, name: &str, origin: Pos2, drawing: &Drawing) {
    let painter = ui.painter();
    let place = |point: Point| origin + Vec2::from(point);
    let mut shapes = Vec::new();
    let mut washes = 0;
    for run in drawing.shapes.chunk_by(|a, b| matches!((a, b), (Shape::Hexagon { .. }, Shape::Hexagon { .. }))) {
        shapes.push(match &run[0] {
            Shape::Rect { rect, corner_radius, fill } => {
                egui::Shape::rect_filled(on_screen(*rect, origin), *corner_radius, color32(*fill))
            }
            Shape::Hexagon { .. } => hexagons(run, origin, painter.pixels_per_point()),
            Shape::Polygon { corners, fill } => polygon(corners.iter().copied().map(place).collect(), color32(*fill)),
            Shape::Ellipse { centre, radii: [across, down], fill } if across == down => {
                egui::Shape::circle_filled(place(*centre), *across, color32(*fill))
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
                let texture = upload(ui.ctx(), Id::unique((name, washes)), wash_image(*color, *columns, opacities));
                washes += 1;
                let whole = egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                egui::Shape::image(texture, on_screen(*rect, origin), whole, Color32::WHITE)
            }
        });
    }
    painter.extend(shapes);
}

/// Gives a drawing of this size its place among the widgets, and `words` to a screen reader.
pub fn figure(ui: &mut Ui, words: &str, drawing: &Drawing, sense: Sense) -> Response {
    let (rect, response) = ui.allocate_exact_size(drawing.size.into(), sense);
    paint(ui, &format!("{:?}", response.id), rect.min, drawing);
    response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, words));
    response
}

/// The same for one that `content` draws now, on the area that it is given.
pub fn draw(ui: &mut Ui, look: Look, size: Vec2, words: &str, content: impl FnOnce(&mut Pen, Rect)) -> Response {
    let mut pen = look.pen(size);
    let area = pen.whole();
    content(&mut pen, area);
    figure(ui, words, &pen.drawing, Sense::hover())
}

/// Paints a photo as large as fits in `area`. One is on screen at a time.
pub fn photo(ui: &Ui, photo: &Arc<Photo>, area: egui::Rect) {
    let id = Id::unique("photo");
    let kept = ui.data(|data| data.get_temp::<(Arc<Photo>, TextureHandle)>(id));
    let texture = kept.filter(|(shown, _)| Arc::ptr_eq(shown, photo)).map_or_else(
        || {
            ui.ctx().load_texture(
                "photo",
                ColorImage::from_rgba_unmultiplied(photo.size, &photo.rgba),
                TextureOptions::LINEAR,
            )
        },
        |(_, texture)| texture,
    );
    let size = texture.size_vec2() * (area.size() / texture.size_vec2()).min_elem();
    egui::Image::new(&texture).corner_radius(10.0).paint_at(ui, egui::Rect::from_center_size(area.center(), size));
    ui.data_mut(|data| data.insert_temp(id, (photo.clone(), texture)));
}

/// The texture is kept in the context from one frame to the next.
fn upload(context: &Context, id: Id, image: ColorImage) -> egui::TextureId {
    let texture = match context.data(|data| data.get_temp::<TextureHandle>(id)) {
        Some(mut texture) => {
            texture.set(image, TextureOptions::LINEAR);
            texture
        }
        None => context.load_texture("wash", image, TextureOptions::LINEAR),
    };
    let texture_id = texture.id();
    context.data_mut(|data| data.insert_temp(id, texture));
    texture_id
}

fn wash_image(Color([red, green, blue, _]): Color, columns: usize, opacities: &[u8]) -> ColorImage {
    let shades: [Color32; 256] = std::array::from_fn(|opacity| color32(Color([red, green, blue, opacity as u8])));
    ColorImage::new(
        [columns, opacities.len() / columns],
        opacities.iter().map(|&opacity| shades[usize::from(opacity)]).collect(),
    )
}
