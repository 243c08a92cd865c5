//! Every series of a project's database: where it lies, what it holds, and in which version.
//!
//! Arrivals, the log, previews, crops, masks, items, imports of boxes and imported features are the
//! project. The rest can be made again.

use std::marker::PhantomData;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::box_imports::ImportPart;
use super::features::{FeatureRow, FeatureSet};
use super::record::with_new_last_fields;
use super::scattered_features::ScatteredFeatures;
use super::sorting::Sorting;
use super::tuning::Tuning;
use super::version_1::OldArrival;
use super::version_5::UnorientedArrival;
use super::{
    Batch, Encoded, Preview, Record, SeriesId, Store, StoredError, Table, Versioned, Write,
};
use crate::fault::Result;
use crate::guide::{Atlas, Question, SpotReport, Strategy};
use crate::learn::classifiers::ClassifierCard;
use crate::learn::ontology::Ensemble;
use crate::learn::{Meaning, Prediction};
use crate::project::{Arrival, CollectionId, Entry, ItemBlock, ItemId, Layer};
use crate::tune::{Model, ModelCard, Pair, SortedFile};
use crate::vision::{Fingerprint, Network, Segmentation};

macro_rules! versions {
    ($($record:ty => $version:literal,)*) => {$(
        impl Versioned for $record {
            const VERSION: u16 = $version;
        }
    )*};
}

versions! {

    ClassifierCard => 2,
    Ensemble => 1,
    Entry => 1,
    ImportPart => 1,
    ItemBlock => 1,
    Meaning => 1,
    Model => 1,
    ModelCard => 1,
    Pair => 1,
    PlannedQuestions => 2,
    Segmentation => 1,
    Sorting => 1,
    SpotReport => 1,
    Tuning => 1,
    Vec<(ItemId, FeatureRow)> => 1,
    Vec<FeatureRow> => 1,
    Vec<Fingerprint> => 1,
    Vec<Option<Prediction>> => 1,
    Vec<SortedFile> => 1,
}

impl Versioned for Arrival {
    const VERSION: u16 = 3;

    fn upgrade(version: u16, postcard: &[u8]) -> Option<Self> {
        match version {
            1 => postcard::from_bytes::<OldArrival>(postcard).ok().map(Self::from),
            _ => postcard::from_bytes::<UnorientedArrival>(postcard).ok().map(Self::from),
        }
    }
}

impl Versioned for Atlas {
    const VERSION: u16 = 3;

    fn upgrade(_version: u16, postcard: &[u8]) -> Option<Self> {
        with_new_last_fields(postcard)
    }
}

/// What the files of each drop turned out to be, in order.
pub fn arrivals() -> Series<Encoded<Arrival>> {
    Series::new(Table::Arrivals, "")
}

/// All that the person did, in order.
pub fn log() -> Series<Entry> {
    Series::new(Table::Log, "")
}

/// By image.
pub fn previews() -> Series<Preview> {
    pictures(CollectionId::Images)
}

/// By item: the previews of whole images, or the crops of boxes.
pub fn pictures(collection: CollectionId) -> Series<Preview> {
    Series::new(Table::Previews, suffix(collection))
}

/// In order.
pub fn box_import(import: u32) -> Series<ImportPart> {
    Series::new(Table::Items, format!("box-import-{import}"))
}

/// By image.
pub fn masks(layer: Layer) -> Series<Encoded<Segmentation>> {
    Series::new(Table::Masks, format!("layer-{}", layer.number))
}

/// A collection's table, in order. The whole images need none, as the arrivals make theirs.
pub fn items(collection: CollectionId) -> Series<ItemBlock> {
    Series::new(Table::Items, format!("items{}", suffix(collection)))
}

/// Blocks of rows, each numbered by how many items it and those before it cover.
pub fn features(set: FeatureSet) -> Series<Vec<FeatureRow>> {
    Series::new(Table::Features, set.stored_name())
}

/// SigLIP's features of a collection's items, in the order in which it saw them.
pub fn closer_features(collection: CollectionId) -> ScatteredFeatures {
    Series::new(
        Table::Features,
        Network::Siglip.traits().stored_name.to_owned() + &suffix(collection),
    )
}

/// Of the images, in blocks that are numbered as those of [`features`] are.
pub fn fingerprints() -> Series<Vec<Fingerprint>> {
    Series::new(Table::Features, "fingerprints")
}

/// What SigLIP has made of the labels' names.
pub fn meanings() -> Series<Meaning> {
    Series::new(Table::Model, format!("meanings/{}", Network::Siglip.traits().stored_name))
}

/// At most one record, numbered by how many items it covers.
pub fn atlas(set: FeatureSet) -> Series<Atlas> {
    Series::new(Table::Atlas, format!("{}/{}", set.stored_name(), Atlas::RECIPE))
}

/// What was planned last, to go on with while the guide starts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedQuestions {
    pub strategy: Strategy,
    pub questions: Vec<Question>,
}

/// One record.
pub fn planned_questions(set: FeatureSet) -> Series<PlannedQuestions> {
    Series::new(Table::Atlas, format!("{}/questions", set.stored_name()))
}

/// One record: that of the last spot check.
pub fn spot_report(collection: CollectionId) -> Series<SpotReport> {
    Series::new(Table::Model, format!("spot-report{}", suffix(collection)))
}

/// One record.
pub fn ensemble() -> Series<Encoded<Ensemble>> {
    Series::new(Table::Model, "ensemble")
}

