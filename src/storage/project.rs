//! A project out of its store, and the writes that add to it.

use std::collections::{BTreeMap, HashSet};

use futures::future::{join_all, try_join_all};
use futures::try_join;
use serde::{Deserialize, Serialize};

use super::features::{self, FeatureRow, FeatureSet};
use super::sorting::Sorting;
use super::tuning::{self, Tuning};
use super::{Batch, Encoded, Preview, Store, migrate, series};
use crate::fault::{Fault, Result};
use crate::guide::Atlas;
use crate::learn::Meaning;
use crate::learn::classifiers::{ClassifierCard, TrainedClassifier};
use crate::learn::ontology::Ensemble;
use crate::present::text::number;
use crate::project::{
    Action, Arrival, ArrivedFile, CarryOver, Catalog, CollectionId, ContentHash, DropId, Entry,
    Image, ImageId, ItemBlock, Layer, Ledger, MAX_ITEMS, Outcome, Step,
};
use crate::tune::{Model, ModelCard};
use crate::vision::{Network, Segmentation};

/// What a session starts from.
#[derive(Debug, Clone, Default)]
pub struct StoredProject {
    /// With the items of every collection that undo or redo can reach.
    pub catalog: Catalog,
    pub log: Ledger,
    pub ensemble: Option<TrainedClassifier>,
    /// How many images have imported features.
    pub imported_rows: usize,
    /// How many items of each collection SigLIP has described.
    pub closer_rows: BTreeMap<CollectionId, usize>,
    pub meanings: Vec<Meaning>,
    /// Each collection's, with how many items it has described.
    pub tunings: BTreeMap<CollectionId, (Tuning, usize)>,
    pub model: Option<ModelCard>,
    pub sorting: Option<Sorting>,
}

/// Brings the store up to date, and reads the project. It also gives the arrivals as they are
/// stored, which is the cheapest way to hand the catalog to a worker.
pub async fn load(store: &impl Store) -> Result<(StoredProject, Vec<Encoded<Arrival>>)> {
    migrate(store).await?;
    let imported = series::features(FeatureSet::IMPORTED);
    let closer_rows = async |id| Ok((id, series::closer_features(id).coverage(store).await?));
    let tuning = async |id| Some((id, tuning::load(store, id).await.ok()??));
    let (
        (catalog, arrivals, log),
        imported_rows,
        closer_rows,
        ensemble,
        meanings,
        tunings,
        model,
        sorting,
    ) = try_join!(
        load_catalog_and_log(store),
        imported.coverage(store),
        try_join_all(CollectionId::PICTURED.map(&closer_rows)),
        // What cannot be read of these is only made again.
        async { Ok(load_ensemble(store).await.unwrap_or_default()) },
        async { Ok(series::meanings().all(store).await.unwrap_or_default()) },
        async { Ok(join_all(CollectionId::PICTURED.map(&tuning)).await) },
        async { Ok(series::model_card().get(store, 0).await.unwrap_or_default()) },
        async { Ok(series::sorting().get(store, 0).await.unwrap_or_default()) },
    )?;
    let project = StoredProject {
        catalog,
        log,
        ensemble,
        imported_rows,
        closer_rows: closer_rows.into_iter().collect(),
        meanings,
        tunings: tunings.into_iter().flatten().collect(),
        model,
        sorting,
    };
    Ok((project, arrivals))
}

async fn load_catalog_and_log(
    store: &impl Store,
) -> Result<(Catalog, Vec<Encoded<Arrival>>, Ledger)> {
    let (mut catalog, mut arrivals) = (Catalog::default(), Vec::new());
    let add = |arrival: Encoded<Arrival>| {
        catalog.add(arrival.open()?);
        arrivals.push(arrival);
        Ok(())
    };
    let (stored_arrivals, stored_log) = (series::arrivals(), series::log());
    let ((), entries) = try_join!(stored_arrivals.for_each(store, add), stored_log.all(store))?;
    let log = Ledger::from_iter(entries);
    log.entries()
        .iter()
        .filter_map(Entry::placement)
        .for_each(|placement| catalog.place(placement));
    for collection in log.reachable_layers().into_iter().map(CollectionId::Regions) {
        let add = |block| {
            catalog.add_items(collection, block);
            Ok(())
        };
        series::items(collection).for_each(store, add).await?;
    }
    Ok((catalog, arrivals, log))
}

