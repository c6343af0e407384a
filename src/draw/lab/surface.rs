//! Hits as a landscape: the map seen from above its lower right, with a hill where they gather.

use crate::draw::{Color, Pen, Point, Rect};
use crate::som::Lattice;

/// Facets along each side.
const FACETS: usize = 30;
/// Each hit is a Gaussian of this many unit spacings, or of a facet if that is more.
const SPREAD: f32 = 0.55;
/// Shares of the picture: how far the far edge lies to the right, how deep the ground is, and the highest hill.
const SLANT: f32 = 0.24;
const DEPTH: f32 = 0.52;
const HEIGHT: f32 = 0.46;

pub fn draw(pen: &mut Pen, area: Rect, lattice: Lattice, hits: &[f32], color: Color) {
    let extent = lattice.extent();
    let spread = SPREAD.max(extent[0].max(extent[1]) / FACETS as f32);
    let mut heights = [[0.0f32; FACETS + 1]; FACETS + 1];
    for (unit, count) in hits.iter().enumerate().filter(|(_, count)| **count > 0.0) {
        let [across, down] = [0, 1].map(|axis| -> [f32; FACETS + 1] {
            let place = |n: usize| (extent[axis] + 4.0 * spread) * n as f32 / FACETS as f32 - 2.0 * spread;
            std::array::from_fn(|n| {
                (-((place(n) - lattice.position(unit)[axis]) / spread).powi(2) / 2.0).max(-20.0).exp()
            })
        });
        for (row, down) in heights.iter_mut().zip(down) {
            row.iter_mut().zip(across).for_each(|(height, across)| *height += count * down * across);
        }
    }
    let highest = heights.as_flattened().iter().copied().fold(1e-6, f32::max);
    let height = |[column, row]: [usize; 2]| heights[row][column] / highest;
    let corner = |at: [usize; 2]| -> Point {
        let [across, down] = at.map(|n| n as f32 / FACETS as f32);
        area.at((1.0 - SLANT) * across + SLANT * (1.0 - down), 1.0 - DEPTH * (1.0 - down) - HEIGHT * height(at))
    };
    // From the back, so that near hills hide far ones.
    for (row, column) in (0..FACETS).flat_map(|row| (0..FACETS).map(move |column| (row, column))) {
        let places = [[column, row], [column + 1, row], [column + 1, row + 1], [column, row + 1]];
        let (corners, [a, b, c, d]) = (places.map(corner), places.map(height));
        let turn = |n: usize| corners[n][0] * corners[(n + 1) % 4][1] - corners[(n + 1) % 4][0] * corners[n][1];
        // A facet that faces away is hidden behind its own hill.
        if (0..4).map(turn).sum::<f32>() > 0.0 {
            let ground = pen.palette.well.towards(color, ((a + b + c + d) / 2.5).powf(0.7));
            // The light comes from the left.
            let slope = (b + c - a - d) * 1.1;
            let shade = if slope > 0.0 { Color::WHITE } else { Color::INK };
            pen.drawing.polygon(corners, ground.towards(shade, slope.abs().min(0.3)));
        }
    }
}