/// One record.
pub fn ensemble_card() -> Series<ClassifierCard> {
    Series::new(Table::Model, "ensemble-card")
}

/// Blocks, each numbered by its first item.
pub fn ensemble_predictions() -> Series<Vec<Option<Prediction>>> {
    Series::new(Table::Model, "predictions")
}

/// One record.
pub fn tuning(collection: CollectionId) -> Series<Tuning> {
    Series::new(Table::Model, format!("tuning{}", suffix(collection)))
}

/// One record, if the last tuning trained any.
pub fn tuned_pair(collection: CollectionId) -> Series<Pair> {
    Series::new(Table::Model, format!("tuned-pair{}", suffix(collection)))
}

/// The features that each network of the pair has given.
pub fn tuned_features(collection: CollectionId) -> [ScatteredFeatures; 2] {
    [0, 1].map(|network| {
        Series::new(Table::Features, format!("tuned-{network}{}", suffix(collection)))
    })
}

/// One record: the model to export.
pub fn model() -> Series<Model> {
    Series::new(Table::Model, "model")
}

/// One record.
pub fn model_card() -> Series<ModelCard> {
    Series::new(Table::Model, "model-card")
}

/// One record.
pub fn sorting() -> Series<Sorting> {
    Series::new(Table::Model, "sorting")
}

/// One record: the model as it was when the sorting began.
pub fn sorting_model() -> Series<Model> {
    Series::new(Table::Model, "sorting-model")
}

/// Blocks, each numbered by how many files it and those before it hold.
pub fn sorted_files() -> Series<Vec<SortedFile>> {
    Series::new(Table::Model, "sorted-files")
}

fn suffix(collection: CollectionId) -> String {
    match collection {
        CollectionId::Images => String::new(),
        CollectionId::Regions(layer) => format!("-{}", layer.number),
        CollectionId::Boxes => "-boxes".to_owned(),
    }
}

/// Numbered records of one type.
pub struct Series<T> {
    pub(super) id: SeriesId,
    record: PhantomData<T>,
}

impl<T: Record> Series<T> {
    /// Few enough to unpack between two frames, so that a large project never freezes the page.
    const RECORDS_PER_READ: u32 = 400;

    pub(super) fn new(table: Table, name: impl Into<String>) -> Self {
        Self { id: SeriesId { table, name: name.into() }, record: PhantomData }
    }

    /// The records with these numbers, each if it is there.
    pub async fn get_each(&self, store: &impl Store, numbers: &[u32]) -> Result<Vec<Option<T>>> {
        let records = store.read_each(&self.id, numbers).await?.into_iter();
        records.map(|bytes| Ok(bytes.map(T::decode).transpose()?)).collect()
    }

    /// The record with this number, if it is there.
    pub async fn get(&self, store: &impl Store, number: u32) -> Result<Option<T>> {
        Ok(self.get_each(store, &[number]).await?.remove(0))
    }

    /// The record with this number, which must be there.
    pub async fn require(&self, store: &impl Store, number: u32) -> Result<T> {
        Ok(self.get(store, number).await?.ok_or(StoredError::Damaged)?)
    }

    /// The records with these numbers, which must all be there.
    pub async fn require_all(&self, store: &impl Store, numbers: Range<usize>) -> Result<Vec<T>> {
        let records = self.list(store, numbers.start as u32, numbers.len() as u32).await?;
        Ok((records.len() == numbers.len()).then_some(records).ok_or(StoredError::Damaged)?)
    }

    /// Up to `limit` records from number `first` on.
    pub async fn list(&self, store: &impl Store, first: u32, limit: u32) -> Result<Vec<T>> {
        let records = store.read(&self.id, first, limit).await?.into_iter();
        Ok(records.map(T::decode).collect::<Result<_, _>>()?)
    }

    /// Goes through all the records in order, a few hundred to a read.
    pub async fn for_each(
        &self,
        store: &impl Store,
        mut visit: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let numbers = store.numbers(&self.id).await?;
        for &first in numbers.iter().step_by(Self::RECORDS_PER_READ as usize) {
            let records = self.list(store, first, Self::RECORDS_PER_READ).await?;
            records.into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }

    /// All the records in order.
    pub async fn all(&self, store: &impl Store) -> Result<Vec<T>> {
        let mut records = Vec::new();
        let keep = |record| {
            records.push(record);
            Ok(())
        };
        self.for_each(store, keep).await?;
        Ok(records)
    }

    /// The highest number of any record, or zero. For features and atlases it is how many items
    /// they cover.
    pub async fn coverage(&self, store: &impl Store) -> Result<usize> {
        Ok(store.numbers(&self.id).await?.last().map_or(0, |&last| last as usize))
    }
}

impl Batch {
    /// A batch of one record.
    pub fn putting<T: Record>(series: &Series<T>, number: u32, record: &T) -> Self {
        let mut batch = Self::default();
        batch.put(series, number, record);
        batch
    }

    /// Adds or replaces a record.
    pub fn put<T: Record>(&mut self, series: &Series<T>, number: u32, record: &T) {
        self.0.push((series.id.clone(), Write::Put(number, record.encode())));
    }

    /// Deletes a record, if it is there.
    pub fn delete<T>(&mut self, series: &Series<T>, number: u32) {
        self.0.push((series.id.clone(), Write::Delete(number)));
    }

    /// Deletes all the series' records.
    pub fn clear<T>(&mut self, series: &Series<T>) {
        self.0.push((series.id.clone(), Write::Clear));
    }
}
