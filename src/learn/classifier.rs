//! Predicts the label whose members' mean is nearest.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, ArrayView2};

use super::{Prediction, Predictions};
use crate::math::product;
use crate::project::{ItemId, LabelId, Labeling};

const SHARPNESS: f32 = 15.0;

pub fn predict(embedding: ArrayView2<f32>, labeling: &Labeling) -> Predictions {
    let mut sums: BTreeMap<LabelId, Array1<f32>> = BTreeMap::new();
    for (item, held) in labeling.labelled().filter(|(item, _)| item.index() < embedding.nrows()) {
        *sums.entry(held.label).or_insert_with(|| Array1::zeros(embedding.ncols())) +=
            &embedding.row(item.index());
    }
    let mut means = Array2::zeros((embedding.ncols(), sums.len()));
    for (mut mean, sum) in means.columns_mut().into_iter().zip(sums.values()) {
        mean.assign(&(sum / sum.dot(sum).sqrt().max(f32::EPSILON)));
    }
    let mut predictions = Predictions::default();
    for (index, scores) in product(embedding, means.view()).rows().into_iter().enumerate() {
        let item = ItemId::from_index(index);
        let odds = || {
            (sums.keys().zip(scores))
                .filter(|(label, _)| !labeling.rejects(item, **label))
                .map(|(&label, score)| (label, (SHARPNESS * score).exp()))
        };
        let total: f32 = odds().map(|(_, odds)| odds).sum();
        let best = odds().max_by(|a, b| a.1.total_cmp(&b.1));
        let held = labeling.label(item).or(best.map(|best| best.0));
        predictions.doubt.push(
            odds().find(|odds| Some(odds.0) == held).map_or(1.0, |odds| 1.0 - odds.1 / total),
        );
        predictions
            .likeliest
            .push(best.map(|(label, odds)| Prediction { label, confidence: odds / total }));
    }
    predictions
}
