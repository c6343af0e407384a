//! A drawing as an SVG or a PNG. The PNG is the SVG rendered, with the embedded typefaces.

use std::io;
use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use resvg::tiny_skia::{ColorU8, Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use super::lettering::{BASELINE_DROP, typefaces};
use super::{Align, Color, Drawing, Point, Rect, Shape, Typefaces, hexagon_corners};

/// Sharp on a dense screen and in print.
const PIXELS_PER_POINT: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    Png,
    Svg,
}

impl PictureFormat {
    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            _ => None,
        }
    }
}

impl Drawing {
    pub fn write(&self, format: PictureFormat, file: &mut dyn io::Write) -> io::Result<()> {
        match format {
            PictureFormat::Png => file.write_all(&self.render(PIXELS_PER_POINT)?.encode_png()?),
            PictureFormat::Svg => file.write_all(self.svg()?.as_bytes()),
        }
    }

    fn svg(&self) -> io::Result<String> {
        let [width, height] = self.size;
        let shapes: Vec<String> = self.shapes.iter().map(element).collect::<io::Result<_>>()?;
        Ok(format!(
            "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' width='{width}' \
             height='{height}' viewBox='0 0 {width} {height}' font-family='{}' stroke-linejoin='round'>\n\
             <rect width='100%' height='100%' {}/>\n{}\n</svg>\n",
            Typefaces::CSS_FAMILIES,
            paint("fill", self.background),
            shapes.join("\n")
        ))
    }

    pub(super) fn render(&self, pixels_per_point: f32) -> io::Result<Pixmap> {
        let typefaces = usvg::FontdbResolver::new(|| {
            let mut database = fontdb::Database::new();
            for bytes in typefaces() {
                database.load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
            }
            database
        });
        let resolvers = usvg::Resolvers { font: &typefaces, ..Default::default() };
        let tree = usvg::Tree::from_str(&self.svg()?, &Default::default(), &resolvers).map_err(io::Error::other)?;
        let [width, height] = self.size.map(|points| (points * pixels_per_point) as usize);
        let mut pixmap = blank(width, height)?;
        resvg::render(&tree, Transform::from_scale(pixels_per_point, pixels_per_point), &mut pixmap.as_mut());
        Ok(pixmap)
    }
}

fn blank(width: usize, height: usize) -> io::Result<Pixmap> {
    Pixmap::new(width as u32, height as u32)
        .ok_or_else(|| io::Error::other(format!("a picture cannot be {width} by {height} pixels")))
}

fn element(shape: &Shape) -> io::Result<String> {
    Ok(match shape {
        Shape::Rect { rect, corner_radius, fill } => {
            format!("<rect {} rx='{corner_radius:.2}' {}/>", bounds(*rect), paint("fill", *fill))
        }
        Shape::Hexagon { centre, radius, fill } => {
            format!("<polygon points='{}' {}/>", list(&hexagon_corners(*centre, *radius)), paint("fill", *fill))
        }
        Shape::Polygon { corners, fill } => format!("<polygon points='{}' {}/>", list(corners), paint("fill", *fill)),
        Shape::Ellipse { centre: [x, y], radii: [rx, ry], fill } => {
            format!("<ellipse cx='{x:.2}' cy='{y:.2}' rx='{rx:.2}' ry='{ry:.2}' {}/>", paint("fill", *fill))
        }
        Shape::Line { points, width, color } => {
            format!(
                "<polyline points='{}' fill='none' stroke-width='{width:.2}' {}/>",
                list(points),
                paint("stroke", *color)
            )
        }
        Shape::Text { at: [x, y], align, font, text } => format!(
            "<text x='{x:.2}' y='{:.2}' font-size='{}' font-weight='{}' text-anchor='{}' {}>{}</text>",
            y + font.size * BASELINE_DROP,
            font.size,
            if font.bold { "bold" } else { "normal" },
            match align {
                Align::Left => "start",
                Align::Centre => "middle",
                Align::Right => "end",
            },
            paint("fill", font.color),
            text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_barred_from_xml, " ")
        ),
        Shape::Wash { rect, color: Color([red, green, blue, _]), columns, opacities } => {
            let mut image = blank(*columns, opacities.len() / columns)?;
            for (pixel, &opacity) in image.pixels_mut().iter_mut().zip(opacities) {
                *pixel = ColorU8::from_rgba(*red, *green, *blue, opacity).premultiply();
            }
            let png = BASE64_STANDARD.encode(image.encode_png()?);
            format!("<image {} preserveAspectRatio='none' xlink:href='data:image/png;base64,{png}'/>", bounds(*rect))
        }
    })
}

fn is_barred_from_xml(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

fn bounds(rect: Rect) -> String {
    format!("x='{:.2}' y='{:.2}' width='{:.2}' height='{:.2}'", rect.left, rect.top, rect.width(), rect.height())
}

fn list(points: &[Point]) -> String {
    points.iter().map(|[x, y]| format!("{x:.2},{y:.2}")).collect::<Vec<_>>().join(" ")
}

fn paint(part: &str, Color([red, green, blue, alpha]): Color) -> String {
    let color = format!("{part}='#{red:02x}{green:02x}{blue:02x}'");
    if alpha == u8::MAX { color } else { format!("{color} {part}-opacity='{:.3}'", f32::from(alpha) / 255.0) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::Font;

    const WHITE: Color = Color::hex(0xffffff);
    const RED: Color = Color::hex(0xff0000);

    fn saved_png(drawing: &Drawing) -> Pixmap {
        let mut bytes = Vec::new();
        drawing.write(PictureFormat::Png, &mut bytes).unwrap();
        Pixmap::decode_png(&bytes).unwrap()
    }

    #[test]
    fn every_shape_lands_where_it_was_drawn() {
        let mut drawing = Drawing::new([120.0, 20.0], WHITE);
        drawing.rect(Rect::around([10.0, 10.0], [10.0; 2]), 2.0, RED);
        drawing.hexagon([30.0, 10.0], 6.0, RED);
        drawing.disc([50.0, 10.0], 6.0, RED);
        drawing.line([[65.0, 10.0], [75.0, 10.0]], 4.0, RED);
        drawing.polygon([[115.0, 4.0], [119.0, 14.0], [112.0, 14.0]], RED);
        let rect = Rect::around([90.0, 10.0], [10.0; 2]);
        drawing.shapes.push(Shape::Wash { rect, color: RED, columns: 2, opacities: vec![255; 4] });

        let picture = saved_png(&drawing);
        let green_at = |x: u32| picture.pixel(2 * x, 20).unwrap().green();
        assert_eq!([10, 30, 50, 70, 90, 115].map(green_at), [0; 6]);
        assert_eq!([20, 40, 60, 80, 110].map(green_at), [255; 5]);
    }

    #[test]
    fn phonetic_letters_musical_signs_and_markup_are_drawn_as_text() {
        for text in ["ɝ", "♯", "<&>"] {
            let mut drawing = Drawing::new([80.0, 40.0], WHITE);
            drawing.text([40.0, 20.0], Align::Centre, Font::bold(24.0, RED), text);
            let inked = saved_png(&drawing).pixels().iter().filter(|pixel| pixel.green() < 128).count();
            assert!(inked > 50, "{text} inked {inked} pixels");
        }
    }

    #[test]
    fn the_format_follows_the_name_in_any_case() {
        let formats = ["a.PNG", "a.svg", "a.jpg", "a"].map(|name| PictureFormat::of(Path::new(name)));
        assert_eq!(formats, [Some(PictureFormat::Png), Some(PictureFormat::Svg), None, None]);
    }
}
