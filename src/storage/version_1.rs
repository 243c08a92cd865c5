//! What version 1 stored and version 2 does not. These types are frozen: they are only ever read.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::backup::BackupPart;
use super::features::{self, FeatureRow, FeatureSet};
use super::library::{self, ProjectId};
use super::series::{self, Series};
use super::{Batch, Encoded, Record, SeriesId, Store, Table, Versioned, Write};
use crate::fault::Result;
use crate::guide::Strategy;
use crate::learn::classifiers::ClassifierCard;
use crate::project::{
    Arrival, ArrivedFile, CollectionId, ContentHash, DropId, Entry, Image, ItemBlock, ItemId,
    ItemKind, ItemSet, LabelId, Layer, Ledger, Outcome,
};
use crate::vision::Network;

/// Any value, as version 1 stored it.
#[derive(Serialize, Deserialize)]
struct Old<T>(T);

impl<T: Serialize + for<'a> Deserialize<'a>> Versioned for Old<T> {
    const VERSION: u16 = 1;
}

#[derive(Deserialize)]
pub(super) struct OldSummary {
    id: ProjectId,
    name: String,
    opened_ms: u64,
    images: u32,
    labelled: u32,
    features: Network,
    uses_imported_features: bool,
    region_features: Network,
    shows_regions: bool,
    strategy: Strategy,
    reading: bool,
    backed_up_entries: u32,
}

impl From<OldSummary> for library::Summary {
    fn from(old: OldSummary) -> Self {
        Self {
            id: old.id,
            name: old.name,
            opened_ms: old.opened_ms,
            images: old.images,
            labelled: old.labelled,
            networks: [(ItemKind::Image, old.features), (ItemKind::Region, old.region_features)]
                .into(),
            uses_imported_features: old.uses_imported_features,
            shown: if old.shows_regions { ItemKind::Region } else { ItemKind::Image },
            strategy: old.strategy,
            reading: old.reading,
            backed_up_entries: old.backed_up_entries,
            closer_look: library::CloserLook::default(),
            is_tuning_off: false,
            archive_charset: None,
            export: None,
        }
    }
}

#[derive(Deserialize)]
pub(super) struct OldArrival {
    drop: DropId,
    files: Vec<(String, OldOutcome)>,
}

#[derive(Deserialize)]
enum OldOutcome {
    Read { hash: ContentHash, width: u32, height: u32, captured_s: Option<i64> },
    Known(ContentHash),
    Skipped { reason: String },
}

impl From<OldArrival> for Arrival {
    fn from(old: OldArrival) -> Self {
        let file = |(path, outcome)| {
            let outcome = match outcome {
                OldOutcome::Read { hash, width, height, captured_s } => {
                    Outcome::Read(Image { hash, width, height, captured_s, file: None })
                }
                OldOutcome::Known(hash) => Outcome::Known(hash),
                OldOutcome::Skipped { reason } => Outcome::Skipped { reason },
            };
            ArrivedFile { path, outcome }
        };
        Self { drop: old.drop, files: old.files.into_iter().map(file).collect() }
    }
}

/// By image: the number of regions in its mask.
fn region_counts(layer_number: u32) -> Series<Old<u32>> {
    Series::new(Table::Masks, format!("counts-{layer_number}"))
}

/// Three records of three types, of which the last two may be missing.
fn card<T: Serialize + for<'a> Deserialize<'a>>() -> Series<Old<T>> {
    Series::new(Table::Model, "card")
}

/// The write that makes tables of items from the counts of regions, and one card from three records.
pub(super) async fn to_layout_2(store: &impl Store) -> Result<Batch> {
    let mut batch = Batch::default();
    let log = Ledger::from_iter(series::log().all(store).await?);
    for layer in log.reachable_layers() {
        let counts = region_counts(layer.number).all(store).await?;
        let block = ItemBlock::of_regions(0, &Vec::from_iter(counts.iter().map(|count| count.0)));
        batch.put(&series::items(CollectionId::Regions(layer)), 0, &block);
    }
    // A cut that was stopped left its counts under the next number.
    for number in 0..=log.next_layer_number() {
        batch.clear(&region_counts(number));
    }
    if let Some(card) = read_card(store).await? {
        batch.put(&series::ensemble_card(), 0, &card);
    }
    batch.clear(&card::<()>());
    Ok(batch)
}

