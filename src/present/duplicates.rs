//! Sets of copies of one picture, and which of each is worth keeping.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::text::count;
use crate::formats::{GivenSplits, Split};
use crate::project::{Assignment, Change, ItemId, ItemSet, Items, Labeling, Source};

/// Sets of items that show the same picture.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Duplicates {
    /// Each set with its best copy first.
    sets: Vec<Vec<ItemId>>,
    set_of: BTreeMap<ItemId, usize>,
    /// The images whose very bytes came under several paths.
    with_several_paths: ItemSet,
    /// The splits that each copy came in.
    splits: BTreeMap<ItemId, BTreeSet<Split>>,
    /// The sets that are in several of those.
    crossing: BTreeSet<usize>,
}

impl Duplicates {
    /// Each set of `near` copies, then each other image that came under several paths. The best
    /// copy is the largest, and among equals that with the strongest label.
    pub fn new(items: Items, labeling: &Labeling, mut near: Vec<Vec<ItemId>>) -> Self {
        let listed: ItemSet = near.iter().flatten().copied().collect();
        let with_several_paths: ItemSet =
            items.ids().filter(|&item| items.paths(item).len() > 1).collect();
        near.extend(
            with_several_paths.iter().filter(|&item| !listed.contains(item)).map(|item| vec![item]),
        );
        let pixels =
            |item| u64::from(items.image(item).width) * u64::from(items.image(item).height);
        for set in &mut near {
            set.sort_by_key(|&item| Reverse((pixels(item), labeling.source(item))));
        }
        let numbered = near
            .iter()
            .enumerate()
            .flat_map(|(number, set)| set.iter().map(move |&item| (item, number)));
        let (set_of, given) = (BTreeMap::from_iter(numbered), GivenSplits::new(items));
        let splits = BTreeMap::from_iter(set_of.keys().map(|&it| (it, given.of_image(items, it))));
        let crosses = |&number: &usize| {
            let present = near[number].iter().filter(|&&item| !labeling.removed().contains(item));
            BTreeSet::from_iter(present.flat_map(|item| &splits[item])).len() > 1
        };
        let crossing = (0..near.len()).filter(crosses).collect();
        Self { set_of, sets: near, with_several_paths, splits, crossing }
    }

    /// Whether the item's picture is in more than one split.
    pub fn crosses_splits(&self, item: ItemId) -> bool {
        self.set_of.get(&item).is_some_and(|set| self.crossing.contains(set))
    }

    /// Warns of the pictures that are in more than one split, if there are any.
    pub fn crossing_warning(&self) -> Option<String> {
        let pictures = count(self.crossing.len(), "picture");
        (!self.crossing.is_empty()).then(|| {
            format!("Your folders have {pictures} in more than one split, which flatters a score.")
        })
    }

    /// What a copy's tile says of it, given how many paths it has.
    pub fn badge(&self, item: ItemId, paths: usize) -> Option<String> {
        let mut parts = vec![format!("Set {}", self.set_number(item)?)];
        parts.extend((paths > 1).then(|| format!("{paths} files")));
        parts.extend(self.splits[&item].iter().map(|split| split.folder().to_owned()));
        Some(parts.join(" · "))
    }

    /// The copies, set by set.
    pub fn items(&self) -> Vec<ItemId> {
        self.sets.concat()
    }

    /// The item's set, numbered from one.
    pub fn set_number(&self, item: ItemId) -> Option<usize> {
        Some(self.set_of.get(&item)? + 1)
    }

    /// Whether the item still has a copy that has not been removed.
    pub fn has_copy(&self, item: ItemId, labeling: &Labeling) -> bool {
        let set = self.set_of.get(&item).into_iter().flat_map(|&number| &self.sets[number]);
        let mut others = set.filter(|&&other| other != item);
        self.with_several_paths.contains(item)
            || others.any(|&other| !labeling.removed().contains(other))
    }

    /// All of the `listed` copies but the best of each set. A copy that a person has labelled as
    /// something else is no spare: one of the two labels is wrong, or it is no copy.
    pub fn spares(&self, listed: &[ItemId], labeling: &Labeling) -> ItemSet {
        let listed: ItemSet = listed.iter().copied().collect();
        let vouched = |item| labeling.get(item).filter(|held| held.source.is_vouched_for());
        let mut spares = ItemSet::new();
        for set in &self.sets {
            let copies = || set.iter().copied().filter(|&item| listed.contains(item));
            let kept = copies().find_map(vouched).map(|held| held.label);
            spares.extend(
                copies()
                    .skip(1)
                    .filter(|&it| vouched(it).is_none_or(|held| Some(held.label) == kept)),
            );
        }
        spares
    }

    /// The changes by which the best copy that stays gets the label of those that are `removed`.
    pub fn handing_on(&self, removed: &ItemSet, labeling: &Labeling) -> Vec<Change> {
        let hand_on = |set: &Vec<ItemId>| {
            let stays =
                |&item: &ItemId| !removed.contains(item) && !labeling.removed().contains(item);
            let heir = set.iter().copied().find(stays)?;
            let going = set.iter().filter(|&&item| removed.contains(item));
            let Assignment { label, source, .. } =
                going.filter_map(|&item| labeling.get(item)).max_by_key(|held| held.source)?;
            // Nobody saw this copy with that label.
            let source = if source == Source::Seen { Source::Accepted } else { source };
            let gains =
                labeling.source(heir).is_none_or(|own| own < Source::Imported && own <= source);
            gains.then(|| Change::Assign { items: ItemSet::from_iter([heir]), label, source })
        };
        self.sets.iter().filter_map(hand_on).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Catalog;
    use crate::project::testing::{arrival, items, with_label};
    use crate::project::{Ledger, Outcome, Step};

    #[test]
    fn the_largest_copy_stays_and_holds_the_label() {
        let mut arrival = arrival(0, ["a", "b", "c", "d", "e", "f"].into_iter().zip(0..));
        if let Outcome::Read(image) = &mut arrival.files[1].outcome {
            image.width *= 2;
        }
        let mut ledger = Ledger::default();
        for (name, numbers) in [("fox", vec![0, 3, 4]), ("owl", vec![5])] {
            with_label(&mut ledger, name, |label| Change::Assign {
                items: items(numbers),
                label,
                source: Source::Seen,
            });
        }
        let pairs = [[0, 1], [2, 3], [4, 5]].map(|pair| pair.map(ItemId).to_vec()).to_vec();
        let duplicates =
            Duplicates::new(Catalog::from_iter([arrival]).whole_images(), ledger.labeling(), pairs);
        let spares = duplicates.spares(&duplicates.items(), ledger.labeling());
        assert_eq!(spares, items([0, 2]));

        let mut changes = duplicates.handing_on(&spares, ledger.labeling());
        changes.push(Change::Remove { items: spares });
        let after = ledger.labeling().after(&Step { changes });
        assert_eq!(after.label(ItemId(1)), ledger.labels().find("fox"));
        assert_eq!(
            [1, 3, 4].map(|item| duplicates.has_copy(ItemId(item), &after)),
            [false, false, true]
        );
    }
}
