//! A store in memory, whose disk can be made to fill up between any two writes.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::{Batch, SeriesId, Store, Write};
use crate::fault::{Fault, Result};

/// A [`Store`] for tests. A clone is the disk as a crash at that moment would leave it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MemoryStore {
    series: RefCell<BTreeMap<SeriesId, BTreeMap<u32, Vec<u8>>>>,
    writes_left: Cell<Option<usize>>,
}

impl MemoryStore {
    /// Lets only so many more writes succeed, or with `None` all of them.
    pub fn limit_writes(&self, writes: Option<usize>) {
        self.writes_left.set(writes);
    }
}

impl Store for MemoryStore {
    async fn read(&self, series: &SeriesId, first: u32, limit: u32) -> Result<Vec<Vec<u8>>> {
        let all = self.series.borrow();
        let records = all.get(series).into_iter().flat_map(|records| records.range(first..));
        Ok(records.take(limit as usize).map(|(_, bytes)| bytes.clone()).collect())
    }

    async fn read_each(&self, series: &SeriesId, numbers: &[u32]) -> Result<Vec<Option<Vec<u8>>>> {
        let all = self.series.borrow();
        Ok(numbers.iter().map(|number| all.get(series)?.get(number).cloned()).collect())
    }

    async fn numbers(&self, series: &SeriesId) -> Result<Vec<u32>> {
        Ok(self.series.borrow().get(series).into_iter().flat_map(BTreeMap::keys).copied().collect())
    }

    async fn write(&self, batch: Batch) -> Result<()> {
        if self.writes_left.get() == Some(0) {
            return Err(Fault::new("The storage is full."));
        }
        self.writes_left.update(|writes| writes.map(|writes| writes - 1));
        let mut all = self.series.borrow_mut();
        for (series, write) in batch.0 {
            let records = all.entry(series).or_default();
            match write {
                Write::Put(number, bytes) => _ = records.insert(number, bytes),
                Write::Delete(number) => _ = records.remove(&number),
                Write::Clear => records.clear(),
            }
        }
        all.retain(|_, records| !records.is_empty());
        Ok(())
    }
}
