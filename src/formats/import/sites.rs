//! Tells the folders of a camera survey, which are places and not classes.

use std::collections::BTreeMap;

use super::folders::Filed;
use crate::formats::folder_names::is_cameras_own;

/// Whether each folder of this level seems to hold what one camera took.
pub fn are_sites(images: &[Filed], level: usize) -> bool {
    let images = Vec::from_iter(images.iter().filter(|image| image.folders.len() > level));
    let holds_for = |tenths: usize, test: &dyn Fn(&Filed) -> bool| {
        10 * images.iter().filter(|image| test(image)).count() >= tenths * images.len()
    };
    if holds_for(9, &|it| it.folders.get(level + 1).is_some_and(|name| is_cameras_own(name))) {
        return true;
    }
    if !holds_for(9, &|image| image.captured_s.is_some()) {
        return false;
    }
    // Every camera numbers its own files, in the order in which it takes them.
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    images.iter().for_each(|image| *uses.entry(image.file_name).or_default() += 1);
    let goes_back = |pair: &&[&Filed]| {
        pair[0].folders == pair[1].folders && pair[0].captured_s > pair[1].captured_s
    };
    let is_in_order = 20 * images.windows(2).filter(goes_back).count() <= images.len();
    holds_for(9, &|image| is_code(&image.folders[level]) && has_counter(image.file_name))
        || (is_in_order && holds_for(5, &|image| uses[image.file_name] > 1))
}

/// Such as `R13` or `CT_04b`.
fn is_code(name: &str) -> bool {
    let letters = name.chars().filter(|it| it.is_alphabetic()).count();
    (1..=3).contains(&letters)
        && name.contains(|it: char| it.is_ascii_digit())
        && !name.contains(' ')
}

/// Cameras end a name with four digits after some letters, or write the time into it.
fn has_counter(file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default();
    stem.len() >= 8 && stem.bytes().rev().take(4).all(|byte| byte.is_ascii_digit())
}
