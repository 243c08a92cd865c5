//! What a folder's name says about the images in it.

use crate::project::name_key;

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
    "new folder",
    "originals",
    "photos",
    "pictures",
    "png",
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
/// Classes in some sets, and filing in others.
const EITHER: &[&str] = &["masks", "raw"];

/// How likely a folder's name is to be a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Class,
    /// It is a class if those beside it are, as `raw` is beside `cooked`.
    Either,
    Filing,
}

impl Meaning {
    pub fn of(name: &str) -> Self {
        let name = name_key(name);
        let runs = |is_pooled: fn(char) -> bool| -> Vec<&str> {
            name.split(|c| !is_pooled(c)).filter(|run| !run.is_empty()).collect()
        };
        let (words, numbers) = (runs(char::is_alphabetic), runs(|c| c.is_ascii_digit()));
        let is_year =
            |it: &&str| matches!(it.len(), 4 | 6 | 8..) && matches!(&it[..2], "19" | "20");
        let leading = numbers.first().filter(|number| name.starts_with(*number));
        // `2012 Tesla Model S` starts with a year, but with no month.
        let is_date = match words[..] {
            [] => numbers.len() > 2 || numbers.iter().any(is_year),
            [word]
                if !numbers.is_empty()
                    && MONTHS.iter().any(|it| *it == word || it[..3] == *word) =>
            {
                true
            }
            _ => leading.is_some_and(|year| {
                let has_month = numbers.get(1).is_some_and(|it| {
                    name.get(year.len() + 1..).is_some_and(|rest| rest.starts_with(it))
                });
                is_year(year) && (year.len() > 4 || has_month)
            }),
        };
        let is_counted = match words[..] {
            [word] => COUNTED.contains(&word) && !numbers.is_empty(),
            [word, letter] => COUNTED.contains(&word) && letter.len() == 1,
            _ => false,
        };
        let is_filing = name.is_empty() || FILING.contains(&words.join(" ").as_str());
        match words[..] {
            _ if is_date || is_counted || is_filing || is_cameras_own(&name) => Self::Filing,
            [] if numbers.len() == 1 => Self::Either,
            [word] if MONTHS.contains(&word) || EITHER.contains(&word) || word == "train" => {
                Self::Either
            }
            _ => Self::Class,
        }
    }
}

/// `DCIM`, or by the cameras' standard a number from 100 and five characters, as in `100CANON`.
pub fn is_cameras_own(name: &str) -> bool {
    let is_numbered = name.len() == 8
        && name.bytes().take(3).all(|byte| byte.is_ascii_digit())
        && !name.starts_with('0')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_numbered || name.eq_ignore_ascii_case("dcim")
}

/// The folders that a file is in, from the top.
pub fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit_once('/').into_iter().flat_map(|(folders, _)| folders.split('/'))
}
