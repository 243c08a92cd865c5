//! The pixels that a stroke covers: those whose centres lie within its radius of its path.

use std::ops::Range;

use crate::project::Stroke;

/// A stroke in pixels.
pub struct Brush {
    /// The ends of each straight piece, the upper one first.
    pieces: Vec<[[f32; 2]; 2]>,
    radius: f32,
    /// The heights that the whole stroke lies between.
    reach: Range<f32>,
    image_width: usize,
}

impl Brush {
    pub fn new(stroke: &Stroke, image_width: u32) -> Self {
        let scale = image_width as f32;
        let radius = stroke.radius() * scale;
        let points = || stroke.points().map(|point| point.map(|value| value * scale));
        // The first point is paired with itself, so that a lone one makes a dot.
        let pairs = points().take(1).chain(points()).zip(points());
        let (top, bottom) = points()
            .fold((f32::MAX, f32::MIN), |(top, bottom), [_, y]| (top.min(y), bottom.max(y)));
        Self {
            pieces: pairs.map(|(a, b)| if a[1] <= b[1] { [a, b] } else { [b, a] }).collect(),
            radius,
            reach: top - radius..bottom + radius,
            image_width: image_width as usize,
        }
    }

    /// The columns that it covers in one row. They may overlap.
    pub fn spans(&self, row: u32) -> impl Iterator<Item = Range<usize>> {
        let y = row as f32 + 0.5;
        let pieces = if self.reach.contains(&y) { &self.pieces[..] } else { &[] };
        let column = |x: f32| self.image_width.min((x + 0.5) as usize);
        (pieces.iter())
            .filter(move |[upper, lower]| upper[1] - self.radius < y && y < lower[1] + self.radius)
            .map(move |&piece| column(self.edge(piece, y, -1.0))..column(self.edge(piece, y, 1.0)))
            .filter(|span| !span.is_empty())
    }

    /// Where a piece that reaches height `y` ends there, on the left (-1) or on the right (1).
    fn edge(&self, [upper, lower]: [[f32; 2]; 2], y: f32, side: f32) -> f32 {
        let (across, down) = (lower[0] - upper[0], lower[1] - upper[1]);
        // How far along the piece the disc lies that reaches farthest: the one that touches the
        // piece's straight side at this height, or else one at an end.
        let along = if down > 0.0 {
            let rise = side * self.radius * across / across.hypot(down);
            ((y + rise - upper[1]) / down).clamp(0.0, 1.0)
        } else {
            f32::from(side * across > 0.0)
        };
        let offset = upper[1] + along * down - y;
        upper[0] + along * across + side * (self.radius.powi(2) - offset.powi(2)).max(0.0).sqrt()
    }
}
