//! What the classifier believes, kept apart from the labels.

use serde::{Deserialize, Serialize};

use crate::project::{ItemId, LabelId, Labeling};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub label: LabelId,
    /// The calibrated chance that the label is right.
    pub confidence: f32,
}

/// A belief for each item, by item number.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Predictions {
    /// The likeliest label, whether or not the item has one already.
    pub likeliest: Vec<Option<Prediction>>,
    /// The chance that the item's label, or its prediction where it has none, is wrong.
    pub doubt: Vec<f32>,
}

impl Predictions {
    /// The item's likeliest label, as far as it still holds: the log may have moved on since.
    pub fn likeliest(&self, item: ItemId, labeling: &Labeling) -> Option<Prediction> {
        let prediction = (*self.likeliest.get(item.index())?)?;
        let label = labeling.labels().current(prediction.label)?;
        (!labeling.rejects(item, label)).then_some(Prediction { label, ..prediction })
    }

    /// The prediction for an item that has no label.
    pub fn get(&self, item: ItemId, labeling: &Labeling) -> Option<Prediction> {
        self.likeliest(item, labeling).filter(|_| labeling.get(item).is_none())
    }

    pub fn label_or_prediction(&self, item: ItemId, labeling: &Labeling) -> Option<LabelId> {
        labeling.label(item).or_else(|| Some(self.likeliest(item, labeling)?.label))
    }

    pub fn doubt(&self, item: ItemId) -> f32 {
        self.doubt.get(item.index()).copied().unwrap_or(1.0)
    }

    pub(super) fn replace(&mut self, item: ItemId, prediction: Option<Prediction>) {
        self.likeliest[item.index()] = prediction;
        self.doubt[item.index()] = prediction.map_or(1.0, |it| 1.0 - it.confidence);
    }

    /// The labelled items whose label is more likely wrong than right, most doubtful first.
    pub fn likely_mistakes(&self, labeling: &Labeling) -> Vec<ItemId> {
        let labels = labeling.labels();
        let disputed = |item, held| {
            self.likeliest(item, labeling).is_some_and(|Prediction { label, .. }| {
                !labels.is_within(label, held) && !labels.is_within(held, label)
            })
        };
        let mut mistakes: Vec<ItemId> = (labeling.labelled())
            .filter(|&(item, held)| self.doubt(item) > 0.5 && disputed(item, held.label))
            .map(|(item, _)| item)
            .collect();
        mistakes.sort_by(|&a, &b| self.doubt(b).total_cmp(&self.doubt(a)));
        mistakes
    }
}
