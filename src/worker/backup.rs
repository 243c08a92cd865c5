//! A whole project in one file: a ZIP archive, for its checksums, whose members are stored records.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::archive_writer::ArchiveWriter;
use super::features::{self, FeatureRow, ROWS_PER_BLOCK, for_each_run};
use super::project_copy::ProjectCopy;
use crate::browser::blob::BlobReader;
use crate::browser::incoming::Content;
use crate::browser::library::Summary;
use crate::browser::link::{Job, Parcel, SharedBlob, report_progress};
use crate::browser::store::{Batch, FeatureSet, ProjectId, Series, Store};
use crate::browser::{Fault, Result};
use crate::decode::archive;
use crate::project::{Entry, Layer, stored};

const PREVIEWS_PER_PART: u32 = 128;

/// Stored: see [`stored`] before changing it.
#[derive(Serialize, Deserialize)]
enum BackupPart {
    Summary(Summary),
    Arrivals(Vec<ByteBuf>),
    Log(Vec<Entry>),
    Previews { first: u32, previews: Vec<ByteBuf> },
    Features { set: FeatureSet, first: u32, rows: Vec<FeatureRow> },
    Masks { layer: Layer, first: u32, masks: Vec<ByteBuf>, counts: Vec<ByteBuf> },
    Model { ensemble: Vec<ByteBuf>, card: Vec<ByteBuf> },
}

#[derive(Serialize, Deserialize)]
pub struct BackUp(pub Summary);

impl Job for BackUp {
    const NAME: &str = "back up";
    type Output = SharedBlob;

    async fn run(self) -> Result<SharedBlob> {
        let (copy, store) = (ProjectCopy::current(), Store::open(self.0.id).await?);
        let (mut archive, mut parts) = (ArchiveWriter::new(), 0..);
        let mut add = |part: BackupPart| {
            archive.add(
                &format!("part-{:06}", parts.next().unwrap_or(0)),
                &stored::encode(&part),
                None,
            )
        };
        let layer = copy.ledger.layer();
        let of_regions = layer.map(|layer| FeatureSet::OfRegions(layer, self.0.region_features));
        let sets = [FeatureSet::Computed(self.0.features), FeatureSet::Imported]
            .into_iter()
            .chain(of_regions);
        add(BackupPart::Summary(self.0))?;
        add(BackupPart::Arrivals(
            copy.arrivals.iter().map(|record| record.0.to_vec().into()).collect(),
        ))?;
        add(BackupPart::Log(copy.ledger.entries().to_vec()))?;
        let read = async |series, numbers| -> Result<Vec<ByteBuf>> {
            let records = store.list(series, numbers, PREVIEWS_PER_PART).await?;
            Ok(records.iter().map(|record| record.to_vec().into()).collect())
        };
        add(BackupPart::Model {
            ensemble: read(Series::Ensemble, 0..=0).await?,
            card: read(Series::ModelCard, 0..=2).await?,
        })?;
        let count = copy.catalog.len() as u32;
        for first in (0..count).step_by(PREVIEWS_PER_PART as usize) {
            let read = |series| read(series, first..=count - 1);
            add(BackupPart::Previews { first, previews: read(Series::Previews).await? })?;
            for layer in copy.ledger.reachable_layers() {
                let (masks, counts) =
                    (read(Series::Masks(layer)).await?, read(Series::RegionCounts(layer)).await?);
                add(BackupPart::Masks { layer, first, masks, counts })?;
            }
            report_progress(first as f32 / count as f32);
        }
        for set in sets {
            // Reading may have gone on since the copy was made.
            let limit = if Some(set) == of_regions { usize::MAX } else { count as usize };
            let covered = store.coverage(Series::Features(set)).await?.min(limit);
            let add_rows = async |first, rows: &[FeatureRow]| {
                add(BackupPart::Features { set, first: first as u32, rows: rows.to_vec() })
            };
            for_each_run(&store, set, covered, add_rows).await?;
        }
        archive.finish()
    }
}

/// Fills a new project's database. The caller lists the project if that succeeds.
#[derive(Serialize, Deserialize)]
pub struct Restore {
    pub content: Content,
    pub project: ProjectId,
}

impl Job for Restore {
    const NAME: &str = "restore";
    type Output = Summary;

    async fn run(self) -> Result<Summary> {
        let not_a_backup =
            || Fault::new("This file is not a Coppice backup, or part of it is missing.");
        let mut reader = BlobReader::buffered(&self.content.blob)?;
        let members = archive::list(&mut reader).map_err(|_| not_a_backup())?;
        let (store, mut summary) = (Store::create(self.project).await?, None);
        for member in members {
            let bytes = member.read(&mut reader).ok().filter(|_| member.path.starts_with("part-"));
            let mut batch = Batch::default();
            let mut put_all = |series, first: u32, records: Vec<ByteBuf>| {
                (first..).zip(records).for_each(|(number, record)| {
                    batch.put(series, number, &record.as_slice().into())
                });
            };
            match stored::decode(&bytes.ok_or_else(not_a_backup)?)? {
                BackupPart::Summary(saved) => summary = Some(saved),
                BackupPart::Arrivals(records) => put_all(Series::Arrivals, 0, records),
                BackupPart::Previews { first, previews } => {
                    put_all(Series::Previews, first, previews)
                }
                BackupPart::Masks { layer, first, masks, counts } => {
                    put_all(Series::Masks(layer), first, masks);
                    put_all(Series::RegionCounts(layer), first, counts);
                }
                BackupPart::Model { ensemble, card } => {
                    put_all(Series::Ensemble, 0, ensemble);
                    put_all(Series::ModelCard, 0, card);
                }
                BackupPart::Log(entries) => {
                    (0..).zip(&entries).for_each(|(number, entry)| {
                        batch.put(Series::Log, number, Parcel::new(entry).bytes())
                    });
                }
                BackupPart::Features { set, first, rows } => {
                    for (first, rows) in
                        (first as usize..).step_by(ROWS_PER_BLOCK).zip(rows.chunks(ROWS_PER_BLOCK))
                    {
                        store.write(features::batch(set, first, rows)).await?;
                    }
                }
            }
            store.write(batch).await?;
        }
        Ok(Summary { id: self.project, reading: false, ..summary.ok_or_else(not_a_backup)? })
    }
}
