//! What the files of an import said, kept so that an export can give it back. All of it is stored.

use serde::{Deserialize, Serialize};

use super::BoxFormat;
use super::frame::Frame;
use super::listing::Class;
use crate::formats::Split;
use crate::project::{ImageId, ItemId, LabelId};

/// One import.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub(super) format: BoxFormat,
    pub(super) documents: Vec<String>,
    /// Each with the label that was made of it, if any box had it.
    pub(super) classes: Vec<(Class, Option<LabelId>)>,
    pub(super) images: Vec<ImageRecord>,
    pub records: Vec<BoxRecord>,
}

/// One mention of an image. A file can list the same picture under two names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ImageRecord {
    pub image: ImageId,
    pub name: String,
    pub document: usize,
    pub split: Option<Split>,
    pub frame: Frame,
    pub text: String,
    /// MegaDetector's boxes below the threshold.
    pub faint: Vec<String>,
}

/// One box as its file had it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BoxRecord {
    pub(super) item: ItemId,
    /// Places in the import's lists.
    pub(super) mention: usize,
    pub(super) class: usize,
    pub(super) confidence: Option<f32>,
    pub(super) text: String,
}
