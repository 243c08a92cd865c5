//! The little that Coppice asks of a database.

use serde::{Deserialize, Serialize};

use crate::fault::Result;

/// A part of a database that can be read while another is being written. Backups store it, so it
/// only gains variants at its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Table {
    Arrivals,
    Log,
    Previews,
    Features,
    Masks,
    Atlas,
    Model,
    Items,
    /// The only table of the list of projects, which is a database of its own.
    Projects,
}

/// Where a series of numbered records lies.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SeriesId {
    pub table: Table,
    pub name: String,
}

/// One change to a series.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Write {
    Put(u32, Vec<u8>),
    Delete(u32),
    Clear,
}

/// Changes that reach the disk in order, and together or not at all.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Batch(pub Vec<(SeriesId, Write)>);

/// Numbered records of bytes. [`super::series::Series`] gives them their types.
#[expect(async_fn_in_trait, reason = "a store is used on one thread, so needs no `Send` bound")]
pub trait Store {
    /// Up to `limit` records from number `first` on, in order.
    async fn read(&self, series: &SeriesId, first: u32, limit: u32) -> Result<Vec<Vec<u8>>>;

    /// The records with these numbers, each if it is there.
    async fn read_each(&self, series: &SeriesId, numbers: &[u32]) -> Result<Vec<Option<Vec<u8>>>>;

    /// The numbers of all the series' records, ascending.
    async fn numbers(&self, series: &SeriesId) -> Result<Vec<u32>>;

    /// Once this succeeds the batch survives a power cut. If it fails, nothing has changed.
    async fn write(&self, batch: Batch) -> Result<()>;
}
