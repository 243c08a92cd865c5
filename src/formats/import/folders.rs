//! Labels from folder names: which levels are classes, and which only file the images.

use std::collections::{BTreeMap, BTreeSet};

use super::choices::ROWS_SHOWN;
use super::rows::LabelRows;
use super::sites::are_sites;
use super::{Grid, Import, ImportChoices, PassedOver};
use crate::formats::folder_names::{Meaning, folders_of};
use crate::formats::{GivenSplits, ImportError, Role};
use crate::project::{ItemId, Items, Source, name_key};

/// More classes than this must have two images each on average, or they are a folder an image.
const FEW_CLASSES: usize = 10;

/// One path of an image.
pub struct Filed<'a> {
    item: ItemId,
    pub folders: Vec<String>,
    pub file_name: &'a str,
    pub captured_s: Option<i64>,
}

pub struct Folders<'a> {
    /// Sorted, so that label numbers do not depend on the order of reading.
    images: Vec<Filed<'a>>,
    /// The names at each level.
    levels: Vec<BTreeMap<String, Meaning>>,
}

impl<'a> Folders<'a> {
    /// `rename` gives a folder's name as it is to be read.
    pub fn new(whole_images: Items<'a>, rename: impl Fn(&str) -> String) -> Self {
        let splits = GivenSplits::new(whole_images);
        let (mut images, mut levels) = (Vec::new(), Vec::<BTreeMap<String, Meaning>>::new());
        for item in whole_images.ids() {
            for path in whole_images.paths(item).iter().map(|place| &place.path) {
                let folders = Vec::from_iter(folders_of(path).map(&rename));
                levels.resize(levels.len().max(folders.len()), BTreeMap::new());
                for (names, name) in levels.iter_mut().zip(&folders) {
                    names.entry(name.clone()).or_insert_with(|| Meaning::of(name));
                }
                if let Some((level, _)) = splits.level_of(path) {
                    levels[level].insert(folders[level].clone(), Meaning::Filing);
                }
                let file_name = path.rsplit('/').next().unwrap_or_default();
                let captured_s = whole_images.image(item).captured_s;
                images.push(Filed { item, folders, file_name, captured_s });
            }
        }
        images.sort_by(|a, b| (&a.folders, a.file_name).cmp(&(&b.folders, b.file_name)));
        Self { images, levels }
    }

    /// Whether they are worth offering unasked.
    pub fn look_like_classes(&self) -> bool {
        let Ok(import) = self.read(&self.likely_roles(), &ImportChoices::default()) else {
            return false;
        };
        let (labelled, total) = (import.claims.len(), self.images.len());
        let classes = BTreeSet::from_iter(import.claims.values().map(|claim| claim.label)).len();
        (2..=FEW_CLASSES.max(labelled / 2)).contains(&classes) && 4 * labelled >= total
    }

    /// For a person who asks for folder names, a level such as `1`, `2`, `3` will do as well.
    pub fn default_roles(&self) -> Vec<Role> {
        let mut roles = self.likely_roles();
        let will_do =
            |&level: &usize| self.may_be_classes(level) && self.count(level, Meaning::Either) > 1;
        if !roles.contains(&Role::Label) {
            (0..roles.len()).rfind(will_do).inspect(|&level| roles[level] = Role::Label);
        }
        roles
    }

    pub fn grid(&self, roles: Vec<Role>) -> Grid {
        let folders = Vec::from_iter(self.images.chunk_by(|a, b| a.folders == b.folders));
        let shown = ROWS_SHOWN.min(folders.len());
        let row = |row: usize| {
            let mut names = folders[row * folders.len() / shown][0].folders.clone();
            names.resize(self.levels.len(), String::new());
            names
        };
        Grid {
            headings: (1..=self.levels.len()).map(|level| format!("Level {level}")).collect(),
            rows: (0..shown).map(row).collect(),
            possible_roles: vec![Role::Unused, Role::Label],
            roles,
        }
    }

