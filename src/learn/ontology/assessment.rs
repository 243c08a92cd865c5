//! How well a classifier does on labels that it was not shown.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::project::{ItemId, LabelId, LabelTree, Labeling};

/// How many predictions were right, out of how many.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HitCount {
    pub right: usize,
    pub total: usize,
}

impl HitCount {
    /// Nothing if there was no prediction.
    pub fn accuracy(self) -> Option<f32> {
        (self.total > 0).then(|| self.right as f32 / self.total as f32)
    }
}

/// A sparse confusion matrix whose cells list their items.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assessment {
    /// By true label, then by predicted label.
    rows: BTreeMap<LabelId, BTreeMap<LabelId, Vec<ItemId>>>,
}

impl Assessment {
    /// Takes items with their true and their predicted label. "Sedan" is right for an item that
    /// is only known to be a car, and falls on the diagonal.
    pub fn new(
        outcomes: impl IntoIterator<Item = (ItemId, LabelId, LabelId)>,
        tree: &LabelTree,
    ) -> Self {
        let mut assessment = Self::default();
        for (item, truth, predicted) in outcomes {
            let column = if tree.is_within(predicted, truth) { truth } else { predicted };
            assessment.rows.entry(truth).or_default().entry(column).or_default().push(item);
        }
        assessment
    }

    /// The cells that are not empty: true label, predicted label and items.
    pub fn cells(&self) -> impl Iterator<Item = (LabelId, LabelId, &[ItemId])> {
        self.rows.iter().flat_map(|(&truth, row)| {
            row.iter().map(move |(&predicted, items)| (truth, predicted, items.as_slice()))
        })
    }

    /// The items of one label that were taken for another, or for the same.
    pub fn cell(&self, truth: LabelId, predicted: LabelId) -> &[ItemId] {
        self.rows.get(&truth).and_then(|row| row.get(&predicted)).map_or(&[], Vec::as_slice)
    }

    /// A tally for each label that is some item's truth, by ascending number.
    pub fn labels(&self) -> impl Iterator<Item = (LabelId, HitCount)> {
        self.rows.iter().map(|(&label, row)| {
            let total = row.values().map(Vec::len).sum();
            (label, HitCount { right: self.cell(label, label).len(), total })
        })
    }

    /// Over all labels.
    pub fn overall(&self) -> HitCount {
        self.labels().fold(HitCount::default(), |sum, (_, tally)| HitCount {
            right: sum.right + tally.right,
            total: sum.total + tally.total,
        })
    }

    /// Held-out predictions against the seen and imported labels as they are now.
    pub fn of(held_out: impl IntoIterator<Item = (ItemId, LabelId)>, labeling: &Labeling) -> Self {
        let outcome = |(item, predicted)| {
            let held = labeling.get(item).filter(|held| held.source.is_vouched_for())?;
            let is_present = !labeling.removed().contains(item);
            Some((item, held.label, labeling.labels().current(predicted).filter(|_| is_present)?))
        };
        Self::new(held_out.into_iter().filter_map(outcome), labeling.labels())
    }
}
