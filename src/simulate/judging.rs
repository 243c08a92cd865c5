//! Predictions beside the truth.

use super::Annotator;
use crate::learn::Predictions;
use crate::project::{ItemId, Labeling};

/// For each unlabelled item with a prediction, its confidence and whether it is right.
pub fn judge_predictions(
    predictions: &Predictions,
    labeling: &Labeling,
    truth: &[usize],
) -> Vec<(f32, bool)> {
    let judge = |(index, &class): (usize, &usize)| {
        let found = predictions.get(ItemId::from_index(index), labeling)?;
        Some((found.confidence, Annotator::class_of(found.label, labeling.labels()) == class))
    };
    truth.iter().enumerate().filter_map(judge).collect()
}
