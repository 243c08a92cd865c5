//! How well a classifier does on labels that it was not shown.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::sample::is_vouched_for;
use crate::learn::Predictions;
use crate::project::{ItemId, LabelId, LabelTree, Labeling};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub right: usize,
    pub total: usize,
}

impl Tally {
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

    pub fn cell(&self, truth: LabelId, predicted: LabelId) -> &[ItemId] {
        self.rows.get(&truth).and_then(|row| row.get(&predicted)).map_or(&[], Vec::as_slice)
    }

    /// A tally for each label that is some item's truth, by ascending number.
    pub fn labels(&self) -> impl Iterator<Item = (LabelId, Tally)> {
        self.rows.iter().map(|(&label, row)| {
            let total = row.values().map(Vec::len).sum();
            (label, Tally { right: self.cell(label, label).len(), total })
        })
    }

    pub fn overall(&self) -> Tally {
        self.labels().fold(Tally::default(), |sum, (_, tally)| Tally {
            right: sum.right + tally.right,
            total: sum.total + tally.total,
        })
    }
}

/// Both classifiers on the same seen and imported items, against the labels as they are now.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    pub ensemble: Assessment,
    pub ordinary: Assessment,
}

impl Comparison {
    /// The ordinary classifier needs no folds: its `predictions` already leave out each item's
    /// own label.
    pub fn new(
        held_out: &[(ItemId, LabelId)],
        predictions: &Predictions,
        labeling: &Labeling,
    ) -> Self {
        let tree = labeling.labels();
        let outcomes = |&(item, predicted): &(ItemId, LabelId)| {
            let held = labeling.get(item).filter(|held| is_vouched_for(held.source))?;
            let ordinary = (*predictions.likeliest.get(item.index())?)?.label;
            let outcome = |predicted| Some((item, held.label, tree.current(predicted)?));
            outcome(predicted).zip(outcome(ordinary))
        };
        let present = held_out.iter().filter(|(item, _)| !labeling.removed().contains(*item));
        let (ensemble, ordinary): (Vec<_>, Vec<_>) = present.filter_map(outcomes).unzip();
        Self {
            ensemble: Assessment::new(ensemble, tree),
            ordinary: Assessment::new(ordinary, tree),
        }
    }

    /// A tie goes to the ordinary classifier, which keeps up with every answer.
    pub fn ensemble_is_better(&self) -> bool {
        self.ensemble.overall().right > self.ordinary.overall().right
    }
}
