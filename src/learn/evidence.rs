//! The labels as training examples: how much each counts, and which were given in one breath.

use std::collections::BTreeSet;

use super::kinds::Kinds;
use crate::project::{Answer, Assignment, ItemId, ItemSet, LabelId, Ledger, Source, Verdict};

/// An accepted label is the classifier's own opinion, so it teaches next to nothing.
const ACCEPTED_WEIGHT: f32 = 0.01;

#[derive(Debug, Clone, Copy)]
pub(super) struct LabelledItem {
    /// The label's place in [`Evidence::labels`].
    pub class: usize,
    pub weight: f32,
    pub source: Source,
    /// The answer that gave this label to a whole group, if one did.
    pub group: Option<usize>,
}

pub(super) struct Evidence {
    /// The labels that are in use or have a prompt, ascending.
    pub labels: Vec<LabelId>,
    pub kinds: Kinds,
    /// By item number.
    pub examples: Vec<Option<LabelledItem>>,
    pub group_count: usize,
    /// See [`corrects_tiles`].
    pub is_exact: bool,
    /// The items for which the person has ruled out some label.
    pub ruled_out: ItemSet,
    removed: ItemSet,
}

impl Evidence {
    /// What was said of the `hidden` items is no evidence.
    pub fn new(
        item_count: usize,
        ledger: &Ledger,
        hidden: &ItemSet,
        named: impl Iterator<Item = LabelId>,
    ) -> Self {
        let labelled = || {
            let labelled = ledger.labeling().labelled();
            let covered = labelled.take_while(|(item, _)| item.index() < item_count);
            covered.filter(|&(item, _)| !hidden.contains(item))
        };
        let labels: BTreeSet<LabelId> =
            labelled().map(|(_, held)| held.label).chain(named).collect();
        let labels = Vec::from_iter(labels);
        let is_exact = corrects_tiles(ledger);
        let verdicts = Vec::from_iter(ledger.answers().map(|answer| match answer.verdict {
            Verdict::Named { label, .. } => ledger.labels().current(label),
            Verdict::Mixed | Verdict::Skipped => None,
        }));
        // A tile with a label of its own was not named with the rest.
        let group_of = |held: Assignment| {
            held.answer.map(|it| it as usize).filter(|&it| verdicts[it] == Some(held.label))
        };

        let mut examples = vec![None; item_count];
        for (item, held) in labelled() {
            let group = group_of(held);
            let weight = match held.source {
                Source::Accepted => ACCEPTED_WEIGHT,
                Source::Imported => 1.0,
                Source::Seen if is_exact || group.is_none() => 1.0,
                Source::Seen | Source::Inherited => (held.group_size as f32).sqrt().recip(),
            };
            let class = labels.partition_point(|&label| label < held.label);
            examples[item.index()] =
                Some(LabelledItem { class, weight, source: held.source, group });
        }
        let kinds = Kinds::new(&labels, ledger.labels());
        let ruled_out =
            ledger.labeling().items_with_rejections().filter(|&it| !hidden.contains(it)).collect();
        let removed = ledger.labeling().removed().clone();
        Self { labels, kinds, examples, group_count: verdicts.len(), is_exact, ruled_out, removed }
    }

    /// Whether groups have been named by a person who leaves their strays in.
    pub fn has_majority_labels(&self) -> bool {
        !self.is_exact && self.group_count > 0
    }

    /// Whether the item teaches only by how it looks.
    pub fn is_open(&self, index: usize) -> bool {
        let item = ItemId::from_index(index);
        self.examples[index].is_none_or(|example| example.source == Source::Accepted)
            && !self.ruled_out.contains(item)
            && !self.removed.contains(item)
    }
}

/// Whether the person deals with odd tiles. One who does not names a group by most of its tiles,
/// and then a seen label is little surer than an inherited one.
pub fn corrects_tiles(ledger: &Ledger) -> bool {
    let is_corrected = |answer: &&Answer| {
        matches!(answer.verdict, Verdict::Named { .. })
            && answer.inherited_label(ledger.labels()).is_none()
    };
    let corrected = ledger.answers().filter(is_corrected).count();
    let mixed = ledger.answers().filter(|answer| answer.verdict == Verdict::Mixed).count();
    4 * corrected > mixed
}
