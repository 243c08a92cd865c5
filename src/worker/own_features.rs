//! Features out to NumPy, and in from someone's own model.

use serde::{Deserialize, Serialize};

use super::clerk::Clerk;
use super::label_files::read_text_file;
use crate::browser::blob::BlobReader;
use crate::browser::blob_writer::BlobWriter;
use crate::browser::incoming::Content;
use crate::browser::link::{Job, SharedBlob, report_progress};
use crate::fault::{Fault, Result};
use crate::formats::npy::{self, FeatureFile};
use crate::project::ItemId;
use crate::storage::Store;
use crate::storage::features::{self, FeatureRow, FeatureSet};

/// Gives the `.npy` file of the whole images.
#[derive(Serialize, Deserialize)]
pub struct ExportFeatures(pub FeatureSet);

impl Job for ExportFeatures {
    const NAME: &str = "export features";
    type Role = Clerk;
    type Output = SharedBlob;

    async fn run(self, clerk: &mut Clerk) -> Result<SharedBlob> {
        let (count, removed) = (clerk.catalog.len(), clerk.log.labeling().removed());
        if count == 0 {
            return Err(Fault::new("There are no images yet."));
        }
        let mut file = BlobWriter::default();
        features::for_each_run(&clerk.store().await?, self.0, count, |first, rows| {
            if first == 0 {
                file.add(&npy::header(clerk.present().len(), rows[0].values().count()))?;
            }
            let numbered = (first..).map(ItemId::from_index).zip(rows);
            let kept = numbered.filter(|&(item, _)| !removed.contains(item));
            file.add(&npy::rows(&Vec::from_iter(kept.flat_map(|(_, row)| row.values()))))?;
            report_progress(first as f32 / count as f32);
            Ok(())
        })
        .await?;
        file.finish()
    }
}

/// Replaces the imported features once every row has been checked, and tells how many there are.
#[derive(Serialize, Deserialize)]
pub struct ImportFeatures {
    pub matrix: Content,
    pub paths_name: String,
    pub paths: Content,
}

impl Job for ImportFeatures {
    const NAME: &str = "import features";
    type Role = Clerk;
    type Output = usize;

    async fn run(self, clerk: &mut Clerk) -> Result<usize> {
        let (images, removed) = (clerk.catalog.whole_images(), clerk.log.labeling().removed());
        let paths = read_text_file(&self.paths).await?;
        let matrix = BlobReader::buffered(&self.matrix.blob)?;
        let file = FeatureFile::open(matrix, &self.paths_name, &paths, images, removed)?;
        let mut rows = vec![FeatureRow::new(&vec![0.0; file.dimensions()]); images.len()];
        for row in file {
            let (item, values) = row?;
            rows[item.index()] = FeatureRow::new(&values);
        }
        clerk.store().await?.write(features::replace_imported(rows)).await?;
        Ok(images.len())
    }
}
