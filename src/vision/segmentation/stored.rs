//! A segmentation as it is stored: small numbers, which take a byte or two each.

use serde::{Deserialize, Serialize};

use super::Segmentation;

#[derive(Serialize, Deserialize)]
pub struct Stored {
    width: u32,
    height: u32,
    /// Each run's length and region.
    runs: Vec<(u32, u32)>,
}

impl From<Segmentation> for Stored {
    fn from(segmentation: Segmentation) -> Self {
        let runs = segmentation.lengths().map(|(length, run)| (length, run.region)).collect();
        Self { width: segmentation.width, height: segmentation.height, runs }
    }
}

impl TryFrom<Stored> for Segmentation {
    type Error = &'static str;

    fn try_from(Stored { width, height, runs }: Stored) -> Result<Self, Self::Error> {
        let pixels = runs.iter().try_fold(0, |sum: u32, &(length, _)| sum.checked_add(length));
        let fit_rows = runs.iter().all(|(length, _)| (1..=width).contains(length));
        if runs.is_empty() || !fit_rows || pixels.is_none() || pixels != width.checked_mul(height) {
            return Err("The stored regions do not cover their image.");
        }
        let lengths = runs.into_iter().map(|(length, region)| (length as usize, region));
        Ok(Self::from_runs(width, height, lengths))
    }
}
