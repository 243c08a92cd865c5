//! The exports that are one text.

use serde::{Deserialize, Serialize};

use super::ExportOptions;

/// Which text to write.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum TextFormat {
    Json,
    /// Leaves out regions, whose masks cannot be had once storage has failed.
    JsonOfWholeImages,
    Csv(ExportOptions),
    ChangedLabels,
    LabelStudio(ExportOptions),
    LabelStudioConfig,
    FeaturePaths,
}

impl TextFormat {
    /// What follows the project's name in the file's.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Json | Self::JsonOfWholeImages => ".labels.json",
            Self::Csv(_) => ".labels.csv",
            Self::ChangedLabels => ".changes.csv",
            Self::LabelStudio(_) => ".label-studio.json",
            Self::LabelStudioConfig => ".label-studio.xml",
            Self::FeaturePaths => ".paths.txt",
        }
    }
}
