//! From the chances of labels to one prediction.

use std::collections::BTreeMap;

use super::Prediction;
use crate::project::{LabelId, LabelTree};

/// A label needs this chance to be predicted in place of its parent.
pub(super) const SURE_ENOUGH: f32 = 0.6;

/// Chances that exclude each other: that of "car" leaves out that of "sedan". Labels may since
/// have been merged, moved or deleted.
pub type Scores = Vec<(LabelId, f32)>;

/// The label with the highest score. Its confidence counts the labels within it too.
pub fn likeliest(scores: &[(LabelId, f32)], tree: &LabelTree) -> Option<Prediction> {
    let mut merged: BTreeMap<LabelId, f32> = BTreeMap::new();
    for (label, chance) in standing(scores, tree) {
        *merged.entry(label).or_default() += chance;
    }
    let (label, _) = merged.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(within(label, scores, tree))
}

/// The likeliest label or, when that is unsure, its nearest ancestor that is sure. If none is,
/// nothing is gained by being vague, and the likeliest label stays.
pub fn back_off(scores: &[(LabelId, f32)], tree: &LabelTree) -> Option<Prediction> {
    let finest = likeliest(scores, tree)?;
    let mut path = tree.lineage(finest.label).map(|label| within(label, scores, tree));
    path.find(|prediction| prediction.confidence >= SURE_ENOUGH).or(Some(finest))
}

fn within(label: LabelId, scores: &[(LabelId, f32)], tree: &LabelTree) -> Prediction {
    let kinds = standing(scores, tree).filter(|&(kind, _)| tree.is_within(kind, label));
    Prediction { label, confidence: kinds.map(|(_, chance)| chance).sum::<f32>().min(1.0) }
}

fn standing(scores: &[(LabelId, f32)], tree: &LabelTree) -> impl Iterator<Item = (LabelId, f32)> {
    scores.iter().filter_map(|&(label, chance)| Some((tree.current(label)?, chance)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Ledger;

    #[test]
    fn doubt_between_siblings_names_their_parent() {
        let mut edit = Ledger::default().edit();
        let leaves = ["vehicle > car > sedan", "car > suv", "vehicle > bus", "horse"]
            .map(|path| edit.label_path(path).unwrap());
        let tree = edit.labels();
        for (chances, name, confidence) in [
            ([0.75, 0.25, 0.0, 0.0], "sedan", 0.75),
            ([0.5, 0.375, 0.0, 0.125], "car", 0.875),
            ([0.375, 0.125, 0.25, 0.25], "vehicle", 0.75),
            ([0.25, 0.25, 0.125, 0.375], "horse", 0.375),
        ] {
            let found = back_off(&Vec::from_iter(leaves.into_iter().zip(chances)), tree).unwrap();
            assert_eq!((tree.name(found.label), found.confidence), (name, confidence));
        }
        assert_eq!(back_off(&[], tree), None);
    }
}
