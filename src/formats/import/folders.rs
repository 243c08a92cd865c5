//! Labels from folder names, where those look like classes and not like how the files were filed.

use std::collections::{BTreeMap, BTreeSet};

use super::{Draft, Import};
use crate::formats::matcher::Match;
use crate::project::{ItemId, Items, Source, name_key};

const SPLITS: &[&str] =
    &["train", "training", "val", "valid", "validation", "test", "testing", "eval", "dev"];
/// Folders that say nothing about what an image shows.
const FILING: &[&str] = &[
    "camera roll",
    "data",
    "dataset",
    "dcim",
    "image",
    "images",
    "img",
    "imgs",
    "jpeg",
    "jpg",
    "masks",
    "new folder",
    "originals",
    "photos",
    "pictures",
    "png",
    "raw",
    "thumbnails",
    "unlabeled",
    "unlabelled",
    "unsorted",
    "untitled folder",
];
/// Words that say nothing either when they come with a number or a letter, as in `Cam 2`.
const COUNTED: &[&str] = &[
    "batch",
    "cam",
    "camera",
    "card",
    "ct",
    "day",
    "deployment",
    "drive",
    "fold",
    "folder",
    "part",
    "plate",
    "plot",
    "roll",
    "run",
    "scan",
    "sd",
    "seq",
    "sequence",
    "session",
    "set",
    "site",
    "station",
    "trap",
    "trip",
    "video",
    "week",
    "well",
];
const MONTHS: &[&str] = &[
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// More classes than this must have two images each on average, or they are a folder an image.
const FEW_CLASSES: usize = 10;

/// One path of an image, as the folders on it that may be classes.
struct Filed<'a> {
    item: ItemId,
    folders: Vec<&'a str>,
}

pub fn read(whole_images: Items) -> Option<Import> {
    let mut images = filed(whole_images);
    let total = images.len();
    keep_class_folders(&mut images);
    // In `north/deer` and `south/deer` the upper folders are not kinds of anything.
    let import = draft(&images, true).or_else(|| draft(&images, false))?;
    let classes: BTreeSet<_> = import.claims.values().map(|claim| claim.label).collect();
    let is_sparse = classes.len() > FEW_CLASSES.max(images.len() / 2);
    (classes.len() >= 2 && 4 * images.len() >= total && !is_sparse).then_some(import)
}

/// Every path, sorted so that label numbers do not depend on the order of reading.
fn filed(whole_images: Items<'_>) -> Vec<Filed<'_>> {
    let mut images = Vec::new();
    for item in whole_images.ids() {
        for place in whole_images.paths(item) {
            let mut folders: Vec<&str> = place.path.split('/').collect();
            folders.pop();
            images.push(Filed { item, folders });
        }
    }
    images.sort_by(|a, b| a.folders.cmp(&b.folders));
    images
}

/// Takes out the folders that are no classes, then the images that have none left.
fn keep_class_folders(images: &mut Vec<Filed>) {
    let names: BTreeSet<&str> = images.iter().flat_map(|image| &image.folders).copied().collect();
    let keys: BTreeMap<&str, String> =
        names.into_iter().map(|name| (name, name_key(name))).collect();
    let is_split = |name: &str| SPLITS.contains(&keys[name].as_str());
    // Numbers are classes in a training set, or when they count from 0. Cameras count from 1.
    let numbers_are_classes = keys.contains_key("0") || keys.keys().any(|name| is_split(name));
    let classes: BTreeSet<&str> = (keys.iter())
        .filter(|(_, key)| is_class(key, numbers_are_classes))
        .map(|(&name, _)| name)
        .collect();

    images.retain(|image| !image.folders.is_empty());
    drop_shared_folders(images);
    // In a set of vehicles, `train` beside `bus` is a class.
    let holds_folders =
        |image: &Filed| image.folders.iter().rev().skip(1).any(|name| is_split(name));
    let splits: BTreeSet<_> = keys.keys().filter(|name| is_split(name)).collect();
    let has_splits = splits.len() > 1 || images.iter().any(holds_folders);
    for image in images.iter_mut() {
        if has_splits && let Some(split) = image.folders.iter().position(|name| is_split(name)) {
            image.folders.remove(split);
        }
        image.folders.retain(|name| classes.contains(name));
    }
    images.retain(|image| !image.folders.is_empty());
    drop_shared_folders(images);
    images.retain(|image| !image.folders.is_empty());
}

/// The folders that all images are in tell none of them apart.
fn drop_shared_folders(images: &mut [Filed]) {
    let Some(first) = images.first() else { return };
    let shared_with_first = |image: &Filed| {
        first.folders.iter().zip(&image.folders).take_while(|(a, b)| a == b).count()
    };
    let shared = images.iter().map(shared_with_first).min().unwrap_or(0);
    images.iter_mut().for_each(|image| drop(image.folders.drain(..shared)));
}

/// Nothing, if the folders do not make a label tree.
fn draft(images: &[Filed], nested: bool) -> Option<Import> {
    let mut draft = Draft::new();
    for folder in images.chunk_by(|a, b| a.folders == b.folders) {
        let names = &folder[0].folders;
        let label = draft.label(&names[if nested { 0 } else { names.len() - 1 }..]).ok()?;
        for image in folder {
            draft.claim("", Match::One(image.item), label, Source::Imported);
        }
    }
    Some(draft.finish())
}

fn is_class(name: &str, numbers_are_classes: bool) -> bool {
    let runs = |is_part: fn(char) -> bool| -> Vec<&str> {
        name.split(|c| !is_part(c)).filter(|run| !run.is_empty()).collect()
    };
    let (words, numbers) = (runs(char::is_alphabetic), runs(|c| c.is_ascii_digit()));
    let leading_digits = name.bytes().take_while(u8::is_ascii_digit).count();
    let starts_with_year =
        matches!(leading_digits, 4 | 6 | 8..) && (name.starts_with("19") || name.starts_with("20"));
    // The cameras' standard: a number from 100, then five characters, as in `100CANON`.
    let is_card_folder = name.len() == 8
        && leading_digits >= 3
        && !name.starts_with('0')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_month = |word: &str| {
        MONTHS.iter().any(|month| *month == word || (!numbers.is_empty() && month[..3] == *word))
    };
    let says_nothing = match words[..] {
        [] => {
            numbers.len() > 1 || leading_digits > 3 || (numbers.len() == 1 && !numbers_are_classes)
        }
        [word] => is_month(word) || (COUNTED.contains(&word) && !numbers.is_empty()),
        [word, letter] => COUNTED.contains(&word) && letter.len() == 1,
        _ => false,
    };
    let is_filing = FILING.contains(&words.join(" ").as_str());
    !(name.is_empty() || starts_with_year || is_card_folder || says_nothing || is_filing)
}
