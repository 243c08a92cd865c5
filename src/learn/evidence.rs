//! The labels as training examples: how much each counts, and which were given in one breath.

use std::collections::BTreeSet;

use super::kinds::Kinds;
use crate::project::{Answer, ItemId, LabelId, Ledger, Source, Verdict};

/// An accepted label is the classifier's own opinion, so it teaches next to nothing.
const ACCEPTED_WEIGHT: f32 = 0.01;

#[derive(Debug, Clone, Copy)]
pub(super) struct Example {
    /// The label's place in [`Evidence::labels`].
    pub class: usize,
    pub weight: f32,
    pub source: Source,
    /// The answer that gave this label to a whole group, if one did.
    pub group: Option<usize>,
}

pub(super) struct Evidence {
    /// The labels in use, ascending.
    pub labels: Vec<LabelId>,
    pub kinds: Kinds,
    /// By item number.
    pub examples: Vec<Option<Example>>,
    pub group_count: usize,
    /// See [`corrects_tiles`].
    pub is_exact: bool,
}

impl Evidence {
    pub fn new(item_count: usize, ledger: &Ledger) -> Self {
        let labelled =
            || ledger.labeling().labelled().take_while(|(item, _)| item.index() < item_count);
        let labels: BTreeSet<LabelId> = labelled().map(|(_, held)| held.label).collect();
        let labels = Vec::from_iter(labels);
        let is_exact = corrects_tiles(ledger);
        let groups = labelling_groups(item_count, ledger);

        let mut examples = vec![None; item_count];
        for (item, held) in labelled() {
            let group = groups[item.index()];
            let weight = match held.source {
                Source::Accepted => ACCEPTED_WEIGHT,
                Source::Imported => 1.0,
                Source::Seen if is_exact || group.is_none() => 1.0,
                Source::Seen | Source::Inherited => (held.group_size as f32).sqrt().recip(),
            };
            let class = labels.partition_point(|&label| label < held.label);
            examples[item.index()] = Some(Example { class, weight, source: held.source, group });
        }
        let kinds = Kinds::new(&labels, ledger.labels());
        Self { labels, kinds, examples, group_count: ledger.answers().count(), is_exact }
    }
}

/// Whether the person deals with odd tiles. One who does not names a group by most of its tiles,
/// and then a seen label is little surer than an inherited one.
pub fn corrects_tiles(ledger: &Ledger) -> bool {
    let is_corrected = |answer: &&Answer| {
        matches!(answer.verdict, Verdict::Named { .. }) && answer.bequest(ledger.labels()).is_none()
    };
    let corrected = ledger.answers().filter(is_corrected).count();
    let mixed = ledger.answers().filter(|answer| answer.verdict == Verdict::Mixed).count();
    4 * corrected > mixed
}

/// For each item, the number of the answer from whose verdict its label comes.
fn labelling_groups(item_count: usize, ledger: &Ledger) -> Vec<Option<usize>> {
    let labeling = ledger.labeling();
    let mut groups = vec![None; item_count];
    for (number, answer) in ledger.answers().enumerate() {
        let Verdict::Named { label, .. } = answer.verdict else { continue };
        let (label, size) = (labeling.labels().current(label), answer.size());
        let is_from_here = |item: &ItemId| {
            let held = labeling.get(*item).filter(|_| item.index() < item_count);
            held.is_some_and(|held| Some(held.label) == label && held.group_size as usize == size)
        };
        for item in answer.shown.iter().copied().chain(answer.unseen.iter()).filter(is_from_here) {
            groups[item.index()] = Some(number);
        }
    }
    groups
}
