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

    pub fn points(&self) -> impl Iterator<Item = [f32; 2]> {
        self.points.iter().map(|point| point.map(|value| value as f32 / STEPS))
    }

    pub fn radius(&self) -> f32 {
        self.radius as f32 / STEPS
    }
}
