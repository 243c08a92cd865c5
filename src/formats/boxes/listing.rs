//! What some files of boxes say, in their own terms.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::recognise::recognise_text;
use super::{BoxFormat, coco, megadetector, voc, yolo};
use crate::decode::Charset;
use crate::formats::error::text_of;
use crate::formats::{ImportError, Split};

/// Below this a detector's boxes are mostly wrong. MegaDetector's authors suggest it too.
const USUAL_THRESHOLD: f32 = 0.2;

/// A file's path and its text.
pub type TextFile<'a> = (&'a str, &'a str);

pub struct Listing {
    pub format: BoxFormat,
    /// What each file says besides its images, boxes and classes.
    pub documents: Vec<String>,
    pub classes: Vec<Class>,
    pub images: Vec<ListedImage>,
    /// The least confidence that is worth importing.
    pub threshold: f32,
    pub is_one_based: bool,
    /// Other formats that were among the files.
    pub passed_over: Vec<BoxFormat>,
    class_places: HashMap<String, usize>,
}

/// It is stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Class {
    pub name: String,
    pub number: Option<u64>,
    pub text: String,
}

#[derive(Default)]
pub struct ListedImage {
    pub name: String,
    /// The paths that may be its own, the likeliest first.
    pub guesses: Vec<String>,
    pub document: usize,
    pub split: Option<Split>,
    /// In pixels, if the file tells.
    pub size: Option<[f64; 2]>,
    pub text: String,
    pub boxes: Vec<ListedBox>,
}

pub struct ListedBox {
    /// Left, top, right and bottom.
    pub edges: [f64; 4],
    pub class: usize,
    pub confidence: Option<f32>,
    pub text: String,
}

impl Listing {
    /// Reads those of the files that are of one format. One fault in them fails it all.
    pub fn read(files: &[(String, Vec<u8>)]) -> Result<Self, ImportError> {
        let mut texts = Vec::new();
        for (path, bytes) in files {
            let mut text = text_of(bytes, Charset::of_text(bytes)).map_err(|it| fault(path, it))?;
            // Some programs on the Mac end each line in a bare carriage return.
            if !text.contains('\n') && text.contains('\r') {
                text = text.replace('\r', "\n").into();
            }
            texts.push((path.as_str(), recognise_text(path, &text), text));
        }
        texts.sort_by_key(|text| text.0);
        let mut formats = Vec::from_iter(texts.iter().filter_map(|text| text.1));
        formats.sort();
        formats.dedup();
        let (&format, others) = formats.split_first().ok_or(ImportError::NoBoxes)?;
        let mut listing = Self {
            format,
            documents: Vec::new(),
            classes: Vec::new(),
            images: Vec::new(),
            threshold: USUAL_THRESHOLD,
            is_one_based: false,
            passed_over: others.to_vec(),
            class_places: HashMap::new(),
        };
        let all = Vec::from_iter(texts.iter().map(|(path, _, text)| (*path, &**text)));
        let mut own = all.iter().zip(&texts).filter(|it| it.1.1 == Some(format)).map(|it| *it.0);
        match format {
            BoxFormat::Coco => own.try_for_each(|file| coco::read(file, &mut listing)),
            BoxFormat::MegaDetector => {
                own.try_for_each(|file| megadetector::read(file, &mut listing))
            }
            BoxFormat::Voc => voc::read(&all, &mut listing),
            BoxFormat::Yolo => yolo::read(&all, &mut listing),
        }?;
        Ok(listing)
    }

    /// The place of the class of this name. The first to have a name gives its number and text.
    pub fn class(&mut self, name: &str, number: Option<u64>, text: &str) -> usize {
        *self.class_places.entry(name.to_owned()).or_insert_with(|| {
            self.classes.push(Class { name: name.to_owned(), number, text: text.to_owned() });
            self.classes.len() - 1
        })
    }
}

pub fn fault(path: &str, cause: impl ToString) -> ImportError {
    ImportError::InFile { path: path.to_owned(), cause: cause.to_string() }
}

pub fn fault_on_line(path: &str, line: usize, cause: impl std::fmt::Display) -> ImportError {
    fault(path, format!("Line {line}: {cause}."))
}

/// The folder of a path with its last slash, and the name in it.
pub fn folder_and_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1))
}

pub fn without_ending(path: &str) -> &str {
    let (folder, name) = folder_and_name(path);
    &path[..name.rfind('.').map_or(path.len(), |dot| folder.len() + dot)]
}

/// The paths that the image of a file such as `labels/train/a.txt` may have, without their endings.
/// Its folder `own` stands for the images' folder `theirs`.
pub fn guesses_beside(path: &str, own: &str, theirs: &str) -> Vec<String> {
    let parts = Vec::from_iter(without_ending(path).split('/'));
    let (mut swapped, mut dropped) = (parts.clone(), parts.clone());
    if let Some(place) = parts.iter().rposition(|part| part.eq_ignore_ascii_case(own)) {
        swapped[place] = theirs;
        dropped.remove(place);
    }
    let tails = (0..parts.len())
        .flat_map(|first| [swapped.get(first..), parts.get(first..), dropped.get(first..)]);
    let mut guesses =
        Vec::from_iter(tails.flatten().filter(|it| !it.is_empty()).map(|it| it.join("/")));
    guesses.dedup();
    guesses
}
