//! Paints the test window without a graphics card, for the manual's pictures and for looking at a screen.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use egui::epaint::{ImageData, Primitive, Vertex};
use egui::{ColorImage, Context, FullOutput, Pos2, Rect, TextureId, TexturesDelta, pos2};

/// The textures that the window has sent.
#[derive(Clone, Default)]
pub struct Camera(Arc<Mutex<HashMap<TextureId, ColorImage>>>);

impl egui_kittest::TestRenderer for Camera {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        let mut textures = self.0.lock().unwrap();
        for (id, changes) in delta.set.drain() {
            for change in changes {
                let ImageData::Color(patch) = change.image;
                let Some([left, top]) = change.pos else {
                    textures.insert(id, (*patch).clone());
                    continue;
                };
                let whole = textures.get_mut(&id).unwrap();
                for (row, pixels) in patch.pixels.chunks(patch.width()).enumerate() {
                    let start = (top + row) * whole.width() + left;
                    whole.pixels[start..][..pixels.len()].copy_from_slice(pixels);
                }
            }
        }
        delta.free.clear();
    }
}

impl Camera {
    pub fn picture(&self, context: &Context, output: &FullOutput) -> image::RgbImage {
        let (textures, scale) = (self.0.lock().unwrap(), output.pixels_per_point);
        let whole = context.content_rect() * scale;
        let mut picture = image::RgbImage::new(whole.width() as u32, whole.height() as u32);
        for clipped in context.tessellate(output.shapes.clone(), scale) {
            let Primitive::Mesh(mesh) = clipped.primitive else { continue };
            for corners in mesh.indices.chunks(3) {
                let corners = [0, 1, 2].map(|corner| mesh.vertices[corners[corner] as usize]);
                let corners = corners.map(|corner| Vertex { pos: corner.pos * scale, ..corner });
                triangle(
                    &mut picture,
                    (clipped.clip_rect * scale).intersect(whole),
                    corners,
                    &textures[&mesh.texture_id],
                );
            }
        }
        picture
    }
}

fn triangle(picture: &mut image::RgbImage, clip: Rect, corners: [Vertex; 3], texture: &ColorImage) {
    let [a, b, c] = corners.map(|corner| corner.pos);
    let side = |from: Pos2, to: Pos2, at: [f64; 2]| {
        f64::from(to.x - from.x) * (at[1] - f64::from(from.y)) - f64::from(to.y - from.y) * (at[0] - f64::from(from.x))
    };
    let (area, bounds) = (side(a, b, [c.x.into(), c.y.into()]), Rect::from_points(&[a, b, c]).intersect(clip));
    let color_at = |shares: [f32; 3]| {
        let mix = |value: &dyn Fn(&Vertex) -> f32| (0..3).map(|n| shares[n] * value(&corners[n])).sum::<f32>();
        let texel = sample(texture, pos2(mix(&|corner| corner.uv.x), mix(&|corner| corner.uv.y)));
        [0, 1, 2, 3].map(|n| mix(&|corner| corner.color[n].into()) * texel[n] / 255.0)
    };
    // Most pixels are in triangles of one colour, and mixing it for each would take minutes in a test build.
    let is_flat = corners.iter().all(|corner| (corner.uv, corner.color) == (corners[0].uv, corners[0].color));
    let flat = is_flat.then(|| color_at([1.0, 0.0, 0.0]));
    for y in bounds.top() as u32..bounds.bottom().ceil() as u32 {
        for x in bounds.left() as u32..bounds.right().ceil() as u32 {
            // Just off the centre, so that a pixel on an edge belongs to one triangle only.
            let at = [f64::from(x) + 0.50013, f64::from(y) + 0.50007];
            let shares = [side(b, c, at) / area, side(c, a, at) / area, side(a, b, at) / area];
            if shares[0] >= 0.0 && shares[1] >= 0.0 && shares[2] >= 0.0 && area != 0.0 {
                let [red, green, blue, alpha] = flat.unwrap_or_else(|| color_at(shares.map(|share| share as f32)));
                let (under, through) = (&mut picture.get_pixel_mut(x, y).0, 1.0 - alpha / 255.0);
                let over = |own: f32, under: u8| (own + f32::from(under) * through + 0.5) as u8;
                *under = [over(red, under[0]), over(green, under[1]), over(blue, under[2])];
            }
        }
    }
}

/// Between the four nearest texels.
fn sample(texture: &ColorImage, at: Pos2) -> [f32; 4] {
    let [x, y] =
        [0, 1].map(|axis| (at[axis] * texture.size[axis] as f32 - 0.5).clamp(0.0, (texture.size[axis] - 1) as f32));
    let row = |y: f32, part: usize| {
        let [left, right] = [x.floor(), x.ceil()].map(|x| f32::from(texture[(x as usize, y as usize)][part]));
        egui::lerp(left..=right, x.fract())
    };
    [0, 1, 2, 3].map(|part| egui::lerp(row(y.floor(), part)..=row(y.ceil(), part), y.fract()))
}
