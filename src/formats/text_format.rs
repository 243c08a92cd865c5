//! The exports that are one text.

use serde::{Deserialize, Serialize};

use super::ExportOptions;
use crate::project::CollectionId;

/// Which text to write.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum TextFormat {
    Json,
    /// Leaves out regions, whose masks cannot be had once storage has failed.
    JsonWithoutRegions,
    Csv(ExportOptions),
    ChangedLabels,
    LabelStudio(ExportOptions),
    LabelStudioConfig,
    FeaturePaths,
    MegaDetector(ExportOptions),
    /// How many boxes each image has of each label.
    Counts(ExportOptions),
}

impl TextFormat {
    /// The one whose labels it is chiefly made of.
    pub fn collection(self) -> CollectionId {
        match self {
            Self::MegaDetector(_) | Self::Counts(_) => CollectionId::Boxes,
            _ => CollectionId::Images,
        }
    }

    /// What follows the project's name in the file's.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Json | Self::JsonWithoutRegions => ".labels.json",
            Self::Csv(_) => ".labels.csv",
            Self::ChangedLabels => ".changes.csv",
            Self::LabelStudio(_) => ".label-studio.json",
            Self::LabelStudioConfig => ".label-studio.xml",
            Self::FeaturePaths => ".paths.txt",
            Self::MegaDetector(_) => ".megadetector.json",
            Self::Counts(_) => ".counts.csv",
        }
    }
}
