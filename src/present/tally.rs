//! How much of a project is labelled, and how.

use std::collections::BTreeMap;

use super::review::Standing;
use crate::learn::Predictions;
use crate::project::{ItemId, LabelId, Labeling, Source};

/// Counts of the items, by the source of their label or else by their prediction.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tally {
    by_source: [usize; 4],
    pub predicted: usize,
    pub unknown: usize,
    /// Those of the unknown items that have a weak guess, which exports count as a prediction.
    pub guessed: usize,
    /// Items with each label or a kind of it.
    pub by_label: BTreeMap<LabelId, usize>,
    /// The unlabelled items that have each broad label.
    pub by_broad_label: BTreeMap<LabelId, usize>,
}

impl Tally {
    /// The labels that a person saw or imported.
    pub fn checked(&self) -> usize {
        self.of(Source::Seen) + self.of(Source::Imported)
    }

    /// Counts the items that are not removed.
    pub fn new(item_count: usize, labeling: &Labeling, predictions: &Predictions) -> Self {
        let mut tally = Self::default();
        // This runs between a key and the next frame, so it looks up each label once, not each item's.
        let numbers = labeling.labels().iter().last().map_or(0, |(last, _)| last.0 as usize + 1);
        let mut exactly = vec![0; numbers];
        let mut is_live = vec![false; numbers];
        labeling.labels().iter().for_each(|(label, _)| is_live[label.0 as usize] = true);
        let mut is_plain = vec![true; item_count];
        for item in labeling.removed().iter().chain(labeling.items_with_rejections()) {
            is_plain.get_mut(item.index()).into_iter().for_each(|plain| *plain = false);
        }
        for (index, is_plain) in is_plain.into_iter().enumerate() {
            let item = ItemId(index as u32);
            let likeliest = predictions.likeliest.get(index).copied().flatten();
            let holds = |label: LabelId| is_plain && is_live.get(label.0 as usize) == Some(&true);
            match (labeling.get(item), likeliest) {
                _ if !is_plain && labeling.removed().contains(item) => {}
                (Some(assignment), _) => {
                    tally.by_source[assignment.source as usize] += 1;
                    exactly[assignment.label.0 as usize] += 1;
                }
                (None, Some(it))
                    if holds(it.label) || predictions.get(item, labeling).is_some() =>
                {
                    if it.is_likely() {
                        tally.predicted += 1
                    } else {
                        tally.unknown += 1;
                        tally.guessed += 1;
                    }
                }
                (None, _) => tally.unknown += 1,
            }
        }
        for (label, count) in (0..).map(LabelId).zip(exactly).filter(|&(_, count)| count > 0) {
            for ancestor in labeling.labels().lineage(label) {
                *tally.by_label.entry(ancestor).or_default() += count;
            }
        }
        let present =
            labeling.broadly_labelled().filter(|&item| !labeling.removed().contains(item));
        for label in present.filter_map(|item| labeling.broad(item)) {
            *tally.by_broad_label.entry(label).or_default() += 1;
        }
        tally
    }

    /// The labels from one source.
    pub fn of(&self, source: Source) -> usize {
        self.by_source[source as usize]
    }

    /// The items of one standing.
    pub fn of_standing(&self, standing: Standing) -> usize {
        match standing {
            Standing::Labelled(source) => self.of(source),
            Standing::Predicted => self.predicted,
            Standing::Unknown => self.unknown,
            Standing::Removed => 0,
        }
    }

    /// The labels from every source.
    pub fn labelled(&self) -> usize {
        self.by_source.iter().sum()
    }

    /// All items that are not removed.
    pub fn total(&self) -> usize {
        self.labelled() + self.predicted + self.unknown
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::learn::Prediction;
    use crate::project::testing::{any_ledger, items, named, with_label};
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

    proptest! {
        #[test]
        fn it_counts_each_item_by_its_standing(
            ledger in any_ledger(12),
            guesses in prop::collection::vec(prop::option::of(0..8u32), 0..14),
        ) {
            let guess = |label| Prediction { label: LabelId(label), confidence: label as f32 / 7.0 };
            let likeliest = guesses.into_iter().map(|label| label.map(guess)).collect();
            let predictions = Predictions { likeliest, ..Predictions::default() };
            let tally = Tally::new(12, ledger.labeling(), &predictions);
            for standing in Standing::PRESENT {
                let of = |item| Standing::of(ItemId(item), ledger.labeling(), &predictions).0;
                let expected = (0..12).filter(|&item| of(item) == standing).count();
                prop_assert_eq!(tally.of_standing(standing), expected);
            }
        }
    }
}
