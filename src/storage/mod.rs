//! What a project keeps, and how: typed series of records in any [`Store`].
//!
//! Three things have versions of their own. Each type of record has one, and reads its older forms
//! by itself ([`Versioned`]). The layout, which is what series there are, has one that [`migrate`]
//! raises. The IndexedDB schema has one in `browser::database`.

pub mod backup;
pub mod box_imports;
pub mod closer_features;
pub mod features;
pub mod library;
pub mod log_copy;
#[cfg(test)]
mod memory;
mod migration;
pub mod project;
mod record;
mod scattered_features;
pub mod series;
pub mod sorting;
mod store;
#[cfg(test)]
mod tests;
pub mod tuning;
mod version_1;
mod version_5;

#[cfg(test)]
pub use memory::MemoryStore;
pub use migration::{migrate, not_updated};
pub use record::{
    Encoded, PREVIEW_SIDE, Preview, Record, StoredError, Versioned, may_be_own_preview,
};
pub use store::{Batch, SeriesId, Store, Table, Write};
