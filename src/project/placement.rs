//! Boxes in the log.
//!
//! The table of boxes is made from every [`Placement`] that the log has ever held, so a box keeps its
//! number through any undo. Which of those rows exist is a matter of the fold. Moving a box places a
//! new row, which succeeds the old one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Action, Change, Entry, ImageId, Item, ItemId, ItemSet, Items, Labeling, Ledger, Part, Rect,
    Step,
};

/// Some boxes that come to exist in one step.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    /// The number of the first new row.
    pub first: ItemId,
    pub rows: Vec<Item>,
    /// Earlier rows whose placement was undone, and which are wanted again.
    pub revived: ItemSet,
    /// What the files that they came from are stored under, if they were imported.
    pub import: Option<u32>,
}

impl Placement {
    /// The step that draws a box, or moves an `old` one.
    pub fn one(boxes: Items, image: ImageId, rect: Rect, old: Option<ItemId>) -> Step {
        let new = ItemId::from_index(boxes.len());
        let origin = old.map_or(new, |old| boxes.origin(old));
        let rows = vec![Item { image, part: Part::Box { rect, origin } }];
        let placed =
            Change::Place(Self { first: new, rows, revived: ItemSet::new(), import: None });
        let succession = old.map(|old| Change::Succeed { old, new });
        Step { changes: [placed].into_iter().chain(succession).collect() }
    }

    /// All that it brings into being.
    pub fn items(&self) -> ItemSet {
        let mut items = self.revived.clone();
        items.extend((self.first.0..).take(self.rows.len()).map(ItemId));
        items
    }
}

impl Step {
    /// The boxes that it places, if any.
    pub fn placement(&self) -> Option<&Placement> {
        self.changes.iter().find_map(|change| match change {
            Change::Place(placement) => Some(placement),
            _ => None,
        })
    }
}

impl Entry {
    /// The boxes that its step places, if any.
    pub fn placement(&self) -> Option<&Placement> {
        match &self.action {
            Action::Do(step) => step.placement(),
            Action::Undo | Action::Redo => None,
        }
    }
}

impl Ledger {
    /// Those in force, oldest first.
    pub fn placements(&self) -> impl Iterator<Item = &Placement> {
        self.steps().filter_map(Step::placement)
    }

    /// The imports of boxes that are in force, or that redo may put in force.
    pub fn reachable_imports(&self) -> impl Iterator<Item = u32> {
        self.steps().chain(self.undone_steps()).filter_map(|step| step.placement()?.import)
    }

    /// Each box's latest row among those in force, by its first.
    pub fn successors(&self, boxes: Items) -> BTreeMap<ItemId, ItemId> {
        let rows = self.placements().flat_map(|placement| Vec::from_iter(placement.items().iter()));
        rows.map(|row| (boxes.origin(row), row)).collect()
    }
}

impl Items<'_> {
    /// Where the item lies, if it is a box.
    pub fn rect(self, item: ItemId) -> Option<Rect> {
        match self.get(item).part {
            Part::Box { rect, .. } => Some(rect),
            Part::Whole | Part::Region(_) => None,
        }
    }

    /// The row that a box had before it was ever moved. Any other item is its own.
    pub fn origin(self, item: ItemId) -> ItemId {
        match self.get(item).part {
            Part::Box { origin, .. } => origin,
            Part::Whole | Part::Region(_) => item,
        }
    }

    /// An image's items that are not removed, in an order that moving a box does not change.
    pub fn present_in(self, image: ImageId, labeling: &Labeling) -> Vec<ItemId> {
        let mut present = self.in_image(image).to_vec();
        present.retain(|&item| !labeling.removed().contains(item));
        present.sort_by_key(|&item| self.origin(item));
        present
    }

    /// What a tile is called: its path, and for a box its place among those of its image.
    pub fn name(self, item: ItemId, labeling: &Labeling) -> String {
        let boxes = self.rect(item).map(|_| self.present_in(self.get(item).image, labeling));
        match boxes.and_then(|boxes| boxes.iter().position(|&other| other == item)) {
            Some(place) => format!("{} #{place}", self.path(item)),
            None => self.path(item).to_owned(),
        }
    }

    /// The width and height of the item's own picture, before it is shrunk for storing.
    pub fn picture_size(self, item: ItemId) -> (u32, u32) {
        let size = self.image(item).size();
        let crop = self.rect(item).map(|rect| rect.crop(size, size));
        crop.map_or(size.into(), |crop| (crop.width, crop.height))
    }
}