    pub fn read(&self, roles: &[Role], choices: &ImportChoices) -> Result<Import, ImportError> {
        if self.levels.is_empty() {
            return Err(ImportError::NoFolders);
        }
        // A level of nothing but dates is a label only if the person said so, and then all of it.
        let is_all_filing = |level| self.count(level, Meaning::Filing) == self.levels[level].len();
        let levels = Vec::from_iter(Role::Label.columns(roles).map(|it| (it, is_all_filing(it))));
        if levels.is_empty() {
            return Err(ImportError::NoLabelColumn);
        }
        let mut rows = LabelRows::new(choices);
        // `other` beside `dog` is not the `other` inside it.
        let keys =
            |level: usize| BTreeSet::from_iter(self.levels[level].keys().map(|it| name_key(it)));
        let top = keys(levels[0].0);
        levels[1..].iter().for_each(|&(level, _)| rows.repeated.extend(&top & &keys(level)));
        for image in &self.images {
            let path = Vec::from_iter(levels.iter().filter_map(|&(level, takes_all)| {
                let name = image.folders.get(level)?;
                Some((name.clone(), takes_all || self.levels[level][name] != Meaning::Filing))
            }));
            match path.is_empty() {
                true => rows.pass_over(PassedOver::NoFolder),
                false => rows.push(image.item, path, Source::Imported, None),
            }
        }
        rows.finish()
    }

    fn likely_roles(&self) -> Vec<Role> {
        // Numbers are classes in a training set, or when they count from 0. Cameras count from 1.

        let is_likely = |&level: &usize| {
            let (classes, either) =
                (self.count(level, Meaning::Class), self.count(level, Meaning::Either));
            let is_numbered = self.levels[level].contains_key("0") || self.is_below_train(level);
            self.may_be_classes(level)
                && ((classes > 0 && 2 * classes >= either) || (is_numbered && either > 0))
        };
        let likely = Vec::from_iter((0..self.levels.len()).filter(is_likely));
        let mut roles = vec![Role::Unused; self.levels.len()];
        for (place, &level) in likely.iter().enumerate() {
            if !likely.get(place + 1).is_some_and(|&lower| self.are_places(level, lower)) {
                roles[level] = Role::Label;
            }
        }
        roles
    }

    /// The folder that all images are in tells none of them apart, and `cat/cat` says it once.
    fn may_be_classes(&self, level: usize) -> bool {
        let filed = || self.images.iter().filter(|image| image.folders.len() >= level.max(1));
        let is_shared = self.levels[level].len() == 1 && {
            let is_only_branch = level == 0 || self.levels[level - 1].len() == 1;
            is_only_branch || filed().all(|image| image.folders.len() > level)
        };
        let is_in_training_set = self.is_below_train(level);
        let repeats_parent = |it: &Filed| {
            level > 0 && it.folders.get(level).is_none_or(|name| *name == it.folders[level - 1])
        };
        !is_shared
            && !filed().all(repeats_parent)
            && (is_in_training_set || !are_sites(&self.images, level))
    }

    /// In `north/deer` and `south/deer`, the upper folders are not kinds of anything. One `healthy`
    /// among each crop's own diseases does not make the crops places.
    fn are_places(&self, upper: usize, lower: usize) -> bool {
        let mut parents: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for folder in self.images.chunk_by(|a, b| a.folders == b.folders).map(|it| &it[0].folders) {
            if let Some(name) =
                folder.get(lower).filter(|it| self.levels[lower][*it] != Meaning::Filing)
            {
                parents.entry(name_key(name)).or_default().insert(&folder[upper]);
            }
        }
        let (shared, own): (Vec<_>, Vec<_>) = parents.values().partition(|it| it.len() > 1);
        let owners = BTreeSet::from_iter(own.iter().copied().flatten());
        let each_has_its_own = shared.iter().copied().flatten().all(|it| owners.contains(it));
        !shared.is_empty() && shared.len() >= own.len() * if each_has_its_own { 3 } else { 1 }
    }

    fn is_below_train(&self, level: usize) -> bool {
        self.levels[..level].iter().flat_map(BTreeMap::keys).any(|name| name_key(name) == "train")
    }

    fn count(&self, level: usize, meaning: Meaning) -> usize {
        self.levels[level].values().filter(|&&it| it == meaning).count()
    }
}
