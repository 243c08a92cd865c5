//! Sets a share of each class aside for validation, keeping related images on one side.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::formats::Snapshot;
use crate::formats::folder_names::{folders_of, is_cameras_own};
use crate::formats::snapshot::Row;
use crate::math::DisjointSets;
use crate::project::{ItemId, ItemSet, Items, LabelId};

/// Frames of one size that follow each other this closely are one burst.
const BURST_GAP_S: u64 = 10;
/// More frames than this in one second come from a clock that stands still.
const MAX_FRAMES_A_SECOND: usize = 120;

/// How a training set is split. It is stored with the summary.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SplitRule {
    /// As the folders were, which may be not at all.
    #[default]
    AsGiven,
    None,
    /// A new validation set of this many percent of each class. A test set stays as it is.
    ByImage(u8),
    /// The same, with each folder on one side.
    ByFolder(u8),
}

/// Images that stay together.
#[derive(Default)]
struct Family {
    items: Vec<ItemId>,
    /// Only those whose label a person gave.
    files: BTreeMap<LabelId, usize>,
    has_unchecked: bool,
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

/// The images on the validation side of a new split, or nothing if the rule asks for none.
pub fn validation_side(
    snapshot: &Snapshot,
    rows: &[Row],
    copies: &[Vec<ItemId>],
    rule: SplitRule,
) -> Option<ItemSet> {
    let (percent, mut kin) = match rule {
        SplitRule::AsGiven | SplitRule::None => return None,
        SplitRule::ByImage(percent) => (percent, Vec::new()),
        SplitRule::ByFolder(percent) => (percent, by_folder(snapshot, rows)),
    };
    // The boxes of one picture share its light and its background.
    let parts = snapshot.images.catalog().ids().map(|image| snapshot.images.in_image(image));
    kin.extend(parts.filter(|parts| parts.len() > 1).map(<[ItemId]>::to_vec));
    kin.extend(copies.iter().cloned().chain(bursts(snapshot.images)));
    let mut splitter =
        Splitter::new(families(snapshot.images, rows, &kin), f32::from(percent) / 100.0);
    splitter.give_every_class_a_family();
    splitter.fill_to_share();
    let chosen = splitter.families.iter().filter(|family| family.is_validation);
    Some(chosen.flat_map(|family| family.items.iter().copied()).collect())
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

/// In the order of one member's hash, which is as good as random and needs no seed. Those that
/// would lose images by being held out come last.
fn families(images: Items, rows: &[Row], kin: &[Vec<ItemId>]) -> Vec<Family> {
    let mut sets = DisjointSets::new(images.len());
    kin.iter().for_each(|group| sets.join(group.iter().map(|item| item.index())));
    let (mut families, mut family_of) = (Vec::new(), vec![0; images.len()]);
    for set in sets.into_sets() {
        set.iter().for_each(|&index| family_of[index] = families.len());
        let items = set.into_iter().map(ItemId::from_index).collect();
        families.push(Family { items, ..Family::default() });
    }
    for row in rows {
        let family = &mut families[family_of[row.item.index()]];
        match row.label.filter(|_| row.is_vouched_for()) {
            Some((label, _)) => *family.files.entry(label).or_default() += 1,
            None => family.has_unchecked = true,
        }
    }
    families.retain(|family| !family.files.is_empty());
    families.sort_by_cached_key(|family| {
        let least = family.items.iter().map(|&item| images.image(item).hash.0).min();
        // Read backwards, since a large family's least hash starts low.
        (family.has_unchecked, Vec::from_iter(least.into_iter().flatten().rev()))
    });
    families
}

/// The images of each place. A folder that is named after a label, or by a camera, is no place.
fn by_folder(snapshot: &Snapshot, rows: &[Row]) -> Vec<Vec<ItemId>> {
    let is_place =
        |name: &&str| !is_cameras_own(name) && snapshot.labeling.labels().find(name).is_none();
    let mut places: BTreeMap<Vec<&str>, Vec<ItemId>> = BTreeMap::new();
    for row in rows {
        places
            .entry(folders_of(&row.place.path).filter(is_place).collect())
            .or_default()
            .push(row.item);
    }
    places.into_values().collect()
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
