//! Finds the boxes that a project has already, so that importing twice makes no twins.

use std::collections::BTreeMap;

use crate::project::{ImageId, Item, ItemId, ItemSet, Items, Ledger, Part, Rect};

/// Two boxes are one if no edge differs by more, in pixels. That allows for a way through a format
/// of whole pixels.
pub const SAME_BOX_PX: f32 = 1.01;

/// What a box in a file is to the project.
pub enum Row {
    New(ItemId),
    /// It may have been moved or removed since.
    Known(ItemId),
    /// The import has had it already, under another name of the same image.
    Repeated,
}

pub struct Rows<'a> {
    table: Items<'a>,
    successors: BTreeMap<ItemId, ItemId>,
    pub added: Vec<Item>,
    /// Rows of an import that was undone, whose crops and features need not be made again.
    pub revived: ItemSet,
    /// The origins of the boxes that this import has had.
    met: ItemSet,
}

impl<'a> Rows<'a> {
    pub fn new(table: Items<'a>, log: &Ledger) -> Self {
        let (added, revived, met) = Default::default();
        Self { table, successors: log.successors(table), added, revived, met }
    }

    /// For the boxes that one file gives an image. Calls for one image follow each other.
    pub fn assign(&mut self, image: ImageId, rects: impl Iterator<Item = Rect>) -> Vec<Row> {
        let old = self.table.in_image(image).iter().map(|&row| self.table.get(row));
        let new = self.added.iter().rev().take_while(|row| row.image == image).copied();
        let mut rows = Vec::from_iter(old.chain(new).filter_map(|row| match row.part {
            Part::Box { rect, origin } => Some((rect, origin)),
            Part::Whole | Part::Region(_) => None,
        }));
        rows.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        // A file may well have two boxes in one place, and each has its own twin.
        let mut taken = ItemSet::new();
        let assign = |rect: Rect| {
            let first = rows.partition_point(|row| row.0.x < rect.x - SAME_BOX_PX);
            let near = rows[first..].iter().take_while(|row| row.0.x <= rect.x + SAME_BOX_PX);
            let twins = near.filter(|&&(other, origin)| {
                !taken.contains(origin) && self.is_twin(rect, other, origin)
            });
            let twin = twins
                .min_by(|a, b| a.0.distance(rect).total_cmp(&b.0.distance(rect)))
                .map(|it| it.1);
            taken.extend(twin);
            self.row(image, rect, twin)
        };
        rects.map(assign).collect()
    }

    fn is_twin(&self, rect: Rect, other: Rect, origin: ItemId) -> bool {
        match self.successors.contains_key(&origin) || self.met.contains(origin) {
            true => rect.distance(other) <= SAME_BOX_PX,
            false => self.table.rect(origin) == Some(rect),
        }
    }

    fn row(&mut self, image: ImageId, rect: Rect, twin: Option<ItemId>) -> Row {
        let origin = twin.unwrap_or(ItemId::from_index(self.table.len() + self.added.len()));
        if !self.met.insert(origin) {
            return Row::Repeated;
        } else if let Some(&latest) = self.successors.get(&origin) {
            return Row::Known(latest);
        }
        match twin {
            Some(_) => _ = self.revived.insert(origin),
            None => self.added.push(Item { image, part: Part::Box { rect, origin } }),
        }
        Row::New(origin)
    }
}