async fn load_ensemble(store: &impl Store) -> Result<Option<TrainedClassifier>> {
    let Some(card) = series::ensemble_card().get(store, 0).await? else { return Ok(None) };
    let predictions = series::ensemble_predictions().all(store).await?.concat();
    Ok(Some(TrainedClassifier { card, predictions }))
}

/// Whether the project has never been given a file or an answer.
pub async fn is_empty(store: &impl Store) -> Result<bool> {
    Ok(series::arrivals().get(store, 0).await?.is_none()
        && series::log().get(store, 0).await?.is_none())
}

/// What a worker has made of an image file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Reading {
    Described {
        image: Image,
        preview: Preview,
        features: FeatureRow,
    },
    /// An image that the project has already.
    Known(ContentHash),
}

impl Reading {
    /// Which image the file is.
    pub fn hash(&self) -> ContentHash {
        match self {
            Self::Described { image, .. } => image.hash,
            Self::Known(hash) => *hash,
        }
    }
}

/// The one write that stores some files with their previews and features. The catalog may learn of
/// the arrival only once that has succeeded.
pub fn add_files(
    catalog: &Catalog,
    drop: DropId,
    network: Network,
    readings: Vec<(String, Result<Reading>)>,
) -> Result<(Batch, Arrival)> {
    let (mut previews, mut rows, mut files) = (Vec::new(), Vec::new(), Vec::new());
    let mut in_batch = HashSet::new();
    for (path, reading) in readings {
        let outcome = match reading {
            Ok(Reading::Described { image, preview, features }) => {
                if catalog.find(&image.hash).is_none() && in_batch.insert(image.hash) {
                    previews.push(preview);
                    rows.push(features);
                }
                Outcome::Read(image)
            }
            Ok(Reading::Known(hash)) => Outcome::Known(hash),
            Err(fault) => Outcome::Skipped { reason: fault.to_string() },
        };
        files.push(ArrivedFile { path, outcome });
    }
    if catalog.len() + rows.len() > MAX_ITEMS {
        let limit = number(MAX_ITEMS);
        return Err(Fault::new(format!(
            "A project holds at most {limit} images, so the rest were not read."
        )));
    }
    let set = FeatureSet::of(CollectionId::Images, network);
    let mut batch = features::append(set, catalog.len(), rows);
    for (image, preview) in (catalog.len() as u32..).zip(&previews) {
        batch.put(&series::previews(), image, preview);
    }
    let arrival = Arrival { drop, files };
    batch.put(&series::arrivals(), catalog.arrival_count(), &Encoded::new(&arrival));
    Ok((batch, arrival))
}

/// Adds an entry of the log to a write, which then also wipes any pictures that the entry deletes.
pub fn add_entry(batch: &mut Batch, number: u32, entry: &Entry) {
    batch.put(&series::log(), number, entry);
    for id in CollectionId::PICTURED {
        let Action::Do(step) = id.view(entry).action else { return };
        step.deleted().for_each(|item| batch.put(&series::pictures(id), item.0, &Preview::blank()));
    }
}

