//! Features that are stored in whatever order the images were looked at, each row with its item.

use ndarray::Array2;

use super::features::{FeatureRow, matrix};
use super::series::Series;
use super::{Batch, Store};
use crate::fault::Result;
use crate::math::Reduction;
use crate::project::{ItemId, ItemSet};

const ROWS_PER_BLOCK: usize = 16;
/// A few megabytes.
const BLOCKS_PER_READ: u32 = 128;

/// Each block is numbered by how many rows it and those before it hold.
pub type ScatteredFeatures = Series<Vec<(ItemId, FeatureRow)>>;

impl ScatteredFeatures {
    /// The write that stores some rows after the `stored` ones.
    pub fn append(&self, stored: usize, rows: Vec<(ItemId, FeatureRow)>) -> Batch {
        let (mut batch, mut end) = (Batch::default(), stored);
        for block in rows.chunks(ROWS_PER_BLOCK) {
            end += block.len();
            batch.put(self, end as u32, &block.to_vec());
        }
        batch
    }

    /// The images that have a row.
    pub async fn described(&self, store: &impl Store) -> Result<ItemSet> {
        let mut described = ItemSet::new();
        let note = |items, _| {
            described.extend(items);
            Ok(())
        };
        self.for_each_run(store, usize::MAX, note).await?;
        Ok(described)
    }

    /// Hands over the first `count` rows a run at a time, each with its items.
    pub(super) async fn for_each_run(
        &self,
        store: &impl Store,
        count: usize,
        mut visit: impl FnMut(Vec<ItemId>, Vec<FeatureRow>) -> Result<()>,
    ) -> Result<()> {
        let mut done = 0;
        while done < count {
            let blocks = self.list(store, done as u32 + 1, BLOCKS_PER_READ).await?;
            let (items, rows): (Vec<_>, _) =
                blocks.into_iter().flatten().take(count - done).unzip();
            if items.is_empty() {
                break;
            }
            done += items.len();
            visit(items, rows)?;
        }
        Ok(())
    }

    /// Those of the first `count` rows that a reduction is fitted on, with their items.
    pub(super) async fn sample(
        &self,
        store: &impl Store,
        count: usize,
    ) -> Result<(Vec<ItemId>, Array2<f32>)> {
        let (wanted, mut place) = (Reduction::sample_rows(count), 0);
        let (mut sampled, mut sample) = (Vec::new(), Vec::new());
        let pick = |items: Vec<ItemId>, rows: Vec<FeatureRow>| {
            for (item, row) in items.into_iter().zip(rows) {
                if wanted.get(sample.len()) == Some(&place) {
                    sampled.push(item);
                    sample.push(row);
                }
                place += 1;
            }
            Ok(())
        };
        self.for_each_run(store, count, pick).await?;
        Ok((sampled, matrix(&sample)?))
    }
}
