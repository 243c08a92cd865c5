//! How much of a project is labelled, and how.

use std::collections::BTreeMap;

use super::review::Standing;
use crate::learn::Predictions;
use crate::project::{ItemId, LabelId, Labeling, Source};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tally {
    by_source: [usize; 4],
    pub predicted: usize,
    pub unknown: usize,
    /// Items with each label or a kind of it.
    pub by_label: BTreeMap<LabelId, usize>,
}

impl Tally {
    pub fn new(item_count: usize, labeling: &Labeling, predictions: &Predictions) -> Self {
        let mut tally = Self::default();
        let mut exactly: BTreeMap<LabelId, usize> = BTreeMap::new();
        for item in (0..item_count).map(ItemId::from_index) {
            match labeling.get(item) {
                _ if labeling.removed().contains(item) => {}
                Some(assignment) => {
                    tally.by_source[assignment.source as usize] += 1;
                    *exactly.entry(assignment.label).or_default() += 1;
                }
                None if predictions.get(item, labeling).is_some() => tally.predicted += 1,
                None => tally.unknown += 1,
            }
        }
        for (label, count) in exactly {
            for ancestor in labeling.labels().lineage(label) {
                *tally.by_label.entry(ancestor).or_default() += count;
            }
        }
        tally
    }

    pub fn of(&self, source: Source) -> usize {
        self.by_source[source as usize]
    }

    pub fn of_standing(&self, standing: Standing) -> usize {
        match standing {
            Standing::Labelled(source) => self.of(source),
            Standing::Predicted => self.predicted,
            Standing::Unknown => self.unknown,
            Standing::Removed => 0,
        }
    }

    pub fn labelled(&self) -> usize {
        self.by_source.iter().sum()
    }

    pub fn total(&self) -> usize {
        self.labelled() + self.predicted + self.unknown
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::testing::{items, named, with_label};
    use crate::project::{Change, Ledger};

    #[test]
    fn a_sedan_counts_as_a_car_and_a_removed_image_not_at_all() {
        let mut ledger = Ledger::default();
        with_label(&mut ledger, "car > sedan", |label| named(label, &[0, 1], &[2], &[]));
        with_label(&mut ledger, "car", |_| Change::Remove { items: items([1]) });
        let tally = Tally::new(5, ledger.labeling(), &Predictions::default());
        assert_eq!((tally.of(Source::Seen), tally.of(Source::Inherited), tally.unknown), (1, 1, 2));
        assert_eq!(tally.by_label[&ledger.labels().find("car").unwrap()], 2);
    }
}
