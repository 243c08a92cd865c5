//! SigLIP's features, which are stored in whatever order it looked at the images.

use ndarray::Array2;

use super::features::{FeatureRow, matrix};
use super::{Batch, Store, series};
use crate::fault::Result;
use crate::guide::{CloserView, CloserViewBuilder};
use crate::math::Reduction;
use crate::project::{ItemId, ItemSet};
use crate::vision::Vocabulary;

/// A few megabytes.
const BLOCKS_PER_READ: u32 = 128;

/// The write that stores some rows after the `stored` ones.
pub fn append(stored: usize, rows: Vec<(ItemId, FeatureRow)>) -> Batch {
    Batch::putting(&series::closer_features(), (stored + rows.len()) as u32, &rows)
}

/// Hands over the first `count` rows a run at a time, each with its items.
async fn for_each_run(
    store: &impl Store,
    count: usize,
    mut visit: impl FnMut(Vec<ItemId>, Vec<FeatureRow>) -> Result<()>,
) -> Result<()> {
    let mut done = 0;
    while done < count {
        let blocks =
            series::closer_features().list(store, done as u32 + 1, BLOCKS_PER_READ).await?;
        let (items, rows): (Vec<_>, _) = blocks.into_iter().flatten().take(count - done).unzip();
        if items.is_empty() {
            break;
        }
        done += items.len();
        visit(items, rows)?;
    }
    Ok(())
}

/// The images that have a row.
pub async fn described(store: &impl Store) -> Result<ItemSet> {
    let mut described = ItemSet::new();
    let note = |items, _| {
        described.extend(items);
        Ok(())
    };
    for_each_run(store, usize::MAX, note).await?;
    Ok(described)
}

/// The images that have a row, those closest to `wanted` first.
pub async fn search(store: &impl Store, wanted: &[f32]) -> Result<Vec<ItemId>> {
    let mut found = Vec::new();
    let cosine = |row: FeatureRow| row.values().zip(wanted).map(|(a, b)| a * b).sum::<f32>();
    let rate = |items, rows: Vec<FeatureRow>| {
        found.extend(rows.into_iter().map(cosine).zip(items));
        Ok(())
    };
    for_each_run(store, usize::MAX, rate).await?;
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(found.into_iter().map(|(_, item)| item).collect())
}

/// Widens an embedding by the first `count` rows, if that is any. They are read twice, to fit on a
/// sample and then to apply that.
pub async fn widen(
    store: &impl Store,
    embedding: Array2<f32>,
    count: usize,
    vocabulary: Option<&Vocabulary>,
) -> Result<(Array2<f32>, Option<CloserView>)> {
    if count == 0 {
        return Ok((embedding, None));
    }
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
    for_each_run(store, count, pick).await?;
    let mut builder = CloserViewBuilder::new(embedding, &sampled, matrix(&sample)?.view());
    drop(sample);
    let add = |items: Vec<ItemId>, rows: Vec<FeatureRow>| {
        builder.add(&items, matrix(&rows)?.view(), vocabulary);
        Ok(())
    };
    for_each_run(store, count, add).await?;
    let (embedding, view) = builder.finish();
    Ok((embedding, Some(view)))
}
