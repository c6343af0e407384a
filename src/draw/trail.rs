//! A bright dot, and the fading line of where it has just been.

use super::{Color, Drawing, Palette, Point, between, distance};

/// How long a trail takes to fade.
pub const TRAIL_S: f32 = 2.0;

/// Emotion readings come a few times a second, and the dot glides from one to the next in this time.
pub const GLIDE_S: f32 = 0.18;
/// A line is drawn in pieces of this many points, each with its own width and opacity.
const PIECE_POINTS: usize = 6;

#[derive(Clone, Copy)]
pub struct TrailPoint {
    pub at: Point,
    pub age_s: f32,
}

/// Draws `points`, oldest first, joining those that are at most `join_s` apart.
pub fn trail(drawing: &mut Drawing, points: &[TrailPoint], join_s: f32, dot_radius: f32, palette: &Palette) {
    for run in points.chunk_by(|older, newer| older.age_s - newer.age_s <= join_s) {
        let mut run = run.to_vec();
        // A voice that rests would tie the line in knots.
        run.dedup_by(|point, kept| distance(point.at, kept.at) < dot_radius * 0.4);
        let run = rounded(&rounded(&run));
        for start in (0..run.len().saturating_sub(1)).step_by(PIECE_POINTS - 1) {
            let piece = &run[start..run.len().min(start + PIECE_POINTS)];
            let life = (1.0 - piece[piece.len() - 1].age_s / TRAIL_S).max(0.0);
            let line: Vec<_> = piece.iter().map(|point| point.at).collect();
            drawing.line(line, dot_radius * (0.14 + 0.34 * life), palette.text.faded(0.95 * life));
        }
    }
}

pub fn dot(drawing: &mut Drawing, at: Point, radius: f32, color: Color, opacity: f32, palette: &Palette) {
    let (ring, core) =
        if palette.dark { (Color::WHITE, color) } else { (palette.text, color.towards(Color::WHITE, 0.8)) };
    for (reach, strength) in [(2.3, 0.1), (1.65, 0.18)] {
        drawing.disc(at, radius * reach, Color::WHITE.faded(strength * opacity));
    }
    drawing.disc(at, radius * 1.12, ring.faded(opacity));
    drawing.disc(at, radius * 0.78, core.faded(opacity));
}

/// Chaikin's corner cutting. The ends stay where they are.
fn rounded(run: &[TrailPoint]) -> Vec<TrailPoint> {
    let cuts = run.windows(2).flat_map(|pair| {
        [0.25, 0.75].map(|share| TrailPoint {
            at: between(pair[0].at, pair[1].at, share),
            age_s: pair[0].age_s + (pair[1].age_s - pair[0].age_s) * share,
        })
    });
    run.first().copied().into_iter().chain(cuts).chain(run.last().copied().filter(|_| run.len() > 1)).collect()
}
