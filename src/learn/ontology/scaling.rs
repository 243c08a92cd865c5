//! Puts a block of features on a common footing with the others.

use serde::{Deserialize, Serialize};

use crate::math::normalise;

/// Centres, evens out the spread of the features, and sets the length.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Scaling {
    mean: Vec<f32>,
    factors: Vec<f32>,
    length: f32,
}

impl Scaling {
    /// Scaled rows have the squared length `weight`. `standardisation` is as in [`super::Recipe`].
    pub fn fit(
        rows: impl Iterator<Item = impl AsRef<[f32]>>,
        standardisation: f32,
        weight: f32,
    ) -> Self {
        let (mut mean, mut scatter) = (Vec::new(), Vec::new());
        for (earlier, row) in rows.enumerate() {
            let (row, share) = (row.as_ref(), 1.0 / (earlier + 1) as f32);
            mean.resize(row.len(), 0.0);
            scatter.resize(row.len(), 0.0);
            // Welford's update.
            for ((mean, scatter), value) in mean.iter_mut().zip(&mut scatter).zip(row) {
                let deviation = value - *mean;
                *mean += share * deviation;
                *scatter += deviation * (value - *mean);
            }
        }
        let spreads = || scatter.iter().copied().map(f32::sqrt);
        let usual = (spreads().sum::<f32>() / mean.len() as f32).max(f32::EPSILON);
        let factor =
            |spread: f32| (standardisation * spread / usual + 1.0 - standardisation).recip();
        Self { factors: spreads().map(factor).collect(), mean, length: weight.sqrt() }
    }

    pub fn apply(&self, row: &mut [f32]) {
        for ((value, mean), factor) in row.iter_mut().zip(&self.mean).zip(&self.factors) {
            *value = (*value - mean) * factor;
        }
        normalise(row);
        row.iter_mut().for_each(|value| *value *= self.length);
    }
}
