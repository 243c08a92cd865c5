//! One project's database: what is kept where.
//!
//! Arrivals, the log, previews and masks are the project. Features and the atlas are caches, each on a
//! shelf named for how it was made.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::FileSystemDirectoryHandle;

use super::Result;
use super::database::{Database, Shelf, Write};
use super::link::{Bytes, Parcel};
use crate::guide::Atlas;
use crate::project::stored::StoredError;
use crate::project::{DropId, Layer};
use crate::vision::FeatureKind;

const STORES: &[&str] =
    &["arrivals", "log", "previews", "features", "masks", "atlas", "model", "folders"];

/// The log is read only when a project opens, so claiming it holds up no reader.
const WRITE_LOCK_STORE: &str = "log";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProjectId(pub u32);

impl ProjectId {
    pub fn random() -> Self {
        Self((js_sys::Math::random() * f64::from(u32::MAX)) as u32)
    }
}

impl fmt::Display for ProjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "project-{:08x}", self.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum FeatureSet {
    Computed(FeatureKind),
    Imported,
    OfRegions(Layer, FeatureKind),
}

impl FeatureSet {
    fn name(self) -> String {
        let recipe = |kind| match kind {
            FeatureKind::MobileNet => "mobilenetv4-small-224",
            FeatureKind::Gist => "gist-512",
            FeatureKind::Dinov2 => "dinov2-small-224",
        };
        match self {
            Self::Computed(kind) => recipe(kind).to_owned(),
            Self::Imported => "imported".to_owned(),
            Self::OfRegions(layer, kind) => format!("{}/layer-{}", recipe(kind), layer.number),
        }
    }
}

/// A numbered series of byte records.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Series {
    Arrivals,
    Log,
    /// By item.
    Previews,
    /// Blocks of rows, each numbered by how many items it and those before it cover.
    Features(FeatureSet),
    /// At most one record, numbered by how many items it covers.
    Atlas(FeatureSet),
    /// By image.
    Masks(Layer),
    /// By image: the number of regions in its mask, so that a project opens without reading masks.
    RegionCounts(Layer),
    /// One record.
    Ensemble,
    /// The card, any labels that no image had when the ensemble was trained, and its examples.
    ModelCard,
    /// Blocks of the ensemble's predictions, each numbered by its first item.
    ModelPredictions,
    /// One record: what was planned last, to go on with while the guide starts.
    Questions(FeatureSet),
    /// One record: the last spot check's report, on whole images or on a layer.
    SpotReport(Option<Layer>),
}

impl Series {
    fn shelf(self) -> Shelf {
        match self {
            Self::Arrivals => Shelf::new("arrivals", ""),
            Self::Log => Shelf::new("log", ""),
            Self::Previews => Shelf::new("previews", ""),
            Self::Masks(layer) => Shelf::new("masks", format!("layer-{}", layer.number)),
            Self::RegionCounts(layer) => Shelf::new("masks", format!("counts-{}", layer.number)),
            Self::Ensemble => Shelf::new("model", "ensemble"),
            Self::ModelCard => Shelf::new("model", "card"),
            Self::ModelPredictions => Shelf::new("model", "predictions"),
            Self::Questions(set) => Shelf::new("atlas", format!("{}/questions", set.name())),
            Self::SpotReport(None) => Shelf::new("model", "spot-report"),
            Self::SpotReport(Some(layer)) => {
                Shelf::new("model", format!("spot-report-{}", layer.number))
            }
            Self::Features(set) => Shelf::new("features", set.name()),
            Self::Atlas(set) => Shelf::new("atlas", format!("{}/{}", set.name(), Atlas::RECIPE)),
        }
    }
}

/// Changes that reach the disk together or not at all.
#[derive(Default)]
pub struct Batch(Vec<Write>);

impl Batch {
    pub fn put(&mut self, series: Series, number: u32, record: &Uint8Array) {
        self.0.push(Write::Put(series.shelf(), number, record.into()));
    }

    pub fn clear(&mut self, series: Series) {
        self.0.push(Write::Delete(series.shelf(), 0..=u32::MAX));
    }
}

