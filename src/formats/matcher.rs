//! Finds the image that a path in someone's file means.

use std::borrow::Cow;
use std::collections::HashMap;
use std::iter;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use serde::{Deserialize, Serialize};

use crate::project::{ContentHash, ItemId, Items};

/// The most images that are remembered for one name, of the thousands that can share it.
const MAX_CANDIDATES: usize = 8;

/// A name that fits several images.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ambiguity {
    pub name: String,
    /// The paths of two or more of them. These can be equal: two cards may use one path.
    pub candidates: Vec<String>,
}

impl Ambiguity {
    /// Whether the candidates are all that there are.
    pub(super) fn is_complete(&self) -> bool {
        self.candidates.len() < MAX_CANDIDATES
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Match {
    One(ItemId),
    Several(Ambiguity),
    None,
}

/// How much of an image's path a name gives, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    BelowTopFolder,
    Tail,
    WithoutEnding,
}

/// The images that one name fits best.
struct Candidates<'a> {
    fit: Fit,
    images: Vec<(ItemId, &'a str)>,
}

pub(super) struct Matcher<'a> {
    images: Items<'a>,
    /// By every tail of every path, in lower case.
    by_name: HashMap<String, Candidates<'a>>,
    /// Where the file with the names lies among the images, with its last slash.
    folder: &'a str,
}

impl<'a> Matcher<'a> {
    pub fn new(images: Items<'a>) -> Self {
        let mut matcher = Self { images, by_name: HashMap::new(), folder: "" };
        for item in images.ids() {
            for place in images.paths(item) {
                let key = tidy(&place.path).to_lowercase();
                let fits =
                    [Fit::Whole, Fit::BelowTopFolder].into_iter().chain(iter::repeat(Fit::Tail));
                for (tail, fit) in tails(&key).zip(fits) {
                    matcher.offer(tail, fit, item, &place.path);
                    if let Some(stem) = without_image_ending(tail) {
                        matcher.offer(stem, Fit::WithoutEnding, item, &place.path);
                    }
                }
            }
        }
        matcher
    }

    /// For the names in the file at this path, which first of all mean the images beside it.
    pub fn for_file(images: Items<'a>, path: &'a str) -> Self {
        Self { folder: &path[..path.rfind('/').map_or(0, |slash| slash + 1)], ..Self::new(images) }
    }

    /// Takes a hash, the end of an image's path, or a longer path or address that ends with one.
    /// Folders that differ never match: `cat/1.jpg` is not `dog/1.jpg`.
    pub fn find(&self, name: &str) -> Match {
        if let Some(Match::One(item)) = self.find_hash(name) {
            return Match::One(item);
        }
        let path = tidy(&local_path(name));
        let key = path.to_lowercase();
        let whole = |tail: &str| self.by_name.get(tail).filter(|found| found.fit == Fit::Whole);
        let beside =
            (!self.folder.is_empty()).then(|| tidy(&[self.folder, &path].concat()).to_lowercase());
        let beside = beside.and_then(|key| self.by_name.get(&key));
        let Some(found) = beside.or(self.by_name.get(&key)).or_else(|| tails(&key).find_map(whole))
        else {
            return Match::None;
        };
        if let [(item, _)] = found.images[..] {
            return Match::One(item);
        }
        let same_case = |(_, other): &&(ItemId, &str)| {
            let other = tidy(other);
            other.ends_with(&path) || path.ends_with(&other)
        };
        let exact: Vec<_> = found.images.iter().filter(same_case).collect();
        match exact[..] {
            [&(item, _)] if found.images.len() < MAX_CANDIDATES => Match::One(item),
            _ => Match::Several(Ambiguity {
                name: name.to_owned(),
                candidates: found.images.iter().map(|&(_, path)| path.to_owned()).collect(),
            }),
        }
    }

    /// Nothing, if the text is not a SHA-256 hash.
    pub fn find_hash(&self, text: &str) -> Option<Match> {
        let mut hash = ContentHash([0; 32]);
        hex::decode_to_slice(text, &mut hash.0).ok()?;
        Some(self.images.find(&hash).map_or(Match::None, Match::One))
    }

    fn offer(&mut self, name: &str, fit: Fit, item: ItemId, path: &'a str) {
        let none = || Candidates { fit, images: Vec::with_capacity(1) };
        let found = self.by_name.entry(name.to_owned()).or_insert_with(none);
        if fit < found.fit {
            *found = none();
        }
        let is_new = found.images.iter().all(|&(other, _)| other != item);
        if fit == found.fit && is_new && found.images.len() < MAX_CANDIDATES {
            found.images.push((item, path));
        }
    }
}

/// The name before an ending such as `.JPG`, if it has one.
pub(super) fn without_image_ending(name: &str) -> Option<&str> {
    const ENDINGS: [&str; 18] = [
        "jpg", "jpeg", "jpe", "jfif", "png", "webp", "gif", "bmp", "avif", "tif", "tiff", "heic",
        "heif", "hif", "pbm", "pgm", "ppm", "pnm",
    ];
    let (stem, ending) = name.rsplit_once('.')?;
    ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending)).then_some(stem)
}

/// The path that an address stands for, such as a signed link or one of Label Studio's.
fn local_path(name: &str) -> Cow<'_, str> {
    let upload = name.strip_prefix("/data/upload/").and_then(|rest| rest.split_once('-'));
    let path = match name.split_once("/local-files/?d=").or(upload) {
        Some((_, path)) => path,
        None if name.contains("://") => name.split('?').next().unwrap_or(name),
        None => return name.into(),
    };
    percent_decode_str(path).decode_utf8_lossy()
}

/// With composed accents, single forward slashes, and no steps such as `./`.
fn tidy(path: &str) -> String {
    let parts = path.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    let path = parts.collect::<Vec<_>>().join("/");
    if path.is_ascii() { path } else { path.nfc().collect() }
}

/// `a/b/c`, `b/c` and `c`.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    iter::successors(Some(path), |tail| Some(tail.split_once('/')?.1))
}
