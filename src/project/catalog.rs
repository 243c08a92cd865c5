//! The images of a project and the paths that they came under.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::item_table::ItemTable;
use super::{CollectionId, ImageId, Item, ItemBlock, Items, Part, Placement};
use crate::decode::{Format, Orientation};

/// The SHA-256 of a file's bytes: an image's identity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ContentHash(pub [u8; 32]);

impl fmt::Display for ContentHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0))
    }
}

/// Numbers the drops of a project from zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DropId(pub u32);

/// What reading a file told about its picture.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    pub hash: ContentHash,
    /// As displayed, after EXIF orientation.
    pub width: u32,
    pub height: u32,
    /// The camera's own clock, in seconds from 1970 with no time zone.
    pub captured_s: Option<i64>,
    /// Unknown for the images that an earlier release read.
    pub file: Option<FileFacts>,
}

impl Image {
    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }
}

/// What an export must know of a file without opening it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileFacts {
    pub format: Format,
    /// See [`crate::decode::Header::conversion`].
    pub conversion: Option<Format>,
    /// Whether the stored preview is the very file.
    pub is_own_preview: bool,
    /// Unknown for the images that an earlier release read.
    pub orientation: Option<Orientation>,
}

/// One place where an image was found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ImagePath {
    pub path: String,
    pub drop: DropId,
}

/// Some files of one drop, read. A catalog is the sum of its arrivals.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrival {
    pub drop: DropId,
    pub files: Vec<ArrivedFile>,
}

/// One file of a drop.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrivedFile {
    pub path: String,
    pub outcome: Outcome,
}

/// What a file turned out to be.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// A picture. It takes the next image number unless the catalog has its bytes already.
    Read(Image),
    /// Bytes that were recognised by their hash, and so not decoded again.
    Known(ContentHash),
    Skipped {
        reason: String,
    },
}

/// A project's images, and the table of items of each collection over them. Images and items keep their numbers.
#[derive(Debug, Clone, Default)]
pub struct Catalog {
    images: Vec<Image>,
    paths: Vec<Vec<ImagePath>>,
    by_hash: HashMap<ContentHash, ImageId>,
    skipped: BTreeMap<String, String>,
    drops: u32,
    arrivals: u32,
    tables: BTreeMap<CollectionId, ItemTable>,
}

impl Catalog {
    /// The number of images, removed ones included.
    pub fn len(&self) -> usize {
        self.images.len()
    }

    /// Whether there is no image yet.
    pub fn is_empty(&self) -> bool {
        self.images.is_empty()
    }

    /// Every image, by ascending number.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = ImageId> + use<> {
        (0..self.len()).map(ImageId::from_index)
    }

    /// What reading told about the image.
    pub fn image(&self, image: ImageId) -> &Image {
        &self.images[image.index()]
    }

    /// Every path of the image, never none, in order of arrival.
    pub fn paths(&self, image: ImageId) -> &[ImagePath] {
        &self.paths[image.index()]
    }

    /// The image with these bytes.
    pub fn find(&self, hash: &ContentHash) -> Option<ImageId> {
        self.by_hash.get(hash).copied()
    }

    /// The items of a collection. One that was never made has none.
    pub fn items(&self, collection: CollectionId) -> Items<'_> {
        static NO_ITEMS: ItemTable = ItemTable::new();
        Items { catalog: self, table: self.tables.get(&collection).unwrap_or(&NO_ITEMS) }
    }

    /// The collections whose items were made, and so are all but the whole images.
    pub fn made_collections(&self) -> impl Iterator<Item = CollectionId> {
        self.tables.keys().copied().filter(|&id| id != CollectionId::Images)
    }

    /// The collection in which each image is one item.
    pub fn whole_images(&self) -> Items<'_> {
        self.items(CollectionId::Images)
    }

    /// Appends rows to a collection's table, as far as they are of images that the catalog has.
    pub fn add_items(&mut self, collection: CollectionId, block: ItemBlock) {
        let (table, images) = (self.tables.entry(collection).or_default(), self.images.len());
        table.cover(block.images_covered.min(images));
        let known = block.items.into_iter().take_while(|item| item.image.index() < images);
        known.for_each(|item| table.push(item));
    }

    /// Appends the rows that a step of the log has placed, unless the table has them.
    pub fn place(&mut self, placement: &Placement) {
        if self.items(CollectionId::Boxes).len() == placement.first.index() {
            let block = ItemBlock { items: placement.rows.clone(), images_covered: 0 };
            self.add_items(CollectionId::Boxes, block);
        }
    }

    /// How many images are yet to have their items made. Boxes are not made, but brought.
    pub fn uncut(&self, collection: CollectionId) -> usize {
        match collection {
            CollectionId::Regions(_) => self.len() - self.items(collection).images_covered(),
            CollectionId::Images | CollectionId::Boxes => 0,
        }
    }

    /// Forgets a table that the log never came to name, such as that of a cut that was stopped.
    pub fn forget_items(&mut self, collection: CollectionId) {
        self.tables.remove(&collection);
    }

    /// How many arrivals it is the sum of.
    pub fn arrival_count(&self) -> u32 {
        self.arrivals
    }

    /// The path and reason of each file that could not be read, sorted by path.
    pub fn skipped(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.skipped.iter().map(|(path, reason)| (path.as_str(), reason.as_str()))
    }

    /// The number for the files that come in next.
    pub fn next_drop(&self) -> DropId {
        DropId(self.drops)
    }

    /// Takes in some files. Each new image also becomes an item of the whole images.
    pub fn add(&mut self, arrival: Arrival) {
        self.arrivals += 1;
        self.drops = self.drops.max(arrival.drop.0.saturating_add(1));
        for ArrivedFile { path, outcome } in arrival.files {
            let image = match outcome {
                Outcome::Read(image) => Some(self.add_image(image)),
                Outcome::Known(hash) => self.find(&hash),
                Outcome::Skipped { reason } => {
                    self.skipped.insert(path, reason);
                    continue;
                }
            };
            if let Some(image) = image {
                self.add_path(image, ImagePath { path, drop: arrival.drop });
            }
        }
    }

    fn add_image(&mut self, image: Image) -> ImageId {
        *self.by_hash.entry(image.hash).or_insert_with(|| {
            let id = ImageId::from_index(self.images.len());
            self.images.push(image);
            self.paths.push(Vec::with_capacity(1));
            let whole_images = self.tables.entry(CollectionId::Images).or_default();
            whole_images.push(Item { image: id, part: Part::Whole });
            id
        })
    }

    fn add_path(&mut self, image: ImageId, new: ImagePath) {
        self.skipped.remove(&new.path);
        let paths = &mut self.paths[image.index()];
        if paths.iter().all(|known| known.path != new.path) {
            paths.push(new);
        }
    }
}

impl FromIterator<Arrival> for Catalog {
    fn from_iter<I: IntoIterator<Item = Arrival>>(arrivals: I) -> Self {
        let mut catalog = Self::default();
        arrivals.into_iter().for_each(|arrival| catalog.add(arrival));
        catalog
    }
}
