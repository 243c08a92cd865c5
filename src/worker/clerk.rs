//! A clerk's work on files of labels: exports and imports.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::masks::Regions;
use super::project_copy::ProjectCopy;
use crate::browser::blob_writer::BlobWriter;
use crate::browser::incoming::Content;
use crate::browser::link::{Job, Parcel, SharedBlob};
use crate::browser::{Fault, Result};
use crate::formats::{self, ExportOptions, Import, ImportError, MAX_LABEL_FILE_BYTES, Preview};
use crate::project::{ItemSet, Step};

thread_local! {
    static IMPORT: RefCell<Import> = RefCell::default();
}

/// The exports that are one text.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum ExportText {
    Json,
    /// Needs no storage, as the masks of regions do.
    JsonWithoutRegions,
    Csv(ExportOptions),
    ChangedLabels,
    LabelStudio(ExportOptions),
    LabelStudioConfig,
    FeaturePaths,
}

impl Job for ExportText {
    const NAME: &str = "export text";
    type Output = SharedBlob;

    async fn run(self) -> Result<Self::Output> {
        let copy = ProjectCopy::current();
        let text = match self {
            Self::Json => match Regions::load().await? {
                Some(regions) => return regions.export_json().await,
                None => formats::json::export(&copy.snapshot()),
            },
            Self::JsonWithoutRegions => formats::json::export(&copy.snapshot()),
            Self::Csv(selection) => formats::csv::export(&copy.snapshot(), selection),
            Self::ChangedLabels => formats::csv::changes(&copy.snapshot()),
            Self::LabelStudio(selection) => {
                formats::label_studio::export(&copy.snapshot(), selection)
            }
            Self::LabelStudioConfig => {
                formats::label_studio::config(copy.ledger.labels()).into_bytes()
            }
            Self::FeaturePaths => formats::npy::paths(&copy.catalog, &copy.items()),
        };
        let mut file = BlobWriter::default();
        file.add(&text)?;
        file.finish()
    }
}

/// Reads labels, keeps them for [`ApplyImport`], and tells what they would change.
#[derive(Serialize, Deserialize)]
pub enum PreviewImport {
    File(String, Content),
    Names(String),
    Folders,
}

impl Job for PreviewImport {
    const NAME: &str = "preview import";
    type Output = Parcel<Preview>;

    async fn run(self) -> Result<Self::Output> {
        let copy = ProjectCopy::current();
        let import = match self {
            Self::File(name, content) => {
                Import::from_file(&name, &read_text_file(&content).await?, &copy.catalog)?
            }
            Self::Names(text) => Import::from_names(&text)?,
            Self::Folders => Import::from_folders(&copy.catalog).ok_or_else(|| {
                Fault::new("The folders of this project do not look like classes.")
            })?,
        };
        let preview = Parcel::new(&import.preview(&copy.ledger));
        IMPORT.set(import);
        Ok(preview)
    }
}

pub(super) async fn read_text_file(content: &Content) -> Result<Vec<u8>> {
    if content.blob.size() > MAX_LABEL_FILE_BYTES as f64 {
        return Err(ImportError::TooLarge.into());
    }
    Ok(content.read().await?.to_vec())
}

#[derive(Serialize, Deserialize)]
pub struct ApplyImport {
    pub take_theirs: Parcel<ItemSet>,
}

impl Job for ApplyImport {
    const NAME: &str = "apply import";
    type Output = Parcel<Step>;

    async fn run(self) -> Result<Self::Output> {
        let take_theirs = self.take_theirs.open()?;
        Ok(Parcel::new(&IMPORT.take().step(&ProjectCopy::current().ledger, &take_theirs)?))
    }
}
