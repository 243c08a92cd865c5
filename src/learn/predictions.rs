//! What the classifier believes, kept apart from the labels.

use serde::{Deserialize, Serialize};

use super::Outlook;
use crate::project::{ItemId, LabelId, Labeling};

/// A label that a classifier expects for an item.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub label: LabelId,
    /// The calibrated chance that the label is right.
    pub confidence: f32,
}

impl Prediction {
    /// Whether it is more likely right than wrong. Anything less is only a guess.
    pub fn is_likely(self) -> bool {
        self.confidence >= 0.5
    }
}

/// A belief for each item, by item number.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Predictions {
    /// The likeliest label, whether or not the item has one already.
    pub likeliest: Vec<Option<Prediction>>,
    /// The chance that the item's label, or its prediction where it has none, is wrong.
    pub doubt: Vec<f32>,
    /// Nothing until there is evidence for one.
    pub outlook: Option<Outlook>,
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

    /// The item's label, or else the likeliest one.
    pub fn label_or_prediction(&self, item: ItemId, labeling: &Labeling) -> Option<LabelId> {
        labeling.label(item).or_else(|| Some(self.likeliest(item, labeling)?.label))
    }

    /// For a labelled item, another label that it looks more like. A kind of its label, or a label
    /// that its own is a kind of, does not dispute it.
    pub fn suggestion(&self, item: ItemId, labeling: &Labeling) -> Option<LabelId> {
        let (held, likeliest) = (labeling.label(item)?, self.likeliest(item, labeling)?.label);
        let labels = labeling.labels();
        (!labels.is_within(likeliest, held) && !labels.is_within(held, likeliest))
            .then_some(likeliest)
    }

    /// The chance that what the item shows is wrong. It is 1 for an item that no plan knows yet.
    pub fn doubt(&self, item: ItemId) -> f32 {
        self.doubt.get(item.index()).copied().unwrap_or(1.0)
    }

    /// Takes another classifier's predictions, by item, for the items that have no label. They claim
    /// no more than ours, since only ours allow for classes that have no label yet.
    pub fn overlay(&mut self, theirs: &[Option<Prediction>], labeling: &Labeling) {
        for (item, &theirs) in (0..self.likeliest.len()).map(ItemId::from_index).zip(theirs) {
            let Some(theirs) = theirs.filter(|_| labeling.get(item).is_none()) else { continue };
            let label =
                labeling.labels().current(theirs.label).filter(|&it| !labeling.rejects(item, it));
            if let Some(label) = label {
                let confidence = theirs.confidence.min(1.0 - self.doubt(item));
                self.replace(item, Some(Prediction { label, confidence }));
            }
        }
    }

    pub(super) fn replace(&mut self, item: ItemId, prediction: Option<Prediction>) {
        self.likeliest[item.index()] = prediction;
        self.doubt[item.index()] = prediction.map_or(1.0, |it| 1.0 - it.confidence);
    }

    /// The labelled items whose label is more likely wrong than right, most doubtful first. A label
    /// that the person has stood by is not among them.
    pub fn likely_mistakes(&self, labeling: &Labeling) -> Vec<ItemId> {
        let mut mistakes: Vec<ItemId> = (labeling.labelled())
            .filter(|&(item, held)| {
                !held.is_confirmed
                    && self.doubt(item) > 0.5
                    && self.suggestion(item, labeling).is_some()
            })
            .map(|(item, _)| item)
            .collect();
        mistakes.sort_by(|&a, &b| self.doubt(b).total_cmp(&self.doubt(a)));
        mistakes
    }
}
