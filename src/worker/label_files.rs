//! A clerk's work on files of labels: exports and imports.

use serde::{Deserialize, Serialize};

use super::clerk::Clerk;
use super::masks::LabelledRegions;
use crate::browser::blob_writer::BlobWriter;
use crate::browser::incoming::Content;
use crate::browser::link::{Job, Parcel, Setup, SharedBlob};
use crate::fault::{Fault, Result};
use crate::formats::{self, Import, ImportError, ImportPreview, MAX_LABEL_FILE_BYTES, TextFormat};
use crate::project::{ItemSet, Ledger, Step};

/// Gives the file.
#[derive(Serialize, Deserialize)]
pub struct ExportText(pub TextFormat);

impl Job for ExportText {
    const NAME: &str = "export text";
    type Role = Clerk;
    type Output = SharedBlob;

    async fn run(self, clerk: &mut Clerk) -> Result<SharedBlob> {
        let snapshot = &clerk.snapshot();
        let text = match self.0 {
            TextFormat::Json if let Some(regions) = LabelledRegions::of(clerk) => {
                return regions.export_json().await;
            }
            TextFormat::Json | TextFormat::JsonOfWholeImages => formats::json::export(snapshot),
            TextFormat::Csv(options) => formats::csv::export(snapshot, options),
            TextFormat::ChangedLabels => formats::csv::changes(snapshot),
            TextFormat::LabelStudio(options) => formats::label_studio::export(snapshot, options),
            TextFormat::LabelStudioConfig => {
                formats::label_studio::config(clerk.log.labels()).into_bytes()
            }
            TextFormat::FeaturePaths => formats::npy::paths(snapshot.images, &clerk.present()),
        };
        let mut file = BlobWriter::default();
        file.add(&text)?;
        file.finish()
    }
}

/// A clerk that has read some labels, and waits for the person's word on them.
pub struct Importer {
    import: Import,
    log: Ledger,
}

/// Reads labels, and tells what they would change.
#[derive(Serialize, Deserialize)]
pub enum ReadLabels {
    File(String, Content),
    Names(String),
    Folders,
}

impl Setup for ReadLabels {
    const NAME: &str = "read labels";
    type From = Clerk;
    type To = Importer;
    type Output = Parcel<ImportPreview>;

    async fn run(self, clerk: Clerk) -> Result<(Importer, Self::Output)> {
        let images = clerk.catalog.whole_images();
        let import = match self {
            Self::File(name, content) => {
                Import::from_file(&name, &read_text_file(&content).await?, images)?
            }
            Self::Names(text) => Import::from_names(&text)?,
            Self::Folders => Import::from_folders(images).ok_or_else(|| {
                Fault::new("The folders of this project do not look like classes.")
            })?,
        };
        let preview = Parcel::new(&import.preview(&clerk.log));
        Ok((Importer { import, log: clerk.log }, preview))
    }
}

pub(super) async fn read_text_file(content: &Content) -> Result<Vec<u8>> {
    if content.blob.size() > MAX_LABEL_FILE_BYTES as f64 {
        return Err(ImportError::TooLarge.into());
    }
    Ok(content.read().await?.to_vec())
}

/// Gives the step that takes the labels in.
#[derive(Serialize, Deserialize)]
pub struct ApplyImport {
    pub take_theirs: Parcel<ItemSet>,
}

impl Job for ApplyImport {
    const NAME: &str = "apply import";
    type Role = Importer;
    type Output = Parcel<Step>;

    async fn run(self, importer: &mut Importer) -> Result<Self::Output> {
        Ok(Parcel::new(&importer.import.step(&importer.log, &self.take_theirs.open())?))
    }
}
