//! Training sets that hold the images themselves: class folders and Hugging Face's imagefolder.
//!
//! Only a file's bytes tell its right ending, and an original may be gone, so a [`Layout`] is
//! written in two moves: [`Layout::place`] for each original in turn, then [`Layout::finish`] for
//! the files that list them.

mod split;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::split::Split;
use super::csv::CsvWriter;
use super::file_names::FileNames;
use super::matcher::without_image_ending;
use super::snapshot::Row;
use super::{ExportOptions, Snapshot};
use crate::decode::Format;
use crate::project::{ItemId, LabelId};

const TRAIN: &str = "train";
const VALIDATION: &str = "val";

/// Where each file of a training set goes.
#[derive(Debug, Clone)]
pub struct Layout {
    convention: Convention,
    originals: Vec<Original>,
    too_small_to_split: Vec<LabelId>,
}

/// The folder structures that training sets are written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Convention {
    /// `train/CLASS/…` and `val/CLASS/…`. Loaders number the classes by the folders that they
    /// find, so a class that is [too small to split](Layout::too_small_to_split) is left out.
    ClassFolders,
    /// `train/…` and `val/…`, each with a `metadata.jsonl`. Labels go by name there, so a class
    /// that is too small to split stays in `train`.
    HuggingFace,
}

/// One image file of the export. An image that came under two paths is two of these.
#[derive(Debug, Clone)]
pub struct Original {
    pub item: ItemId,
    pub label: LabelId,
    pub is_validation: bool,
    /// Its path within its split, without the ending.
    stem: String,
    /// Known once it has been placed.
    ending: Option<&'static str>,
    path: String,
    hash: String,
    name: String,
    ancestors: String,
    source: &'static str,
    confidence: Option<f32>,
}

/// Where and how to write one original.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Placement {
    pub path: String,
    /// Training tools cannot read the original, so a JPEG of it goes to `path`.
    pub convert_to_jpeg: bool,
}

/// A small file that Coppice writes itself, such as a manifest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExportFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

#[derive(Serialize)]
struct Metadata<'a> {
    file_name: String,
    label: &'a str,
    source: &'a str,
}

impl Layout {
    /// The images to copy.
    pub fn originals(&self) -> &[Original] {
        &self.originals
    }

    /// The classes whose images all belong together: one image, one burst, or duplicates. If that
    /// is true of every class, the layout holds them all and has no split.
    pub fn too_small_to_split(&self) -> &[LabelId] {
        &self.too_small_to_split
    }

    /// Settles the path of `originals()[index]` from its first 512 or more bytes.
    pub fn place(&mut self, index: usize, bytes: &[u8]) -> Placement {
        let readable = match Format::of(bytes) {
            Ok(Format::Jpeg) => Some("jpg"),
            Ok(Format::Png) => Some("png"),
            Ok(Format::Bmp) => Some("bmp"),
            Ok(Format::WebP) => Some("webp"),
            Ok(Format::Tiff) => Some("tif"),
            Ok(Format::Gif | Format::Avif | Format::Heic) | Err(_) => None,
        };
        let ending = readable.unwrap_or("jpg");
        let original = &mut self.originals[index];
        original.ending = Some(ending);
        let path = format!("{}/{}.{ending}", original.split(), original.stem);
        Placement { path, convert_to_jpeg: readable.is_none() }
    }

    /// The manifest and metadata, which list the originals that were placed.
    pub fn finish(self) -> Vec<ExportFile> {
        let headings = ["file", "path", "hash", "label", "ancestors", "source", "confidence"];
        let mut manifest = CsvWriter::new(&headings);
        let mut metadata: BTreeMap<&str, Vec<u8>> = BTreeMap::new();
        for original in &self.originals {
            let Original { stem, path, hash, name, ancestors, source, .. } = original;
            let Some(ending) = original.ending else { continue };
            let file_name = format!("{stem}.{ending}");
            let file = format!("{}/{file_name}", original.split());
            let confidence = original.confidence.map(|value| value.to_string()).unwrap_or_default();
            manifest.push(&[&file, path, hash, name, ancestors, source, &confidence]);
            if self.convention == Convention::HuggingFace {
                let lines = metadata.entry(original.split()).or_default();
                serde_json::to_writer(&mut *lines, &Metadata { file_name, label: name, source })
                    .expect("metadata is plain data");
                lines.push(b'\n');
            }
        }
        let manifest = ExportFile { path: "manifest.csv".to_owned(), bytes: manifest.finish() };
        let file = |(split, bytes)| ExportFile { path: format!("{split}/metadata.jsonl"), bytes };
        metadata.into_iter().map(file).chain([manifest]).collect()
    }

    /// Lays out the images that the options select.
    pub fn new(
        convention: Convention,
        snapshot: &Snapshot,
        selection: ExportOptions,
        near_duplicates: &[Vec<ItemId>],
    ) -> Self {
        let classed = |row| Some((row, Row::class(&row)?));
        let mut rows: Vec<_> = snapshot.rows(selection).into_iter().filter_map(classed).collect();
        let files: Vec<_> = rows.iter().map(|&(row, (label, _))| (row.item, label)).collect();
        let Split { validation, too_small } =
            Split::new(snapshot.images, &files, near_duplicates, selection.validation_share);
        if convention == Convention::ClassFolders && !validation.is_empty() {
            rows.retain(|(_, (label, _))| !too_small.contains(label));
        }

        // By label number, so that a class keeps its folder whatever is selected.
        let mut names = FileNames::default();
        let labels = snapshot.labeling.labels().iter();
        let folders: BTreeMap<LabelId, String> =
            labels.map(|(id, label)| (id, names.claim("", label.name.as_str()))).collect();
        let mut names = FileNames::default();
        let original = |(row, (label, source)): (Row, (LabelId, &'static str))| {
            let file_name = row.place.path.rsplit('/').next().unwrap_or_default();
            let stem = without_image_ending(file_name).unwrap_or(file_name);
            // An imagefolder is flat, or its loader would take a class called "test" for a split.
            let folder = if convention == Convention::ClassFolders { &folders[&label] } else { "" };
            Original {
                item: row.item,
                label,
                is_validation: validation.contains(row.item),
                stem: names.claim(folder, stem),
                ending: None,
                path: row.place.path.clone(),
                hash: snapshot.hash(row.item),
                name: snapshot.name(label).to_owned(),
                ancestors: snapshot.ancestors(label),
                source,
                confidence: row.prediction.map(|prediction| prediction.confidence),
            }
        };
        let originals = rows.into_iter().map(original).collect();
        Self { convention, originals, too_small_to_split: too_small.into_iter().collect() }
    }
}

impl Original {
    fn split(&self) -> &'static str {
        if self.is_validation { VALIDATION } else { TRAIN }
    }
}
