//! Features as they are stored: blocks of rows, each row a scale and half-precision values.

use half::f16;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::browser::link::Parcel;
use crate::browser::store::{Batch, FeatureSet, Series, Store};
use crate::browser::{Fault, Result};

/// The size of the blocks that an import or a restore writes. Reading writes what it has.
pub const ROWS_PER_BLOCK: usize = 64;

/// A few megabytes. A block of regions has far more rows than one of images.
const ROWS_PER_READ: usize = 2_048;

/// One item's features. The scale keeps values of any magnitude inside half precision's range.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FeatureRow {
    scale: f32,
    #[serde(with = "serde_bytes")]
    halves: Vec<u8>,
}

impl FeatureRow {
    pub fn new(values: &[f32]) -> Self {
        let scale = values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
        let halves = values.iter().flat_map(|value| f16::from_f32(value / scale).to_le_bytes());
        Self { scale, halves: halves.collect() }
    }

    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.halves.as_chunks().0.iter().map(|&half| f16::from_le_bytes(half).to_f32() * self.scale)
    }
}

/// The write that stores the rows of the items from number `first` on.
pub fn batch(set: FeatureSet, first: usize, rows: &[FeatureRow]) -> Batch {
    let mut batch = Batch::default();
    if !rows.is_empty() {
        batch.put(Series::Features(set), (first + rows.len()) as u32, Parcel::new(rows).bytes());
    }
    batch
}

pub fn matrix<'a>(rows: impl ExactSizeIterator<Item = &'a FeatureRow>) -> Result<Array2<f32>> {
    let count = rows.len();
    let values: Vec<f32> = rows.flat_map(FeatureRow::values).collect();
    Array2::from_shape_vec((count, values.len() / count.max(1)), values).map_err(|_| incomplete())
}

/// Hands over the rows of the first `count` items a run at a time, each with its first item's
/// number, so that all of them are never in memory at once.
pub async fn for_each_run(
    store: &Store,
    set: FeatureSet,
    count: usize,
    mut visit: impl AsyncFnMut(usize, &[FeatureRow]) -> Result<()>,
) -> Result<()> {
    let (mut first, mut rows_per_block) = (0, ROWS_PER_READ);
    while first < count {
        let mut rows = Vec::new();
        let later = first as u32 + 1..=u32::MAX;
        let blocks = ROWS_PER_READ.div_ceil(rows_per_block.max(ROWS_PER_BLOCK)) as u32;
        for record in store.list(Series::Features(set), later, blocks).await? {
            let block = Parcel::<Vec<FeatureRow>>::from_bytes(record).open()?;
            rows_per_block = block.len();
            rows.extend(block);
        }
        rows.truncate(count - first);
        if rows.is_empty() {
            return Err(incomplete());
        }
        visit(first, &rows).await?;
        first += rows.len();
    }
    Ok(())
}

fn incomplete() -> Fault {
    Fault::new("The stored features are incomplete.")
}
