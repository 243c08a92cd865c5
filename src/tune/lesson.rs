//! What a network is to learn: its classes, and examples of them.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::learn::Predictions;
use crate::project::{ItemId, LabelId, LabelTree, Labeling, Source};

/// A prediction or an unchecked label teaches from this chance that it is right.
const SURE: f32 = 0.8;
/// A broad label gives way to its kinds once two of them, neither within the other, have so many examples.
const LEAST_OF_KIND: usize = 5;

/// One picture to learn from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub item: ItemId,
    /// Places in [`Lesson::labels`]. There are several for a "car" that may be any kind of car.
    pub classes: Vec<usize>,
    /// Whether a person saw or imported its label.
    pub is_checked: bool,
}

/// The classes to tell apart, and their examples.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// In the order of the tree. None is a kind of another.
    pub labels: Vec<LabelId>,
    /// Checked ones come first, and labels take turns, so that any front part keeps the rare ones.
    pub examples: Vec<Example>,
}

impl Lesson {
    /// From the checked labels, and from whatever else the `predictions` are sure of.
    pub fn new(labeling: &Labeling, predictions: &Predictions) -> Self {
        let taught = taught(labeling, predictions);
        let labels = classes(labeling.labels(), taught.iter().map(|it| it.label));
        Self::of(taught, labels, labeling.labels())
    }

    /// The same for classes that are given.
    pub fn with_labels(
        labels: Vec<LabelId>,
        labeling: &Labeling,
        predictions: &Predictions,
    ) -> Self {
        Self::of(taught(labeling, predictions), labels, labeling.labels())
    }

    fn of(taught: Vec<Claim>, labels: Vec<LabelId>, tree: &LabelTree) -> Self {
        let mut known = BTreeMap::new();
        let example = |Claim { item, label, is_checked }| {
            let classes: &Vec<_> =
                known.entry(label).or_insert_with(|| classes_of(label, &labels, tree));
            (!classes.is_empty()).then(|| Example { item, classes: classes.clone(), is_checked })
        };
        let examples = taught.into_iter().filter_map(example).collect();
        Self { labels, examples }
    }
}

/// What an image is said to be.
struct Claim {
    item: ItemId,
    label: LabelId,
    is_checked: bool,
}

/// In the order of [`Lesson::examples`].
fn taught(labeling: &Labeling, predictions: &Predictions) -> Vec<Claim> {
    let is_checked = |item| labeling.source(item).is_some_and(Source::is_vouched_for);
    let predicted = (0..predictions.doubt.len()).map(ItemId::from_index);
    let sure = predicted.filter(|&item| !is_checked(item) && predictions.doubt(item) <= 1.0 - SURE);
    let items =
        labeling.labelled().map(|(item, _)| item).filter(|&item| is_checked(item)).chain(sure);
    let claim = |item| {
        let label = predictions.label_or_prediction(item, labeling)?;
        (!labeling.removed().contains(item)).then(|| Claim {
            item,
            label,
            is_checked: is_checked(item),
        })
    };
    let mut claims = Vec::from_iter(items.filter_map(claim));
    claims.shuffle(&mut Pcg32::seed_from_u64(0));
    let mut turns: BTreeMap<(bool, LabelId), usize> = BTreeMap::new();
    claims.sort_by_cached_key(|claim| {
        let turn = turns.entry((claim.is_checked, claim.label)).or_default();
        *turn += 1;
        (!claim.is_checked, *turn)
    });
    claims
}

/// The places of the `labels` that an image with this `label` may be of.
pub(super) fn classes_of(label: LabelId, labels: &[LabelId], tree: &LabelTree) -> Vec<usize> {
    let fits = |class| tree.is_within(class, label) || tree.is_within(label, class);
    (0..labels.len()).filter(|&place| fits(labels[place])).collect()
}

fn classes(tree: &LabelTree, used: impl Iterator<Item = LabelId>) -> Vec<LabelId> {
    let mut sizes: BTreeMap<LabelId, usize> = BTreeMap::new();
    used.for_each(|label| *sizes.entry(label).or_default() += 1);
    let mut classes: Vec<LabelId> = Vec::new();
    for (label, _) in tree.outline().into_iter().filter(|(label, _)| sizes.contains_key(label)) {
        let is_kind = |&(&kind, &size): &(&LabelId, &usize)| {
            kind != label && size >= LEAST_OF_KIND && tree.is_within(kind, label)
        };
        let is_covered = classes.last().is_some_and(|&class| tree.is_within(label, class));
        let kinds = Vec::from_iter(sizes.iter().filter(is_kind).map(|it| *it.0));

        let are_apart =
            |&a: &LabelId| kinds.iter().any(|&b| !tree.is_within(a, b) && !tree.is_within(b, a));
        if !is_covered && !kinds.iter().any(are_apart) {
            classes.push(label);
        }
    }
    classes
}
