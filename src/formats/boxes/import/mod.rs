//! Boxes from outside, matched to the project's images but not yet applied.

mod locating;
mod planning;
mod rows;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::planning::Plan;
use super::listing::Listing;
use super::{BoxFormat, Provenance};
use crate::formats::ImportError;
use crate::project::{Catalog, ImageId, Ledger, Rect, Step};

/// How many names a preview quotes for each fault.
const EXAMPLES: usize = 3;

/// What the person has changed in the preview.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BoxChoices {
    pub threshold: Option<f32>,
    /// Whether boxes are on the stored pixels of rotated photos, where the files do not tell.
    pub is_on_stored_pixels: bool,
    /// Whether a class says too little, and is to be refined.
    pub broad: BTreeMap<String, bool>,
}

/// Why a box is passed over.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Unusable {
    NoImage,
    SeveralImages,
    RemovedImage,
    /// The file gives its image a size of another shape.
    OtherShape,
    Empty,
    Outside,
}

/// What an import of boxes would do, for the person to see first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BoxPreview {
    pub format: BoxFormat,
    pub other_formats: Vec<BoxFormat>,
    /// Nothing if no box has a confidence.
    pub threshold: Option<f32>,
    pub classes: Vec<PreviewedClass>,
    pub new_boxes: usize,
    /// The images that those are in.
    pub images: Vec<ImageId>,
    /// Boxes that the project has already.
    pub known: usize,
    /// Those of them that get the file's class.
    pub relabelled: usize,
    /// And those that keep what the person said of them instead.
    pub overruled: usize,
    pub below_threshold: usize,
    pub clipped: usize,
    /// How many boxes have each fault, and the names of a few of their images.
    pub unusable: BTreeMap<Unusable, (usize, Vec<String>)>,
    /// Images of another size than the file says, whose boxes are scaled.
    pub scaled: usize,
    /// Rotated photos whose size shows that the boxes are on their stored pixels.
    pub turned: usize,
    /// Rotated photos for which the files do not tell.
    pub in_doubt: usize,
    pub is_zero_based_voc: bool,
    pub samples: Vec<Sample>,
}

/// One class that some box has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PreviewedClass {
    pub name: String,
    pub boxes: usize,
    pub is_broad: bool,
}

/// An image with its boxes, each with its place among the preview's classes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub image: ImageId,
    pub boxes: Vec<(Rect, usize)>,
}

impl BoxPreview {
    /// Whether taking it does anything.
    pub fn changes_anything(&self) -> bool {
        self.new_boxes + self.relabelled > 0
    }

    fn pass_over(&mut self, why: Unusable, boxes: usize, name: &str) {
        let (count, names) = self.unusable.entry(why).or_default();
        *count += boxes;
        if names.len() < EXAMPLES && names.iter().all(|other| other != name) {
            names.push(name.to_owned());
        }
    }
}

/// Files of boxes that have been read, and wait for the person's word.
pub struct BoxImport {
    listing: Listing,
    /// What each listed image is.
    located: Vec<Result<ImageId, Unusable>>,
}

impl BoxImport {
    /// Takes each file's path and bytes.
    pub fn read(files: &[(String, Vec<u8>)], catalog: &Catalog) -> Result<Self, ImportError> {
        let listing = Listing::read(files)?;
        Ok(Self { located: locating::images(&listing, catalog), listing })
    }

    /// Compares it with the project, whose `log` this is, and changes nothing.
    pub fn preview(
        &self,
        choices: &BoxChoices,
        catalog: &Catalog,
        log: &Ledger,
    ) -> Result<BoxPreview, ImportError> {
        Ok(Plan::new(self, choices, catalog, log)?.preview)
    }

    /// The step that does what the preview says. If it places boxes, the provenance must be stored
    /// first, under the number that the placement has.
    pub fn step(
        &self,
        choices: &BoxChoices,
        catalog: &Catalog,
        log: &Ledger,
    ) -> Result<(Step, Provenance), ImportError> {
        Plan::new(self, choices, catalog, log)?.finish()
    }
}
