//! The few shapes that every map and chart is made of. Lengths are in points, and y runs down.

use super::Color;

pub type Point = [f32; 2];

/// The point that is `share` of the way from one point to another.
pub fn between(from: Point, to: Point, share: f32) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

pub fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub fn new([left, top]: Point, [width, height]: [f32; 2]) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn around([x, y]: Point, [width, height]: [f32; 2]) -> Self {
        Self::new([x - width / 2.0, y - height / 2.0], [width, height])
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        self.at(0.5, 0.5)
    }

    /// The point at these shares of the width and the height.
    pub fn at(self, across: f32, down: f32) -> Point {
        [self.left + self.width() * across, self.top + self.height() * down]
    }

    pub fn shrink(self, x: f32, y: f32) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right - x, bottom: self.bottom - y }
    }

    /// Takes a strip off the top and returns it.
    pub fn cut_top(&mut self, height: f32) -> Self {
        self.top += height;
        Self { top: self.top - height, bottom: self.top, ..*self }
    }

    pub fn cut_bottom(&mut self, height: f32) -> Self {
        self.bottom -= height;
        Self { top: self.bottom, bottom: self.bottom + height, ..*self }
    }

    pub fn cut_left(&mut self, width: f32) -> Self {
        self.left += width;
        Self { left: self.left - width, right: self.left, ..*self }
    }

    pub fn cut_right(&mut self, width: f32) -> Self {
        self.right -= width;
        Self { left: self.right, right: self.right + width, ..*self }
    }
}

/// Which part of a line of text lies at its point. Vertically it is always the middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f32,
    pub bold: bool,
    pub color: Color,
}

impl Font {
    pub fn regular(size: f32, color: Color) -> Self {
        Self { size, bold: false, color }
    }

    pub fn bold(size: f32, color: Color) -> Self {
        Self { size, bold: true, color }
    }

    /// A generous estimate, for leaving room.
    pub fn width_of(self, text: &str) -> f32 {
        text.chars().count() as f32 * self.size * if self.bold { 0.6 } else { 0.54 }
    }

    /// This font, made smaller if `text` would be wider than `width`.
    pub fn fitting(self, text: &str, width: f32) -> Self {
        Self { size: self.size.min((self.size * width / self.width_of(text)).floor().max(7.0)), ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Rect {
        rect: Rect,
        corner_radius: f32,
        fill: Color,
    },
    /// With a corner at the top; `radius` is from the centre to a corner.
    Hexagon {
        centre: Point,
        radius: f32,
        fill: Color,
    },
    /// Convex, with its corners clockwise.
    Polygon {
        corners: Vec<Point>,
        fill: Color,
    },
    Ellipse {
        centre: Point,
        radii: [f32; 2],
        fill: Color,
    },
    Line {
        points: Vec<Point>,
        width: f32,
        color: Color,
    },
    Text {
        at: Point,
        align: Align,
        font: Font,
        text: String,
    },
    /// One colour at an opacity that varies: rows of `columns` values from the top, stretched over `rect`.
    Wash {
        rect: Rect,
        color: Color,
        columns: usize,
        opacities: Vec<u8>,
    },
}

/// The corners of a [`Shape::Hexagon`], clockwise.
pub fn hexagon_corners([x, y]: Point, radius: f32) -> [Point; 6] {
    let (side, half) = (radius * 0.75_f32.sqrt(), radius / 2.0);
    [
        [x, y - radius],
        [x + side, y - half],
        [x + side, y + half],
        [x, y + radius],
        [x - side, y + half],
        [x - side, y - half],
    ]
}

/// Shapes on a background, the later over the earlier.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    pub size: [f32; 2],
    pub background: Color,
    pub shapes: Vec<Shape>,
}

impl Drawing {
    pub fn new(size: [f32; 2], background: Color) -> Self {
        Self { size, background, shapes: Vec::new() }
    }

    pub fn rect(&mut self, rect: Rect, corner_radius: f32, fill: Color) {
        self.shapes.push(Shape::Rect { rect, corner_radius, fill });
    }

    pub fn hexagon(&mut self, centre: Point, radius: f32, fill: Color) {
        self.shapes.push(Shape::Hexagon { centre, radius, fill });
    }

    pub fn polygon(&mut self, corners: impl Into<Vec<Point>>, fill: Color) {
        self.shapes.push(Shape::Polygon { corners: corners.into(), fill });
    }

    pub fn ellipse(&mut self, centre: Point, radii: [f32; 2], fill: Color) {
        self.shapes.push(Shape::Ellipse { centre, radii, fill });
    }

    pub fn disc(&mut self, centre: Point, radius: f32, fill: Color) {
        self.ellipse(centre, [radius; 2], fill);
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, width: f32, color: Color) {
        self.shapes.push(Shape::Line { points: points.into(), width, color });
    }

    pub fn text(&mut self, at: Point, align: Align, font: Font, text: impl Into<String>) {
        self.shapes.push(Shape::Text { at, align, font, text: text.into() });
    }
}
