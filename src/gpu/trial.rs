//! What the processor makes of two drawn pictures, which a GPU has to match before it is used.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::math::{dot, noise, squared_distance};
use crate::vision::{Extractor, Network, Picture, Segmentation};

/// The width and height of every network's input.
pub const SIDE: usize = 224;
/// The largest error relative to a row's length. It keeps the cosine above 0.9992.
const TOLERANCE: f32 = 0.04;
/// Long enough for a browser to optimise the code.
const WARMING_SECONDS: f64 = 0.15;

/// A picture as a network takes it: squashed to a square, in three bytes a pixel.
pub fn square(picture: &Picture) -> Picture {
    picture.resized(SIDE as u32, SIDE as u32)
}

/// What is to be described, and by which network.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub network: Network,
    /// Whether each picture comes with a mask, and gives a row for each of its regions.
    pub is_for_regions: bool,
}

impl Task {
    /// Whether there are kernels for it.
    pub fn suits_a_gpu(self) -> bool {
        match self.network {
            Network::Dinov2 => true,
            Network::Siglip | Network::MobileNet => !self.is_for_regions,
            Network::Gist => false,
        }
    }

    /// The trial pictures at these places of an endless row of them, with a mask for each if the task needs them.
    pub fn trial_pictures(self, places: Range<usize>) -> (Vec<Picture>, Vec<Segmentation>) {
        let (both, count) = ([soft_picture(), harsh_picture()], places.len());
        let pictures = places.map(|place| both[place % 2].clone());
        let mask = Segmentation::from_pixels(3, 2, b"aabacc");
        (pictures.collect(), vec![mask; if self.is_for_regions { count } else { 0 }])
    }
}

/// The processor's results for the trial pictures.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub task: Task,
    pub rows: Vec<Vec<f32>>,
    /// On one core.
    pub seconds_per_picture: f64,
}

impl Trial {
    /// Runs and times the task's network, which `extractor` holds. The task must suit a GPU.
    pub fn new(task: Task, extractor: &mut Extractor) -> Self {
        let (began, (pictures, masks)) = (Instant::now(), task.trial_pictures(0..2));
        let mut trial = Self { task, rows: Vec::new(), seconds_per_picture: f64::INFINITY };
        while trial.rows.is_empty() || began.elapsed().as_secs_f64() < WARMING_SECONDS {
            trial.rows.clear();
            for (index, picture) in pictures.iter().enumerate() {
                let start = Instant::now();
                let rows = extractor.describe_items(picture, masks.get(index));
                trial.rows.extend(rows.expect("the network has a map"));
                trial.seconds_per_picture =
                    trial.seconds_per_picture.min(start.elapsed().as_secs_f64());
            }
        }
        trial
    }

    /// Whether these are the rows of the trial pictures at these places, but for rounding.
    pub fn is_matched_by(&self, found: &[Vec<f32>], places: Range<usize>) -> bool {
        let is_close = |(found, expected): (&Vec<f32>, &Vec<f32>)| {
            found.len() == expected.len()
                && squared_distance(found, expected) < TOLERANCE.powi(2) * dot(expected, expected)
        };
        let each = self.rows.len() / 2;
        let expected = self.rows.iter().cycle().skip(places.start * each);
        found.len() == places.len() * each && found.iter().zip(expected).all(is_close)
    }
}

/// Blobs of colour, like a photograph out of focus.
fn soft_picture() -> Picture {
    let rgb = noise(9, 9 * 3, 1).mapv(|value| (127.0 + 127.0 * value) as u8);
    square(&Picture::new(9, 9, rgb.into_iter().collect()))
}

/// Flat black and white beside saturated noise, which drive a network's values to their largest.
fn harsh_picture() -> Picture {
    let is_bright = |((y, column), &value): ((usize, usize), &f32)| match y < SIDE / 2 {
        true => column < SIDE * 3 / 2,
        false => value > 0.0,
    };
    let noise = noise(SIDE, SIDE * 3, 2);
    let rgb = noise.indexed_iter().map(|value| u8::MAX * u8::from(is_bright(value)));
    Picture::new(SIDE as u32, SIDE as u32, rgb.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_is_forgiven() {
        let task = Task { network: Network::Gist, is_for_regions: false };
        let trial = Trial::new(task, &mut Extractor::new(task.network, &mut &b""[..]).unwrap());
        let right = Vec::from_iter(trial.rows.iter().cycle().take(5).cloned());
        let with_last = |change: fn(f32) -> f32| {
            let last = Vec::from_iter(right[4].iter().copied().map(change));
            trial.is_matched_by(&[&right[..4], &[last]].concat(), 0..5)
        };
        assert!(with_last(|value| value * 1.01));
        assert!(!with_last(|value| value * 1.1) && !with_last(|_| 0.0) && !with_last(|_| f32::NAN));
        assert!(trial.is_matched_by(&right[1..], 1..5));
        assert!(!trial.is_matched_by(&right[1..], 0..4) && !trial.is_matched_by(&right[..4], 0..5));
    }
}
