//! The items that are known to be a car, say, but not which kind.

use crate::learn::Predictions;
use crate::project::{ItemSet, Ledger, Verdict};

/// A person who has given a tile the same coarse label this often means it.
const MOST_REPEATS: u8 = 3;
/// Whatever the answers, a tile that was on screen this often is not asked for its kind.
const MOST_SHOWINGS: u8 = 6;

/// The items whose label has children and is worth narrowing. A likely mistake is not: it needs
/// another label altogether.
pub(super) fn vague_items(item_count: usize, ledger: &Ledger, beliefs: &Predictions) -> ItemSet {
    let (labeling, parents) = (ledger.labeling(), ledger.labels().parents());
    if parents.is_empty() {
        return ItemSet::new();
    }
    let (mut showings, mut repeats) = (vec![0_u8; item_count], vec![0_u8; item_count]);
    for answer in ledger.answers() {
        let named = match answer.verdict {
            Verdict::Named { label, .. } => labeling.labels().current(label),
            Verdict::Mixed | Verdict::Skipped => None,
        };
        for &item in answer.shown.iter().filter(|item| item.index() < item_count) {
            let is_repeat = named.is_some() && named == labeling.label(item);
            showings[item.index()] = showings[item.index()].saturating_add(1);
            repeats[item.index()] = repeats[item.index()].saturating_add(u8::from(is_repeat));
        }
    }
    let mut vague: ItemSet = (labeling.labelled())
        .filter(|(item, held)| item.index() < item_count && parents.contains(&held.label))
        .map(|(item, _)| item)
        .filter(|item| repeats[item.index()] < MOST_REPEATS)
        .filter(|item| showings[item.index()] < MOST_SHOWINGS)
        .collect();
    vague.remove_all(&beliefs.likely_mistakes(labeling).into_iter().collect());
    vague
}
