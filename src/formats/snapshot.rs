//! What exports read, and which labels they take from it.

use serde::{Deserialize, Serialize};

use crate::learn::{Prediction, Predictions};
use crate::project::{
    ImagePath, ItemId, Items, LabelId, LabelTree, Labeling, PATH_SEPARATOR, Source,
};

/// All that an export of whole images is made from.
#[derive(Debug, Clone, Copy)]
pub struct Snapshot<'a> {
    pub images: Items<'a>,
    pub labeling: &'a Labeling,
    pub predictions: &'a Predictions,
}

/// What an export holds beyond the labels that a person saw, imported or accepted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportOptions {
    pub inherited: bool,
    pub predictions: bool,
    /// The share of each class to set aside, in the exports that have splits. Zero makes no split.
    pub validation_share: f32,
    /// Labels deeper in the tree than this many levels give way to their ancestors.
    pub levels: Option<u8>,
}

impl ExportOptions {
    /// Every label and prediction, with no split.
    pub const EVERYTHING: Self =
        Self { inherited: true, predictions: true, validation_share: 0.0, levels: None };

    /// The label as this export writes it.
    pub fn cut(self, label: LabelId, labels: &LabelTree) -> LabelId {
        let Some(levels) = self.levels else { return label };
        let too_deep = labels.lineage(label).count().saturating_sub(usize::from(levels));
        labels.lineage(label).nth(too_deep).unwrap_or(label)
    }
}

/// What the manifests call a prediction, beside the names of [`Source`].
pub(super) const PREDICTED: &str = "predicted";

/// One path of one image, with what the selection lets through.
#[derive(Debug, Clone, Copy)]
pub(super) struct Row<'a> {
    pub item: ItemId,
    pub place: &'a ImagePath,
    pub label: Option<(LabelId, Source)>,
    /// Only for an image that has no label.
    pub prediction: Option<Prediction>,
}

impl Row<'_> {
    /// The label or else the prediction, and the name of where it came from.
    pub fn class(&self) -> Option<(LabelId, &'static str)> {
        let predicted = self.prediction.map(|prediction| (prediction.label, PREDICTED));
        self.label.map(|(label, source)| (label, source.name())).or(predicted)
    }
}

impl<'a> Snapshot<'a> {
    /// Every path of every image that was not removed, sorted by path and then by hash.
    pub(super) fn rows(&self, selection: ExportOptions) -> Vec<Row<'a>> {
        let cut = |label| selection.cut(label, self.labeling.labels());
        let mut rows = Vec::with_capacity(self.images.len());
        for item in self.images.ids().filter(|&item| !self.labeling.removed().contains(item)) {
            let label = (self.labeling.get(item))
                .map(|assignment| (cut(assignment.label), assignment.source))
                .filter(|&(_, source)| selection.inherited || source != Source::Inherited);
            let prediction = (self.predictions.get(item, self.labeling))
                .filter(|_| selection.predictions)
                .map(|exact| Prediction {
                    label: cut(exact.label),
                    confidence: rounded(exact.confidence),
                });
            let places = self.images.paths(item).iter();
            rows.extend(places.map(|place| Row { item, place, label, prediction }));
        }
        rows.sort_unstable_by_key(|row| (&row.place.path, &self.images.image(row.item).hash));
        rows
    }

    pub(super) fn name(&self, label: LabelId) -> &'a str {
        self.labeling.labels().name(label)
    }

    pub(super) fn hash(&self, item: ItemId) -> String {
        hex::encode(self.images.image(item).hash.0)
    }

    /// The labels above this one, from the top, such as `vehicle > car`.
    pub(super) fn ancestors(&self, label: LabelId) -> String {
        let lineage = self.labeling.labels().lineage(label).skip(1);
        let mut names: Vec<&str> = lineage.map(|ancestor| self.name(ancestor)).collect();
        names.reverse();
        names.join(PATH_SEPARATOR)
    }
}

pub(super) fn rounded(confidence: f32) -> f32 {
    (confidence * 10_000.0).round() / 10_000.0
}
