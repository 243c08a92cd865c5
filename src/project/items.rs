//! The things that get labels, and sets of them.

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

/// The most items that one collection holds.
pub const MAX_ITEMS: usize = 150_000;

/// An image's permanent number in its project. Images are numbered from zero as they arrive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ImageId(pub u32);

impl ImageId {
    /// The image at this place in the catalog.
    pub fn from_index(index: usize) -> Self {
        Self(u32::try_from(index).expect("image numbers fit in 32 bits"))
    }

    /// Its place in the catalog.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The item that is this image, in the collection of whole images.
    pub fn whole(self) -> ItemId {
        ItemId(self.0)
    }
}

/// An item's permanent number in its collection. Items are numbered from zero as they are added, so
/// the number is also the item's row in the feature matrix.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub u32);

impl ItemId {
    /// The item with this number.
    pub fn from_index(index: usize) -> Self {
        Self(u32::try_from(index).expect("item numbers fit in 32 bits"))
    }

    /// Its number, as an index into a table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A compact set of items, iterated in ascending order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemSet(RoaringBitmap);

impl ItemSet {
    /// The empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many items it holds.
    pub fn len(&self) -> usize {
        self.0.len() as usize
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it holds this one.
    pub fn contains(&self, item: ItemId) -> bool {
        self.0.contains(item.0)
    }

    /// Returns whether the item is new to the set.
    pub fn insert(&mut self, item: ItemId) -> bool {
        self.0.insert(item.0)
    }

    /// Returns whether the item was in the set.
    pub fn remove(&mut self, item: ItemId) -> bool {
        self.0.remove(item.0)
    }

    /// By ascending number.
    pub fn iter(&self) -> impl Iterator<Item = ItemId> + '_ {
        self.0.iter().map(ItemId)
    }

    /// The item with the highest number.
    pub fn last(&self) -> Option<ItemId> {
        self.0.max().map(ItemId)
    }

    /// Makes it the union of both.
    pub fn add_all(&mut self, other: &Self) {
        self.0 |= &other.0;
    }

    /// Takes out those that the other holds.
    pub fn remove_all(&mut self, other: &Self) {
        self.0 -= &other.0;
    }

    /// How many items are in both sets.
    pub fn overlap(&self, other: &Self) -> usize {
        self.0.intersection_len(&other.0) as usize
    }
}

impl FromIterator<ItemId> for ItemSet {
    fn from_iter<I: IntoIterator<Item = ItemId>>(items: I) -> Self {
        Self(items.into_iter().map(|item| item.0).collect())
    }
}

impl Extend<ItemId> for ItemSet {
    fn extend<I: IntoIterator<Item = ItemId>>(&mut self, items: I) {
        self.0.extend(items.into_iter().map(|item| item.0));
    }
}
