//! The images of a project and the paths that they came under.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::ItemId;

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

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrivedFile {
    pub path: String,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// A picture. It takes the next item number unless the catalog has its bytes already.
    Read(Image),
    /// Bytes that were recognised by their hash, and so not decoded again.
    Known(ContentHash),
    Skipped {
        reason: String,
    },
}

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    images: Vec<Image>,
    paths: Vec<Vec<ImagePath>>,
    by_hash: HashMap<ContentHash, ItemId>,
    skipped: BTreeMap<String, String>,
    drops: u32,
    /// In a catalog whose items are regions: how many there are up to the end of each image.
    region_ends: Option<Vec<u32>>,
}

impl Catalog {
    /// The catalog whose items are the regions of the first images, given how many each has. A
    /// region has its image's size and paths.
    pub fn cut(&self, region_counts: &[u32]) -> Self {
        let ends = region_counts.iter().take(self.images.len()).scan(0, |end, count| {
            *end += count;
            Some(*end)
        });
        Self {
            images: self.images.clone(),
            paths: self.paths.clone(),
            region_ends: Some(ends.collect()),
            ..Self::default()
        }
    }

    /// The image that the item is, or is a region of.
    pub fn owner(&self, item: ItemId) -> ItemId {
        let image =
            |ends: &Vec<u32>| ItemId::from_index(ends.partition_point(|&end| end <= item.0));
        self.region_ends.as_ref().map_or(item, image)
    }

    /// The items that are an image's regions, in the order of its mask.
    pub fn regions_in(&self, image: ItemId) -> impl ExactSizeIterator<Item = ItemId> + use<> {
        let end = |image: usize| self.region_ends.as_ref()?.get(image).copied();
        let start = image.index().checked_sub(1).and_then(end).unwrap_or(0);
        (start..end(image.index()).unwrap_or(start)).map(ItemId)
    }

    /// Which region of its image's mask the item is.
    pub fn region_number(&self, item: ItemId) -> u32 {
        self.regions_in(self.owner(item)).next().map_or(0, |first| item.0 - first.0)
    }

    pub fn len(&self) -> usize {
        self.region_ends
            .as_ref()
            .map_or(self.images.len(), |ends| ends.last().map_or(0, |&end| end as usize))
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn items(&self) -> impl ExactSizeIterator<Item = ItemId> + use<> {
        (0..self.len()).map(ItemId::from_index)
    }

    pub fn image(&self, item: ItemId) -> &Image {
        &self.images[self.owner(item).index()]
    }

    /// Every path of the item, never none, in order of arrival.
    pub fn paths(&self, item: ItemId) -> &[ImagePath] {
        &self.paths[self.owner(item).index()]
    }

    /// The path that stands for the item on screen.
    pub fn path(&self, item: ItemId) -> &str {
        &self.paths(item)[0].path
    }

    pub fn find(&self, hash: &ContentHash) -> Option<ItemId> {
        self.by_hash.get(hash).copied()
    }

    /// The path and reason of each file that could not be read, sorted by path.
    pub fn skipped(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.skipped.iter().map(|(path, reason)| (path.as_str(), reason.as_str()))
    }

    pub fn next_drop(&self) -> DropId {
        DropId(self.drops)
    }

    pub fn add(&mut self, arrival: Arrival) {
        self.drops = self.drops.max(arrival.drop.0.saturating_add(1));
        for ArrivedFile { path, outcome } in arrival.files {
            let item = match outcome {
                Outcome::Read(image) => Some(self.add_image(image)),
                Outcome::Known(hash) => self.find(&hash),
                Outcome::Skipped { reason } => {
                    self.skipped.insert(path, reason);
                    continue;
                }
            };
            if let Some(item) = item {
                self.add_path(item, ImagePath { path, drop: arrival.drop });
            }
        }
    }

    fn add_image(&mut self, image: Image) -> ItemId {
        *self.by_hash.entry(image.hash).or_insert_with(|| {
            self.images.push(image);
            self.paths.push(Vec::with_capacity(1));
            ItemId::from_index(self.images.len() - 1)
        })
    }

    fn add_path(&mut self, item: ItemId, new: ImagePath) {
        self.skipped.remove(&new.path);
        let paths = &mut self.paths[item.index()];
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
