//! A clerk's work on files of labels: exports and imports.

use serde::{Deserialize, Serialize};

use super::box_files::LabelledBoxes;
use super::clerk::Clerk;
use super::masks::LabelledRegions;
use crate::browser::blob_writer::BlobWriter;
use crate::browser::incoming::Content;
use crate::browser::link::{Job, Parcel, Setup, SharedBlob};
use crate::decode::Charset;
use crate::fault::Result;
use crate::formats::{
    self, ExportOptions, Forecast, Import, ImportChoices, ImportError, ImportPreview, LabelOrigin,
    MAX_LABEL_FILE_BYTES, TextFormat, Understood,
};
use crate::project::{ImageId, ItemSet, Step};
use crate::storage::series;

/// Gives the file.
#[derive(Serialize, Deserialize)]
pub struct ExportText(pub TextFormat);

impl Job for ExportText {
    const NAME: &str = "export text";
    type Role = Clerk;
    type Output = SharedBlob;

    async fn run(self, clerk: &mut Clerk) -> Result<SharedBlob> {
        let snapshot = &clerk.snapshot();
        let boxes = LabelledBoxes::of(clerk);
        let boxes = boxes.as_ref().map(LabelledBoxes::snapshot);
        let text = match self.0 {
            TextFormat::Json if let Some(regions) = LabelledRegions::of(clerk) => {
                return regions.export_json(boxes.as_ref()).await;
            }
            TextFormat::Json | TextFormat::JsonWithoutRegions => {
                formats::json::export(snapshot, boxes.as_ref())
            }
            TextFormat::MegaDetector(options) => {
                let (boxes, imports) = LabelledBoxes::with_imports(clerk).await?;
                formats::boxes::megadetector_json(boxes.with(&imports), options)
            }
            TextFormat::Counts(options) => {
                let (boxes, imports) = LabelledBoxes::with_imports(clerk).await?;
                formats::boxes::counts(boxes.with(&imports), options)
            }
            TextFormat::Csv(options) => formats::csv::export(snapshot, options),
            TextFormat::ChangedLabels => formats::csv::changes(snapshot),
            TextFormat::LabelStudio(options) => return label_studio_tasks(clerk, options).await,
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

async fn label_studio_tasks(clerk: &Clerk, options: ExportOptions) -> Result<SharedBlob> {
    // Most projects need no preview, and can be exported even if storage has failed.
    let (store, mut file) = (clerk.store().await, BlobWriter::default());
    let preview = async |image: ImageId| {
        Ok(series::previews().require(store.as_ref().map_err(Clone::clone)?, image.0).await?.0)
    };
    formats::label_studio::write(&clerk.snapshot(), options, preview, |it| file.add(it)).await?;
    file.finish()
}

/// Tells what [`ExportText`] would write.
#[derive(Serialize, Deserialize)]
pub struct ForecastText(pub TextFormat);

impl Job for ForecastText {
    const NAME: &str = "forecast text";
    type Role = Clerk;
    type Output = Parcel<Forecast>;

    async fn run(self, clerk: &mut Clerk) -> Result<Self::Output> {
        let snapshot = &clerk.snapshot();
        Ok(Parcel::new(&match self.0 {
            TextFormat::Csv(options) => Forecast::of_table(snapshot, options),
            TextFormat::LabelStudio(options) => formats::label_studio::forecast(snapshot, options),
            _ => Forecast::of_table(snapshot, ExportOptions::EVERYTHING),
        }))
    }
}

/// A clerk that holds a source of labels, and waits for the person's word on them.
pub struct Importer {
    clerk: Clerk,
    origin: LabelOrigin,
    /// What the last preview was of.
    import: Import,
}

/// Makes a clerk an importer.
#[derive(Serialize, Deserialize)]
pub enum OpenLabels {
    File(String, Content),
    Names(String),
    Folders(Option<Charset>),
}

impl Setup for OpenLabels {
    const NAME: &str = "open labels";
    type From = Clerk;
    type To = Importer;
    type Output = ();

    async fn run(self, clerk: Clerk) -> Result<(Importer, ())> {
        let origin = match self {
            Self::File(name, content) => {
                LabelOrigin::File { name, bytes: read_text_file(&content).await? }
            }
            Self::Names(text) => LabelOrigin::Names(text),
            Self::Folders(charset) => LabelOrigin::Folders(charset),
        };
        Ok((Importer { clerk, origin, import: Import::default() }, ()))
    }
}

/// Reads the labels, and tells what they would change.
#[derive(Serialize, Deserialize)]
pub struct PreviewImport(pub Parcel<ImportChoices>);

impl Job for PreviewImport {
    const NAME: &str = "preview import";
    type Role = Importer;
    type Output = Parcel<(Understood, Result<ImportPreview>)>;

    async fn run(self, Importer { clerk, origin, import }: &mut Importer) -> Result<Self::Output> {
        let (understood, read) =
            origin.read(&self.0.open(), clerk.catalog.whole_images(), &clerk.log);
        let preview =
            read.as_ref().map(|it| it.preview(&clerk.log)).map_err(|it| it.clone().into());
        *import = read.unwrap_or_default();
        Ok(Parcel::new(&(understood, preview)))
    }
}

/// Tells whether the folders look like classes.
#[derive(Serialize, Deserialize)]
pub struct HasClassFolders;

impl Job for HasClassFolders {
    const NAME: &str = "has class folders";
    type Role = Clerk;
    type Output = bool;

    async fn run(self, clerk: &mut Clerk) -> Result<bool> {
        Ok(LabelOrigin::Folders(None).is_promising(clerk.catalog.whole_images(), &clerk.log))
    }
}

/// Gives the places of those of these files that hold labels for the project.
#[derive(Serialize, Deserialize)]
pub struct PickPromising(pub Vec<(String, Content)>);

impl Job for PickPromising {
    const NAME: &str = "pick promising";
    type Role = Clerk;
    type Output = Vec<usize>;

    async fn run(self, clerk: &mut Clerk) -> Result<Vec<usize>> {
        let mut picked = Vec::new();
        for (place, (name, content)) in self.0.into_iter().enumerate() {
            let Ok(bytes) = read_text_file(&content).await else { continue };
            if (LabelOrigin::File { name, bytes })
                .is_promising(clerk.catalog.whole_images(), &clerk.log)
            {
                picked.push(place);
            }
        }
        Ok(picked)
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
        Ok(Parcel::new(&importer.import.step(&importer.clerk.log, &self.take_theirs.open())?))
    }
}
