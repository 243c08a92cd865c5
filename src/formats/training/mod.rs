//! Training sets that hold the images themselves: class folders and Hugging Face's imagefolder.
//!
//! A [`Layout`] is the one plan behind both what the Export view says and what is written. Only a
//! file's bytes tell its ending for sure, so it is written in two moves: [`SetLayout::place`] for each
//! original in turn, then [`SetLayout::finish`] for the files that list them.

mod listing;
mod sides;
mod split;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::sides::{LeftOut, Sides};
pub use self::split::SplitRule;
use super::file_names::FileNames;
use super::matcher::without_image_ending;
use super::snapshot::Row;
use super::{ExportOptions, Forecast, GivenSplits, Snapshot, Split};
use crate::decode::{Format, Header};
use crate::project::{FileFacts, ItemId, ItemSet, LabelId};

/// The plan of an export that holds pictures.
pub trait SetLayout {
    /// What will be written.
    fn forecast(&self) -> &Forecast;
    /// The item of each picture to write, and whether its stored picture is written for its original.
    fn items(&self) -> Vec<(ItemId, bool)>;
    /// Settles the path of the picture at that `index`, given the header of its file.
    fn place(&mut self, index: usize, header: &Header) -> Placement;
    /// The files that go with the pictures that were placed.
    fn finish(&mut self) -> Vec<ExportFile>;
}

/// Where each file of a training set goes.
#[derive(Debug, Clone)]
pub struct Layout {
    convention: Convention,
    keeps_bytes: bool,
    originals: Vec<Original>,
    left_out: Vec<Original>,
    folders: BTreeMap<LabelId, String>,
    forecast: Forecast,
}

/// The folder structures that training sets are written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Convention {
    /// `train/CLASS/…`. Loaders number the classes by the folders that they find, so every split
    /// has the same ones.
    ClassFolders,
    /// `train/…`, with a `metadata.jsonl`.
    HuggingFace,
}

/// One image file of the export. An image that came under two paths is two of these.
#[derive(Debug, Clone)]
pub struct Original {
    pub item: ItemId,
    pub label: LabelId,
    pub split: Split,
    content: Content,
    facts: Option<FileFacts>,
    /// A box's place among those of its image.
    place: Option<usize>,
    /// Its path within its split, without the ending.
    stem: String,
    /// Known once it has been placed.
    format: Option<Format>,
    path: String,
    hash: String,
    name: String,
    ancestors: String,
    source: &'static str,
    confidence: Option<f32>,
}

/// What is written for an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Content {
    Original,
    Converted,
    Preview,
    Crop,
    Nothing(LeftOut),
}

/// Where and how to write one original.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Placement {
    pub path: String,
    /// What to make of it first.
    pub conversion: Option<Format>,
}

/// A small file that Coppice writes itself, such as a manifest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExportFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Layout {
    /// Lays out the images that the options select, given the sets of `copies` among them and those
    /// whose originals are `out_of_reach`.
    pub fn new(
        convention: Convention,
        snapshot: &Snapshot,
        given: &GivenSplits,
        options: ExportOptions,
        copies: &[Vec<ItemId>],
        out_of_reach: &ItemSet,
    ) -> Self {
        let sides = Sides::new(convention, snapshot, given, options, copies);
        // By label number, so that a class keeps its folder whatever is selected.
        let mut names = FileNames::default();
        let labels = snapshot.labeling.labels().iter();
        let folders =
            labels.map(|(id, label)| (id, names.claim("", label.name.as_str()))).collect();
        let mut layout = Self {
            convention,
            keeps_bytes: options.keeps_bytes,
            originals: Vec::new(),
            left_out: Vec::new(),
            folders,
            forecast: sides.forecast(),
        };

        let (mut names, places) = (FileNames::default(), box_places(snapshot));
        for (row, side) in sides.files {
            let Some(mut original) = Original::new(snapshot, &row) else { continue };
            original.place = places.get(&row.item).copied();
            match side {
                Ok(split) => {
                    (original.split, original.stem) = (split, layout.stem(&original, &mut names));
                    layout.add(original, out_of_reach.contains(row.item), options.previews_will_do);
                }
                Err(why) => {
                    layout.left_out.push(Original { content: Content::Nothing(why), ..original })
                }
            }
        }
        if convention == Convention::ClassFolders {
            layout.forecast.empty_folders = layout.empty_folders();
        }
        layout
    }

    /// The images to write.
    pub fn originals(&self) -> &[Original] {
        &self.originals
    }

    fn stem(&self, original: &Original, names: &mut FileNames) -> String {
        let file_name = original.path.rsplit('/').next().unwrap_or_default();
        let stem = without_image_ending(file_name).unwrap_or(file_name);
        let stem = &*original.place.map_or(stem.to_owned(), |place| format!("{stem}_{place}"));
        match self.convention {
            Convention::ClassFolders => names.claim(&self.folders[&original.label], stem),
            // It is flat, or its loader would take a class called "test" for a split. That loader
            // also expands `$HOME` and `%HOME%`.
            Convention::HuggingFace => names.claim("", &stem.replace(['$', '%'], "_")),
        }
    }

    fn add(&mut self, mut original: Original, is_out_of_reach: bool, previews_will_do: bool) {
        let forecast = &mut self.forecast;
        *forecast.files.entry(original.split).or_default() += 1;
        if original.content == Content::Crop {
            return self.originals.push(original);
        }
        if is_out_of_reach && previews_will_do {
            original.content = Content::Preview;
            forecast.previews += 1;
        } else {
            forecast.missing += usize::from(is_out_of_reach);
            match original.facts {
                _ if self.keeps_bytes => {}
                Some(facts) => forecast.converted += usize::from(facts.conversion.is_some()),
                None => forecast.unexamined += 1,
            }
        }
        self.originals.push(original);
    }

    fn empty_folders(&self) -> Vec<(Split, LabelId)> {
        let filled = BTreeSet::from_iter(self.originals.iter().map(|it| (it.split, it.label)));
        let classes = BTreeSet::from_iter(filled.iter().map(|&(_, label)| label));
        let all = self
            .forecast
            .files
            .keys()
            .flat_map(|&split| classes.iter().map(move |&it| (split, it)));
        all.filter(|folder| !filled.contains(folder)).collect()
    }
}

