//! Imports and exports, on a copy of the project that comes from the page's memory, so that labels
//! can be exported even when storage has failed.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};

use super::masks::Regions;
use crate::browser::incoming::Content;
use crate::browser::link::{Bytes, Job, Parcel, SharedBlob};
use crate::browser::store::ProjectId;
use crate::browser::{Fault, Result};
use crate::formats::{
    self, Import, ImportError, MAX_LABEL_FILE_BYTES, Preview, Selection, Snapshot,
};
use crate::learn::Predictions;
use crate::project::{Arrival, Catalog, Entry, ItemId, ItemSet, Ledger, Step};

#[derive(Default)]
pub(super) struct Mirror {
    pub project: ProjectId,
    pub arrivals: Vec<Bytes>,
    pub catalog: Catalog,
    pub ledger: Ledger,
    predictions: Predictions,
    pub region_predictions: Predictions,
}

thread_local! {
    static MIRROR: RefCell<Rc<Mirror>> = RefCell::default();
    static IMPORT: RefCell<Import> = RefCell::default();
}

impl Mirror {
    pub fn current() -> Rc<Self> {
        MIRROR.with_borrow(Rc::clone)
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            catalog: &self.catalog,
            labeling: self.ledger.labeling(),
            predictions: &self.predictions,
        }
    }

    /// The items that have not been removed.
    pub fn items(&self) -> Vec<ItemId> {
        self.catalog
            .items()
            .filter(|&item| !self.ledger.labeling().removed().contains(item))
            .collect()
    }
}

/// Makes a worker a clerk.
#[derive(Serialize, Deserialize)]
pub struct Brief {
    pub project: ProjectId,
    pub arrivals: Vec<Bytes>,
    pub entries: Parcel<Vec<Entry>>,
    pub predictions: Parcel<Predictions>,
    pub region_predictions: Parcel<Predictions>,
}

impl Job for Brief {
    const NAME: &str = "brief";
    type Output = ();

    async fn run(self) -> Result<()> {
        let arrivals = self
            .arrivals
            .iter()
            .map(|record| Parcel::<Arrival>::from_bytes(record.0.clone()).open());
        MIRROR.set(Rc::new(Mirror {
            catalog: arrivals.collect::<Result<Catalog>>()?,
            arrivals: self.arrivals,
            ledger: self.entries.open()?.into_iter().collect(),
            predictions: self.predictions.open()?,
            region_predictions: self.region_predictions.open()?,
            project: self.project,
        }));
        Ok(())
    }
}

/// The exports that are one text.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum ExportText {
    Json,
    /// Needs no storage, as the masks of regions do.
    JsonWithoutRegions,
    Csv(Selection),
    LabelStudio(Selection),
    LabelStudioConfig,
    FeaturePaths,
}

impl Job for ExportText {
    const NAME: &str = "export text";
    type Output = SharedBlob;

    async fn run(self) -> Result<Self::Output> {
        let mirror = Mirror::current();
        let text = match self {
            Self::Json => match Regions::load().await? {
                Some(regions) => formats::json::export_with_regions(
                    &mirror.snapshot(),
                    &regions.records().await?,
                ),
                None => formats::json::export(&mirror.snapshot()),
            },
            Self::JsonWithoutRegions => formats::json::export(&mirror.snapshot()),
            Self::Csv(selection) => formats::csv::export(&mirror.snapshot(), selection),
            Self::LabelStudio(selection) => {
                formats::label_studio::export(&mirror.snapshot(), selection)
            }
            Self::LabelStudioConfig => {
                formats::label_studio::config(mirror.ledger.labels()).into_bytes()
            }
            Self::FeaturePaths => formats::npy::paths(&mirror.catalog, &mirror.items()),
        };
        Self::Output::join(&[Uint8Array::from(text.as_slice()).into()])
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
        let mirror = Mirror::current();
        let import = match self {
            Self::File(name, content) => {
                Import::from_file(&name, &read_text_file(&content).await?, &mirror.catalog)?
            }
            Self::Names(text) => Import::from_names(&text)?,
            Self::Folders => Import::from_folders(&mirror.catalog).ok_or_else(|| {
                Fault::new("The folders of this project do not look like classes.")
            })?,
        };
        let preview = Parcel::new(&import.preview(&mirror.ledger));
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
        Ok(Parcel::new(&IMPORT.take().step(&Mirror::current().ledger, &take_theirs)?))
    }
}
