//! A whole project as a sequence of parts, which a ZIP archive then holds for its checksums.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::features::FeatureSet;
use super::library::{CloserLook, ProjectId, Summary};
use super::migration::layout_version;
use super::{Batch, Encoded, Record, SeriesId, Store, Table, Versioned, Write, series, version_1};
use crate::decode::without_metadata;
use crate::fault::{Fault, Result};
use crate::project::{Arrival, Catalog, CollectionId, Ledger};

/// Each makes a few megabytes.
const PICTURES_PER_PART: u32 = 128;
const ROWS_PER_PART: u32 = 2_048;

/// One member of a backup. Each record inside it keeps its own version.
#[derive(Serialize, Deserialize)]
pub(super) enum BackupPart {
    Summary(Encoded<Summary>),
    Records(Vec<(SeriesId, u32, ByteBuf)>),
}

impl Versioned for BackupPart {
    const VERSION: u16 = 2;

    fn upgrade(_version: u16, postcard: &[u8]) -> Option<Self> {
        postcard::from_bytes::<version_1::OldBackupPart>(postcard).ok().map(Self::from)
    }
}

impl BackupPart {
    /// The records that a batch puts.
    pub(super) fn of(batch: Batch) -> Self {
        let record = |(series, write)| match write {
            Write::Put(number, bytes) => Some((series, number, bytes.into())),
            Write::Delete(_) | Write::Clear => None,
        };
        Self::Records(batch.0.into_iter().filter_map(record).collect())
    }
}

/// A project as the page had it in memory when the backup began. The log may be ahead of the
/// store's, and reading may go on meanwhile.
pub struct Backup<'a> {
    pub summary: Summary,
    pub arrivals: &'a [Encoded<Arrival>],
    pub catalog: &'a Catalog,
    pub log: &'a Ledger,
    /// How many items of each collection SigLIP had described.
    pub closer_rows: Vec<(CollectionId, usize)>,
    /// And how many names.
    pub meanings: usize,
}

impl Backup<'_> {
    /// Hands each part to `add`, with the share of the work that is done.
    pub async fn write(
        &self,
        store: &impl Store,
        mut add: impl FnMut(&[u8], f32) -> Result<()>,
    ) -> Result<()> {
        let backed_up_entries = self.log.entries().len() as u32;
        let summary = Summary { backed_up_entries, ..self.summary.clone() };
        add(&BackupPart::Summary(Encoded::new(&summary)).encode(), 0.0)?;
        add(&BackupPart::of(self.records_in_memory()).encode(), 0.0)?;
        let stored = self.series_in_store();
        let (mut done, total) = (0, stored.iter().map(|(_, end)| end).sum::<usize>());
        for (series, end) in stored {
            let span =
                if series.table == Table::Features { ROWS_PER_PART } else { PICTURES_PER_PART };
            let mut numbers = store.numbers(&series).await?;
            numbers.retain(|&number| (number as usize) < end);
            for numbers in numbers.chunk_by(|a, b| a / span == b / span) {
                let records = store.read(&series, numbers[0], numbers.len() as u32).await?;
                // Earlier releases kept a small JPEG whole as its preview, with where it was taken.
                let is_picture = series == series::previews().id;
                let bare = |it: Vec<u8>| if is_picture { without_metadata(&it) } else { it };
                let records = numbers.iter().zip(records.into_iter().map(bare));
                let records = records.map(|(&number, it)| (series.clone(), number, it.into()));
                let share = (done + numbers[0] as usize) as f32 / total as f32;
                add(&BackupPart::Records(records.collect()).encode(), share)?;
            }
            done += end;
        }
        Ok(())
    }

    fn records_in_memory(&self) -> Batch {
        let mut batch = Batch::default();
        (0..)
            .zip(self.arrivals)
            .for_each(|(number, it)| batch.put(&series::arrivals(), number, it));
        (0..)
            .zip(self.log.entries())
            .for_each(|(number, it)| batch.put(&series::log(), number, it));
        for collection in self.log.reachable_layers().into_iter().map(CollectionId::Regions) {
            batch.put(&series::items(collection), 0, &self.catalog.items(collection).to_block());
        }
        batch
    }

    /// Each with the first number that is too late for this backup. Atlases, predictions and the
    /// features that are not in use are left to be made again.
    fn series_in_store(&self) -> Vec<(SeriesId, usize)> {
        let images = self.catalog.len();
        let mut all = vec![
            (layout_version().id, 1),
            (series::ensemble().id, 1),
            (series::ensemble_card().id, 1),
            (series::previews().id, images),
            (series::features(FeatureSet::IMPORTED).id, images + 1),
            (series::meanings().id, self.meanings),
        ];
        all.extend(
            self.closer_rows.iter().map(|&(id, rows)| (series::closer_features(id).id, rows + 1)),
        );
        let boxes = self.catalog.items(CollectionId::Boxes).len();
        all.push((series::pictures(CollectionId::Boxes).id, boxes));
        // An import has fewer parts than that, since each but the first has a box.
        all.extend(self.log.reachable_imports().map(|it| (series::box_import(it).id, boxes + 1)));
        let masks = self.log.reachable_layers().into_iter().map(series::masks);
        all.extend(masks.map(|masks| (masks.id, images)));
        for collection in self.log.collections() {
            let set = FeatureSet::of(collection, self.summary.network(collection.kind()));
            all.push((series::features(set).id, self.catalog.items(collection).len() + 1));
        }
        all
    }
}

/// Fills an empty store from a backup's parts, and gives the summary to list it under.
pub async fn restore(
    store: &impl Store,
    id: ProjectId,
    parts: impl Iterator<Item = Result<Vec<u8>>>,
) -> Result<Summary> {
    let mut summary = None;
    for part in parts {
        match BackupPart::decode(part?)? {
            BackupPart::Summary(saved) => summary = Some(saved.open()?),
            BackupPart::Records(records) => {
                let put = |(series, number, bytes): (_, _, ByteBuf)| {
                    (series, Write::Put(number, bytes.into_vec()))
                };
                store.write(Batch(records.into_iter().map(put).collect())).await?;
            }
        }
    }
    let mut summary = Summary { id, reading: false, ..summary.ok_or_else(not_a_backup)? };
    // This may be another browser, where nobody has agreed to the download.
    if summary.closer_look == CloserLook::On {
        summary.closer_look = CloserLook::Unasked;
    }
    Ok(summary)
}

/// The answer to any other file.
pub fn not_a_backup() -> Fault {
    Fault::new("This file is not a Coppice backup, or part of it is missing.")
}
