//! What exports read, and which labels they take from it.

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::SplitRule;
use crate::learn::{Prediction, Predictions};
use crate::project::{
    ImagePath, ItemId, Items, LabelId, LabelTree, Labeling, PATH_SEPARATOR, Source,
};

/// All that an export of one collection is made from.
#[derive(Debug, Clone, Copy)]
pub struct Snapshot<'a> {
    pub images: Items<'a>,
    pub labeling: &'a Labeling,
    pub predictions: &'a Predictions,
}

/// The choices of an export. By default it holds the labels that a person saw, imported or accepted.
/// They are stored with the summary.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExportOptions {
    pub inherited: bool,
    pub predictions: bool,
    pub split: SplitRule,
    /// Labels deeper in the tree than this many levels give way to their ancestors.
    pub levels: Option<u8>,
    /// Whether to copy even the files that loaders would misread.
    pub keeps_bytes: bool,
    /// Whether a preview may stand in for an original that is out of reach.
    pub previews_will_do: bool,
    /// Whether a set of boxes is written without its images.
    pub leaves_out_images: bool,
}

impl ExportOptions {
    /// Every label and prediction.
    pub const EVERYTHING: Self = Self {
        inherited: true,
        predictions: true,
        split: SplitRule::AsGiven,
        levels: None,
        keeps_bytes: false,
        previews_will_do: false,
        leaves_out_images: false,
    };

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
    /// Whether a person gave its label.
    pub fn is_vouched_for(&self) -> bool {
        self.label.is_some_and(|(_, source)| source.is_vouched_for())
    }

    /// The label or else the prediction, and the name of where it came from.
    pub fn class(&self) -> Option<(LabelId, &'static str)> {
        let predicted = self.prediction.map(|prediction| (prediction.label, PREDICTED));
        self.label.map(|(label, source)| (label, source.name())).or(predicted)
    }
}

impl<'a> Snapshot<'a> {
    /// Every path of every image that was not removed, sorted by path and then by hash.
    pub(super) fn rows(&self, selection: ExportOptions) -> Vec<Row<'a>> {
        let mut rows = Vec::with_capacity(self.images.len());
        for item in self.images.ids().filter(|&item| !self.labeling.removed().contains(item)) {
            let (label, prediction) = self.selected(item, selection);
            let places = self.images.paths(item).iter();
            rows.extend(places.map(|place| Row { item, place, label, prediction }));
        }
        rows.sort_unstable_by_key(|row| {
            (&row.place.path, &self.images.image(row.item).hash, self.images.origin(row.item))
        });
        rows
    }

    /// The item's label, and its prediction, as far as the selection lets them through.
    pub(super) fn selected(
        &self,
        item: ItemId,
        selection: ExportOptions,
    ) -> (Option<(LabelId, Source)>, Option<Prediction>) {
        let cut = |label| selection.cut(label, self.labeling.labels());
        let label = (self.labeling.get(item))
            .map(|assignment| (cut(assignment.label), assignment.source))
            .filter(|&(_, source)| selection.inherited || source != Source::Inherited);
        let prediction = (self.predictions.get(item, self.labeling))
            .filter(|_| selection.predictions)
            .map(|exact| Prediction {
                label: cut(exact.label),
                confidence: rounded(exact.confidence),
            });
        (label, prediction)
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

/// A name without the two code points that XML and YAML forbid.
pub(super) fn printable(name: &str) -> String {
    name.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// Without a time zone, since a camera's clock has none.
pub(super) fn iso_8601(seconds: i64) -> Option<String> {
    let time = OffsetDateTime::from_unix_timestamp(seconds).ok()?;
    let ((year, month, day), (hour, minute, second)) = (time.to_calendar_date(), time.to_hms());
    Some(format!("{year:04}-{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}", u8::from(month)))
}

pub(super) fn rounded(confidence: f32) -> f32 {
    (confidence * 10_000.0).round() / 10_000.0
}
