//! From a file's coordinates to the picture as displayed, and back.

use serde::{Deserialize, Serialize};

use crate::decode::Orientation;
use crate::project::{Image, Rect};

/// The space that a file's boxes are in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Of the whole picture, which is 1 by 1 where coordinates are shares of it.
    pub size: [f64; 2],
    /// Upright, unless the boxes are on the pixels of a rotated photo as they are stored.
    pub orientation: Orientation,
    /// Whether pixels are numbered from one, and a box includes its last.
    pub is_one_based: bool,
}

impl Frame {
    pub fn displayed(size: [f64; 2], is_one_based: bool) -> Self {
        Self { size, orientation: Orientation::UPRIGHT, is_one_based }
    }

    /// Takes the left, top, right and bottom.
    pub fn to_rect(self, [left, top, right, bottom]: [f64; 4], image: &Image) -> Rect {
        let first = f64::from(u8::from(self.is_one_based));
        let mut spans = [[left - first, right], [top - first, bottom]];
        self.flip(&mut spans);
        let axes = if self.orientation.swaps_sides() { [1, 0] } else { [0, 1] };
        let [[x, width], [y, height]] = [0, 1].map(|axis| {
            let ([start, end], extent) = (spans[axes[axis]], self.size[axes[axis]]);
            [start, end - start].map(|it| (it * f64::from(image.size()[axis]) / extent) as f32)
        });
        Rect { x, y, width, height }
    }

    /// Gives the left, top, right and bottom.
    pub fn edges(self, rect: Rect, image: &Image) -> [f64; 4] {
        let shown = [[rect.x, rect.width], [rect.y, rect.height]].map(|it| it.map(f64::from));
        let axes = if self.orientation.swaps_sides() { [1, 0] } else { [0, 1] };
        let mut spans = [0, 1].map(|axis| {
            let ([start, length], extent) = (shown[axes[axis]], image.size()[axes[axis]]);
            [start, start + length].map(|it| it * self.size[axis] / f64::from(extent))
        });
        self.flip(&mut spans);
        let ([[left, right], [top, bottom]], first) =
            (spans, f64::from(u8::from(self.is_one_based)));
        [left + first, top + first, right, bottom]
    }

    /// The left, top, width and height, to so many decimal places.
    pub fn corner_and_size(self, rect: Rect, image: &Image, decimals: i32) -> [f64; 4] {
        let ([left, top, right, bottom], scale) = (self.edges(rect, image), 10_f64.powi(decimals));
        [left, top, right - left, bottom - top].map(|it| (it * scale).round() / scale)
    }

    fn flip(self, spans: &mut [[f64; 2]; 2]) {
        for axis in (0..2).filter(|&axis| self.orientation.flips()[axis]) {
            spans[axis] = [1, 0].map(|end| self.size[axis] - spans[axis][end]);
        }
    }
}