pub struct Store {
    id: ProjectId,
    database: Database,
}

impl Store {
    pub async fn create(id: ProjectId) -> Result<Self> {
        Ok(Self { id, database: Database::open(id.to_string(), STORES, WRITE_LOCK_STORE).await? })
    }

    pub async fn open(id: ProjectId) -> Result<Self> {
        Ok(Self { id, database: Database::open(id.to_string(), &[], WRITE_LOCK_STORE).await? })
    }

    pub async fn delete(id: ProjectId) -> Result<()> {
        Database::delete(&id.to_string()).await
    }

    pub fn id(&self) -> ProjectId {
        self.id
    }

    pub async fn write(&self, batch: Batch) -> Result<()> {
        self.database.write(&batch.0).await
    }

    /// Up to `limit` records with those numbers, in order.
    pub async fn list(
        &self,
        series: Series,
        numbers: RangeInclusive<u32>,
        limit: u32,
    ) -> Result<Vec<Uint8Array>> {
        let records = self.database.list(&series.shelf(), numbers, limit).await?;
        Ok(records.into_iter().map(JsCast::unchecked_into).collect())
    }

    /// How many items a cache covers.
    pub async fn coverage(&self, cache: Series) -> Result<usize> {
        Ok(self.database.highest_number(&cache.shelf()).await?.unwrap_or(0) as usize)
    }

    pub async fn get(&self, series: Series, number: u32) -> Result<Option<Uint8Array>> {
        Ok(self.database.get(&series.shelf(), number).await?.map(JsCast::unchecked_into))
    }

    /// The records with those numbers, none of which may be missing.
    pub async fn all(&self, series: Series, numbers: Range<usize>) -> Result<Vec<Bytes>> {
        let records =
            self.list(series, numbers.start as u32..=u32::MAX, numbers.len() as u32).await?;
        if records.len() != numbers.len() {
            return Err(StoredError::Damaged.into());
        }
        Ok(records.into_iter().map(Bytes).collect())
    }

    /// The records with those numbers, each if it is there.
    pub async fn get_each(
        &self,
        series: Series,
        numbers: &[u32],
    ) -> Result<Vec<Option<Uint8Array>>> {
        let records = self.database.get_each(&series.shelf(), numbers).await?;
        Ok(records.into_iter().map(|record| record.map(JsCast::unchecked_into)).collect())
    }

    pub async fn region_counts(&self, layer: Layer) -> Result<Vec<u32>> {
        let records = self.list(Series::RegionCounts(layer), 0..=u32::MAX, u32::MAX).await?;
        records.into_iter().map(|record| Parcel::from_bytes(record).open()).collect()
    }

    /// Keeps the handles of a drop's folders, in the browsers that give any.
    pub async fn remember_folders(
        &self,
        drop: DropId,
        folders: &[FileSystemDirectoryHandle],
    ) -> Result<()> {
        let folders: Array = folders.iter().collect();
        self.database.write(&[Write::Put(dropped_folders(), drop.0, folders.into())]).await
    }

    /// The folders of each remembered drop, oldest first.
    pub async fn remembered_folders(&self) -> Result<Vec<Vec<FileSystemDirectoryHandle>>> {
        let drops = self.database.list(&dropped_folders(), 0..=u32::MAX, u32::MAX).await?;
        let folders =
            |drop: &JsValue| Array::from(drop).iter().map(JsCast::unchecked_into).collect();
        Ok(drops.iter().map(folders).collect())
    }

    pub async fn set_backup_folder(&self, folder: &FileSystemDirectoryHandle) -> Result<()> {
        self.database.write(&[Write::Put(backup_folder(), 0, folder.into())]).await
    }

    pub async fn backup_folder(&self) -> Result<Option<FileSystemDirectoryHandle>> {
        Ok(self.database.get(&backup_folder(), 0).await?.map(JsCast::unchecked_into))
    }
}

fn dropped_folders() -> Shelf {
    Shelf::new("folders", "dropped")
}

fn backup_folder() -> Shelf {
    Shelf::new("folders", "backup")
}