/// A failing read is an error, so that the migration is tried again. A damaged card is only an
/// ensemble to train again.
async fn read_card(store: &impl Store) -> Result<Option<ClassifierCard>> {
    let mut records = store.read_each(&card::<()>().id, &[0, 1, 2]).await?.into_iter();
    let mut next = || records.next().flatten().unwrap_or_default();
    type Card = (u32, Option<LabelId>, Vec<(ItemId, LabelId)>);
    let Ok(Old((example_count, last_label, held_out))) = Old::<Card>::decode(next()) else {
        return Ok(None);
    };
    let unused = Old::<BTreeSet<LabelId>>::decode(next()).map(|it| it.0).unwrap_or_default();
    let existing = last_label.into_iter().flat_map(|last| (0..=last.0).map(LabelId));
    Ok(Some(ClassifierCard {
        example_count: example_count as usize,
        examples: Old::<ItemSet>::decode(next()).ok().map(|it| it.0),
        labels: existing.filter(|label| !unused.contains(label)).collect(),
        held_out,
    }))
}

#[derive(Deserialize)]
pub(super) enum OldFeatureSet {
    Computed(Network),
    Imported,
    OfRegions(Layer, Network),
}

#[derive(Deserialize)]
pub(super) enum OldBackupPart {
    Summary(OldSummary),
    Arrivals(Vec<ByteBuf>),
    Log(Vec<Entry>),
    Previews { first: u32, previews: Vec<ByteBuf> },
    Features { set: OldFeatureSet, first: u32, rows: Vec<FeatureRow> },
    Masks { layer: Layer, first: u32, masks: Vec<ByteBuf>, counts: Vec<ByteBuf> },
    Model { ensemble: Vec<ByteBuf>, card: Vec<ByteBuf> },
}

/// The records stay in layout 1, so that a restored project goes through the same migration as one
/// that never left its browser.
impl From<OldBackupPart> for BackupPart {
    fn from(old: OldBackupPart) -> Self {
        let mut batch = Batch::default();
        let mut put_all = |series: SeriesId, first: u32, records: Vec<ByteBuf>| {
            for (number, record) in (first..).zip(records) {
                batch.0.push((series.clone(), Write::Put(number, record.into_vec())));
            }
        };
        match old {
            OldBackupPart::Summary(summary) => {
                return Self::Summary(Encoded::new(&summary.into()));
            }
            OldBackupPart::Arrivals(records) => put_all(series::arrivals().id, 0, records),
            OldBackupPart::Log(entries) => {
                put_all(series::log().id, 0, entries.iter().map(|it| it.encode().into()).collect())
            }
            OldBackupPart::Previews { first, previews } => {
                put_all(series::previews().id, first, previews)
            }
            OldBackupPart::Masks { layer, first, masks, counts } => {
                put_all(series::masks(layer).id, first, masks);
                put_all(region_counts(layer.number).id, first, counts);
            }
            OldBackupPart::Model { ensemble, card: records } => {
                put_all(series::ensemble().id, 0, ensemble);
                put_all(card::<()>().id, 0, records);
            }
            OldBackupPart::Features { set, first, rows } => {
                let set = match set {
                    OldFeatureSet::Computed(network) => {
                        FeatureSet::of(CollectionId::Images, network)
                    }
                    OldFeatureSet::Imported => FeatureSet::IMPORTED,
                    OldFeatureSet::OfRegions(layer, network) => {
                        FeatureSet::of(CollectionId::Regions(layer), network)
                    }
                };
                batch = features::append(set, first as usize, rows);
            }
        }
        Self::of(batch)
    }
}
