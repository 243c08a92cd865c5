//! Features as they are stored: blocks of rows, each row a scale and half-precision values.

use half::f16;
use ndarray::{Array2, s};
use serde::{Deserialize, Serialize};

use super::{Batch, Store, series, tuning};
use crate::fault::{Fault, Result};
use crate::math::Reduction;
use crate::project::CollectionId;
use crate::vision::Network;

/// The size of the blocks that an import writes. Reading writes what it has.
const ROWS_PER_BLOCK: usize = 64;

/// A few megabytes. A block of regions has far more rows than one of images.
const ROWS_PER_READ: usize = 2_048;

/// Where features come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum FeatureSource {
    Network(Network),
    /// The person's own model.
    Imported,
}

/// The features of one collection from one source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeatureSet {
    pub collection: CollectionId,
    pub source: FeatureSource,
}

impl FeatureSet {
    /// Only whole images can have imported features.
    pub const IMPORTED: Self =
        Self { collection: CollectionId::Images, source: FeatureSource::Imported };

    /// What a network makes of a collection's items.
    pub fn of(collection: CollectionId, network: Network) -> Self {
        Self { collection, source: FeatureSource::Network(network) }
    }

    pub(super) fn stored_name(self) -> String {
        let source = match self.source {
            FeatureSource::Network(network) => network.traits().stored_name,
            FeatureSource::Imported => "imported",
        };
        match self.collection {
            CollectionId::Images => source.to_owned(),
            CollectionId::Regions(layer) => format!("{source}/layer-{}", layer.number),
            CollectionId::Boxes => format!("{source}/boxes"),
        }
    }
}

/// One item's features. The scale keeps values of any magnitude inside half precision's range.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FeatureRow {
    scale: f32,
    #[serde(with = "serde_bytes")]
    halves: Vec<u8>,
}

impl FeatureRow {
    /// Rounds the values to half precision.
    pub fn new(values: &[f32]) -> Self {
        let scale = values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
        let halves = values.iter().flat_map(|value| f16::from_f32(value / scale).to_le_bytes());
        Self { scale, halves: halves.collect() }
    }

    /// The values again.
    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.halves.as_chunks().0.iter().map(|&half| f16::from_le_bytes(half).to_f32() * self.scale)
    }
}

/// The write that stores the rows of the items from number `first` on.
pub fn append(set: FeatureSet, first: usize, rows: Vec<FeatureRow>) -> Batch {
    let mut batch = Batch::default();
    if !rows.is_empty() {
        batch.put(&series::features(set), (first + rows.len()) as u32, &rows);
    }
    batch
}

/// The one write that replaces the imported features, and drops what was made of the old ones or
/// compared with them.
pub fn replace_imported(rows: Vec<FeatureRow>) -> Batch {
    let mut batch = tuning::discard(CollectionId::Images);
    discard(&mut batch, FeatureSet::IMPORTED);
    let (count, mut rows) = (rows.len(), rows.into_iter());
    for first in (0..count).step_by(ROWS_PER_BLOCK) {
        let block = rows.by_ref().take(ROWS_PER_BLOCK).collect();
        batch.0.extend(append(FeatureSet::IMPORTED, first, block).0);
    }
    batch
}

pub(super) fn discard(batch: &mut Batch, set: FeatureSet) {
    batch.clear(&series::features(set));
    batch.clear(&series::atlas(set));
    batch.clear(&series::planned_questions(set));
}

/// Hands over the rows of the first `count` items a run at a time, each with its first item's
/// number, so that all of them are never in memory at once.
pub async fn for_each_run(
    store: &impl Store,
    set: FeatureSet,
    count: usize,
    mut visit: impl FnMut(usize, &[FeatureRow]) -> Result<()>,
) -> Result<()> {
    let (mut first, mut rows_per_block) = (0, ROWS_PER_READ);
    while first < count {
        let mut rows = Vec::new();
        let blocks = ROWS_PER_READ.div_ceil(rows_per_block.max(ROWS_PER_BLOCK)) as u32;
        for block in series::features(set).list(store, first as u32 + 1, blocks).await? {
            rows_per_block = block.len();
            rows.extend(block);
        }
        rows.truncate(count - first);
        if rows.is_empty() {
            return Err(incomplete());
        }
        visit(first, &rows)?;
        first += rows.len();
    }
    Ok(())
}

/// The reduced features of the first `count` items. They are read twice, to fit the reduction on a
/// sample and then to apply it.
pub async fn embedding(
    store: &impl Store,
    set: FeatureSet,
    count: usize,
    progress: impl Fn(f32),
) -> Result<Array2<f32>> {
    let progress = |pass: f32, done: usize| progress((pass + done as f32 / count as f32) / 2.0);
    let wanted = Reduction::sample_rows(count);
    let mut sample = Vec::with_capacity(wanted.len());
    for_each_run(store, set, count, |first, rows| {
        let here = wanted[sample.len()..].iter().map_while(|&row| rows.get(row - first));
        sample.extend(here.cloned());
        progress(0.0, first);
        Ok(())
    })
    .await?;
    let reduction = Reduction::fit(matrix(&sample)?.view());
    drop(sample);

    let mut embedding = Array2::zeros((count, reduction.dimensions()));
    for_each_run(store, set, count, |first, rows| {
        let reduced = reduction.apply(matrix(rows)?.view());
        embedding.slice_mut(s![first..first + rows.len(), ..]).assign(&reduced);
        progress(1.0, first);
        Ok(())
    })
    .await?;
    Ok(embedding)
}

pub(super) fn matrix(rows: &[FeatureRow]) -> Result<Array2<f32>> {
    let values: Vec<f32> = rows.iter().flat_map(FeatureRow::values).collect();
    let shape = (rows.len(), values.len() / rows.len().max(1));
    Array2::from_shape_vec(shape, values).map_err(|_| incomplete())
}

fn incomplete() -> Fault {
    Fault::new("The stored features are incomplete.")
}
