//! Imports and exports.
//!
//! Every export reads a [`Snapshot`]. Every source of labels becomes an [`Import`], which can be
//! previewed and then applied as one step.

pub mod boxes;
pub mod csv;
mod error;
mod file_kind;
mod file_names;
mod folder_names;
mod forecast;
mod import;
pub mod json;
pub mod label_studio;
pub mod masks;
mod matcher;
pub mod model;
pub mod npy;
mod snapshot;
mod splits;
mod table;
#[cfg(test)]
mod tests;
mod text_format;
mod training;
mod zip_stream;

pub use error::{ImportError, MAX_LABEL_FILE_BYTES};
pub use file_kind::{BACKUP_ENDING, FileKind, LOG_ENDING};
pub use forecast::Forecast;
pub use import::{
    Contradiction, Disagreement, Grid, Import, ImportChoices, ImportPreview, LabelOrigin,
    PassedOver, PreviewedLabel, Understood,
};
pub use matcher::Ambiguity;
pub use snapshot::{ExportOptions, Snapshot};
pub use splits::{GivenSplits, Split};
pub use table::Role;
pub use text_format::TextFormat;
pub use training::{Convention, ExportFile, Layout, Original, Placement, SetLayout, SplitRule};
pub use zip_stream::ZipStream;
