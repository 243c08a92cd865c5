//! Which part of which image each item is.

use serde::{Deserialize, Serialize};

use super::{Catalog, ContentHash, Image, ImageId, ImagePath, ItemId, ItemSet, Labeling, Rect};

/// A part of an image. Stored, so it only gains variants at its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Whole,
    /// The region with this number in the image's mask.
    Region(u32),
    Box {
        rect: Rect,
        /// The row that it had before it was ever moved.
        origin: ItemId,
    },
}

/// One row of a collection's table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub image: ImageId,
    pub part: Part,
}

/// Rows that join a table together, and are stored together.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemBlock {
    pub items: Vec<Item>,
    /// How many of the project's images have had their items made, once these rows are in.
    pub images_covered: usize,
}

impl ItemBlock {
    /// The regions of the images from `first` on, given how many each has.
    pub fn of_regions(first: usize, counts: &[u32]) -> Self {
        let regions = |(index, &count): (usize, &u32)| {
            let image = ImageId::from_index(index);
            (0..count).map(move |number| Item { image, part: Part::Region(number) })
        };
        let items = (first..).zip(counts).flat_map(regions).collect();
        Self { items, images_covered: first + counts.len() }
    }
}

/// A collection's rows. They are only ever appended, so an item keeps its number for good.
#[derive(Debug, Clone, Default)]
pub(super) struct ItemTable {
    rows: Vec<Item>,
    by_image: Vec<Vec<ItemId>>,
}

impl ItemTable {
    pub const fn new() -> Self {
        Self { rows: Vec::new(), by_image: Vec::new() }
    }

    pub fn cover(&mut self, images: usize) {
        self.by_image.resize_with(images.max(self.by_image.len()), || Vec::with_capacity(1));
    }

    pub fn push(&mut self, item: Item) {
        self.cover(item.image.index() + 1);
        self.by_image[item.image.index()].push(ItemId::from_index(self.rows.len()));
        self.rows.push(item);
    }
}

/// One collection's items, each with the image that it belongs to.
#[derive(Debug, Clone, Copy)]
pub struct Items<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) table: &'a ItemTable,
}

impl<'a> Items<'a> {
    /// All the project's images.
    pub fn catalog(self) -> &'a Catalog {
        self.catalog
    }

    /// The number of items, removed ones included.
    pub fn len(self) -> usize {
        self.table.rows.len()
    }

    /// Whether there is no item yet.
    pub fn is_empty(self) -> bool {
        self.table.rows.is_empty()
    }

    /// Every item, by ascending number.
    pub fn ids(self) -> impl ExactSizeIterator<Item = ItemId> + use<> {
        (0..self.len()).map(ItemId::from_index)
    }

    /// The item's row.
    pub fn get(self, item: ItemId) -> Item {
        self.table.rows[item.index()]
    }

    /// The items of one image, in the order in which they were added.
    pub fn in_image(self, image: ImageId) -> &'a [ItemId] {
        self.table.by_image.get(image.index()).map_or(&[], Vec::as_slice)
    }

    /// The items of some images, which are given as items of the whole images.
    pub fn in_images(self, images: &ItemSet) -> ItemSet {
        images.iter().flat_map(|whole| self.in_image(ImageId(whole.0))).copied().collect()
    }

    /// The images that have any of these items, and are not removed among the `whole_images`.
    pub fn images_with_items(self, whole_images: &Labeling) -> Vec<ImageId> {
        let is_present = |image: ImageId| !whole_images.removed().contains(image.whole());
        self.catalog.ids().filter(|&it| !self.in_image(it).is_empty() && is_present(it)).collect()
    }

    /// How many images have had their items made. Later ones came in since.
    pub fn images_covered(self) -> usize {
        self.table.by_image.len()
    }

    /// The image that the item is, or is a part of.
    pub fn image(self, item: ItemId) -> &'a Image {
        self.catalog.image(self.get(item).image)
    }

    /// Every path of the item's image.
    pub fn paths(self, item: ItemId) -> &'a [ImagePath] {
        self.catalog.paths(self.get(item).image)
    }

    /// The path that stands for the item on screen.
    pub fn path(self, item: ItemId) -> &'a str {
        &self.paths(item)[0].path
    }

    /// The first item of the image with these bytes.
    pub fn find(self, hash: &ContentHash) -> Option<ItemId> {
        self.in_image(self.catalog.find(hash)?).first().copied()
    }

    /// The whole table as one block.
    pub fn to_block(self) -> ItemBlock {
        ItemBlock { items: self.table.rows.clone(), images_covered: self.images_covered() }
    }
}