impl SetLayout for Layout {
    fn forecast(&self) -> &Forecast {
        &self.forecast
    }

    fn place(&mut self, index: usize, header: &Header) -> Placement {
        let original = &mut self.originals[index];
        let conversion = match original.facts {
            _ if self.keeps_bytes => None,
            _ if original.is_preview() => header.conversion(false),
            Some(facts) => facts.conversion,
            None => header.conversion(header.has_alpha),
        };
        if conversion.is_some() && !original.is_preview() {
            original.content = Content::Converted;
        }
        original.format = Some(conversion.unwrap_or(header.format));
        Placement { path: original.file().unwrap_or_default(), conversion }
    }

    fn finish(&mut self) -> Vec<ExportFile> {
        let placed = Vec::from_iter(self.originals.iter().filter(|it| it.format.is_some()));
        let note = |(split, label): &(Split, LabelId)| ExportFile {
            path: format!("{}/{}/empty.txt", split.folder(), self.folders[label]),
            bytes: listing::EMPTY_FOLDER_NOTE.into(),
        };
        let mut files = match self.convention {
            Convention::ClassFolders => self.forecast.empty_folders.iter().map(note).collect(),
            Convention::HuggingFace => listing::imagefolder(&placed),
        };
        files.push(listing::manifest(placed.into_iter().chain(&self.left_out)));
        files
    }

    fn items(&self) -> Vec<(ItemId, bool)> {
        self.originals.iter().map(|it| (it.item, it.is_preview())).collect()
    }
}

/// Nothing for whole images.
fn box_places(Snapshot { images: items, labeling, .. }: &Snapshot) -> BTreeMap<ItemId, usize> {
    let boxes = items.ids().filter(|&item| items.rect(item).is_some());
    let images = BTreeSet::from_iter(boxes.map(|item| items.get(item).image));
    images
        .into_iter()
        .flat_map(|image| items.present_in(image, labeling).into_iter().zip(0..))
        .collect()
}

impl Original {
    /// Whether its stored picture is to be written in its place.
    pub fn is_preview(&self) -> bool {
        matches!(self.content, Content::Preview | Content::Crop)
    }

    fn new(snapshot: &Snapshot, row: &Row) -> Option<Self> {
        let (label, source) = row.class()?;
        Some(Self {
            item: row.item,
            label,
            split: Split::Train,
            content: if snapshot.images.rect(row.item).is_some() {
                Content::Crop
            } else {
                Content::Original
            },
            facts: snapshot.images.image(row.item).file,
            place: None,
            stem: String::new(),
            format: None,
            path: row.place.path.clone(),
            hash: snapshot.hash(row.item),
            name: snapshot.name(label).to_owned(),
            ancestors: snapshot.ancestors(label),
            source,
            confidence: row.prediction.map(|prediction| prediction.confidence),
        })
    }

    fn file_name(&self) -> Option<String> {
        Some(format!("{}.{}", self.stem, self.format?.ending()))
    }

    fn file(&self) -> Option<String> {
        Some(format!("{}/{}", self.split.folder(), self.file_name()?))
    }
}

impl Content {
    fn name(self) -> &'static str {
        match self {
            Self::Original => "original",
            Self::Converted => "converted",
            Self::Preview => "preview",
            Self::Crop => "crop",
            Self::Nothing(LeftOut::Unchecked) => "left out: held out but not checked by a person",
            Self::Nothing(LeftOut::ClassTooSmall) => "left out: class too small to split",
        }
    }
}
