//! Boxes in and out: COCO, YOLO, Pascal VOC and MegaDetector's JSON.
//!
//! Each format reads its files into a [`listing::Listing`], and writes from a [`sheet::Sheet`]. What
//! Coppice has no use for travels between the two as the files' own text, in a [`Provenance`].

mod classes;
mod coco;
mod frame;
mod image_names;
mod import;
mod json_object;
mod layout;
mod listing;
mod megadetector;
mod provenance;
mod recognise;
mod sheet;
#[cfg(test)]
mod tests;
mod voc;
mod yolo;

use serde::{Deserialize, Serialize};

pub use import::{BoxChoices, BoxImport, BoxPreview, PreviewedClass, Sample, Unusable};
pub use layout::{BoxLayout, counts, given_splits, megadetector_json};
pub use provenance::{BoxRecord, Provenance};
pub use recognise::{belonging, recognise, worth_examining};
pub use sheet::BoxSnapshot;

/// It is stored, so it only gains variants at its end. Of several in one drop, the first is read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BoxFormat {
    #[default]
    Coco,
    MegaDetector,
    Voc,
    Yolo,
}

impl BoxFormat {
    /// What people call it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Coco => "COCO",
            Self::MegaDetector => "MegaDetector",
            Self::Voc => "Pascal VOC",
            Self::Yolo => "YOLO",
        }
    }
}
