//! What the brush leaves on an image.

use serde::{Deserialize, Serialize};

/// The steps in one image width: finer than the pixels of any photograph.
const STEPS: f32 = 65_536.0;

/// The path of a round brush. Both coordinates and the radius are in units of the image's width,
/// from its top left corner, so a stroke fits the image at any size.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stroke {
    points: Vec<[i32; 2]>,
    radius: u32,
}

impl Stroke {
    /// One point makes a dot. Points may lie outside the image.
    pub fn new(points: &[[f32; 2]], radius: f32) -> Self {
        let fixed = |point: &[f32; 2]| point.map(|value| (value * STEPS).round() as i32);
        let mut points: Vec<_> = points.iter().map(fixed).collect();
        points.dedup();
        Self { points, radius: (radius * STEPS).round() as u32 }
    }

    /// In units of the image's width.
    pub fn points(&self) -> impl Iterator<Item = [f32; 2]> {
        self.points.iter().map(|point| point.map(|value| value as f32 / STEPS))
    }

    /// In units of the image's width.
    pub fn radius(&self) -> f32 {
        self.radius as f32 / STEPS
    }

    /// Whether any of the stroke's paint lies within `reach` of the point.
    pub fn is_near(&self, [x, y]: [f32; 2], reach: f32) -> bool {
        let ends = self.points().skip(1).chain(self.points().last());
        self.points().zip(ends).any(|([from_x, from_y], [to_x, to_y])| {
            let (along_x, along_y) = (to_x - from_x, to_y - from_y);
            let squared_length = (along_x * along_x + along_y * along_y).max(f32::MIN_POSITIVE);
            let share = ((x - from_x) * along_x + (y - from_y) * along_y) / squared_length;
            let share = share.clamp(0.0, 1.0);
            (from_x + share * along_x - x).hypot(from_y + share * along_y - y)
                <= self.radius() + reach
        })
    }
}
