//! Sets a share of each class aside for validation, keeping related images on one side.

use std::collections::{BTreeMap, BTreeSet};

use crate::project::{ContentHash, ItemId, ItemSet, Items, LabelId};

/// Frames of one size that follow each other this closely are one burst.
const BURST_GAP_S: u64 = 10;
/// More frames than this in one second come from a clock that stands still.
const MAX_FRAMES_A_SECOND: usize = 120;

#[derive(Debug, Default)]
pub struct Split {
    pub validation: ItemSet,
    /// The classes that have nothing in `validation`, though a split was asked for.
    pub too_small: BTreeSet<LabelId>,
}

/// Images that stay together.
#[derive(Default)]
struct Family {
    items: Vec<ItemId>,
    files: BTreeMap<LabelId, usize>,
    is_validation: bool,
}

#[derive(Default)]
struct Class {
    files: usize,
    validation_files: usize,
    families: Vec<usize>,
}

struct Splitter {
    share: f32,
    families: Vec<Family>,
    classes: BTreeMap<LabelId, Class>,
}

impl Split {
    /// Takes the image and class of every file that will be written.
    pub fn new(
        images: Items,
        files: &[(ItemId, LabelId)],
        near_duplicates: &[Vec<ItemId>],
        share: f32,
    ) -> Self {
        if share.is_nan() || share <= 0.0 {
            return Self::default();
        }
        let mut splitter = Splitter::new(families(images, files, near_duplicates), share);
        splitter.give_every_class_a_family();
        splitter.fill_to_share();
        let chosen = splitter.families.iter().filter(|family| family.is_validation);
        let unsplit = splitter.classes.iter().filter(|(_, class)| class.validation_files == 0);
        Self {
            validation: chosen.flat_map(|family| family.items.iter().copied()).collect(),
            too_small: unsplit.map(|(&label, _)| label).collect(),
        }
    }
}

impl Splitter {
    fn new(families: Vec<Family>, share: f32) -> Self {
        let mut classes: BTreeMap<LabelId, Class> = BTreeMap::new();
        for (index, family) in families.iter().enumerate() {
            for (&label, &files) in &family.files {
                let class = classes.entry(label).or_default();
                class.files += files;
                class.families.push(index);
            }
        }
        Self { share, families, classes }
    }

    /// The classes with the least choice go first.
    fn give_every_class_a_family(&mut self) {
        let mut labels: Vec<LabelId> = self.classes.keys().copied().collect();
        labels.sort_by_key(|label| self.classes[label].families.len());
        for label in labels {
            let class = &self.classes[&label];
            let options =
                class.families.iter().filter_map(|&index| Some((index, self.cost(index)?)));
            // Of those that help, the first: the best would always be the largest burst.
            let choice = options.min_by(|a, b| a.1.max(0.0).total_cmp(&b.1.max(0.0)));
            if let Some((index, _)) = choice.filter(|_| class.validation_files == 0) {
                self.set_aside(index);
            }
        }
    }

    fn fill_to_share(&mut self) {
        for index in 0..self.families.len() {
            if self.cost(index).is_some_and(|cost| cost < 0.0) {
                self.set_aside(index);
            }
        }
    }

    /// How much further from their share the classes would be with this family set aside.
    /// Nothing, if it is already, or if a class would have no files left to train on.
    fn cost(&self, index: usize) -> Option<f32> {
        let family = Some(&self.families[index]).filter(|family| !family.is_validation)?;
        let change = |(label, files): (&LabelId, &usize)| {
            let class = &self.classes[label];
            let miss =
                |validation: usize| (validation as f32 / class.files as f32 - self.share).abs();
            let after = class.validation_files + files;
            (after < class.files).then(|| miss(after) - miss(class.validation_files))
        };
        family.files.iter().map(change).sum()
    }

    fn set_aside(&mut self, index: usize) {
        let family = &mut self.families[index];
        family.is_validation = true;
        for (&label, files) in &family.files {
            self.classes.entry(label).or_default().validation_files += files;
        }
    }
}

/// In the order of one member's hash, which is as good as random and needs no seed.
fn families(
    images: Items,
    files: &[(ItemId, LabelId)],
    near_duplicates: &[Vec<ItemId>],
) -> Vec<Family> {
    let mut kinship = Kinship { images, heads: images.ids().collect() };
    for group in near_duplicates.iter().chain(&bursts(images)) {
        group.windows(2).for_each(|pair| kinship.join(pair[0], pair[1]));
    }
    let mut families: BTreeMap<ContentHash, Family> = BTreeMap::new();
    for &(item, label) in files {
        // Read backwards, since the head was chosen for how its hash starts.
        let mut key = images.image(kinship.head(item)).hash;
        key.0.reverse();
        let family = families.entry(key).or_default();
        family.items.push(item);
        *family.files.entry(label).or_default() += 1;
    }
    families.into_values().collect()
}

/// Folders play no part: sorting by class scatters a burst over several.
fn bursts(images: Items) -> Vec<Vec<ItemId>> {
    let frame = |item| {
        let image = images.image(item);
        let size = (image.width.max(image.height), image.width.min(image.height));
        Some((size, image.captured_s?, item))
    };
    let mut frames: Vec<_> = images.ids().filter_map(frame).collect();
    frames.sort_unstable();
    let seconds = frames.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    let timed: Vec<_> =
        seconds.filter(|second| second.len() <= MAX_FRAMES_A_SECOND).flatten().collect();
    let bursts = timed.chunk_by(|a, b| a.0 == b.0 && a.1.abs_diff(b.1) <= BURST_GAP_S);
    bursts.map(|burst| burst.iter().map(|frame| frame.2).collect()).collect()
}

/// Disjoint sets of images, each headed by its least hash whatever the order of joining.
struct Kinship<'a> {
    images: Items<'a>,
    heads: Vec<ItemId>,
}

impl Kinship<'_> {
    fn head(&mut self, mut item: ItemId) -> ItemId {
        while self.heads[item.index()] != item {
            let above = self.heads[self.heads[item.index()].index()];
            self.heads[item.index()] = above;
            item = above;
        }
        item
    }

    fn join(&mut self, a: ItemId, b: ItemId) {
        let mut heads = [self.head(a), self.head(b)];
        heads.sort_by_key(|&head| self.images.image(head).hash);
        self.heads[heads[1].index()] = heads[0];
    }
}
