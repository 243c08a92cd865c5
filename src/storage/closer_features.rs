//! SigLIP's features of a collection's items.

use ndarray::Array2;

use super::features::{FeatureRow, matrix};
use super::{Store, series};
use crate::fault::Result;
use crate::guide::{CloserView, CloserViewBuilder};
use crate::project::{CollectionId, ItemId};
use crate::vision::Vocabulary;

/// The items that have a row, those closest to `wanted` first.
pub async fn search(store: &impl Store, id: CollectionId, wanted: &[f32]) -> Result<Vec<ItemId>> {
    let mut found = Vec::new();
    let cosine = |row: FeatureRow| row.values().zip(wanted).map(|(a, b)| a * b).sum::<f32>();
    let rate = |items, rows: Vec<FeatureRow>| {
        found.extend(rows.into_iter().map(cosine).zip(items));
        Ok(())
    };
    series::closer_features(id).for_each_run(store, usize::MAX, rate).await?;
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(found.into_iter().map(|(_, item)| item).collect())
}

/// Widens an embedding by the first `count` rows, if that is any. They are read twice, to fit on a
/// sample and then to apply that.
pub async fn widen(
    store: &impl Store,
    id: CollectionId,
    embedding: Array2<f32>,
    count: usize,
    vocabulary: Option<&Vocabulary>,
) -> Result<(Array2<f32>, Option<CloserView>)> {
    if count == 0 {
        return Ok((embedding, None));
    }
    let (sampled, sample) = series::closer_features(id).sample(store, count).await?;
    let mut builder = CloserViewBuilder::new(embedding, &sampled, sample.view());
    drop(sample);
    let add = |items: Vec<ItemId>, rows: Vec<FeatureRow>| {
        builder.add(&items, matrix(&rows)?.view(), vocabulary);
        Ok(())
    };
    series::closer_features(id).for_each_run(store, count, add).await?;
    let (embedding, view) = builder.finish();
    Ok((embedding, Some(view)))
}
