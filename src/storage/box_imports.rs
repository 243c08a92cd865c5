//! What the files of each import of boxes said, which an export gives back.

use serde::{Deserialize, Serialize};

use super::{Batch, Store, series};
use crate::fault::Result;
use crate::formats::boxes::{BoxRecord, Provenance};
use crate::project::Ledger;

/// A box with a polygon can take some kilobytes.
const RECORDS_PER_PART: usize = 64;

/// An import is stored as one `Files` with no records, and then those.
#[derive(Serialize, Deserialize)]
pub enum ImportPart {
    Files(Provenance),
    Records(Vec<BoxRecord>),
}

/// The one write that stores an import. It replaces any of that number, whose step was never taken.
pub fn put(import: u32, mut provenance: Provenance) -> Batch {
    let (series, mut batch) = (series::box_import(import), Batch::default());
    let mut records = std::mem::take(&mut provenance.records).into_iter().peekable();
    let parts = std::iter::from_fn(|| {
        records.peek()?;
        Some(ImportPart::Records(records.by_ref().take(RECORDS_PER_PART).collect()))
    });
    batch.clear(&series);
    for (number, part) in (0..).zip([ImportPart::Files(provenance)].into_iter().chain(parts)) {
        batch.put(&series, number, &part);
    }
    batch
}

/// The imports that are in force, oldest first. Those of a replayed log are not stored.
pub async fn load(store: &impl Store, log: &Ledger) -> Result<Vec<Provenance>> {
    let mut imports = Vec::new();
    for import in log.placements().filter_map(|placement| placement.import) {
        let add = |part| {
            match (part, imports.last_mut()) {
                (ImportPart::Files(provenance), _) => imports.push(provenance),
                (ImportPart::Records(more), Some(last)) => last.records.extend(more),
                (ImportPart::Records(_), None) => {}
            }
            Ok(())
        };
        series::box_import(import).for_each(store, add).await?;
    }
    Ok(imports)
}
