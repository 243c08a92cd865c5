//! The log alone, small enough to be saved after every answer. It names images by their hashes, so
//! it replays into any project that has been given the same files.

use serde::{Deserialize, Serialize};

use super::{Record, StoredError, Versioned};
use crate::project::{
    Action, Answer, Catalog, Change, ContentHash, Entry, ImageId, Item, ItemId, ItemSet, Ledger,
    Part, Placement, Verdict,
};

#[derive(Serialize, Deserialize)]
struct LogFile {
    hashes: Vec<ContentHash>,
    entries: Vec<Entry>,
}

impl Versioned for LogFile {
    const VERSION: u16 = 1;
}

/// A saved log, in terms of another project's images.
pub struct Replay {
    pub entries: Vec<Entry>,
    /// Images of the saved project that this one lacks. What was said of them is left out.
    pub missing: usize,
}

/// The bytes of the file.
pub fn export(catalog: &Catalog, ledger: &Ledger) -> Vec<u8> {
    let hashes = catalog.ids().map(|image| catalog.image(image).hash).collect();
    LogFile { hashes, entries: ledger.entries().to_vec() }.encode()
}

/// The saved entries, about the items of `catalog`.
pub fn replay(bytes: &[u8], catalog: &Catalog) -> Result<Replay, StoredError> {
    let LogFile { hashes, mut entries } = LogFile::decode(bytes.to_vec())?;
    let numbers =
        Renumbering(hashes.iter().map(|hash| catalog.whole_images().find(hash)).collect());
    let boxes = numbers.of_boxes(&entries);
    let mut placed = 0;
    for entry in &mut entries {
        if let Action::Do(step) = &mut entry.action {
            for change in &mut step.changes {
                match change {
                    Change::Place(placement) => placed += numbers.place(placement, &boxes, placed),
                    Change::OnBoxes(change) => boxes.change(change),
                    change => numbers.change(change),
                }
            }
            step.changes.retain(|change| match change {
                Change::Answer(answer) => answer.size() > 0,
                Change::Place(placement) => !placement.items().is_empty(),
                Change::OnBoxes(change) => match &**change {
                    Change::Answer(answer) => answer.size() > 0,
                    Change::Succeed { old, new } => old != new,
                    _ => true,
                },
                // Regions mean nothing without their masks, which only a full backup holds.
                Change::Cut(_)
                | Change::FinalCut(_)
                | Change::OnRegions { .. }
                | Change::Paint { .. }
                | Change::Erase { .. }
                | Change::Carried { .. } => false,
                _ => true,
            });
        }
    }
    Ok(Replay { entries, missing: numbers.0.iter().filter(|item| item.is_none()).count() })
}

struct Renumbering(Vec<Option<ItemId>>);

impl Renumbering {
    fn item(&self, old: ItemId) -> Option<ItemId> {
        *self.0.get(old.index())?
    }

    /// The new number of each box, where these are those of the images.
    fn of_boxes(&self, entries: &[Entry]) -> Self {
        let rows = entries.iter().filter_map(Entry::placement).flat_map(|it| &it.rows);
        let mut free = (0..).map(ItemId);
        Self(rows.map(|row| self.item(row.image.whole()).and_then(|_| free.next())).collect())
    }

    /// Keeps the rows whose images are here, after the `placed` ones, and tells how many those are.
    fn place(&self, placement: &mut Placement, boxes: &Self, placed: u32) -> u32 {
        let renumbered = |row: &Item| {
            let Part::Box { rect, origin } = row.part else { return None };
            let part = Part::Box { rect, origin: boxes.item(origin)? };
            Some(Item { image: ImageId(self.item(row.image.whole())?.0), part })
        };
        placement.rows = placement.rows.iter().filter_map(renumbered).collect();
        boxes.set(&mut placement.revived);
        // Only a full backup holds what the imported files said.
        (placement.first, placement.import) = (ItemId(placed), None);
        placement.rows.len() as u32
    }

    fn set(&self, items: &mut ItemSet) {
        *items = items.iter().filter_map(|item| self.item(item)).collect();
    }

    fn change(&self, change: &mut Change) {
        match change {
            Change::Answer(Answer { shown, unseen, own_labels, verdict }) => {
                let mut corrections = own_labels.iter().map(|own| own.0).collect::<ItemSet>();
                if let Verdict::Named { left_out, .. } = verdict {
                    corrections.add_all(left_out);
                    self.set(left_out);
                }
                // The group was corrected, even if the tile that showed it is gone.
                if corrections.iter().any(|item| self.item(item).is_none()) {
                    *unseen = ItemSet::new();
                }
                *shown = shown.iter().filter_map(|&item| self.item(item)).collect();
                *own_labels = own_labels
                    .iter()
                    .filter_map(|&(item, label)| Some((self.item(item)?, label)))
                    .collect();
                self.set(unseen);
            }
            Change::Succeed { old, new } => {
                [*old, *new] = [*old, *new].map(|item| self.item(item).unwrap_or(ItemId(0)));
            }
            Change::Assign { items, .. }
            | Change::AssignBroad { items, .. }
            | Change::Unlabel { items }
            | Change::Clear { items }
            | Change::Remove { items }
            | Change::Restore { items } => self.set(items),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::project::testing::{any_ledger, arrival};

    fn catalog(contents: impl Iterator<Item = u32>) -> Catalog {
        [arrival(0, contents.map(|content| ("a.jpg", content)))].into_iter().collect()
    }

    proptest! {
        #[test]
        fn a_replay_gives_each_image_its_label_in_any_order(ledger in any_ledger(12)) {
            let copy = export(&catalog(0..12), &ledger);
            let replayed: Ledger = replay(&copy, &catalog((0..12).rev())).unwrap().entries.into_iter().collect();
            prop_assert_eq!(replayed.labels(), ledger.labels());
            for item in 0..12 {
                prop_assert_eq!(replayed.labeling().get(ItemId(11 - item)), ledger.labeling().get(ItemId(item)));
            }
        }

        #[test]
        fn a_missing_image_makes_no_other_inherit(ledger in any_ledger(12)) {
            let copy = export(&catalog(0..12), &ledger);
            let replayed: Ledger = replay(&copy, &catalog(0..11)).unwrap().entries.into_iter().collect();
            let heirs = |ledger: &Ledger| -> ItemSet {
                let answers = ledger.answers().filter(|answer| answer.inherited_label(ledger.labels()).is_some());
                answers.flat_map(|answer| answer.unseen.iter()).collect()
            };
            prop_assert_eq!(heirs(&replayed).overlap(&heirs(&ledger)), heirs(&replayed).len());
        }

        #[test]
        fn a_damaged_copy_never_panics(ledger in any_ledger(12), at: prop::sample::Index, byte: u8) {
            let mut copy = export(&catalog(0..12), &ledger);
            *at.get_mut(&mut copy) = byte;
            if let Ok(replay) = replay(&copy, &catalog(0..12)) {
                let replayed: Ledger = replay.entries.into_iter().collect();
                prop_assert!(replayed.labeling().labelled().all(|(item, _)| item.0 < 12));
            }
        }
    }
}
