//! Features out to NumPy, and in from someone's own model.

use serde::{Deserialize, Serialize};

use super::clerk::read_text_file;
use super::features::{self, FeatureRow, ROWS_PER_BLOCK, for_each_run};
use super::project_copy::ProjectCopy;
use crate::browser::blob::BlobReader;
use crate::browser::blob_writer::BlobWriter;
use crate::browser::incoming::Content;
use crate::browser::link::{Job, SharedBlob, report_progress};
use crate::browser::store::{Batch, FeatureSet, Series, Store};
use crate::browser::{Fault, Result};
use crate::formats::npy::{self, FeatureFile};
use crate::project::ItemId;

#[derive(Serialize, Deserialize)]
pub struct ExportFeatures(pub FeatureSet);

impl Job for ExportFeatures {
    const NAME: &str = "export features";
    type Output = SharedBlob;

    async fn run(self) -> Result<SharedBlob> {
        let copy = ProjectCopy::current();
        let store = Store::open(copy.project).await?;
        let (count, removed) = (copy.catalog.len(), copy.ledger.labeling().removed());
        if count == 0 {
            return Err(Fault::new("There are no images yet."));
        }
        let mut file = BlobWriter::default();
        for_each_run(&store, self.0, count, async |first, rows| {
            if first == 0 {
                file.add(&npy::header(copy.items().len(), rows[0].values().count()))?;
            }
            let kept = (first..)
                .zip(rows)
                .filter(|(index, _)| !removed.contains(ItemId::from_index(*index)));
            let values: Vec<f32> = kept.flat_map(|(_, row)| row.values()).collect();
            file.add(&npy::rows(&values))?;
            report_progress(first as f32 / count as f32);
            Ok(())
        })
        .await?;
        file.finish()
    }
}

#[derive(Serialize, Deserialize)]
pub struct ImportFeatures {
    pub matrix: Content,
    pub paths_name: String,
    pub paths: Content,
}

impl Job for ImportFeatures {
    const NAME: &str = "import features";
    type Output = ();

    /// The earlier import stays until every row of this one has been checked.
    async fn run(self) -> Result<()> {
        let (copy, paths) = (ProjectCopy::current(), read_text_file(&self.paths).await?);
        let (matrix, removed) =
            (BlobReader::buffered(&self.matrix.blob)?, copy.ledger.labeling().removed());
        let file = FeatureFile::open(matrix, &self.paths_name, &paths, &copy.catalog, removed)?;
        let mut rows = vec![FeatureRow::new(&vec![0.0; file.dimensions()]); copy.catalog.len()];
        for row in file {
            let (item, values) = row?;
            rows[item.index()] = FeatureRow::new(&values);
        }

        let store = Store::open(copy.project).await?;
        let mut batch = Batch::default();
        batch.clear(Series::Features(FeatureSet::Imported));
        batch.clear(Series::Atlas(FeatureSet::Imported));
        store.write(batch).await?;
        for (first, rows) in (0..).step_by(ROWS_PER_BLOCK).zip(rows.chunks(ROWS_PER_BLOCK)) {
            store.write(features::batch(FeatureSet::Imported, first, rows)).await?;
        }
        Ok(())
    }
}
