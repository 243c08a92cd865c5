//! A box's place in its picture.

use serde::{Deserialize, Serialize};

use crate::vision::Bounds;

/// How much of its surroundings a crop shows on each side, as a share of the box's longer side.
const CROP_MARGIN: f32 = 0.1;

/// In pixels of the picture as displayed, from its top left corner. No value is ever NaN.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Eq for Rect {}

impl Rect {
    /// The one with these opposite corners.
    pub fn between(a: [f32; 2], b: [f32; 2]) -> Self {
        let [x, y] = [0, 1].map(|axis| a[axis].min(b[axis]));
        Self { x, y, width: (a[0] - b[0]).abs(), height: (a[1] - b[1]).abs() }
    }

    /// Left, top, right and bottom.
    pub fn edges(self) -> [f32; 4] {
        [self.x, self.y, self.x + self.width, self.y + self.height]
    }

    /// The part that lies in a picture of this size, if any does.
    pub fn clipped(self, [width, height]: [u32; 2]) -> Option<Self> {
        let ([left, top, right, bottom], [width, height]) =
            (self.edges(), [width as f32, height as f32]);
        // A box that needs no clipping keeps its very numbers.
        let rect = match left >= 0.0 && top >= 0.0 && right <= width && bottom <= height {
            true => self,
            false => {
                let inside = |x: f32, y: f32| [x.clamp(0.0, width), y.clamp(0.0, height)];
                Self::between(inside(left, top), inside(right, bottom))
            }
        };
        (rect.width > 0.0 && rect.height > 0.0).then_some(rect)
    }

    /// How far the edge that differs most lies from the other's.
    pub fn distance(self, other: Self) -> f32 {
        self.edges()
            .into_iter()
            .zip(other.edges())
            .fold(0.0, |most, (a, b)| (a - b).abs().max(most))
    }

    /// The pixels of its crop, where a picture of the `full` size has been decoded at another.
    pub fn crop(self, full: [u32; 2], decoded: [u32; 2]) -> Bounds {
        let (edges, margin) = (self.edges(), CROP_MARGIN * self.width.max(self.height));
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let scale = decoded[axis] as f32 / full[axis] as f32;
            let start = (((edges[axis] - margin) * scale) as u32).min(decoded[axis] - 1);
            let end = ((edges[axis + 2] + margin) * scale).ceil() as u32;
            (start, end.clamp(start + 1, decoded[axis]) - start)
        });
        Bounds { x, y, width, height }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::math::seeded_cases(256))]
        #[test]
        fn a_crop_holds_its_box_and_stays_in_the_picture(
            corners in prop::array::uniform4(-50.0_f32..350.0),
            decoded in prop::array::uniform2(1_u32..400),
        ) {
            let rect = Rect::between([corners[0], corners[1]], [corners[2], corners[3]]);
            let Some(rect) = rect.clipped([300, 200]) else { return Ok(()) };
            let Bounds { x, y, width, height } = rect.crop([300, 200], decoded);
            prop_assert!(width > 0 && height > 0 && x + width <= decoded[0] && y + height <= decoded[1]);
            let [left, _, right, _] = rect.edges().map(|edge| edge * decoded[0] as f32 / 300.0);
            prop_assert!(x as f32 <= left + 1e-3 && (x + width) as f32 >= right - 1e-3);
        }
    }
}