/// The one write that stores the masks of a layer's next images, each given with its number of
/// regions. The catalog may learn of the block only once that has succeeded.
pub fn add_regions(
    catalog: &Catalog,
    layer: Layer,
    masks: Vec<(Encoded<Segmentation>, u32)>,
) -> Result<(Batch, ItemBlock)> {
    let collection = CollectionId::Regions(layer);
    let regions = catalog.items(collection);
    let (masks, counts): (Vec<_>, Vec<_>) = masks.into_iter().unzip();
    let block = ItemBlock::of_regions(regions.images_covered(), &counts);
    if regions.len() + block.items.len() > MAX_ITEMS {
        let limit = number(MAX_ITEMS);
        return Err(Fault::new(format!(
            "A project holds at most {limit} regions. Make them larger."
        )));
    }
    // A cut that was stopped may have left records under this layer's number.
    let is_first = regions.images_covered() == 0;
    let mut batch = if is_first { discard_layer(layer) } else { Batch::default() };
    for (image, mask) in (regions.images_covered() as u32..).zip(&masks) {
        batch.put(&series::masks(layer), image, mask);
    }
    // A block adds items or covers more images, so this sum orders the blocks.
    let place = regions.len() + regions.images_covered();
    batch.put(&series::items(collection), place as u32, &block);
    Ok((batch, block))
}

/// The write that drops all of a layer that can be made again.
pub fn discard_caches(layer: Layer) -> Batch {
    let mut batch = Batch::default();
    for network in Network::all() {
        features::discard(&mut batch, FeatureSet::of(CollectionId::Regions(layer), network));
    }
    batch
}

/// The write that drops a layer which no undo or redo can reach.
pub fn discard_layer(layer: Layer) -> Batch {
    let mut batch = discard_caches(layer);
    batch.clear(&series::masks(layer));
    batch.clear(&series::items(CollectionId::Regions(layer)));
    batch.clear(&series::spot_report(CollectionId::Regions(layer)));
    batch
}

/// The one write that replaces the ensemble, and drops the old one's predictions.
pub fn replace_ensemble(ensemble: &Encoded<Ensemble>, card: &ClassifierCard) -> Batch {
    let mut batch = Batch::default();
    batch.clear(&series::ensemble_predictions());
    batch.put(&series::ensemble(), 0, ensemble);
    batch.put(&series::ensemble_card(), 0, card);
    batch
}

/// The one write that replaces the model to export.
pub fn replace_model(model: &Model, card: &ModelCard) -> Batch {
    let mut batch = Batch::putting(&series::model(), 0, model);
    batch.put(&series::model_card(), 0, card);
    batch
}

/// The one write that replaces the atlas of some features.
pub fn replace_atlas(features: FeatureSet, atlas: &Atlas) -> Batch {
    let mut batch = Batch::default();
    batch.clear(&series::atlas(features));
    batch.put(&series::atlas(features), atlas.len() as u32, atlas);
    batch
}

/// The atlas that was last stored for some features.
pub async fn stored_atlas(store: &impl Store, features: FeatureSet) -> Result<Atlas> {
    series::atlas(features).list(store, 0, 1).await?.pop().ok_or_else(not_grouped)
}

/// The answer to anything that needs an atlas before there is one.
pub fn not_grouped() -> Fault {
    Fault::new("The images are not grouped yet.")
}

/// The step that puts a stored layer in force, with what was said of the last one carried over.
pub async fn carry_over(
    store: &impl Store,
    catalog: &Catalog,
    log: &Ledger,
    new: Layer,
) -> Result<Step> {
    let said = log.layer().map(|old| CollectionId::Regions(old).view_all(log)).unwrap_or_default();
    let mut carried =
        CarryOver::new(&said, catalog.items(CollectionId::Regions(new)), log.labeling());
    let mask = async |layer, image: ImageId| -> Result<Segmentation> {
        Ok(series::masks(layer).require(store, image.0).await?.open()?)
    };
    if let Some(old) = log.layer() {
        for image in catalog.ids() {
            let regions = catalog.items(CollectionId::Regions(old)).in_image(image);
            if carried.concerns(regions) {
                carried.add(image, regions, [&mask(old, image).await?, &mask(new, image).await?]);
            }
        }
    }
    Ok(carried.finish(new))
}
