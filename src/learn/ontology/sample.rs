//! Which labelled items to learn from.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use crate::project::{ItemId, Labeling, Source};

/// Bounds the memory and time of training, whatever the size of the collection.
pub const MOST_EXAMPLES: usize = 2000;

/// At most [`MOST_EXAMPLES`] labelled items, ascending. Seen and imported ones are taken first,
/// and labels take turns so that a rare one keeps all that it has.
pub fn training_sample(labeling: &Labeling) -> Vec<ItemId> {
    let mut labelled: Vec<_> = labeling.labelled().collect();
    labelled.shuffle(&mut Pcg32::seed_from_u64(0));
    let mut turns: BTreeMap<_, usize> = BTreeMap::new();
    let mut queue = Vec::with_capacity(labelled.len());
    for (item, held) in labelled {
        // An accepted label is only a classifier's own opinion, so it comes last.
        let rank = (!held.source.is_vouched_for(), held.source == Source::Accepted);
        let turn = turns.entry((rank, held.label)).or_default();
        *turn += 1;
        queue.push((rank, *turn, item));
    }
    queue.sort_unstable();
    let mut sample: Vec<ItemId> = queue.iter().take(MOST_EXAMPLES).map(|entry| entry.2).collect();
    sample.sort_unstable();
    sample
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::testing::{items, with_label};
    use crate::project::{Change, Ledger};

    #[test]
    fn vouched_and_rare_labels_survive_the_cap() {
        let mut ledger = Ledger::default();
        for (name, numbers, source) in [
            ("empty", 0..5000, Source::Inherited),
            ("empty", 5000..6000, Source::Seen),
            ("fox", 6000..6003, Source::Imported),
            ("owl", 6003..6010, Source::Inherited),
            ("owl", 6010..7000, Source::Accepted),
        ] {
            let items = items(numbers);
            with_label(&mut ledger, name, |label| Change::Assign { items, label, source });
        }
        let sample = training_sample(ledger.labeling());
        assert_eq!(sample.len(), MOST_EXAMPLES);
        assert!(sample.ends_with(&Vec::from_iter((5000..6010).map(ItemId))));
    }
}
