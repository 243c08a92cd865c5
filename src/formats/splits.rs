//! The split that came with a set's folders, such as `train`, `val` and `test`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::project::{ItemId, Items};

/// One part of a training set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Split {
    Train,
    Validation,
    Test,
}

impl Split {
    /// Its folder in an export.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Validation => "val",
            Self::Test => "test",
        }
    }

    /// The one that the innermost of a path's last few parts stands for.
    pub(super) fn in_path(path: &str) -> Option<Self> {
        path.rsplit(['/', '\\']).filter(|part| !part.is_empty()).take(2).find_map(Self::named)
    }

    /// The one that a name such as `valid`, `train2017` or `seg_test` stands for.
    fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let words =
            Vec::from_iter(name.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()));
        words.iter().filter(|_| words.len() <= 2).find_map(|word| {
            match word.strip_suffix("set").unwrap_or(word) {
                "train" | "training" => Some(Self::Train),
                "val" | "valid" | "validation" | "dev" | "eval" => Some(Self::Validation),
                "test" | "testing" => Some(Self::Test),
                _ => None,
            }
        })
    }
}

/// The folders that are splits. One alone is none: `train` beside `bus` is a class.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GivenSplits(BTreeMap<String, Split>);

impl GivenSplits {
    /// Finds them among the folders of these images.
    pub fn new(images: Items) -> Self {
        let paths = images.ids().flat_map(|item| images.paths(item));
        let folders = BTreeSet::from_iter(paths.flat_map(|place| prefixes(&place.path)));
        let mut children: BTreeMap<&str, Vec<(&str, Option<Split>)>> = BTreeMap::new();
        for folder in folders {
            let (parent, name) = folder.rsplit_once('/').unwrap_or(("", folder));
            children.entry(parent).or_default().push((folder, Split::named(name)));
        }
        let mut splits = BTreeMap::new();
        for siblings in children.values() {
            let named =
                siblings.iter().filter_map(|&(folder, split)| Some((folder.to_owned(), split?)));
            let named = Vec::from_iter(named);
            // Among many classes, `bullet train` and `test tube` are two more.
            let are_most = 3 * named.len() >= siblings.len();
            if are_most && named.iter().any(|other| other.1 != named[0].1) {
                splits.extend(named);
            }
        }
        Self(splits)
    }

    /// Whether the folders have no split.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts one file into a split, whatever its folders say.
    pub(super) fn set(&mut self, path: &str, split: Split) {
        self.0.insert(path.to_owned(), split);
    }

    /// That of the file at this path.
    pub fn of(&self, path: &str) -> Option<Split> {
        self.0.get(path).copied().or_else(|| self.level_of(path).map(|(_, split)| split))
    }

    /// Those that any of an image's paths are in.
    pub fn of_image(&self, images: Items, item: ItemId) -> BTreeSet<Split> {
        images.paths(item).iter().filter_map(|place| self.of(&place.path)).collect()
    }

    /// Which of the file's folders is its split, counted from the top.
    pub(super) fn level_of(&self, path: &str) -> Option<(usize, Split)> {
        prefixes(path).enumerate().find_map(|(level, folder)| Some((level, *self.0.get(folder)?)))
    }
}

/// `a` and `a/b` of `a/b/c.jpg`.
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}
